"""job.yaml."""

import re
from typing import Self

from pydantic import Field, field_validator, model_validator

from orchestrator.formats import Format, Model, Name, PathText
from orchestrator.task.spec import Limits


class SystemSpec(Model):
    name: Name | None = None
    harness: PathText
    harness_version: str | None = None
    model: str | None = None
    effort: str | None = None
    command: str | None = None
    files: tuple[PathText, ...] = ()
    limits: Limits = Limits()

    def name_with(self, harness: str) -> str:
        """The default does not depend on the other systems, so adding one renames none."""
        parts = (harness, self.harness_version, self.model and self.model.rpartition(":")[2], self.effort)
        return self.name or re.sub(r"[^A-Za-z0-9._-]+", "-", "-".join(filter(None, parts)))[:80]


class Pace(Model):
    """How a batch is run. None of it affects a result, so all of it may change between runs."""

    concurrency: int | None = Field(None, ge=1)
    budget_usd: float | None = Field(None, ge=0)
    tries: int = Field(3, ge=1)
    halt_after: int = Field(5, ge=1)
    patience_seconds: float = Field(120, ge=0)
    min_free_mb: int = Field(1024, ge=0)

    @field_validator("budget_usd")
    @classmethod
    def _not_left_blank(cls, usd: float | None) -> float:
        if usd is None:
            raise ValueError("it is empty. Give an amount, or remove the key to run with no cap")
        return usd


class Job(Pace):
    format: Format
    tasks: tuple[PathText, ...] = Field(min_length=1)
    systems: tuple[SystemSpec, ...] = Field(min_length=1)
    attempts: int = Field(1, ge=1, le=100_000)
    judge: str | None = None
    adversary: str | None = None
    verifier: PathText | None = None
    limits: Limits = Limits()

    @model_validator(mode="after")
    def _nobody_sits_up_all_night(self) -> Self:
        if "external" in (self.judge, self.adversary):
            raise ValueError("a batch has no open seat. Run it with judge: none, then regrade it with --judge external")
        return self


def given(limits: Limits) -> dict[str, float | None]:
    """The limits that the job states, which take the place of the task's."""
    return limits.model_dump(exclude_unset=True)
