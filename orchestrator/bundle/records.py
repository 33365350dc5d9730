"""What a trial writes down."""

from typing import Annotated, Literal

from pydantic import FailFast, Field

from orchestrator.errors import Cause
from orchestrator.formats import Format, Model, Name, digest
from orchestrator.tree.entries import Changes, LeftOut

Stage = Literal["prepare", "work", "collect", "grade", "seal"]
Stopped = Literal["finished", "timeout", "stalled", "budget", "memory", "limit", "crashed"]
Mode = Literal["agent", "one-turn", "single-shot"]
Share = Annotated[float, Field(ge=0, le=1)]
Form = Literal["native", "derived", "file"]
Control = Literal["differs", "same", "blocked", "skipped"]
Mark = Literal[
    "overturned",
    "restored",
    "disputed",
    "overrules-probe",
    "unproven",
    "unchallenged",
    "unstable",
    "cut-short",
    "by-eye",
    "typed-url",
    "addressed-to-judge",
]
FOR_REVIEW: frozenset[Mark] = frozenset(
    {"disputed", "unproven", "unchallenged", "unstable", "overrules-probe", "addressed-to-judge"}
)
_DECISION = "criterion submission verdict value steps log probe evaluator control marks labels"


class Facts(Model):
    """What a stage found out, beside its main output."""

    versions: dict[str, str] = Field(default_factory=dict)
    images: dict[str, str] = Field(default_factory=dict)
    seconds: dict[str, float] = Field(default_factory=dict)
    peak_mb: dict[str, float] = Field(default_factory=dict)
    conditions: dict[str, str] = Field(default_factory=dict)
    metrics: dict[str, float | None] = Field(default_factory=dict)
    delivered: dict[str, Form] = Field(default_factory=dict)
    actions: dict[str, int] = Field(default_factory=dict)
    flags: tuple[str, ...] = ()
    stopped: Stopped | None = None
    stopped_detail: str | None = None

    def __or__(self, other: "Facts") -> "Facts":
        merged = {
            name: mine | theirs if isinstance(mine, dict) else mine + theirs if name == "flags" else theirs or mine
            for (name, mine), (_, theirs) in zip(self, other, strict=True)
        }
        return Facts(**merged)


class StageRecord(Model):
    format: Format = 1
    facts: Facts


class FaultRecord(Model):
    format: Format = 1
    stage: Stage
    cause: Cause
    message: str


class Submission(Model):
    format: Format = 1
    kind: str = "files"
    changes: Changes = Changes()
    left_out: tuple[LeftOut, ...] = ()
    refused: str | None = None
    """Why it could not be taken, such as its size. It then fails every criterion."""

    @property
    def digest(self) -> str:
        return digest(self.model_dump(mode="json", exclude_defaults=True))


class Verdict(Model):
    format: Format = 1
    criterion: Name
    submission: str
    verdict: Literal["pass", "fail"] | None
    value: float = Field(ge=0, le=1)
    reason: str
    steps: tuple[int, ...] = ()
    """The recorded steps that it rests on."""
    log: str | None = None
    """The file that stands in for a render, when there was nothing to render."""
    probe: Literal["pass", "fail"] | None = None
    evaluator: Literal["pass", "fail"] | None = None
    """The verdict before the adversary."""
    control: Control | None = None
    marks: tuple[Mark, ...] = ()
    labels: dict[str, str] | None = None
    """For reports to split by."""

    def decides_as(self, other: "Verdict") -> bool:
        """For an audit. Wording may change between releases, and so may the fields that were added after these."""
        return all(getattr(self, name) == getattr(other, name) for name in _DECISION.split())


class Spend(Model):
    requests: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    unmetered: int = 0
    """Calls that may be charged for and gave no final usage, so that the counts are too low."""
    usd: float | None = 0
    """Null if the cost of any call is unknown."""
    known_usd: float = 0


class Cost(Model):
    usd: float | None
    agent: Spend | None
    judges: Spend
    discarded: Spend
    """Tries that a fault cut short."""


class CriterionResult(Model):
    id: str
    verdict: Literal["pass", "fail"] | None
    value: Share | None
    keeps: bool
    axis: str | None = None
    kind: str | None = None
    reason: str | None = None
    probe: Literal["pass", "fail"] | None = None
    evaluator: Literal["pass", "fail"] | None = None
    control: Control | None = None
    marks: tuple[Mark, ...] = ()
    labels: dict[str, str] | None = None


class SystemResult(Model):
    harness: str
    version: str
    mode: Mode
    model: str | None
    effort: str | None
    protocol: str | None
    command: str | None
    helper_models: tuple[str, ...]
    served_models: tuple[str, ...]


class SubmissionResult(Model):
    written: int
    deleted: int
    left_out: tuple[LeftOut, ...]
    refused: str | None


class Earlier(Model):
    """The bundle whose submission a regrade grades."""

    trial: str
    digest: str


class Place(Model):
    """Where a trial stands in its batch."""

    id: str
    system: str
    attempt: int


class Result(Model):
    format: Format = 1
    trial: str
    run: str
    """Names the agent's work. Copies and regrades of a bundle share it."""
    task: str
    track: str
    changes: tuple[str, ...]
    status: Literal["scored", "aborted", "error"]
    cause: Cause | Literal["audit"] | None
    message: str | None
    stopped: Stopped | None
    stopped_detail: str | None
    rehearsal: bool
    judge: str
    adversary: str | None
    regrades: Earlier | None
    batch: Place | None = None
    verifier: str
    score: Share | None
    solved: bool | None
    progress: float | None
    criteria: Annotated[tuple[CriterionResult, ...], FailFast()]
    metrics: dict[str, float | None]
    flags: tuple[str, ...]
    system: SystemResult | None
    delivered: dict[str, Form]
    """How the selection and each attachment reached the agent."""
    submission: SubmissionResult | None
    actions: dict[str, int]
    """The agent's, by workflow class. Empty if its log does not tell."""
    limits: dict[str, float | None]
    cost: Cost
    created: str
    tries: int
    seconds: dict[str, float]
    peak_mb: dict[str, float]
    conditions: dict[str, str]
    digests: dict[str, str]
    images: dict[str, str]
    versions: dict[str, str]
