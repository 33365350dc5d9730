"""The JSON objects in a log, as far as it can be read. Memory does not grow with the log."""

import codecs
import contextlib
import gzip
import io
import itertools
import json
import zlib
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import zstandard
from pydantic_core import from_json

from orchestrator.capped import has_more_tokens
from orchestrator.errors import BadInput
from orchestrator.gateway.fields import Json

MAX_LINE_BYTES = 8 << 20
MAX_DOCUMENT_BYTES = 12 << 20
MAX_LINE_TOKENS = 500_000
MAX_UNPACKED_BYTES, MAX_RATIO = 16 << 20, 200
"""A packed log may unpack to that size, plus that many times its own."""
_MAX_KINDS = 8
_GZIP = b"\x1f\x8b"
_BROKEN_STREAM = (zstandard.ZstdError, EOFError, zlib.error, gzip.BadGzipFile)
_DECODER = json.JSONDecoder(parse_constant=str, strict=False)


@dataclass
class Trouble:
    """What could not be read."""

    first_lines: dict[str, int] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    unknown: Counter[str] = field(default_factory=Counter)
    others: list[str] = field(default_factory=list)

    def note(self, what: str, line: int) -> None:
        self.first_lines.setdefault(what, line)
        self.counts[what] += 1

    def note_unknown(self, kind: object) -> None:
        name = str(kind)[:60]
        self.unknown[name if name in self.unknown or len(self.unknown) < _MAX_KINDS else "others"] += 1

    @property
    def warnings(self) -> list[str]:
        said = [
            f"{what}: {count:,} line{'s' * (count > 1)}, first at line {self.first_lines[what]:,}."
            for what, count in self.counts.items()
        ]
        kinds = ", ".join(f"{kind} ({count:,})" for kind, count in self.unknown.items())
        return [*said, *[f"Skipped unknown events: {kinds}."] * bool(kinds), *self.others]


def is_packed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith((zstandard.FRAME_HEADER, _GZIP))


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """Uncompressed, as UTF-8, and without a byte-order mark."""
    with path.open("rb") as file:
        start, plain = file.peek(4)[:4], file
        if start == zstandard.FRAME_HEADER:
            plain = io.BufferedReader(_Pieces(_unzstd(file)))
        elif start.startswith(_GZIP):
            packed = gzip.GzipFile(fileobj=file)
            # The first piece must hold the whole of a byte-order mark.
            pieces = itertools.chain([packed.read(4)], iter(lambda: packed.read1(1 << 16), b""))
            plain = io.BufferedReader(_Pieces(pieces))
        if plain.peek(3).startswith(codecs.BOM_UTF8):
            plain.read(3)
        elif plain.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            wide = plain
            texts = codecs.iterdecode(iter(lambda: wide.read1(1 << 16), b""), "utf-16", "replace")
            plain = io.BufferedReader(_Pieces(text.encode() for text in texts))
        yield plain


def _unzstd(file: IO[bytes]) -> Iterator[bytes]:
    reader = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True, closefd=False)
    return iter(lambda: reader.read(1 << 13), b"")


class _Pieces(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._rest = pieces, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self._rest = self._rest or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def check_expansion(path: Path) -> None:
    """Unpacking is a hundred times as quick as reading, so this comes first."""
    most, size = MAX_UNPACKED_BYTES + MAX_RATIO * path.stat().st_size, 0
    with contextlib.suppress(*_BROKEN_STREAM), _opened(path) as file:
        while size <= most and (piece := file.read(1 << 16)):
            size += len(piece)
    if size > most:
        raise BadInput(f"{path}: it unpacks to over {MAX_RATIO} times its size, unlike any log. Unpack it yourself.")


def lines_of(path: Path, trouble: Trouble) -> Generator[tuple[int, Json], None, None]:
    """Each object, after the position at which its line ends."""
    number = position = 0
    try:
        with _opened(path) as file:
            while line := file.readline(MAX_LINE_BYTES):
                number, position = number + 1, position + len(line)
                is_whole = len(line) < MAX_LINE_BYTES or line.endswith(b"\n")
                while not is_whole and not line.endswith(b"\n") and (line := file.readline(1 << 20)):
                    position += len(line)
                if not is_whole or has_more_tokens(line, MAX_LINE_TOKENS):
                    trouble.note("Skipped as too large", number)
                elif (event := _parsed(line, number, trouble)) is not None:
                    yield position, event
    except _BROKEN_STREAM:
        trouble.others.append(f"Its compression is damaged after line {number:,}.")


def _parsed(line: bytes, number: int, trouble: Trouble) -> Json | None:
    try:
        text = line.decode()
    except UnicodeDecodeError:
        trouble.note("Read with bad bytes replaced", number)
        text = line.decode(errors="replace")
    if not (text := text.strip("\ufeff\0 \t\r\n")):
        return None
    if text.startswith("{") and text.endswith("}"):
        with contextlib.suppress(ValueError, RecursionError):
            event: Json = _DECODER.decode(text)
            return event
    trouble.note("Skipped as not a JSON object", number)
    return None


def document_of(path: Path, trouble: Trouble) -> Json:
    """A log that is one JSON object, or one list of events. Of one that is cut short or too large, its start."""
    with contextlib.suppress(ValueError, *_BROKEN_STREAM), _opened(path) as file:
        if not file.read(256).lstrip().startswith((b"{", b"[")):
            return {}
        with _opened(path) as again:
            data = again.read(MAX_DOCUMENT_BYTES)
        while has_more_tokens(data, MAX_LINE_TOKENS):
            data = data[: len(data) * 3 // 4]
        data = data.decode(errors="replace").encode()
        try:
            found = from_json(data)
        except ValueError:
            found = from_json(data, allow_partial=True)
            trouble.others.append(f"Only its first {len(data):,} bytes were read: it is cut short, or too large.")
        return found if isinstance(found, dict) else {"messages": found}
    return {}
