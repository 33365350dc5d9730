"""The admission gate. Each part runs only if those before it leave something worth checking."""

import asyncio
import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from orchestrator.authoring.checking.canvas import lint_canvas
from orchestrator.authoring.checking.command import ScoreCheck, lint_command
from orchestrator.authoring.checking.design import lint_design
from orchestrator.authoring.checking.findings import Check, Finding, Mutant, Report, ok, refusal, some, warning
from orchestrator.authoring.checking.leaks import check_image
from orchestrator.authoring.checking.lint import lint
from orchestrator.authoring.checking.mutants import Reverted, mutants_of
from orchestrator.authoring.checking.outside import check_outside
from orchestrator.authoring.checking.pattern import lint_pattern
from orchestrator.authoring.checking.probing import Conduct, Prober
from orchestrator.authoring.rig import rigged
from orchestrator.browser.chromium import BrowserLost
from orchestrator.bundle.records import Result
from orchestrator.errors import Fault, as_fault
from orchestrator.grading.app import AppFailed, BuiltApp
from orchestrator.grading.rounds import broken_task, check_original
from orchestrator.grading.rules import failure
from orchestrator.task.criteria import Criterion
from orchestrator.task.folder import Task
from orchestrator.task.samples import Sample, load_samples
from orchestrator.task.steps import Expect, Step
from orchestrator.tree.entries import Changes
from orchestrator.trial.plan import HandedIn
from orchestrator.trial.planning import Order, plan_trial
from orchestrator.trial.run import run_trial
from orchestrator.trial.worker import Worker

ORIGINAL = ""
_LINTS = {"vista": lint_design, "canvas": lint_canvas, "pattern": lint_pattern}
# Nothing matches this, and an absence fails on a blank page.
_NOT_BLANK = Step(expect=Expect(css=":not(*)", shown=False))


@dataclass(frozen=True)
class Terms:
    order: Order
    """Names the judges."""
    tries: int
    repeats: int
    wants_mutants: bool
    slots: asyncio.Semaphore


def linted(task: Task) -> Report:
    read = _LINTS.get(task.spec.track, lint if task.spec.app else lint_command)
    return _report(task, read(task, load_samples(task)), is_whole=False)


def _report(task: Task, findings: list[Finding], is_whole: bool, mutants: tuple[Mutant, ...] = ()) -> Report:
    levels = {finding.level for finding in findings}
    admitted = False if "refusal" in levels else True if is_whole and "error" not in levels else None
    return Report(task=task.spec.id, folder=str(task.folder), admitted=admitted, findings=findings, mutants=mutants)


async def admit(task: Task, terms: Terms, worker: Worker) -> Report:
    report = await asyncio.to_thread(linted, task)
    if report.admitted is False:
        return report
    check = _Check(task, load_samples(task), terms, worker, list(report.findings))
    try:
        is_probed = worker.catalogue.tracks[task.spec.track].verifier == "probes"
        if is_probed and task.spec.app and not task.spec.app.is_composed:
            async with rigged(str(task.folder), worker) as rig:
                await check.run(Prober(rig, terms.slots))
        else:
            gate = ScoreCheck(task, check.samples, worker, terms.order, terms.tries, terms.repeats)
            async for finding in gate.findings():
                check.findings.append(finding)
    except (Fault, OSError, ExceptionGroup) as error:
        if not (fault := as_fault(error)):
            raise
        broken = Finding(check="engine", level="error", message=str(fault))
        check.findings.append(
            refusal("app" if task.spec.app else "original", str(fault)) if fault.cause == "task" else broken
        )
    return _report(task, check.findings, True, tuple(check.mutants))


@dataclass
class _Check:
    task: Task
    samples: Mapping[str, Sample]
    terms: Terms
    worker: Worker
    findings: list[Finding]
    mutants: list[Mutant] = field(default_factory=list)

    @property
    def probed(self) -> list[Criterion]:
        return [criterion for criterion in self.task.criteria if criterion.probe]

    def _doing(self, what: str) -> None:
        self.worker.progress.activity(f"{self.task.spec.id}: {what}")

    def _note(self, check: Check, problems: list[Finding], otherwise: str) -> None:
        self.findings += problems or [ok(check, otherwise)]

    async def run(self, prober: Prober) -> None:
        rig, conduct = prober.rig, Conduct()
        versions = {name: rig.changes_in(HandedIn(kind="sample", path=name)) for name in self.samples}
        correct = {name: versions[name] for name, sample in self.samples.items() if not sample.spec.fails}
        if idle := [name for name, changes in versions.items() if not (changes.written or changes.deleted)]:
            fix = "Put the changed files in its files/ folder, by their paths in the app."
            self.findings.append(warning("samples", f"These change nothing that is collected: {some(idle)}. {fix}"))
        await check_original(rig.bench, rig.setup.camera.conditions)
        self._doing("searching the image")
        self.findings += await check_image(rig, correct)
        results = await self._grade_all()
        unsteady = []
        for name, changes in {ORIGINAL: Changes(), **versions}.items():
            is_watched = name == ORIGINAL or name in correct
            unsteady += await self._repeat(prober, name, changes, results.get(name), conduct if is_watched else None)
        if self.terms.repeats > 1 and results and self.probed:
            self._note("repeats", unsteady, f"Every probe gave the same verdict in {self.terms.repeats} runs.")
        self.findings += check_outside(conduct.records, conduct.logs, rig.setup.site.app)
        fix = "Add them to app.ignore, or an agent's own test data will be part of its submission."
        touched = [refusal("ignore", f"Building and using the app changes {some(sorted(conduct.touched))}. {fix}")]
        self._note("ignore", touched * bool(conduct.touched), "Building and using it changes only ignored paths.")
        is_sound = not any(one.level == "refusal" and one.check in ("samples", "repeats") for one in self.findings)
        if self.terms.wants_mutants and correct and self.probed and is_sound:
            await self._mutate(prober, *next(iter(correct.items())))

    async def _grade_all(self) -> dict[str, Result]:
        """The first run of each version is a real trial, so that its bundle explains any surprise."""
        order = replace(self.terms.order, task=str(self.task.folder))
        if order.judge == "none" and (bare := [one.id for one in self.task.criteria if not one.probe]):
            fix = "Add a probe, or name a judge with --judge."
            self.findings.append(warning("original", f"These have no probe, and were not checked: {some(bare)}. {fix}"))
            if not self.probed:
                return {}
            order = replace(order, criteria=tuple(one.id for one in self.probed))
        results, wrong = {}, dict[Check, list[Finding]](original=[], samples=[])
        for name in (ORIGINAL, *self.samples):
            self._doing(f"grading {name or 'the original'}")
            plan = plan_trial(replace(order, sample=name) if name else replace(order, harness="noop"), self.worker)
            finished = await run_trial(plan, self.worker, self.terms.tries)
            result = results[name] = finished.result
            if result.status != "scored":
                raise Fault("judge" if result.cause in (None, "audit") else result.cause, result.message or "")
            wrong["samples" if name else "original"] += self._surprises(name, result, finished.bundle)
        checked, every = len(results[ORIGINAL].criteria), len(self.task.criteria)
        scope = f" That covers {checked} of the {every} criteria." * (checked < every)
        expected = "The original fails each new criterion, and passes each keeps one."
        self._note("original", wrong["original"], expected + scope)
        if self.samples:
            self._note("samples", wrong["samples"], f"Each sample gets its verdicts ({len(self.samples)}).{scope}")
        return results

    def _surprises(self, name: str, result: Result, bundle: Path) -> list[Finding]:
        fails = self.samples[name].spec.fails if name else [one.id for one in self.task.criteria if not one.keeps]
        findings = []
        for one in (one for one in result.criteria if (one.verdict == "pass") == (one.id in fails)):
            if name and one.verdict == "pass":
                message = f"{name} should fail {one.id}, and passes it. Tighten the probe, or correct its sample.yaml."
            elif name:
                message = f"{name} should pass {one.id}, and fails it. {one.reason}"
            elif one.verdict == "pass":
                message = f"The original already passes {one.id}. Tighten the probe, or say keeps: true."
            else:
                message = f"The original fails {one.id}, which is keeps. {one.reason}"
            findings.append(refusal("samples" if name else "original", message, str(bundle)))
        return findings

    async def _repeat(
        self, prober: Prober, name: str, changes: Changes, first: Result | None, conduct: Conduct | None
    ) -> list[Finding]:
        runs = max(self.terms.repeats - 1, conduct is not None)
        outcomes: list[dict[str, str | None]] = []
        self._doing(f"repeating {name or 'the original'}")
        try:
            async with prober.built(changes, conduct) if runs else contextlib.nullcontext() as app:
                if app and name == ORIGINAL:
                    await self._look_at(prober, app)
                outcomes = [await prober.failures(app, self.probed) for _ in range(runs) if app]
        except AppFailed as error:
            if name == ORIGINAL:
                raise broken_task(prober.rig.bench, error) from error
            outcomes = [{one.id: f"The app {error}" for one in self.probed}]
        findings = []
        for one in first.criteria if first else ():
            reasons = [outcome[one.id] for outcome in outcomes if one.id in outcome]
            if others := [reason for reason in reasons if (reason is None) != ((one.probe or one.verdict) == "pass")]:
                what = f"{one.id} both passes and fails on {name or 'the original'}"
                findings.append(refusal("repeats", f"{what}. {(others[0] or one.reason or '').rstrip('.')}."))
        return findings

    async def _look_at(self, prober: Prober, app: BuiltApp) -> None:
        for page in dict.fromkeys(("/", self.task.spec.first_page)):
            try:
                records = await prober.visit(app, [Step(goto=page), _NOT_BLANK])
            except BrowserLost as error:
                raise Fault("browser", f"Even on the original app, {error}.", temporary=True) from error
            is_missing = records[0].detail.startswith("the app answered 4") and page == self.task.spec.first_page
            if is_missing or failure(records[:1]) or records[-1].outcome != "ok":
                why = records[0].detail if is_missing or len(records) == 1 else "it shows nothing"
                errors = "".join(f"\n  {error}" for record in records for error in record.console_errors[:3])
                return self.findings.append(refusal("app", f"The page {page} does not render: {why}.{errors}"))
        return self.findings.append(ok("app", "It builds, starts and renders."))

    async def _mutate(self, prober: Prober, sample: str, changes: Changes) -> None:
        reverted, catchers = list(mutants_of(prober.rig.original, changes)), dict[str, str]()
        waiting = list(reverted)

        async def lane() -> None:
            while waiting:
                self._doing(f"mutant {len(reverted) - len(waiting) + 1} of {len(reverted)}")
                self.mutants.append(await self._try(prober, sample, waiting.pop(0), catchers))

        async with asyncio.TaskGroup() as group:
            for _ in range(4):
                group.create_task(lane())
        self.mutants.sort(key=lambda one: (one.path, one.line or 0))
        for one in (one for one in self.mutants if one.outcome == "survived"):
            where = f"{one.path}:{one.line}" if one.line else one.path
            self.findings.append(warning("mutants", f"No probe needs {where} of {sample}:\n{one.hunk}"))
        caught, broke = (sum(one.outcome == outcome for one in self.mutants) for outcome in ("caught", "broke"))
        self.findings.append(ok("mutants", f"Of {len(reverted)}, probes caught {caught}, and {broke} did not build."))

    async def _try(self, prober: Prober, sample: str, reverted: Reverted, catchers: dict[str, str]) -> Mutant:
        mutant = Mutant(sample=sample, path=reverted.path, line=reverted.line, hunk=reverted.hunk, outcome="survived")
        # What caught the file's last mutant is the likeliest to catch this one.
        likeliest = sorted(self.probed, key=lambda one: (one.id != catchers.get(reverted.path), one.keeps))
        try:
            async with prober.built(reverted.changes) as app:
                for criterion in likeliest:
                    if await prober.failure(app, criterion):
                        catchers[reverted.path] = criterion.id
                        return mutant.model_copy(update={"outcome": "caught", "criterion": criterion.id})
        except AppFailed:
            return mutant.model_copy(update={"outcome": "broke"})
        return mutant
