"""How a probe is run and what its record proves. The grader and the audit apply the same pure rules."""

from collections.abc import Sequence
from itertools import groupby
from urllib.parse import urlsplit

from orchestrator.browser.records import StepRecord
from orchestrator.task.steps import Step


def running_order(probe: Sequence[Step]) -> list[Step]:
    """Opens the app if the probe does not, and puts off counts and absences until the checks beside them are done.

    Those wait for the page to settle, and a toast that a neighbouring check wants would be gone by then.
    """
    first = next((step for step in probe if not (step.viewport or step.dialog)), None)
    steps = list(probe) if first and first.goto else [Step(goto="/"), *probe]
    return [
        step
        for _, neighbours in groupby(steps, key=lambda step: step.expect is not None)
        for step in sorted(neighbours, key=lambda step: bool(step.expect and step.expect.bounds))
    ]


def went_well(record: StepRecord) -> bool:
    return record.outcome in ("ok", "skipped")


def failure(records: Sequence[StepRecord]) -> str | None:
    """Why these steps fail their criterion, if they do."""
    for record in records:
        if not went_well(record):
            return f"Step {record.number} ({record.step.verb}): {record.detail}"
    checks = [(one, one.step.expect) for one in records if one.step.expect and one.step.expect.has_target]
    proven = {urlsplit(record.url).path for record, check in checks if check.is_positive}
    for record, _ in checks:
        if urlsplit(record.url).path not in proven:
            return (
                f"Step {record.number} (expect): nothing expected was shown on this page, so an absence proves nothing"
            )
    return None
