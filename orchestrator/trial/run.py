"""Takes a trial to its result: from wherever it stopped, and again after a temporary fault."""

import asyncio
import contextlib
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from orchestrator.bundle.folder import Bundle, write_record
from orchestrator.bundle.manifest import check_manifest
from orchestrator.bundle.records import FaultRecord, Result, Stage
from orchestrator.errors import BadInput, Fault, as_fault
from orchestrator.gateway.calls import total
from orchestrator.grading.seats.purse import Purse
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.trial import stages
from orchestrator.trial.copies import carry_over
from orchestrator.trial.inputs import Inputs, load_inputs
from orchestrator.trial.outcome import assemble, audit
from orchestrator.trial.plan import TrialPlan
from orchestrator.trial.spending import agent_calls
from orchestrator.trial.track import Trial
from orchestrator.trial.worker import Worker

TRIES = 3


@dataclass(frozen=True)
class Finished:
    result: Result
    bundle: Path
    fault: Fault | None = None


async def run_trial(plan: TrialPlan, worker: Worker, tries: int = TRIES, inputs: Inputs | None = None) -> Finished:
    inputs = inputs or load_inputs(plan.sources, worker.catalogue, worker.blobs)
    with _opened(plan, inputs, worker) as trial:
        if _is_scored(trial.bundle):
            return Finished(trial.bundle.read_result(), trial.bundle.root)
        return await _finish(trial, await _try(trial, tries))


async def prove_ready(plan: TrialPlan, worker: Worker, inputs: Inputs) -> None:
    """Builds and checks all that the trial would before it spends. It leaves no bundle."""
    with scratch_folder() as folder:
        await stages.prepare(Trial(plan, inputs, Bundle(folder), worker, Purse(0, None)))


@contextlib.contextmanager
def lent(plan: TrialPlan, worker: Worker, inputs: Inputs, is_new_try: bool) -> Iterator[Bundle]:
    """The trial's bundle, held while another machine works on a copy. That machine need only add to it."""
    with _opened(plan, inputs, worker) as trial:
        if is_new_try and not _is_scored(trial.bundle):
            _clear_the_way(trial, None)
        yield trial.bundle


async def give_up(plan: TrialPlan, worker: Worker, inputs: Inputs, fault: Fault) -> Finished:
    """Seals a try that could not seal itself."""
    with _opened(plan, inputs, worker) as trial:
        if trial.bundle.manifest.exists():
            return Finished(trial.bundle.read_result(), trial.bundle.root, fault)
        return await _finish(trial, fault)


@contextlib.contextmanager
def _opened(plan: TrialPlan, inputs: Inputs, worker: Worker) -> Iterator[Trial]:
    if changed := [name for name, digest in plan.digests.items() if inputs.digests.get(name) != digest]:
        raise BadInput(f"Since {plan.id} was planned, these changed: {', '.join(changed)}. Restore them, or run anew.")
    with worker.store.open(plan) as bundle:
        yield Trial(plan, inputs, bundle, worker, Purse(plan.limits.judge_cost, plan.limits.judge_tokens))


def _is_scored(bundle: Bundle) -> bool:
    if bundle.manifest.exists() and (problems := check_manifest(bundle)):
        raise BadInput(f"{bundle.root} was changed after it was sealed ({problems[0]}). Restore it first.")
    return bundle.manifest.exists() and bundle.read_result().status == "scored"


async def _finish(trial: Trial, fault: Fault | None) -> Finished:
    bundle, inputs = trial.bundle, trial.inputs
    try:
        return Finished(await stages.seal(trial, _record(bundle, fault) if fault else None), bundle.root, fault)
    except OSError as error:
        fault = _fault_or_raise(error)
        result = assemble(trial.plan, inputs.task.criteria, inputs.method, bundle, _record(bundle, fault))
        return Finished(result, bundle.root, fault)


async def _try(trial: Trial, tries: int) -> Fault | None:
    """The fault that ended the last try, if one did."""
    bundle = trial.bundle
    is_new = not any(bundle.stages.iterdir()) and not bundle.tries()
    fault, spent_before = None, None
    for number in range(1, tries + 1):
        try:
            if trial.plan.sources.earlier and not bundle.has_finished("collect"):
                carry_over(Bundle(Path(trial.plan.sources.earlier)), bundle)
            _clear_the_way(trial, _record(bundle, fault) if fault else None)
            spent = total([call for earlier in bundle.tries() for call in agent_calls(earlier)]).known_usd
            # The user who resumes a trial grants a new cap. Our own retries share one.
            spent_before = spent if spent_before is None else spent_before
            await stages.up_to_sealing(trial, spent - spent_before)
            return None
        except BadInput:
            if is_new and not bundle.agent.exists() and not bundle.has_finished("collect"):
                shutil.rmtree(bundle.root)
            raise
        except (Fault, OSError, ExceptionGroup) as error:
            fault = _fault_or_raise(error)
        if not fault.temporary or number == tries:
            break
        trial.worker.progress.say(f"{_record(bundle, fault).message} Trying again ({number + 1} of {tries}).")
        await asyncio.sleep(number)
    return fault


def _fault_or_raise(error: Exception) -> Fault:
    if fault := as_fault(error):
        return fault
    raise error


def _record(bundle: Bundle, fault: Fault) -> FaultRecord:
    done = [stage for stage in get_args(Stage) if bundle.has_finished(stage)]
    stage = get_args(Stage)[min(get_args(Stage).index(done[-1]) + 1, 4)] if done else "prepare"
    return FaultRecord(stage=stage, cause=fault.cause, message=str(fault).encode(errors="replace").decode())


def _clear_the_way(trial: Trial, fault: FaultRecord | None) -> None:
    if fault:
        write_record(trial.bundle.fault, fault)
    trial.bundle.set_aside(list(audit(trial.bundle, trial.inputs.task.criteria, trial.inputs.method).problems))
