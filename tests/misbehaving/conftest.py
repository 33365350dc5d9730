import asyncio
import os

import psutil
import pytest

from orchestrator.bundle.folder import Bundle
from orchestrator.sandbox import labels
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.verify import verify
from tests.support.tasks import FIX, SOLVED, verdicts, write_task
from tests.support.watching import objects_of

SMALL = {"cpus": 0.5, "processes": 64, "memory": 128, "disk": 40, "agent_seconds": 120}
MAX_HOST_GROWTH_MB = 400
MAX_BUNDLE_MB = 100


@pytest.fixture
def beside(trial, tmp_path):
    """Runs a trial under small limits, and well-behaved ones in the same worker for as long as it lasts.

    It must be scored at its first try, and so must they, in full. The host's memory, the bundle and what is left in
    the engine are checked too.
    """
    proper = write_task(tmp_path / "proper")

    async def run(command=None, limits=None, **order):
        host = psutil.Process()
        before = peak = host.memory_info().rss
        running = asyncio.create_task(trial(command, tries=3, limits=SMALL | (limits or {}), **order))

        async def neighbours():
            finished = [await trial(FIX, task=proper)]
            while not running.done():
                finished.append(await trial(FIX, task=proper))
            return finished

        both = asyncio.gather(running, neighbours(), return_exceptions=True)
        while not both.done():
            await asyncio.wait([both], timeout=0.05)
            peak = max(peak, host.memory_info().rss)
        finished, others = both.result()
        for outcome in (finished, others):
            if isinstance(outcome, BaseException):
                raise outcome
        for other in others:
            assert verdicts(other) == SOLVED, [one.reason for one in other.result.criteria]
        assert (finished.result.status, finished.result.tries) == ("scored", 1), finished.result.message
        assert verify(Bundle(finished.bundle), CATALOGUE.methods) == []
        assert (peak - before) >> 20 < MAX_HOST_GROWTH_MB
        assert sum(path.stat().st_size for path in finished.bundle.rglob("*")) >> 20 < MAX_BUNDLE_MB
        assert {one["Labels"][labels.KIND] for one in objects_of(os.getpid())} <= {"browser"}
        return finished

    return run
