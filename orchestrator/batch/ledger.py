"""ledger.jsonl: a line for each bundle, so that a large batch resumes without opening them all.

The bundles are the truth, and a lost line is worked out again. Only the cost of deleted and lost tries is here alone.
"""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from orchestrator.batch.folder import BatchFolder
from orchestrator.batch.lock import Slot
from orchestrator.bundle.folder import Bundle
from orchestrator.errors import BadInput
from orchestrator.gateway.calls import Call
from orchestrator.trial.plan import TrialPlan
from orchestrator.trial.spending import Calls

State = Literal["scored", "aborted", "error", "begun", "deleted", "lost"]
"""`lost` is what a worker spent on a try after it had lost touch, if another try took its place."""


@dataclass(frozen=True, slots=True)
class Entry:
    format: Literal[1]
    trial: str
    state: State
    created: str = ""
    """Tells a bundle that has come back from a new one."""
    cause: str | None = None
    flags: tuple[str, ...] = ()
    score: float | None = None
    solved: bool | None = None
    has_submission: bool = False
    agent_usd: float = 0
    judges_usd: float = 0
    discarded_usd: float = 0
    unknown_calls: int = 0
    estimated_usd: float = 0
    """For the calls whose cost is unknown."""

    @property
    def known_usd(self) -> float:
        return self.agent_usd + self.judges_usd + self.discarded_usd

    @property
    def charged_usd(self) -> float:
        """What counts against the budget."""
        return self.known_usd + self.estimated_usd


_LINE = TypeAdapter(Entry)


def entry_of(bundle: Bundle) -> Entry:
    calls = Calls.of(bundle)
    result = bundle.read_result() if bundle.manifest.exists() else None
    dated = result or bundle.read_if_there(bundle.plan, TrialPlan)
    return Entry(
        format=1,
        trial=bundle.root.name,
        created=dated.created if dated else "",
        flags=result.flags if result else (),
        state=result.status if result else "begun",
        cause=result.cause if result else None,
        score=result.score if result else None,
        solved=result.solved if result else None,
        has_submission=bundle.has_finished("collect"),
        agent_usd=_known(calls.agent),
        judges_usd=_known(calls.judges),
        discarded_usd=_known(calls.discarded),
        unknown_calls=sum(call.usd is None for call in calls.all),
        estimated_usd=sum(call.estimated_usd for call in calls.all),
    )


def _known(calls: Sequence[Call]) -> float:
    return sum(call.usd or 0 for call in calls)


def _lines(folder: BatchFolder, holding: bytes = b"") -> Iterator[Entry]:
    with contextlib.suppress(FileNotFoundError), folder.ledger.open("rb") as file:
        for line in (line for line in file if holding in line):
            try:
                yield _LINE.validate_json(line)
            except ValidationError as error:
                # A damaged line is worked out again. What a newer one says of deleted tries could not be.
                if any(one["loc"] == ("format",) and str(one["input"]).isdecimal() for one in error.errors()):
                    raise BadInput(f"{folder.ledger}: a newer release wrote this. Upgrade orchestrate.") from error


def deleted_in(folder: BatchFolder) -> list[Entry]:
    return [entry for entry in _lines(folder, b"deleted") if entry.state == "deleted"]


class Ledger:
    def __init__(self, folder: BatchFolder, writes: bool, gone: Sequence[Entry] = ()) -> None:
        """`gone` is carried over from other ledgers."""
        self.folder, self._writes = folder, writes
        self.entries: dict[str, Entry] = {}
        self.gone: dict[tuple[str, str], Entry] = {}
        self.charged_usd = 0.0
        for entry in _lines(folder):
            self._take(entry)
        for entry in gone:
            self._record(entry)
        self._catch_up()

    def _catch_up(self) -> None:
        trials = self.folder.trials
        present = set(os.listdir(trials)) if trials.is_dir() else set()  # noqa: PTH208
        for name in [name for name in self.entries if name not in present]:
            self._record(replace(self.entries[name], state="deleted"))
        for name in present:
            known = self.entries.get(name)
            is_settled = known and known.state == "scored" and os.path.exists(f"{trials}/{name}/manifest.json")  # noqa: PTH110
            if not is_settled and Slot.parse(name):
                try:
                    self.refresh(name)
                except (BadInput, FileNotFoundError):
                    # The driver reports this trial when its turn comes. It must not hold up the others.
                    self._take(replace(known, state="begun", score=None) if known else Entry(1, name, "begun"))

    def add_lost(self, trial: str, token: str, calls: Sequence[Call]) -> None:
        """Counts those of a worker's calls that never reached the trial's bundle."""
        known = {(call.number, call.at) for call in Calls.of(self.folder.bundle(trial)).all}
        if unseen := [call for call in calls if (call.number, call.at) not in known]:
            unknown, estimated = sum(one.usd is None for one in unseen), sum(one.estimated_usd for one in unseen)
            lost = Entry(1, trial, "lost", token, unknown_calls=unknown, estimated_usd=estimated)
            self._record(replace(lost, discarded_usd=_known(unseen)))

    def refresh(self, trial: str) -> Entry:
        entry = entry_of(self.folder.bundle(trial))
        if entry != self.entries.get(trial) and self.folder.bundle(trial).root.exists():
            self._record(entry)
        return entry

    def accruing(self, trial: str) -> float:
        """What a running try has spent so far."""
        before = self.entries.get(trial)
        try:
            now = Calls.of(self.folder.bundle(trial)).all
        except (BadInput, OSError):
            # It is moving files aside at this moment.
            return 0
        return max(0, _known(now) - (before.known_usd if before else 0))

    def _take(self, entry: Entry) -> None:
        key = entry.trial, entry.created
        replaced = self.gone.pop(key, None), None if entry.state == "lost" else self.entries.pop(entry.trial, None)
        self.charged_usd += entry.charged_usd - sum(one.charged_usd for one in replaced if one)
        if entry.state in ("deleted", "lost"):
            self.gone[key] = entry
        else:
            self.entries[entry.trial] = entry

    def _record(self, entry: Entry) -> None:
        self._take(entry)
        if self._writes:
            with contextlib.suppress(OSError), self.folder.ledger.open("a+b") as file:
                file.seek(max(0, file.tell() - 1))
                # A full disk may have left half a line.
                start = b"" if file.read(1) in (b"", b"\n") else b"\n"
                file.write(start + _LINE.dump_json(entry, exclude_defaults=True) + b"\n")
