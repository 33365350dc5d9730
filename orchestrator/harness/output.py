"""An agent's output: logged under a cap, and watched for its last event."""

import contextlib
import json
import time
from pathlib import Path
from typing import Literal

from orchestrator.capped import CappedLog, last_lines
from orchestrator.harness.spec import Events

PROMPT, STDOUT, STDERR = "prompt.md", "stdout.log", "stderr.log"
# Lines of a position in stdout and the time at which it was reached, since many harnesses do not date their events.
TIMES = "stdout.times"
MAX_LOG_BYTES = 32 << 20
_MAX_EVENT_BYTES = 1 << 20
# Of a burst, only the end is searched for the last event. Parsing a flood of short lines would stall every trial.
_MAX_LINES_AT_ONCE = 1000


def _has(event: object, fields: dict[str, str] | None) -> bool:
    return fields is not None and all(_holds(event, path.split("."), value) for path, value in fields.items())


def _holds(found: object, path: list[str], value: str) -> bool:
    if path:
        return isinstance(found, dict) and path[0] in found and _holds(found[path[0]], path[1:], value)
    return not isinstance(found, dict | list) and value in (found, json.dumps(found))


class Output:
    def __init__(self, folder: Path, events: Events | None) -> None:
        self._events = events
        self._stdout = CappedLog(MAX_LOG_BYTES, (folder / STDOUT).open("wb"))
        self._stderr = CappedLog(MAX_LOG_BYTES, (folder / STDERR).open("wb"))
        self._times = CappedLog(MAX_LOG_BYTES // 8, (folder / TIMES).open("wb"))
        self._timed = 0.0
        self._recent = b""
        self._line = b""
        self.last_activity = time.monotonic()
        self.ending: Literal["finished", "failed"] | None = None
        self.ended_at = 0.0
        self.failure: OSError | None = None

    @property
    def size(self) -> int:
        return self._stdout.size + self._stderr.size

    @property
    def last_words(self) -> str:
        return last_lines(self._recent.decode(errors="replace"), 6)

    def _write(self, log: CappedLog, data: bytes) -> None:
        self.last_activity = time.monotonic()
        self._recent = (self._recent + data[-2000:])[-2000:]
        self._keep(log, data)

    def _keep(self, log: CappedLog, data: bytes) -> None:
        try:
            log.write(data)
        except OSError as error:
            self.failure = error

    def stderr(self, data: bytes) -> None:
        self._write(self._stderr, data)

    def stdout(self, data: bytes) -> None:
        if (now := time.time()) - self._timed > 0.05:
            self._timed = now
            self._keep(self._times, f"{self._stdout.size} {now:.3f}\n".encode())
        self._write(self._stdout, data)
        if self._events:
            *lines, rest = (self._line + data).rsplit(b"\n", _MAX_LINES_AT_ONCE)
            self._line = rest[:_MAX_EVENT_BYTES]
            for line in lines:
                self._read(line)

    def _read(self, line: bytes) -> None:
        if not self._events or not line.startswith(b"{"):
            return
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            return
        if _has(event, self._events.failed) or _has(event, self._events.finished):
            self.ending = "failed" if _has(event, self._events.failed) else "finished"
            self.ended_at = time.monotonic()

    def finish(self) -> None:
        """Reads a last line that has no line break."""
        self._read(self._line)
        self._line = b""

    def close(self) -> None:
        with contextlib.closing(self._stdout), contextlib.closing(self._stderr):
            self._times.close()
