"""The engine's slow calls, which stream their progress and can be interrupted."""

import asyncio
import contextlib
import os
import re
import socket
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from orchestrator.capped import CappedLog, last_lines
from orchestrator.errors import Fault, OrchestrateError
from orchestrator.progress import Progress
from orchestrator.sandbox.client import new_client
from orchestrator.sandbox.engine import Engine, Missing, engine_fault
from orchestrator.tree.archive import write_archive
from orchestrator.tree.folders import Files

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy")
_STEP = re.compile(r"Step |(\[\d+/\d+\] )?STEP ")
_NO_SUCH_IMAGE = re.compile(r"reading manifest .*\b(manifest unknown|name unknown|denied)\b", re.DOTALL)


class BuildFailed(OrchestrateError):
    """Holds the end of the build's output."""


async def _follow(engine: Engine, start: Callable[[Any], Iterable[Any]], show: Callable[[str], None]) -> None:
    loop = asyncio.get_running_loop()
    responses: list[Any] = []
    log = CappedLog(20_000)

    def follow() -> None:
        with new_client(engine.api.api_version) as api:
            api.hooks["response"].append(lambda response, **_: responses.append(response))
            for event in start(api):
                if "error" in event:
                    raise BuildFailed(last_lines(log.text() + event["error"], 25))
                text = event.get("stream") or f"{event.get('status', '')}\n"
                log.write(text.encode(errors="replace"))
                loop.call_soon_threadsafe(show, text)

    def hang_up() -> None:
        # The engine abandons a build or a pull when its client goes away.
        for response in responses:
            with (
                contextlib.suppress(OSError, ValueError, AttributeError),
                socket.socket(fileno=os.dup(response.raw.fileno())) as connection,
            ):
                connection.shutdown(socket.SHUT_RDWR)

    await engine.interruptible(follow, hang_up)


@contextlib.contextmanager
def _blaming_a_full_disk() -> Iterator[None]:
    """Not for what an agent wrote, which could print the same words."""
    try:
        yield
    except BuildFailed as error:
        if "no space left on device" in str(error).lower():
            raise engine_fault("no space left on device") from error
        raise


async def pull(engine: Engine, name: str, progress: Progress) -> None:
    try:
        with _blaming_a_full_disk():
            await _follow(engine, lambda api: api.pull(name, stream=True, decode=True), progress.activity)
    except BuildFailed as error:
        # Where Docker answers 404, Podman says so in the stream.
        if _NO_SUCH_IMAGE.search(str(error)):
            raise Missing("engine", str(error)) from error
        raise


async def build(
    engine: Engine, context: Files, tag: str, network: str | None, arguments: Mapping[str, str], progress: Progress
) -> None:
    def show(text: str) -> None:
        if _STEP.match(text) and ": LABEL " not in text:
            progress.say(f"  {' '.join(text.split())[:100]}")
        elif text.strip():
            progress.activity(text.strip().splitlines()[-1])

    proxies = {name: os.environ[name] for name in _PROXIES if name in os.environ}
    with _blaming_a_full_disk():
        await run_build(engine, context, show, tag=tag, network_mode=network, buildargs={**proxies, **arguments})


async def run_build(
    engine: Engine, context: Files, show: Callable[[str], None], limits: Mapping[str, int] = {}, **options: object
) -> None:
    running: list[str] = []

    def follow(text: str) -> None:
        if found := re.search(r"^ ---> Running in ([0-9a-f]{12})$", text):
            running[:] = [found[1]]
        # It says so of every step on an engine that has no bridge.
        elif "[Warning] IPv4 forwarding is disabled" not in text:
            show(text)

    def start(api: Any) -> Iterable[Any]:
        # The SDK does not know all the limits that the engine takes.
        api.params.update(limits)
        with tempfile.TemporaryFile() as archive:
            write_archive(archive, context)
            archive.seek(0)
            yield from api.build(fileobj=archive, custom_context=True, rm=True, forcerm=True, decode=True, **options)

    try:
        await _follow(engine, start, follow)
    except asyncio.CancelledError:
        # The engine removes the step's container too, but only after we have gone.
        for container in running:
            with contextlib.suppress(Fault):
                await engine.call(engine.api.wait, container, timeout=15, condition="removed")
        raise
