"""The admission gate for a task with no probes: the original must miss the full reward, and the solution get it."""

from collections.abc import AsyncIterator, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from orchestrator.authoring.checking.findings import Check, Finding, ok, refusal, some, warning
from orchestrator.authoring.checking.needs import LOOKS_REAL, wanting_network_or_root
from orchestrator.errors import Fault
from orchestrator.grading.command.running import LAUNCH
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.task.folder import Task
from orchestrator.task.samples import Sample
from orchestrator.task.test import SOLUTION, load_test
from orchestrator.tree.folders import Files, write_folder
from orchestrator.trial.planning import Order, plan_trial
from orchestrator.trial.run import Finished, run_trial
from orchestrator.trial.worker import Worker

_SOLVE = "hidden/solution/solve.sh"
# The shell harness takes files only in the work folder, where the solution's own must not stay.
_CARRIER = ".orchestrate-solution"
_RUN_SOLUTION = (
    f"cp -RP {_CARRIER}/. {SOLUTION} && rm -r {_CARRIER} && chmod +x {SOLUTION}/solve.sh"
    f" && sh -c '{LAUNCH}' {SOLUTION}/solve.sh </dev/null"
)


def _can_be_proven(task: Task, samples: Mapping[str, Sample]) -> bool:
    return (task.folder / _SOLVE).is_file() or any(not sample.spec.fails for sample in samples.values())


def lint_command(task: Task, samples: Mapping[str, Sample]) -> list[Finding]:
    findings = [
        warning("files", f"hidden/tests/{path} seems to need the network or root: {some(commands)}. {LOOKS_REAL}")
        for path, commands in wanting_network_or_root(load_test(task).files).items()
    ]
    if not _can_be_proven(task, samples):
        findings.append(warning("solution", f"Nothing shows that it can be solved. Add {_SOLVE}."))
    return findings or [ok("files", "The task's files are in order.")]


@dataclass(frozen=True)
class ScoreCheck:
    task: Task
    samples: Mapping[str, Sample]
    worker: Worker
    order: Order
    tries: int
    repeats: int

    async def findings(self) -> AsyncIterator[Finding]:
        with scratch_folder() as scratch:
            for check, name, order in self._versions(scratch / _CARRIER):
                self.worker.progress.activity(f"{self.task.spec.id}: grading {name}")
                runs = [await self._trial(order) for _ in range(self.repeats)]
                yield self._of_original(runs[0]) if check == "original" else self._of_work(check, name, order, runs[0])
                if other := next((run for run in runs if run.result.score != runs[0].result.score), None):
                    scores = f"{runs[0].result.score:g}, and then {other.result.score:g}"
                    is_decisive = other.result.solved != runs[0].result.solved
                    message = f"{name.capitalize()} scores {scores}. Make the test steady."
                    yield refusal("repeats", message, str(other.bundle)) if is_decisive else warning("repeats", message)

    def _versions(self, carrier: Path) -> Iterator[tuple[Check, str, Order]]:
        order = replace(self.order, task=str(self.task.folder))
        yield "original", "the original", replace(order, harness="noop")
        if (solve := self.task.folder / _SOLVE).is_file():
            write_folder(carrier, Files.of(solve.parent, self.worker.blobs).with_plain_text([solve.name]))
            yield (
                "solution",
                "the solution",
                replace(order, harness="shell", command=_RUN_SOLUTION, files=(str(carrier),)),
            )
        for name in self.samples:
            yield "samples", f"the sample {name}", replace(order, sample=name)

    async def _trial(self, order: Order) -> Finished:
        finished = await run_trial(plan_trial(order, self.worker), self.worker, self.tries)
        if (result := finished.result).status != "scored":
            raise Fault("judge" if result.cause in (None, "audit") else result.cause, result.message or "")
        return finished

    def _of_original(self, run: Finished) -> Finding:
        if run.result.solved:
            return refusal("original", "The original already gets the full reward. Tighten the test.", str(run.bundle))
        if "test-lacks-something" in run.result.flags and not _can_be_proven(self.task, self.samples):
            return refusal(
                "original", f"The test's output says it needs the network or root. {LOOKS_REAL}", str(run.bundle)
            )
        return ok("original", f"It can be graded, and the original scores {run.result.score:g}.")

    def _of_work(self, check: Check, name: str, order: Order, run: Finished) -> Finding:
        fails, result = self.samples[order.sample].spec.fails if order.sample else (), run.result
        if not (wrong := [one for one in result.criteria if (one.value == 1) == (one.id in fails)]):
            return ok(check, f"{name.capitalize()} gets {'its verdicts' if fails else 'the full reward'}.")
        lines = [
            f"{name.capitalize()} should {'fail' if wrong[0].id in fails else 'pass'} {wrong[0].id}. {wrong[0].reason}"
        ]
        if result.stopped not in (None, "finished"):
            lines.append(f"It did not finish: {result.stopped_detail}. See agent/stderr.log in the bundle.")
        if check == "solution":
            lines.append(f"It has no network or root, and only {self.task.spec.work_folder.workdir} reaches the test.")
        return refusal(check, "\n".join(lines), str(run.bundle))
