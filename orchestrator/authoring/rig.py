"""A web task made ready as for a trial, for an author to use. It leaves no bundle."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace

from orchestrator import locations
from orchestrator.bundle.folder import Bundle
from orchestrator.errors import BadInput
from orchestrator.grading.app import App
from orchestrator.grading.method import Bench
from orchestrator.grading.seats.purse import Purse
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.task.folder import Task, load_task
from orchestrator.tracks.sandboxed.taking import taken
from orchestrator.tracks.web.site import WebApp
from orchestrator.tracks.web.track import WebSetup
from orchestrator.tree.entries import Changes
from orchestrator.tree.folders import Files
from orchestrator.trial.inputs import load_inputs
from orchestrator.trial.plan import HandedIn
from orchestrator.trial.planning import Order, plan_trial
from orchestrator.trial.stages import bench_of
from orchestrator.trial.track import Trial
from orchestrator.trial.worker import Worker


@dataclass(frozen=True)
class Rig:
    setup: WebSetup
    original: Files

    @property
    def task(self) -> Task:
        return self.setup.trial.inputs.task

    @property
    def bench(self) -> Bench[App]:
        return bench_of(self.setup.trial, self.setup)

    def app(self, changes: Changes) -> App:
        return self.setup.app(self.folder(changes))

    def folder(self, changes: Changes) -> WebApp:
        return WebApp(self.setup.site, changes, self.original.blobs, self.original.blobs)

    def changes_in(self, handed_in: HandedIn | None) -> Changes:
        if handed_in is None:
            return Changes()
        return Changes.between(self.original.tree, taken(handed_in, self.task, self.original.tree).tree)


@contextlib.asynccontextmanager
async def rigged(name: str, worker: Worker) -> AsyncIterator[Rig]:
    task = load_task(locations.find("task", name), worker.blobs)
    if not task.spec.app:
        raise BadInput(
            f"{task.folder}: this task has no app. To look around in it, use: orchestrate run --harness shell"
        )
    # Nothing is judged here. Naming the open seat lets a task through that has no probes yet.
    order = Order(name, harness="noop", judge="none")
    try:
        plan = plan_trial(order, worker)
    except BadInput:
        plan = plan_trial(replace(order, judge="external", adversary="none"), worker)
    inputs = load_inputs(plan.sources, worker.catalogue, worker.blobs)
    with scratch_folder() as folder:
        setup = await inputs.track.prepare(Trial(plan, inputs, Bundle(folder), worker, Purse(0, None)))
        assert isinstance(setup, WebSetup)
        yield Rig(setup, await WebApp(setup.site, Changes(), worker.blobs, worker.blobs).source())
