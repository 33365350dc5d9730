"""What a batch leaves in the engine, and what it asks of it."""

import asyncio
import io
import os
import tarfile

import pytest

from orchestrator.sandbox import labels
from tests.support.batches import CALL, GOOD, manifests, write_job
from tests.support.cluster import OwnEngine, small_disk
from tests.support.provider import MODEL, stream
from tests.support.tasks import SOLVE, write, write_command_task
from tests.support.watching import api, orchestrate, outcome, running, start, until

pytestmark = [pytest.mark.engine, pytest.mark.thorough]
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="it mounts a disk or starts a daemon")


@pytest.fixture(scope="module")
async def archives(worker):
    images = (await worker.containers()).images
    return [b"".join(api().get_image((await images.ours(name)).name)) for name in ("debian", "base", "relay")]


def tags_in(engine):
    return {tag for image in engine.api.images() for tag in image["RepoTags"] or ()}


@needs_root
async def test_twenty_tasks_leave_only_a_cache_that_keeps_to_its_cap(tmp_path, archives):
    for name in (f"t{number}" for number in range(20)):
        dockerfile = f"FROM orchestrate/base\nVOLUME /data\nENV TASK={name}\n"
        write_command_task(tmp_path / "tasks" / name, {"Dockerfile": dockerfile}, id=name)
    job = write_job(tmp_path, 20)
    async with OwnEngine(tmp_path / "engine").running(archives) as engine:
        own = {"cwd": tmp_path, "env": os.environ | {"DOCKER_HOST": engine.host, "XDG_CACHE_HOME": str(tmp_path)}}
        tarfile.open(fileobj=(empty := io.BytesIO()), mode="w").close()
        engine.api.import_image_from_data(empty.getvalue(), "stranger")
        engine.api.create_container("stranger", ["none"], name="stranger")
        engine.api.create_volume("stranger")
        before = {image["Id"] for image in engine.api.images(all=True)}

        assert (await orchestrate("batch", job, "--json", **own)).json["scored"] == 20
        assert [one["Names"] for one in engine.api.containers(all=True)] == [["/stranger"]]
        assert [one["Name"] for one in engine.api.volumes()["Volumes"]] == ["stranger"]
        made = [image["Labels"] for image in engine.api.images(all=True) if image["Id"] not in before]
        assert len(made) >= 40 and all(labels.KIND in one and not one.get(labels.OWNER) for one in made)

        tags = tags_in(engine)
        listed = await orchestrate("clean", "--all", "--dry-run", "--json", **own)
        assert len(listed.json["items"]) >= 40 and "stranger" not in listed.out and tags_in(engine) == tags

        write(tmp_path, {"orchestrate.yaml": "format: 1\nengine: {cache_gb: 0}\n"})
        assert (await orchestrate("batch", write_job(tmp_path, 21), "--json", **own)).json["scored"] == 21
        # Only what that run used may stay.
        assert sum(tag.startswith("orchestrate/task") for tag in tags_in(engine)) == 1
        assert "stranger:latest" in tags_in(engine)


async def test_forty_trials_at_once_take_no_network_address(trial, provider, tmp_path):
    task, gate = write_command_task(tmp_path / "answer"), asyncio.Event()
    provider.replies = [stream(gate=gate)]
    trials = asyncio.gather(*(trial(f"{CALL}; {SOLVE}", task=task, model=MODEL) for _ in range(40)))
    try:
        await until(lambda: len(provider.requests) == 40 or trials.done())
        joined = [api().inspect_container(one)["NetworkSettings"]["Networks"] for one in running(os.getpid(), "agent")]
    finally:
        gate.set()
    assert [(one.result.score, one.result.tries) for one in await trials] == [(1, 1)] * 40
    assert [{name: one["IPAddress"] for name, one in networks.items()} for networks in joined] == [{"none": ""}] * 40


@needs_root
async def test_low_disk_pauses_a_batch_until_there_is_room(tmp_path, provider):
    provider.replies = [stream(gate=(gate := asyncio.Event()))]
    system = GOOD | {"model": MODEL, "command": f"{CALL}; {SOLVE}"}
    job = write_job(tmp_path, 1, [system], attempts=3, concurrency=1, min_free_mb=10)
    with small_disk(tmp_path / "out", 20) as out:
        driver = await start("batch", job, "--out", out, "--json")
        try:
            await until(lambda: provider.requests)
            (out / "filler").write_bytes(bytes(15 << 20))
            gate.set()
            await until(lambda: "MB is free" in (out / "live.json").read_text())
            assert len(manifests(out)) == len(list((out / "trials").iterdir())) == 1
        finally:
            (out / "filler").unlink(missing_ok=True)
            ran = await outcome(driver)
    assert [(one["score"], one["tries"]) for one in ran.json["trials"]] == [(1, 1)] * 3


@needs_root
async def test_engine_that_is_slow_to_stop_costs_a_trial_one_try(tmp_path, archives):
    job = write_job(tmp_path, 1, [GOOD | {"command": f"sleep 5; {SOLVE}"}], attempts=2, concurrency=2)
    async with OwnEngine(tmp_path / "engine").running(archives) as engine:
        # It waits for this container, and all that while it still answers on connections that are open.
        [base] = (tag for tag in tags_in(engine) if "base" in tag)
        engine.api.start(engine.api.create_container(base, ["sleep", "600"], network_disabled=True))
        env = os.environ | {"DOCKER_HOST": engine.host, "XDG_CACHE_HOME": str(tmp_path)}
        driver = await start("batch", job, "--json", env=env)
        await until(lambda: list(tmp_path.glob("runs/job/trials/*/agent/stdout.log")))
        await engine.stop()
        await engine.start()
        ran = await outcome(driver)
    assert [one["score"] for one in ran.json["trials"]] == [1, 1], ran.err
    assert max(one["tries"] for one in ran.json["trials"]) == 2
