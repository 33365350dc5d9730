import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from tests.install.installs import ROOT, call
from tests.support.tasks import write

STRAYS = (
    "lab.pem",
    "my-task/task.yaml",
    "runs/a/result.json",
    "tasks/re-042/app/node_modules/vite/index.js",
    "tasks/re-042/app/dist/index.html",
    "tasks/apps/roomly/roomly.db",
    "harnesses/mini-swe-agent/__pycache__/run.pyc",
)


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """The work tree as a repository of its own, with what working in a checkout leaves lying about."""
    folder = tmp_path_factory.mktemp("source")
    names = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0")
    for name in (name for name in names if (ROOT / name).is_file()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false")
    for words in (("init",), ("add", "--all"), ("commit", "--message", "All")):
        call(*git, *words, cwd=folder)
    return write(folder, dict.fromkeys(STRAYS, "stray"))


@pytest.fixture(scope="session")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=source)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def uv(tmp_path_factory):
    if found := shutil.which("uv"):
        return Path(found)
    call(sys.executable, "-m", "pip", "install", "--target", folder := tmp_path_factory.mktemp("uv"), "uv")
    return folder / "bin" / "uv"


def _open_folder():
    """One that another user can enter, with a path short enough for sockets."""
    if os.geteuid():
        pytest.skip("acting as another user or starting an engine needs root")
    with tempfile.TemporaryDirectory(prefix="install-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


open_folder = pytest.fixture(_open_folder, name="open_folder")
module_folder = pytest.fixture(_open_folder, name="module_folder", scope="module")
