"""A grading method from another package. The first is the manual's own example."""

import json
import sys
import tomllib

import pytest

from orchestrator import api
from orchestrator.bundle.folder import Bundle
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.inputs import load_inputs
from orchestrator.trial.plan import Sources
from orchestrator.trial.replaying import replay
from orchestrator.trial.verify import verify
from tests.support import manual
from tests.support.tasks import BROKEN, FIX, HEADING, SOLVED, verdicts, write, write_task

EXAMPLE = manual.files("docs/python.md")
BY_EYE = """
from PIL import Image
from orchestrator.api import Decision, Method

calls, trouble = [], None

class Quiet(Method):
    most_errors: int

    def actions(self, criterion):
        return [{"viewport": {"width": 400, "height": 300}}, {"goto": "/"}]

    def measure(self, criterion, steps):
        calls.append(criterion.id)
        if trouble == "raises":
            raise RuntimeError("the model is down")
        return {"width": Image.open(steps[-1].screenshot).width}

    def decide(self, criterion, steps, measured):
        calls.append("decide")
        return Decision(value=measured["width"] / 1600 / (len(calls) if trouble == "wavers" else 1), reason="By eye.")
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays out the package as pip would, and returns the verifier's folder."""
    project = tomllib.loads(EXAMPLE["pyproject.toml"])["project"]
    [(group, points)] = project["entry-points"].items()

    def install(source=EXAMPLE["quiet.py"], name=project["name"], version=project["version"], points=points):
        listed = "".join(f"{key} = {value}\n" for key, value in points.items())
        files = {
            "quiet.py": source,
            f"{name}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
            f"{name}.dist-info/entry_points.txt": f"[{group}]\n{listed}",
        }
        monkeypatch.syspath_prepend(write(tmp_path / f"site-{name}", files))
        return write(tmp_path, EXAMPLE) / "quiet-console"

    yield install
    sys.modules.pop("quiet", None)


def inputs(task, verifier, blobs):
    return load_inputs(Sources(task=str(task), verifier=str(verifier)), CATALOGUE, blobs)


async def test_method_of_the_manual_grades_verifies_replays_and_is_shown(install, trial, worker, tmp_path, cli):
    noisy = """echo '<script>console.error(1); console.error(2)</script>' >> index.html"""
    verifier = install()
    good, bad = await trial(FIX, verifier=verifier), await trial(f"{FIX}; {noisy}", verifier=verifier)
    assert (verdicts(good), verdicts(bad)) == (SOLVED, BROKEN)
    assert api.read_bundle(bad.bundle).result.versions["method"] == "quiet 1.0"
    [replayed] = await replay(Bundle(good.bundle), worker, "submission", "adds-two", tmp_path / "again")
    assert replayed.matches
    shown = cli("explain", bad.bundle)
    assert "console errors" in shown.out
    assert "probes alone" not in shown.out
    assert cli("view", bad.bundle, "--export", "site").code == 0
    assert any("quiet 1.0" in page.read_text() for page in (tmp_path / "site").rglob("*.html"))
    sys.path.pop(0)
    assert "Install the package" in verify(Bundle(bad.bundle), CATALOGUE.methods)[0]


@pytest.mark.thorough
async def test_measure_runs_once_and_a_fault_of_the_package_gives_no_score(install, trial, tmp_path):
    order = {"verifier": install(BY_EYE), "task": write_task(tmp_path / "one", criteria=[HEADING | {"probe": None}])}
    finished = await trial("true", **order)
    package = sys.modules["quiet"]
    assert (finished.result.score, finished.result.solved) == (0.25, None)
    assert json.loads((finished.bundle / "evidence/heading/measured.json").read_text())["measured"] == {"width": 400}
    assert api.read_bundle(finished.bundle).result == finished.result
    assert package.calls.count("heading") == 1
    for package.trouble, due in (("raises", ("error", "judge", None)), ("wavers", ("aborted", "audit", None))):
        result = (await trial("true", **order)).result
        assert (result.status, result.cause, result.score) == due
        assert "quiet 1.0" in result.message


def test_another_release_of_the_package_is_another_verifier(install, task, blobs):
    first = inputs(task, install(), blobs).digests["verifier"]
    assert inputs(task, install(), blobs).digests["verifier"] == first
    assert inputs(task, install(version="1.1"), blobs).digests["verifier"] != first


def test_package_cannot_replace_a_bundled_method_and_is_not_imported_unasked(install, task, blobs):
    install("raise SystemExit", points={"probes": "quiet:Quiet"})
    assert type(inputs(task, "probes", blobs).method).__name__ == "Probes"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import absent", '"quiet" of quiet 1.0 cannot be imported'),
        ("Quiet = dict", "Make quiet:Quiet a subclass"),
        ("from orchestrator.api import Method as Quiet", "with decide"),
        (BY_EYE.replace("most_errors", "most_error"), r'verifier.yaml:5: unknown key "most_errors"'),
        (BY_EYE.replace('"goto"', '"go"'), 'actions of quiet 1.0 failed on "adds-two"'),
    ],
)
def test_broken_package_is_refused_before_any_trial(install, task, blobs, source, message):
    with pytest.raises(api.BadInput, match=message):
        inputs(task, install(source), blobs)


def test_name_that_two_packages_claim_is_refused(install, task, blobs):
    install(name="other")
    with pytest.raises(api.BadInput, match=r"other 1\.0 and quiet 1\.0 is registered twice"):
        inputs(task, install(), blobs)
