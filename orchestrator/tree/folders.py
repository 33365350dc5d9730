"""Reading a folder on the host into a tree."""

import os
import shutil
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from orchestrator.errors import BadInput
from orchestrator.formats import MAX_FILE_BYTES, as_utf8, size_in_words
from orchestrator.tree.entries import Blobs, Entry, LeftOut, Tree, spell, tree_digest, unspell
from orchestrator.tree.saved import is_litter, with_lf

MAX_FILES = 100_000
MAX_BYTES = 4 << 30
MAX_DEPTH = 100
MAX_NAME_BYTES = 16 << 20
"""Of all paths and links together. A record of the tree must stay small enough to be read."""
Skip = Callable[[str, bool], bool]
"""Whether to leave out a path, which is a folder or not."""


@dataclass(frozen=True)
class Snapshot:
    tree: dict[str, Entry] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)


@dataclass(frozen=True)
class Room:
    """How much a folder may hold, and what to do about one that holds more."""

    fix: str = "Move out what it does not need."
    size: int = MAX_BYTES

    def check(self, where: Path, files: int = 0, size: int = 0, names: int = 0) -> None:
        if files > MAX_FILES:
            raise BadInput(f"{where}: holds over {MAX_FILES:,} files. {self.fix}")
        if size > self.size:
            raise BadInput(f"{where}: holds over {size_in_words(self.size)}. {self.fix}")
        if names > MAX_NAME_BYTES:
            raise BadInput(f"{where}: the names of its files come to over {size_in_words(MAX_NAME_BYTES)}. {self.fix}")


def read_folder(root: Path, blobs: Blobs, skip: Skip = lambda *_: False, room: Room | None = None) -> Snapshot:
    """Links are recorded and not followed. Modes are cut to 644 or 755, so that a umask changes nothing."""
    snapshot = Snapshot()
    try:
        listed = _listed(root, skip, room or Room())
    except OSError as error:
        raise _unreadable(error) from error
    for name, mode in listed:
        # By its bytes, so that the locale changes nothing.
        path = spell(os.fsencode(name))
        if mode is None:
            snapshot.left_out.append(LeftOut(path=path, reason="ignored"))
        elif stat.S_ISDIR(mode):
            snapshot.tree[path] = Entry(kind="folder", mode=0o755)
        elif stat.S_ISLNK(mode):
            snapshot.tree[path] = Entry(kind="link", target=spell(os.readlink(bytes(root / name))))  # noqa: PTH115
        elif stat.S_ISREG(mode):
            snapshot.tree[path] = _copied(root / name, mode, blobs)
        else:
            snapshot.left_out.append(LeftOut(path=path, reason="special"))
    return snapshot


def read_file(path: Path, blobs: Blobs) -> Entry:
    """One file, within the limits of a folder."""
    try:
        status = path.stat()
    except OSError as error:
        raise _unreadable(error) from error
    if not stat.S_ISREG(status.st_mode):
        raise BadInput(f"{path}: a pipe or a device, and not a file. Save the content in a file.")
    Room("Name a smaller file.").check(path, size=status.st_size)
    return _copied(path, status.st_mode, blobs)


def _listed(root: Path, skip: Skip, room: Room) -> list[tuple[str, int | None]]:
    """Each name with its mode, or None if it is skipped. Nothing is copied until all is known to fit."""
    listed: list[tuple[str, int | None]] = []
    pending, size, names = [""], 0, 0
    while pending:
        prefix, start = pending.pop(), len(listed)
        if prefix.count("/") > MAX_DEPTH:
            raise BadInput(f"{root / prefix.partition('/')[0]}: over {MAX_DEPTH} folders deep. {room.fix}")
        with os.scandir(root / prefix) as items:
            for item in items:
                name, status = prefix + item.name, item.stat(follow_symlinks=False)
                is_kept = not (skip(name, stat.S_ISDIR(status.st_mode)) or is_litter(item))
                listed.append((name, status.st_mode if is_kept else None))
                size += status.st_size * (is_kept and stat.S_ISREG(status.st_mode))
                names += len(name) + status.st_size * stat.S_ISLNK(status.st_mode)
                room.check(root, len(listed), size, names)
        listed[start:] = sorted(listed[start:])
        pending += (f"{name}/" for name, mode in listed[start:] if mode and stat.S_ISDIR(mode))
    return listed


def _copied(path: Path, mode: int, blobs: Blobs) -> Entry:
    try:
        file = path.open("rb")
    except OSError as error:
        raise _unreadable(error) from error
    with file:
        return blobs.add(file, 0o755 if mode & 0o100 else 0o644)


def _unreadable(error: OSError) -> BadInput:
    return BadInput(f"{str(error.filename)[:1000]}: cannot be read ({error.strerror}).")


def under(prefix: str, tree: Tree) -> dict[str, Entry]:
    """The tree moved into a folder."""
    return {prefix: Entry(kind="folder", mode=0o755)} | {f"{prefix}/{path}": entry for path, entry in tree.items()}


@dataclass(frozen=True)
class Files:
    """A tree together with its content."""

    tree: Tree
    blobs: Blobs

    @staticmethod
    def of(folder: Path, blobs: Blobs) -> "Files":
        return Files(read_folder(folder, blobs).tree, blobs)

    @cached_property
    def digest(self) -> str:
        return tree_digest(self.tree)

    def plus(self, path: str, content: bytes) -> "Files":
        return Files({**self.tree, path: self.blobs.add(content)}, self.blobs)

    def with_plain_text(self, paths: Iterable[str]) -> "Files":
        """With those of these files that it has as UTF-8 with LF, so that how they were saved changes no digest."""
        plain = {}
        for path in paths:
            if (entry := self.tree.get(path)) and entry.kind == "file" and entry.size <= MAX_FILE_BYTES:
                content = as_utf8(self.blobs.read(entry), path)
                plain[path] = entry if b"\0" in content else self.blobs.add(with_lf(content), entry.mode)
        return Files({**self.tree, **plain}, self.blobs)


def write_folder(root: Path, files: Files) -> None:
    """Makes only what is not there yet. Links come last, so that nothing is written through one."""
    root.mkdir(parents=True, exist_ok=True)
    for name, entry in sorted(files.tree.items(), key=lambda pair: (pair[1].kind == "link", pair[0])):
        path = root / unspell(name)
        if entry.kind == "folder":
            path.mkdir()
        elif entry.kind == "link":
            path.symlink_to(unspell(entry.target or ""))
        else:
            with files.blobs.open(entry) as content, path.open("xb") as file:
                shutil.copyfileobj(content, file)
            path.chmod(0o755 if entry.mode & 0o100 else 0o644)
