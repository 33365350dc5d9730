"""`run`, `grade` and `batch` as functions. Each returns when its work is over."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from orchestrator.api.reading import AnyPath, Bundle, Task, named
from orchestrator.api.waiting import wait_for
from orchestrator.batch import running
from orchestrator.batch.driver import Driver
from orchestrator.batch.folder import BatchFolder
from orchestrator.batch.live import Live
from orchestrator.batch.node import ErrandProgress
from orchestrator.batch.planning import Planned
from orchestrator.batch.standing import standing_of
from orchestrator.batch.terms import terms_of
from orchestrator.errors import BadInput
from orchestrator.progress import Progress
from orchestrator.settings import load_settings
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.panel import caps_of
from orchestrator.trial.planning import Order, plan_trial
from orchestrator.trial.run import run_trial
from orchestrator.trial.store import FolderStore
from orchestrator.trial.worker import Worker

_LOG = logging.getLogger("orchestrate")


@dataclass(frozen=True, kw_only=True)
class Batch:
    folder: Path
    planned: int
    scored: int
    aborted: int
    error: int
    pending: int
    """Not finished, because the budget ran out or the batch halted."""
    halts: tuple[str, ...]
    usd: float | None
    bundles: tuple[Path, ...]
    """Of the finished trials, in the plan's order."""


class _Logged(Progress):
    def say(self, text: str) -> None:
        _LOG.info("%s", text)


class _LoggedBatch(_Logged):
    def __init__(self, planned: Planned) -> None:
        super().__init__()
        self._planned = planned

    def begin(self, driver: Driver) -> None:
        for line in terms_of(self._planned, driver):
            self.say(line)

    def show(self, live: Live) -> None:
        """A batch's progress is in its folder, where `status` reads it."""


def run(
    task: Task | AnyPath,
    *,
    harness: AnyPath,
    model: str | None = None,
    effort: str | None = None,
    harness_version: str | None = None,
    command: str | None = None,
    files: Sequence[AnyPath] = (),
    judge: str | None = None,
    adversary: str | None = None,
    verifier: AnyPath | None = None,
    limits: Mapping[str, float] | None = None,
    out: AnyPath = "runs",
) -> Bundle:
    """Runs an agent on a task, and grades its work. With no model named, it is a free rehearsal."""
    if isinstance(files, str | os.PathLike):
        raise BadInput(f"files: give a list of paths, such as [{str(files)!r}].")
    order = Order(
        named(task),
        harness=named(harness),
        model=model,
        effort=effort,
        harness_version=harness_version,
        command=command,
        files=tuple(map(named, files)),
        judge=judge,
        adversary=adversary,
        verifier=named(verifier) if verifier else None,
        limits=limits or {},
    )
    return _carry_out(order, Path(out))


def grade(
    task: Task | AnyPath,
    *,
    workspace: AnyPath | None = None,
    patch: AnyPath | None = None,
    sample: str | None = None,
    judge: str | None = None,
    adversary: str | None = None,
    verifier: AnyPath | None = None,
    limits: Mapping[str, float] | None = None,
    out: AnyPath = "runs",
) -> Bundle:
    """Grades work that was done elsewhere: a folder, a patch, or one of the task's samples."""
    if sum(map(bool, (workspace, patch, sample))) != 1:
        raise BadInput("grade needs one of workspace, patch and sample, and no more.")
    order = Order(
        named(task),
        workspace=Path(workspace) if workspace else None,
        patch=Path(patch) if patch else None,
        sample=sample,
        judge=judge,
        adversary=adversary,
        verifier=named(verifier) if verifier else None,
        limits=limits or {},
    )
    return _carry_out(order, Path(out))


def _carry_out(order: Order, out: Path) -> Bundle:
    async def work() -> Bundle:
        async with Worker(load_settings(), CATALOGUE, FolderStore(out.absolute()), _Logged()).running() as worker:
            plan = plan_trial(order, worker)
            for line in caps_of([plan]):
                worker.progress.say(line)
            finished = await run_trial(plan, worker)
        return Bundle(folder=finished.bundle.resolve(), result=finished.result)

    return wait_for(work)


def run_batch(job: AnyPath, *, out: AnyPath) -> Batch:
    """Runs a job.yaml on this machine. Call it again to resume."""
    folder = BatchFolder(Path(out).resolve())

    async def work() -> Batch:
        worker = Worker(load_settings(), CATALOGUE, FolderStore(folder.trials), ErrandProgress(_Logged().say))
        async with worker.running():
            planned = Planned(Path(job), worker)
            with folder.driving():
                lock, ledger, live = await running.run_batch(
                    planned, folder, worker, running.this_machine, _LoggedBatch(planned), may_drop=False
                )
        standing = standing_of(lock, ledger)
        entries = ((slot.id, ledger.entries.get(slot.id)) for slot in lock.slots())
        return Batch(
            folder=folder.root,
            **standing.model_dump(include={"planned", "scored", "aborted", "error", "pending"}),
            halts=tuple(halt.message for halt in live.halts),
            usd=standing.spend.usd,
            bundles=tuple(folder.trials / name for name, entry in entries if entry and entry.state != "begun"),
        )

    return wait_for(work)
