"""Engines of the tests' own: Podman, and a Docker daemon that shares no network with us. They need root."""

import asyncio
import contextlib
import os
import socket
import subprocess

import docker
import docker.errors
import psutil

from orchestrator import locations
from orchestrator.harness.spec import load_harness
from orchestrator.task.folder import load_task
from tests.install.installs import call, program
from tests.support.tasks import write
from tests.support.watching import api, until


async def saved_images(worker, archive, with_task):
    """What takes long to build for the main job, from the usual engine. `with_task` adds the task and the relay."""
    images = (await worker.containers()).images
    found = [await images.ours(name) for name in ("debian", "base", "web", "browser", *["relay"] * with_task)]
    codex = load_harness(locations.find("harness", "codex"), worker.blobs)
    found.append(await images.build("harness", codex.files, "harness", {"VERSION": codex.spec.version}))
    if with_task:
        found.append(
            await images.build("task", load_task(locations.find("task", "re-042"), worker.blobs).visible, "task")
        )

    def save():
        names = {"names": [image.name for image in found]}
        with api().get(f"{api().base_url}/images/get", params=names, stream=True) as reply, archive.open("wb") as file:
            file.writelines(reply.iter_content(1 << 20))

    await asyncio.to_thread(save)
    return archive


@contextlib.asynccontextmanager
async def daemon(command, log, is_up, **options):
    with log.open("wb") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options)
    try:
        await until(lambda: process.poll() is not None or is_up())
        assert process.poll() is None, log.read_text()[-2000:]
        yield process
    finally:
        process.terminate()
        await until(lambda: process.poll() is not None)


def answers(path):
    with contextlib.suppress(docker.errors.DockerException, OSError), docker.APIClient(f"unix://{path}") as client:
        return client.ping()
    return False


def podman_settings(folder, driver="overlay"):
    """Keeps all its state in the folder."""
    files = {
        "containers.conf": f"""[containers]\ndefault_ulimits = []
[engine]\ncgroup_manager = "cgroupfs"\nevents_logger = "file"\nruntime = "runc"\ntmp_dir = "{folder}/tmp"
[network]\nnetwork_config_dir = "{folder}/networks"\n""",
        "storage.conf": f'[storage]\ndriver = "{driver}"\nrunroot = "{folder}/run"\ngraphroot = "{folder}/data"\n',
        "registries.conf": "",
    }
    write(folder, files)
    return {
        "CONTAINERS_CONF": str(folder / "containers.conf"),
        "CONTAINERS_STORAGE_CONF": str(folder / "storage.conf"),
        "CONTAINERS_REGISTRIES_CONF": str(folder / "registries.conf"),
    }


@contextlib.asynccontextmanager
async def podman(folder, env, **options):
    """Yields the variables that lead to it. Its mounts are private, and so end with it."""
    path = folder / "socket"
    private = () if "user" in options else ("unshare", "--mount")
    command = [*private, program("podman"), "system", "service", "--time", "0", f"unix://{path}"]
    # A container that runs out of memory leaves a file called oom in the service's current folder.
    try:
        async with daemon(command, folder / "log", lambda: answers(path), env=os.environ | env, cwd=folder, **options):
            yield {"DOCKER_HOST": f"unix://{path}"}
    finally:
        # Without root, it leaves a process that holds its user namespace.
        for file in folder.glob("**/pause.pid"):
            with contextlib.suppress(psutil.NoSuchProcess):
                psutil.Process(int(file.read_text())).kill()


def certificates(folder):
    """An authority, a server on loopback, and a client, under the names that Docker looks for."""
    folder.mkdir()
    new = ("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "1")
    call(
        *new,
        "-subj",
        "/CN=authority",
        "-addext",
        "keyUsage=keyCertSign",
        "-keyout",
        "ca-key.pem",
        "-out",
        "ca.pem",
        cwd=folder,
    )
    signed = (*new, "-CA", "ca.pem", "-CAkey", "ca-key.pem", "-addext", "basicConstraints=CA:FALSE")
    call(*signed, "-subj", "/CN=client", "-keyout", "key.pem", "-out", "cert.pem", cwd=folder)
    server = ("-subj", "/CN=server", "-addext", "subjectAltName=IP:127.0.0.1")
    call(*signed, *server, "-keyout", "server-key.pem", "-out", "server.pem", cwd=folder)
    return folder


@contextlib.asynccontextmanager
async def docker_over_tls(folder):
    """Yields the variables that lead to it. It has only a socket that we opened, as systemd would hand it one."""
    keys, path = certificates(folder / "keys"), folder / "socket"
    write(folder, {"daemon.json": "{}"})
    paths = {"config-file": "daemon.json", "pidfile": "pid", "exec-root": "run", "data-root": "data"}
    paths |= {"tlscacert": "keys/ca.pem", "tlscert": "keys/server.pem", "tlskey": "keys/server-key.pem"}
    flags = [f"--{flag}={folder / name}" for flag, name in paths.items()]
    flags += ["--tlsverify", "--bridge=none", "--iptables=false", f"--containerd-namespace={folder.name}"]
    activated = (
        "unshare",
        "--net",
        "--mount",
        "sh",
        "-c",
        'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null',
        "sh",
    )
    command = [*activated, program("dockerd"), *flags, "-H", "fd://", "-H", f"unix://{path}"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        async with daemon(command, folder / "log", lambda: answers(path), stdin=listener):
            host = f"tcp://127.0.0.1:{listener.getsockname()[1]}"
            yield {"DOCKER_HOST": host, "DOCKER_TLS_VERIFY": "1", "DOCKER_CERT_PATH": str(keys)}


@contextlib.asynccontextmanager
async def ssh_to(engine_socket, folder):
    """Yields the variables that lead to that engine through an sshd on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder.mkdir()
    for name in ("host", "user"):
        call("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name)
    files = {
        "sshd_config": f"""ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile {folder}/pid\nStrictModes no
AuthorizedKeysFile {folder}/user.pub\nAuthenticationMethods publickey\nPermitUserRC no
SetEnv DOCKER_HOST=unix://{engine_socket} HOME={folder}\n""",
        "known_hosts": f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}",
        "config": f"""Host far\nHostName 127.0.0.1\nPort {port}\nIdentityFile {folder}/user\nIdentitiesOnly yes
IdentityAgent none\nUserKnownHostsFile {folder}/known_hosts\n""",
        # No variable moves ~/.ssh/config.
        "ssh": f'#!/bin/sh\nexec {program("ssh")} -F {folder}/config "$@"\n',
    }
    (write(folder, files) / "ssh").chmod(0o755)
    os.makedirs("/run/sshd", exist_ok=True)  # noqa: PTH103
    async with daemon(
        [program("sshd"), "-D", "-e", "-f", folder / "sshd_config"], folder / "log", (folder / "pid").exists
    ):
        yield {"DOCKER_HOST": "ssh://far", "PATH": f"{folder}:{os.environ['PATH']}"}
