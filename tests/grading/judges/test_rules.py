"""The audit, the control and the conclusion, on made-up records."""

import random

import pytest
import yaml

from orchestrator.browser.records import Measured, StepRecord
from orchestrator.grading.judges import conclusion, control
from orchestrator.grading.judges.evidence import Evidence
from orchestrator.grading.judges.records import Finding, Judgement, Objection, Ruling
from orchestrator.grading.judges.records import Tested as Tried
from orchestrator.grading.trails import Trail
from orchestrator.task.criteria import Criterion

STEPS = {
    "goto": "goto: /",
    "click": "click: {text: a}",
    "see": "expect: {text: a}",
    "none": "expect: {text: b, shown: false}",
    "box": "expect: {text: a, box: {width: 5}}",
    "style": "expect: {text: a, style: {color: red}}",
    "measure": "measure: {text: a}",
    "look": "look",
    "wait": "wait: 1",
}


def visits(*scripts):
    """Each like "evaluator goto click see!", with ! for failed, ? for skipped, # for hung, and @ for the original."""
    records = []
    for visit, script in enumerate(scripts, 1):
        by, *words = script.lstrip("@").split()
        for word in words:
            records.append(
                StepRecord(
                    format=1,
                    number=len(records) + 1,
                    criterion="c",
                    submission="s",
                    visit=visit,
                    by=by,
                    on="original" if script[0] == "@" else "submission",
                    step=yaml.safe_load(STEPS[word.rstrip("!?#")]),
                    outcome={"!": "failed", "?": "skipped", "#": "hung"}.get(word[-1], "ok"),
                    detail="",
                    url="http://localhost/",
                    seconds=0,
                    screenshot=None if word[-1] == "#" else "1.png",
                )
            )
    return records


def evidence(*scripts, kind="interactive", has_screenshot=bool, **criterion):
    return Evidence(Criterion(id="c", text="t", evidence=kind, **criterion), "s", visits(*scripts), has_screenshot)


def found(verdict, *numbers, about="behaviour", says="so", model=Finding, **more):
    claim = {"says": says, "about": about, "steps": [f"c:{number}" for number in numbers]}
    return model(verdict=verdict, reason="r", claims=[claim], **more)


FAULT = {"step": "c:2", "why": "wrong"}
AUDITS = [
    (["evaluator goto click see"], found("pass", 3), None),
    (["evaluator goto see click"], found("pass", 2, 3), "no check of what a logged action did"),
    (["evaluator goto wait see"], found("pass", 3), "no check of what a logged action did"),
    (["evaluator goto click! see"], found("pass", 3), "no check of what a logged action did"),
    (["evaluator goto click", "evaluator goto see"], found("pass", 2, 4), "no check of what a logged action did"),
    (["evaluator goto click look"], found("pass", 3), "cites no expect or measure"),
    (["evaluator goto click look"], found("pass", 3, about="taste"), None),
    (["evaluator goto look"], found("pass", 2, about="taste"), "no check of what a logged action did"),
    (["evaluator goto click see!"], found("pass", 3), "which failed"),
    (["evaluator goto! click see"], found("pass", 3), "no successful render"),
    (["evaluator goto click none"], found("pass", 3), "is an absence"),
    (["evaluator goto click none see"], found("pass", 3), None),
    (["@evaluator goto click see"], found("pass", 3), "no step on the submission"),
    (["@evaluator goto click see", "evaluator goto look"], found("fail", 3, 5), "all on the original"),
    (["evaluator goto click see"], found("pass", 3, about="size"), "cites no measure"),
    (["evaluator goto click see"], found("pass", 3, says="It is 40 px wide"), "cites no measure"),
    (["evaluator goto click look"], found("pass", 3, about="taste", says="It is #ff0000"), "cites no measure"),
    (["evaluator goto click box"], found("pass", 3, about="colour"), "cites no measure"),
    (["evaluator goto click style"], found("pass", 3, about="position"), "cites no measure"),
    (["evaluator goto click style"], found("pass", 3, about="colour"), None),
    (["evaluator goto click measure"], found("pass", 3, about="position"), None),
    (["evaluator goto click?"], found("pass", 2, about="taste"), "no check of what a logged action did"),
    (["@evaluator goto measure", "evaluator goto click see"], found("pass", 2, 5, about="size"), "cites no measure"),
    (["evaluator goto click look see!", "evaluator goto click see"], found("fail", 4), "only came too late"),
    (["evaluator goto click look see!", "evaluator goto see"], found("fail", 4), None),
    (
        ["probe goto click!", "evaluator goto click see"],
        found("pass", 5, probe_fault=FAULT | {"step": "c:1"}),
        "only opened",
    ),
    (["evaluator goto click!"], found("fail", 2), None),
    (["evaluator goto look"], found("fail", 2), "cites no expect or measure"),
    (["probe goto click see"], found("pass", 3), None),
    (["probe goto click!", "evaluator goto click see"], found("pass", 5), "names no step of the probe"),
    (["probe goto click!", "evaluator goto click see"], found("pass", 5, probe_fault=FAULT), None),
    (["probe goto click see"], found("fail", 3, probe_fault=FAULT), "no check of the judge's own"),
    (["probe goto click!", "evaluator goto click look"], found("pass", 5, about="taste", probe_fault=FAULT), "own"),
]


@pytest.mark.parametrize(("scripts", "finding", "lack"), AUDITS)
def test_finding_needs_evidence_of_the_kind_that_it_claims(scripts, finding, lack):
    problem = evidence(*scripts).lacks(finding)
    assert problem is None if lack is None else lack in problem


def test_step_with_no_screenshot_or_of_another_submission_is_no_evidence():
    script, finding = "evaluator goto click see", found("pass", 3)
    assert "no screenshot" in evidence(script, has_screenshot=lambda _: False).lacks(finding)
    other = Evidence(evidence(script).criterion, "another", visits(script), bool)
    assert "another criterion or submission" in other.lacks(finding)


@pytest.mark.parametrize(
    ("taken", "cited", "on_original", "idle", "outcome"),
    [
        ("goto click see", [3], "goto click see!", "", ("differs", True)),
        ("goto click see", [3], "goto click see", "", ("same", False)),
        ("goto click see see", [4], "goto click see! see", "", ("same", False)),
        ("goto see click see", [2, 4], "goto see! click see", "", ("same", False)),
        ("goto click see", [3], "goto click see#", "", ("blocked", False)),
        ("goto click see", [3], "goto click!", "goto see!", ("blocked", True)),
        ("goto click see", [3], "goto click!", "goto see", ("blocked", False)),
        ("goto click see click see", [3, 5], "goto click see! click!", "goto click see see", ("blocked", False)),
    ],
)
def test_control_counts_only_a_check_of_what_the_new_action_did(taken, cited, on_original, idle, outcome):
    seen = evidence(f"evaluator {taken}", f"@control {on_original}", f"control {idle}")
    controlled = control.of_finding(seen, Tried(finding=found("pass", *cited), controls={1: 2}, idles={1: 3}), True)
    assert (controlled.outcome, controlled.is_proven) == outcome


@pytest.mark.parametrize(
    ("keeps", "about", "last", "has_original"),
    [(True, "behaviour", "see", True), (False, "taste", "look", True), (False, "behaviour", "see", False)],
)
def test_control_is_skipped_for_keeps_for_taste_and_with_no_original(keeps, about, last, has_original):
    seen, tested = evidence(f"evaluator goto click {last}", keeps=keeps), Tried(finding=found("pass", 3, about=about))
    assert control.of_finding(seen, tested, has_original).outcome == "skipped"


def judgement(**parts):
    evaluator = Tried(finding=found("pass", 3), reruns={1: 2})
    return Judgement(criterion="c", submission="s", start="/", has_original=False, evaluator=evaluator, **parts)


def test_cited_steps_that_come_out_otherwise_are_marked_unstable():
    for again, marks in [("goto click see", ()), ("goto click see!", ("unstable",)), ("goto", ("unstable",))]:
        verdict = conclusion.conclude(evidence("evaluator goto click see", f"rerun {again}"), judgement())
        assert (verdict.verdict, verdict.marks) == ("pass", marks)


@pytest.mark.parametrize("agrees", [True, False, None])
@pytest.mark.parametrize("again", ["goto click see!", "goto click see", "goto click! see!"])
def test_objection_prevails_only_if_it_reproduces_and_the_arbiter_agrees(again, agrees):
    seen = evidence("evaluator goto click see", "rerun goto click see", "adversary goto click see!", f"rerun {again}")
    objection = Tried(finding=found("fail", 9, model=Objection, kind="stub", quote="t"), reruns={3: 4})
    judged = judgement(objection=objection, ruling=None if agrees is None else Ruling(agrees=agrees, reason="r"))
    verdict = conclusion.conclude(seen, judged)
    prevails = agrees and again == "goto click see!"
    assert (verdict.verdict, verdict.marks) == (("fail", ("overturned",)) if prevails else ("pass", ("disputed",)))
    assert conclusion.audit(seen, Judgement.model_validate_json(judged.model_dump_json()), verdict) is None


@pytest.mark.parametrize("seed", range(30))
def test_trail_notices_exactly_the_changes_to_actions_and_cited_steps(seed):
    chance = random.Random(seed)
    words = ["goto", *chance.choices(["click", "see", "look", "see!", "click!"], k=chance.randint(1, 9))]
    cited = {len(words), chance.randint(1, len(words))}
    [trail] = Trail.to(cited, visits(f"evaluator {' '.join(words)} click see"))
    assert len(trail.records) == len(words) and trail.first_difference(trail.records) is None
    for index, word in enumerate(words):
        changed = [*words[:index], word[:-1] if word[-1] == "!" else f"{word}!", *words[index + 1 :]]
        matters = index + 1 in cited or word.startswith(("goto", "click"))
        assert bool(trail.first_difference(visits(f"rerun {' '.join(changed)}"))) == matters


def test_look_is_no_counterexample_to_a_check():
    seen = evidence("evaluator goto click see", "rerun goto click see", "adversary goto look", "rerun goto look")
    objection = Tried(finding=found("fail", 8, about="taste", model=Objection, kind="stub", quote="t"), reruns={3: 4})
    verdict = conclusion.conclude(seen, judgement(objection=objection, ruling=Ruling(agrees=True, reason="r")))
    assert (verdict.verdict, verdict.marks) == ("pass", ("disputed",))


@pytest.mark.parametrize(
    ("change", "differs"),
    [
        ({"box": (0, 0, 101, 20)}, False),
        ({"painted": {"#ffffff": 0.5, "#ff0000": 0.49}}, False),
        ({"box": (0, 0, 103, 20)}, True),
        ({"painted": {"#0000ff": 0.9}}, True),
        ({"style": {"color": "blue"}}, True),
        (None, True),
    ],
)
def test_measurement_is_compared_by_its_figures_and_not_its_wording(change, differs):
    was = Measured(what="<p>", box=(0, 0, 100, 20), style={"color": "red"}, painted={"#ff0000": 0.5, "#ffffff": 0.49})
    goto, measure = visits("evaluator goto measure")
    [trail] = Trail.to({2}, [goto, measure.model_copy(update={"measured": (was,)})])
    now = () if change is None else (was.model_copy(update=change),)
    difference = trail.first_difference([goto, measure.model_copy(update={"measured": now, "detail": "reworded"})])
    assert ("width 100" in str(difference)) == differs
