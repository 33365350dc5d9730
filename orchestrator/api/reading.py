"""Tasks and bundles as plain values. Nothing here needs an engine."""

import os
from dataclasses import dataclass
from pathlib import Path

from orchestrator.bundle import folder
from orchestrator.bundle.records import Result
from orchestrator.collection.finding import one_bundle
from orchestrator.errors import BadInput
from orchestrator.grading.plugins.contract import Criterion, Step, public_criterion, public_steps
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.task.samples import load_samples
from orchestrator.tracks import CATALOGUE
from orchestrator.tree.entries import Blobs
from orchestrator.trial.inputs import load_checked_task
from orchestrator.trial.verify import verify

AnyPath = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Task:
    id: str
    track: str
    request: str
    folder: Path
    criteria: tuple[Criterion, ...]
    samples: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Bundle:
    folder: Path
    result: Result

    def steps(self, criterion: str) -> list[Step]:
        """The probe's and the judges' steps for one criterion, in order. A method that has neither gives none."""
        if criterion not in (known := [one.id for one in self.result.criteria]):
            raise BadInput(f'{self.folder} has no criterion "{criterion}". It has: {", ".join(known)}.')
        return public_steps(folder.Bundle(self.folder), criterion)

    def diff(self) -> str | None:
        """What was changed, for reading. None if no files were handed in."""
        own = folder.Bundle(self.folder)
        return own.read_bytes(own.diff).decode(errors="replace") if own.diff.exists() else None


def named(what: Task | AnyPath) -> str:
    """Only a string can mean a bundled name: Path("./re-042") loses its dot."""
    return what if isinstance(what, str) else str(what.folder if isinstance(what, Task) else Path(what).absolute())


def load_task(task: AnyPath) -> Task:
    """Reads and checks a bundled id or a folder."""
    with scratch_folder() as scratch:
        own = load_checked_task(named(task), CATALOGUE, Blobs(scratch))
        return Task(
            id=own.spec.id,
            track=own.spec.track,
            request=own.spec.request,
            folder=own.folder,
            criteria=tuple(map(public_criterion, own.criteria)),
            samples=tuple(load_samples(own)),
        )


def read_bundle(path: AnyPath) -> Bundle:
    """Refuses one that does not verify, so its score is the one that its evidence gives."""
    own = one_bundle(Path(path))
    result = own.read_result()
    if problems := verify(own, CATALOGUE.methods):
        raise BadInput(f"{path} does not verify ({problems[0]}). Restore it from a copy.")
    return Bundle(folder=own.root.resolve(), result=result)
