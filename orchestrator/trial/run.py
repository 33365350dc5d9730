"""Takes a trial to its result: from wherever it stopped, and again after a temporary fault."""

import asyncio
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from orchestrator.bundle.folder import Bundle, write_record
from orchestrator.bundle.manifest import check_manifest
from orchestrator.bundle.records import FaultRecord, Result, Stage
from orchestrator.errors import BadInput, Fault, as_fault
from orchestrator.gateway.calls import total
from orchestrator.grading.seats.purse import Purse
from orchestrator.trial import stages
from orchestrator.trial.copies import carry_over
from orchestrator.trial.funding import discarded_calls
from orchestrator.trial.inputs import load_inputs
from orchestrator.trial.outcome import assemble, audit
from orchestrator.trial.plan import TrialPlan
from orchestrator.trial.track import Trial
from orchestrator.trial.worker import Worker

TRIES = 3


@dataclass(frozen=True)
class Finished:
    result: Result
    bundle: Path


async def run_trial(plan: TrialPlan, worker: Worker, tries: int = TRIES) -> Finished:
    inputs = load_inputs(plan.sources, worker.catalogue, worker.blobs)
    if changed := [name for name, digest in plan.digests.items() if inputs.digests.get(name) != digest]:
        raise BadInput(f"Since {plan.id} was planned, these changed: {', '.join(changed)}. Restore them, or run anew.")
    with worker.store.open(plan) as bundle:
        trial = Trial(plan, inputs, bundle, worker, Purse(plan.limits.judge_cost, plan.limits.judge_tokens))
        if bundle.manifest.exists():
            if problems := check_manifest(bundle):
                raise BadInput(f"{bundle.root} was changed after it was sealed ({problems[0]}). Restore it first.")
            if bundle.read_result().status == "scored":
                return Finished(bundle.read_result(), bundle.root)
        fault = await _try(trial, tries)
        try:
            return Finished(await stages.seal(trial, fault), bundle.root)
        except OSError as error:
            fault = _record(bundle, _fault_or_raise(error))
            return Finished(assemble(plan, inputs.task.criteria, inputs.method, bundle, fault), bundle.root)


async def _try(trial: Trial, tries: int) -> FaultRecord | None:
    """The fault that ended the last try, if one did."""
    bundle = trial.bundle
    is_new = not any(bundle.stages.iterdir()) and not bundle.tries()
    record, spent_before = None, None
    for number in range(1, tries + 1):
        try:
            if trial.plan.sources.earlier and not bundle.has_finished("collect"):
                carry_over(Bundle(Path(trial.plan.sources.earlier)), bundle)
            _clear_the_way(trial, record)
            spent = total(discarded_calls(bundle)).known_usd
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
        record = _record(bundle, fault)
        if not fault.temporary or number == tries:
            break
        trial.worker.progress.say(f"{record.message} Trying again ({number + 1} of {tries}).")
        await asyncio.sleep(number)
    return record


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
