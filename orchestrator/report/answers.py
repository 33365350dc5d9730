"""Accuracy and bias on pattern questions. A page counts once, since its questions are not independent."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from statistics import fmean

from orchestrator.grading.pattern.marking import BINS, MOST
from orchestrator.intervals import paired
from orchestrator.pattern.grid import FAMILIES, POSITIONS, VALUES
from orchestrator.pattern.replies import grades_replies
from orchestrator.report.attempts import Attempt
from orchestrator.report.boards import Cells
from orchestrator.report.ranking import share_of, shares_of
from orchestrator.report.records import Answering, Answers

SPLITS = {
    "picture": ("standard", "noise"),
    "value": tuple(f"{value}%" for value in VALUES),
    "position": POSITIONS,
    "reasoning": (*BINS.values(), MOST),
}
_Wanted = Mapping[str, str]


def _outcomes(attempt: Attempt, wanted: _Wanted) -> Iterator[str]:
    """A reviewer's ruling goes before the label."""
    for value, one in zip(attempt.values, attempt.like.criteria, strict=False):
        if one.labels and wanted.items() <= one.labels.items() and one.labels.get("outcome") != "unanswered":
            yield "correct" if value == 1 else "biased" if one.labels.get("outcome") == "biased" else "other"


def _rate(outcome: str, wanted: _Wanted, attempt: Attempt) -> float | None:
    found = [one == outcome for one in _outcomes(attempt, wanted)]
    return fmean(found) if found else None


def _split(cells: Cells, family: str, split: str, label: str) -> Answers | None:
    wanted = {"family": family, "picture": "standard"} | {split: label}
    if not (count := sum(1 for some in cells.values() for one in some for _ in _outcomes(one, wanted))):
        return None
    accuracy, bias, other = (share_of(cells, partial(_rate, one, wanted)) for one in ("correct", "biased", "other"))
    return Answers(family=family, split=split, label=label, replies=count, accuracy=accuracy, bias=bias, other=other)


def _noise_effects(cells: Cells, family: str) -> list[float]:
    standard, noise = (
        shares_of(cells, partial(_rate, "biased", {"family": family, "picture": one})).by_task
        for one in SPLITS["picture"]
    )
    return [noise[page] - standard[page] for page in standard if page in noise]


def answering(every: Cells) -> Answering | None:
    if not (cells := {unit: some for unit, some in every.items() if any(grades_replies(one.like) for one in some)}):
        return None
    scored = (one for some in cells.values() for each in some if each.values for one in each.like.criteria)
    # A public copy has no labels, and must not read as having no unanswered question.
    if not (labels := [one.labels for one in scored if one.labels]):
        return None
    outcomes = Counter(one.get("outcome") for one in labels)
    parts = ((family, split, label) for family in FAMILIES for split, some in SPLITS.items() for label in some)
    return Answering(
        questions=len(labels),
        unreadable=outcomes["unreadable"],
        unanswered=outcomes["unanswered"],
        splits=tuple(filter(None, (_split(cells, *part) for part in parts))),
        noise_effect={family: paired(found) for family in FAMILIES if (found := _noise_effects(cells, family))},
        why=Counter(one["why"] for one in labels if "why" in one),
    )
