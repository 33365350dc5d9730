"""Runs another package's method under our rules: we take and record the steps, and its decision must repeat."""

import asyncio
import contextlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import JsonValue, ValidationError

from orchestrator import locations
from orchestrator.bundle.folder import Bundle, write_record
from orchestrator.bundle.records import Facts, Submission, Verdict
from orchestrator.errors import BadInput, Fault
from orchestrator.formats import Format, Model, explain, read_yaml
from orchestrator.grading import audit, rules
from orchestrator.grading.app import App, BuiltApp
from orchestrator.grading.exhibit import Exhibit, Remark, app_logs
from orchestrator.grading.method import Bench, VerifierSpec, WithSettings
from orchestrator.grading.plugins import contract
from orchestrator.grading.probes import Probes
from orchestrator.grading.rounds import Round
from orchestrator.grading.visits import Logbook
from orchestrator.task.criteria import Criterion
from orchestrator.task.folder import Task
from orchestrator.task.steps import Step


class Measured(Model):
    """measured.json."""

    format: Format = 1
    measured: JsonValue


class Plugged(Probes):
    def __init__(self, kind: type[contract.Method], package: str, verifier: Path) -> None:
        super().__init__(locations.find("verifier", "probes") / "verifier.yaml")
        self.package, spec = package, read_yaml(verifier, VerifierSpec)
        if spec.judged:
            raise BadInput(f"{verifier}: judged: a method from a package has no judge of ours. Remove the key.")
        try:
            # Read as part of the file, a wrong setting is named with its line.
            self._own: contract.Method = (
                read_yaml(verifier, WithSettings[kind]).settings if spec.settings else kind()  # type: ignore[valid-type]
            )
        except ValidationError as error:
            raise BadInput(explain(error, kind, f"{verifier}: settings")) from error

    def check(self, task: Task) -> None:
        try:
            for criterion in task.criteria:
                self._actions(criterion)
        except Fault as fault:
            raise BadInput(f"{task.folder}: {fault}") from fault

    async def grade(
        self, bench: Bench[App], submission: Submission, subject: App, criteria: Sequence[Criterion]
    ) -> Facts:
        bundle, parallel, as_written = bench.bundle, self.settings.parallel, {one.id: one for one in criteria}

        async def decide(probed: Criterion, app: BuiltApp, logbook: Logbook) -> Verdict:
            criterion = as_written[probed.id]
            asked = contract.public_criterion(criterion), contract.public_steps(bundle, criterion.id)
            with self._blamed("measure", criterion):
                measured = Measured(measured=await asyncio.to_thread(self._own.measure, *asked))
            write_record(_measured(bundle, criterion), measured)
            return self._decided(bundle, criterion, logbook.submission)

        probed = [one.model_copy(update={"probe": self._actions(one)}) for one in criteria]
        grading = Round(bench, self.settings, submission, decide, asyncio.Semaphore(parallel))
        return await grading.run(subject, probed, parallel) | Facts(versions={"method": self.package})

    def audit(self, bundle: Bundle, criterion: Criterion, verdict: Verdict) -> str | None:
        cited = audit.cited_steps(bundle, verdict)
        if missing := audit.missing_render(bundle, criterion, verdict, cited):
            return missing
        if verdict.log:
            return "a log can stand in for a render only at the value 0" if verdict.value else None
        try:
            actions, due = self._actions(criterion), self._decided(bundle, criterion, verdict.submission)
        except Fault as fault:
            return str(fault).removesuffix(".")
        is_whole = len(cited) == len(actions) or not rules.went_well(cited[-1])
        if [record.step for record in cited] != actions[: len(cited)] or not is_whole:
            return f"its steps are not those that {self.package} asks for"
        return None if verdict.decides_as(due) else f"it is not what {self.package} makes of its records"

    def exhibit(self, bundle: Bundle, criterion: Criterion, verdict: Verdict | None) -> Exhibit:
        record = bundle.read_if_there(_measured(bundle, criterion), Measured)
        facts = {"Measured": json.dumps(record.measured)[:4000]} if record and record.measured is not None else {}
        remarks = [Remark(self.package, verdict.verdict, verdict.reason, facts=facts)] if verdict else []
        steps = audit.recorded_steps(bundle, criterion.id)
        return Exhibit(remarks, steps, logs=app_logs(bundle, criterion.id, verdict))

    def _actions(self, criterion: Criterion) -> list[Step]:
        with self._blamed("actions", criterion):
            steps = [Step.model_validate(one) for one in self._own.actions(contract.public_criterion(criterion))]
        return rules.running_order(steps)

    def _decided(self, bundle: Bundle, criterion: Criterion, submission: str) -> Verdict:
        steps, record = contract.public_steps(bundle, criterion.id), bundle.read(_measured(bundle, criterion), Measured)
        with self._blamed("decide", criterion):
            found = self._own.decide(contract.public_criterion(criterion), steps, record.measured)
            if found.passed is not None and found.passed != (found.value == 1):
                raise ValueError(f"a pass has the value 1 and a failure less, but it gave {found}")
            return Verdict(
                criterion=criterion.id,
                submission=submission,
                verdict=None if found.passed is None else "pass" if found.passed else "fail",
                value=found.value,
                reason=found.reason,
                steps=tuple(step.number for step in steps),
            )

    @contextlib.contextmanager
    def _blamed(self, function: str, criterion: Criterion) -> Iterator[None]:
        """What goes wrong in the package is never the submission's failure."""
        try:
            yield
        except Exception as error:
            problem = f"{type(error).__name__}: {' '.join(str(error).split())[:500]}"
            raise Fault("judge", f'{function} of {self.package} failed on "{criterion.id}" ({problem}).') from error


def _measured(bundle: Bundle, criterion: Criterion) -> Path:
    return bundle.evidence(criterion.id) / "measured.json"
