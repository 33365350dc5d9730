import pytest

from orchestrator.browser.records import StepRecord
from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.records import Verdict
from orchestrator.grading.audit import missing_evidence
from orchestrator.task.criteria import Criterion
from tests.support.tasks import write

GOTO, CLICK, CHECK = {"goto": "/"}, {"click": {"text": "a"}}, {"expect": {"text": "a"}}


@pytest.mark.parametrize(
    ("evidence", "steps", "lack"),
    [
        ("interactive", [(GOTO, "ok", "1.png"), (CLICK, "ok", "1.png"), (CHECK, "ok", "1.png")], None),
        ("visual", [(GOTO, "ok", "1.png"), (CHECK, "ok", "1.png")], None),
        ("interactive", [(GOTO, "ok", "1.png"), (CHECK, "ok", "1.png")], "no logged action"),
        (
            "interactive",
            [(GOTO, "ok", "1.png"), (CLICK, "skipped", "1.png"), (CHECK, "ok", "1.png")],
            "no logged action",
        ),
        ("visual", [(GOTO, "ok", "1.png"), (CHECK, "ok", None)], "no screenshot"),
        ("visual", [(GOTO, "ok", "1.png"), (CHECK, "ok", "../c/1.png")], "no screenshot"),
        ("visual", [(GOTO, "failed", "1.png"), (CHECK, "ok", "1.png")], "no successful render"),
        ("visual", [], "no successful render"),
    ],
)
def test_pass_needs_a_render_a_screenshot_and_for_interaction_an_action(tmp_path, evidence, steps, lack):
    bundle = Bundle(write(tmp_path, {"evidence/c/1.png": b"\x89PNG\r\n\x1a\n"}))
    same = {"format": 1, "criterion": "c", "submission": "s", "detail": "", "url": "", "seconds": 0}
    cited = [
        StepRecord(number=number, step=step, outcome=outcome, screenshot=screenshot, **same)
        for number, (step, outcome, screenshot) in enumerate(steps, 1)
    ]
    verdict = Verdict(
        criterion="c", submission="s", verdict="pass", value=1, reason="", steps=[one.number for one in cited]
    )
    found = missing_evidence(bundle, Criterion(id="c", text="t", evidence=evidence), verdict, cited)
    assert found is None if lack is None else lack in found
