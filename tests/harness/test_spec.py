"""A harness's folder, and what can be chosen for it."""

import pytest

from orchestrator.errors import BadInput
from orchestrator.harness.spec import load_harness
from orchestrator.harness.templates import fill, fill_command
from orchestrator.settings import Settings
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.planning import Order, plan_trial
from orchestrator.trial.store import FolderStore
from orchestrator.trial.worker import Worker
from tests.support.tasks import write_harness


def test_values_are_never_read_as_templates_and_empty_sections_go():
    values = {"command": "{{token}} {{#effort}}", "token": "t", "effort": ""}
    assert fill("{{command | json}}{{#effort}} at {{effort}}{{/effort}}", values) == '"{{token}} {{#effort}}"'
    assert fill_command(["{{#effort}}-e{{/effort}}", "{{effort}}", "{{#token}}-{{token}}{{/token}}"], values) == [
        "",
        "-t",
    ]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"env": {"A": "{{tokn}}"}}, "env: {{tokn}} has no value"),
        ({"env": {"A": "{{#effort}}x"}}, "env: {{#effort}} has no partner"),
        ({"env": {"A": "{{path}}"}, "protocol": {"gemini": {"path": ""}, "openai-chat": {}}}, "{{path}} has no value"),
        ({"protocol": "openai"}, "openai-responses"),
        ({"efforts": ["low"]}, "efforts: no template passes it on"),
        ({"takes": ["pictures"]}, "images"),
        ({"instructions": "a.md"}, "Give one of them"),
        ({"command": None, "instructions": "a.md"}, "instructions: name a file"),
        ({"rehearsal": {"model": "m"}}, "rehearsal needs shell"),
    ],
)
def test_mistake_in_a_harness_is_named(tmp_path, blobs, spec, message):
    with pytest.raises(BadInput, match=r"harness\.yaml") as refusal:
        load_harness(write_harness(tmp_path, "true", **spec), blobs)
    assert message in str(refusal.value)


@pytest.fixture
async def plan(task, tmp_path, wires):
    local = {"base_url": f"{wires.url}/v1", "prices": {"small": {"input": 0, "output": 0}}}
    settings = Settings(
        format=1, providers={"local": local, "both": local | {"protocols": ["openai-chat", "anthropic-messages"]}}
    )
    async with Worker(settings, CATALOGUE, FolderStore(tmp_path)).running() as planner:
        yield lambda harness, **order: plan_trial(Order(str(task), harness, judge="none", **order), planner).system


@pytest.mark.parametrize(
    ("harness", "order", "message"),
    [
        ("codex", {"model": "local:small"}, "codex speaks openai-responses, and local speaks openai-chat"),
        ("claude-code", {"model": "gemini:gemini-2.5-pro"}, "speaks anthropic-messages, and gemini speaks gemini"),
        ("builtin", {"model": "locl:small"}, "Use one of: openai, openai-chat, anthropic, gemini, local, both"),
        ("builtin", {"model": "local:gpt-5.5"}, "No price is known for local:gpt-5.5"),
        ("gemini-cli", {"effort": "max"}, "Use one of: minimal, low, medium, high"),
        ("builtin", {"effort": "minimal", "model": "anthropic:claude-sonnet-4-6"}, "anthropic-messages has no effort"),
        ("noop", {"effort": "low"}, "Leave out --effort"),
        ("builtin", {"harness_version": "2.0.0"}, "installs nothing"),
        *(
            ("codex", {"harness_version": one}, "not an exact version")
            for one in ("latest", "0.177", "1.2.x", "1.2.3;id", "")
        ),
    ],
)
async def test_system_that_cannot_work_is_refused_before_the_run(plan, harness, order, message):
    with pytest.raises(BadInput, match=message):
        plan(harness, **order)


async def test_system_records_all_that_was_chosen(plan):
    system = plan("opencode", model="both:small", harness_version="1.20.0-beta.1", effort="high")
    assert (system.version, system.effort, system.protocol) == ("1.20.0-beta.1", "high", "anthropic-messages")
    assert (plan("builtin").mode, plan("single-shot").mode) == ("agent", "single-shot")
