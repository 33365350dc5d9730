"""The launcher's work on the machine. Everything it says goes to stderr, which leaves stdout to the command."""

import contextlib
import fcntl
import importlib.util
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

SOCKET = Path("/var/run/docker.sock")
STATE = Path("/var/lib/orchestrate")
RUNTIME = Path("/run/orchestrate")
_SYSTEM_PATH = f"{os.environ.get('PATH', '')}:/usr/local/sbin:/usr/sbin:/sbin"

# These run in the project's environment, and so find the engine as the command will.
_PING = "from orchestrator.sandbox.client import new_client; api = new_client()"
_HAS_DEBIAN = f"""{_PING}
name = "docker.io/library/debian:bookworm-slim"
api.images("orchestrate/debian") or api.images("debian:bookworm-slim") or api.pull(name) and api.inspect_image(name)
"""


class OneStep(Exception):
    """What the user must do before we can go on."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextlib.contextmanager
def one_at_a_time(folder: Path) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


def run(*command: "str | Path") -> None:
    env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive", "PATH": _SYSTEM_PATH}
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=env)
    if done.returncode:
        output = "\n".join(done.stdout.decode(errors="replace").splitlines()[-25:])
        raise OneStep(f"{output}\n\nThis failed: {' '.join(map(str, command))}\nMend what it reports, and run again.")


def succeeds(*command: "str | Path") -> bool:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def system() -> str:
    release = Path("/etc/os-release")
    lines = release.read_text().splitlines() if release.exists() else []
    return next((line[3:].strip('"') for line in lines if line.startswith("ID=")), sys.platform)


def may_install() -> bool:
    return os.geteuid() == 0 and system() in ("debian", "ubuntu")


def install(why: str, *packages: str) -> None:
    say(f"{why} Installing {', '.join(packages)} with apt.")
    # One broken third-party source should not stop us. If the lists are really missing, the install will say so.
    with contextlib.suppress(OneStep):
        run("apt-get", "update")
    run("apt-get", "install", "-y", "--no-install-recommends", *packages)


def make_environment(root: Path, venv: Path, group: str) -> None:
    if not os.access(venv if venv.exists() else root, os.W_OK):
        raise OneStep(f"You may not write to {venv}. Make a clone of your own, or install it: see docs/install.md.")
    if importlib.util.find_spec("ensurepip") is None:
        package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
        if not may_install():
            raise OneStep(f"This Python cannot make environments. Run: sudo apt-get install {package}")
        install("This Python cannot make environments.", package, "ca-certificates")
    say(f"Installing the pinned Python packages into {venv}.")
    python = venv / "bin" / "python"
    if not (python.exists() and succeeds(python, "-m", "pip", "--version")):
        run(sys.executable, "-m", "venv", "--clear", venv)
    pip = (python, "-m", "pip", "install", "--disable-pip-version-check", "--no-deps")
    run(*pip, "--require-hashes", "--requirement", root / "requirements" / f"{group}.lock")
    run(*pip, "--no-build-isolation", "--editable", root)
    run(python, "-m", "compileall", "-q", root / "orchestrator")


def add_extra(root: Path, venv: Path, extra: str) -> None:
    say(f"Installing the extra {extra} into {venv}. This can take minutes.")
    pip = (venv / "bin" / "python", "-m", "pip", "install", "--disable-pip-version-check")
    run(*pip, "--no-build-isolation", "--editable", f"{root}[{extra}]")


def answers(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(10)
        try:
            connection.connect(str(path))
            connection.sendall(b"GET /_ping HTTP/1.0\r\n\r\n")
            return b" 200 " in connection.recv(100)
        except OSError:
            return False


def provide_engine(venv: Path) -> None:
    python = venv / "bin" / "python"
    # An engine that the user named is theirs to start. The command itself reports it if it is down.
    is_named = os.environ.get("DOCKER_HOST") or os.environ.get("DOCKER_CONTEXT")
    if not (is_named or answers(SOCKET) or succeeds(python, "-c", _PING)):
        start_engine(venv)
    if not may_install():
        return
    if not shutil.which("git"):
        install("Diffs need git.", "git")
    stamp = venv / "base.stamp"
    if not (shutil.which("mmdebstrap") or stamp.exists() or not succeeds(python, "-c", _PING)):
        if not succeeds(python, "-c", _HAS_DEBIAN):
            install("No image registry answers.", "mmdebstrap", "debian-archive-keyring")
        stamp.touch()


def start_engine(venv: Path) -> None:
    is_installed = shutil.which("dockerd", path=_SYSTEM_PATH)
    if not is_installed and sys.platform == "linux" and shutil.which("podman"):
        start_podman(venv)
        return
    if not may_install():
        raise OneStep(f"No Docker engine answers. {step_to_an_engine(bool(is_installed))}")
    if not is_installed:
        install("No Docker engine was found.", "docker.io")
    if Path("/run/systemd/system").is_dir():
        say("Starting the Docker service.")
        run("systemctl", "start", "docker")
    else:
        start_daemon()


def step_to_an_engine(is_installed: bool) -> str:
    if SOCKET.exists() and not os.access(SOCKET, os.W_OK):
        return f"You may not use {SOCKET}. Run `sudo usermod -aG docker $USER`, and log in again."
    if is_installed:
        return "Run: sudo systemctl start docker"
    if system() in ("debian", "ubuntu"):
        return "Run this, and log in again: sudo apt-get install docker.io && sudo usermod -aG docker $USER"
    return "Install and start Docker, or set DOCKER_HOST to an engine."


def start_daemon() -> None:
    """Trials need no network, so the daemon is told to leave the host's alone."""
    for folder in (STATE, RUNTIME):
        folder.mkdir(parents=True, exist_ok=True)
    config, log, pidfile = STATE / "daemon.json", STATE / "dockerd.log", RUNTIME / "dockerd.pid"
    config.write_text("{}\n")
    say(f"Starting a Docker engine on {SOCKET}. It stays up; its log is {log}.")
    command = ["dockerd", "--bridge=none", "--iptables=false", "--ip6tables=false", "--ip-forward=false"]
    command += ["--ip-masq=false", f"--config-file={config}", f"--pidfile={pidfile}"]
    command += [f"--data-root={STATE / 'engine'}", f"--exec-root={RUNTIME}"]
    for _ in range(2):
        forget_dead_daemons(pidfile, RUNTIME / "containerd" / "containerd.pid")
        daemon = detached(command, log)
        if comes_up(daemon, lambda: answers(SOCKET)):
            return
        if daemon.poll() is None:
            break
    raise did_not_start(log)


def start_podman(venv: Path) -> None:
    """Podman has no daemon. This is its Docker-compatible service, on the socket where the command will look."""
    log = venv / "podman.log"
    say(f"Starting Podman's service. It stays up; its log is {log}.")
    service = detached(["podman", "system", "service", "--time", "0"], log, ("HOME", "XDG_", "DBUS_", "CONTAINERS_"))
    if not comes_up(service, lambda: succeeds(venv / "bin" / "python", "-c", _PING)):
        service.terminate()
        raise did_not_start(log)


def detached(command: "list[str]", log: Path, keeps: "tuple[str, ...]" = ()) -> "subprocess.Popen[bytes]":
    """It outlives us, so it gets no keys: only its path, any proxy, and the variables that start with `keeps`."""
    env = {name: os.environ[name] for name in os.environ if name.lower().endswith("_proxy") or name.startswith(keeps)}
    with log.open("ab") as output:
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd="/",
            env={**env, "PATH": _SYSTEM_PATH},
            start_new_session=True,
        )


def comes_up(daemon: "subprocess.Popen[bytes]", is_up: "Callable[[], bool]") -> bool:
    deadline = time.monotonic() + 90
    while daemon.poll() is None and time.monotonic() < deadline:
        if is_up():
            return True
        time.sleep(0.2)
    return False


def did_not_start(log: Path) -> OneStep:
    ending = "\n".join(log.read_text(errors="replace").splitlines()[-5:])
    return OneStep(f"{ending}\n\nThe engine did not start. See {log}, or set DOCKER_HOST to another engine.")


def forget_dead_daemons(*pidfiles: Path) -> None:
    """After a kill, a pid file can name a zombie or a stranger, and the daemon would take that for itself."""
    for pidfile in pidfiles:
        command = b""
        with contextlib.suppress(OSError, ValueError):
            command = Path(f"/proc/{int(pidfile.read_text())}/cmdline").read_bytes()
        if pidfile.stem.encode() not in command:
            pidfile.unlink(missing_ok=True)
