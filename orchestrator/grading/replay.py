"""Takes the steps behind stored verdicts again, with no model."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from orchestrator.browser.chromium import BrowserLost
from orchestrator.browser.records import Version
from orchestrator.bundle.records import Verdict
from orchestrator.formats import Model
from orchestrator.grading.app import App, AppFailed, BuiltApp
from orchestrator.grading.audit import recorded_steps
from orchestrator.grading.method import Bench
from orchestrator.grading.rounds import RoundSettings
from orchestrator.grading.rules import went_well
from orchestrator.grading.trails import Trail
from orchestrator.grading.visits import Logbook
from orchestrator.task.steps import Step


class Replayed(Model):
    id: str
    verdict: str | None
    matches: bool
    steps: int
    detail: str
    by_eye: bool
    """Its steps can be taken again, but only someone who looks can say whether the verdict still holds."""


@dataclass(frozen=True)
class Replay:
    bench: Bench[App]
    settings: RoundSettings
    on: Version
    folder: Path

    async def run(self, subject: App, verdicts: Sequence[Verdict], refused: str | None) -> list[Replayed]:
        async with contextlib.AsyncExitStack() as stack:
            try:
                if refused:
                    raise AppFailed(f"was not taken: {refused}")
                self.bench.progress.activity("building the app")
                app = await stack.enter_async_context(subject.built())
            except AppFailed as error:
                return [_replayed(verdict, verdict.log is not None, 0, f"the app {error}") for verdict in verdicts]
            slots = asyncio.Semaphore(self.settings.parallel)
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._one(app, verdict, slots)) for verdict in verdicts]
        return [task.result() for task in tasks]

    async def _one(self, app: BuiltApp, verdict: Verdict, slots: asyncio.Semaphore) -> Replayed:
        name = verdict.criterion
        logbook = Logbook(self.bench, self.settings.browser, name, verdict.submission, self.folder / name)
        async with slots:
            self.bench.progress.activity(name)
            try:
                matches, detail = await self._compare(app, verdict, logbook)
            except (AppFailed, BrowserLost) as error:
                matches, detail = verdict.log is not None, f"{'the app ' * isinstance(error, AppFailed)}{error}"
        return _replayed(verdict, matches, len(logbook.records), detail)

    async def _compare(self, app: BuiltApp, verdict: Verdict, logbook: Logbook) -> tuple[bool, str]:
        trails = Trail.to(verdict.steps, recorded_steps(self.bench.bundle, verdict.criterion))
        if not trails:
            [opening] = await logbook.run(app, [Step(goto=self.bench.task.spec.first_page)], "replay", self.on)
            return not went_well(opening), "the app renders now" if went_well(opening) else opening.detail
        for trail in trails:
            again = await logbook.run(app, trail.steps, "replay", self.on, trail.has_strayed)
            if difference := trail.first_difference(again):
                return False, str(difference)
        return True, "every outcome is the same"


def _replayed(verdict: Verdict, matches: bool, steps: int, detail: str) -> Replayed:
    by_eye = "by-eye" in verdict.marks
    return Replayed(
        id=verdict.criterion, verdict=verdict.verdict, matches=matches, steps=steps, detail=detail, by_eye=by_eye
    )
