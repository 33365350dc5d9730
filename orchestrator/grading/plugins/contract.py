"""What a method from another package is given and gives back. All of it is public, through `orchestrator.api`."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, JsonValue

from orchestrator.browser.records import StepRecord
from orchestrator.bundle.folder import Bundle
from orchestrator.grading import rules
from orchestrator.grading.audit import has_screenshot, recorded_steps
from orchestrator.task import criteria


@dataclass(frozen=True, kw_only=True)
class Criterion:
    id: str
    text: str
    keeps: bool
    kind: str | None
    probe: tuple[Mapping[str, Any], ...]
    """Its steps, as criteria.yaml has them. Empty if it has none."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """One that the browser took, as it was recorded."""

    number: int
    by: str
    """Who asked for it: probe, evaluator, adversary, rerun or control."""
    on: str
    """submission, or original for the app as it was before."""
    visit: int
    """Steps of one visit share an app and a profile, both fresh at its start."""
    action: Mapping[str, Any]
    outcome: str
    """ok, skipped, failed, hung or crashed."""
    detail: str
    url: str
    screenshot: Path | None
    console_errors: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Decision:
    value: float
    """From 0 to 1."""
    reason: str
    passed: bool | None = None
    """None grades by degree. A pass has the value 1, and a failure less."""


class Method(BaseModel):
    """A way to grade web apps. The fields of a subclass are its settings in verifier.yaml."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def actions(self, criterion: Criterion) -> Sequence[Mapping[str, Any]]:
        """What the browser is to do, in the words of a probe. It stops at the first step that fails."""
        return criterion.probe or [{"goto": "/"}]

    def measure(self, criterion: Criterion, steps: Sequence[Step]) -> JsonValue:
        """Whatever is slow or may not repeat. It runs once, in a thread, and the bundle keeps what it returns."""
        return None

    @abstractmethod
    def decide(self, criterion: Criterion, steps: Sequence[Step], measured: Any) -> Decision:
        """Must rest on its arguments and the settings alone, since each audit calls it again."""


def probe_failure(steps: Sequence[Step]) -> str | None:
    """Why these steps fail by the rules for a probe. None if they hold."""
    unused = {"format": 1, "criterion": "", "submission": "", "seconds": 0}
    told = (
        {"number": one.number, "step": one.action, "outcome": one.outcome, "detail": one.detail, "url": one.url}
        for one in steps
    )
    return rules.failure([StepRecord.model_validate(unused | one) for one in told]) if steps else "No step was taken"


def public_criterion(own: criteria.Criterion) -> Criterion:
    probe = tuple(step.model_dump(mode="json", exclude_defaults=True) for step in own.probe or ())
    return Criterion(id=own.id, text=own.text, keeps=own.keeps, kind=own.kind, probe=probe)


def public_steps(bundle: Bundle, criterion: str) -> list[Step]:
    return [
        Step(
            number=one.number,
            by=one.by,
            on=one.on,
            visit=one.visit,
            action=one.step.model_dump(mode="json", exclude_defaults=True),
            outcome=one.outcome,
            detail=one.detail,
            url=one.url,
            screenshot=bundle.evidence(criterion) / one.screenshot
            if one.screenshot and has_screenshot(bundle, one)
            else None,
            console_errors=one.console_errors,
        )
        for one in recorded_steps(bundle, criterion)
    ]
