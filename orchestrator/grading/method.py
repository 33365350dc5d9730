"""A grading method is code. A verifier is a folder that names one and holds its settings."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from pydantic import Field

from orchestrator.browser.chromium import Chromium
from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.records import Facts, Submission, Verdict
from orchestrator.errors import BadInput
from orchestrator.formats import Format, Model, Name, read_yaml
from orchestrator.grading.exhibit import Exhibit
from orchestrator.grading.seats.case import Panel
from orchestrator.progress import Progress
from orchestrator.task.criteria import Criterion
from orchestrator.task.folder import Task

Subject = TypeVar("Subject")
S = TypeVar("S", bound=Model)


class VerifierSpec(Model):
    format: Format
    name: Name
    method: str
    description: str = ""
    judged: bool = False
    """Whether its method needs a judge."""
    judge_decides: bool = True
    """False if the judge only comments. There is then no adversary, and no stand-in for a rehearsal."""
    with_judge: str | None = None
    """The bundled verifier that takes its place when a judge is named."""
    settings: dict[str, Any] = Field(default_factory=dict)


class WithSettings(VerifierSpec, Generic[S]):
    """A verifier's file as its own method reads it."""

    settings: S  # type: ignore[assignment]


@dataclass(frozen=True)
class Bench(Generic[Subject]):
    """What a method works with. `original` is the task before any edit, in the form that the track offers."""

    task: Task
    bundle: Bundle
    original: Subject
    browser: Callable[[], Awaitable[Chromium]]
    progress: Progress
    panel: Panel | None = None


class Method(Protocol[Subject]):
    @property
    def needs(self) -> str:
        """The kind of subject that it grades, such as "app"."""

    def check(self, task: Task) -> None:
        """Refuses a task that it could not grade."""

    async def prepare(self, bench: Bench[Subject]) -> None:
        """Finds out, before anything is paid for, whether grading will work."""

    async def grade(
        self, bench: Bench[Subject], submission: Submission, subject: Subject, criteria: Sequence[Criterion]
    ) -> Facts:
        """Writes each criterion's evidence, then its verdict, as soon as it has them."""

    def audit(self, bundle: Bundle, criterion: Criterion, verdict: Verdict) -> str | None:
        """What the verdict's evidence lacks. Reads only the bundle."""

    def exhibit(self, bundle: Bundle, criterion: Criterion, verdict: Verdict | None) -> Exhibit:
        """The evidence, for the viewer. Reads only the bundle."""

    def score(self, verdicts: Sequence[Verdict]) -> float: ...


Methods = Mapping[str, Callable[[Path], Method[Any]]]
"""Each makes a method from the path of a verifier.yaml."""


def load_verifier(folder: Path, methods: Methods) -> tuple[VerifierSpec, Method[Any]]:
    path = folder / "verifier.yaml"
    spec = read_yaml(path, VerifierSpec)
    if spec.method not in methods:
        raise BadInput(
            f'{path}: method: there is no method "{spec.method}". Install the package that has it, '
            f"or use one of: {', '.join(methods)}."
        )
    return spec, methods[spec.method](path)
