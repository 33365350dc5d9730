"""ATIF's rules. With HARBOR_PYTHON set to a Python that has Harbor, its own validator is asked too."""

import json
import os
import subprocess
from datetime import datetime

STEP_KEYS = {"step_id", "source", "message", "timestamp", "observation", "extra"}
AGENT_KEYS = STEP_KEYS | {"model_name", "reasoning_content", "tool_calls", "metrics"}


def no_constant(name):
    raise AssertionError(f"{name} is not JSON")


def assert_valid(path):
    told = json.loads(path.read_text(encoding="utf-8"), parse_constant=no_constant)
    assert told.keys() <= {"schema_version", "session_id", "agent", "notes", "final_metrics", "steps"}
    assert {"name", "version"} <= told["agent"].keys()
    assert [step["step_id"] for step in told["steps"]] == list(range(1, max(1, len(told["steps"])) + 1))
    for step in told["steps"]:
        assert step.keys() <= (AGENT_KEYS if step["source"] == "agent" else STEP_KEYS)
        assert isinstance(step["message"], str)
        assert "timestamp" not in step or datetime.fromisoformat(step["timestamp"]).tzinfo
        calls = {call["tool_call_id"]: call for call in step.get("tool_calls", ())}
        assert all(isinstance(call["arguments"], dict) and call["function_name"] for call in calls.values())
        assert all(result["source_call_id"] in calls for result in step.get("observation", {}).get("results", ()))
    if python := os.environ.get("HARBOR_PYTHON"):
        command = [python, "-m", "harbor.utils.trajectory_validator", path]
        judged = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"HARBOR_TELEMETRY": "0"})
        assert judged.returncode == 0, judged.stderr
