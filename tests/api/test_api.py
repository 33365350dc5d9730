import asyncio
import contextlib
import inspect
import json
import logging
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from orchestrator import api
from orchestrator.api.waiting import wait_for
from tests.support import manual
from tests.support.batches import GOOD, manifests, write_job
from tests.support.tasks import SOLVE, write_command_task, write_task

# Programs are written against these. Add to them, and change nothing.
PROMISED = {
    "load_task": "task",
    "read_bundle": "path",
    "run": "task harness model effort harness_version command files judge adversary verifier limits out",
    "grade": "task workspace patch sample judge adversary verifier limits out",
    "run_batch": "job out",
    "probe_failure": "steps",
    "Task": "id track request folder criteria samples",
    "Criterion": "id text keeps kind probe",
    "Bundle": "folder result",
    "Step": "number by on visit action outcome detail url screenshot console_errors",
    "Batch": "folder planned scored aborted error pending halts usd bundles",
    "Decision": "value reason passed",
}


def test_public_names_and_their_arguments_are_kept_and_documented():
    page = (manual.ROOT / "docs/python.md").read_text()
    assert set(api.__all__) == {*PROMISED, "Method", "Result", "BadInput", "Fault", "OrchestrateError"}
    for name, arguments in PROMISED.items():
        assert list(inspect.signature(getattr(api, name)).parameters) == arguments.split()
    words = {*api.__all__, *" ".join(PROMISED.values()).split()}
    assert [word for word in words if not re.search(rf"`[^`\n]*\b{word}\b[^`\n]*`", page)] == []


def test_task_is_read_with_no_engine(tmp_path):
    task = api.load_task(write_task(tmp_path / "a task"))
    assert (task.id, task.track, task.request, task.samples) == ("counter", "me", "Make Add add two.", ("right",))
    assert [(one.id, one.keeps) for one in task.criteria] == [("adds-two", False), ("heading", True)]
    assert task.criteria[1].probe == ({"expect": {"role": "heading"}},)


def test_string_means_the_bundled_task_and_a_path_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write_task(tmp_path / "re-042").parent)
    assert (api.load_task("re-042").id, api.load_task(Path("./re-042")).id) == ("re-042", "counter")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.load_task("re-42"), 'Did you mean "re-042"'),
        (lambda: api.grade("re-042"), "one of workspace, patch and sample"),
        (lambda: api.grade("re-042", sample="a", patch="b"), "one of workspace, patch and sample"),
        (lambda: api.run("re-042", harness="noop", limits={"cots": 1}), 'Did you mean "cost"'),
        (lambda: api.run("re-042", harness="shell", command="true", files="a.txt"), "give a list"),
        (lambda: api.run("re-042", harness="shell", command="true", files=Path("a.txt")), "give a list"),
        (lambda: api.run_batch("job.yaml", out="runs"), "job.yaml: cannot be read"),
        (lambda: api.read_bundle("."), "is not a bundle"),
    ],
)
def test_bad_input_is_raised_and_leaves_nothing(call, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(api.BadInput, match=message):
        call()
    assert list(tmp_path.iterdir()) == []


async def test_engine_that_is_down_gives_a_result_with_no_score_also_inside_an_event_loop(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine.sock")
    with caplog.at_level(logging.INFO, "orchestrate"):
        result = api.run("re-042", harness="codex", out=tmp_path).result
    assert (result.status, result.cause, result.score) == ("error", "engine", None)
    assert "Nothing is paid for" in caplog.text


def test_batch_states_its_caps_first(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine.sock")
    (job := tmp_path / "job.yaml").write_text("{format: 1, tasks: [re-042], systems: [{harness: noop}], tries: 1}")
    with caplog.at_level(logging.INFO, "orchestrate"), contextlib.suppress(api.Fault):
        api.run_batch(job, out=tmp_path / "out")
    assert "Nothing is paid for" in caplog.text


@pytest.mark.parametrize(
    ("shown", "outcome", "failure"),
    [(True, "ok", None), (True, "failed", "Step 1 (expect): no"), (False, "ok", "an absence proves nothing")],
)
def test_method_of_one_s_own_can_use_the_rules_for_a_probe(shown, outcome, failure):
    rest = {"by": "probe", "on": "submission", "visit": 1, "url": "/", "screenshot": None, "console_errors": ()}
    action = {"expect": {"text": "Error", "shown": shown}}
    found = api.probe_failure([api.Step(number=1, action=action, outcome=outcome, detail="no", **rest)])
    assert failure in found if failure else found is None


def test_interrupt_is_raised_only_after_the_work_has_cleaned_up():
    cleaned = []

    async def work():
        try:
            await asyncio.sleep(0.1)
            os.kill(os.getpid(), signal.SIGINT)
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.1)
            cleaned.append(True)

    # A shell starts its background jobs with SIGINT ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            wait_for(work)
    finally:
        signal.signal(signal.SIGINT, before)
    assert cleaned


@pytest.mark.engine
async def test_trials_in_two_threads_leave_each_other_alone_and_an_edited_score_is_refused(tmp_path):
    task = api.load_task(write_command_task(tmp_path / "task"))
    slow, quick = await asyncio.gather(
        asyncio.to_thread(api.run, task, harness="shell", command=f"sleep 2; {SOLVE}", out=tmp_path),
        asyncio.to_thread(api.run, task, harness="noop", out=tmp_path),
    )
    assert (slow.result.score, slow.result.tries, quick.result.score) == (1, 1, 0)
    assert api.read_bundle(slow.folder) == slow
    assert "+42" in slow.diff()
    path = quick.folder / "result.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"score": 1}))
    with pytest.raises(api.BadInput, match="does not verify"):
        api.read_bundle(quick.folder)


@pytest.mark.engine
def test_batch_is_run_and_resumed(tmp_path):
    job = write_job(tmp_path, systems=(GOOD, {"harness": "noop"}))
    batch = api.run_batch(job, out=tmp_path / "out")
    assert (batch.planned, batch.scored, batch.pending, batch.halts, batch.usd) == (2, 2, 0, (), 0)
    assert [api.read_bundle(one).result.score for one in batch.bundles] == [1, 0]
    sealed = manifests(batch.folder)
    assert api.run_batch(str(job), out=batch.folder) == batch
    assert manifests(batch.folder) == sealed


@pytest.mark.engine
@pytest.mark.thorough
def test_example_of_the_manual_runs(tmp_path):
    example = manual.blocks("docs/python.md", "python")[0][1]
    printed = subprocess.run([sys.executable, "-c", example], cwd=tmp_path, capture_output=True, text=True, check=True)
    score, first, *_ = printed.stdout.splitlines()
    assert score == "1.0"
    assert first.startswith("{'goto': '/'} ok ")
    assert Path(first.split()[-1]).is_file()
