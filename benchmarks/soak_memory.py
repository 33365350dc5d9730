"""Whether the driver and the browser grow over an unbroken stretch of trials."""

import asyncio
import contextlib
import statistics
from collections import defaultdict
from collections.abc import Callable

import psutil
from soak_rig import ENGINE_DOWN, Rig
from soak_trials import Batch

MAY_GROW = {"driver's RSS, MB": 10, "driver's open files": 12, "driver's threads": 6, "largest browser, MB": 40}
"""From the second fifth of the stretch to the last. The first is for warming up."""
_SHORTEST = 300


def _held_mb(processes: list[psutil.Process]) -> float:
    """Without the files that they map."""
    return sum(one.rss - one.shared for one in map(psutil.Process.memory_info, processes)) / 2**20


class Samples:
    def __init__(self) -> None:
        self._taken = defaultdict[str, dict[int, float]](dict)
        """By measure and then by trials begun, so that a slow trial weighs no more than a quick one."""

    async def take(self, rig: Rig, batch: Batch, is_calm: Callable[[], bool]) -> None:
        while True:
            await asyncio.sleep(0.5)
            with contextlib.suppress(psutil.Error, *ENGINE_DOWN):
                if is_calm() and (begun := batch.begun) < len(batch.trials):
                    await self.note(rig, begun)

    async def note(self, rig: Rig, begun: int) -> None:
        driver = psutil.Process(rig.driver.pid)
        values = [driver.memory_info().rss / 2**20, driver.num_fds(), driver.num_threads()]
        browsers = [await rig.processes_in(one) for one, role in (await rig.running()).items() if role == "browser"]
        values += [max(map(_held_mb, browsers))] if browsers else []
        for name, value in zip(MAY_GROW, values, strict=False):
            self._taken[name][begun] = value

    def judge(self, is_required: bool) -> list[str]:
        """Prints the figures, and returns the problems."""
        counts = list(self._taken[next(iter(MAY_GROW))]) or [0]
        first, length = min(counts), max(counts) - min(counts)
        if length < _SHORTEST:
            print(f"\nMemory was not judged: only {length} trials were unbroken, and it takes {_SHORTEST}.")
            return ["no stretch was long enough to judge memory"] * is_required
        print(f"\nOver {length} unbroken trials, by fifths; the second is compared with the last")
        problems = []
        for name, allowed in MAY_GROW.items():
            fifths = [list[float]() for _ in range(5)]
            for begun, value in self._taken[name].items():
                fifths[min(4, (begun - first) * 5 // length)].append(value)
            # The lower quartile, since what running trials hold comes and goes.
            levels = [statistics.quantiles(one)[0] if len(one) > 1 else float("nan") for one in fifths]
            print(f"  {name:<28}" + "".join(f"{level:>8.1f}" for level in levels) + f"   may grow by {allowed}")
            if not levels[4] - levels[1] <= allowed:
                problems.append(f"not flat: {name} went from {levels[1]:.1f} to {levels[4]:.1f}")
        return problems
