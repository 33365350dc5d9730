"""One round of grading in the browser: build, run each probe, and blame the submission only for what is its own."""

import asyncio
import contextlib
import shutil
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field

from orchestrator.browser.chromium import BrowserLost
from orchestrator.browser.records import Conditions, StepRecord
from orchestrator.bundle.folder import write_record, write_whole
from orchestrator.bundle.records import Facts, Submission, Verdict
from orchestrator.capped import last_lines
from orchestrator.errors import Fault
from orchestrator.formats import Model
from orchestrator.grading import rules
from orchestrator.grading.app import App, AppFailed, BuiltApp
from orchestrator.grading.method import Bench
from orchestrator.grading.visits import Logbook
from orchestrator.locations import Checked
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.task.criteria import Criterion
from orchestrator.task.lint import scripts_with_crlf
from orchestrator.task.steps import Step

Decide = Callable[[Criterion, BuiltApp, Logbook], Awaitable[Verdict | None]]
"""Called once the criterion's probe, if it has one, is in the logbook. None leaves the criterion undecided."""


class RoundSettings(Model):
    parallel: int = Field(ge=1, le=16)
    browser: Conditions


_PATIENCE = {"wait_seconds", "hang_seconds"}


async def check_original(bench: Bench[App], conditions: Conditions) -> None:
    """Also leaves a picture of its front page in the bundle."""
    seen_under = bench.task.spec.viewport.model_dump_json(), conditions.model_dump_json(exclude=_PATIENCE)
    checked = Checked("renders", bench.original.identity, (await (await bench.browser()).image()).id, *seen_under)
    if not checked:
        bench.progress.say("Checking that the app builds, starts and renders before any edit. This happens once.")
        checked.remember(await _prove_original(bench, conditions))
    write_whole(bench.bundle.before, checked.proof)


def broken_task(bench: Bench[App], error: AppFailed) -> Fault:
    scripts = scripts_with_crlf(bench.task)
    hint = f"\nThese scripts have Windows line endings; save them with LF: {', '.join(scripts)}" if scripts else ""
    message = f"The task is broken: before any edit, its app {error}.{hint}\n{last_lines(error.log)}"
    return Fault("task", message.strip())


async def _prove_original(bench: Bench[App], conditions: Conditions) -> bytes:
    """A screenshot, or an error unless the app works before any edit. Only then can a submission be blamed."""
    try:
        async with bench.original.built() as app:
            with scratch_folder() as folder:
                logbook = Logbook(bench, conditions, "", "", folder)
                records = await logbook.run(app, [Step(goto="/")], "control", "original")
                if not (rules.went_well(records[0]) and records[0].screenshot):
                    raise AppFailed(f"does not render: {records[0].detail}")
                return (folder / records[0].screenshot).read_bytes()
    except BrowserLost as error:
        raise Fault("browser", f"Even on the original app, {error}.", temporary=True) from error
    except AppFailed as error:
        raise broken_task(bench, error) from error


@dataclass
class Round:
    bench: Bench[App]
    settings: RoundSettings
    submission: Submission
    decide: Decide
    slots: asyncio.Semaphore
    """Held during each scripted visit."""
    _original_works: bool = False
    _proving: asyncio.Lock = field(default_factory=asyncio.Lock)
    _logbooks: list[Logbook] = field(default_factory=list)
    _start_failure: AppFailed | None = None

    async def run(self, subject: App, criteria: Sequence[Criterion], lanes: int) -> Facts:
        browser = await self.bench.browser()
        async with asyncio.TaskGroup() as group:
            # It warms up while the app builds.
            group.create_task(browser.start())
            seconds = await self._build_and_grade(subject, criteria, lanes)
        conditions = self.settings.browser.model_dump(mode="json", include={"clock", "timezone", "locale", "seed"})
        viewport = self.bench.task.spec.viewport
        return Facts(
            versions=await browser.versions(),
            images={"browser": (await browser.image()).id},
            seconds=seconds,
            peak_mb=await browser.peak_mb(),
            conditions={name: str(value) for name, value in conditions.items()}
            | {"viewport": f"{viewport.width}x{viewport.height}"},
        )

    async def _build_and_grade(self, subject: App, criteria: Sequence[Criterion], lanes: int) -> dict[str, float]:
        bundle = self.bench.bundle
        async with contextlib.AsyncExitStack() as stack:
            try:
                if self.submission.refused:
                    raise AppFailed(f"was not taken: {self.submission.refused}")
                self.bench.progress.activity("building the app")
                app = await stack.enter_async_context(subject.built())
            except AppFailed as error:
                bundle.build_log.write_text(f"{error.log}\nThe submission {error}.\n".lstrip(), encoding="utf-8")
                for criterion in criteria:
                    await self._broken(criterion, f"The submission {error}", bundle.build_log)
                return {}
            bundle.build_log.write_text(app.log, encoding="utf-8")
            await self._grade_all(app, criteria, lanes)
            return {"build": app.seconds}

    async def _grade_all(self, app: BuiltApp, criteria: Sequence[Criterion], lanes: int) -> None:
        waiting, doubtful = list(criteria), []

        async def lane() -> None:
            while waiting:
                criterion = waiting.pop(0)
                if not await self._grade(app, criterion, last_try=False):
                    doubtful.append(criterion)

        async with asyncio.TaskGroup() as group:
            for _ in range(lanes):
                group.create_task(lane())
        # One at a time, so that a second crash, hang or slow start cannot be a neighbour's doing.
        self._start_failure = None
        for criterion in doubtful:
            folder = self.bench.bundle.evidence(criterion.id)
            earlier = list(folder.iterdir())
            (folder / "first-try").mkdir()
            for path in earlier:
                shutil.move(path, folder / "first-try")
            await self._grade(app, criterion, last_try=True)

    async def _grade(self, app: BuiltApp, criterion: Criterion, last_try: bool) -> bool:
        """False after a first crash, hang or failed start, which is worth one more try."""
        self.bench.progress.activity(criterion.id)
        folder = self.bench.bundle.evidence(criterion.id)
        folder.mkdir(parents=True, exist_ok=True)
        log, records = folder / "app.log", list[StepRecord]()
        logbook = Logbook(self.bench, self.settings.browser, criterion.id, self.submission.digest, folder)
        self._logbooks.append(logbook)
        try:
            if self._start_failure and not any(one.records for one in self._logbooks):
                raise self._start_failure
            if criterion.probe:
                async with self.slots:
                    records = await logbook.run(app, rules.running_order(criterion.probe), "probe")
                if records[-1].outcome in ("crashed", "hung") and not last_try:
                    return False
            if not (reason := _nothing_to_see(records)):
                if verdict := await self.decide(criterion, app, logbook):
                    write_record(self.bench.bundle.verdict(criterion.id), verdict)
                return True
        except AppFailed as error:
            self._start_failure, reason, records = error, f"The submission {error}", []
            log.write_text(error.log, encoding="utf-8")
        except BrowserLost:
            reason, records = "The page twice brought the browser down", []
            log.touch()
        if records or last_try:
            await self._broken(criterion, reason, log, records)
        return bool(records) or last_try

    async def _broken(self, criterion: Criterion, reason: str, log: Path, records: Sequence[StepRecord] = ()) -> None:
        async with self._proving:
            if not self._original_works:
                self.bench.progress.activity("checking that the original app still works")
                await _prove_original(self.bench, self.settings.browser)
                self._original_works = True
        verdict = Verdict(
            criterion=criterion.id,
            submission=self.submission.digest,
            verdict="fail",
            value=0,
            reason=f"{reason}.",
            steps=tuple(record.number for record in records),
            log=self.bench.bundle.name_of(log),
        )
        write_record(self.bench.bundle.verdict(criterion.id), verdict)


def _nothing_to_see(records: Sequence[StepRecord]) -> str | None:
    """Why the probe failed, if it left no render that a verdict could cite."""
    rendered = any(one.step.goto and rules.went_well(one) for one in records)
    return rules.failure(records) if records and (records[-1].screenshot is None or not rendered) else None
