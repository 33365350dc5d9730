"""A trail is all that must be done again to get a cited step's outcome again: its visit, up to that step."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from orchestrator.browser.records import Measured, StepRecord
from orchestrator.task.steps import Step


@dataclass(frozen=True)
class Difference:
    recorded: StepRecord
    again: StepRecord | None

    def __str__(self) -> str:
        step, again = f"step {self.recorded.number} ({self.recorded.step.verb})", self.again
        if again is None:
            return f"{step} was not reached"
        if again.outcome == self.recorded.outcome:
            was, now = _remeasured(self.recorded, again)[0]
            return f"{step} was {was or 'of nothing more'}, and now is {now or 'of nothing more'}"
        return f"{step} was {self.recorded.outcome}, and now is {again.outcome}: {again.detail}"


@dataclass(frozen=True)
class Trail:
    records: tuple[StepRecord, ...]
    cited: frozenset[int]

    @staticmethod
    def to(cited: Collection[int], records: Sequence[StepRecord]) -> list["Trail"]:
        """One for each visit to the submission that is cited."""
        ends = {one.visit: one.number for one in records if one.number in cited and one.on == "submission"}
        return [
            Trail(tuple(one for one in records if one.visit == visit and one.number <= end), frozenset(cited))
            for visit, end in ends.items()
        ]

    @property
    def visit(self) -> int:
        return self.records[0].visit

    @property
    def steps(self) -> list[Step]:
        return [record.step for record in self.records]

    @property
    def checks(self) -> list[StepRecord]:
        return [one for one in self.records if one.number in self.cited and (one.step.expect or one.step.measure)]

    def follows_an_action(self, check: StepRecord) -> bool:
        return any(one.step.is_interaction and one.outcome == "ok" for one in self.records if one.number < check.number)

    def differences(self, again: Sequence[StepRecord]) -> list[Difference]:
        """In the steps taken so far. A check that is not cited only passes the time, so it may come out otherwise."""
        return [
            Difference(recorded, repeated)
            for recorded, repeated in zip(self.records, again, strict=False)
            if (recorded.number in self.cited or recorded.step.is_action) and not _alike(recorded, repeated)
        ]

    def has_strayed(self, again: Sequence[StepRecord]) -> bool:
        return bool(self.differences(again))

    def first_difference(self, again: Sequence[StepRecord]) -> Difference | None:
        """Of a visit that has ended."""
        unreached = [Difference(recorded, None) for recorded in self.records[len(again) :]]
        return next(iter([*self.differences(again), *unreached]), None)


def _alike(recorded: StepRecord, again: StepRecord) -> bool:
    outcomes = {recorded.outcome, again.outcome}
    return (len(outcomes) == 1 or outcomes == {"hung", "crashed"}) and not _remeasured(recorded, again)


def _remeasured(recorded: StepRecord, again: StepRecord) -> list[tuple[Measured | None, Measured | None]]:
    pairs = zip_longest(recorded.measured, again.measured)
    return [(was, now) for was, now in pairs if not (was and now and was.is_like(now))]
