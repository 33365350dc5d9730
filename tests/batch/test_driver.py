"""The driver, ledger and cluster link under faults that are hard to provoke. Only the containers' stages are faked."""

import asyncio
import shutil
from dataclasses import dataclass

import pytest

from orchestrator import __version__
from orchestrator.batch.claims import Claims
from orchestrator.batch.cluster import door, messages, remote, station
from orchestrator.batch.driver import Driver
from orchestrator.batch.folder import BatchFolder
from orchestrator.batch.ledger import Ledger
from orchestrator.batch.lock import Slot
from orchestrator.batch.node import Errand, LocalNode
from orchestrator.batch.planning import Planned
from orchestrator.batch.room import Room, hindrance
from orchestrator.batch.standing import standing_of
from orchestrator.bundle.folder import append_record, write_record, write_whole
from orchestrator.bundle.records import Facts, StageRecord, Submission
from orchestrator.cli import main
from orchestrator.errors import BadInput, Fault
from orchestrator.gateway.calls import Call
from orchestrator.grading.command.rewards import Baseline, Run, decide
from orchestrator.task.spec import Limits
from orchestrator.trial import stages
from tests.support.batches import GOOD, planned, planner, write_job
from tests.support.tasks import write_command_task, write_task
from tests.support.watching import until

pytestmark = pytest.mark.usefixtures("own_cache")
ROOMY = Room(cores=64)


def solve(trial, usd=0, flags=()):
    bundle, submission, folder = trial.bundle, Submission(), trial.bundle.evidence("reward")
    call = Call(format=1, number=1, at=str(asyncio.get_running_loop().time()), path="/", outcome="completed", usd=usd)
    append_record(bundle.calls, call)
    write_record(bundle.submission, submission)
    for stage in ("prepare", "work", "collect"):
        write_record(bundle.stage(stage), StageRecord(facts=Facts(flags=flags * (stage == "work"))))
    run = Run(
        submission=submission.digest, baseline=Baseline(file="reward.txt", rewards={"reward": 0}), exit=0, failure=None
    )
    write_whole(folder / "reward.txt", b"1")
    write_whole(folder / "test.log", b"")
    write_record(folder / "run.json", run)
    write_record(bundle.verdict("reward"), decide(trial.inputs.task.criteria[0], run, b"1", "evidence/reward/test.log"))


@dataclass
class Present:
    present: list
    trouble = None


@pytest.fixture
def drive(monkeypatch):
    async def run(job, work, others=()):
        async def up_to_sealing(trial, lost_usd):
            await asyncio.sleep(0.01)
            work(trial)

        monkeypatch.setattr(stages, "up_to_sealing", up_to_sealing)
        worker, folder, lives = planner(job.parent), BatchFolder(job.parent / "out"), []
        plan = Planned(job, worker)
        folder.trials.mkdir(parents=True, exist_ok=True)
        write_record(folder.lock, plan.lock)
        ledger, nodes = Ledger(folder, True), Present([*others, LocalNode(worker, ROOMY)])
        await Driver(plan, plan.lock, folder, ledger, print).run(nodes, lives.append)
        return standing_of(plan.lock, ledger), lives[-1].halts

    return run


@pytest.mark.parametrize(
    ("write", "stage", "at_once"), [(write_task, "work", 2), (write_task, "grade", 6), (write_command_task, "work", 6)]
)
async def test_memory_is_kept_for_each_browser_that_is_still_to_start(tmp_path, write, stage, at_once):
    class Slow:
        name, begun, room = "slow", (), Room(cores=64, free_mb=1250)

        async def run(self, errand):
            errand.stage = stage
            await asyncio.Event().wait()

    write(tmp_path / "tasks" / "t0", id="t0")
    plan, lives = planned(write_job(tmp_path, attempts=6, judge="none", limits={"memory": 64})), []
    (folder := BatchFolder(tmp_path / "out")).trials.mkdir(parents=True)
    driver, nodes = Driver(plan, plan.lock, folder, Ledger(folder, True), print), Present([Slow()])
    running = asyncio.create_task(driver.run(nodes, lives.append))
    await until(lambda: running.done() or (lives and len(lives[-1].running) >= at_once))
    live = driver.live(nodes)
    running.cancel()
    await asyncio.wait([running])
    assert (len(live.running), "kept for browsers" in (live.waiting or "")) == (at_once, at_once < 6)


async def test_earlier_failures_do_not_halt_a_resume(tmp_path, drive):
    def work(trial):
        if trial.plan.task in ("t0", "t2"):
            raise Fault("judge", "Prose.")
        solve(trial)

    await drive(write_job(tmp_path, 4, concurrency=1, halt_after=2), work)
    standing, halts = await drive(write_job(tmp_path, 6, concurrency=1, halt_after=2), work)
    assert (standing.scored, standing.error, halts) == (4, 2, ())


async def test_bug_while_sealing_one_trial_spares_the_others(tmp_path, drive, monkeypatch):
    real = stages.write_trajectory
    monkeypatch.setattr(
        stages, "write_trajectory", lambda bundle, plan: {}[0] if plan.task == "t0" else real(bundle, plan)
    )
    assert (await drive(write_job(tmp_path, 3, concurrency=3), solve))[0].scored == 2


async def test_worker_that_cannot_build_costs_no_trial(tmp_path, drive):
    class Broken:
        name, room, begun = "broken", ROOMY, ()

        async def run(self, errand):
            return Fault("task", "The image does not build.")

    standing, halts = await drive(write_job(tmp_path, 6, concurrency=2, halt_after=2), solve, [Broken()])
    assert (standing.scored, halts) == (6, ())


async def test_flags_are_shown_and_a_bundle_that_comes_back_counts_once(tmp_path, drive, capsys):
    job, trials = write_job(tmp_path, 2), tmp_path / "out" / "trials"
    await drive(job, lambda trial: solve(trial, 2, ("test-lacks-something",)))
    (trials / "t0+good+1").rename(tmp_path / "aside")
    Ledger(BatchFolder(tmp_path / "out"), True)
    (tmp_path / "aside").rename(trials / "t0+good+1")
    standing, _ = await drive(job, solve)
    assert (standing.spend.usd, standing.deleted) == (4, 0)
    main(["status", str(tmp_path / "out")])
    assert "2 flagged test-lacks-something. The test seems to need" in capsys.readouterr().out


async def test_one_damaged_bundle_holds_up_no_other(tmp_path, drive):
    write_whole(tmp_path / "out/trials/t0+good+1/agent/calls.jsonl", b'{"format":1,"num{}\n')
    assert (await drive(write_job(tmp_path, 3), solve))[0].scored == 2


def test_budget_may_change_but_not_vanish(tmp_path):
    capped = planned(write_job(tmp_path, budget_usd=9)).lock
    assert capped.extended(planned(write_job(tmp_path, budget_usd=20)).lock, False, "job").budget_usd == 20
    with pytest.raises(BadInput, match=r"has had a budget of \$9\.00"):
        capped.extended(planned(write_job(tmp_path)).lock, False, "job")
    with pytest.raises(BadInput, match="budget_usd: it is empty"):
        planned(write_job(tmp_path, budget_usd=None))


def test_judge_is_for_the_tasks_that_take_one(tmp_path):
    job = write_job(tmp_path, judge="openai:gpt-5.5")
    job.write_text(job.read_text().replace("tasks:", "tasks:\n- re-042"))
    plan, slots = planned(job), [Slot(task, "good", 1) for task in ("re-042", "t0")]
    assert [(plan.plan(slot).judge, plan.allowance(slot)) for slot in slots] == [("openai:gpt-5.5", 5), ("none", 0)]


@pytest.mark.parametrize(
    "more", [{"files": ["~nobodyx/a"]}, {"files": ["a\0"]}, {"files": ["job.yaml/x"]}, {"limits": {"tokens": 10**400}}]
)
def test_odd_system_is_refused_by_its_place(tmp_path, more):
    with pytest.raises(BadInput, match=r"systems\[0\]"):
        planned(write_job(tmp_path, 1, [GOOD | more]))


def test_trial_needs_its_whole_disk_limit_free():
    assert hindrance(Room(engine_disk_mb=5000), [], Limits(), False).cause == "disk"
    assert hindrance(Room(engine_disk_mb=5000), [], Limits(disk=4000), False) is None


@pytest.mark.parametrize("is_given_away", [False, True])
async def test_work_of_a_worker_out_of_touch_is_taken_up_or_at_least_paid_for(tmp_path, monkeypatch, is_given_away):
    async def read(self):
        return ROOMY

    async def work(trial, lost_usd):
        runs.append(trial)
        await lost.wait()
        solve(trial, 2)

    async def call(request):
        if runs and not back.is_set():
            raise OSError("The link is down.")
        return await door.orchestrate_call(__version__, plan.lock.id, "driver", request)

    monkeypatch.setattr(station.Gauge, "read", read)
    monkeypatch.setattr(stages, "up_to_sealing", work)
    for name in ("SILENCE_SECONDS", "POLL_SECONDS", "_BETWEEN_HELLOS"):
        monkeypatch.setattr(remote, name, 3 if name == "SILENCE_SECONDS" else 0.1)
    runs, lost, back = [], asyncio.Event(), asyncio.Event()
    worker, folder, slot = planner(tmp_path), BatchFolder(tmp_path / "out"), Slot("t0", "good", 1)
    plan, ledger, claims = Planned(write_job(tmp_path), worker), Ledger(folder, True), Claims(folder)
    node = remote.RemoteNode("w", call, lambda: messages.Hello(worker.settings, 1, [], claims.all()), ledger, worker)
    attending, errand = asyncio.create_task(node.attend()), Errand(plan.plan(slot), plan.inputs(slot))
    try:
        await node.has_answered.wait()
        assert (await node.run(errand)).cause == "engine"
        lost.set()
        await until(runs[0].bundle.manifest.exists)
        if is_given_away:
            claims.take(slot.id, "another")
        back.set()
        await until(lambda: node.begun or ledger.gone, 30)
        assert is_given_away or await node.run(errand) is None
    finally:
        attending.cancel()
        await node.close()
        shutil.rmtree(worker.blobs.folder, ignore_errors=True)
    standing = standing_of(plan.lock, Ledger(folder, False))
    assert (len(runs), standing.spend.usd, standing.scored, standing.deleted) == (1, 2, not is_given_away, 0)
