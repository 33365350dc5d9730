"""The stand-in for a judge. It reads the same briefs and calls the same tools, and has no opinion of its own."""

import re
from collections.abc import Generator
from typing import Any

from pydantic_ai.messages import ModelMessage, ModelResponse, ToolCallPart
from pydantic_ai.models import ModelRequestParameters

from orchestrator.grading.rules import running_order
from orchestrator.grading.seats.case import Case
from orchestrator.grading.seats.conversation import converse

_STEP = re.compile(r"^(?P<id>\S+:\d+) (?P<outcome>\w+) \{?\"?(?P<verb>\w+).*(\n    (?P<detail>.*))?", re.MULTILINE)

Script = Generator[tuple[str, dict[str, Any]], str, None]


class RehearsalSeat:
    async def hear(self, case: Case) -> None:
        script: Script | None = None

        async def ask(messages: list[ModelMessage], _: ModelRequestParameters) -> ModelResponse:
            nonlocal script
            content = getattr(messages[-1].parts[-1], "content", "")
            told = content if isinstance(content, str) else content[0]
            if script is None:
                script = (_evaluator if case.role == "evaluator" else _adversary)(case, told)
                return ModelResponse([ToolCallPart(*next(script))])
            return ModelResponse([ToolCallPart(*script.send(told))])

        await converse(case, ask)


def _steps_in(text: str) -> list[re.Match[str]]:
    return [step for step in _STEP.finditer(text) if step["verb"] != "look"]


def _first_failure(steps: list[re.Match[str]]) -> re.Match[str] | None:
    return next((step for step in steps if step["outcome"] not in ("ok", "skipped")), None)


def _evaluator(case: Case, brief: str) -> Script:
    """Takes the probe's steps itself. Where they come out otherwise, it has no ground to overrule the probe."""
    section = brief.rpartition("\n## The task author's probe: ")[2]
    verdict, probed = section[:4], _steps_in(section)
    steps = [one.model_dump(mode="json", exclude_defaults=True) for one in running_order(case.criterion.probe or ())]
    taken = _steps_in((yield "act", {"steps": steps[: len(probed)]}))
    agrees = [step["outcome"] for step in taken] == [step["outcome"] for step in probed]
    cited = taken if agrees else probed
    failure = _first_failure(cited)
    checks = [step["id"] for step in cited if step["verb"] == "expect"]
    reason = "Every check held." if verdict == "pass" else "An absence proved nothing."
    claim = {
        "says": "The probe's steps came out so.",
        "about": "behaviour",
        "steps": [failure["id"]] if failure else checks,
    }
    reason = f"A step ({failure['verb']}) failed: {failure['detail']}." if failure else reason
    while True:
        yield "verdict", {"verdict": verdict, "reason": reason, "claims": [claim]}


def _adversary(case: Case, brief: str) -> Script:
    for step in _steps_in(brief)[-1:]:
        yield "screenshot", {"step": step["id"]}
    while True:
        yield "uphold", {"reason": "A stand-in raises no objection."}
