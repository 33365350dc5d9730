"""An app as it stands in a folder."""

import os
from collections.abc import Collection
from pathlib import Path

from pathspec import GitIgnoreSpec

from orchestrator.authoring.making.leaving import reason_by_name, sift
from orchestrator.authoring.making.material import File, Material, as_text
from orchestrator.errors import BadInput
from orchestrator.formats import read_bytes
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.tree.entries import Blobs, Entry, unspell
from orchestrator.tree.folders import Room, read_folder

ROOM = Room("Give --from the app's own folder, or add what it does not need to its .gitignore.", 1 << 30)


class GitIgnores:
    """Every .gitignore that git would apply in a folder: its own, those below it, and its repository's above it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._specs: dict[Path, GitIgnoreSpec] = {}
        self._top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
        # A folder that its repository ignores as a whole is no part of it.
        if self._top != root and self._matches(root, True):
            self._top = root

    def __call__(self, path: str, is_folder: bool) -> bool:
        return self._matches(self._root / path, is_folder)

    def _matches(self, path: Path, is_folder: bool) -> bool:
        for folder in path.parents[: len(path.parts) - len(self._top.parts)]:
            verdict = self._spec(folder).check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
            if verdict is not None:
                return verdict
        return False

    def _spec(self, folder: Path) -> GitIgnoreSpec:
        if folder not in self._specs:
            files = (folder / ".git" / "info" / "exclude", folder / ".gitignore")
            texts = [as_text(read_bytes(file)) for file in files if file.is_file() and not file.is_symlink()]
            self._specs[folder] = GitIgnoreSpec.from_lines(filter(_is_pattern, "\n".join(texts).splitlines()))
        return self._specs[folder]


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot read."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def from_folder(folder: Path, without: Collection[Path] = ()) -> Material:
    if not folder.is_dir():
        raise BadInput(f"{folder}: not a folder. Give --from the folder that holds the app.")
    root, unwanted = folder.resolve(), {path.resolve() for path in without}
    is_ignored, left_out = GitIgnores(root), dict[str, str]()

    def skip(path: str, is_folder: bool) -> bool:
        if root / path in unwanted:
            return True
        if reason := reason_by_name(path, is_folder) or ("ignored by git" if is_ignored(path, is_folder) else None):
            left_out[path] = reason
            return True
        return False

    with scratch_folder() as scratch:
        blobs = Blobs(scratch)
        # The folder may be the one that holds temporary files.
        unwanted.add(scratch.resolve())
        tree = read_folder(root, blobs, skip, ROOM).tree
        found = {unspell(path): _file(entry, blobs) for path, entry in tree.items() if entry.kind != "folder"}
    app, sifted = sift(found)
    return Material(app, left_out=dict(sorted(left_out.items())) | sifted)


def _file(entry: Entry, blobs: Blobs) -> File:
    if entry.kind == "link":
        return File(os.fsencode(unspell(entry.target or "")), "link")
    return File(blobs.read(entry), "program" if entry.mode & 0o100 else "plain")
