"""hidden/criteria.yaml."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from orchestrator.formats import Format, Model, Name
from orchestrator.task.steps import Step


def _empty_keys(value: Any) -> Iterator[str]:
    for key, item in value.items() if isinstance(value, dict) else ():
        yield from [key] if item is None else _empty_keys(item)


def _has_every_value(step: Any, info: ValidationInfo) -> Any:
    """`count:` alone would be a check that was never made. Our own JSON has null for each key that was not given."""
    if info.mode == "python" and (key := next(_empty_keys(step), None)):
        raise ValueError(f'{key} has no value. Give one, as "null" if you mean that word, or remove the key')
    return step


class Criterion(Model):
    id: Name
    text: str = Field(pattern=r"\S")
    evidence: Literal["interactive", "visual"] = "visual"
    axis: Literal["grounding", "ui", "functional"] | None = None
    kind: Name | None = None
    """For reports to split by."""
    keeps: bool = False
    probe: tuple[Annotated[Step, BeforeValidator(_has_every_value)], ...] | None = None
    range: tuple[float, float] = (0, 1)
    """The worst and the best reward, where a test gives one."""

    @model_validator(mode="after")
    def _range_has_two_ends(self) -> Self:
        if self.range[0] == self.range[1]:
            raise ValueError(f'the range of "{self.id}" is empty. Give the worst and the best reward, as [0, 100]')
        return self

    @model_validator(mode="after")
    def _probe_proves_something(self) -> Self:
        if self.probe is None:
            return self
        if not any(step.expect for step in self.probe):
            raise ValueError(f'the probe of "{self.id}" checks nothing. Add an expect step')
        acts = any(step.is_interaction and not (step.click and step.click.if_shown) for step in self.probe)
        if self.evidence == "interactive" and not acts:
            raise ValueError(
                f'"{self.id}" needs interactive evidence, but its probe takes no action. '
                "Add one, such as a click, or say evidence: visual"
            )
        pages: list[list[bool]] = [[]]
        for step in self.probe:
            if step.goto:
                pages.append([])
            elif step.expect and step.expect.has_target:
                pages[-1].append(step.expect.is_positive)
        if any(checks and not any(checks) for checks in pages):
            raise ValueError(
                f'the probe of "{self.id}" checks only an absence on a page, which a blank page would pass. '
                "Also expect something that is shown there"
            )
        return self


class Criteria(Model):
    format: Format
    criteria: tuple[Criterion, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _distinct_ids(self) -> Self:
        ids = Counter(criterion.id.lower() for criterion in self.criteria)
        if repeated := next((name for name, count in ids.items() if count > 1), None):
            raise ValueError(f'two criteria have the id "{repeated}". Rename one')
        return self
