"""The audit of a judge's finding: pure rules over one criterion's recorded steps."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from orchestrator.browser.records import StepRecord
from orchestrator.grading import rules
from orchestrator.grading.judges.records import Claim, Finding
from orchestrator.grading.trails import Trail
from orchestrator.task.criteria import Criterion

# Whatever the claim calls itself, these are figures that an eye cannot supply.
_FIGURES = re.compile(r"\d ?(px|pixels?)\b|#[0-9a-f]{6}\b|\b(rgb|hsl)a?\(", re.IGNORECASE)


def citation(record: StepRecord) -> str:
    return f"{record.criterion}:{record.number}"


@dataclass(frozen=True)
class Evidence:
    criterion: Criterion
    submission: str
    records: Sequence[StepRecord]
    has_screenshot: Callable[[StepRecord], bool]

    def find(self, name: str) -> StepRecord | None:
        return next((one for one in self.records if f"{self.criterion.id}:{one.number}" == name.strip()), None)

    def visit(self, number: int | None) -> list[StepRecord]:
        return [record for record in self.records if record.visit == number]

    @property
    def probe(self) -> list[StepRecord]:
        return [record for record in self.records if record.by == "probe"]

    @property
    def probe_verdict(self) -> Literal["pass", "fail"] | None:
        return None if not self.probe else "fail" if rules.failure(self.probe) else "pass"

    @property
    def has_checks(self) -> bool:
        return any(_shows(record) for record in self.records if record.on == "submission")

    def cited(self, *claims: Claim) -> list[StepRecord]:
        found = {one.number: one for claim in claims for name in claim.steps if (one := self.find(name))}
        return [found[number] for number in sorted(found)]

    def trails(self, finding: Finding) -> list[Trail]:
        return Trail.to({record.number for record in self.cited(*finding.claims)}, self.records)

    def lacks(self, finding: Finding) -> str | None:
        return next(self._problems(finding), None)

    def _problems(self, finding: Finding) -> Iterator[str]:
        yield from self._wrong_citations(finding)
        trails = self.trails(finding)
        if not trails:
            yield "it cites no step on the submission"
        for trail in trails:
            if not any(one.step.goto and rules.went_well(one) for one in trail.records):
                yield f"it cites no successful render before {citation(trail.records[-1])}"
        for claim in finding.claims:
            yield from self._unsupported(claim, finding.verdict)
        by_eye = finding.is_by_eye_alone
        if not by_eye and not any(_shows(one) for one in self._on_submission(finding)):
            yield "its checks are all on the original"
        if finding.verdict == "pass":
            yield from self._short_of_a_pass(finding, trails, by_eye)
        if self.probe_verdict not in (None, finding.verdict):
            yield from self._short_of_overruling(finding)

    def _on_submission(self, finding: Finding) -> list[StepRecord]:
        return [record for record in self.cited(*finding.claims) if record.on == "submission"]

    def _wrong_citations(self, finding: Finding) -> Iterator[str]:
        for name in (name for claim in finding.claims for name in claim.steps):
            record, owner = self.find(name), name.strip().rpartition(":")[0]
            if owner and owner != self.criterion.id:
                yield f"it cites {name}, which is no step of the criterion {self.criterion.id}"
            elif record is None:
                yield f"it cites {name}, which was not recorded (a citation looks like {self.criterion.id}:1)"
            elif (record.criterion, record.submission) != (self.criterion.id, self.submission):
                yield f"it cites {name}, which is a step of another criterion or submission"
            elif not self.has_screenshot(record) and (rules.went_well(record) or record.screenshot):
                yield f"it cites {name}, which has no screenshot"
            elif timely := self._held_at_once(record):
                yield f"it cites {name}, which only came too late: the same check held at {citation(timely)}"

    def _held_at_once(self, check: StepRecord) -> StepRecord | None:
        """A failed check's twin in another visit, made straight after the same last action."""
        if not (check.step.expect and check.step.expect.is_positive and check.outcome == "failed"):
            return None
        before = [one.step for one in self.visit(check.visit) if one.number < check.number]
        acted = max((index + 1 for index, step in enumerate(before) if step.is_action), default=0)
        twins = (one for one in self.records if (one.step, one.outcome, one.on) == (check.step, "ok", check.on))
        for twin in twins if acted < len(before) else ():
            if [one.step for one in self.visit(twin.visit) if one.number < twin.number] == before[:acted]:
                return twin
        return None

    def _unsupported(self, claim: Claim, verdict: str) -> Iterator[str]:
        cited, name = self.cited(claim), f'its claim "{claim.says[:60]}"'
        if not cited:
            yield f"{name} cites no step"
        if claim.about != "taste" and not any(map(_shows, cited)):
            yield f"{name} cites no expect or measure step" + ", and no action that failed" * (verdict == "fail")
        needs_figures = claim.about in ("size", "position", "colour") or _FIGURES.search(claim.says)
        if needs_figures and not any(_measures(one, claim.about) for one in cited if one.on == "submission"):
            yield f"{name} is about size, position or colour, and cites no measurement of the submission"

    def _short_of_a_pass(self, finding: Finding, trails: list[Trail], by_eye: bool) -> Iterator[str]:
        for record in self._on_submission(finding):
            if not rules.went_well(record):
                yield f"it is a pass, and cites {citation(record)}, which failed. Cite checks that held"
        for trail in trails:
            yield from self._bare_absences(trail)
        if self.criterion.evidence == "interactive" and not any(
            trail.follows_an_action(one) or (one.step.is_interaction and one.outcome == "ok")
            for trail in trails
            for one in (trail.records[-1:] if by_eye else trail.checks)
        ):
            yield "the criterion is interactive, and it cites no check of what a logged action did"

    def _bare_absences(self, trail: Trail) -> Iterator[str]:
        proven = {
            urlsplit(one.url).path
            for one in self.visit(trail.visit)
            if one.outcome == "ok" and (one.step.measure or (one.step.expect and one.step.expect.is_positive))
        }
        for check in trail.checks:
            if check.step.expect and check.step.expect.has_target and urlsplit(check.url).path not in proven:
                yield f"{citation(check)} is an absence on a page where nothing was checked to be shown"

    def _short_of_overruling(self, finding: Finding) -> Iterator[str]:
        faulty = finding.probe_fault and self.find(finding.probe_fault.step)
        if not (faulty and faulty.by == "probe"):
            yield "it goes against the probe, and its probe_fault names no step of the probe"
        elif faulty == self.probe[0] and faulty.step.goto == "/" and rules.went_well(faulty):
            yield "its probe_fault blames the step that only opened the app"
        if not any(one.by in ("evaluator", "adversary") and _shows(one) for one in self._on_submission(finding)):
            yield "it goes against the probe, and cites no check of the judge's own"


def _shows(record: StepRecord) -> bool:
    """Whether its outcome says something about the app."""
    return bool(record.step.expect or record.step.measure) or not rules.went_well(record)


def _measures(record: StepRecord, about: str) -> bool:
    check = record.step.expect
    by_check = check and ((check.box and about != "colour") or (check.style and about != "position"))
    return bool(by_check or (record.step.measure and record.outcome == "ok"))
