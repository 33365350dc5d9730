"""Reading a reply while it passes through, in whatever pieces it arrives."""

import json
import re
from collections.abc import Callable

from orchestrator.gateway.protocol import Json

MAX_EVENT_BYTES = 64 << 20
REDACTED = b"[redacted]"
_BLANK_LINE = re.compile(rb"\r\n\r\n|\n\n|\r\r")


class Events:
    """Finds the JSON objects in a stream of server-sent events, or in a plain JSON body."""

    def __init__(self, take: Callable[[Json], None]) -> None:
        self._take = take
        self._buffer = bytearray()

    def feed(self, data: bytes) -> None:
        searched = max(0, len(self._buffer) - 3)
        self._buffer += data
        while not self._is_plain and (end := _BLANK_LINE.search(self._buffer, searched)):
            self._event(bytes(self._buffer[: end.start()]))
            del self._buffer[: end.end()]
            searched = 0
        if len(self._buffer) > MAX_EVENT_BYTES:
            self._buffer.clear()

    @property
    def _is_plain(self) -> bool:
        return self._buffer[:256].lstrip().startswith(b"{")

    def finish(self) -> None:
        (self._parse if self._is_plain else self._event)(bytes(self._buffer))
        self._buffer.clear()

    def _event(self, block: bytes) -> None:
        self._parse(b"\n".join(line[5:] for line in block.splitlines() if line.startswith(b"data:")))

    def _parse(self, text: bytes) -> None:
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            return
        if isinstance(value, dict):
            self._take(value)


class Redactor:
    """Removes a secret from a stream. Bytes are held back only while they could be its start."""

    def __init__(self, secret: str) -> None:
        # A short key is a placeholder for a local server, and may be an ordinary word of the reply.
        self._secret = secret.encode() if len(secret) >= 12 else b""
        self._held = b""

    def feed(self, data: bytes) -> bytes:
        if not self._secret:
            return data
        data = (self._held + data).replace(self._secret, REDACTED)
        longest = min(len(data), len(self._secret) - 1)
        hold = next((size for size in range(longest, 0, -1) if data.endswith(self._secret[:size])), 0)
        self._held = data[len(data) - hold :]
        return data[: len(data) - hold]

    def finish(self) -> bytes:
        return self._held
