"""Each check of benchmarks/soak.py passes what is sound, and fails on the fault that it is there for."""

import importlib
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from orchestrator.sandbox import labels
from tests.support.cluster import OwnEngine
from tests.support.tasks import write

LEAKING = """import sys
held = []
for line in sys.stdin:
    held.append(b"x" * int(line))
    print(flush=True)
"""


@pytest.fixture
def soak(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    parts = ("checks", "memory", "provider", "rig", "trials")
    return SimpleNamespace(**{name: importlib.import_module(f"soak_{name}") for name in parts})


@pytest.fixture
def ended(soak, tmp_path):
    """A sound batch of one trial."""
    trial = soak.trials.Trial("t+s+1", "web", "shell", tmp_path / "trials/t+s+1", {"adds-two": 1})
    files = {"result.json": {}, "agent/calls.jsonl": {"tokens": {"input": 1001}}, "verdicts/a.json": {"log": None}}
    write(trial.bundle, {name: json.dumps(content) + "\n" for name, content in files.items()})
    (provider := soak.provider.Provider([trial], Counter())).billed[trial.id].append(1001)
    usd, free = soak.checks.price(1001), {"known_usd": 0, "unmetered": 0}
    result = {"trial": trial.id, "score": 1, "criteria": [{"id": "adds-two", "value": 1, "reason": ""}], "flags": []}
    result |= {"message": None, "stopped": "finished", "stopped_detail": None}
    result["cost"] = {"usd": usd, "agent": free | {"known_usd": usd}, "judges": free, "discarded": free}
    batch, printed = soak.trials.Batch(tmp_path, tmp_path, [trial]), {"trials": [result], "spend": {"known_usd": usd}}
    return SimpleNamespace(
        bundle=trial.bundle,
        results=printed["trials"],
        provider=provider,
        problems=lambda: "\n".join(soak.checks.problems_of(batch, printed, provider)),
    )


DAMAGE = {
    "lost: t+s+1 is not in the output": lambda it: it.results.clear(),
    "lost: t+s+1 is not in the folder": lambda it: (it.bundle / "result.json").unlink(),
    "is in the output once too often": lambda it: it.results.append(it.results[0]),
    "is in the folder once too often": lambda it: shutil.copytree(it.bundle, it.bundle.with_name("t+s+2")),
    "doubled: its agent": lambda it: it.provider.asked_again.add("t+s+1"),
    "ran again": lambda it: write(it.bundle, {"tries/1/stages/collect.json": "{}"}),
    "for the replies [1001, 1001]": lambda it: shutil.copytree(it.bundle / "agent", it.bundle / "tries/1/agent"),
    "without being metered": lambda it: it.provider.billed["t+s+1"].append(1002),
    "wrong score: (0,": lambda it: it.results[0].update(score=0),
    "wrong score: (None,": lambda it: it.results[0].update(score=None),
    "the agent is blamed": lambda it: it.results[0].update(stopped="crashed"),
    "the app is blamed": lambda it: write(it.bundle, {"verdicts/a.json": '{"log": "app.log"}'}),
    "left behind": lambda it: write(it.bundle, {"result.partial": ""}),
}


@pytest.mark.parametrize("said", DAMAGE)
def test_lost_doubled_and_wrongly_scored_trials_are_found(ended, said):
    assert ended.problems() == ""
    DAMAGE[said](ended)
    assert said in ended.problems()


@pytest.mark.thorough
@pytest.mark.parametrize(("leak", "found"), [(0, []), (200_000, ["driver's RSS", "largest browser"])])
async def test_process_that_grows_with_each_trial_is_found(soak, leak, found):
    samples, pipes = soak.memory.Samples(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    assert samples.judge(is_required=True) == ["no stretch was long enough to judge memory"]

    async def running():
        return {"container": "browser"}

    async def processes_in(container):
        return [psutil.Process(process.pid)]

    with subprocess.Popen([sys.executable, "-c", LEAKING], **pipes) as process:
        for begun in range(500):
            print(leak, file=process.stdin, flush=True)
            process.stdout.readline()
            await samples.note(SimpleNamespace(driver=process, running=running, processes_in=processes_in), begun)
    assert [one.removeprefix("not flat: ").partition(",")[0] for one in samples.judge(is_required=True)] == found


@pytest.mark.engine
@pytest.mark.thorough
@pytest.mark.skipif(os.geteuid() != 0, reason="it starts a daemon")
async def test_each_kind_of_leftover_is_found_and_the_cache_is_not(soak, tmp_path):
    (tmp_path / "tmp").mkdir()
    async with OwnEngine(tmp_path / "engine").running([]) as engine:
        rig = soak.rig.Rig(tmp_path, engine, set())
        engine.api.create_volume("cache", labels={labels.KIND: "harness"})
        assert rig.left_behind() == []

        tarfile.open(fileobj=(empty := io.BytesIO()), mode="w").close()
        engine.api.import_image_from_data(empty.getvalue(), "left")
        engine.api.create_container("left", ["none"])
        engine.api.create_volume("left", labels={labels.KIND: "agent", labels.OWNER: labels.this_process()})
        write(tmp_path, {"tmp/left": ""})
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE, env=os.environ | {"ORCHESTRATE_SOAK": str(tmp_path)}):
            found = [one.split()[1] for one in rig.left_behind()]
    assert found == ["container", "volume", "image", "file", "process"]
