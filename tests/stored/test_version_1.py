"""What the first release stored opens whole. Never change a sample or a value here to make a test pass."""

import json
import shutil

import pytest
from pydantic import Field, create_model

from orchestrator.bundle import records
from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.manifest import write_manifest
from orchestrator.formats import read_yaml
from orchestrator.grading.command import rewards
from orchestrator.grading.vista import ledger
from orchestrator.pattern.building import Pages
from orchestrator.task.spec import Limits
from orchestrator.trial import outcome, verify
from orchestrator.trial.plan import TrialPlan
from tests.stored.samples import key_of

RULING = "The total is hard to see."
# The score, and something that the viewer can show only by reading the method's own evidence.
SEALED = {
    "probes": (0.5, "Total 3"),
    "judges": (1, "adversary"),
    "vista": (0.5, "01_Notes"),
    "vista-published": (0.5, "01_Notes"),
    "canvas": (1, "matched with Badge"),
    "pattern": (0, "of its siblings"),
    "error": (None, "The provider failed"),
    "resumed": (1, "On the untouched task"),
}


def pages(cli, tmp_path, path):
    assert cli("view", path, "--export", "site").code == 0
    text = "".join(page.read_text() for page in (tmp_path / "site").rglob("*.html"))
    assert "This cannot be shown" not in text and "does not verify" not in text
    return text


def without_metrics(part):
    return {key: one for key, one in part.items() if key != "metrics"}


def holds(found, stored):
    """A later release may add keys, and a library may round a last digit the other way."""
    if isinstance(stored, dict):
        return all(key in found and holds(found[key], one) for key, one in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored))
    return found == (pytest.approx(stored) if isinstance(stored, float) else stored)


@pytest.mark.parametrize("name", SEALED)
def test_bundle_verifies_with_its_score_and_shows_its_evidence(v1, cli, tmp_path, name):
    (score, shown), found = SEALED[name], cli("verify", v1 / "runs" / name, "--json").json
    assert (found["problems"], found["score"]) == ([], score)
    assert shown in pages(cli, tmp_path, v1 / "runs" / name)


def test_steps_judgements_trajectory_and_earlier_tries_are_read(v1, cli):
    [judged] = cli("explain", v1 / "runs/judges", "adds-two", "--json").json["criteria"]
    assert (judged["verdict"], judged["judgement"]["evaluator"]["finding"]["verdict"]) == ("pass", "pass")
    assert 'it says "Total 3"' in cli("explain", v1 / "runs/probes", "adds-two", "--steps").out
    for path in (v1 / "runs/resumed", v1 / "runs/resumed/agent/trajectory.json"):
        told = cli("trajectory", path, "--json").json
        assert (told["tool_calls"], told["input_tokens"], told["output_tokens"]) == (1, 600, 100)
    [row] = cli("report", v1 / "runs/resumed", "--json").json["boards"][0]["rows"]
    assert (row["retries"], row["total_usd"]) == (1, 0.164)


@pytest.mark.parametrize("name", ["batch", "export.zip", "public.zip"])
def test_batch_is_what_was_signed_and_gives_the_stored_report(v1, cli, name):
    found = cli("verify", v1 / name, *key_of(v1), "--json").json
    assert (found["problems"], found["bundles"], bool(found["signed_by"])) == ([], 4, True)
    report = cli("report", v1 / name, "--json").json
    [row] = report["boards"][0]["rows"]
    assert (row["rank"], row["system"], row["score"]["mean"], row["score_reviewed"]["mean"]) == (1, "fixer", 1, 0.75)
    stored = json.loads((v1 / "report.json").read_text(), object_hook=without_metrics if "public" in name else None)
    assert holds(report, stored)


def test_batch_has_its_standing_and_its_review(v1, cli, tmp_path):
    status = cli("status", v1 / "batch", "--json").json
    assert (status["state"], status["scored"], status["spend"]["usd"], status["budget_usd"]) == (
        "finished",
        4,
        0.328,
        10,
    )
    assert f"ruling fail by sample: {RULING}" in cli("explain", v1 / "export.zip", "counter+fixer+1").out
    text = pages(cli, tmp_path, v1 / "batch")
    assert [words in text for words in (RULING, "Make me a counter.", "Two at a time.")] == [True] * 3


def test_old_signature_covers_a_public_export_that_is_made_today(v1, cli):
    assert cli("export", v1 / "export.zip", "--public", "--out", "today.zip").code == 0
    assert cli("verify", "today.zip", *key_of(v1), "--json").json["problems"] == []


def test_tasks_pass_lint(v1, cli):
    tasks = [*(v1 / "written" / name for name in ("counter", "answer", "form", "badge")), v1 / "runs/pattern/task"]
    assert "5 of 5 pass lint" in cli("task", "check", "--lint", *tasks).out


def test_job_settings_harness_and_tasks_give_the_plan_that_was_locked(v1, cli, tmp_path, monkeypatch):
    """But for what is bundled, which a release may change."""
    monkeypatch.chdir(shutil.copytree(v1 / "written", tmp_path / "written"))
    plan, lock = cli("batch", "job.yaml", "--dry-run", "--json").json, json.loads((v1 / "batch/batch.json").read_text())
    assert (plan["planned"], plan["most_usd"], plan["budget_usd"]) == (4, 2, 10)
    assert holds(plan["systems"]["fixer"], lock["systems"]["fixer"])
    for name, task in lock["tasks"].items():
        del task["digests"]["verifier"]
        assert holds(plan["tasks"][name], task)


def test_designs_are_scored(v1, cli):
    [submitted] = (v1 / "runs/canvas/submission/blobs").iterdir()
    scores = cli("canvas", "score", v1 / "written/badge/hidden/target.json", submitted, "--json").json
    assert scores["component_similarity_score"] == 1


def test_files_that_only_a_command_with_an_engine_reads(v1):
    from orchestrator.batch.cluster.slurm import Slurm

    slurm = read_yaml(v1 / "written/slurm.yaml", Slurm)
    assert (slurm.jobs, slurm.memory, slurm.walltime, slurm.directives) == (4, "64G", "12:00:00", ("--exclusive",))
    assert Pages(v1 / "written/pages", v1 / "written/selectors.yaml").chosen["bars.html"].cards == "div.bar"


def test_bundles_outlive_a_release_that_rewords_reasons_and_adds_a_field_a_limit_and_a_flag(v1, cli, monkeypatch):
    def reworded(verdict):
        return verdict.model_copy(update={"reason": "In other words."})

    result = create_model("Result", __base__=records.Result, novel=(int, 0))
    limits = create_model("Limits", __base__=Limits, novel=(int, Field(7)))
    monkeypatch.setattr("orchestrator.bundle.folder.Result", result)
    monkeypatch.setattr(outcome, "Result", lambda **fields: result(**fields, novel=1))
    monkeypatch.setattr(verify, "TrialPlan", create_model("TrialPlan", __base__=TrialPlan, limits=(limits, ...)))
    monkeypatch.setattr(outcome, "_flags", lambda *given, old=outcome._flags: (*old(*given), "novel"))
    monkeypatch.setattr("orchestrator.grading.command.method.decide", lambda *given: reworded(rewards.decide(*given)))
    monkeypatch.setattr(ledger, "decide", lambda *given, old=ledger.decide: (old(*given)[0], reworded(old(*given)[1])))
    for name in ("resumed", "vista"):
        assert cli("verify", v1 / "runs" / name, "--json").json["problems"] == []


@pytest.mark.parametrize(
    "hide",
    [
        lambda result: result.pop("batch"),
        lambda result: result["criteria"][0].pop("reason"),
        lambda result: result["cost"]["agent"].pop("usd"),
        lambda result: result["limits"].pop("cost"),
        lambda result: result["flags"].clear(),
    ],
)
def test_what_the_first_release_wrote_cannot_be_left_out(v1, cli, tmp_path, hide):
    bundle = Bundle(shutil.copytree(v1 / "batch/trials/counter+fixer+1", tmp_path / "copy"))
    hide(result := json.loads(bundle.result.read_text()))
    bundle.result.write_text(json.dumps(result))
    write_manifest(bundle)
    assert "but the evidence gives" in cli("verify", "copy").out


def test_ledger_that_another_python_added_up_still_verifies(v1, cli, tmp_path):
    file = shutil.copytree(v1 / "batch", tmp_path / "copy") / "ledger.jsonl"
    text = file.read_text()
    assert '"agent_usd":0.164' in text
    for usd, status in (("0.16400000000000003", 0), ("0.163", 1)):
        file.write_text(text.replace(":0.164", f":{usd}"))
        assert cli("verify", "copy").code == status
