"""The method: one run of the test decides every criterion, each by the reward of its name."""

import contextlib
import statistics
from collections.abc import Sequence
from pathlib import Path

from orchestrator.bundle.folder import Bundle, write_record, write_whole
from orchestrator.bundle.records import Facts, Submission, Verdict
from orchestrator.errors import BadInput
from orchestrator.formats import Model, read_yaml
from orchestrator.grading.command.baseline import baseline_of
from orchestrator.grading.command.rewards import NoReward, Run, decide, rewards_of, share
from orchestrator.grading.command.running import Folder, Outcome, run_test
from orchestrator.grading.exhibit import Exhibit, Remark
from orchestrator.grading.method import Bench, WithSettings
from orchestrator.task.criteria import Criterion
from orchestrator.task.folder import Task
from orchestrator.task.test import load_test

RUN, LOG = "run.json", "test.log"
_CONDITIONS = {"test_network": "none", "test_isolation": "shares its container with the submitted code that it runs"}


class NoSettings(Model):
    pass


class Command:
    needs = "folder"

    def __init__(self, verifier: Path) -> None:
        read_yaml(verifier, WithSettings[NoSettings])

    def check(self, task: Task) -> None:
        load_test(task)
        if probed := [criterion.id for criterion in task.criteria if criterion.probe]:
            where = task.folder / "hidden" / "criteria.yaml"
            raise BadInput(f"{where}: {probed[0]} has a probe, and a command task has no browser. Remove the probe.")

    async def prepare(self, bench: Bench[Folder]) -> None:
        await baseline_of(bench, load_test(bench.task))

    async def grade(
        self, bench: Bench[Folder], submission: Submission, subject: Folder, criteria: Sequence[Criterion]
    ) -> Facts:
        test, bundle = load_test(bench.task), bench.bundle
        baseline = await baseline_of(bench, test)
        bench.progress.activity("running the test")
        if submission.refused:
            outcome = Outcome(failure=f"did not run, because the submission was not taken: {submission.refused}")
        else:
            outcome = await run_test(test, subject)
        run = Run(submission=submission.digest, baseline=baseline, exit=outcome.exit, failure=outcome.failure)
        for criterion in criteria:
            folder = bundle.evidence(criterion.id)
            for name, content in (*outcome.files.items(), (LOG, outcome.log.kept())):
                write_whole(folder / name, content)
            write_record(folder / RUN, run)
            verdict = decide(criterion, run, outcome.files.get(baseline.file), bundle.name_of(folder / LOG))
            write_record(bundle.verdict(criterion.id), verdict)
        return _facts(bench.task.criteria, run, outcome)

    def audit(self, bundle: Bundle, criterion: Criterion, verdict: Verdict) -> str | None:
        folder = bundle.evidence(criterion.id)
        run = bundle.read(folder / RUN, Run)
        if not bundle.holds(folder / LOG):
            return "the test's log is missing"
        reward = folder / run.baseline.file
        content = bundle.read_bytes(reward) if reward.exists() else None
        if not verdict.decides_as(decide(criterion, run, content, bundle.name_of(folder / LOG))):
            return "it is not what the test's recorded reward gives"
        return None

    def exhibit(self, bundle: Bundle, criterion: Criterion, verdict: Verdict | None) -> Exhibit:
        folder = bundle.evidence(criterion.id)
        if not (verdict and (run := bundle.read_if_there(folder / RUN, Run))):
            return Exhibit(logs=[folder / LOG])
        untouched = ", ".join(f"{name} {reward:g}" for name, reward in run.baseline.rewards.items())
        facts = {"Exit status": "none" if run.exit is None else str(run.exit), "On the untouched task": untouched}
        remark = Remark("Test", verdict.verdict, verdict.reason, facts=facts)
        return Exhibit([remark], logs=[folder / LOG, folder / run.baseline.file])

    def score(self, verdicts: Sequence[Verdict]) -> float:
        return statistics.fmean(verdict.value for verdict in verdicts)


def _facts(criteria: Sequence[Criterion], run: Run, outcome: Outcome) -> Facts:
    baseline, rewards = run.baseline, dict[str, float]()
    with contextlib.suppress(NoReward):
        rewards = rewards_of(run, outcome.files.get(baseline.file))
    named = [(one, name) for one in criteria if (name := baseline.name_for(one))]
    counts_in_harbor = next(iter(outcome.files), baseline.file)
    raised = {
        "no-reward": any(name not in rewards for _, name in named),
        "reward-out-of-range": any(share(one, rewards[name]) is None for one, name in named if name in rewards),
        "other-reward-file": counts_in_harbor != baseline.file,
        "original-passes": all(share(one, baseline.rewards[name]) == 1 for one, name in named),
        "test-lacks-something": bool(baseline.complaint) and rewards == baseline.rewards,
    }
    return Facts(
        seconds={"test": outcome.seconds},
        conditions=_CONDITIONS,
        metrics={f"reward.{name}": rewards.get(name) for name in baseline.rewards},
        flags=tuple(flag for flag, is_raised in raised.items() if is_raised),
    )
