"""Grading by probes: each criterion's steps, run against a fresh app in a fresh profile."""

import asyncio
import contextlib
import shutil
import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field

from orchestrator.browser.chromium import BrowserLost, Visit
from orchestrator.browser.records import Conditions, StepRecord
from orchestrator.browser.session import Recording
from orchestrator.bundle.folder import Bundle, append_record, write_record
from orchestrator.bundle.records import Facts, Submission, Verdict
from orchestrator.capped import last_lines
from orchestrator.errors import BadInput, Fault
from orchestrator.formats import Model, read_yaml
from orchestrator.grading import audit, rules
from orchestrator.grading.app import App, AppFailed, BuiltApp
from orchestrator.grading.method import Bench, WithSettings
from orchestrator.locations import Checked
from orchestrator.task.criteria import Criterion
from orchestrator.task.folder import Task
from orchestrator.task.lint import scripts_with_crlf
from orchestrator.task.steps import Step


class ProbeSettings(Model):
    parallel: int = Field(ge=1, le=16)
    browser: Conditions


class Probes:
    needs = "app"

    def __init__(self, verifier: Path) -> None:
        self.settings = read_yaml(verifier, WithSettings[ProbeSettings]).settings

    def check(self, task: Task) -> None:
        if bare := [criterion.id for criterion in task.criteria if not criterion.probe]:
            raise BadInput(
                f"{task.folder / 'hidden' / 'criteria.yaml'}: no probe for {', '.join(bare)}. "
                "With no judge, grading is by probes alone, so add one to each."
            )

    async def prepare(self, bench: Bench[App]) -> None:
        checked = Checked("renders", bench.original.identity, (await (await bench.browser()).image()).id)
        if not checked:
            bench.progress.say("Checking that the app builds, starts and renders before any edit. This happens once.")
            await _prove_original(bench, self.settings.browser)
            checked.remember()

    async def grade(
        self, bench: Bench[App], submission: Submission, subject: App, criteria: Sequence[Criterion]
    ) -> Facts:
        browser = await bench.browser()
        grading = _Grading(bench, self.settings, submission.digest)
        async with asyncio.TaskGroup() as group:
            # It warms up while the app builds.
            group.create_task(browser.start())
            seconds = await grading.run(submission, subject, criteria)
        conditions = self.settings.browser.model_dump(mode="json", include={"clock", "timezone", "locale", "seed"})
        viewport = bench.task.spec.viewport
        return Facts(
            versions=await browser.versions(),
            images={"browser": (await browser.image()).id},
            seconds=seconds,
            peak_mb=await browser.peak_mb(),
            conditions={name: str(value) for name, value in conditions.items()}
            | {"viewport": f"{viewport.width}x{viewport.height}"},
        )

    def audit(self, bundle: Bundle, criterion: Criterion, verdict: Verdict) -> str | None:
        cited = audit.cited_steps(bundle, verdict)
        if missing := audit.missing_evidence(bundle, criterion, verdict, cited):
            return missing
        probe = rules.running_order(criterion.probe or ())
        if [record.step for record in cited] != probe[: len(cited)]:
            return "its steps are not the criterion's probe"
        passed = len(cited) == len(probe) and rules.failure(cited) is None
        unexplained = not passed and not verdict.log and rules.failure(cited) is None
        if unexplained or (verdict.verdict, verdict.value) != (("pass", 1) if passed else ("fail", 0)):
            return "it is not what its recorded steps show"
        return None

    def score(self, verdicts: Sequence[Verdict]) -> float:
        return statistics.fmean(verdict.value for verdict in verdicts)


async def _visit(
    bench: Bench[App], conditions: Conditions, app: BuiltApp, steps: Sequence[Step], recording: Recording
) -> list[StepRecord]:
    """Takes the steps up to the first that fails."""
    browser, records = await bench.browser(), []
    recording.folder.mkdir(parents=True, exist_ok=True)
    async with app.fresh() as running:
        visit = Visit(running.ports, bench.task.spec.viewport, conditions, recording, bench.task.file)
        try:
            async with browser.session(visit) as session:
                for step in steps:
                    records.append(await session.perform(step))
                    append_record(recording.folder / "steps.jsonl", records[-1])
                    if not rules.went_well(records[-1]):
                        break
        finally:
            (recording.folder / "app.log").write_text(running.logs(), encoding="utf-8")
    if records[-1].outcome == "hung":
        await browser.check_health()
    return records


async def _prove_original(bench: Bench[App], conditions: Conditions) -> None:
    """Raises unless the app works before any edit. Only then can a submission be blamed for breaking it."""
    try:
        async with bench.original.built() as app:
            with tempfile.TemporaryDirectory(prefix="orchestrate-") as folder:
                records = await _visit(bench, conditions, app, [Step(goto="/")], Recording("", "", Path(folder)))
        if not rules.went_well(records[0]):
            raise AppFailed(f"does not render: {records[0].detail}")
    except BrowserLost as error:
        raise Fault("browser", f"Even on the original app, {error}.", temporary=True) from error
    except AppFailed as error:
        scripts = scripts_with_crlf(bench.task)
        hint = f"\nThese scripts have Windows line endings; save them with LF: {', '.join(scripts)}" if scripts else ""
        message = f"The task is broken: before any edit, its app {error}.{hint}\n{last_lines(error.log)}"
        raise Fault("task", message.strip()) from error


@dataclass
class _Grading:
    bench: Bench[App]
    settings: ProbeSettings
    submission: str
    original_works: bool = False
    proving: asyncio.Lock = field(default_factory=asyncio.Lock)
    has_started: bool = False
    start_failure: AppFailed | None = None

    async def run(self, submission: Submission, subject: App, criteria: Sequence[Criterion]) -> dict[str, float]:
        bundle = self.bench.bundle
        async with contextlib.AsyncExitStack() as stack:
            try:
                if submission.refused:
                    raise AppFailed(f"was not taken: {submission.refused}")
                self.bench.progress.activity("building the app")
                app = await stack.enter_async_context(subject.built())
            except AppFailed as error:
                bundle.build_log.write_text(f"{error.log}\nThe submission {error}.\n".lstrip(), encoding="utf-8")
                for criterion in criteria:
                    await self._broken(criterion, f"The submission {error}", bundle.build_log)
                return {}
            bundle.build_log.write_text(app.log, encoding="utf-8")
            await self._grade_all(app, criteria)
            return {"build": app.seconds}

    async def _grade_all(self, app: BuiltApp, criteria: Sequence[Criterion]) -> None:
        waiting, doubtful = list(criteria), []

        async def lane() -> None:
            while waiting:
                criterion = waiting.pop(0)
                if not await self._decide(app, criterion, last_try=False):
                    doubtful.append(criterion)

        async with asyncio.TaskGroup() as group:
            for _ in range(self.settings.parallel):
                group.create_task(lane())
        # One at a time, so that a second crash, hang or slow start cannot be a neighbour's doing.
        self.start_failure = None
        for criterion in doubtful:
            folder = self.bench.bundle.evidence(criterion.id)
            earlier = list(folder.iterdir())
            (folder / "first-try").mkdir()
            for path in earlier:
                shutil.move(path, folder / "first-try")
            await self._decide(app, criterion, last_try=True)

    async def _decide(self, app: BuiltApp, criterion: Criterion, last_try: bool) -> bool:
        """Whether there is a verdict now. After a first crash, hang or failed start there is none."""
        self.bench.progress.activity(criterion.id)
        folder = self.bench.bundle.evidence(criterion.id)
        log, recording = folder / "app.log", Recording(criterion.id, self.submission, folder)
        try:
            if self.start_failure and not self.has_started:
                raise self.start_failure
            steps = rules.running_order(criterion.probe or ())
            records = await _visit(self.bench, self.settings.browser, app, steps, recording)
        except AppFailed as error:
            self.start_failure = error
            folder.mkdir(parents=True, exist_ok=True)
            log.write_text(error.log, encoding="utf-8")
            if last_try:
                await self._broken(criterion, f"The submission {error}", log)
            return last_try
        except BrowserLost:
            if last_try:
                await self._broken(criterion, "The page twice brought the browser down", log)
            return last_try
        self.has_started = True
        last, reason = records[-1], rules.failure(records)
        if last.outcome in ("crashed", "hung") and not last_try:
            return False
        if reason and (last.screenshot is None or not any(one.step.goto and rules.went_well(one) for one in records)):
            await self._broken(criterion, reason, log, records)
        else:
            self._write(criterion, reason, records)
        return True

    async def _broken(self, criterion: Criterion, reason: str, log: Path, records: Sequence[StepRecord] = ()) -> None:
        async with self.proving:
            if not self.original_works:
                self.bench.progress.activity("checking that the original app still works")
                await _prove_original(self.bench, self.settings.browser)
                self.original_works = True
        self._write(criterion, reason, records, self.bench.bundle.name_of(log))

    def _write(
        self, criterion: Criterion, failure: str | None, records: Sequence[StepRecord], log: str | None = None
    ) -> None:
        verdict = Verdict(
            criterion=criterion.id,
            submission=self.submission,
            verdict="fail" if failure else "pass",
            value=0 if failure else 1,
            reason=f"{failure}." if failure else f"All {len(records)} steps held.",
            steps=tuple(record.number for record in records),
            log=log,
        )
        write_record(self.bench.bundle.verdict(criterion.id), verdict)
