"""A Compose app as its author works on it: built from the work folder as it stands, and served in their sandbox."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from pathlib import Path

from orchestrator.compose.building import Builder, Show
from orchestrator.compose.host import Host
from orchestrator.compose.plan import Plan, read_plan
from orchestrator.compose.problems import Broken
from orchestrator.compose.stack import Stack
from orchestrator.compose.workspace import Workspace
from orchestrator.sandbox.container import Sandbox
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.sandbox.transfer import read_tree
from orchestrator.sandbox.tunnel import Pipe, Refused, splice
from orchestrator.task.spec import Work
from orchestrator.tree.archive import Unreadable
from orchestrator.tree.entries import Blobs
from orchestrator.tree.folders import Files

# Room for the archive's own headers.
_FRAMING_MB = 160


class Desk:
    def __init__(
        self, host: Host, sandbox: Sandbox, work: Work, stack: Stack, builder: Callable[[], Awaitable[Builder]]
    ):
        self.stack, self.workdir = stack, work.workdir
        self.one_at_a_time = asyncio.Lock()
        self._host, self._sandbox, self._work, self._open_builder = host, sandbox, work, builder
        self._builder: Builder | None = None
        self._offered: dict[int, contextlib.AsyncExitStack] = {}

    @staticmethod
    @contextlib.asynccontextmanager
    async def open(host: Host, sandbox: Sandbox, work: Work, log: Path | None) -> AsyncIterator["Desk"]:
        async with contextlib.AsyncExitStack() as images, Stack.open(host) as stack:
            desk = Desk(host, sandbox, work, stack, lambda: images.enter_async_context(Builder.open(host, log)))
            try:
                yield desk
            finally:
                # A command that was cut short may still be clearing up.
                async with desk.one_at_a_time:
                    pass

    @contextlib.asynccontextmanager
    async def plan(self) -> AsyncIterator[Plan]:
        """Of the files that would be collected now, so that the app is the one that grading would see."""
        work, limit = self._work, self._host.limits.submission + _FRAMING_MB
        with scratch_folder() as folder:
            try:
                found = await read_tree(self._sandbox, work.workdir, work.ignored, Blobs(folder), limit << 20)
            except Unreadable as error:
                raise Broken(f"{work.workdir} cannot be read: {error}") from error
            yield await asyncio.to_thread(read_plan, Workspace(Files(found.tree, Blobs(folder)), work.workdir))

    async def build(self, plan: Plan, names: list[str], show: Show) -> dict[str, str]:
        self._builder = self._builder or await self._open_builder()
        return await self._builder.images(plan, plan.with_needs(names), show)

    async def up(self, plan: Plan, names: list[str], show: Show) -> dict[str, str]:
        """Returns what is wrong with each service that is not well."""
        try:
            return await self.stack.up(plan, await self.build(plan, names, show), show)
        finally:
            await self.offer_ports(show)

    async def offer_ports(self, show: Show) -> None:
        for port in self._offered.keys() - self.stack.published.keys():
            await self._offered.pop(port).aclose()
        for port in self.stack.published.keys() - self._offered.keys():
            listening = contextlib.AsyncExitStack()
            try:
                await listening.enter_async_context(self._sandbox.listen(partial(self._carry, port), port=port))
                self._offered[port] = listening
            except Refused:
                show(f"Port {port} is taken here, so localhost:{port} does not lead to its service.\n")

    async def _carry(self, port: int, client: Pipe) -> None:
        with contextlib.suppress(Refused):
            await splice(client, await self.stack.dial(port))
