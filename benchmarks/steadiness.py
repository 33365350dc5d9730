"""Do a task's samples get their known verdicts every time? Each is rehearsed through Codex and graded, round by round.

.venv/bin/python benchmarks/steadiness.py [--rounds 10] [--busy]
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
from orchestrator.task.samples import load_samples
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


async def count_wrong(task: str, rounds: int) -> tuple[int, int]:
    """Trials with a wrong verdict, and all trials. No trial is retried, and a wrong one's bundle is kept."""
    wrong, store = 0, FolderStore(Path(tempfile.mkdtemp(prefix="steadiness-")))
    async with Worker(load_settings(), CATALOGUE, store).running() as worker:
        samples = load_samples(load_task(locations.find("task", task), worker.blobs))
        for number in range(1, rounds + 1):
            for name, sample in samples.items():
                began = time.monotonic()
                plan = plan_trial(Order(task, "codex", f"rehearsal:{name}"), worker)
                finished = await run_trial(plan, worker, tries=1)
                not_passed = {one.id for one in finished.result.criteria if one.verdict != "pass"}
                is_right = finished.result.status == "scored" and not_passed == set(sample.spec.fails)
                outcome = "right" if is_right else f"WRONG, see {finished.bundle}"
                print(f"round {number:>2}  {name:<18} {time.monotonic() - began:5.1f} s  {outcome}", flush=True)
                if is_right:
                    shutil.rmtree(finished.bundle)
                wrong += not is_right
    return wrong, rounds * len(samples)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="re-042")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--busy", action="store_true", help="keep a process spinning on each core")
    arguments = parser.parse_args()
    psutil.cpu_percent()
    with every_core_busy() if arguments.busy else contextlib.nullcontext():
        wrong, total = asyncio.run(count_wrong(arguments.task, arguments.rounds))
    print(f"{total - wrong} of {total} trials right, with the processors {psutil.cpu_percent():.0f}% busy")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
