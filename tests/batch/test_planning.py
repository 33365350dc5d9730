"""The job, and the lock that it leads to."""

import pytest

from orchestrator.batch.lock import Shard, Slot
from orchestrator.errors import BadInput
from tests.support.batches import GOOD, paying, planned, write_job
from tests.support.tasks import write, write_command_task
from tests.support.watching import orchestrate

pytestmark = pytest.mark.usefixtures("own_cache")
CODEX = {"harness": "codex", "model": "openai:gpt-5.5"}


@pytest.mark.parametrize(
    ("job", "said"),
    [
        ({"systems": [{"harness": "codex"}]}, r"job.yaml: systems\[0\]: The harness codex needs a model"),
        ({"systems": [GOOD, {"harness": "shell"}]}, r"systems\[1\]: The harness shell needs `command`"),
        ({"systems": [GOOD, GOOD | {"name": "Good"}]}, 'also called "Good"'),
        ({"systems": [CODEX | {"effort": "huge"}]}, '`effort`: the harness codex has no effort "huge"'),
        ({"systems": [CODEX | {"model": "openai:unheard-of"}]}, "No price is known .* `limits.tokens`"),
        (
            {"systems": [CODEX | {"model": "openai:x", "limits": {"tokens": 9}}], "budget_usd": 9},
            "no budget could hold",
        ),
        ({"systems": [CODEX | {"limits": {"judge_cost": 1}}]}, "the same judges"),
        ({"systems": [GOOD | {"files": ["gone.sh"]}]}, "`files`: .*gone.sh: cannot be read"),
        ({"systems": [GOOD | {"name": "a+b"}]}, r"systems\[0\].name"),
        ({"judge": "external"}, "no open seat"),
        ({"limits": {"timeout": 10}}, "keys here are: agent_seconds, "),
        ({"limits": {"agent_seconds": "10m"}}, "a plain number, with no unit"),
        ({"attemps": 3}, 'Did you mean "attempts"'),
        ({"budget_usd": -1}, "budget_usd"),
    ],
)
def test_bad_job_is_refused_by_its_field(tmp_path, job, said):
    with pytest.raises(BadInput, match=said):
        planned(write_job(tmp_path, **job))


def test_model_in_the_settings_does_not_stand_in_for_one_in_the_job(tmp_path):
    with pytest.raises(BadInput, match="needs a model"):
        planned(write_job(tmp_path, systems=[{"harness": "codex"}]), model="openai:gpt-5.5")


def test_two_tasks_cannot_share_an_id(tmp_path):
    write_command_task(tmp_path / "tasks" / "t1", id="T0")
    with pytest.raises(BadInput, match="both have the id"):
        planned(write_job(tmp_path, 2))


def test_paths_and_patterns_are_read_from_beside_the_job(tmp_path):
    write_job(tmp_path, 2)
    job = (
        "{format: 1, tasks: ['re-04[12]', ./tasks/*, tasks/t0], systems: [{harness: shell, command: x, files: [a.sh]}]}"
    )
    lock = planned(write(tmp_path, {"job.yaml": job, "a.sh": ""}) / "job.yaml").lock
    assert (list(lock.tasks), list(lock.systems["shell"].digests)) == (
        ["re-041", "re-042", "t0", "t1"],
        ["harness", "files"],
    )


def test_allowance_covers_the_agent_and_the_judges_that_are_still_to_come(tmp_path):
    systems = [CODEX | {"limits": {"cost": 2}}, {"harness": "noop"}, {"harness": "codex", "model": "rehearsal"}]
    text = f"{{format: 1, tasks: [re-042], systems: {systems}, judge: 'openai:gpt-5.5', limits: {{judge_cost: 0.5}}}}"
    batch = planned(write(tmp_path, {"job.yaml": text}) / "job.yaml")
    slots = list(batch.lock.slots())
    assert {slot.system: batch.allowance(slot) for slot in slots} == {
        "codex-gpt-5.5": 2.5,
        "noop": 0.5,
        "codex-rehearsal": 0.5,
    }
    assert batch.allowance(slots[0], has_submission=True) == 0.5
    assert (batch.plan(slots[0]).limits.cost, batch.plan(slots[2]).sample) == (2, "correct-reducer")


def again(tmp_path, before, may_drop=False, **job):
    return before.extended(planned(write_job(tmp_path, **job)).lock, may_drop, "job.yaml")


def test_pace_may_change_and_the_plan_may_grow(tmp_path):
    before = planned(write_job(tmp_path)).lock
    assert again(tmp_path, before, concurrency=9, budget_usd=1, tries=1) == before.model_copy(update={"budget_usd": 1})
    after = again(tmp_path, before, tasks=2, systems=[{"harness": "noop"}, GOOD], attempts=3)
    assert (after.id, len(set(after.slots()))) == (before.id, 12) and set(before.slots()) < set(after.slots())


@pytest.mark.parametrize(
    ("files", "job", "said"),
    [
        ({"tasks/t0/Dockerfile": "FROM orchestrate/web"}, {}, "tasks: t0: its request, Dockerfile"),
        ({"tasks/t0/hidden/tests/test.sh": "true"}, {}, "tasks: t0: its hidden files"),
        ({}, {"systems": [GOOD | {"command": "true"}, CODEX]}, 'systems: good: command was .*, and is now "true"'),
        ({}, {"systems": [GOOD, CODEX | {"model": "openai:gpt-5"}]}, 'model was "openai:gpt-5.5", and is now'),
        ({}, {"systems": [GOOD, CODEX | {"limits": {"cost": 1}}]}, "limits.cost was not set, and is now 1"),
        ({}, {"systems": [GOOD | {"name": "GOOD"}, CODEX]}, "GOOD was spelt good"),
        ({}, {"limits": {"agent_seconds": 5}}, "limits.agent_seconds was not set"),
        ({}, {"tasks": 1}, "tasks: t1 is gone"),
        ({}, {"attempts": 1}, "attempts: was 2"),
    ],
)
def test_change_that_affects_results_is_refused_by_its_field(tmp_path, files, job, said):
    first = {"tasks": 2, "systems": [GOOD, CODEX], "attempts": 2}
    before = planned(write_job(tmp_path, **first)).lock
    write(tmp_path, files)
    with pytest.raises(BadInput, match=said):
        again(tmp_path, before, **first | job)


def test_dropped_system_cannot_come_back_changed(tmp_path):
    dropped = again(tmp_path, planned(write_job(tmp_path, systems=[GOOD, CODEX])).lock, True, systems=[CODEX])
    assert dropped.system_names == ["codex-gpt-5.5"]
    with pytest.raises(BadInput, match="systems: good: command"):
        again(tmp_path, dropped, True, systems=[GOOD | {"command": "true"}])
    assert again(tmp_path, dropped, systems=[GOOD, CODEX]).system_names == ["good", "codex-gpt-5.5"]


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_shards_split_the_plan_by_whole_rounds_and_keep_their_trials_when_it_grows(tmp_path, count):
    job = write_job(tmp_path, 5, [GOOD, CODEX], attempts=3)
    whole = planned(job).lock
    shards = [whole.model_copy(update={"shard": Shard(index=index + 1, of=count)}) for index in range(count)]
    assert sorted(one for shard in shards for one in shard.rounds()) == sorted(whole.rounds())
    grown = planned(write_job(tmp_path, 6, [GOOD, CODEX], attempts=4), shards[0].shard).lock
    assert set(shards[0].slots()) < set(shards[0].extended(grown, False, "").slots())
    with pytest.raises(BadInput, match="their order has changed"):
        shards[0].extended(grown.model_copy(update={"tasks": dict(reversed(grown.tasks.items()))}), False, "")
    with pytest.raises(BadInput, match="was begun with --shard 1/"):
        shards[0].extended(whole, False, "")


def test_only_a_trials_own_name_is_read_as_one():
    assert [Slot.parse(name) for name in ("a+b+3", "a+b+03", "a+b+3+c", "a+b", ".DS_Store")] == [
        ("a", "b", 3),
        *[None] * 4,
    ]


async def test_dry_run_needs_no_key_and_no_engine_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine.sock")
    job = write_job(tmp_path, 2, [paying("a"), GOOD], attempts=2, budget_usd=12)
    plan = (await orchestrate("batch", job, "--out", tmp_path / "out", "--dry-run", "--json")).json
    assert (plan["planned"], plan["most_usd"], len(plan["trials"])) == (8, 20, 8)
    assert set(plan["tasks"]["t1"]["digests"]) == {"task_visible", "task_hidden", "verifier"}
    assert not (tmp_path / "out").exists()
    ran = await orchestrate("batch", job, "--out", tmp_path / "out")
    assert ran.code == 2 and "OPENAI_API_KEY" in ran.err and "at most 4 calls for each agent" in ran.err
    assert not (tmp_path / "out" / "batch.json").exists()
