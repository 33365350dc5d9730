"""A user who is not root, has no entry in /etc/passwd, and may not write where the tool is installed."""

import os
from pathlib import Path

import pytest

from tests.install.installs import MAIN_JOB, Installed, call, install

pytestmark = [pytest.mark.engine, pytest.mark.thorough]
USER, PYTHON = 54321, "/usr/bin/python3"


def as_user(tool, home, groups):
    home.mkdir()
    os.chown(home, USER, USER)
    env = {
        "HOME": str(home),
        "PATH": f"{tool.folder / 'bin'}:/usr/bin:/bin",
        "XDG_CACHE_HOME": "",
        "XDG_RUNTIME_DIR": "",
    }
    return Installed(tool.folder, env, {"user": USER, "group": USER, "extra_groups": groups, "cwd": home})


async def test_user_in_the_engine_s_group_runs_the_main_job_and_owns_all_that_it_writes(wheel, uv, open_folder):
    tool = await install(open_folder / "tool", "uv pip", wheel, uv, PYTHON)
    user = as_user(tool, home := open_folder / "home", [Path("/var/run/docker.sock").stat().st_gid])
    assert (await user.call("sh", "-c", f"find {tool.folder} -writable -type d")).out == ""
    assert (await user.call("orchestrate", *MAIN_JOB, "--judge", "none")).json["score"] == 1
    for words in (("verify", "runs"), ("export", "runs"), ("view", "runs.zip", "--export", "site"), ("doctor",)):
        await user.call("orchestrate", *words)
    assert {path.lstat().st_uid for path in home.rglob("*")} == {USER}

    outsider = as_user(tool, open_folder / "outsider", [])
    refused = await outsider.orchestrate(*MAIN_JOB)
    assert (refused.code, refused.json["cause"]) == (1, "engine")
    assert "Add your user to the group" in refused.out


async def test_launcher_in_a_checkout_that_is_not_the_user_s_says_what_to_do(source, open_folder):
    call("git", "clone", source, open_folder / "clone")
    (open_folder / "bin").mkdir()
    (open_folder / "bin" / "orchestrate").symlink_to(open_folder / "clone" / "orchestrate")
    refused = await as_user(Installed(open_folder, {}), open_folder / "home", []).orchestrate("list")
    assert refused.code == 1 and "Make a clone of your own" in refused.err
