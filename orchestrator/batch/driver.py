"""Runs what a batch still lacks."""

import asyncio
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from orchestrator.batch.folder import BatchFolder
from orchestrator.batch.ledger import Ledger
from orchestrator.batch.live import Live, Running
from orchestrator.batch.lock import Lock, Slot
from orchestrator.batch.node import Errand, Interrupted, Node, Nodes, blamed
from orchestrator.batch.placing import Placed, Placer
from orchestrator.batch.planning import Planned
from orchestrator.batch.queue import Queue
from orchestrator.batch.room import SAMPLE_SECONDS, Hindrance
from orchestrator.batch.streaks import Halt, Rest, Streaks
from orchestrator.errors import BadInput, Fault
from orchestrator.sandbox.engine import to_the_end
from orchestrator.trial.plan import TrialPlan

_LONGEST_PROVIDER_REST = 60
_REPORT_SECONDS = 1


@dataclass(frozen=True)
class _Try:
    errand: Errand
    node: Node
    began: float
    task: "asyncio.Task[Fault | None]"


class Driver:
    def __init__(
        self, planned: Planned, lock: Lock, folder: BatchFolder, ledger: Ledger, say: Callable[[str], None]
    ) -> None:
        self._planned, self._folder, self._ledger, self._say = planned, folder, ledger, say
        self._job = job = planned.job
        self._id = lock.id
        self._lanes = {system: planned.provider(system) for system in lock.system_names}
        self._streaks = Streaks(job.halt_after, self._lanes)
        self.queue = Queue(self._unfinished(lock), self._lanes, self.allowance, self._streaks.stops)
        self.cap_usd = None if job.budget_usd is None else job.budget_usd / (lock.shard.of if lock.shard else 1)
        self.planned_count = sum(map(len, lock.rounds()))
        self._scored = self.planned_count - len(self.queue)
        self._placer = Placer(job, folder.root)
        self._rests = defaultdict[str, Rest](lambda: Rest(_LONGEST_PROVIDER_REST))
        self._running: dict[Slot, _Try] = {}
        self._tries, self._failures = Counter[Slot](), Counter[str]()
        self._ended, self._began = 0, time.monotonic()
        self._hindrance: Hindrance | None = None
        self._unready: dict[Slot, str] = {}
        """The worker on which a trial could not be prepared."""
        self._has_choice = False
        self._earlier_causes = {name: entry.cause for name, entry in ledger.entries.items() if entry.cause}

    def _unfinished(self, lock: Lock) -> list[list[Slot]]:
        """Rounds that some system has begun come first, since those are not matched."""
        entries, begun, untouched = self._ledger.entries, list[list[Slot]](), list[list[Slot]]()
        for whole in lock.rounds():
            found = [entries.get(slot.id) for slot in whole]
            if lacking := [slot for slot, one in zip(whole, found, strict=True) if not one or one.state != "scored"]:
                (begun if any(found) else untouched).append(lacking)
        return begun + untouched

    def allowance(self, slot: Slot) -> float:
        entry = self._ledger.entries.get(slot.id)
        return self._planned.allowance(slot, bool(entry and entry.has_submission))

    @property
    def spent_usd(self) -> float:
        return self._ledger.charged_usd

    async def run(self, nodes: Nodes, report: Callable[[Live], None]) -> None:
        self._began = reported = time.monotonic()
        try:
            while self._start_what_fits(nodes) or self._running:
                if time.monotonic() > reported:
                    report(self.live(nodes))
                    reported = time.monotonic() + _REPORT_SECONDS
                await self._wait(SAMPLE_SECONDS)
        finally:
            for one in self._running.values():
                one.task.cancel()
            await to_the_end(asyncio.ensure_future(self._wind_up()))
            report(self.live(nodes))

    async def _wind_up(self) -> None:
        while self._running:
            await self._wait(None)

    async def _wait(self, seconds: float | None) -> None:
        if not self._running:
            return await asyncio.sleep(seconds or 0)
        tasks = [one.task for one in self._running.values()]
        await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        for slot in [slot for slot, one in self._running.items() if one.task.done()]:
            self._settle(slot, self._running.pop(slot))
        return None

    def _start_what_fits(self, nodes: Nodes) -> bool:
        """False once nothing more can start, however long we wait."""
        self._hindrance, self._has_choice = None, len(nodes.present) > 1
        for node in nodes.present:
            for slot in [slot for slot in map(Slot.parse, node.begun) if slot and slot in self.queue]:
                self._start(slot, node)
        while not self._streaks.is_halted:
            throttled = [slot for slot, one in self._running.items() if one.errand.is_throttled()]
            resting = {self._lanes[slot.system] for slot in throttled}
            resting |= {lane for lane, rest in self._rests.items() if rest.is_on}
            if len(self._running) - len(throttled) >= (self._job.concurrency or math.inf):
                return True
            unspent = math.inf if self.cap_usd is None else self.cap_usd - self.spent_usd
            if (next_slot := self.queue.peek(unspent, resting)) is None:
                if resting and self.queue:
                    self._hindrance = Hindrance(f"{' and '.join(sorted(resting))} is throttling or failing")
                return bool(resting and self.queue)
            needs_browser = self._planned.needs_browser
            running = [
                Placed(one.node, one.began, needs_browser(slot) and one.errand.stage not in ("grade", "seal"))
                for slot, one in self._running.items()
            ]
            limits, shunned = self._planned.limits(next_slot), self._unready.get(next_slot, "")
            place = self._placer.choose(nodes, running, next_slot.task, limits, needs_browser(next_slot), shunned)
            if isinstance(place, Hindrance):
                self._hindrance = place
                if self._placer.is_out_of_patience and place.cause:
                    self._announce(self._streaks.halt(place.cause, place.reason))
                return not self._streaks.is_halted
            self._start(next_slot, place)
        return False

    def _start(self, slot: Slot, node: Node) -> None:
        self.queue.take(slot)
        bundle = self._folder.bundle(slot.id)
        try:
            plan = bundle.read_if_there(bundle.plan, TrialPlan) or self._planned.plan(slot, self._id)
        except BadInput as error:
            return self._fail(slot, blamed(error))
        errand = Errand(plan, self._planned.inputs(slot))
        self._running[slot] = _Try(errand, node, time.monotonic(), asyncio.create_task(node.run(errand)))
        return None

    def _settle(self, slot: Slot, ended: _Try) -> None:
        try:
            entry = self._ledger.refresh(slot.id)
        except BadInput as error:
            return self._fail(slot, blamed(error))
        lane = self._lanes[slot.system]
        if entry.state == "scored":
            self._scored, self._ended = self._scored + 1, self._ended + 1
            self._streaks.succeeded(slot)
            self._rests.pop(lane, None)
            self._placer.succeeded(ended.node)
            return self.queue.end(slot, again=False)
        if ended.task.cancelled() or isinstance(ended.task.exception(), Interrupted):
            return self.queue.end(slot, again=True)
        surprise = ended.task.exception()
        if (fault := blamed(surprise) if isinstance(surprise, Exception) else ended.task.result()) is None:
            return self._fail(slot, Fault("judge", "The audit refused a verdict."), "audit")
        self._tries[slot] += 1
        if self._has_choice:
            fault = Fault(fault.cause, f"On {ended.node.name}: {fault}", temporary=fault.temporary)
            # An image that does not build may be that worker's fault, and nothing has been spent.
            if slot not in self._unready and not self._folder.bundle(slot.id).has_finished("prepare"):
                self._unready[slot], fault.temporary = ended.node.name, True
        if fault.cause == "provider" and fault.temporary:
            self._rests[lane].after_failure(ended.began)
        elif fault.cause in ("engine", "disk", "browser"):
            self._placer.failed(ended.node, ended.began)
        # A full disk pauses the batch until there is room, so here it is worth another try.
        if not (fault.temporary or fault.cause == "disk") or self._tries[slot] >= self._job.tries:
            return self._fail(slot, fault)
        self._say(f"{slot.id}: {_first_line(fault)} Trying again ({self._tries[slot] + 1} of {self._job.tries}).")
        return self.queue.end(slot, again=True)

    def _fail(self, slot: Slot, fault: Fault, cause: str | None = None) -> None:
        self._ended += 1
        self._failures[cause or fault.cause] += 1
        self.queue.end(slot, again=False)
        self._say(f"{slot.id}: no score ({cause or fault.cause}). {_first_line(fault)}")
        # A resume takes earlier failures first. That puts them in a row, however far apart they were.
        if self._earlier_causes.get(slot.id) != (cause or fault.cause):
            self._announce(self._streaks.failed(slot, cause or fault.cause, str(fault)))

    def _announce(self, halt: Halt | None) -> None:
        if halt:
            self._say(f"Halting {halt.what} ({halt.cause}). Trials that are running will finish.")

    def live(self, nodes: Nodes) -> Live:
        accruing = sum(self._ledger.accruing(slot.id) for slot in self._running) if self._planned.paid_models else 0
        now, left = time.monotonic(), len(self.queue) + len(self._running)
        return Live(
            format=1,
            planned=self.planned_count,
            scored=self._scored,
            failures=dict(self._failures),
            running=tuple(
                Running(
                    trial=slot.id,
                    node=one.node.name,
                    stage="throttled" if one.errand.is_throttled() else one.errand.stage,
                    seconds=round(now - one.began),
                )
                for slot, one in self._running.items()
            ),
            nodes=len(nodes.present),
            waiting=self._hindrance and self._hindrance.reason,
            spent_usd=self.spent_usd + accruing,
            budget_usd=self.cap_usd,
            short_usd=self.queue.short_usd,
            seconds_left=round((now - self._began) / self._ended * left) if self._ended else None,
            halts=tuple(self._streaks.halts.values()),
        )


def _first_line(fault: Fault) -> str:
    return str(fault).partition("\n")[0][:300]
