"""Times a stage, samples the host's memory, and records the stage once it is finished."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

import psutil

from orchestrator.bundle.folder import write_record
from orchestrator.bundle.records import Facts, Stage, StageRecord
from orchestrator.trial.track import Trial


@dataclass
class Findings:
    facts: Facts = field(default_factory=Facts)


@contextlib.asynccontextmanager
async def measured(trial: Trial, stage: Stage) -> AsyncIterator[Findings]:
    trial.worker.progress.stage(stage)
    findings, process, began = Findings(), psutil.Process(), time.monotonic()
    peak = process.memory_info().rss

    async def sample() -> None:
        nonlocal peak
        while True:
            await asyncio.sleep(0.1)
            peak = max(peak, process.memory_info().rss)

    sampling = asyncio.create_task(sample())
    try:
        yield findings
    finally:
        sampling.cancel()
    # A stage that is gone through again on the way to a later one keeps its first record.
    if not trial.bundle.has_finished(stage):
        host = max(round(peak / 2**20, 1), trial.bundle.facts().peak_mb.get("host", 0))
        measures = Facts(seconds={stage: round(time.monotonic() - began, 3)}, peak_mb={"host": host})
        write_record(trial.bundle.stage(stage), StageRecord(facts=measures | findings.facts))
