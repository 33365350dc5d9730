"""Builds and starts an app inside a sandbox. The agent's `app` command and grading both go through here."""

import asyncio
import contextlib
import signal
from functools import partial

from orchestrator.browser.proxy import Ports
from orchestrator.capped import CappedLog
from orchestrator.grading.app import AppFailed
from orchestrator.sandbox.container import Sandbox
from orchestrator.sandbox.process import Process
from orchestrator.sandbox.tunnel import Refused
from orchestrator.task.spec import App, Limits

LOG_BYTES = 1 << 20
_FORWARDED_BYTES = 8 << 20


class Server:
    def __init__(self, sandbox: Sandbox, app: App, limits: Limits) -> None:
        self.sandbox, self._app, self._limits = sandbox, app, limits
        self._log = CappedLog(LOG_BYTES)
        self._process: Process | None = None
        self._tasks: list[asyncio.Task[object]] = []

    @property
    def ports(self) -> Ports:
        return {port: partial(self.sandbox.dial, port) for port in (self._app.port, *self._app.ports)}

    async def logs(self) -> str:
        was_cut = self._log.size >= _FORWARDED_BYTES
        return self._log.text() + ("\n[orchestrate: later output cut]\n" if was_cut else "")

    async def build(self) -> str:
        log = CappedLog(LOG_BYTES)
        try:
            async with asyncio.timeout(self._limits.build_seconds):
                for command in filter(None, (self._app.install, self._app.build)):
                    log.write(f"$ {command}\n".encode())
                    if code := await self.sandbox.run(["sh", "-c", command], log, cwd=self._app.workdir):
                        raise AppFailed(f"does not build: `{command}` exited with status {code}", log.text())
        except TimeoutError:
            raise AppFailed(f"does not build within {self._limits.build_seconds:g} s", log.text()) from None
        except Refused as error:
            raise AppFailed(f"does not build: {error}", log.text()) from error
        return log.text()

    async def start(self) -> None:
        await self.stop()
        self._log = log = CappedLog(LOG_BYTES)
        try:
            process = self._process = await self.sandbox.spawn(
                ["sh", "-c", self._app.start], cwd=self._app.workdir, keep=_FORWARDED_BYTES
            )
        except Refused as error:
            raise AppFailed(f"does not start: {error}") from error

        async def keep_log() -> None:
            async for data in process.stream:
                log.write(data)

        exiting = asyncio.create_task(process.wait())
        self._tasks = [exiting, asyncio.create_task(keep_log())]
        try:
            async with asyncio.timeout(self._limits.start_seconds):
                for port in self.ports:
                    await self._until_open(port, exiting)
        except TimeoutError:
            reason = f"does not start: nothing listens on port {port} after {self._limits.start_seconds:g} s"
            raise AppFailed(reason, await self.logs()) from None

    async def _until_open(self, port: int, exiting: asyncio.Task[int]) -> None:
        while not await self._listens(port):
            # A command that exits with 0 may have left its server in the background.
            if exiting.done() and (code := exiting.result()):
                await asyncio.wait(self._tasks, timeout=0.5)
                raise AppFailed(f"does not start: `{self._app.start}` exited with status {code}", await self.logs())
            await asyncio.sleep(0.03)

    async def is_listening(self) -> bool:
        return await self._listens(self._app.port)

    async def _listens(self, port: int) -> bool:
        with contextlib.suppress(Refused):
            (await self.sandbox.dial(port)).close()
            return True
        return False

    async def stop(self) -> None:
        """Asks first, and returns once the ports are free."""
        if self._process:
            self._process.signal(signal.SIGTERM)
            await asyncio.wait(self._tasks, timeout=2)
            await self.close()
            for _ in range(40):
                if not await self.is_listening():
                    return
                await asyncio.sleep(0.05)

    async def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process = None
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
