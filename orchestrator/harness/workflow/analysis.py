"""An agent's workflow: the class of each action, and their shares, transitions and timeline."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from orchestrator.formats import Model
from orchestrator.harness.logs.transcript import Action

Class = Literal["inspect", "write", "verify", "failure_recovery", "other"]
CLASSES: tuple[Class, ...] = get_args(Class)
MAX_TIMELINE = 5000
_MAX_THREADS = 1000


class Moment(Model):
    action: int
    step: int
    seconds: float | None
    """Since the first action."""
    kind: Class
    tool: str
    failed: bool


class Workflow(Model):
    counts: dict[Class, int]
    shares: dict[Class, float | None]
    failures: int
    transitions: dict[Class, dict[Class, int]]
    timeline: tuple[Moment, ...]
    """Every action, or of a very long log an even selection."""


def classified(actions: Iterable[Action]) -> Iterator[tuple[Action, Class]]:
    """Failure recovery is an agent's first action after it has seen one fail. Calls of one reply have not."""
    failed_in: dict[str, int] = {}
    for action in actions:
        is_recovery = failed_in.get(action.thread, action.step) < action.step
        if is_recovery:
            del failed_in[action.thread]
        if action.failed and len(failed_in) < _MAX_THREADS:
            failed_in[action.thread] = action.step
        yield action, "failure_recovery" if is_recovery else action.kind


def analyse(actions: Iterable[Action], total: int) -> Workflow:
    counts, moves = Counter[Class](), Counter[tuple[Class, Class]]()
    timeline, failures, start, every = [], 0, None, total // (MAX_TIMELINE + 1) + 1
    latest: dict[str, Class] = {}
    for number, (action, kind) in enumerate(classified(actions)):
        counts[kind] += 1
        failures += action.failed
        if before := latest.get(action.thread):
            moves[before, kind] += 1
        if before or len(latest) < _MAX_THREADS:
            latest[action.thread] = kind
        start = start or action.at
        if number % every == 0:
            seconds = round(action.at - start, 3) if action.at and start else None
            timeline.append(
                Moment(
                    action=number + 1,
                    step=action.step,
                    seconds=seconds,
                    kind=kind,
                    tool=action.tool,
                    failed=action.failed,
                )
            )
    return Workflow(
        counts={kind: counts[kind] for kind in CLASSES},
        shares={kind: counts[kind] / total if total else None for kind in CLASSES},
        failures=failures,
        transitions={before: {after: moves[before, after] for after in CLASSES} for before in CLASSES},
        timeline=tuple(timeline),
    )
