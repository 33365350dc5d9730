"""What the soak runs on: an engine, a disk, a cache and a temporary folder of its own, and the real command."""

import asyncio
import contextlib
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import docker
import psutil
from soak_trials import Batch

from orchestrator import locations
from orchestrator.sandbox import labels
from orchestrator.settings import Settings
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.inputs import load_agent
from orchestrator.trial.store import FolderStore
from orchestrator.trial.worker import Worker
from tests.support.cluster import OwnEngine, small_disk

ENGINE_DOWN = (docker.errors.DockerException, OSError)
_MARK = "ORCHESTRATE_SOAK"


@dataclass
class Rig:
    folder: Path
    engine: Any
    images_at_first: set[str]
    hits: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    driver: asyncio.subprocess.Process = field(init=False)

    @property
    def log(self) -> Path:
        return self.folder / "driver.log"

    async def start(self, *words: object) -> asyncio.subprocess.Process:
        """Its output is in output.json."""
        kept = {name: value for name, value in os.environ.items() if not re.match(r"(OPENAI|DOCKER)_", name)}
        own = {"DOCKER_HOST": self.engine.host, "XDG_CACHE_HOME": self.folder / "cache", "TMPDIR": self.folder / "tmp"}
        with self.log.open("ab") as log, (self.folder / "output.json").open("wb") as output:
            return await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "orchestrator", *map(str, words), "--json"),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=log,
                cwd=self.folder,
                env=kept | {name: str(value) for name, value in own.items()} | {_MARK: str(self.folder)},
            )

    async def drive(self, batch: Batch) -> None:
        self.driver = await self.start("batch", batch.job, "--out", batch.out)

    async def running(self) -> dict[str, str]:
        """Roles by container. None while the engine is down."""
        with contextlib.suppress(*ENGINE_DOWN):
            found = await asyncio.to_thread(self.engine.api.containers)
            return {one["Id"]: one["Labels"].get(labels.KIND) for one in found}
        return {}

    async def processes_in(self, container: str) -> list[psutil.Process]:
        first = psutil.Process((await asyncio.to_thread(self.engine.api.inspect_container, container))["State"]["Pid"])
        # A container that has just ended reports the process 0.
        return [first, *first.children(recursive=True)] if first.pid else []

    def left_behind(self) -> list[str]:
        """All but the cache. Ask while no driver runs."""
        api, cache = self.engine.api, self.folder / "cache" / "orchestrate"
        found = [f"the container {one['Names'][0]}" for one in api.containers(all=True)]
        found += [f"the volume {one['Name']}" for one in api.volumes()["Volumes"] or () if not _is_cache(one)]
        images = (one for one in api.images(all=True) if one["Id"] not in self.images_at_first)
        found += [f"the image {one['Id']}" for one in images if not _is_cache(one)]
        scratch = [*(self.folder / "tmp").iterdir(), *cache.glob("scratch/*"), *cache.glob("leases/*")]
        found += [f"the file {path}" for path in scratch]
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                is_shim = "shim" in process.name() and str(self.engine.run) in " ".join(process.cmdline())
                if is_shim or process.environ().get(_MARK) == str(self.folder):
                    found.append(f"the process {process.pid} ({process.name()})")
        return found


def _is_cache(item: dict[str, Any]) -> bool:
    marks = item.get("Labels") or {}
    return labels.KIND in marks and not marks.get(labels.OWNER)


async def _usual_images(folder: Path) -> list[str]:
    """From the usual engine, so that the soak's own need not build them."""
    async with Worker(Settings(format=1), CATALOGUE, FolderStore(folder)).running() as worker:
        images = (await worker.containers()).images
        codex = load_agent(str(locations.find("harness", "codex")), [], worker.blobs).harness
        assert codex
        ours = [await images.ours(name) for name in ("debian", "base", "web", "browser", "relay")]
        ours.append(await images.build("harness", codex.files, "harness", {"VERSION": codex.spec.version}))
        return [image.name for image in ours]


@contextlib.asynccontextmanager
async def rigged(folder: Path, megabytes: int) -> AsyncIterator[Rig]:
    names = await _usual_images(folder)
    (folder / "tmp").mkdir()
    async with OwnEngine(folder / "engine").running([]) as engine:
        copy = 'host=$1; shift; docker save "$@" | docker -H "$host" load -q'
        subprocess.run(["sh", "-c", copy, "sh", engine.host, *names], check=True, stdout=subprocess.DEVNULL)
        with small_disk(folder / "out", megabytes):
            rig = Rig(folder, engine, {one["Id"] for one in engine.api.images(all=True)})
            try:
                yield rig
            finally:
                if hasattr(rig, "driver") and rig.driver.returncode is None:
                    rig.driver.kill()
                    await rig.driver.wait()
