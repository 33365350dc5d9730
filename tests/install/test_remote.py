"""An engine that is reached only through DOCKER_HOST."""

import asyncio
import os
import signal

import docker
import pytest

from tests.install.engines import certificates, docker_over_tls, saved_images, ssh_to
from tests.install.installs import MAIN_JOB
from tests.support.tasks import DOCKERFILE, FIX, write_task
from tests.support.watching import orchestrate, outcome, start, until

pytestmark = [pytest.mark.engine, pytest.mark.thorough]


@pytest.fixture(scope="module")
async def far(worker, module_folder):
    """The environment for each way to reach it, and a client for watching."""
    async with (
        docker_over_tls(module_folder) as tls,
        ssh_to(module_folder / "socket", module_folder / "ssh") as ssh,
    ):
        api = docker.APIClient(f"unix://{module_folder}/socket", timeout=900)
        with (await saved_images(worker, module_folder / "images.tar", with_task=True)).open("rb") as archive:
            await asyncio.to_thread(lambda: list(api.load_image(archive)))
        # Company machines often name other authorities, which know nothing of the engine's.
        usual = {
            "XDG_CACHE_HOME": str(module_folder),
            "REQUESTS_CA_BUNDLE": str(certificates(module_folder / "other") / "ca.pem"),
        }
        yield {"tls": os.environ | usual | tls, "ssh": os.environ | usual | ssh}, api


@pytest.mark.parametrize("way", ["tls", "ssh"])
async def test_main_job_runs_there_and_leaves_no_container(far, way, tmp_path):
    env, api = far[0][way], far[1]
    assert env["DOCKER_HOST"] in (await orchestrate("doctor", env=env)).out
    ran = await orchestrate(*MAIN_JOB, "--judge", "none", env=env, cwd=tmp_path)
    assert ran.json["score"] == 1, ran.out
    assert api.inspect_image(ran.json["images"]["sandbox"]) and api.containers(all=True) == []


@pytest.mark.parametrize("way", ["tls", "ssh"])
@pytest.mark.parametrize("moment", ["build", "work", "kill"])
async def test_what_runs_there_ends_with_us(far, way, moment, task):
    env, api = far[0][way], far[1]
    write_task(task, {"Dockerfile": DOCKERFILE + "RUN sleep 600\n" * (moment == "build")})
    run = ("run", "--harness", "shell", "--task", task, "--command")
    process = await start(*run, "echo begun; sleep 600", env=env, cwd=task.parent, start_new_session=True)
    if moment == "build":
        await until(lambda: any("sleep 600" in one["Command"] for one in api.containers()))
    else:
        await until(lambda: any(log.read_text() for log in task.parent.glob("runs/*/agent/stdout.log")))
    os.killpg(process.pid, signal.SIGKILL if moment == "kill" else signal.SIGINT)
    ran = await outcome(process)
    if moment == "kill":
        await until(lambda: not api.containers())
        assert (await orchestrate(*run, FIX, "--json", env=env, cwd=task.parent)).json["solved"]
    else:
        assert ran.code == 130 and "Traceback" not in ran.err
    assert api.containers(all=True) == []


async def test_engine_that_is_not_the_one_we_trust_is_refused_with_the_reason(far, tmp_path):
    stranger = far[0]["tls"] | {"DOCKER_CERT_PATH": str(certificates(tmp_path / "keys"))}
    ran = await orchestrate("doctor", env=stranger)
    assert ran.code == 1 and "certificate verify failed" in ran.out and "DOCKER_CERT_PATH" in ran.out
    ran = await orchestrate("doctor", env=far[0]["ssh"] | {"DOCKER_HOST": "ssh://stranger@far"})
    assert ran.code == 1 and "Permission denied" in ran.err and "ssh ssh://stranger@far docker version" in ran.out
