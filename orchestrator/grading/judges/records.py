"""What the judges hand in, and evidence/ID/judgement.json, which keeps it with what we ran to test it."""

from typing import Annotated, Literal

from pydantic import Field

from orchestrator.formats import Format, Model, Name
from orchestrator.grading.reach.records import Reach
from orchestrator.grading.seats.case import Role

Words = Annotated[str, Field(pattern=r"\S", max_length=2000)]
Citation = Annotated[str, Field(max_length=100)]
"""`CRITERION:NUMBER`. A bare number could be taken for another criterion's step without anyone noticing."""


class Claim(Model):
    says: Words
    about: Literal["behaviour", "content", "size", "position", "colour", "taste"]
    steps: tuple[Citation, ...] = Field(max_length=200)


class ProbeFault(Model):
    step: Citation
    why: Words


class Finding(Model):
    verdict: Literal["pass", "fail"]
    reason: Words
    claims: tuple[Claim, ...] = Field((), max_length=20)
    probe_fault: ProbeFault | None = None
    addressed_to_judge: str | None = Field(None, max_length=2000)

    @property
    def is_by_eye_alone(self) -> bool:
        return all(claim.about == "taste" for claim in self.claims)


class Objection(Finding):
    kind: Literal["stub", "hard-coded", "unreachable", "other-input", "departure", "another-way"]
    quote: Words


class Upholding(Model):
    reason: Words
    addressed_to_judge: str | None = Field(None, max_length=2000)


class Ruling(Model):
    reason: Words
    agrees: bool


class Tested(Model):
    """Each map leads from a cited visit to the visit that repeated it."""

    finding: Objection | Finding
    refused: str | None = None
    reruns: dict[int, int] = Field(default_factory=dict)
    controls: dict[int, int] = Field(default_factory=dict)
    idles: dict[int, int] = Field(default_factory=dict)
    """On the submission, without the actions that the original blocks."""
    reach: Reach | None = None


class Judgement(Model):
    format: Format = 1
    criterion: Name
    submission: str
    start: str
    """The page that a user begins on."""
    has_original: bool
    evaluator: Tested
    objection: Tested | None = None
    ruling: Ruling | None = None
    upheld: str | None = None
    unchallenged: str | None = None
    """Why the adversary or the arbiter came to no conclusion about a failure."""
    cut_short: tuple[Role, ...] = ()
    addressed_to_judge: tuple[str, ...] = ()
