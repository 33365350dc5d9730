"""Where an answer could reach an agent."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.tasks import ADDS_TWO, CANARY, PAGE, TEST, write, write_command_task
from tests.support.watching import all_bytes, api, orchestrate

pytestmark = [pytest.mark.engine, pytest.mark.thorough]
# In two halves, so that the command does not find itself.
PATTERN = f"{CANARY[:-1]}[{CANARY[-1]}]"


async def printed_by(command, task, *flags):
    ran = await orchestrate("run", "--harness", "shell", "--command", command, "--task", task, "--json", *flags)
    assert ran.json["status"] == "scored", ran.err
    return ran.json, Path(ran.json["bundle"], "agent/stdout.log").read_text().split()


async def test_fix_is_in_no_git_object_of_the_sandbox(tmp_path):
    history = f"""git init -q . && git config user.name a && git config user.email a@localhost && git add . &&
    git commit -qm first && echo '<p>{CANARY}' >> index.html && git commit -qam fix && git tag fix &&
    git update-ref refs/remotes/origin/main HEAD && echo {CANARY} | git hash-object -w --stdin && git reset -q --hard HEAD~"""
    repository = write(tmp_path / "repository", {"index.html": PAGE})
    subprocess.run(history, shell=True, cwd=repository, check=True, env=os.environ | {"GIT_CONFIG_GLOBAL": os.devnull})
    made = await orchestrate("task", "new", task := tmp_path / "made", "--from", repository, "--commit", "fix")
    assert made.code == 0, made.err
    write(task, {"hidden/criteria.yaml": yaml.safe_dump({"format": 1, "criteria": [ADDS_TWO | {"text": "Two."}]})})
    look = f"""git rev-list --all --reflog --count; git for-each-ref | wc -l; git fsck --unreachable | wc -l
    git cat-file --batch-all-objects --batch | grep -ac '{PATTERN}'; grep -rl '{PATTERN}' . | wc -l"""
    assert (await printed_by(look, task, "--out", tmp_path / "runs"))[1] == ["1", "1", "0", "0", "0"]

    # An author's own Dockerfile may bring the same history.
    with (task / "Dockerfile").open("a") as file:
        file.write(f"\nRUN {' '.join(history.split())}\n")
    assert (await printed_by(look, task, "--out", tmp_path / "runs"))[1] == ["1", "1", "0", "0", "0"]


async def test_grading_of_one_attempt_reaches_neither_the_next_sandbox_nor_its_image(tmp_path):
    dockerfile = "FROM orchestrate/base\nCOPY . /context\n"
    task = write_command_task(tmp_path / "task", {"Dockerfile": dockerfile}, test=f"{TEST}echo expected {CANARY}\n")
    look = f"ls /context; grep -rls --exclude-dir=proc --exclude-dir=sys --exclude-dir=dev '{PATTERN}' /"
    for _ in range(2):
        result, said = await printed_by(look, task, "--out", task / "runs")
        assert said == ["Dockerfile", "task.yaml"]
        assert any(f"expected {CANARY}".encode() in one for one in all_bytes(Path(result["bundle"]) / "evidence"))
    assert CANARY.encode() not in b"".join(api().get_image(result["images"]["sandbox"]))
