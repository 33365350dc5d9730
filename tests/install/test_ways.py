"""Each way of installing gives a tool that works outside the checkout, and can be given an extra."""

import json
import re
import sys
from pathlib import Path

import aiohttp
import pytest

from tests.install.installs import DIGESTS, MAIN_JOB, Installed, call, install
from tests.support.tasks import FIX

pytestmark = [pytest.mark.engine, pytest.mark.thorough]


async def check_the_viewer(tool, runs):
    viewer = await tool.start("orchestrate", "view", runs, "--json")
    try:
        url = json.loads(await viewer.stdout.readuntil(b"}"))["url"]
        async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True), raise_for_status=True) as http:
            page = await http.get(url)
            assets = re.findall(r'(?:href|src)="([^"]+\.(?:css|js)\b[^"]*)"', await page.text())
            assert assets
            for asset in assets:
                assert await (await http.get(page.url.join(type(page.url)(asset)))).read()
    finally:
        viewer.terminate()
        await viewer.wait()


async def test_main_job_runs_from_a_wheel_with_no_extra_and_builds_no_image_that_the_checkout_has(
    trial, wheel, uv, tmp_path
):
    here = await trial(harness="codex", task="re-042", criteria=("max-clips",))
    tool = await install(tmp_path / "a földer", "pip", wheel, uv)
    ran = await tool.orchestrate(*MAIN_JOB)
    assert ran.code == 0, ran.err
    assert (ran.json["score"], ran.json["judge"], ran.json["rehearsal"]) == (1, "rehearsal", True)
    assert "Building" not in ran.err and ran.json["images"] == here.result.images
    await tool.call("orchestrate", "verify", ran.json["bundle"])
    await check_the_viewer(tool, "runs")


@pytest.mark.parametrize("origin", ["wheel", "git"])
@pytest.mark.parametrize("installer", ["pip", "uv pip", "uv tool"])
async def test_install_runs_a_trial_and_the_command_that_it_names_adds_an_extra(
    installer, origin, source, wheel, uv, task, wires, tmp_path
):
    tool = await install(tmp_path / "a tool", installer, wheel if origin == "wheel" else f"git+{source.as_uri()}", uv)
    data, digests = (await tool.call(tool.python, "-c", DIGESTS, tmp_path / "blobs")).json
    assert Path(data).is_relative_to(tool.folder)
    call("git", "clone", source, clean := tmp_path / "clean")
    assert digests == json.loads(call(sys.executable, "-c", DIGESTS, tmp_path / "blobs", cwd=clean))[1]

    assert (
        await tool.call("orchestrate", "run", "--task", task, "--harness", "shell", "--command", FIX, "--json")
    ).json["solved"]
    await check_the_viewer(tool, "runs")

    needing = (
        "run",
        "--task",
        task,
        "--harness",
        "builtin",
        "--model",
        "anthropic:any",
        "--max-tokens",
        9999,
        "--json",
    )
    refused = await tool.orchestrate(*needing)
    command = refused.json["error"].partition("needs the extra anthropic. Run: ")[2]
    assert refused.code == 2 and "orchestrate[" not in command
    await tool.call("sh", "-c", command, cwd="/")
    assert (await tool.orchestrate(*needing)).json["stopped"] == "finished" and wires.asked


async def test_fresh_clone_sets_itself_up_and_adds_an_extra_when_it_is_needed(source, tmp_path):
    call("git", "clone", source, clone := tmp_path / "a clone")
    design = clone / "tasks/canvas-wallet/hidden/target.json"
    ran = await Installed(tmp_path, {}).call(clone / "orchestrate", "canvas", "score", design, design, "--json")
    assert "Installing the extra canvas" in ran.err and 1 in ran.json.values()
