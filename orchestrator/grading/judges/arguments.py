"""The judges' tools, and what each takes."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveInt, WithJsonSchema

from orchestrator.browser.records import Version
from orchestrator.errors import BadInput
from orchestrator.formats import Model, parse_yaml
from orchestrator.grading.judges.records import Finding, Objection, Ruling, Upholding
from orchestrator.grading.seats.case import Role
from orchestrator.task.steps import Expect, Measuring, Step

MAX_STEPS_A_CALL = 40


def _from_text(model: type[Model]) -> BeforeValidator:
    def parse(value: Any) -> Any:
        try:
            return parse_yaml(value, model, repr(value[:80])) if isinstance(value, str) else value
        except BadInput as error:
            raise ValueError(str(error).rstrip(".")) from error

    return BeforeValidator(parse)


# Offered as a line of YAML, since the vocabulary's own schema is recursive, and some providers refuse that.
_AS_TEXT = WithJsonSchema({"type": "string"})


class Act(Model):
    steps: tuple[Annotated[Step, _from_text(Step), _AS_TEXT], ...] = Field(min_length=1, max_length=MAX_STEPS_A_CALL)
    fresh: bool = False
    screenshot: bool = False
    on: Version = "submission"


class Check(Model):
    check: Annotated[Expect, _from_text(Expect), _AS_TEXT]
    on: Version = "submission"


class Measure(Model):
    target: Annotated[Measuring, _from_text(Measuring), _AS_TEXT]
    on: Version = "submission"


class Look(Model):
    page: PositiveInt = 1
    on: Version = "submission"


class Reset(Model):
    on: Version = "submission"


class Compare(Model):
    pass


class Screenshot(Model):
    step: str


class Read(Model):
    path: str = ""
    page: PositiveInt = 1
    on: Literal["submission", "original", "task"] = "submission"


class Search(Model):
    text: str = Field(pattern=r"\S", max_length=200)
    page: PositiveInt = 1
    on: Version = "submission"


class Diff(Model):
    page: PositiveInt = 1


_EXAMINING: dict[str, type[Model]] = {
    "act": Act,
    "expect": Check,
    "measure": Measure,
    "look": Look,
    "reset": Reset,
    "compare": Compare,
    "screenshot": Screenshot,
    "read": Read,
    "search": Search,
    "diff": Diff,
}
CONCLUDING: dict[str, type[Model]] = {"verdict": Finding, "object": Objection, "uphold": Upholding, "rule": Ruling}
ARGUMENTS = _EXAMINING | CONCLUDING
TOOLS_OF: dict[Role, tuple[str, ...]] = {
    "evaluator": (*_EXAMINING, "verdict"),
    "adversary": (*_EXAMINING, "object", "uphold"),
    "arbiter": ("screenshot", "rule"),
}
