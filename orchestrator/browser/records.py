"""What the browser writes down, and the conditions that it runs under."""

from typing import Literal

from pydantic import AwareDatetime, Field

from orchestrator.formats import Format, Model
from orchestrator.task.steps import Step

Author = Literal["probe", "evaluator", "adversary", "rerun", "control", "replay"]
Version = Literal["submission", "original"]


class Conditions(Model):
    clock: AwareDatetime
    timezone: str
    locale: str
    seed: int = Field(ge=0, lt=2**31)
    wait_seconds: float = Field(gt=0)
    hang_seconds: float = Field(gt=0)


class Outline(Model):
    """See scripts/outline.js."""

    title: str
    lines: tuple[str, ...]
    top: int
    height: int


class Fetch(Model):
    method: str
    url: str
    status: int | None = None
    failure: str | None = None


class StepRecord(Model):
    format: Format
    number: int
    criterion: str
    submission: str
    visit: int = 1
    """Steps of one visit share an app and a profile, both fresh at its start."""
    by: Author = "probe"
    on: Version = "submission"
    step: Step
    outcome: Literal["ok", "skipped", "failed", "hung", "crashed"]
    detail: str
    url: str
    seconds: float
    screenshot: str | None = None
    box: tuple[float, float, float, float] | None = None
    """The target's left, top, right and bottom on the page."""
    console_errors: tuple[str, ...] = ()
    requests: tuple[Fetch, ...] = ()
    dialogs: tuple[str, ...] = ()
    downloads: tuple[str, ...] = ()
