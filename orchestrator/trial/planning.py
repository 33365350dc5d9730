"""From what the user asked for to a plan. Whatever can be refused without an engine is refused here."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from orchestrator import locations
from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.manifest import Manifest
from orchestrator.bundle.records import Earlier
from orchestrator.errors import BadInput
from orchestrator.formats import explain, read_yaml
from orchestrator.gateway.providers import find_provider, split_model
from orchestrator.harness.spec import HarnessSpec
from orchestrator.settings import Settings
from orchestrator.task.folder import Task
from orchestrator.task.samples import choose_sample
from orchestrator.task.spec import Limits
from orchestrator.trial.inputs import load_inputs
from orchestrator.trial.panel import check_judges, require_price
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
    sample: str | None = None
    earlier: Path | None = None
    """A bundle to regrade. `task` may then be empty."""
    judge: str | None = None
    adversary: str | None = None
    verifier: str | None = None
    without_probes: bool = False
    limits: Mapping[str, float] = field(default_factory=dict)


def plan_trial(order: Order, worker: Worker) -> TrialPlan:
    earlier = Bundle.at(order.earlier) if order.earlier else None
    before = earlier and _graded_before(earlier)
    judge = order.judge or worker.settings.judge
    is_rehearsal = bool(before.sample) if before else _is_rehearsal(order, worker)
    sources = Sources(
        task=order.task,
        verifier=order.verifier or "",
        harness=order.harness,
        files=order.files,
        earlier=earlier and str(earlier.root.resolve()),
        without_probes=order.without_probes,
    )
    inputs = load_inputs(sources, worker.catalogue, worker.blobs, judge != "none" and bool(judge or is_rehearsal))
    judge = judge or ("rehearsal" if is_rehearsal and inputs.verifier.judged else "none")
    spec = inputs.task.spec
    try:
        as_run = before.limits.model_dump(exclude={"judge_cost", "judge_tokens"}) if before else {}
        limits = Limits.model_validate({**spec.limits.model_dump(), **as_run, **order.limits})
    except ValidationError as error:
        raise BadInput(explain(error, Limits, "A limit on the command line")) from error
    system = _system(order, inputs.harness.spec, inputs.task, limits, worker.settings) if inputs.harness else None
    adversary = check_judges(judge, order.adversary, inputs, limits, worker.settings)
    now = datetime.now(UTC)
    doer = "regrade" if before else system.harness if system else "grade"
    return TrialPlan(
        id=f"{spec.id}-{doer}-{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}",
        created=now.isoformat(timespec="seconds"),
        task=spec.id,
        track=spec.track,
        verifier=inputs.verifier.name,
        judge=judge,
        adversary=adversary,
        regrades=earlier
        and before
        and Earlier(trial=before.id, digest=earlier.read(earlier.manifest, Manifest).digest),
        system=before.system if before else system,
        handed_in=before.handed_in if before else None if system else _handed_in(order, inputs.task),
        limits=limits,
        sources=inputs.sources,
        digests=inputs.digests,
    )


def _graded_before(bundle: Bundle) -> TrialPlan:
    bundle.read_result()
    if not bundle.has_finished("collect"):
        raise BadInput(f"{bundle.root} has no submission. Finish it with: orchestrate run --resume {bundle.root}")
    return bundle.read(bundle.plan, TrialPlan)


def _is_rehearsal(order: Order, worker: Worker) -> bool:
    if not order.harness:
        return False
    harness = read_yaml(locations.find("harness", order.harness) / "harness.yaml", HarnessSpec)
    return (_model(order, harness, worker.settings) or "").partition(":")[0] == "rehearsal"


def _model(order: Order, harness: HarnessSpec, settings: Settings) -> str | None:
    return order.model or ((settings.model or "rehearsal") if harness.needs_model else None)


def _handed_in(order: Order, task: Task) -> HandedIn:
    if order.sample:
        return HandedIn(kind="sample", path=order.sample, digest=choose_sample(task, order.sample).digest)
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
    model = _model(order, harness, settings)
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
    if limits.tokens is None:
        require_price(provider, model_name, "--max-tokens")
