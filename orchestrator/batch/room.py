"""Whether a machine has room for one more trial."""

import os
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from orchestrator import locations
from orchestrator.errors import Cause, Fault
from orchestrator.formats import Model
from orchestrator.task.spec import Limits
from orchestrator.trial.worker import Worker

SAMPLE_SECONDS = 0.25
_BUSY_PERCENT = 80
# A trial that began a moment ago does not show in the free memory yet.
_YOUNG_SECONDS, _YOUNG_MB = 10, 512
_BROWSER_MB = 400
_MOST_A_CORE = 4


class Hindrance(NamedTuple):
    reason: str
    cause: Cause | None = None
    """None if it passes as running trials end."""


class Room(Model):
    cores: int = 1
    cpu_percent: float = 0
    free_mb: float | None = None
    engine_disk_mb: float | None = None
    trouble: Hindrance | None = None


def hindrance(
    room: Room, ages: Sequence[float], limits: Limits, is_asked_for: bool, browsers: int = 0
) -> Hindrance | None:
    """`ages` are those of the machine's running trials. With `is_asked_for`, the job states its concurrency.

    `browsers` is how many of those trials and this one have yet to be graded in a browser, each in its own.
    """
    # An agent that could fill the disk within its limit would earn itself another attempt.
    if not room.trouble and room.engine_disk_mb is not None and room.engine_disk_mb < limits.disk:
        short = f"The engine's disk has {room.engine_disk_mb:.0f} MB free, and a trial may write {limits.disk}."
        return Hindrance(f"{short} Free some space, or begin with a lower limits.disk.", None if ages else "disk")
    if room.trouble or not ages:
        return room.trouble
    memory_mb = limits.memory
    needed = memory_mb + sum(min(memory_mb, _YOUNG_MB) for age in ages if age < _YOUNG_SECONDS)
    if room.free_mb is not None and room.free_mb < needed + browsers * _BROWSER_MB:
        kept = f" beside {browsers * _BROWSER_MB} MB kept for browsers" if browsers else ""
        return Hindrance(f"memory: a trial may use {memory_mb} MB, and too little is free{kept}")
    if not is_asked_for and len(ages) >= _MOST_A_CORE * room.cores:
        return Hindrance(f"{_MOST_A_CORE} trials a core are running; set concurrency for more")
    is_crowded = len(ages) >= room.cores * (2 if is_asked_for else 1)
    if is_crowded and (room.cpu_percent > _BUSY_PERCENT or min(ages) < 2 * SAMPLE_SECONDS):
        return Hindrance("the processors are busy")
    return None


def low_disk(folders: Sequence[Path], min_free_mb: int) -> Hindrance | None:
    for folder in folders:
        if (free := psutil.disk_usage(str(folder)).free >> 20) < min_free_mb:
            fix = "Free some space, or lower min_free_mb in the job."
            return Hindrance(f"Only {free} MB is free for {folder}, and a trial needs {min_free_mb}. {fix}", "disk")
    return None


class Gauge:
    def __init__(self, worker: Worker, folder: Path, min_free_mb: int) -> None:
        self._worker, self._folder, self._min_free_mb = worker, folder, min_free_mb
        self.doubts_engine = False
        """Set this when a trial has met a fault of the engine."""

    async def read(self) -> Room:
        try:
            engine = (await self._worker.containers()).engine
            if self.doubts_engine:
                # An engine that is shutting down takes no new connection, but answers on an open one to the last.
                await engine.call(engine.api.get, f"{engine.api.base_url}/_ping", headers={"Connection": "close"})
                self.doubts_engine = False
            await engine.call(engine.api.ping)
        except Fault as fault:
            return Room(trouble=Hindrance(str(fault), fault.cause))
        folders = [self._folder, locations.cache()]
        if engine.info["Name"] != socket.gethostname():
            # Its memory and processors are another machine's, or a virtual one's, which we cannot see.
            return Room(cores=engine.info["NCPU"], trouble=low_disk(folders, self._min_free_mb))
        data = [folder for folder in [Path(engine.info["DockerRootDir"])] if os.path.exists(folder)]  # noqa: PTH110
        return Room(
            cores=engine.info["NCPU"],
            cpu_percent=psutil.cpu_percent(),
            free_mb=psutil.virtual_memory().available >> 20,
            engine_disk_mb=psutil.disk_usage(str(data[0])).free >> 20 if data else None,
            trouble=low_disk(folders + data, self._min_free_mb),
        )
