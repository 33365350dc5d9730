"""From a judgement and its recorded steps to the verdict. Grading writes it, and the audit works it out again."""

from collections.abc import Iterator, Sequence

from orchestrator.browser.records import StepRecord
from orchestrator.bundle.records import Mark, Verdict
from orchestrator.grading import rules
from orchestrator.grading.judges import control
from orchestrator.grading.judges.evidence import Evidence
from orchestrator.grading.judges.records import Finding, Judgement, Tested
from orchestrator.grading.trails import Difference, Trail


def instability(evidence: Evidence, tested: Tested) -> Difference | None:
    """Where the cited steps came out otherwise, when we ran them on fresh state."""
    trails = evidence.trails(tested.finding)
    differences = (trail.first_difference(evidence.visit(tested.reruns.get(trail.visit))) for trail in trails)
    return next(filter(None, differences), None)


def no_answer(objection: Finding, finding: Finding) -> str | None:
    if objection.verdict == finding.verdict:
        return "it asks for the verdict that was given. Use uphold"
    # A look always reproduces, so it is no counterexample to a check.
    if objection.is_by_eye_alone and not finding.is_by_eye_alone:
        return "the verdict rests on checks, and it cites none against them"
    return None


def why_dismissed(evidence: Evidence, judgement: Judgement) -> str | None:
    """What stops the objection before any ruling."""
    if not (objection := judgement.objection):
        return "there is none"
    finding = objection.finding
    if lacking := objection.refused or no_answer(finding, judgement.evaluator.finding) or evidence.lacks(finding):
        return lacking
    difference = instability(evidence, objection)
    return f"it did not reproduce: {difference}" if difference else None


def prevailing(evidence: Evidence, judgement: Judgement) -> Tested:
    objection, ruling = judgement.objection, judgement.ruling
    is_carried = ruling and ruling.agrees and not why_dismissed(evidence, judgement)
    return objection if objection and is_carried else judgement.evaluator


def conclude(evidence: Evidence, judgement: Judgement) -> Verdict:
    tested = prevailing(evidence, judgement)
    finding = tested.finding
    is_pass = finding.verdict == "pass"
    return Verdict(
        criterion=judgement.criterion,
        submission=judgement.submission,
        verdict=finding.verdict,
        value=int(is_pass),
        reason=finding.reason,
        steps=tuple(record.number for record in evidence.cited(*finding.claims)),
        probe=evidence.probe_verdict,
        evaluator=judgement.evaluator.finding.verdict,
        control=control.of_finding(evidence, tested, judgement.has_original).outcome if is_pass else None,
        marks=marks(evidence, judgement),
    )


def marks(evidence: Evidence, judgement: Judgement) -> tuple[Mark, ...]:
    tested = prevailing(evidence, judgement)
    finding, is_changed = tested.finding, tested is judgement.objection
    known = {judgement.start, *(record.step.goto for record in evidence.probe)}
    typed = {step.goto for trail in evidence.trails(finding) for step in trail.steps if step.goto}
    is_unchecked = (
        finding.verdict == "pass" and finding.is_by_eye_alone and evidence.criterion.evidence == "interactive"
    )
    raised: dict[Mark, object] = {
        "overturned": is_changed and finding.verdict == "fail",
        "restored": is_changed and finding.verdict == "pass",
        "disputed": judgement.objection and not is_changed,
        "overrules-probe": evidence.probe_verdict not in (None, finding.verdict),
        "unproven": is_unchecked or not control.of_finding(evidence, tested, judgement.has_original).is_proven,
        "unchallenged": judgement.unchallenged,
        "unstable": instability(evidence, tested),
        "by-eye": any(claim.about == "taste" for claim in finding.claims),
        "cut-short": judgement.cut_short,
        "typed-url": typed - known,
        "addressed-to-judge": judgement.addressed_to_judge,
    }
    return tuple(mark for mark, is_raised in raised.items() if is_raised)


def audit(evidence: Evidence, judgement: Judgement, verdict: Verdict) -> str | None:
    return next(_problems(evidence, judgement, verdict), None)


def _problems(evidence: Evidence, judgement: Judgement, verdict: Verdict) -> Iterator[str]:
    owners = {(one.criterion, one.submission) for one in (judgement, *evidence.records)}  # type: ignore[attr-defined]
    if owners != {(evidence.criterion.id, evidence.submission)}:
        yield "its evidence is of another criterion or submission"
    probe = rules.running_order(evidence.criterion.probe) if evidence.criterion.probe else []
    taken = [record.step for record in evidence.probe]
    if taken != probe[: len(taken)] or (len(taken) < len(probe) and not rules.failure(evidence.probe)):
        yield "the recorded probe is not the criterion's"
    if lacking := judgement.evaluator.refused or evidence.lacks(judgement.evaluator.finding):
        yield lacking
    yield from _unrun(evidence, prevailing(evidence, judgement), judgement.has_original)
    due = conclude(evidence, judgement)
    # This reason is the judge's, so no release rewords it.
    if not verdict.decides_as(due) or verdict.reason != due.reason:
        yield "it is not what its judgement and recorded steps show"


def _unrun(evidence: Evidence, tested: Tested, has_original: bool) -> Iterator[str]:
    for trail in evidence.trails(tested.finding):
        if not _repeats(trail, evidence.visit(tested.reruns.get(trail.visit)), "rerun", "submission"):
            yield "its cited steps were not run again"
    for trail in control.trails_to_control(evidence, tested.finding, has_original):
        on_original, idle = (evidence.visit(visits.get(trail.visit)) for visits in (tested.controls, tested.idles))
        blocked = control.blocked_at(trail, on_original)
        if not _repeats(trail, on_original, "control", "original") or (
            blocked and not _repeats(control.without_actions(trail, blocked), idle, "control", "submission")
        ):
            yield "its cited steps were not run as a control"
        if control.of_trail(trail, on_original, idle).is_proven:
            return


def _repeats(trail: Trail, again: Sequence[StepRecord], by: str, on: str) -> bool:
    is_same = [(one.step, one.by, one.on) for one in again] == [(step, by, on) for step in trail.steps[: len(again)]]
    return is_same and (bool(again) or not trail.records)
