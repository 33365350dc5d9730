"""The audit: plain code that refuses a verdict without its evidence."""

from collections.abc import Sequence

from orchestrator.browser.records import StepRecord
from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.records import Verdict
from orchestrator.grading.rules import went_well
from orchestrator.task.criteria import Criterion

_PNG = b"\x89PNG\r\n\x1a\n"


def recorded_steps(bundle: Bundle, criterion: str) -> list[StepRecord]:
    return bundle.read_lines(bundle.steps(criterion), StepRecord)


def cited_steps(bundle: Bundle, verdict: Verdict) -> list[StepRecord]:
    return [record for record in recorded_steps(bundle, verdict.criterion) if record.number in verdict.steps]


def has_screenshot(bundle: Bundle, record: StepRecord) -> bool:
    if not record.screenshot or "/" in record.screenshot:
        return False
    path = bundle.evidence(record.criterion) / record.screenshot
    if not bundle.holds(path):
        return False
    with path.open("rb") as file:
        return file.read(len(_PNG)) == _PNG


def missing_render(bundle: Bundle, criterion: Criterion, verdict: Verdict, cited: Sequence[StepRecord]) -> str | None:
    if [record.number for record in cited] != sorted(verdict.steps):
        return "it cites a step that was not recorded"
    if any((record.criterion, record.submission) != (criterion.id, verdict.submission) for record in cited):
        return "it cites a step of another criterion or submission"
    if verdict.log:
        logs = (bundle.build_log, bundle.evidence(criterion.id) / "app.log")
        if not any(bundle.name_of(log) == verdict.log and bundle.holds(log) for log in logs):
            return "the log that it cites is missing"
        return None if verdict.verdict == "fail" else "a log can stand in for a render only in a failure"
    if lost := next((record for record in cited if not has_screenshot(bundle, record)), None):
        return f"step {lost.number} has no screenshot"
    if not any(record.step.goto and went_well(record) for record in cited):
        return "it cites no successful render"
    return None


def missing_evidence(bundle: Bundle, criterion: Criterion, verdict: Verdict, cited: Sequence[StepRecord]) -> str | None:
    if (missing := missing_render(bundle, criterion, verdict, cited)) or verdict.verdict == "fail":
        return missing
    if not any(record.step.expect and record.outcome == "ok" for record in cited):
        return "it cites no check that held"
    if criterion.evidence == "interactive" and not any(
        one.step.is_interaction and one.outcome == "ok" for one in cited
    ):
        return "it makes an interactive claim, and cites no logged action"
    return None
