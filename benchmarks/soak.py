"""Runs mixed trials with known scores through `orchestrate batch` while things break, and checks what is left.

sudo .venv/bin/python benchmarks/soak.py [--trials 1000] [--seed 1] [--keep FOLDER]

It needs root, dockerd and the docker command, since it starts an engine and mounts a disk of its own. It copies our
images from the usual engine, and touches nothing else there. The seed fixes the trials and where each fault is due,
though not the instant at which it lands. Below about 600 trials no stretch is long enough to judge memory.
"""

import argparse
import asyncio
import json
import os
import random
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import soak_faults
import soak_provider
from soak_checks import metered, price, problems_of
from soak_faults import Saboteur
from soak_memory import Samples
from soak_provider import Provider
from soak_rig import Rig, rigged
from soak_trials import Batch, Trial, write_batches, write_settings

_STUCK_SECONDS = 1800
_ALARMING = re.compile(r".*(Traceback|never retrieved|no score|Halting|bug in orchestrate).*")


async def run_to_the_end(rig: Rig, batch: Batch, chance: random.Random) -> Samples:
    saboteur, samples = Saboteur(rig, batch, chance), Samples()
    await rig.drive(batch)
    async with asyncio.TaskGroup() as group:
        chores = [saboteur.run(), samples.take(rig, batch, lambda: saboteur.is_calm)]
        tasks = [group.create_task(chore) for chore in chores]
        begun, moved = 0, time.monotonic()
        while rig.driver.returncode is None or saboteur.alone.locked():
            await asyncio.sleep(0.2)
            if (now := batch.begun) > begun:
                if now // 100 > begun // 100:
                    print(f"{now} of {len(batch.trials)} begun; {rig.hits.total()} faults so far", flush=True)
                begun, moved = now, time.monotonic()
            elif time.monotonic() - moved > _STUCK_SECONDS:
                raise TimeoutError(f"No trial has begun for {_STUCK_SECONDS} s.")
        for task in tasks:
            task.cancel()
    return samples


async def check(rig: Rig, batch: Batch, provider: Provider) -> None:
    output = rig.folder / "output.json"
    if code := rig.driver.returncode:
        rig.problems.append(f"{batch.job.name} ended with the status {code}: {rig.log.read_text()[-600:]}")
    rig.problems += problems_of(batch, json.loads(output.read_text() or "{}"), provider)
    rig.problems += [f"left behind: {one}" for one in rig.left_behind()]
    code = await (await rig.start("verify", batch.out)).wait()
    if code or json.loads(output.read_text())["bundles"] != len(batch.trials):
        rig.problems.append(f"not every bundle of {batch.job.name} verifies: {output.read_text()[:2000]}")


def tell(rig: Rig, trials: Sequence[Trial], provider: Provider) -> None:
    def counted(counts: Counter[str]) -> str:
        return ", ".join(f"{count} {name}" for name, count in counts.most_common())

    print(f"\n{len(trials)} trials: {counted(Counter(trial.kind for trial in trials))}")
    contained = sum(trial.kind in ("command", "web") for trial in trials)
    print(f"  with the agent in a container: {contained}")
    rig.problems += ["under 30% of the trials had a container"] * (contained < 0.3 * len(trials))
    print(f"  by harness: {counted(Counter(trial.harness for trial in trials))}")
    print(f"  by known score: {counted(Counter(f'at {trial.score:g}' for trial in trials))}")
    print("\nFaults that hit")
    for fault in (*soak_provider.FAULTS, *soak_faults.FAULTS):
        print(f"  {fault:<28}{rig.hits[fault]:>8}")
        rig.problems += [f"this fault never hit: {fault}"] * (not rig.hits[fault])
    faults = [one / "stages" / "fault.json" for trial in trials for one in trial.bundle.glob("tries/*")]
    causes = Counter(json.loads(one.read_text())["cause"] if one.exists() else "unrecorded" for one in faults)
    print(f"  tries set aside, by cause: {counted(causes)}")
    billed = [tokens for trial in trials for tokens in provider.billed[trial.id]]
    seen = [tokens for trial in trials for tokens in metered(trial)]
    print(f"\nThe provider billed ${sum(map(price, billed)):.4f} for {len(billed)} replies.")
    print(f"The bundles have ${sum(map(price, seen)):.4f} for {len(seen)}; any other must show as an unknown cost.")


async def soak(folder: Path, count: int, seed: int, keep: Path | None) -> list[str]:
    chance = random.Random(seed)
    async with rigged(folder, 100 + count // 2) as rig:
        batches = write_batches(folder, folder / "out", count, seed)
        trials = [trial for batch in batches for trial in batch.trials]
        provider, began = Provider(trials, rig.hits), time.monotonic()
        try:
            async with provider.serving() as address:
                write_settings(folder, address)
                for batch in batches:
                    provider.deal_faults(batch.trials, chance)
                    samples = await run_to_the_end(rig, batch, chance)
                    await check(rig, batch, provider)
            tell(rig, trials, provider)
            rig.problems += samples.judge(is_required=count >= 1000)
            print(f"\nThe batches and their checks took {time.monotonic() - began:.0f} s.")
            return rig.problems + [f"the driver said: {one[0]}" for one in _ALARMING.finditer(rig.log.read_text())]
        finally:
            if keep:
                shutil.copytree(
                    folder, keep, ignore=lambda where, _: ["engine"] * (where == str(folder)), symlinks=True
                )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=1000, help="at least 60")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder for the jobs, the bundles and the driver's log")
    arguments = parser.parse_args()
    if arguments.trials < 60 or os.geteuid() or (arguments.keep and arguments.keep.exists()):
        parser.error("run it as root, with at least 60 trials, and --keep only a folder that is not there yet")
    with tempfile.TemporaryDirectory(prefix="soak-") as folder:
        problems = asyncio.run(soak(Path(folder), arguments.trials, arguments.seed, arguments.keep))
    print("", *problems, sep="\n")
    print(f"{len(problems)} problems." if problems else "None lost, none doubled, every score right, nothing left.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
