"""A task's image, and a submission laid over it for grading."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from pathlib import Path

from orchestrator.formats import digest
from orchestrator.grading.app import AppFailed
from orchestrator.packages import access
from orchestrator.sandbox.container import Sandbox, Unfit
from orchestrator.sandbox.transfer import write_tree
from orchestrator.sandbox.tunnel import TunnelClosed
from orchestrator.task.spec import App
from orchestrator.tracks.sandboxed.place import Place
from orchestrator.tracks.web.server import Server
from orchestrator.tree.archive import Unreadable
from orchestrator.tree.entries import Blobs, Changes
from orchestrator.tree.folders import Files


@dataclass(frozen=True)
class Site(Place):
    work: App

    @property
    def app(self) -> App:
        return self.work


@contextlib.asynccontextmanager
async def _blaming_the_app(sandbox: Sandbox, doing: str) -> AsyncIterator[None]:
    """A failure is the app's only once the engine and its disk are known to be well."""
    try:
        yield
    except (AppFailed, TunnelClosed) as error:
        if await sandbox.usage():
            raise
        cause = await sandbox.cause_of_death()
        raise AppFailed(
            f"does not {doing}: it brought its sandbox down ({cause})", getattr(error, "log", "")
        ) from error


@dataclass
class Built:
    site: Site
    log: str
    seconds: float

    @contextlib.asynccontextmanager
    async def fresh(self) -> AsyncIterator[Server]:
        async with self.site.sandbox("app") as sandbox:
            server = Server(sandbox, self.site.app, self.site.limits)
            try:
                async with _blaming_the_app(sandbox, "start"):
                    await server.start()
                yield server
                # What the browser saw is void if the app was taken from under it.
                if not await sandbox.usage():
                    await sandbox.cause_of_death()
            finally:
                await server.close()


@dataclass(frozen=True)
class WebApp:
    """Always built in a clean container. The agent's own would carry whatever it did outside the submission."""

    site: Site
    changes: Changes
    blobs: Blobs
    scratch: Blobs
    fetches: Path | None = None
    """Where its build's downloads are listed."""

    @property
    def identity(self) -> str:
        parts = (self.site.app, self.site.limits, self.changes)
        return digest([self.site.image.id, *(part.model_dump(mode="json") for part in parts)])

    async def source(self) -> Files:
        async with self.site.sandbox("source") as sandbox:
            original = await self.site.read_original(sandbox, self.scratch)
        await asyncio.to_thread(self.blobs.copy_to, self.scratch, self.changes.written)
        deleted = set(self.changes.deleted)
        kept = {path: entry for path, entry in original.items() if path not in deleted}
        return Files(kept | self.changes.written, self.scratch)

    @contextlib.asynccontextmanager
    async def built(self) -> AsyncIterator[Built]:
        site, changes = self.site, self.changes
        if not (changes.written or changes.deleted or site.app.build or site.app.install):
            yield Built(site, "", 0)
            return
        async with contextlib.AsyncExitStack() as stack:
            async with site.sandbox("build") as sandbox:
                async with _blaming_the_app(sandbox, "build"):
                    try:
                        await write_tree(sandbox, site.app.workdir, Files(changes.written, self.blobs), changes.deleted)
                    except Unreadable as error:
                        raise AppFailed(f"cannot be laid over the app: {error}") from error
                    began = time.monotonic()
                    async with access.offered(site.packages, sandbox, self.fetches) as proxy:
                        log = await access.despite_outages(
                            proxy, Server(sandbox, site.app, site.limits).build, AppFailed
                        )
                    seconds = round(time.monotonic() - began, 3)
                try:
                    image = await stack.enter_async_context(sandbox.committed())
                except Unfit as error:
                    raise AppFailed(f"does not build: {error}", log) from error
            yield Built(replace(site, image=image), log, seconds)
