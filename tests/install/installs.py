"""Real installs, outside the checkout."""

import asyncio
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.support.watching import outcome

ROOT = Path(__file__).resolve().parents[2]
MAIN_JOB = ("run", "--harness", "codex", "--task", "re-042", "--json")
DIGESTS = """
import json, pathlib, sys
from orchestrator import locations
from orchestrator.harness.spec import load_harness
from orchestrator.task.folder import load_task
from orchestrator.task.samples import load_samples
from orchestrator.tree.entries import Blobs
from orchestrator.tree.folders import Files

blobs, found = Blobs(pathlib.Path(sys.argv[1])), {}
for name, folder in locations.bundled("task").items():
    task = load_task(folder, blobs)
    found[f"task {name}"] = [task.visible.digest, task.hidden.digest, *(one.files.digest for one in load_samples(task).values())]
for name, folder in locations.bundled("harness").items():
    found[f"harness {name}"] = load_harness(folder, blobs).files.digest
for folder in (*locations.bundled("verifier").values(), *(locations.DATA / "images").iterdir()):
    found[f"{folder.parent.name} {folder.name}"] = Files.of(folder, blobs).digest
print(json.dumps([str(locations.DATA), found]))
"""


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(f"it needs {name}")


def tracked(repository):
    """Each file's mode, as git has it."""
    lines = call("git", "ls-files", "--stage", "-z", cwd=repository).split("\0")[:-1]
    return {line.partition("\t")[2]: int(line[3:6], 8) for line in lines}


@dataclass
class Installed:
    folder: Path
    env: dict
    """With nothing that leads to the checkout."""
    options: dict = field(default_factory=dict)

    @property
    def python(self):
        return next(self.folder.glob("**/pyvenv.cfg")).parent / "bin" / "python"

    async def start(self, *words, **options):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        given = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | self.env
        options = {"cwd": self.folder, "env": given, **pipes, **self.options, **options}
        return await asyncio.create_subprocess_exec(*map(str, words), **options)

    async def call(self, *words, **options):
        ran = await outcome(await self.start(*words, **options))
        assert ran.code == 0, ran.out + ran.err
        return ran

    async def orchestrate(self, *words, **options):
        return await outcome(await self.start(self.folder / "bin" / "orchestrate", *words, **options))


async def install(folder, installer, what, uv, python=sys.executable):
    """Leaves the command in the folder's bin."""
    folder.mkdir(exist_ok=True)
    env = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin"), "UV_PYTHON_DOWNLOADS": "never"}
    made = Installed(folder, env | {"PATH": f"{folder / 'bin'}:{uv.parent}:{os.environ['PATH']}"})
    if installer == "pip":
        await made.call(python, "-m", "venv", folder)
        await made.call(made.python, "-m", "pip", "install", what)
    elif installer == "uv pip":
        await made.call(uv, "venv", "--python", python, folder)
        await made.call(uv, "pip", "install", "--python", made.python, what)
    else:
        await made.call(uv, "tool", "install", "--python", python, what)
    return made
