"""A tree is a mapping from paths to entries. The content of its files is kept apart, by hash."""

import hashlib
import io
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Annotated, Literal
from urllib.parse import unquote_to_bytes

from pydantic import Field

from orchestrator.errors import Fault
from orchestrator.formats import Model, digest

Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
_CHUNK_BYTES = 1 << 20


def spell(name: str | bytes) -> str:
    """A file name as JSON can hold it: `%` and bytes that are not UTF-8 become %XX."""
    text = name.decode(errors="surrogateescape") if isinstance(name, bytes) else name
    return re.sub("[%\udc80-\udcff]", lambda found: f"%{ord(found[0]) & 0xFF:02X}", text)


def unspell(path: str) -> str:
    return unquote_to_bytes(path).decode(errors="surrogateescape")


class Entry(Model):
    kind: Literal["file", "folder", "link"]
    mode: int = 0
    size: int = 0
    sha256: Sha256 | None = None
    target: str | None = None


class LeftOut(Model):
    path: str
    reason: Literal["ignored", "special"]


Tree = Mapping[str, Entry]


def tree_digest(tree: Tree) -> str:
    return digest({path: entry.model_dump(exclude_defaults=True) for path, entry in tree.items()})


def parents(path: str) -> list[str]:
    return [path[:at] for at, letter in enumerate(path) if letter == "/"]


def with_folders(tree: Tree) -> dict[str, Entry]:
    """The tree with every folder that its paths imply."""
    implied = dict.fromkeys(parent for path in tree for parent in parents(path))
    return dict.fromkeys(implied, Entry(kind="folder", mode=0o755)) | dict(tree)


class Changes(Model):
    written: dict[str, Entry] = Field(default_factory=dict)
    deleted: tuple[str, ...] = ()

    @staticmethod
    def between(before: Tree, after: Tree) -> "Changes":
        return Changes(
            written={path: after[path] for path in sorted(after) if before.get(path) != after[path]},
            deleted=tuple(sorted(before.keys() - after.keys())),
        )


class Blobs:
    """File contents in a folder, named by their hash."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def add(self, content: IO[bytes] | bytes, mode: int = 0o644) -> Entry:
        source = io.BytesIO(content) if isinstance(content, bytes) else content
        start = source.read(_CHUNK_BYTES)
        hasher, size = hashlib.sha256(start), len(start)
        # Tasks share many small files.
        if not (chunk := source.read(_CHUNK_BYTES)) and (self.folder / hasher.hexdigest()).exists():
            return Entry(kind="file", mode=mode, size=size, sha256=hasher.hexdigest())
        self.folder.mkdir(parents=True, exist_ok=True)
        handle, temporary = tempfile.mkstemp(dir=self.folder)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(start)
                while chunk:
                    hasher.update(chunk)
                    size += file.write(chunk)
                    chunk = source.read(_CHUNK_BYTES)
            Path(temporary).replace(self.folder / hasher.hexdigest())
        finally:
            Path(temporary).unlink(missing_ok=True)
        return Entry(kind="file", mode=mode, size=size, sha256=hasher.hexdigest())

    def open(self, entry: Entry) -> IO[bytes]:
        """The entry's content, checked against its hash."""
        path = self.folder / str(entry.sha256)
        if path.is_file():
            file = path.open("rb")
            if hashlib.file_digest(file, "sha256").hexdigest() == entry.sha256:
                file.seek(0)
                return file
            file.close()
        raise Fault("disk", f"{path} is missing or no longer matches its hash. Restore it from a copy.")

    def read(self, entry: Entry) -> bytes:
        with self.open(entry) as file:
            return file.read()

    def copy_to(self, other: "Blobs", tree: Tree) -> None:
        for name in {entry.sha256 for entry in tree.values() if entry.sha256 and other.folder != self.folder}:
            other.folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.folder / name, other.folder / name)
