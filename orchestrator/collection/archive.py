"""Zips. One from a stranger is unpacked into a folder of its own, as plain files, and writes nowhere else."""

import contextlib
import errno
import hashlib
import io
import shutil
import stat
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from orchestrator import locations
from orchestrator.bundle.manifest import is_litter
from orchestrator.errors import BadInput

MAX_ENTRIES, MAX_LISTING_BYTES, MAX_DEPTH = 2_000_000, 512 << 20, 200
MAX_UNPACKED_BYTES, MAX_RATIO = 256 << 20, 200
"""A zip may unpack to that size, plus that many times its own."""
_KEPT_SECONDS = 7 * 24 * 3600
_PACKED = (".png", ".jpg", ".gz", ".zip", ".mp3", ".mp4", ".webm", ".pdf")
_LISTED_ENTRY = b"PK\x01\x02"
_IS_UTF8 = 1 << 11
_TOO_MANY = f"over {MAX_ENTRIES:,} files, or {MAX_LISTING_BYTES >> 20} MB of their names"


def zip_in(path: Path) -> Path | None:
    """The zip that the path names, or leads into."""
    file = next((one for one in (path, *path.parents) if one.exists()), None)
    return file if file and file.is_file() and (file.suffix.lower() == ".zip" or zipfile.is_zipfile(file)) else None


def unzipped(path: Path, fresh_in: Path | None = None) -> Path:
    """Where the path's files are. An unpacked zip is kept for a week, unless `fresh_in` names a folder for it."""
    if (file := zip_in(path)) is None:
        return path
    top = _unpack(file, Path(tempfile.mkdtemp(dir=fresh_in))) if fresh_in else _kept(file)
    # A zip that someone made by hand has the folder itself in it.
    inside, tops = path.relative_to(file), [one for one in top.iterdir() if not is_litter(one.name)]
    is_wrapped = len(tops) == 1 and tops[0].is_dir() and not (inside.parts and (top / inside).exists())
    return (tops[0] if is_wrapped else top) / inside


def kept_for_a_week(name: str, sparing: str = "") -> Path:
    """A private folder in the cache, cleared of older folders."""
    (folder := locations.cache() / name).mkdir(exist_ok=True, mode=0o700)
    for old in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):
            if old.name != sparing and time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
    return folder


def _kept(file: Path) -> Path:
    with file.open("rb") as content:
        name = hashlib.file_digest(content, "sha256").hexdigest()[:16]
    folder = kept_for_a_week("unzipped", sparing=name) / name
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            unpacked = _unpack(file, Path(scratch, "files"))
            # Another process may have been quicker.
            with contextlib.suppress(OSError):
                unpacked.rename(folder)
    folder.touch()
    return folder


class _Guarded(io.BufferedReader):
    """zipfile reads a zip's whole listing in one call, and then takes ten times its size to hold it."""

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > MAX_LISTING_BYTES or (data := super().read(size)).count(_LISTED_ENTRY) > MAX_ENTRIES:
            raise BadInput(f"{self.name}: it has {_TOO_MANY}. Ask for it in parts.")
        return data


def _unpack(file: Path, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    try:
        with _Guarded(io.FileIO(file)) as content, zipfile.ZipFile(content) as archive:
            for name, entry in _files_in(file, archive, shutil.disk_usage(folder).free):
                (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as source, path.open("xb") as copy:
                    shutil.copyfileobj(source, copy)
    except (FileExistsError, NotADirectoryError) as error:
        twice = Path(error.filename).relative_to(folder)
        raise BadInput(f"{file}: it holds {twice} twice. Ask for a new export.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, IndexError, OSError) as error:
        # Only these two are the zip's doing: a place before its start, and a name that no disk takes.
        if isinstance(error, OSError) and error.errno not in (errno.EINVAL, errno.ENAMETOOLONG):
            raise
        raise BadInput(f"{file}: not a whole, plain zip ({str(error)[:200]}). Fetch it again.") from error
    return folder


def _name_of(entry: zipfile.ZipInfo) -> str:
    # macOS writes UTF-8 without saying so, and zipfile then takes it for the code page of DOS.
    name = (
        entry.filename if entry.flag_bits & _IS_UTF8 else entry.orig_filename.encode("cp437").decode(errors="replace")
    )
    # Some Windows zippers part folders with backslashes. Beside a slash, one is part of a file's name.
    return (name if "/" in name else name.replace("\\", "/")).removeprefix("./")


def _files_in(file: Path, archive: zipfile.ZipFile, free: int) -> list[tuple[str, zipfile.ZipInfo]]:
    files = []
    for entry in archive.infolist():
        parts = (name := _name_of(entry)).split("/")
        if not parts[-1] or parts[0] == "__MACOSX":
            continue
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG) or {"", ".", ".."} & set(parts):
            raise BadInput(f"{file}: {name[:200]} is a link or leads outside the zip, which no export's files do.")
        if len(parts) > MAX_DEPTH:
            raise BadInput(f"{file}: its folders are more than {MAX_DEPTH} deep, unlike any export.")
        # zipfile unpacks each piece of any other kind whole, whatever size the listing claims.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadInput(f"{file}: {name[:200]} is packed by an unusual method. Zip it again with Deflate.")
        files.append((name, entry))
    size = sum(entry.file_size for _, entry in files)
    if size > MAX_UNPACKED_BYTES + MAX_RATIO * file.stat().st_size:
        raise BadInput(f"{file}: it would unpack to {size >> 20:,} MB in {len(files):,} files, unlike any export.")
    if size > free:
        raise BadInput(f"{file}: it needs {size >> 20:,} MB, and {free >> 20:,} are free. Free some space.")
    return files


def write_zip(destination: Path, files: Iterable[tuple[str, Path | bytes]]) -> None:
    """Nothing is at `destination` until all of it is."""
    partial, unpacked = destination.with_name(f"{destination.name}.partial"), 0
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
            for count, (name, content) in enumerate(files, 1):
                if count > MAX_ENTRIES:
                    raise BadInput(f"{destination} would have {_TOO_MANY}. Export the runs in parts.")
                unpacked += len(content) if isinstance(content, bytes) else content.stat().st_size
                # An agent's endless output packs so well that our own export would be refused.
                is_stored = name.endswith(_PACKED) or unpacked > MAX_UNPACKED_BYTES + MAX_RATIO * file.tell()
                method = zipfile.ZIP_STORED if is_stored else zipfile.ZIP_DEFLATED
                if isinstance(content, bytes):
                    archive.writestr(name, content, method)
                else:
                    archive.write(content, name, method)
        partial.replace(destination)
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
