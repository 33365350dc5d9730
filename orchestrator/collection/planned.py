"""A batch's bundles, held against its locked plan."""

import os
from collections.abc import Iterator, Sequence

from orchestrator.batch.ledger import deleted_in
from orchestrator.batch.lock import Lock, Slot
from orchestrator.bundle.records import Place, Result
from orchestrator.collection.finding import Batch, Collection, Sealed


def members(batch: Batch, trials: Sequence[Sealed]) -> dict[str, Sealed]:
    """By the name of their folder."""
    home = os.path.normpath(batch.folder.trials)
    placed = ((os.path.normpath(trial.folder).rpartition("/"), trial) for trial in trials)
    return {name: trial for (parent, _, name), trial in placed if parent == home}


def extras(batch: Batch, present: dict[str, Sealed], trials: Sequence[Sealed]) -> list[Sealed]:
    """Those in its folder that are neither its own nor regrades of its own."""
    runs, home = {one.result.run for one in present.values()}, os.path.join(batch.folder.root.absolute(), "")  # noqa: PTH118
    return [one for one in trials if one.result.run not in runs and os.path.abspath(one.folder).startswith(home)]  # noqa: PTH100


def unplanned(collection: Collection) -> Iterator[str]:
    known = {name for batch in collection.batches for name in (batch.lock.id, *batch.lock.merged)}
    loose = [one.name for one in collection.trials if one.result.batch and one.result.batch.id not in known]
    if loose:
        which = loose[0] + f" and {len(loose) - 1:,} more" * (len(loose) > 1)
        yield f"{which}: of a batch whose plan is not here, so nothing shows whether other trials were held back."


def missing(batch: Batch, present: dict[str, Sealed]) -> list[str]:
    return [slot.id for slot in batch.lock.slots() if slot.id not in present]


def departures(name: str, result: Result, lock: Lock) -> list[str]:
    slot = Slot.parse(name)
    task, system = slot and lock.tasks.get(slot.task), slot and lock.systems.get(slot.system)
    place = slot and result.batch and Place(id=result.batch.id, system=slot.system, attempt=slot.attempt)
    if not (slot and task and system and result.system and place) or (name, slot.task, place) != (
        result.trial,
        result.task,
        result.batch,
    ):
        return ["this is not the trial that its folder is named for"]
    if place.id not in (lock.id, *lock.merged):
        return ["this trial was run in another batch"]
    is_rehearsal = (system.model or "").partition(":")[0] == "rehearsal"
    stated, ran = lock.limits | system.limits, result.system
    pairs = {
        "digests": (result.digests | {"submission": ""}, task.digests | system.digests | {"submission": ""}),
        "judge": ((result.judge, result.adversary), (lock.judge, lock.adversary) if task.judged else ("none", None)),
        "model": (result.rehearsal, True) if is_rehearsal else (ran.model, system.model),
        "settings": ((ran.version, ran.effort, ran.command), (system.harness_version, system.effort, system.command)),
        "limits": ({limit: result.limits.get(limit) for limit in stated}, stated),
    }
    return [f"{field}: not what batch.json locks" for field, (one, other) in pairs.items() if one != other]


def history(batch: Batch, present: dict[str, Sealed]) -> Iterator[str]:
    """What was done to the batch that a reader should know of, though it is allowed."""
    here = {(name, trial.result.created) for name, trial in present.items()}
    if deleted := [entry for entry in deleted_in(batch.folder) if (entry.trial, entry.created) not in here]:
        yield f"{batch.name}: {len(deleted)} bundles were deleted after they had begun, such as {deleted[0].trial}."
    parts = (batch.lock.tasks, batch.lock.systems)
    if dropped := [name for part in parts for name, one in part.items() if one.dropped]:
        yield f"{batch.name}: these were dropped from the plan: {', '.join(dropped[:10])}."
    if beyond := [name for name in present if (slot := Slot.parse(name)) and slot.attempt > batch.lock.attempts]:
        yield f"{batch.name}: {len(beyond)} trials are of attempts that were dropped from the plan."
