"""A task as its judge and its agent find it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from orchestrator.authoring.rig import Rig
from orchestrator.errors import BadInput
from orchestrator.grading.app import AppFailed
from orchestrator.grading.rounds import broken_task
from orchestrator.harness.delivery import INPUTS
from orchestrator.harness.output import PROMPT
from orchestrator.sandbox.container import Sandbox
from orchestrator.sandbox.sockets import SocketPipe
from orchestrator.sandbox.transfer import read_tree, write_tree
from orchestrator.sandbox.tunnel import Pipe, Refused, TunnelClosed, splice
from orchestrator.task.steps import Step
from orchestrator.tracks.web.camera import Shot
from orchestrator.tree.entries import Changes
from orchestrator.tree.folders import Files, under, write_folder
from orchestrator.tree.ignore import Ignore

_MAX_SAVED_BYTES = 1 << 30


@dataclass(frozen=True)
class Served:
    ports: dict[int, int]
    """The app's ports, each with the one that leads to it on this machine."""
    shot: Shot


@contextlib.asynccontextmanager
async def served(rig: Rig, changes: Changes, page: str, port: int | None) -> AsyncIterator[Served]:
    async with contextlib.AsyncExitStack() as stack:
        try:
            built = await stack.enter_async_context(rig.app(changes).built())
            running = await stack.enter_async_context(built.fresh())
        except AppFailed as error:
            if changes == Changes() and not rig.setup.site.app.scaffold:
                raise broken_task(rig.bench, error) from error
            raise AppFailed(f"{error.log}\nWith those changes the app {error}.".lstrip()) from error
        shot, ports = await rig.setup.camera.shoot(running.ports, Step(goto=page)), dict[int, int]()
        for own, dial in running.ports.items():
            server = await _listen(dial, own, None if ports else port)
            stack.callback(server.close)
            ports[own] = server.sockets[0].getsockname()[1]
        yield Served(ports, shot)


async def _listen(dial: Callable[[], Awaitable[Pipe]], own: int, wanted: int | None) -> asyncio.Server:
    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(Refused, TunnelClosed, asyncio.CancelledError):
            await splice(SocketPipe(reader, writer), await dial())

    start = partial(asyncio.start_server, carry, "127.0.0.1")
    try:
        return await start(own if wanted is None else wanted)
    except (OSError, OverflowError) as error:
        if wanted is not None:
            raise BadInput(f"--port: cannot listen on {wanted} ({error}). Choose another.") from error
        return await start(0)


@contextlib.asynccontextmanager
async def agents_sandbox(rig: Rig, changes: Changes, save: Path | None) -> AsyncIterator[Sandbox]:
    """With `save`, its work folder, inputs and screenshots are copied there at the end."""
    setup, blobs = rig.setup, rig.original.blobs
    if rig.task.spec.selection:
        await setup.trial.inputs.method.prepare(rig.bench)
    await setup.hand_out()
    async with setup.workplace() as workplace:
        sandbox, app, assignment = workplace.sandbox, setup.site.app, await workplace.furnish()
        await write_tree(sandbox, INPUTS, Files({}, blobs).plus(PROMPT, assignment.prompt.encode()))
        await write_tree(sandbox, app.workdir, Files(changes.written, blobs), changes.deleted)
        async with workplace.app_command(), workplace.network():
            yield sandbox
        if save:
            await sandbox.restart()
            only_screenshots = Ignore(("/*", "!/screenshot-*.png"))
            parts = {"app": (app.workdir, app.ignored), "inputs": (INPUTS, Ignore(())), "": ("/tmp", only_screenshots)}
            parts |= {name: (folder, Ignore(())) for name, folder in setup.track.given().items()}
            for name, (folder, ignore) in parts.items():
                tree = (await read_tree(sandbox, folder, ignore, blobs, _MAX_SAVED_BYTES)).tree
                write_folder(save, Files(under(name, tree) if name else tree, blobs))
