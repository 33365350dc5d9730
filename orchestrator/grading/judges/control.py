"""The control: would the steps behind a pass have held without the edit? Pure rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from orchestrator.browser.records import StepRecord
from orchestrator.bundle.records import Control
from orchestrator.grading.judges.evidence import Evidence
from orchestrator.grading.judges.records import Finding, Tested
from orchestrator.grading.trails import Trail


@dataclass(frozen=True)
class Controlled:
    outcome: Control
    is_proven: bool
    detail: str


def trails_to_control(evidence: Evidence, finding: Finding, has_original: bool) -> list[Trail]:
    """Only the checks that bear on the criterion count: for an interactive one, those that follow an action."""
    if finding.verdict != "pass" or evidence.criterion.keeps or not has_original:
        return []
    is_visual = evidence.criterion.evidence == "visual"
    decisive = {
        check.number
        for trail in evidence.trails(finding)
        for check in trail.checks
        if is_visual or trail.follows_an_action(check)
    }
    return Trail.to(decisive, evidence.records)


def blocked_at(trail: Trail, on_original: Sequence[StepRecord]) -> StepRecord | None:
    """The first action that could not be taken on the original."""
    return next(
        (
            recorded
            for recorded, again in zip(trail.records, on_original, strict=False)
            if recorded.step.is_action and recorded.outcome == "ok" and again.outcome != "ok"
        ),
        None,
    )


def is_settled(trail: Trail, on_original: Sequence[StepRecord]) -> bool:
    """A check that differs may only have seen a new button, so the next action is tried too."""
    acts_later = any(record.step.is_action for record in trail.records[len(on_original) :])
    has_differed = _check_differs(trail, on_original) and (on_original[-1].step.is_action or not acts_later)
    return has_differed or blocked_at(trail, on_original) is not None


def without_actions(trail: Trail, blocked: StepRecord) -> Trail:
    """If its checks still hold, they do not check what the actions did."""
    kept = (one for one in trail.records if one.number < blocked.number or one in trail.checks)
    return Trail(tuple(kept), frozenset(number for number in trail.cited if number > blocked.number))


def _check_differs(trail: Trail, again: Sequence[StepRecord]) -> bool:
    """A page that went down proves nothing, since that may be the machine's doing."""
    return any(one.again and one.again.screenshot and not one.again.step.is_action for one in trail.differences(again))


def of_trail(trail: Trail, on_original: Sequence[StepRecord], idle: Sequence[StepRecord]) -> Controlled:
    if blocked := blocked_at(trail, on_original):
        where = f"step {blocked.number} cannot be taken on the original"
        if _check_differs(without_actions(trail, blocked), idle):
            return Controlled("blocked", True, f"{where}, and without it the cited checks do not hold")
        return Controlled("blocked", False, f"{where}, but the cited checks hold even when it is left out")
    if _check_differs(trail, on_original):
        return Controlled("differs", True, "a cited check does not hold on the original")
    if on_original and on_original[-1].screenshot is None:
        return Controlled("blocked", False, f"on the original, {on_original[-1].detail}")
    return Controlled("same", False, "the cited checks hold on the original too")


def of_finding(evidence: Evidence, tested: Tested, has_original: bool) -> Controlled:
    outcomes = [
        of_trail(trail, evidence.visit(tested.controls.get(trail.visit)), evidence.visit(tested.idles.get(trail.visit)))
        for trail in trails_to_control(evidence, tested.finding, has_original)
    ]
    if not outcomes:
        why = "no original" if not has_original else "it held before" if evidence.criterion.keeps else "judged by eye"
        return Controlled("skipped", True, why)
    return next((one for one in outcomes if one.is_proven), outcomes[0])
