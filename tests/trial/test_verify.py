"""A bundle cannot be changed unnoticed, even by someone who mends its hashes."""

import json
import shutil

import pytest

from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.manifest import write_manifest
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.planning import Order, plan_trial
from orchestrator.trial.run import run_trial
from orchestrator.trial.verify import verify
from tests.support.tasks import write_task
from tests.support.watching import orchestrate


@pytest.fixture(scope="module")
async def sealed(worker, tmp_path_factory):
    """adds-two fails, with terminal escapes in what the page says. heading passes."""
    task = write_task(tmp_path_factory.mktemp("task"))
    command = r"""sed -i "s/'Total ' + total/'\\\\x1b]0;x\\\\x07[red]Total'/" index.html"""
    return (await run_trial(plan_trial(Order(str(task), "shell", command=command), worker), worker)).bundle


@pytest.fixture
def bundle(sealed, tmp_path):
    return Bundle(shutil.copytree(sealed, tmp_path / "moved"))


def problems(bundle):
    return "\n".join(verify(bundle, CATALOGUE.methods))


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_bundle_verifies_anywhere_and_holds_what_an_auditor_needs(bundle):
    assert problems(bundle) == ""
    needed = [
        "task/task.yaml",
        "task/app/index.html",
        "submission/diff.patch",
        "agent/prompt.md",
        "evidence/heading/trace.zip",
    ]
    assert all((bundle.root / name).stat().st_size for name in needed)
    result = bundle.read_result()
    assert {"task_visible", "task_hidden", "harness", "verifier", "submission"} == set(result.digests)
    assert {"task", "base", "browser"} <= set(result.images)
    assert {"orchestrate", "engine", "chromium", "playwright"} <= set(result.versions)
    assert result.peak_mb["host"] > 20
    assert result.conditions["clock"] == "2026-01-15T12:00:00Z"


def test_every_file_is_named_when_changed_or_removed(bundle):
    paths = [path for path in bundle.root.rglob("*") if path.is_file()]
    assert len(paths) > 25
    for path in paths:
        name, content = bundle.name_of(path), path.read_bytes()
        path.write_bytes(content + b" ")
        assert problems(bundle) == f"{name}: changed"
        path.unlink()
        assert problems(bundle).startswith(f"{name}: ")
        path.write_bytes(content)


@pytest.mark.parametrize("name", ["extra.txt", ".hidden", "evidence/manifest.json"])
def test_added_file_is_named(bundle, name):
    (bundle.root / name).write_text("")
    assert problems(bundle) == f"{name}: added"


def test_link_in_place_of_a_file_is_not_followed(bundle, tmp_path):
    bundle.diff.symlink_to(bundle.diff.rename(tmp_path / "same"))
    assert problems(bundle) == "submission/diff.patch: not a plain file"


def forge_verdict(bundle):
    edit(bundle.verdict("adds-two"), verdict="pass", value=1)


def drop_the_failing_step(bundle):
    edit(bundle.verdict("adds-two"), verdict="pass", value=1, steps=[1, 2])


def borrow_evidence(bundle):
    shutil.copytree(bundle.evidence("heading"), bundle.evidence("adds-two"), dirs_exist_ok=True)
    edit(bundle.verdict("adds-two"), verdict="pass", value=1, steps=[1, 2])


FORGERIES = {
    "score": (lambda it: edit(it.result, score=1), "result.json: score is 1.0, but the evidence gives 0.5"),
    "solved": (lambda it: edit(it.result, solved=True), "result.json: solved"),
    "status": (lambda it: edit(it.result, status="error", score=None), "result.json: status"),
    "verdict": (forge_verdict, "verdicts/adds-two.json: it cites no check that held"),
    "a pass as a failure": (
        lambda it: edit(it.verdict("heading"), verdict="fail", value=0),
        "not what its recorded steps show",
    ),
    "a step left out": (drop_the_failing_step, "verdicts/adds-two.json: it cites no check that held"),
    "another criterion's steps": (borrow_evidence, "verdicts/adds-two.json: it cites a step of another criterion"),
    "an invented step": (lambda it: edit(it.verdict("heading"), steps=[1, 2, 9]), "a step that was not recorded"),
    "no render": (lambda it: edit(it.verdict("heading"), steps=[2]), "no successful render"),
    "no logged action": (lambda it: edit(it.verdict("adds-two"), verdict="pass", steps=[1]), "verdicts/adds-two.json"),
    "a log for a pass": (lambda it: edit(it.verdict("heading"), log="build.log"), "only in a failure"),
    "screenshot": (lambda it: (it.evidence("heading") / "001.png").write_text("no"), "has no screenshot"),
    "criteria": (lambda it: it.criteria.write_text("format: 1"), "task/hidden/criteria.yaml: not the file"),
    "submission": (lambda it: edit(it.submission, changes={}), "another criterion or submission"),
    "content": (lambda it: next(it.blobs.folder.iterdir()).write_text("x"), "submission/blobs/"),
    "newer format": (lambda it: edit(it.result, format=2), "Upgrade orchestrate"),
}


@pytest.mark.parametrize(("forge", "problem"), FORGERIES.values(), ids=FORGERIES)
def test_forgery_with_mended_hashes_is_caught(bundle, forge, problem):
    forge(bundle)
    write_manifest(bundle)
    assert problem in problems(bundle)


async def test_verify_and_explain_work_with_no_engine_and_keep_text_as_text(bundle, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    assert (await orchestrate("verify", bundle.root, "--json")).json["ok"] is True
    explained = await orchestrate("explain", bundle.root, "adds-two")
    assert r'it says "\x1b]0;x\x07[red]Total"' in explained.out
    assert "\x1b" not in explained.out + (await orchestrate("explain", bundle.root)).out
    assert (await orchestrate("explain", bundle.root, "nothing")).code == 2
    bundle.diff.write_text("changed")
    refused = await orchestrate("verify", bundle.root)
    assert (refused.code, "submission/diff.patch: changed" in refused.out) == (1, True)
    assert "does not verify" in (await orchestrate("explain", bundle.root)).err
