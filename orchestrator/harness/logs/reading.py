"""Finds a log's format from its content, and reads it into a transcript."""

import bisect
import contextlib
import errno
import itertools
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from orchestrator.gateway.fields import Json, objects, text
from orchestrator.harness.logs.formats import READERS
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.source import Trouble, check_expansion, document_of, is_packed, lines_of
from orchestrator.harness.logs.transcript import Transcript
from orchestrator.harness.logs.values import moment

_EVENTS_TO_TELL = 200
Events = Iterable[tuple[int, Json]]


def _reader_for(events: Events) -> type[Reader] | None:
    fitting = {
        one for _, event in itertools.islice(events, _EVENTS_TO_TELL) for one in READERS if one.recognises(event)
    }
    return next((one for one in READERS if one in fitting), None)


def _as_events(document: Json) -> Events:
    """mini-swe-agent's own files and ATIF hold a list of what would otherwise be lines."""
    head = [{key: value for key, value in document.items() if key != "steps"}] if "agent" in document else []
    return [(0, event) for event in (*head, *objects(document.get("steps") or document.get("messages")))]


def _events_of(path: Path, trouble: Trouble) -> tuple[type[Reader] | None, Events]:
    with contextlib.closing(lines_of(path, Trouble())) as start:
        reader = _reader_for(start)
    # A document can have a step on each line too.
    if reader is None or reader.format == "atif":
        in_document = Trouble()
        if found := _reader_for(events := _as_events(document_of(path, in_document))):
            trouble.others += in_document.others
            return found, events
    return reader, lines_of(path, trouble)


def read_into(log: Transcript, path: Path, times: Sequence[tuple[int, float]] = ()) -> bool:
    """False if it is in no format that we know. `times` say when positions in the log were reached."""
    if is_packed(path):
        check_expansion(path)
    kind, events = _events_of(path, log.trouble)
    if kind is None:
        return False
    log.format, reader = kind.format, kind(log)
    for position, event in events:
        arrived = times[max(0, bisect.bisect_left(times, (position,)) - 1)][1] if times else None
        log.at = arrived or moment(event)
        try:
            reader.take(text(event, kind.kind_key) or "(none)", event)
        # An agent can write to its own log, and no line of that may keep its trial from being scored.
        except (RecursionError, ValueError, TypeError, sqlite3.IntegrityError) as error:
            log.trouble.note_unknown(f"(unreadable: {type(error).__name__})")
    if not log.has_ended:
        log.trouble.others.append("It has no closing event, so it may be cut short.")
    return True


@contextlib.contextmanager
def transcript(keeps_text: bool) -> Iterator[Transcript]:
    try:
        with contextlib.closing(Transcript(keeps_text)) as log:
            yield log
    except sqlite3.OperationalError as error:
        raise OSError(errno.EIO, f"the temporary folder has no room for a transcript ({error})") from error
