"""Tab completion, by pressing Tab in each real shell."""

import os
import pty
import select
import subprocess
import sys
from pathlib import Path

import pytest

from tests.install.installs import call, program

SHELLS = {
    "bash": (["--norc"], 'eval "$(orchestrate completion bash)"'),
    "zsh": (["-f"], 'autoload -U compinit; compinit -u -D; eval "$(orchestrate completion zsh)"'),
    "fish": (["--no-config", "--private"], "orchestrate completion fish | source"),
}
LINES = {
    "orchestrate traj": "trajectory",
    "orchestrate task ser": "task serve",
    "orchestrate run --harness-v": "run --harness-version",
    "orchestrate run --harness cod": "run --harness codex",
    "orchestrate run --task=canvas-wal": "run --task=canvas-wallet",
    "orchestrate grade --verifier prob": "grade --verifier probes",
    "orchestrate task check re-041 canvas-wal": "task check re-041 canvas-wallet",
    "orchestrate report . --format mark": "report . --format markdown",
    "orchestrate batch my-j": "batch my-job.yaml",
    "./local/orchestrate run --harness cod": "run --harness codex",
}
# It answers the shell as the real command does, and otherwise only shows what it was given.
ECHO = f"""#!/bin/sh
if [ -n "$_ARGCOMPLETE" ] || [ "$1" = completion ]; then exec {sys.executable} -m orchestrator "$@"; fi
echo "<$*>"
"""


@pytest.mark.thorough
@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_flags_names_and_files(shell, tmp_path):
    for folder in ("bin", "local"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "orchestrate").write_text(ECHO)
        (tmp_path / folder / "orchestrate").chmod(0o755)
    (tmp_path / "my-job.yaml").touch()
    (flags, set_up), (ours, theirs) = SHELLS[shell], pty.openpty()
    env = {
        "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "TERM": "xterm",
        "LANG": "C.UTF-8",
    }
    command = [program("setsid"), "--ctty", program(shell), *flags, "-i"]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=tmp_path, env=env)

    def given_after(keys):
        os.write(ours, f"{keys}\n".encode())
        shown = b""
        while b">\r\n" not in shown.partition(b"<")[2]:
            assert select.select([ours], [], [], 120)[0], shown
            shown += os.read(ours, 4096)
        return shown.rpartition(b"<")[2].partition(b">")[0].decode()

    try:
        assert given_after(f"{set_up}; orchestrate ready") == "ready"
        assert {line: given_after(f"{line}\t") for line in LINES} == LINES
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def offered(line, folder):
    env = {
        "_ARGCOMPLETE": "1",
        "COMP_LINE": line,
        "COMP_POINT": str(len(line)),
        "_ARGCOMPLETE_STDOUT_FILENAME": "offered",
    }
    call(sys.executable, "-m", "orchestrator", cwd=folder, env=os.environ | env)
    return set(Path(folder, "offered").read_text().split())


def test_task_is_a_bundled_name_or_a_folder_and_a_number_is_neither(tmp_path):
    (tmp_path / "re-mine").mkdir()
    (tmp_path / "re-notes.txt").touch()
    assert offered("orchestrate run --task re-", tmp_path) & {"re-042", "re-mine/", "re-notes.txt"} == {
        "re-042",
        "re-mine/",
    }
    assert offered("orchestrate run --tries ", tmp_path) == set()


def test_help_does_not_load_the_completer():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "orchestrator", "--help"], capture_output=True, text=True
    )
    assert "completion" in done.stdout and "argparse" in done.stderr and "argcomplete" not in done.stderr
