"""Do a task's samples get their known verdicts every time? Each is rehearsed through Codex and graded, round by round.

.venv/bin/python benchmarks/steadiness.py [--rounds 10] [--at-once 1] [--busy]
"""

import argparse
import asyncio
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from orchestrator import locations
from orchestrator.settings import load_settings
from orchestrator.task.folder import load_task
from orchestrator.task.samples import Sample, load_samples
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.planning import Order, plan_trial
from orchestrator.trial.run import run_trial
from orchestrator.trial.store import FolderStore
from orchestrator.trial.worker import Worker


@contextlib.contextmanager
def every_core_busy() -> Iterator[None]:
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(10**6))"
    spinners = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(os.cpu_count() or 1)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


async def is_right(task: str, sample: Sample, worker: Worker) -> bool:
    """No trial is retried, and a wrong one's bundle is kept."""
    began = time.monotonic()
    order = Order(task, "codex", f"rehearsal:{sample.name}", judge="none")
    finished = await run_trial(plan_trial(order, worker), worker, tries=1)
    not_passed = {one.id for one in finished.result.criteria if one.verdict != "pass"}
    right = finished.result.status == "scored" and not_passed == set(sample.spec.fails)
    outcome = "right" if right else f"WRONG, see {finished.bundle}"
    print(f"{sample.name:<18} {time.monotonic() - began:5.1f} s  {outcome}", flush=True)
    if right:
        shutil.rmtree(finished.bundle)
    return right


async def outcomes(task: str, rounds: int, at_once: int) -> list[bool]:
    store, slots = FolderStore(Path(tempfile.mkdtemp(prefix="steadiness-"))), asyncio.Semaphore(at_once)
    async with Worker(load_settings(), CATALOGUE, store).running() as worker:

        async def in_turn(sample: Sample) -> bool:
            async with slots:
                return await is_right(task, sample, worker)

        samples = list(load_samples(load_task(locations.find("task", task), worker.blobs)).values())
        return await asyncio.gather(*map(in_turn, samples * rounds))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="re-042")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--at-once", type=int, default=1, help="trials that run together")
    parser.add_argument("--busy", action="store_true", help="keep a process spinning on each core")
    arguments = parser.parse_args()
    psutil.cpu_percent()
    with every_core_busy() if arguments.busy else contextlib.nullcontext():
        right = asyncio.run(outcomes(arguments.task, arguments.rounds, arguments.at_once))
    print(f"{sum(right)} of {len(right)} trials right, with the processors {psutil.cpu_percent():.0f}% busy")
    return 0 if all(right) else 1


if __name__ == "__main__":
    sys.exit(main())
