"""A place where trials run: this machine, or a worker of a cluster."""

import asyncio
import contextlib
import time
import traceback
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Protocol

from orchestrator.batch.room import SAMPLE_SECONDS, Gauge, Room
from orchestrator.errors import BadInput, Fault, as_fault
from orchestrator.progress import Progress
from orchestrator.trial.inputs import Inputs
from orchestrator.trial.plan import TrialPlan
from orchestrator.trial.run import give_up, prove_ready, run_trial
from orchestrator.trial.worker import Worker

_TRIM_SECONDS = 30


@dataclass
class Errand:
    """One try at a trial, and how it is going."""

    plan: TrialPlan
    inputs: Inputs
    only_proves: bool = False
    """Go no further than what is free, and keep nothing."""
    stage: str = "prepare"
    is_throttled: Callable[[], bool] = lambda: False


class Interrupted(Exception):
    """The try was stopped for want of a driver, and so does not count."""


class Node(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def room(self) -> Room: ...

    @property
    def begun(self) -> Collection[str]:
        """Trials that an earlier driver left with it. To run one of these is to follow it to its end."""

    async def run(self, errand: Errand) -> Fault | None:
        """When this ends, however it does, the batch's folder holds all that could be saved of the try."""


class Nodes(Protocol):
    @property
    def present(self) -> Sequence[Node]: ...

    @property
    def trouble(self) -> str | None:
        """Why there are none and none can be expected. Workers that wait in a cluster's queue are no trouble."""


_ERRAND = ContextVar[Errand | None]("errand", default=None)


class ErrandProgress(Progress):
    """A worker has one `Progress` for all its trials. This tells them apart."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say

    def say(self, text: str) -> None:
        # The steps of many builds at once would be noise.
        if not text.startswith(" "):
            self._say(text)

    def stage(self, name: str) -> None:
        if errand := _ERRAND.get():
            errand.stage = name

    def follow(self, is_throttled: Callable[[], bool]) -> None:
        if errand := _ERRAND.get():
            errand.is_throttled = is_throttled


def blamed(error: Exception) -> Fault:
    """One trial's surprise must not end the others, which are paid for."""
    if isinstance(error, BadInput):
        return Fault("task", str(error))
    trace = "".join(traceback.format_exception(error, limit=-6))
    return as_fault(error) or Fault("internal", f"This is a bug in orchestrate. Please report it.\n{trace}")


async def sealed_with(fault: Fault, errand: Errand, worker: Worker) -> Fault:
    if not errand.only_proves:
        # If even this fails, the trial stays unfinished, and the fault is still reported.
        with contextlib.suppress(Exception):
            await give_up(errand.plan, worker, errand.inputs, fault)
    return fault


class LocalNode:
    name = "this machine"
    begun = ()
    trouble = None

    def __init__(self, worker: Worker, room: Room, gauge: Gauge | None = None) -> None:
        self._worker, self.room, self._gauge = worker, room, gauge
        self._starts: list[float] = []

    @classmethod
    @contextlib.asynccontextmanager
    async def watched(cls, worker: Worker, gauge: Gauge) -> AsyncIterator["LocalNode"]:
        node = cls(worker, await gauge.read(), gauge)

        async def watch() -> None:
            while True:
                await asyncio.sleep(SAMPLE_SECONDS)
                node.room = await gauge.read()

        async def trim() -> None:
            while True:
                await asyncio.sleep(_TRIM_SECONDS)
                await worker.trim_cache(min(node._starts, default=time.time()))

        chores = [asyncio.create_task(watch()), asyncio.create_task(trim())]
        try:
            yield node
        finally:
            for chore in chores:
                chore.cancel()
            await asyncio.gather(*chores, return_exceptions=True)

    @property
    def present(self) -> Sequence[Node]:
        return [self]

    async def run(self, errand: Errand) -> Fault | None:
        fault = await self._try(errand)
        if self._gauge and fault and fault.cause == "engine":
            self._gauge.doubts_engine = True
        return fault

    async def _try(self, errand: Errand) -> Fault | None:
        _ERRAND.set(errand)
        self._starts.append(began := time.time())
        try:
            if errand.only_proves:
                await prove_ready(errand.plan, self._worker, errand.inputs)
                return None
            return (await run_trial(errand.plan, self._worker, 1, errand.inputs)).fault
        except Exception as error:  # noqa: BLE001
            return await sealed_with(blamed(error), errand, self._worker)
        finally:
            self._starts.remove(began)
