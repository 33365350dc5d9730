"""What an agent said and did, kept in a temporary database so that a log of any size fits."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import jiter

from orchestrator.gateway.fields import Json
from orchestrator.harness.logs.source import Trouble
from orchestrator.harness.workflow.actions import Kind, command_in, kind_of, status_in
from orchestrator.harness.workflow.programs import answers_no

Source = Literal["system", "user", "agent"]
MAX_TEXT = 200_000
_MAX_THREADS = 1000
_OWN_LEVELS = 10
_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE steps (id INTEGER PRIMARY KEY, key TEXT UNIQUE, source, at, thread, model, input, cached, output);
CREATE TABLE texts (step INTEGER, is_reasoning, text);
CREATE INDEX texts_by_step ON texts (step);
CREATE TABLE calls (id TEXT UNIQUE, step INTEGER, at, tool, command, arguments, kind, result, failed);
CREATE INDEX calls_by_step ON calls (step);
"""


@dataclass(frozen=True)
class Usage:
    """Input leaves out what was read from the cache, and output includes reasoning. None is not recorded."""

    input: int | None = None
    cached: int | None = None
    output: int | None = None

    def __add__(self, other: "Usage") -> "Usage":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Usage(*(theirs if mine is None else mine + (theirs or 0) for mine, theirs in pairs))


@dataclass(frozen=True)
class Action:
    id: str
    step: int
    at: float | None
    tool: str
    command: str
    arguments: str
    kind: Kind
    result: str | None
    failed: bool
    thread: str


@dataclass(frozen=True)
class Step:
    id: int
    source: Source
    at: float | None
    thread: str
    model: str | None
    usage: Usage


def _clean(text: str, limit: int = MAX_TEXT) -> str:
    kept = text[:limit].encode(errors="replace").decode()
    return kept if len(text) <= limit else f"{kept}\n[orchestrate: {len(text) - limit} characters cut]"


def _as_json(arguments: Json) -> str:
    try:
        if len(text := json.dumps(arguments, ensure_ascii=False, allow_nan=False)) <= MAX_TEXT:
            # Python reads JSON that is deeper than other readers take, and the trajectory adds levels of its own.
            jiter.from_json(f"{'[' * _OWN_LEVELS}{(text := _clean(text))}{']' * _OWN_LEVELS}".encode())
            return text
    except (ValueError, RecursionError):
        text = "[orchestrate: not plain JSON]"
    return json.dumps({"cut": _clean(text)})


@dataclass
class Transcript:
    """A reader sets `at` and `thread` for each event, and then says what the event holds."""

    keeps_text: bool
    format: str = "unknown"
    agent: str | None = None
    version: str | None = None
    model: str | None = None
    session: str | None = None
    has_ended: bool = False
    lists_calls: bool = True
    total: Usage | None = None
    """The log's own total, which outranks the sum of its steps."""
    usd: float | None = None
    trouble: Trouble = field(default_factory=Trouble)
    at: float | None = None
    thread: str = ""
    """The call that started the sub-agent whose event this is."""

    def __post_init__(self) -> None:
        self._base = sqlite3.connect("")
        self._base.executescript(_TABLES)
        # For each thread, the agent's step that has had no result yet.
        self._open: dict[str, int] = {}
        self._prompt = ""

    def close(self) -> None:
        self._base.close()

    def begin(self, source: Source = "agent", key: str | None = None, model: str | None = None) -> int:
        """A new step, or the one that already has this key."""
        key = _clean(key, 200) if key else None
        found = self._base.execute("SELECT id FROM steps WHERE key = ?", (key,)).fetchone() if key else None
        row = (key, source, self.at, _clean(self.thread, 200), _clean(model, 200) if model else None)
        insert = "INSERT INTO steps (key, source, at, thread, model) VALUES (?, ?, ?, ?, ?)"
        step = int(found[0] if found else self._base.execute(insert, row).lastrowid or 0)
        self.end_step()
        if source == "agent":
            self._open = self._open if len(self._open) < _MAX_THREADS else {}
            self._open[self.thread[:200]] = step
        return step

    def open_with(self, prompt: str) -> None:
        """The first step, which only some harnesses repeat in their log."""
        self.say(prompt, "user")
        self._prompt = prompt.strip()

    def end_step(self) -> None:
        self._open.pop(self.thread[:200], None)

    def _step(self) -> int:
        return self._open.get(self.thread[:200]) or self.begin()

    def say(
        self, text: str | None, source: Source = "agent", *, is_reasoning: bool = False, joins: bool = False
    ) -> None:
        """With `joins`, the text is a fragment that goes straight on from the last."""
        if text and not (source == "user" and text.strip() == self._prompt):
            step = self._step() if source == "agent" else self.begin(source)
            if self.keeps_text:
                row = (step, is_reasoning, "\n" * (not joins) + _clean(text))
                self._base.execute("INSERT INTO texts VALUES (?, ?, ?)", row)

    def call(self, id: str, tool: str | None, arguments: object) -> None:
        """A call is counted once, however often its id comes."""
        id, tool = _clean(id, 200), _clean(tool or "unknown", 200)
        if not self._base.execute("SELECT 1 FROM calls WHERE id = ?", (id,)).fetchone():
            given = _as_object(arguments)
            kept, command = _as_json(given) if self.keeps_text else "{}", _clean(command_in(tool, given), 4000)
            row = (id, self._step(), self.at, tool, command, kept, kind_of(tool, given))
            self._base.execute("INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, NULL, 0)", row)

    def is_answered(self, id: str) -> bool:
        return bool(
            self._base.execute("SELECT 1 FROM calls WHERE id = ? AND result NOTNULL", (_clean(id, 200),)).fetchone()
        )

    def result(
        self, id: str, text: str, failed: bool | None, exit_code: int | None = None, *, ends_step: bool = True
    ) -> None:
        """`failed` is None where the format does not say whether a command failed. A call's first result stands.

        In a format that marks where replies begin, a result may come before the same reply's next call.
        """
        id = _clean(id, 200)
        if found := self._base.execute("SELECT command FROM calls WHERE id = ? AND result ISNULL", (id,)).fetchone():
            if exit_code is None and found[0] and failed is not False:
                exit_code = status_in(text)
            failed = bool(failed or exit_code) and not (exit_code == 1 and answers_no(found[0]))
            row = (_clean(text) if self.keeps_text else "", failed, id)
            self._base.execute("UPDATE calls SET result = ?, failed = ? WHERE id = ?", row)
        if ends_step:
            self.end_step()

    def used(self, usage: Usage) -> None:
        """The tokens of the model call behind a step. Given again, they replace the earlier count."""
        row = (*vars(usage).values(), self._step())
        self._base.execute("UPDATE steps SET input = ?, cached = ?, output = ? WHERE id = ?", row)

    @property
    def usage(self) -> Usage:
        return self.total or sum((step.usage for step in self.steps()), Usage())

    @property
    def tool_calls(self) -> int | None:
        return self.count("calls") if self.lists_calls and self.format != "unknown" else None

    def count(self, table: Literal["steps", "calls"]) -> int:
        return int(self._base.execute(f"SELECT count(*) FROM {table}").fetchone()[0])

    def steps(self) -> Iterator[Step]:
        for row in self._base.execute("SELECT id, source, at, thread, model, input, cached, output FROM steps"):
            yield Step(row[0], row[1], row[2], row[3], row[4], Usage(*row[5:]))

    def text(self, step: Step, is_reasoning: bool = False) -> str:
        text, query = "", "SELECT text FROM texts WHERE step = ? AND is_reasoning = ? ORDER BY rowid"
        for (part,) in self._base.execute(query, (step.id, is_reasoning)):
            if len(text) > 5 * MAX_TEXT:
                return f"{text}\n[orchestrate: the rest is cut]".removeprefix("\n")
            text += part
        return text.removeprefix("\n")

    def actions(self) -> Iterator[Action]:
        """In the order of their steps."""
        query = "SELECT calls.*, thread FROM calls CROSS JOIN steps ON step = steps.id ORDER BY step, calls.rowid"
        return (Action(*row) for row in self._base.execute(query))


def _as_object(arguments: Any) -> Json:
    """Some formats give arguments as a string of JSON, and a free-text tool has only text."""
    if isinstance(arguments, str):
        try:
            parsed = json.loads(arguments or "{}")
        except (ValueError, RecursionError):
            parsed = None
        arguments = parsed if isinstance(parsed, dict) else arguments
    return arguments if isinstance(arguments, dict) else {} if arguments is None else {"input": arguments}
