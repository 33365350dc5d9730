"""Before a batch spends anything, each of its tasks and systems is built and tried once."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable
from itertools import cycle, islice

from orchestrator.batch.ledger import Ledger
from orchestrator.batch.lock import Lock, Slot
from orchestrator.batch.node import Errand, Interrupted, Node, Nodes
from orchestrator.batch.placing import Placed, Placer
from orchestrator.batch.planning import Planned
from orchestrator.batch.room import SAMPLE_SECONDS, Hindrance
from orchestrator.errors import Fault


def unproven(lock: Lock, ledger: Ledger) -> list[Slot]:
    """The fewest trials that take in every task and system which has not yet got as far as a submission."""
    slots = list(lock.slots())
    proven = [slot for slot in slots if (entry := ledger.entries.get(slot.id)) and entry.has_submission]

    def lacking(planned: Iterable[str], done: Iterable[str]) -> list[str]:
        known = set(done)
        return [name for name in dict.fromkeys(planned) if name not in known]

    tasks = lacking((slot.task for slot in slots), (slot.task for slot in proven))
    systems = lacking((slot.system for slot in slots), (slot.system for slot in proven))
    if not (count := max(len(tasks), len(systems))):
        return []
    pairs = zip(cycle(tasks or [slots[0].task]), cycle(systems or [slots[0].system]))
    return [Slot(task, system, 1) for task, system in islice(pairs, count)]


async def prove(slots: list[Slot], planned: Planned, nodes: Nodes, placer: Placer, show: Callable[[str], None]) -> None:
    """Raises if any of them could not run."""
    job, waiting = planned.job, [(slot, 1) for slot in reversed(slots)]
    running: dict[Slot, Placed] = {}
    faults: dict[Slot, Fault] = {}

    async def try_one(slot: Slot, number: int, node: Node) -> None:
        try:
            fault = await node.run(Errand(planned.plan(slot), planned.inputs(slot), only_proves=True))
        except Interrupted:
            fault = Fault("engine", "The worker lost touch with the driver.", temporary=True)
        began = running.pop(slot).began
        if fault and fault.temporary and number < job.tries:
            placer.failed(node, began)
            waiting.append((slot, number + 1))
        elif fault:
            where = f"On {node.name}: " * (len(nodes.present) > 1)
            faults[slot] = Fault(fault.cause, f"{where}{fault}")

    async with asyncio.TaskGroup() as group:
        while running or (waiting and len(faults) < job.halt_after):
            place: Node | Hindrance | None = None
            if waiting and len(faults) < job.halt_after and len(running) < (job.concurrency or math.inf):
                slot = waiting[-1][0]
                limits, needs_browser = planned.limits(slot), planned.needs_browser(slot)
                place = placer.choose(nodes, list(running.values()), slot.task, limits, needs_browser)
            if place is not None and not isinstance(place, Hindrance):
                running[slot] = Placed(place, time.monotonic(), needs_browser)
                group.create_task(try_one(*waiting.pop(), place))
                continue
            if place and place.cause and placer.is_out_of_patience:
                raise Fault(place.cause, place.reason)
            done = len(slots) - len(waiting) - len(running)
            show(f"checked {done} of {len(slots)} images before spending" + (f"; {place.reason}" if place else ""))
            await asyncio.sleep(SAMPLE_SECONDS)
    if faults:
        found = "\n".join(f"{slot.task} with {slot.system}: {fault}" for slot, fault in faults.items())
        fix = "No trial was started. Mend this, or take it out of the job."
        raise Fault(next(iter(faults.values())).cause, f"{found}\n{fix}")
