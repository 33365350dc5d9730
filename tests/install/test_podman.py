"""Podman, through its Docker-compatible service."""

import asyncio
import json
import os
import shutil
import sys
from pathlib import Path

import docker
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from tests.install.engines import podman, podman_settings, saved_images
from tests.install.installs import MAIN_JOB, ROOT, call, program
from tests.support.tasks import FIX, write, write_task
from tests.support.watching import orchestrate

pytestmark = [pytest.mark.engine, pytest.mark.thorough]
# Podman would ask which of two registries a short name means. All of them are ours, on loopback.
REGISTRIES = """short-name-mode = "enforcing"
unqualified-search-registries = ["127.0.0.1:{port}", "localhost:{port}"]
[[registry]]\nprefix = "docker.io"\nlocation = "127.0.0.1:{port}/hub"\ninsecure = true\n"""


@pytest.fixture(scope="module")
async def engine(worker, module_folder):
    """Runs a command on it. The task and the relay are built there."""
    asked = []

    async def registry(request):
        asked.append(request.path)
        if "private" in request.path:
            return web.json_response({"errors": [{"code": "DENIED", "message": "access is denied"}]}, status=403)
        if "busy" in request.path:
            return web.Response(status=500)
        unknown = {"errors": [{"code": "MANIFEST_UNKNOWN", "message": "manifest unknown"}]}
        return web.json_response({}) if request.path == "/v2/" else web.json_response(unknown, status=404)

    settings = podman_settings(module_folder)
    async with RawTestServer(registry) as server:
        # Podman's default network would change the host's.
        write(
            module_folder,
            {
                "registries.conf": REGISTRIES.format(port=server.port),
                "orchestrate.yaml": "{format: 1, engine: {build_network: host}}",
            },
        )
        archive = await saved_images(worker, module_folder / "images.tar", with_task=False)
        await asyncio.to_thread(
            call, "unshare", "--mount", program("podman"), "load", "--input", archive, env=os.environ | settings
        )
        async with podman(module_folder, settings) as env:

            async def run(*words):
                return await orchestrate(
                    *words, env=os.environ | env | {"XDG_CACHE_HOME": str(module_folder)}, cwd=module_folder
                )

            run.api, run.asked = docker.APIClient(env["DOCKER_HOST"]), asked
            yield run


@pytest.mark.timeout(2400)
async def test_main_job_runs_and_names_the_engine(engine):
    ran = await engine(*MAIN_JOB, "--judge", "none")
    assert ran.json["score"] == 1, ran.out
    name = ran.json["versions"]["engine"]
    assert name.startswith("Podman ") and name in (await engine("doctor")).out
    assert engine.api.containers(all=True) == [] and (await engine("clean", "--dry-run", "--json")).json["items"] == []


@pytest.mark.parametrize(
    ("ending", "limits", "stopped"),
    [("exec tail /dev/zero", {"memory": 128}, "memory"), ("while :; do sleep 600 & done", {"processes": 64}, "limit")],
)
async def test_limits_are_enforced(engine, task, ending, limits, stopped):
    write_task(task, limits=limits)
    result = (await engine("run", "--harness", "shell", "--task", task, "--command", f"{FIX}; {ending}", "--json")).json
    assert (result["stopped"], result["score"]) == (stopped, 1)


async def test_short_name_means_docker_hub_and_asks_nothing(engine, task):
    run = (
        "run",
        "--harness",
        "shell",
        "--task",
        write_task(task, {"Dockerfile": "FROM tiny:1\nCOPY app/ /app/\n"}),
        "--command",
        FIX,
        "--tries",
        1,
        "--json",
    )
    missing = (await engine(*run)).json
    assert set(engine.asked) == {"/v2/", "/v2/hub/library/tiny/manifests/1"}
    assert (missing["score"], missing["cause"]) == (None, "task") and "tiny:1 does not exist" in missing["message"]
    web_image = next(one for one in engine.api.images() if "orchestrate/web:" in str(one["RepoTags"]))
    engine.api.tag(web_image["Id"], "docker.io/library/tiny", "1")
    assert (await engine(*run)).json["solved"]


@pytest.mark.parametrize(("image", "cause"), [("private", "task"), ("busy", "engine")])
async def test_failed_pull_is_the_task_s_fault_only_if_the_image_is_not_to_be_had(engine, task, image, cause):
    write_task(task, {"Dockerfile": f"FROM {image}:1\nCOPY app/ /app/\n"})
    result = (await engine("run", "--harness", "noop", "--task", task, "--tries", 1, "--json")).json
    assert (result["score"], result["cause"]) == (None, cause)


async def test_engine_that_cannot_limit_is_refused_before_anything_runs(open_folder, task):
    if Path("/sys/fs/cgroup/cgroup.controllers").exists():
        pytest.skip("with cgroup v2, Podman can set limits without root")
    env = podman_settings(open_folder, "vfs") | {"HOME": str(open_folder), "XDG_RUNTIME_DIR": str(open_folder)}
    shutil.chown(open_folder, "nobody")
    async with podman(open_folder, env, user="nobody", group="nogroup", extra_groups=[]) as reaching:
        doctor = await orchestrate("doctor", env=os.environ | reaching)
        ran = await orchestrate(
            "run", "--harness", "noop", "--task", task, "--json", env=os.environ | reaching, cwd=task.parent
        )
    assert doctor.code == 1 and "rootless cannot limit a container's memory, processes, CPU" in doctor.out
    assert (ran.json["cause"], ran.json["score"], ran.json["tries"]) == ("engine", None, 1) and "cgroup v2" in ran.out


def test_launcher_uses_podman_where_docker_is_only_a_link_to_it(open_folder):
    for folder in ("bin", "venv/bin"):
        (open_folder / folder).mkdir(parents=True)
    (open_folder / "bin" / "docker").symlink_to(program("podman"))
    write(open_folder, {"venv/bin/python": f'#!/bin/sh\nexec {sys.executable} "$@"\n', "venv/base.stamp": ""})
    (open_folder / "venv/bin/python").chmod(0o755)
    # In mounts of its own, this is a machine with no Docker socket and no dockerd.
    script = f"""mount -t tmpfs none /run && mount --bind /dev/null {program("dockerd")}
{sys.executable} -m orchestrator doctor >before
PYTHONPATH={ROOT}/scripts {sys.executable} -c 'import machine; machine.provide_engine(machine.Path.cwd() / "venv")'
{sys.executable} -m orchestrator doctor --json"""
    env = os.environ | podman_settings(open_folder) | {"PATH": f"{open_folder / 'bin'}:{os.environ['PATH']}"}
    # The service ends with the process namespace.
    shown = call("unshare", "--mount", "--pid", "--fork", "--mount-proc", "sh", "-c", script, env=env, cwd=open_folder)
    assert "podman system service" in (open_folder / "before").read_text()
    detail = json.loads(shown)["checks"][0]["detail"]
    assert detail.startswith("Podman ") and detail.endswith("unix:///run/podman/podman.sock")
