"""Writes a transcript in the Agent Trajectory Interchange Format, a step at a time."""

import itertools
import json
import tempfile
from datetime import UTC, datetime
from shutil import copyfileobj
from typing import IO

from orchestrator.gateway.fields import Json
from orchestrator.harness.logs.transcript import Action, Step, Transcript, Usage
from orchestrator.harness.workflow.analysis import classified

SCHEMA = "ATIF-v1.8"


def _dumped(value: Json) -> str:
    """Without the fields that have no value."""
    given = {key: one for key, one in value.items() if one is not None and one != {}}
    return json.dumps(given, ensure_ascii=False).encode(errors="replace").decode()


def _metrics(usage: Usage, prefix: str = "") -> Json:
    prompt = None if usage.input is None else usage.input + (usage.cached or 0)
    counts = {"prompt_tokens": prompt, "cached_tokens": usage.cached, "completion_tokens": usage.output}
    return {prefix + name: count for name, count in counts.items() if count is not None}


def _step(log: Transcript, step: Step) -> Json:
    return {
        "step_id": step.id,
        "source": step.source,
        "timestamp": step.at and datetime.fromtimestamp(step.at, UTC).isoformat(timespec="milliseconds"),
        "model_name": step.model,
        "message": log.text(step),
        "reasoning_content": log.text(step, is_reasoning=True) or None,
        "metrics": _metrics(step.usage),
        "extra": {"subagent_of": step.thread} if step.thread else None,
    }


def _call(action: Action, workflow: str) -> str:
    head = _dumped({"tool_call_id": action.id, "function_name": action.tool, "extra": {"workflow": workflow}})
    return f'{head[:-1]}, "arguments": {action.arguments}}}'


def _result(action: Action) -> str:
    extra = {"failed": True} if action.failed else None
    return _dumped({"source_call_id": action.id, "content": action.result, "extra": extra})


def write_atif(log: Transcript, file: IO[str]) -> None:
    if not log.count("steps"):
        log.say("The log holds no steps.", "system")
    agent = {"name": log.agent or log.format, "version": log.version or "unknown", "model_name": log.model}
    cost = {} if log.usd is None else {"total_cost_usd": log.usd}
    head = {
        "schema_version": SCHEMA,
        "session_id": log.session,
        "agent": {key: value for key, value in agent.items() if value},
        "notes": " ".join(log.trouble.warnings) or None,
        "final_metrics": _metrics(log.usage, "total_") | cost | {"total_steps": log.count("steps")},
    }
    file.write(f'{_dumped(head)[:-1]}, "steps": [')
    groups = itertools.groupby(classified(log.actions()), key=lambda pair: pair[0].step)
    group = next(groups, None)
    # One step can hold any number of calls, so its results wait in a file for their turn.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as results:
        for step in log.steps():
            file.write(f"{',' * (step.id > 1)}\n{_dumped(_step(log, step))[:-1]}")
            if group and group[0] == step.id:
                has_results = False
                for number, (action, workflow) in enumerate(group[1]):
                    file.write((", " if number else ', "tool_calls": [') + _call(action, workflow))
                    if action.result is not None:
                        results.write(", " * has_results + _result(action))
                        has_results = True
                file.write("]")
                if has_results:
                    file.write(', "observation": {"results": [')
                    results.seek(0)
                    copyfileobj(results, file)
                    results.seek(0)
                    results.truncate()
                    file.write("]}")
                group = next(groups, None)
            file.write("}")
    file.write("\n]}\n")
