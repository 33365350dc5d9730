"""An app of several services, for grading and for the agent's `app` command."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from orchestrator.browser.proxy import Ports
from orchestrator.capped import CappedLog
from orchestrator.compose.building import Builder
from orchestrator.compose.desk import Desk
from orchestrator.compose.host import Host
from orchestrator.compose.plan import Plan, read_plan
from orchestrator.compose.problems import Broken, Lacking
from orchestrator.compose.stack import Stack
from orchestrator.compose.workspace import Workspace
from orchestrator.errors import Fault
from orchestrator.grading.app import AppFailed
from orchestrator.sandbox.tunnel import Refused
from orchestrator.task.spec import App
from orchestrator.tracks.web.server import LOG_BYTES
from orchestrator.tracks.web.site import WebApp
from orchestrator.tree.folders import Files


@contextlib.contextmanager
def _blaming(doing: str, log: CappedLog | None = None) -> Iterator[None]:
    try:
        yield
    except Broken as error:
        raise AppFailed(f"does not {doing}: {error}", (log.text() if log else "") + error.log) from error
    except Lacking as error:
        raise Fault("engine", f"The submission is not graded, through no fault of its own. {error}.") from error


@dataclass(frozen=True)
class Services:
    stack: Stack
    app: App

    @property
    def ports(self) -> Ports:
        every = dict.fromkeys((self.app.port, *self.app.ports, *self.stack.published))
        return {port: partial(self.stack.dial, port) for port in every}

    async def logs(self) -> str:
        return await self.stack.logs()

    async def is_listening(self) -> bool:
        with contextlib.suppress(Refused):
            (await self.stack.dial(self.app.port)).close()
            return True
        return False

    async def require_front(self, problems: Mapping[str, str]) -> None:
        """A service that is not well fails only the checks that need it."""
        if not await self.is_listening():
            await self.stack.check_engine()
            why = "; ".join(problems.values()) or f"nothing listens behind port {self.app.port}"
            raise Broken(why, await self.logs())


def _check_front(plan: Plan, app: App) -> None:
    if app.port not in plan.published:
        raise Broken(f"{plan.file}: no service publishes port {app.port}. Add it to the front end's ports")


@dataclass
class BuiltServices:
    host: Host
    app: App
    plan: Plan
    images: Mapping[str, str]
    log: str
    seconds: float
    _failures: Counter[str] = field(default_factory=Counter)

    @property
    def _hopeless(self) -> list[str]:
        """Waiting for these at every reset could take hours."""
        return [name for name, count in self._failures.items() if count >= 2]

    @contextlib.asynccontextmanager
    async def fresh(self) -> AsyncIterator[Services]:
        async with Stack.open(self.host) as stack:
            services = Services(stack, self.app)
            with _blaming("start"):
                problems = await stack.up(self.plan, self.images, lambda _: None, self._hopeless)
                await services.require_front(problems)
            for name in (name for name in problems if self.app.port not in self.plan.services[name].published):
                self._failures[name] += 1
            yield services
            await stack.check_engine()


@dataclass(frozen=True)
class ComposedApp:
    folder: WebApp
    host: Host

    @property
    def identity(self) -> str:
        return self.folder.identity

    async def source(self) -> Files:
        return await self.folder.source()

    @contextlib.asynccontextmanager
    async def built(self) -> AsyncIterator[BuiltServices]:
        app, log, began = self.folder.site.app, CappedLog(LOG_BYTES), time.monotonic()
        with _blaming("build"):
            plan = await asyncio.to_thread(read_plan, Workspace(await self.source(), app.workdir))
            _check_front(plan, app)
        async with Builder.open(self.host, self.folder.fetches) as builder:
            with _blaming("build", log):
                images = await builder.images(plan, plan.services.values(), partial(_write, log))
            yield BuiltServices(self.host, app, plan, images, log.text(), round(time.monotonic() - began, 3))


@dataclass(frozen=True)
class DeskServer(Services):
    desk: Desk

    @contextlib.asynccontextmanager
    async def _working(self, doing: str) -> AsyncIterator[tuple[Plan, CappedLog]]:
        log = CappedLog(LOG_BYTES)
        try:
            async with self.desk.one_at_a_time, self.desk.plan() as plan:
                _check_front(plan, self.app)
                yield plan, log
        except (Broken, Lacking, Fault) as error:
            raise AppFailed(f"does not {doing}: {error}", log.text() + getattr(error, "log", "")) from error

    async def build(self) -> str:
        async with self._working("build") as (plan, log):
            await self.desk.build(plan, [], partial(_write, log))
        return log.text()

    async def start(self) -> None:
        async with self._working("start") as (plan, log):
            await self.require_front(await self.desk.up(plan, [], partial(_write, log)))

    async def stop(self) -> None:
        async with self.desk.one_at_a_time:
            await self.stack.down(with_volumes=False)
            await self.desk.offer_ports(lambda _: None)


def _write(log: CappedLog, text: str) -> None:
    log.write(text.encode(errors="replace"))
