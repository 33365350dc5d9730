"""From what the user asked for to a plan. Whatever can be refused without an engine is refused here."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from orchestrator.errors import BadInput
from orchestrator.formats import explain
from orchestrator.gateway.providers import find_provider, split_model
from orchestrator.harness.spec import HarnessSpec
from orchestrator.settings import Settings
from orchestrator.task.folder import Task
from orchestrator.task.samples import choose_sample
from orchestrator.task.spec import Limits
from orchestrator.trial.inputs import load_inputs
from orchestrator.trial.plan import HandedIn, Sources, System, TrialPlan
from orchestrator.trial.worker import Worker


@dataclass(frozen=True)
class Order:
    """Settings as given. The plan holds them as resolved."""

    task: str
    harness: str | None = None
    model: str | None = None
    command: str | None = None
    files: tuple[str, ...] = ()
    workspace: Path | None = None
    patch: Path | None = None
    judge: str | None = None
    verifier: str | None = None
    limits: Mapping[str, float] = field(default_factory=dict)


def plan_trial(order: Order, worker: Worker) -> TrialPlan:
    judge = order.judge or worker.settings.judge or "none"
    if judge != "none":
        raise BadInput(f'The judge "{judge}" is not available: this release grades by probes alone. Use --judge none.')
    sources = Sources(task=order.task, verifier=order.verifier or "", harness=order.harness, files=order.files)
    inputs = load_inputs(sources, worker.catalogue, worker.blobs)
    spec = inputs.task.spec
    try:
        limits = Limits.model_validate({**spec.limits.model_dump(), **order.limits})
    except ValidationError as error:
        raise BadInput(explain(error, Limits, "A limit on the command line")) from error
    system = _system(order, inputs.harness.spec, inputs.task, limits, worker.settings) if inputs.harness else None
    now = datetime.now(UTC)
    return TrialPlan(
        id=f"{spec.id}-{system.harness if system else 'grade'}-{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}",
        created=now.isoformat(timespec="seconds"),
        task=spec.id,
        track=spec.track,
        verifier=inputs.verifier.name,
        judge=judge,
        system=system,
        handed_in=None if system else _handed_in(order),
        limits=limits,
        sources=inputs.sources,
        digests=inputs.digests,
    )


def _handed_in(order: Order) -> HandedIn:
    if order.workspace and order.workspace.is_dir():
        return HandedIn(kind="workspace", path=str(order.workspace.resolve()))
    if order.patch and order.patch.is_file():
        return HandedIn(kind="patch", path=str(order.patch.resolve()))
    if order.workspace:
        raise BadInput(f"--workspace: {order.workspace} is not a folder. Name the folder of the edited app.")
    raise BadInput(f"--patch: {order.patch} is not a file. Name one made by `git diff --binary`.")


def _system(order: Order, harness: HarnessSpec, task: Task, limits: Limits, settings: Settings) -> System:
    if harness.needs_command and order.command is None:
        raise BadInput(f"The harness {harness.name} needs --command.")
    if order.command is not None and not harness.needs_command:
        raise BadInput(f"The harness {harness.name} takes no --command. Use --harness shell.")
    if order.command and (len(order.command) > 30_000 or "\0" in order.command):
        raise BadInput("--command is too long. Put it in a script, and pass that with --files.")
    model = order.model or ((settings.model or "rehearsal") if harness.needs_model else None)
    if model and not harness.protocol:
        raise BadInput(f"The harness {harness.name} uses no model. Leave out --model.")
    if model and model.partition(":")[0] == "rehearsal":
        if not harness.rehearsal:
            raise BadInput(f"The harness {harness.name} has no rehearsal. Name a model, as in --model openai:gpt-5.5.")
        model = f"rehearsal:{choose_sample(task, model.partition(':')[2] or None).name}"
    elif model:
        _check_model(model, harness, limits, settings)
    return System(harness=harness.name, version=harness.version, model=model, command=order.command)


def _check_model(model: str, harness: HarnessSpec, limits: Limits, settings: Settings) -> None:
    name, model_name = split_model(model)
    provider = find_provider(name, settings)
    if harness.protocol not in provider.protocols:
        raise BadInput(f"The harness {harness.name} speaks {harness.protocol}, and {name} does not. Choose another.")
    if limits.tokens is None and not provider.has_price(model_name):
        raise BadInput(
            f"No price is known for {model}, so its cost cannot be capped. Pass --max-tokens, or set "
            f"providers.{name}.prices.{model_name} in orchestrate.yaml to its input and output price a million tokens."
        )
