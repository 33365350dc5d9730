"""The bundled tasks."""

import json
from collections import Counter

import jsonschema
import pytest
import yaml

from orchestrator import locations
from orchestrator.authoring.checking.admission import linted
from orchestrator.authoring.checking.lint import CANARY
from orchestrator.authoring.schemas import FILES, schema_of
from orchestrator.handout.deriving import derive
from orchestrator.task.folder import load_task
from orchestrator.task.samples import load_samples
from tests.support.watching import orchestrate

TASKS = {name: folder for name, folder in locations.bundled("task").items() if name[:3] in ("me-", "re-")}
# The quickest to check, since their apps have no build.
IN_FULL = ("me-007", "re-038")


@pytest.mark.parametrize("name", TASKS)
def test_task_passes_lint_and_has_its_samples_and_canary(name, blobs):
    task = load_task(TASKS[name], blobs)
    # Words that only a picture gives are unknown to lint.
    is_pictured = any(derive(task, one, None)[0].kind in ("image", "video", "document") for one in task.attachments)
    problems = [one for one in linted(task).findings if one.level != "ok"]
    assert [one.message for one in problems if not (one.check == "wording" and is_pictured)] == []
    assert (task.spec.id, task.spec.track, bool(task.spec.selection)) == (name, name[:2], name.startswith("me"))
    assert all(criterion.probe and criterion.axis for criterion in task.criteria)
    flawed = [sample.spec for sample in load_samples(task).values() if sample.spec.fails]
    assert len(flawed) >= 2 and all(one.flaw and one.kind for one in flawed)
    hidden = [path for path in (TASKS[name] / "hidden").rglob("*") if path.is_file()]
    assert [path for path in hidden if not CANARY.search(path.read_text())] == []


def test_suite_covers_both_tracks_every_axis_and_every_kind_of_input(blobs):
    tasks = [load_task(folder, blobs) for folder in TASKS.values()]
    assert Counter(task.spec.track for task in tasks) == {"me": 12, "re": 12}
    assert len({task.visible.tree["app/README.md"].sha256 for task in tasks}) >= 6
    assert {criterion.axis for task in tasks for criterion in task.criteria} == {"grounding", "ui", "functional"}
    assert {len(task.spec.changes) for task in tasks} == {1, 2, 3, 4}
    kinds = Counter(derive(task, name, None)[0].kind for task in tasks for name in task.attachments)
    assert min(kinds[kind] for kind in ("image", "audio", "video", "document")) >= 2
    assert sum(bool(task.history) for task in tasks) >= 2


def test_published_schemas_are_current_and_take_every_bundled_file():
    patterns = {"task": "task.yaml", "criteria": "hidden/criteria.yaml", "sample": "hidden/samples/*/sample.yaml"}
    for file in FILES:
        schema = json.loads((locations.DATA / "schemas" / f"{file}.json").read_text())
        assert schema == schema_of(file), f"run: orchestrate task schema {file} > schemas/{file}.json"
        validator = jsonschema.Draft202012Validator(schema)
        assert not validator.is_valid({"format": 1, "misspelt": 1})
        for folder in TASKS.values():
            for path in folder.glob((patterns | {"history": "history.jsonl", "test": "hidden/test.yaml"})[file]):
                text = path.read_text()
                for value in map(json.loads, text.splitlines()) if file == "history" else [yaml.safe_load(text)]:
                    validator.validate(value)


@pytest.mark.engine
@pytest.mark.thorough
@pytest.mark.parametrize("name", IN_FULL)
async def test_task_is_admitted(name, tmp_path):
    """Mutants and repeats would each double the time."""
    ran = await orchestrate("task", "check", name, "--no-mutants", "--repeats", "1", "--json", cwd=tmp_path)
    [report] = ran.json["tasks"]
    assert [one["message"] for one in report["findings"] if one["level"] in ("refusal", "error")] == []
    assert report["admitted"] and "samples" in {one["check"] for one in report["findings"]}
