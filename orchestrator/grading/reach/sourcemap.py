"""Source maps. They come from the submission, so a name in one is only ever compared, and never opened."""

import json
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from orchestrator.errors import OrchestrateError

MAX_SEGMENTS = 3_000_000
MAX_SOURCES = 50_000
_MAX_NAME = 4096
_MAX_SEGMENT_LENGTH = 35
_DIGITS = {
    digit: value for value, digit in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
}
_ORIGIN = re.compile(r"[A-Za-z][\w+.-]*://[^/]*")
_MALFORMED = "a source map is malformed"


class BadMap(OrchestrateError):
    """Its message is short enough to give as the reason why a line is unknown."""


class Source(NamedTuple):
    name: tuple[str, ...]
    content: str | None


class Segment(NamedTuple):
    """A place in the built script, and the place in a source that it came from. All count from 0."""

    built_line: int
    built_column: int
    source: int
    line: int
    column: int


def name_of(address: str, base: str = "") -> tuple[str, ...]:
    """The folders and file that an address ends in, with no origin, query or dots."""
    path = re.split("[?#]", address[:_MAX_NAME].replace("\\", "/"), maxsplit=1)[0]
    origin = _ORIGIN.match(path)
    parts = [] if origin or path.startswith("/") or not base else list(name_of(base)[:-1])
    for part in unquote(path[origin.end() if origin else 0 :]).split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return (*parts, "") if path.endswith("/") else tuple(parts)


@dataclass(frozen=True)
class SourceMap:
    sources: tuple[Source, ...]
    mappings: str

    @classmethod
    def parse(cls, data: bytes, url: str) -> "SourceMap":
        try:
            value = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise BadMap(_MALFORMED) from error
        if not isinstance(value, dict) or value.get("version") != 3:
            raise BadMap(_MALFORMED)
        if "sections" in value:
            raise BadMap("a source map is an index map, which is not supported")
        names, mappings = value.get("sources"), value.get("mappings")
        contents, root = value.get("sourcesContent") or [], value.get("sourceRoot") or ""
        if not all(map(isinstance, (names, mappings, contents, root), (list, str, list, str))):
            raise BadMap(_MALFORMED)
        assert isinstance(names, list) and isinstance(mappings, str)
        if len(names) > MAX_SOURCES or mappings.count(",") + mappings.count(";") > MAX_SEGMENTS:
            raise BadMap("a source map is too large")
        root = root and root[:_MAX_NAME].removesuffix("/") + "/"
        sources = (
            Source(
                name_of(name if _ORIGIN.match(name) else root + name, url) if isinstance(name, str) else (),
                content if isinstance(content, str) else None,
            )
            for name, content in zip(names, [*contents, *[None] * len(names)], strict=False)
        )
        return cls(tuple(sources), mappings)

    def segments(self, wanted: Container[int]) -> Iterator[Segment]:
        """Those of the wanted sources. Each number is relative to the last, so the others must be added up too."""
        known: dict[str, tuple[int, ...]] = {}
        source = line = column = 0
        for built_line, group in enumerate(self.mappings.split(";")):
            built_column = 0
            for text in group.split(",") if group else ():
                steps = known.get(text) or known.setdefault(text, _numbers(text))
                built_column += steps[0]
                if len(steps) == 1:
                    continue
                source += steps[1]
                line += steps[2]
                column += steps[3]
                if built_column < 0 or line < 0 or column < 0 or not 0 <= source < len(self.sources):
                    raise BadMap(_MALFORMED)
                if source in wanted:
                    yield Segment(built_line, built_column, source, line, column)


def _numbers(text: str) -> tuple[int, ...]:
    if len(text) > _MAX_SEGMENT_LENGTH:
        raise BadMap(_MALFORMED)
    numbers, value, shift = [], 0, 0
    for digit in map(_DIGITS.get, text):
        if digit is None:
            raise BadMap(_MALFORMED)
        value |= (digit & 31) << shift
        shift += 5
        if digit < 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    if shift or len(numbers) not in (1, 4, 5):
        raise BadMap(_MALFORMED)
    return tuple(numbers)
