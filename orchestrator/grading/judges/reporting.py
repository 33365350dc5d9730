"""Recorded steps and outlines, as a judge reads them."""

import difflib
import math
from collections.abc import Collection, Iterator, Sequence

import yaml

from orchestrator.browser.records import Outline, StepRecord
from orchestrator.grading.judges.evidence import citation
from orchestrator.task.steps import Step

_MAX_NOTES = 3
_NEW_VISIT = "(a new visit, from fresh state)"


def as_yaml(step: Step) -> str:
    """In the form that `act` takes."""
    value = step.model_dump(mode="json", exclude_defaults=True)
    text = yaml.safe_dump(value, default_flow_style=True, sort_keys=False, allow_unicode=True, width=math.inf)
    if text.count("\n") > 1:
        return step.model_dump_json(exclude_defaults=True)
    return step.verb if value[step.verb] is True else text.strip()[1:-1]


def step_lines(records: Sequence[StepRecord], cited: Collection[int] = ()) -> Iterator[str]:
    """Only our own lines start at the margin, so a page cannot pass its text off as a step."""
    for index, record in enumerate(records):
        if index and record.visit != records[index - 1].visit:
            yield _NEW_VISIT if record.on == records[index - 1].on else f"(on the {record.on})"
        yield f"{citation(record)} {record.outcome} {as_yaml(record.step)[:600]}" + " (cited)" * (
            record.number in cited
        )
        for note in _notes(record):
            yield f"    {' '.join(note.split())}"


def _notes(record: StepRecord) -> Iterator[str]:
    if not (record.step.look and record.outcome == "ok"):
        yield from record.detail.split("\n") if record.step.measure else [record.detail]
    yield from (f"dialog: {text[:300]}" for text in record.dialogs[:_MAX_NOTES])
    yield from (f"download: {name}" for name in record.downloads[:_MAX_NOTES])
    # What cannot load from outside says nothing about the app.
    errors = [text for text in dict.fromkeys(record.console_errors) if "ERR_SOCKS" not in text]
    yield from (f"console: {text[:200]}" for text in errors[:_MAX_NOTES])
    failed = [one for one in record.requests if (one.status or 0) >= 400]
    yield from (f"request: {one.method} {one.url[:200]} {one.status}" for one in failed[:_MAX_NOTES])


def heading(outline: Outline, url: str) -> str:
    return f"{url} {outline.title!r}, {outline.height} px tall, scrolled to {outline.top}"


def changes(before: Outline, after: Outline) -> list[str]:
    lines = list(difflib.unified_diff(before.lines, after.lines, n=1, lineterm=""))[2:]
    return ["..." if line.startswith("@@") else line for line in lines[1:]]
