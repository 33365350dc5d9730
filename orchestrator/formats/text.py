"""From a file to its bytes, and from bytes to text."""

import json
import stat
from pathlib import Path

from orchestrator.errors import BadInput

MAX_FILE_BYTES = 4 << 20


def size_in_words(size: int) -> str:
    return f"{size >> 30} GB" if size >= 1 << 30 else f"{size >> 20} MB"


def is_there(path: Path) -> bool:
    """For an optional file. Passing over one that is nearly so named would change a result in silence."""
    if path.exists() or path.is_symlink():
        return True
    for name in (f"{path.name}.txt", path.name.replace(".yaml", ".yml")):
        if path.with_name(name).exists():
            raise BadInput(f"{path.with_name(name)}: it is not read under this name. Rename it to {path.name}.")
    return False


def read_bytes(path: Path, most: int = MAX_FILE_BYTES, fix: str = "Move bulky content to a file of its own.") -> bytes:
    try:
        status = path.stat()
        # A pipe or a device may never end, or never start.
        if not stat.S_ISREG(status.st_mode):
            raise BadInput(f"{path}: a folder, a pipe or a device, and not a file. Save the content in a file.")
        if status.st_size > most:
            raise BadInput(f"{path}: larger than {size_in_words(most)}. {fix}")
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: cannot be read ({error.strerror}).") from error


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), path)


def decoded(data: bytes, errors: str) -> str:
    # YAML tells its encodings apart by the same rule as JSON.
    return data.decode(json.detect_encoding(data), errors)


def decode_text(data: bytes, where: Path | str) -> str:
    """Text as editors save it: UTF-8, 16 or 32, with or without a mark, and with any line ending."""
    try:
        return decoded(data, "strict").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{where}:{line}: not UTF-8 text. Save the file as UTF-8.") from error


def as_utf8(data: bytes, where: Path | str) -> bytes:
    """Without a mark, for a program that reads bytes. Line ends stay, and so do the bytes of an 8-bit encoding."""
    try:
        return decoded(data, "surrogateescape").encode(errors="surrogateescape")
    except UnicodeError as error:
        raise BadInput(f"{where}: not text, or cut short. Save the file as UTF-8.") from error
