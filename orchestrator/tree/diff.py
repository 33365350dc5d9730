"""Diffs, in a bare repository of our own. No work tree exists, so no path or hook is ever touched."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Without this, importing GitPython fails where there is no git.
os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")

import git
from git import Git as Git
from git import GitCommandError as GitCommandError

from orchestrator.capped import CappedLog
from orchestrator.tree.entries import Blobs, Changes, Entry, Tree, unspell
from orchestrator.tree.entries import with_folders as with_folders

MAX_DIFF_BYTES = 16 << 20
LINK, PROGRAM, FILE = 0o120000, 0o100755, 0o100644


def git_is_installed() -> bool:
    return bool(git.GIT_OK)


@contextmanager
def repository(blobs: Blobs) -> Iterator[Git]:
    blobs.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=blobs.folder.absolute()) as folder:
        # The user's own git settings and variables must not change the outcome, or point us at their repository.
        plain = {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_COUNT": "0",
            "GIT_DIR": folder,
            "GIT_INDEX_FILE": f"{folder}/index",
            "GIT_OBJECT_DIRECTORY": f"{folder}/objects",
            "XDG_CONFIG_HOME": folder,
        }
        bare = Git(folder)
        bare.update_environment(**plain)
        # All that `git init` would make, without a process.
        for name in ("objects", "refs"):
            Path(folder, name).mkdir()
        Path(folder, "HEAD").write_text("ref: refs/heads/before\n")
        # Below this limit, fast-import would start one more git to unpack what it wrote.
        Path(folder, "config").write_text("[core]\nbare = true\n[fastimport]\nunpackLimit = 0\n")
        try:
            yield bare
        finally:
            bare.clear_cache()


def _git_mode(entry: Entry) -> int:
    return LINK if entry.kind == "link" else PROGRAM if entry.mode & 0o100 else FILE


def _raw(path: str) -> bytes:
    return unspell(path).encode(errors="surrogateescape")


def commit(bare: Git, blobs: Blobs, **branches: Tree) -> None:
    with tempfile.TemporaryFile() as script:
        for branch, tree in branches.items():
            script.write(f"commit refs/heads/{branch}\ncommitter orchestrate <> 0 +0000\ndata 0\n".encode())
            for path, entry in tree.items():
                # Git cannot hold these names, and the diff is only for reading.
                if entry.kind == "folder" or ".git" in path.lower().split("/"):
                    continue
                content = _raw(entry.target) if entry.target else blobs.read(entry)
                quoted = "".join(f"\\{byte:03o}" for byte in _raw(path))
                script.write(f'M {_git_mode(entry):o} inline "{quoted}"\ndata {len(content)}\n'.encode())
                script.write(content)
        script.seek(0)
        bare.fast_import("--quiet", istream=script)


def write_diff(destination: Path, before: Tree, changes: Changes, blobs: Blobs) -> None:
    log = CappedLog(MAX_DIFF_BYTES, destination.open("wb"))
    touched = {path: before[path] for path in (*changes.written, *changes.deleted) if path in before}
    try:
        if not git_is_installed():
            log.write(b"[orchestrate: there is no diff, because git is not installed]\n")
        elif touched or changes.written:
            with repository(blobs) as bare:
                commit(bare, blobs, before=touched, after=changes.written)
                bare.diff("--no-ext-diff", "--no-color", "before", "after", output_stream=log)
    except GitCommandError as error:
        log.write(f"[orchestrate: git could not show this submission: {error.stderr.strip()}]\n".encode())
    finally:
        log.close()
