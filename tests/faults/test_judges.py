"""Replies of a judge that are no verdict, and checks that ask for more than the request did."""

import json

import pytest
from aiohttp import web

from orchestrator.bundle.folder import Bundle
from orchestrator.trial.plan import TrialPlan
from orchestrator.trial.run import run_trial
from tests.grading.judges.conftest import judged, model  # noqa: F401
from tests.support.judges import RIGHT, SHOP, evaluates, finding, ordering, steps_in
from tests.support.wires import WIRES, Asked

# ruff: noqa: F811
pytestmark = pytest.mark.thorough
WIRE = WIRES["openai-responses"]


def reply_of(*items):
    reply = WIRE.whole(Asked(WIRE.name, "gpt-5.5"), "", 1)
    output = [item | {"id": f"item_{number}", "status": "completed"} for number, item in enumerate(items)]
    return web.json_response(reply | {"output": output})


def verdict_call(arguments, number=1):
    return {"type": "function_call", "call_id": f"verdict_{number}", "name": "verdict", "arguments": arguments}


def passing(step):
    return json.dumps(finding("pass", step))


REFUSAL = {"type": "message", "role": "assistant", "content": [{"type": "refusal", "refusal": "I will not judge."}]}
MALFORMED = {
    "cut off": (lambda step: [verdict_call(passing(step)[:45])], "I pass it"),
    "refusal": (lambda step: [REFUSAL], "I will not judge."),
    "no verdict": (lambda step: [verdict_call(passing(step).replace('"verdict": "pass",', ""))], "I pass it"),
    "another criterion": (lambda step: [verdict_call('{"criterion": "other", ' + passing(step)[1:])], "other"),
    "verdict given twice": (lambda step: [verdict_call('{"verdict": "fail", ' + passing(step)[1:])], "I pass it"),
    "two verdicts": (
        lambda step: [verdict_call(passing(step)), verdict_call(json.dumps(finding("fail", step)), 2)],
        "I fail it",
    ),
}


@pytest.mark.parametrize(("items", "kept"), MALFORMED.values(), ids=MALFORMED)
async def test_reply_that_is_not_exactly_one_verdict_is_a_judge_error_that_can_be_redone(
    judged, model, worker, items, kept
):
    def evaluator(brief):
        check = steps_in((yield "act", {"steps": ordering(2, 10)}), "expect")[-1]
        while True:
            yield reply_of(*items(check))

    finished = await judged(evaluator, command=f"cat > index.html <<'END'\n{RIGHT}\nEND", tries=3)
    result, bundle = finished.result, Bundle(finished.bundle)
    assert (result.status, result.cause, result.score, len(model.asked)) == ("error", "judge", None, 5)
    assert kept in (bundle.evidence("total") / "evaluator/transcript.jsonl").read_text()

    model.answer = type(model.answer)()
    model.answer.roles["evaluator"] = evaluates("pass", ordering(2, 10))
    assert (await run_trial(bundle.read(bundle.plan, TrialPlan), worker)).result.score == 1
    assert not bundle.tries()[0].agent.exists()


@pytest.mark.parametrize("label", ["Save", "Store"])
async def test_judge_passes_a_label_that_the_request_left_open(judged, label):
    def steps(name):
        return [{"click": {"role": "button", "name": name}}, {"expect": {"role": "status", "contains": "Kept"}}]

    def evaluator(brief):
        check = steps_in((yield "act", {"steps": list(map(json.dumps, steps(label)))}), "expect")[-1]
        if "probe_fault" in (yield "verdict", finding("pass", check)):
            yield "verdict", finding("pass", check, probe_fault={"step": steps_in(brief)[-1], "why": "Any label does."})

    criterion = {"id": "keep", "text": "The order can be kept.", "evidence": "interactive", "probe": steps("Save")}
    page = f"{SHOP}<button onclick=\"total.textContent = 'Kept'\">{label}</button>"
    [found] = (await judged(evaluator, page=page, shop={"criteria": [criterion]})).result.criteria
    assert (found.verdict, found.probe) == ("pass", "pass" if label == "Save" else "fail")
