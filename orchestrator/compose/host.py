"""What a Compose app runs on, and which images it may start from."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase

from orchestrator.compose.problems import Broken, Lacking
from orchestrator.errors import Fault
from orchestrator.packages.proxy import Packages
from orchestrator.sandbox import cleanup, labels
from orchestrator.sandbox.container import Resources, Sandbox
from orchestrator.sandbox.engine import Engine
from orchestrator.sandbox.images import Image, Images
from orchestrator.settings import EngineSettings
from orchestrator.task.spec import Limits

OURS = ("orchestrate/web", "orchestrate/postgres")
# The engine pulls these past the proxy. Anyone can publish under another name, and a local one may be private.
OFFICIAL = (
    "alpine busybox caddy debian eclipse-temurin golang httpd mariadb maven memcached mongo mysql nginx node php "
    "postgres python rabbitmq redis ruby rust ubuntu"
)
_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_REFERENCE = re.compile(rf"(?a)(?:{_PART}:\d+/)?{_PART}(?:/{_PART})*(?::\w[\w.-]{{0,127}})?(?:@sha256:[0-9a-f]{{64}})?")
_HOLDER = Resources(memory_mb=512, cpus=1, processes=64, disk_mb=4096)
_HOLDER_FOLDER = "/tmp/holder"
_DISK_POLL_SECONDS = 3


@dataclass(frozen=True)
class Host:
    engine: Engine
    images: Images
    settings: EngineSettings
    limits: Limits
    packages: Packages | None

    def labels(self, project: str) -> dict[str, str]:
        return self.engine.labels("compose") | {labels.PROJECT: project}

    async def prepare(self) -> None:
        """Makes what the prompt promises, so that the agent does not wait for it."""
        await self.images.in_sandbox_form("base", _HOLDER_FOLDER)
        for name in OURS:
            await self.images.base(name, "engine")

    async def clear(self, project: str) -> None:
        with contextlib.suppress(Fault):
            await cleanup.remove(self.engine, await cleanup.of_project(self.engine, project))

    @contextlib.asynccontextmanager
    async def holder(self, aliases: Collection[str] = ()) -> AsyncIterator[Sandbox]:
        """A container that only holds a loopback, for others to join."""
        image = await self.images.in_sandbox_form("base", _HOLDER_FOLDER)
        async with Sandbox.open(self.engine, image, _HOLDER, "holder", aliases=sorted(aliases)) as sandbox:
            yield sandbox

    def stand_in(self, name: str) -> str | None:
        return next((own for pattern, own in self.settings.images.items() if fnmatchcase(name, pattern)), None)

    async def image(self, written: str, where: str) -> Image:
        if len(written) > 255 or not _REFERENCE.fullmatch(written):
            raise Broken(f'{where}: "{written[:80]}" is not the name of an image')
        name = re.sub(r"^(docker\.io/)?(library/)?", "", written)
        repository = re.split("[:@]", name)[0]
        if own := self.stand_in(name) or self.stand_in(f"{name}:latest"):
            return await self.images.base(own, "engine")
        if name.removesuffix(":latest") in OURS:
            return await self.images.base(name, "engine")
        if repository not in OFFICIAL.split() or "/" in name:
            offered = ", ".join((*OURS, *OFFICIAL.split()))
            raise Lacking(f"{where}: the image {written} is not offered here. These are: {offered}")
        try:
            return await self.images.base(name, "task")
        except Fault as fault:
            if fault.cause == "task" or "no matching manifest" in str(fault):
                raise Broken(
                    f"{where}: the image {written} does not exist for this machine. Use another tag"
                ) from fault
            fix = "With no registry, name a local image for it under engine.images in orchestrate.yaml."
            raise Fault(fault.cause, f"{fault} {fix}", temporary=fault.temporary) from fault

    async def until_over_disk(self, holder: Sandbox, project: str) -> None:
        """Raises if the engine's disk fills first.

        Adding up sizes is slow, so that waits until the engine's disk has shrunk by as much as the limit.
        """
        limit, mark = self.limits.disk << 20, None
        while True:
            try:
                if usage := await holder.usage():
                    mark = usage.disk_free - limit if mark is None else mark
                    if usage.disk_free < mark:
                        if (used := await self._size(project)) > limit:
                            return
                        mark = usage.disk_free - (limit - used)
            except Fault as fault:
                if fault.cause == "disk":
                    if await self._size(project) > limit:
                        return
                    raise
            await asyncio.sleep(_DISK_POLL_SECONDS)

    async def _size(self, project: str) -> int:
        found = await self.engine.call(self.engine.api.df)
        containers, volumes, images = (
            [one for one in found.get(kind) or () if (one.get("Labels") or {}).get(labels.PROJECT) == project]
            for kind in ("Containers", "Volumes", "Images")
        )
        sizes = [one.get("SizeRw", 0) for one in containers] + [one["UsageData"]["Size"] for one in volumes]
        return int(sum(sizes) + sum(one["Size"] - max(0, one["SharedSize"]) for one in images))
