"""A sandbox: a container with no network, no root, no capabilities and hard limits."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from docker.types import LogConfig, Mount

from orchestrator.capped import CappedLog
from orchestrator.errors import Fault, OrchestrateError
from orchestrator.formats import Model
from orchestrator.sandbox.engine import Engine, Missing, engine_fault
from orchestrator.sandbox.images import HARNESS, RELAY, Image
from orchestrator.sandbox.process import Process
from orchestrator.sandbox.sockets import Attachment
from orchestrator.sandbox.tunnel import Refused, Stream, Tunnel, TunnelClosed, answer

_DISK_POLL_SECONDS = 3
_HALT_SECONDS = 5
_NEARLY_FULL = 32 << 20
# The relay's exit status: see images/relay/disk.go.
_OVER_DISK = 75
# Processor time between two readings, a second or more apart. The smallest limit allows five times this.
_BUSY_NANOSECONDS = 20_000_000


@dataclass(frozen=True)
class Resources:
    memory_mb: int
    cpus: float
    processes: int
    disk_mb: int


class Usage(Model):
    disk_free: int
    peak_memory: int | None
    oom_kills: int | None
    fork_denied: int | None


class Unfit(OrchestrateError):
    """What ran in a sandbox left it so that no image can be made of it."""


class Sandbox:
    _attachment: Attachment
    _disk_watch: "asyncio.Task[None]"

    def __init__(self, engine: Engine, image: Image, resources: Resources, role: str) -> None:
        self._engine, self._image, self._resources, self._role = engine, image, resources, role
        self.name = f"orchestrate-{role}-{uuid.uuid4().hex[:12]}"
        self.home = ""
        self.environment: dict[str, str] = {}
        """For every program that starts from now on."""
        self._over_disk = False
        self._halting: Stream | None = None

    @classmethod
    @contextlib.asynccontextmanager
    async def open(
        cls,
        engine: Engine,
        image: Image,
        resources: Resources,
        role: str,
        harness: str | None = None,
        aliases: Sequence[str] = (),
    ) -> AsyncIterator["Sandbox"]:
        """`harness` names a volume to mount read-only. `aliases` are further names for its loopback address."""
        sandbox = cls(engine, image, resources, role)
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(sandbox._remove)
            await sandbox._create(harness, aliases)
            await sandbox._start()
            sandbox._tunnel.request(op="watch", limit=resources.disk_mb << 20, volumes=image.volumes)
            sandbox._disk_watch = asyncio.create_task(sandbox._watch_disk())
            stack.callback(sandbox._disk_watch.cancel)
            yield sandbox

    @property
    def _tunnel(self) -> Tunnel:
        return self._attachment.tunnel

    @property
    def alive(self) -> bool:
        return not self._tunnel.closed

    async def _create(self, harness: str | None, aliases: Sequence[str]) -> None:
        api, limits, labels = self._engine.api, self._resources, self._engine.labels(self._role)
        # The engine would make an image's own volumes without our label.
        mounts = [Mount(path, None, labels=labels) for path in self._image.volumes]
        if harness:
            mounts.append(Mount(HARNESS, harness, read_only=True, no_copy=True))
        host = api.create_host_config(
            network_mode="none",
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            mem_limit=limits.memory_mb << 20,
            memswap_limit=limits.memory_mb << 20,
            nano_cpus=int(min(limits.cpus, self._engine.info["NCPU"]) * 1e9),
            pids_limit=limits.processes,
            sysctls={"net.ipv4.ip_unprivileged_port_start": "0"},
            log_config=LogConfig(type="none"),
            mounts=mounts,
            extra_hosts=dict.fromkeys(aliases, "127.0.0.1"),
        )
        # Standard input closes when we die, and that ends the container. No secret goes here: a commit would keep it.
        await self._engine.call(
            api.create_container,
            self._image.id,
            command=["serve"],
            entrypoint=[RELAY],
            name=self.name,
            hostname="localhost",
            working_dir="/",
            stdin_open=True,
            labels=labels,
            healthcheck={"test": ["NONE"]},
            host_config=host,
            use_config_proxy=False,
        )

    async def _start(self) -> None:
        api = self._engine.api
        streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
        self._attachment = await Attachment.over(await self._engine.call(api.attach_socket, self.name, streams))
        await self._engine.call(api.start, self.name)
        try:
            async with asyncio.timeout(60):
                self.home = str((await self._tunnel.greeting.note())["home"])
        except TimeoutError:
            raise TunnelClosed("it did not answer after starting") from None

    async def _remove(self) -> None:
        if hasattr(self, "_attachment"):
            self._attachment.close()
        # If the engine is down, the next start clears what is left.
        with contextlib.suppress(Fault):
            await self._engine.call(self._engine.api.remove_container, self.name, v=True, force=True)

    def halt(self) -> None:
        """Stops serving it, and has the relay kill every other process. `is_at_rest` tells whether that worked."""
        # Nothing more will be written, and the watch must not cut the link that collects the submission.
        self._disk_watch.cancel()
        if not self._halting and self.alive:
            self._tunnel.drop_streams()
            self._halting = self._tunnel.request(op="halt")

    async def is_at_rest(self) -> bool:
        """Halts it. True once the relay is its only process, and false if the relay is dead or slow."""
        self.halt()
        halting, self._halting = self._halting, None
        with contextlib.suppress(TunnelClosed, Refused, TimeoutError):
            if halting:
                async with asyncio.timeout(_HALT_SECONDS):
                    await answer(halting)
                return True
        return False

    async def restart(self) -> None:
        """Has the engine end every process, and starts a new relay. Only the files remain."""
        self._disk_watch.cancel()
        self._attachment.close()
        with contextlib.suppress(Fault):
            await self._engine.call(self._engine.api.kill, self.name)
        await self._engine.call(self._engine.api.wait, self.name, timeout=120)
        await self._start()

    @contextlib.asynccontextmanager
    async def committed(self) -> AsyncIterator[Image]:
        """Halts it, and makes an image of its files. Leave this after closing the sandboxes made from that."""
        api = self._engine.api
        if not await self.is_at_rest():
            if not self.alive:
                raise Unfit(f"it brought its sandbox down ({await self.cause_of_death()})")
            await self.restart()
        # The engine would write out every hole of a sparse file.
        if await self._is_over_disk():
            raise Unfit(f"it writes more than {self._resources.disk_mb} MB")
        try:
            made = await self._engine.call(api.commit, self.name, conf={"Labels": self._engine.labels("built")})
        except Fault as fault:
            with contextlib.suppress(TunnelClosed, Refused):
                if unfit := (await answer(self._tunnel.request(op="unfit")))["unfit"]:
                    raise Unfit(f"no image can hold {unfit}") from fault
            raise
        try:
            yield Image(made["Id"], made["Id"], self._image.user, self._image.volumes)
        finally:
            with contextlib.suppress(Fault):
                await self._engine.call(api.remove_image, made["Id"], noprune=True)

    async def spawn(
        self,
        argv: Sequence[str],
        *,
        cwd: str = "/",
        env: Mapping[str, str] = {},
        stderr: Callable[[bytes], None] | None = None,
        keep: int = 0,
    ) -> Process:
        """With no `stderr` both outputs come as one. Output past `keep` bytes is dropped in the container."""
        env = {**self.environment, **env}
        stream = self._tunnel.request(op="exec", argv=list(argv), cwd=cwd, env=env, merge=not stderr, keep=keep)
        if stderr:
            stream.on_stderr = stderr
        await answer(stream)
        return Process(stream)

    async def run(self, argv: Sequence[str], log: CappedLog, *, cwd: str = "/", env: Mapping[str, str] = {}) -> int:
        process = await self.spawn(argv, cwd=cwd, env=env, keep=64 << 20)
        try:
            process.stream.end()
            return await process.follow(log.write)
        finally:
            process.kill()

    async def dial(self, port: int) -> Stream:
        stream = self._tunnel.request(op="dial", port=port)
        await answer(stream)
        return stream

    @contextlib.asynccontextmanager
    async def listen(
        self, serve: Callable[[Stream], Awaitable[None]], name: str = "", port: int = 0
    ) -> AsyncIterator[int]:
        """Offers a host service inside: on a named socket, or on a loopback port, which is yielded. 0 takes any."""
        stream = self._tunnel.request(op="listen", name=name, port=port)
        stream.on_accept = serve
        try:
            yield int((await answer(stream))["port"])
        finally:
            stream.close()

    async def usage(self) -> Usage | None:
        """None if the sandbox has died. Raises if the engine's disk is full through no doing of this sandbox."""
        try:
            async with asyncio.timeout(10):
                usage = Usage.model_validate(await answer(self._tunnel.request(op="usage")))
        except (TunnelClosed, TimeoutError):
            return None
        if usage.disk_free < _NEARLY_FULL and not await self._is_over_disk():
            raise engine_fault("no space left on device")
        return usage

    async def _is_over_disk(self) -> bool:
        found = await self._engine.call(self._engine.api.containers, all=True, size=True, filters={"name": self.name})
        self._over_disk |= any((one.get("SizeRw") or 0) > self._resources.disk_mb << 20 for one in found)
        return self._over_disk

    async def _watch_disk(self) -> None:
        """The relay watches more closely, but shares its user with what it watches."""
        with contextlib.suppress(Fault):
            while not self._over_disk:
                await asyncio.sleep(_DISK_POLL_SECONDS)
                await self._is_over_disk()
            self._attachment.close()

    async def cause_of_death(self) -> Literal["memory", "limit", "crashed"]:
        """How what ran inside brought the sandbox down, or kept it from answering. Raises a fault if it did neither."""
        if self._over_disk:
            return "limit"
        api = self._engine.api
        outside = TunnelClosed("it was stopped from outside, or the engine restarted")
        try:
            if self.alive and await self._is_busy():
                return "limit"
            status = (await self._engine.call(api.wait, self.name, timeout=30))["StatusCode"]
            state = (await self._engine.call(api.inspect_container, self.name))["State"]
            events = await self._engine.call(self._events)
        except Missing:
            raise outside from None
        if status == 0 or "kill" in events or "die" not in events:
            raise outside
        return "limit" if status == _OVER_DISK else "memory" if state["OOMKilled"] else "crashed"

    async def _is_busy(self) -> bool:
        async def used() -> int:
            found = await self._engine.call(self._engine.api.stats, self.name, stream=False)
            return int(found["cpu_stats"]["cpu_usage"]["total_usage"])

        before = await used()
        await asyncio.sleep(1)
        return await used() - before > _BUSY_NANOSECONDS

    def _events(self) -> set[str]:
        found = self._engine.api.events(
            since=1, until=int(time.time()) + 1, filters={"container": self.name}, decode=True
        )
        return {event["Action"] for event in found}
