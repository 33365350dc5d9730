import pytest
import yaml

from tests.install.installs import ROOT, call, program

WORKFLOW = ROOT / ".github" / "workflows" / "tests.yml"


@pytest.mark.thorough
def test_workflow_is_valid_runs_the_tests_and_may_only_read():
    call(program("actionlint"), WORKFLOW)
    workflow = yaml.safe_load(WORKFLOW.read_text())
    assert workflow["permissions"] == {"contents": "read"}
    assert workflow["jobs"]["tests"]["steps"][-1]["run"].endswith("tests/run")
