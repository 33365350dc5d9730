"""Trees to and from the tar streams that the relay and the engine speak."""

import tarfile
import time
from collections.abc import Iterable
from typing import IO

from orchestrator.errors import OrchestrateError
from orchestrator.formats import size_in_words
from orchestrator.tree.entries import Blobs, Entry, LeftOut, spell, unspell
from orchestrator.tree.folders import MAX_NAME_BYTES, Files, Snapshot

LEFT_OUT_RECORD = "ORCHESTRATE.left_out"
DELETE_RECORD = "ORCHESTRATE.delete"


class Unreadable(OrchestrateError):
    """A work folder is over a limit, or is not something that a file system could hold."""


def read_archive(file: IO[bytes], blobs: Blobs, max_entries: int) -> Snapshot:
    snapshot, names = Snapshot(), 0
    try:
        with tarfile.open(fileobj=file, mode="r:", encoding="utf-8") as archive:
            for count, member in enumerate(archive):
                if count >= max_entries:
                    raise Unreadable(f"it has more than {max_entries:,} files")
                if (names := names + len(spell(member.name + member.linkname))) > MAX_NAME_BYTES:
                    raise Unreadable(f"the names of its files come to more than {size_in_words(MAX_NAME_BYTES)}")
                _add(snapshot, archive, member, blobs)
    except tarfile.TarError as error:
        raise Unreadable(f"its archive is damaged: {error}") from error
    return snapshot


def _add(snapshot: Snapshot, archive: tarfile.TarFile, member: tarfile.TarInfo, blobs: Blobs) -> None:
    path, mode = spell(member.name), member.mode & 0o777
    parent, _, name = path.rpartition("/")
    inside_a_folder = parent in snapshot.tree and snapshot.tree[parent].kind == "folder"
    if name in ("", ".", "..") or path in snapshot.tree or ("/" in path and not inside_a_folder):
        raise Unreadable(f"the path {path!r} is not a plain path inside it")
    if reason := member.pax_headers.get(LEFT_OUT_RECORD):
        snapshot.left_out.append(LeftOut(path=path, reason="ignored" if reason == "ignored" else "special"))
    elif member.isdir():
        snapshot.tree[path] = Entry(kind="folder", mode=mode)
    elif member.issym():
        snapshot.tree[path] = Entry(kind="link", target=spell(member.linkname))
    elif member.type == tarfile.REGTYPE and not member.issparse() and (content := archive.extractfile(member)):
        snapshot.tree[path] = blobs.add(content, mode)
    else:
        snapshot.left_out.append(LeftOut(path=path, reason="special"))


def write_archive(
    file: IO[bytes], files: Files, deleted: Iterable[str] = (), *, fresh: bool = False, owner: int = 0
) -> None:
    """The same tree always gives the same bytes, unless it is `fresh`: dated now, for tools that go by dates."""
    mtime = int(time.time()) if fresh else 946684800
    with tarfile.open(fileobj=file, mode="w", format=tarfile.PAX_FORMAT, encoding="utf-8") as archive:
        for path in sorted(deleted, reverse=True):
            member = tarfile.TarInfo(unspell(path))
            member.pax_headers = {DELETE_RECORD: "1"}
            archive.addfile(member)
        for path, entry in sorted(files.tree.items()):
            member = tarfile.TarInfo(unspell(path))
            member.mode, member.size, member.mtime = entry.mode, entry.size, mtime
            member.uid = member.gid = owner
            if entry.kind == "file":
                with files.blobs.open(entry) as content:
                    archive.addfile(member, content)
            else:
                member.type = tarfile.DIRTYPE if entry.kind == "folder" else tarfile.SYMTYPE
                member.linkname = unspell(entry.target or "")
                archive.addfile(member)
