"""Breaks things while a batch runs. A fault is counted only once it has met something at work."""

import asyncio
import contextlib
import random
import signal
from collections.abc import Sequence

import psutil
from soak_rig import ENGINE_DOWN, Rig
from soak_trials import Batch

from tests.support.cluster import fill

SANDBOXES = ("agent", "test", "build", "app")
BROWSER = ("browser's container killed", "Chromium killed")
WHOLE = ("driver killed", "driver interrupted", "engine restarted")
DISK = "output disk full"
FAULTS = (*(f"{role} sandbox killed" for role in SANDBOXES), *BROWSER, *WHOLE, DISK)
EARLY = 0.3
"""Faults that end the driver or the browser fall in this share of a batch, so that the rest is unbroken."""


class Saboteur:
    def __init__(self, rig: Rig, batch: Batch, chance: random.Random) -> None:
        self._rig, self._batch, self._chance = rig, batch, chance
        self._roles: dict[str, str] = {}
        self._has_looked = asyncio.Condition()
        self.alone = asyncio.Lock()
        """Held while the driver, the engine or the disk is out of action."""
        self.is_calm = False
        """From here on the driver and the browser are left alive."""
        size = len(batch.trials)
        self._whole = self._moments(WHOLE * max(1, size // 400), EARLY)
        # In turns, with the container first: a pause follows Chromium's death, and may outlast a batch's web trials.
        turns = BROWSER * max(1, size // 400)
        self._browser = [(begun, one) for (begun, _), one in zip(self._moments(turns, EARLY / 2), turns, strict=True)]
        self._disk = self._moments((DISK,) * max(1, size // 250), 0.9)
        shares = {"agent": 40, "test": 60, "build": 300, "app": 200}
        self._kills = [self._moments((role,) * max(1, size // shares[role]), 0.8) for role in SANDBOXES]

    def _moments(self, faults: Sequence[str], share: float) -> list[tuple[int, str]]:
        """Each fault, with how many trials must have begun."""
        last = max(1, int(len(self._batch.trials) * share))
        return sorted((self._chance.randint(1, last), fault) for fault in faults)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            for lane in (self._watch(), self._fill_disk(), *map(self._kill_sandboxes, self._kills)):
                group.create_task(lane)
            await asyncio.gather(group.create_task(self._break_whole()), group.create_task(self._kill_browser()))
            self.is_calm = True

    async def _watch(self) -> None:
        while True:
            self._roles, self._begun = await self._rig.running(), self._batch.begun
            async with self._has_looked:
                self._has_looked.notify_all()
            await asyncio.sleep(0.15)

    async def _when(self, begun: int, *roles: str) -> str:
        """A running container of the first role, once there is one of each."""
        async with self._has_looked:
            while True:
                await self._has_looked.wait()
                if self._begun >= begun and set(roles) <= set(self._roles.values()):
                    return next((one for one, role in self._roles.items() if role in roles[:1]), "")

    async def _kill(self, container: str) -> bool:
        await asyncio.sleep(self._chance.uniform(0, 0.3))
        with contextlib.suppress(*ENGINE_DOWN):
            await asyncio.to_thread(self._rig.engine.api.kill, container)
            return True
        return False

    async def _kill_sandboxes(self, moments: list[tuple[int, str]]) -> None:
        for begun, role in moments:
            while not await self._kill(await self._when(begun, role)):
                pass
            self._rig.hits[f"{role} sandbox killed"] += 1

    async def _kill_browser(self) -> None:
        spared_until = 0
        for begun, fault in self._browser:
            kill = self._kill if fault == BROWSER[0] else self._kill_chromium
            has_hit = False
            while not has_hit:
                await self._when(max(begun, spared_until), "browser", "app")
                # All of them, since one that is idle looks the same from outside.
                browsers = [one for one, role in self._roles.items() if role == "browser"]
                has_hit = any(await asyncio.gather(*map(kill, browsers)))
            self._rig.hits[fault] += 1
            # If Chromium dies twice under one page, that is held to be the page's doing.
            spared_until = self._begun + 12 * (fault == BROWSER[1])

    async def _kill_chromium(self, container: str) -> bool:
        await asyncio.sleep(self._chance.uniform(0, 1))
        with contextlib.suppress(psutil.Error, *ENGINE_DOWN):
            for process in await self._rig.processes_in(container):
                if "chromium" in process.name():
                    process.kill()
                    return True
        return False

    async def _fill_disk(self) -> None:
        rig = self._rig
        for begun, _ in self._disk:
            before = rig.log.read_text().count("No space left")
            while rig.log.read_text().count("No space left") == before:
                await self._when(begun, "agent")
                async with self.alone:
                    await fill(rig.folder / "out", 3)
                await asyncio.sleep(2)
            rig.hits[DISK] += 1

    async def _break_whole(self) -> None:
        rig = self._rig
        for begun, fault in self._whole:
            await self._when(begun, self._chance.choice(("agent", "test")))
            async with self.alone:
                if rig.driver.returncode is not None:
                    return
                if fault == "engine restarted":
                    await rig.engine.stop()
                    await rig.engine.start()
                else:
                    await self._stop_driver(signal.SIGKILL if fault == "driver killed" else signal.SIGINT)
                    await rig.drive(self._batch)
                rig.hits[fault] += 1
            # A new driver is not at work until it has begun a trial.
            await self._when(min(self._batch.begun + 1, len(self._batch.trials)))

    async def _stop_driver(self, number: int) -> None:
        rig = self._rig
        rig.driver.send_signal(number)
        code = await rig.driver.wait()
        if number == signal.SIGINT:
            rig.problems += [f"Ctrl-C gave the status {code}"] * (code != 130)
            rig.problems += [f"left behind after Ctrl-C: {one}" for one in rig.left_behind()]
