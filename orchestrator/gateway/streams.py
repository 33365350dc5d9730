"""Reading a reply while it passes through, in whatever pieces it arrives."""

import codecs
import json
import re
from collections.abc import Callable, Sequence

from orchestrator.gateway.fields import Json

MAX_EVENT_BYTES = 64 << 20
REDACTED = b"[redacted]"
# Each line may end in its own way. Whether a CR stands alone is known only from the next byte.
_BLANK_LINE = re.compile(rb"\n\n|[\r\n]\r(?:\n|(?=[^\n]))")
_BODY = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\{")


def whole(reply: Json) -> tuple[str, bytes]:
    return "application/json", json.dumps(reply).encode()


def streamed(events: Sequence[Json], end: bytes = b"") -> tuple[str, bytes]:
    blocks = ((f"event: {one['type']}\n" if "type" in one else "") + f"data: {json.dumps(one)}\n\n" for one in events)
    return "text/event-stream", "".join(blocks).encode() + end


class Events:
    """Finds the JSON objects in a stream of server-sent events, or in a plain JSON body.

    Returns the bytes to pass on: at once, or an event at a time where some are to be withheld.
    """

    def __init__(self, take: Callable[[Json], None], withhold: Callable[[Json], bool] | None = None) -> None:
        self._take, self._withhold = take, withhold
        self._buffer = bytearray()
        self._is_plain = False
        self._is_too_large = False

    def feed(self, data: bytes) -> bytes:
        searched = max(0, len(self._buffer) - 2)
        self._buffer += data
        kept = bytearray()
        while not self._is_plain and (blank := _BLANK_LINE.search(self._buffer, searched)):
            end, searched = blank.end(), 0
            # A plain body may have blank lines of its own. Some streams end in one, to report an error.
            self._is_plain = self._fits(end) and bool(_BODY.match(self._buffer, 0, end))
            kept += b"" if self._is_plain else self._event(end)
        if not self._fits(len(self._buffer)):
            self._is_too_large = True
            kept += self._buffer[:-2]
            del self._buffer[:-2]
        return bytes(kept) if self._withhold else data

    def _fits(self, size: int) -> bool:
        return size <= MAX_EVENT_BYTES and not self._is_too_large

    def finish(self) -> bytes:
        kept = self._event(len(self._buffer))
        return kept if self._withhold else b""

    def _event(self, size: int) -> bytes:
        block, fits, self._is_too_large = bytes(self._buffer[:size]), self._fits(size), False
        del self._buffer[:size]
        if not fits:
            return block
        lines = [line[5:] for line in block.removeprefix(codecs.BOM_UTF8).splitlines() if line.startswith(b"data:")]
        try:
            value = json.loads(b"\n".join(lines) or block)
        except (ValueError, RecursionError):
            return block
        if not isinstance(value, dict):
            return block
        self._take(value)
        return b"" if self._withhold and self._withhold(value) else block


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
