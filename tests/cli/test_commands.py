"""Bad input is refused with its fix, before an engine or a model is touched."""

import json
import os
import subprocess
import sys

import pytest

from orchestrator.cli import main
from tests.support.tasks import write, write_task


@pytest.fixture(autouse=True)
def no_engine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")


REFUSALS = {
    "run --harness codex --task re-42": 'Did you mean "re-042"?',
    "run --harness codx --task re-042": 'Did you mean "codex"?',
    "run --task re-042": "needs --harness",
    "run --harness shell --task re-042": "needs --command",
    "run --harness noop --task re-042 --command x": "takes no --command",
    "run --harness noop --task re-042 --model openai:gpt-5.5": "uses no model",
    "run --harness codex --task re-042 --model gpt-5.5": "provider:name",
    "run --harness codex --task re-042 --model acme:x": 'no provider "acme"',
    "run --harness codex --task re-042 --model openai:gpt-5.5": "OPENAI_API_KEY",
    "run --harness codex --task re-042 --model rehearsal:best": "It has: correct-reducer",
    "run --harness codex --task re-042 --max-cost -1": "greater than 0",
    "run --harness codex --task re-042 --judge anthropic:claude-sonnet-4-5": "ANTHROPIC_API_KEY",
    "run --harness codex --task re-042 --judge extrenal": "Use provider:model",
    "run --harness codex --task re-042 --adversary external": "both seats, or neither",
    "run --harness codex --task re-042 --max-judge-cost 0": "greater than 0",
    "run --harness noop --task re-042 --adversary external": "Name one with --judge",
    "run --harness noop --task re-042 --verifier judges": "needs a judge",
    "run --harness noop --task re-042 --verifier probes --judge external": "uses no judge",
    "run --harness noop --task re-042 --judge external --seat ../x": "A seat's name",
    "calibrate --task re-042 --sample best": 'no task has a sample "best"',
    "calibrate --task re-042 --without-probes --judge rehearsal": "only follows probes",
    "calibrate --task re-042 --out /dev/null/x": "cannot write in",
    "seat a next referee": "The roles are",
    "regrade .": "not a bundle",
    "replay .": "not a bundle",
    "run --harness shell --task re-042 --command x --files nothing": "nothing: cannot be read",
    "run --resume . --task re-042": "Leave out --task",
    "grade --task re-042 --workspace nothing": "not a folder",
    "grade --task . --patch x": "has no task.yaml",
    "verify .": "holds no bundle",
}


@pytest.mark.parametrize(("command", "message"), REFUSALS.items(), ids=REFUSALS)
def test_bad_input_exits_2_with_the_fix_and_writes_nothing(capsys, tmp_path, command, message):
    assert main([*command.split(), "--json"]) == 2
    assert message in json.loads(capsys.readouterr().out)["error"]
    assert list(tmp_path.iterdir()) == []


def test_model_with_no_price_needs_a_price_or_a_token_cap(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    command = ["run", "--harness", "codex", "--task", "re-042"]
    write(tmp_path, {"orchestrate.yaml": "format: 1\nmodel: openai:mystery\n"})
    assert main(command) == 2
    assert "--max-tokens" in capsys.readouterr().err
    assert main([*command, "--max-tokens", "9000"]) == 1
    assert "capped at $5, 9,000 tokens" in capsys.readouterr().err


def test_criterion_with_no_probe_is_refused_before_the_agent_starts(capsys, tmp_path):
    write_task(tmp_path / "task", criteria=[{"id": "pretty", "text": "It looks good."}])
    assert main(["run", "--harness", "noop", "--task", "task"]) == 2
    assert "no probe for pretty" in capsys.readouterr().err


def test_missing_engine_is_an_error_with_no_score_and_doctor_names_it(capsys):
    assert main(["run", "--harness", "noop", "--task", "re-042", "--json"]) == 1
    result = json.loads(capsys.readouterr().out)
    assert (result["status"], result["cause"], result["score"]) == ("error", "engine", None)
    assert main(["doctor"]) == 1
    assert "DOCKER_HOST" in capsys.readouterr().out


def test_list_names_what_is_bundled(capsys):
    assert main(["list", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    assert "re-042" in [task["id"] for task in listed["tasks"]]
    assert {"codex", "noop", "shell"} <= {harness["name"] for harness in listed["harnesses"]}


def test_text_that_the_locale_cannot_print_is_escaped():
    command = [sys.executable, "-m", "orchestrator", "run", "--harness", "noop", "--task", "re-042", "--out", "é"]
    ran = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (ran.returncode, b"\\xe9/re-042" in ran.stdout, b"Traceback" in ran.stderr) == (1, True, False)


def test_help_imports_no_heavy_library():
    script = "import sys; from orchestrator.cli import make_parser; make_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"docker", "playwright", "pydantic", "rich", "aiohttp"} & set(loaded)
