"""What the trials of one process share. Each part starts when it is first needed."""

import asyncio
import contextlib
import shutil
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp

from orchestrator import locations
from orchestrator.browser.chromium import Chromium
from orchestrator.errors import Fault
from orchestrator.grading.seats.hall import Hall
from orchestrator.progress import Progress
from orchestrator.sandbox import cache, cleanup, labels
from orchestrator.sandbox.engine import Engine, to_the_end
from orchestrator.sandbox.images import Images
from orchestrator.sandbox.scratch import clear_abandoned
from orchestrator.settings import Settings
from orchestrator.tree.entries import Blobs
from orchestrator.trial.inputs import Catalogue
from orchestrator.trial.store import Store


@dataclass(frozen=True)
class Containers:
    engine: Engine
    images: Images
    browser: Chromium


@dataclass
class Worker:
    settings: Settings
    catalogue: Catalogue
    store: Store
    progress: Progress = field(default_factory=Progress)
    seat: str | None = None
    """The name for the open seat, should a trial need one."""

    def __post_init__(self) -> None:
        self.blobs = Blobs(_scratch_folder())
        self._stack = contextlib.AsyncExitStack()
        self._connecting = asyncio.Lock()
        self._containers: Containers | None = None
        self._idle_browsers: list[Chromium] = []
        self._hall: Hall | None = None
        self._http: aiohttp.ClientSession | None = None

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator["Worker"]:
        try:
            yield self
        finally:
            shutil.rmtree(self.blobs.folder, ignore_errors=True)
            await to_the_end(asyncio.ensure_future(self._stack.aclose()))

    async def containers(self) -> Containers:
        async with self._connecting:
            if self._containers is None:
                engine = await self._stack.enter_async_context(Engine.connect())
                self._stack.push_async_callback(_sweep, engine)
                if left := await cleanup.remove(engine, await cleanup.leftovers(engine)):
                    self.progress.say(f"Removed what a killed run left behind ({len(left)} items).")
                images = Images(engine, self.settings.engine, self.blobs, self.progress)
                cache.lease(engine, began := time.time())
                self._stack.callback(cache.release, engine)
                self._stack.push_async_callback(images.trim, began)
                self._containers = Containers(engine, images, Chromium(engine, images))
                self._stack.push_async_callback(self._containers.browser.close)
            return self._containers

    async def trim_cache(self, needed_since: float) -> None:
        if self._containers:
            await self._containers.images.trim(needed_since)

    async def browser(self) -> Chromium:
        """The one for our own pages, which every trial shares."""
        return (await self.containers()).browser

    @contextlib.contextmanager
    def lent_browser(self) -> Iterator[Callable[[], Awaitable[Chromium]]]:
        """One that no other trial uses meanwhile, since a submission's page can slow or end a whole browser."""
        lent: list[Chromium] = []

        async def browser() -> Chromium:
            containers = await self.containers()
            if not (lent or self._idle_browsers):
                self._idle_browsers.append(made := Chromium(containers.engine, containers.images))
                self._stack.push_async_callback(made.close)
            if not lent:
                lent.append(self._idle_browsers.pop())
            return lent[0]

        try:
            yield browser
        finally:
            self._idle_browsers += lent

    async def close_idle_browsers(self) -> None:
        for browser in list(self._idle_browsers):
            await browser.close()

    async def hall(self) -> Hall:
        async with self._connecting:
            if self._hall is None:
                self._hall = await self._stack.enter_async_context(Hall.opened(self.seat))
            return self._hall

    def http(self) -> aiohttp.ClientSession:
        if self._http is None:
            # A provider's cookies must not pass from one trial to the next.
            jar, connector = aiohttp.DummyCookieJar(), aiohttp.TCPConnector(limit=0)
            self._http = aiohttp.ClientSession(connector=connector, cookie_jar=jar)
            self._stack.push_async_callback(self._http.close)
        return self._http


async def _sweep(engine: Engine) -> None:
    """Catches what an interrupt let slip between being made and being held."""
    with contextlib.suppress(Fault):
        await cleanup.remove(engine, await cleanup.owned(engine))


def _scratch_folder() -> Path:
    clear_abandoned()
    scratch = locations.cache() / "scratch"
    for folder in scratch.glob("*"):
        with contextlib.suppress(FileNotFoundError):
            if labels.is_abandoned(folder.name, folder.stat().st_mtime):
                shutil.rmtree(folder, ignore_errors=True)
    return scratch / f"{labels.this_process()}:{uuid.uuid4().hex[:8]}"
