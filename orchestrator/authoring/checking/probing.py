"""Runs probes on a version of the app with no bundle, and notes what the app does meanwhile."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field

from orchestrator.authoring.rig import Rig
from orchestrator.browser.chromium import BrowserLost
from orchestrator.browser.records import StepRecord
from orchestrator.grading import rules
from orchestrator.grading.app import AppFailed, BuiltApp, RunningApp
from orchestrator.grading.visits import Logbook
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.task.criteria import Criterion
from orchestrator.task.steps import Step
from orchestrator.tracks.web.site import Built
from orchestrator.tree.entries import Changes, Tree


@dataclass
class Conduct:
    records: list[StepRecord] = field(default_factory=list)
    logs: list[str] = field(default_factory=list)
    touched: set[str] = field(default_factory=set)
    """Files that would be collected, and that building or using the app changed."""


@dataclass
class _Watched:
    built: Built
    rig: Rig
    tree: Tree
    conduct: Conduct
    log: str = ""
    seconds: float = 0

    @contextlib.asynccontextmanager
    async def fresh(self) -> AsyncIterator[RunningApp]:
        async with self.built.fresh() as server:
            yield server
            self.conduct.logs += [self.built.log, await server.logs()]
            after = await self.built.site.read_original(server.sandbox, self.rig.original.blobs)
        changes = Changes.between(self.tree, after)
        entries = changes.written | {path: self.tree[path] for path in changes.deleted}
        self.conduct.touched |= {path for path, entry in entries.items() if entry.kind != "folder"}


@dataclass(frozen=True)
class Prober:
    rig: Rig
    slots: asyncio.Semaphore
    """Held for each build and each visit."""

    @contextlib.asynccontextmanager
    async def built(self, changes: Changes, conduct: Conduct | None = None) -> AsyncIterator[BuiltApp]:
        async with contextlib.AsyncExitStack() as stack:
            async with self.slots:
                built = await stack.enter_async_context(self.rig.folder(changes).built())
            kept = {path: entry for path, entry in self.rig.original.tree.items() if path not in changes.deleted}
            yield _Watched(built, self.rig, kept | changes.written, conduct) if conduct else built

    async def visit(self, app: BuiltApp, steps: Sequence[Step], chances: int = 1) -> list[StepRecord]:
        """As in grading, a crash, a hang or a failed start gets one more try."""
        try:
            with scratch_folder() as folder:
                logbook = Logbook(self.rig.bench, self.rig.setup.camera.conditions, "", "", folder)
                async with self.slots:
                    records = await logbook.run(app, steps, "control")
        except (AppFailed, BrowserLost):
            if not chances:
                raise
        else:
            if not chances or records[-1].outcome not in ("crashed", "hung"):
                if isinstance(app, _Watched):
                    app.conduct.records += records
                return records
        return await self.visit(app, steps, chances - 1)

    async def failure(self, app: BuiltApp, criterion: Criterion) -> str | None:
        try:
            return rules.failure(await self.visit(app, rules.running_order(criterion.probe or ())))
        except AppFailed as error:
            return f"The app {error}"
        except BrowserLost:
            return "The page twice brought the browser down"

    async def failures(self, app: BuiltApp, criteria: Sequence[Criterion]) -> dict[str, str | None]:
        async with asyncio.TaskGroup() as group:
            runs = {one.id: group.create_task(self.failure(app, one)) for one in criteria}
        return {name: run.result() for name, run in runs.items()}
