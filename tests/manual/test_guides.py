"""Follows the README and each guide as a reader would: writes its files, and gives its commands to a shell."""

import asyncio
import os
import re
import signal
import sys
from pathlib import Path

import aiohttp
import pytest

from tests.support import manual
from tests.support.judges import Scripts, finding
from tests.support.tasks import write
from tests.support.watching import outcome

pytestmark = [pytest.mark.engine, pytest.mark.thorough]

# The first is what runs this, and the key is the loopback provider's.
NOT_RUN = ("tests/run", "export OPENAI_API_KEY=...")
# For each page, the start of a command and what it must print.
SHOWS = {
    "README.md": {
        "./orchestrate run --harness codex --task re-042  ": "7 of 7",
        "./orchestrate explain": ".png",
        "./orchestrate run --harness codex --task vista": "scored 1.000",
        "./orchestrate run --harness codex --task canvas": "scored 1.000",
    },
    "docs/for-engineers.md": {
        "orchestrate run --harness codex --task re-042 --judge none": "7 of 7",
        "orchestrate run --harness codex --task re-042 --model": "capped at $2",
        "orchestrate report runs/a  ": "gpt-5.5",
        "orchestrate view": "noop",
        "orchestrate regrade": "capped at $3",
    },
    "docs/for-authors.md": {
        "orchestrate task serve": "Quantity",
        "orchestrate explain": "4 failed  expect",
        "orchestrate task check ./discount\n": "admitted",
        "orchestrate task shell": "Charge 4",
        "orchestrate run": "2 of 2",
    },
    "docs/for-auditors.md": {
        "orchestrate view": "careless",
        "orchestrate explain runs.zip re-042": ".png",
        "orchestrate review runs.zip --sample": "--item",
    },
}


def sides_with_the_probe(brief):
    step, fate = re.findall(r"(?m)^(\S+:\d+) (\w+) ", brief)[-1]
    while True:
        yield "verdict", finding("pass" if fate == "ok" else "fail", step)


async def typed(command, folder):
    git = {f"GIT_{who}_{what}": "test@localhost" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    env = os.environ | git | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "COLUMNS": "200"}
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE, "stdin": asyncio.subprocess.DEVNULL}
    process = await asyncio.create_subprocess_exec("bash", "-c", command, cwd=folder, env=env, **pipes)
    served = ""
    if "until Ctrl-C" in command:
        while not (address := re.search(r"http://(127\.0\.0\.1|localhost):\S+", served)):
            line = await process.stdout.readline()
            assert line, await process.stderr.read()
            served += line.decode()
        try:
            async with aiohttp.request("GET", address[0], raise_for_status=True) as reply:
                served += await reply.text()
        finally:
            process.send_signal(signal.SIGINT)
    ran = await outcome(process)
    print(f"$ {command}{ran.err}{ran.out}")
    assert ran.code in ((0, 130) if served else (0,))
    return served + ran.err + ran.out


@pytest.mark.timeout(3600)
@pytest.mark.parametrize("page", SHOWS)
async def test_page_can_be_followed(page, tmp_path, wires):
    judges, printed = Scripts(), {}
    judges.roles["evaluator"] = sides_with_the_probe
    wires.answer = lambda asked: judges(asked) if {"verdict", "uphold"} & set(asked.tools) else "Done."
    (tmp_path / "orchestrate").symlink_to(manual.ROOT / "orchestrate")
    for language, text in manual.blocks(page):
        if name := manual.file_named(text):
            write(tmp_path, {name: manual.without_name(text)})
            continue
        assert language == "sh"
        for command in (line for line in text.splitlines(keepends=True) if not line.startswith(NOT_RUN)):
            printed[command] = await typed(command, tmp_path)
    for start, due in SHOWS[page].items():
        assert any(due in text for command, text in printed.items() if command.startswith(start)), start
