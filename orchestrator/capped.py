"""Logs that cannot grow without bound, and JSON that would."""

import io
import itertools
import re
from typing import BinaryIO

# A string, or a sign that another value follows.
_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[,\[{]', re.DOTALL)


class CappedLog:
    """Keeps the start and the end of a stream, and marks the cut. The start is written as it arrives."""

    def __init__(self, cap: int, file: BinaryIO | None = None) -> None:
        self._file = file or io.BytesIO()
        self._tail_size = min(cap // 2, 1 << 20)
        self._head_size = cap - self._tail_size
        self._tail = bytearray()
        self.size = 0

    def write(self, data: bytes) -> None:
        room = max(0, self._head_size - self.size)
        self.size += len(data)
        if room:
            self._file.write(data[:room])
            self._file.flush()
        self._tail += data[room:]
        del self._tail[: max(0, len(self._tail) - self._tail_size)]

    def _ending(self) -> bytes:
        cut = self.size - self._head_size - len(self._tail)
        return (f"\n[orchestrate: {cut} bytes cut]\n".encode() if cut > 0 else b"") + self._tail

    def kept(self) -> bytes:
        """All that was kept so far by a log with no file."""
        assert isinstance(self._file, io.BytesIO)
        return self._file.getvalue() + self._ending()

    def text(self) -> str:
        return self.kept().decode(errors="replace")

    def close(self) -> None:
        with self._file:
            self._file.write(self._ending())


def has_more_tokens(json: bytes, most: int) -> bool:
    """Counts strings, commas and opening brackets. Parsed, tiny values take thirty times their size."""
    if len(json) <= most or sum(map(json.count, b'",[{')) <= most:
        return False
    return any(itertools.islice(_TOKEN.finditer(json), most, None))


def last_lines(text: str, count: int = 15) -> str:
    return "\n".join(line[:400] for line in text.strip().splitlines()[-count:])
