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
from orchestrator.harness.spec import HarnessSpec
from orchestrator.task.folder import Task
from orchestrator.task.samples import choose_sample
from orchestrator.task.spec import Limits
from orchestrator.trial.inputs import load_inputs
from orchestrator.trial.panel import check_judges, require_keys
from orchestrator.trial.plan import HandedIn, Sources, TrialPlan
from orchestrator.trial.system import Choice, choose_system, chosen_model
from orchestrator.trial.worker import Worker


@dataclass(frozen=True)
class Order:
    """Settings as given. The plan holds them as resolved."""

    task: str
    harness: str | None = None
    model: str | None = None
    harness_version: str | None = None
    effort: str | None = None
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
    criteria: tuple[str, ...] = ()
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
        criteria=before.sources.criteria if before and not order.task else order.criteria,
    )
    inputs = load_inputs(sources, worker.catalogue, worker.blobs, judge or ("rehearsal" if is_rehearsal else "none"))
    judge = judge or ("rehearsal" if is_rehearsal and inputs.verifier.judged else "none")
    spec = inputs.task.spec
    try:
        as_run = before.limits.model_dump(exclude={"judge_cost", "judge_tokens"}) if before else {}
        limits = Limits.model_validate({**spec.limits.model_dump(), **as_run, **order.limits})
    except ValidationError as error:
        raise BadInput(explain(error, Limits, "A limit that you gave")) from error
    choice = Choice(order.model, order.harness_version, order.effort, order.command)
    system = inputs.harness and choose_system(choice, inputs.harness, inputs, limits, worker.settings)
    adversary = check_judges(judge, order.adversary, inputs, limits, worker.settings)
    require_keys((system.model if system else None, judge, adversary), worker.settings)
    now = datetime.now(UTC)
    doer = "regrade" if before else system.harness if system else "grade"
    return TrialPlan(
        id=f"{spec.id}-{doer}-{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}",
        run=before.run if before else secrets.token_hex(8),
        changes=spec.changes,
        created=now.isoformat(timespec="seconds"),
        task=spec.id,
        track=spec.track,
        verifier=inputs.verifier.name,
        judge=judge,
        adversary=adversary,
        regrades=earlier
        and before
        and Earlier(trial=before.id, digest=earlier.read(earlier.manifest, Manifest).digest),
        batch=before and before.batch,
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
    return (chosen_model(order.model, harness, worker.settings) or "").partition(":")[0] == "rehearsal"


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
