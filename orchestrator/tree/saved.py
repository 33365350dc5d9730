"""What Windows, macOS and archives do to a folder on its way here."""

import os
import posixpath
import unicodedata
from collections.abc import Callable, Collection
from pathlib import Path

from orchestrator.tree.entries import spell

# A test may hold such a name on purpose, so these are known by their first bytes too.
_SIGNATURES = {".DS_Store": b"\0\0\0\1Bud1", "Thumbs.db": b"\xd0\xcf\x11\xe0", "._": b"\0\5\x16\7"}


def is_litter(item: os.DirEntry[str]) -> bool:
    """Whether a file manager, an archiver or Python left it, unasked. pip compiles even the bundled tasks."""
    if item.name in ("__MACOSX", "__pycache__", "desktop.ini") or item.name.endswith(":Zone.Identifier"):
        return True
    signature = _SIGNATURES.get("._" if item.name.startswith("._") else item.name)
    if not (signature and item.is_file(follow_symlinks=False)):
        return False
    with Path(item).open("rb") as file:
        return file.read(len(signature)) == signature


def unwrapped(folder: Path, is_it: Callable[[Path], bool]) -> Path:
    """The folder that is meant, where unpacking an archive put it inside others that hold nothing else."""
    inner = folder
    while not is_it(inner):
        try:
            with os.scandir(inner) as items:
                own = (item for item in items if not is_litter(item))
                only, other = next(own, None), next(own, None)
        except OSError:
            return folder
        if other or not (only and only.is_dir(follow_symlinks=False)):
            return folder
        inner = Path(only)
    return inner


def composed(path: str) -> str:
    """macOS may store an accent apart from its letter, and takes both spellings for one name."""
    return unicodedata.normalize("NFC", path)


def path_in(paths: Collection[str], name: str) -> str | None:
    """The path of a tree that a person means by this name."""
    if (path := spell(posixpath.normpath(name))) in paths:
        return path
    return None if path.isascii() else next((one for one in paths if composed(one) == composed(path)), None)


def has_only_crlf(content: bytes) -> bool:
    return b"\0" not in content and 0 < content.count(b"\r\n") == content.count(b"\n")


def with_lf(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")
