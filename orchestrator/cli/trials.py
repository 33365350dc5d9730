"""`run` and `grade`."""

import shlex
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from orchestrator.bundle.folder import Bundle
from orchestrator.cli.interrupts import run_until_interrupted
from orchestrator.cli.summary import show_result
from orchestrator.cli.terminal import Terminal, safe
from orchestrator.errors import BadInput
from orchestrator.settings import load_settings
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.plan import TrialPlan
from orchestrator.trial.planning import Order, plan_trial
from orchestrator.trial.run import TRIES, Finished, run_trial
from orchestrator.trial.store import FolderStore
from orchestrator.trial.worker import Worker

_LIMIT_FLAGS = {
    "agent_seconds": "agent_seconds",
    "max_cost": "cost",
    "max_tokens": "tokens",
    "max_requests": "requests",
}


def run(arguments: Namespace, terminal: Terminal) -> bool:
    if arguments.resume:
        return _resume(arguments, terminal)
    if not (arguments.harness and arguments.task):
        raise BadInput("run needs --harness and --task, as in: orchestrate run --harness codex --task re-042")
    given = vars(arguments)
    order = Order(
        task=arguments.task,
        harness=arguments.harness,
        model=arguments.model,
        command=arguments.command,
        files=tuple(arguments.files or ()),
        judge=arguments.judge,
        verifier=arguments.verifier,
        limits={limit: given[flag] for flag, limit in _LIMIT_FLAGS.items() if given[flag] is not None},
    )
    return _carry_out(lambda worker: plan_trial(order, worker), arguments, terminal)


def grade(arguments: Namespace, terminal: Terminal) -> bool:
    order = Order(
        task=arguments.task,
        workspace=arguments.workspace,
        patch=arguments.patch,
        judge=arguments.judge,
        verifier=arguments.verifier,
    )
    return _carry_out(lambda worker: plan_trial(order, worker), arguments, terminal)


def _resume(arguments: Namespace, terminal: Terminal) -> bool:
    allowed = ("name", "handler", "json", "resume", "tries")
    if extra := next((flag for flag, value in vars(arguments).items() if flag not in allowed and value), None):
        raise BadInput(f"--resume keeps the trial's own settings. Leave out --{extra.replace('_', '-')}.")
    bundle = Bundle.at(arguments.resume)
    plan = bundle.read(bundle.plan, TrialPlan)
    return _carry_out(lambda _: plan, arguments, terminal, bundle.root.resolve())


def _carry_out(
    make_plan: Callable[[Worker], TrialPlan], arguments: Namespace, terminal: Terminal, existing: Path | None = None
) -> bool:
    folder = existing.parent if existing else arguments.out or Path("runs")
    store = FolderStore(folder, existing.name if existing else None)
    plans: list[TrialPlan] = []

    async def work() -> Finished:
        async with Worker(load_settings(), CATALOGUE, store, progress=terminal).running() as worker:
            plans.append(make_plan(worker))
            _announce(plans[0], terminal)
            return await run_trial(plans[0], worker, arguments.tries or TRIES)

    try:
        with terminal.live():
            finished = run_until_interrupted(work(), terminal)
    except KeyboardInterrupt:
        if not plans or not (bundle := existing or folder / plans[0].id).exists():
            raise
        resume = f"orchestrate run --resume {shlex.quote(str(bundle))}"
        raise KeyboardInterrupt(f"Finished stages are kept. To go on:\n  {resume}") from None
    _report(finished, plans[0], terminal)
    return finished.result.status == "scored"


def _announce(plan: TrialPlan, terminal: Terminal) -> None:
    limits = plan.limits
    if plan.sample:
        terminal.say(
            f"Rehearsal: a stand-in plays the model and applies the sample {plan.sample}. Nothing is paid for."
        )
    elif plan.system and plan.system.model:
        tokens = f"{limits.tokens:,} tokens, " if limits.tokens else ""
        caps = f"${limits.cost:g}, {tokens}{limits.requests} requests and {limits.agent_seconds:g} s"
        terminal.say(f"The agent uses {plan.system.model}, capped at {caps}. No judge is paid for.")


def _report(finished: Finished, plan: TrialPlan, terminal: Terminal) -> None:
    result = finished.result
    if terminal.as_json:
        terminal.json(result.model_dump(mode="json") | {"bundle": str(finished.bundle.resolve())})
        if result.message:
            terminal.say(result.message)
    else:
        terminal.line()
        show_result(terminal, result, finished.bundle)
    if result.rehearsal:
        real = ["orchestrate", "run", "--harness", plan.sources.harness or "", "--task", plan.sources.task]
        note = (
            "This was a rehearsal: the CLI, container, browser and grading were real, and the model was a stand-in.\n"
            f"For a real run, set OPENAI_API_KEY and use:\n  {shlex.join(real)} --model openai:gpt-5.5"
        )
        if terminal.as_json:
            terminal.say(note)
        else:
            terminal.line("\n", safe(note, "cyan"))
