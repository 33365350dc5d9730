"""Single trials with awkward files, logs and pipes."""

import asyncio
import json

import pytest

from orchestrator.authoring.checking.admission import linted
from orchestrator.bundle.folder import Bundle
from orchestrator.task.folder import load_task
from orchestrator.trial import stages
from tests.support.provider import MODEL, silence, stream
from tests.support.tasks import ADDS_TWO, FIX, SOLVE, verdicts, write_command_task, write_harness, write_task
from tests.support.watching import start
from tests.viewer.test_pages import site_of


def test_lint_names_a_start_script_with_crlf(tmp_path, blobs):
    task = write_task(tmp_path, {"app/start.sh": "python3 -m http.server 3000\r\n"}, app={"start": "sh start.sh"})
    assert [one for one in linted(load_task(task, blobs)).findings if "app/start.sh" in one.message]


def test_task_made_from_a_folder_with_crlf_has_none_in_what_we_write(tmp_path, cli):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/package.json").write_bytes(b'{\r\n"scripts": {"start": "node server.js"}\r\n}\r\n')
    assert cli("task", "new", "made", "--from", "shop", "--request", "One line.\r\nAnother.\r\n").code == 0
    ours = [path for path in (tmp_path / "made").rglob("*") if path.is_file() and path.parent.name != "app"]
    assert len(ours) >= 3 and [path.name for path in ours if b"\r" in path.read_bytes()] == []


@pytest.mark.thorough
async def test_submission_that_changed_on_disk_is_not_graded(trial, tmp_path, monkeypatch):
    grade = stages.grade

    async def after_damage(trial, setup):
        [blob] = trial.bundle.blobs.folder.iterdir()
        blob.write_bytes(b"43\n")
        await grade(trial, setup)

    monkeypatch.setattr(stages, "grade", after_damage)
    result = (await trial(SOLVE, task=write_command_task(tmp_path / "answer"))).result
    assert (result.status, result.score, "no longer matches" in result.message) == ("error", None, True)


@pytest.mark.engine
@pytest.mark.thorough
async def test_open_pipe_of_the_caller_never_reaches_the_agent(tmp_path):
    task, command = write_command_task(tmp_path / "answer"), f"cat | grep 'Write 42' && {SOLVE}"
    words = ("run", "--harness", "shell", "--command", command, "--task", task, "--json")
    process = await start(*words, cwd=tmp_path, stdin=asyncio.subprocess.PIPE)
    printed, _, _ = await asyncio.gather(process.stdout.read(), process.stderr.read(), process.wait())
    process.stdin.close()
    assert (json.loads(printed)["score"], json.loads(printed)["stopped"]) == (1, "finished")


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("second", "found"),
    [(stream(), ("scored", "stalled", "completed")), (silence, ("error", None, "abandoned"))],
    ids=["harness", "provider"],
)
async def test_calls_on_record_show_who_fell_silent(trial, provider, tmp_path, second, found):
    provider.replies = [stream(), second]
    harness = write_harness(tmp_path / "harness", "call; call; sleep 600")
    finished = await trial(harness=harness, model=MODEL, limits={"idle_seconds": 5})
    _, last = map(json.loads, Bundle(finished.bundle).calls.read_text().splitlines())
    assert (finished.result.status, finished.result.stopped, last["outcome"]) == found


@pytest.mark.thorough
async def test_trial_with_huge_logs_stays_small_and_is_shown_in_pages(trial, task):
    item = {"type": "command_execution", "id": "%g", "command": "ls", "aggregated_output": "", "exit_code": 0}
    event = json.dumps({"type": "item.completed", "item": item})
    probe = [ADDS_TWO["probe"][0]] * 298 + [{"expect": {"role": "status", "contains": "Total 596"}}]
    start = "yes | head -c 1000000000; exec python3 -m http.server 3000"
    write_task(task, criteria=[ADDS_TWO | {"probe": probe}], app={"start": start}, limits={"start_seconds": 300})
    finished = await trial(f"""{FIX}; echo '{{"type": "thread.started", "thread_id": "t"}}'; seq -f '{event}' 10000""")
    assert (verdicts(finished), finished.result.actions) == ({"adds-two": "pass"}, {"inspect": 10_000})
    evidence = finished.bundle / "evidence/adds-two"
    log = (evidence / "app.log").read_text()
    assert (len(list(evidence.glob("*.png"))) >= 299, len(log) < 2 << 20, "cut]" in log) == (True, True, True)

    site = site_of(finished.bundle)
    pages = {address.rpartition("/")[2]: site.page(address) for address in site.addresses(*site.trials)}
    assert sum(name.startswith("log-") for name in pages) > 10 and max(map(len, pages.values())) < 2 << 20
    assert pages["c1.html"].count('loading="lazy"') >= 300 and "data:image/png" not in pages["c1.html"]
