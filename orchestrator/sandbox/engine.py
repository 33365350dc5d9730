"""The connection to a Docker engine. Its blocking calls run in threads, and its failures become faults."""

import asyncio
import contextlib
import os
import shutil
import uuid
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, ParamSpec, TypeVar

import docker.errors
import requests
import urllib3

from orchestrator.errors import Fault
from orchestrator.sandbox import client, labels

P = ParamSpec("P")
T = TypeVar("T")

_FAILURES = (docker.errors.DockerException, requests.RequestException, urllib3.exceptions.HTTPError)
_LIMITS = {"MemoryLimit": "memory", "PidsLimit": "processes", "CpuCfsQuota": "CPU"}


class Missing(Fault):
    """The engine has no such container, image or volume."""


def engine_fault(message: str) -> Fault:
    if "no space left on device" in message.lower():
        return Fault(
            "disk", f"The engine's disk is full: {message}. Free some space, or run `orchestrate clean --all`."
        )
    return Fault("engine", f"The Docker engine failed: {message}", temporary=True)


async def to_the_end(future: "asyncio.Future[T]", interrupt: Callable[[], None] = lambda: None) -> T:
    """Waits for work even when cancelled, so that clean-up never races with what it must clean."""
    try:
        return await asyncio.shield(future)
    except asyncio.CancelledError:
        while not future.done():
            interrupt()
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.wait([future], timeout=0.2)
        if not future.cancelled():
            future.exception()
        raise


def _silence(error: BaseException) -> Fault:
    """Why no engine answered, and the step to take."""
    where = "DOCKER_HOST"
    with contextlib.suppress(docker.errors.DockerException):
        where = client.address()
    while cause := error.__cause__ or error.__context__:
        error = cause
    if where.startswith("ssh://"):
        fix = f"See that `ssh {where} docker version` works without asking anything"
    elif not where.startswith("unix://"):
        fix = "Check DOCKER_HOST, DOCKER_TLS_VERIFY and DOCKER_CERT_PATH"
    elif isinstance(error, PermissionError):
        fix = "Add your user to the group that owns that socket, and log in again"
    elif shutil.which("podman") and not os.environ.get("DOCKER_HOST"):
        fix = "Start Docker, or start Podman's service: podman system service --time 0 &"
    else:
        fix = "Start Docker or Podman, or set DOCKER_HOST"
    return Fault("engine", f"No Docker engine answers at {where} ({error}). {fix}{'' if fix.endswith('&') else '.'}")


class Engine:
    def __init__(self, api: Any, threads: ThreadPoolExecutor) -> None:
        self.api = api
        self._threads = threads
        self.owner = f"{labels.this_process()}:{uuid.uuid4().hex[:8]}"
        self.info: dict[str, Any] = {}
        self.version: dict[str, Any] = {}

    @classmethod
    @contextlib.asynccontextmanager
    async def connect(cls) -> AsyncIterator["Engine"]:
        try:
            api = await asyncio.to_thread(client.new_client)
        except (*_FAILURES, OSError, ValueError) as error:
            raise _silence(error) from error
        with api, ThreadPoolExecutor(32, "engine") as threads:
            engine = cls(api, threads)
            engine.info, engine.version = await asyncio.gather(engine.call(api.info), engine.call(api.version))
            yield engine

    @property
    def is_podman(self) -> bool:
        return any("podman" in part.get("Name", "").lower() for part in self.version.get("Components") or ())

    @property
    def is_rootless(self) -> bool:
        return bool(self.info.get("Rootless")) or "name=rootless" in (self.info.get("SecurityOptions") or ())

    @property
    def name(self) -> str:
        return f"{'Podman' if self.is_podman else 'Docker'} {self.version['Version']}{' rootless' * self.is_rootless}"

    def require_limits(self) -> None:
        """An engine that cannot enforce a limit drops it, with at most a warning."""
        # Podman reports what the kernel has, also where it has no right to use it.
        has_no_cgroups = self.is_rootless and self.info.get("CgroupVersion") == "1"
        if lacking := [what for key, what in _LIMITS.items() if has_no_cgroups or not self.info.get(key)]:
            fix = "Use cgroup v2 and delegate" if self.is_rootless else "Enable"
            raise Fault(
                "engine",
                f"{self.name} cannot limit a container's {', '.join(lacking)}, so no trial runs on it. "
                f"{fix} the cgroup controllers memory, pids and cpu, or set DOCKER_HOST to another engine.",
            )

    @property
    def architecture(self) -> str:
        return str(self.version["Arch"])

    def labels(self, kind: str) -> dict[str, str]:
        return {labels.KIND: kind, labels.OWNER: self.owner}

    async def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.interruptible(partial(function, *args, **kwargs), lambda: None)

    async def interruptible(self, function: Callable[[], T], interrupt: Callable[[], None]) -> T:
        try:
            return await to_the_end(asyncio.get_running_loop().run_in_executor(self._threads, function), interrupt)
        except docker.errors.NotFound as error:
            raise Missing("engine", f"The Docker engine failed: {error.explanation}", temporary=True) from error
        except _FAILURES as error:
            raise engine_fault(str(getattr(error, "explanation", None) or error)) from error

    async def image(self, name: str) -> dict[str, Any] | None:
        try:
            return dict(await self.call(self.api.inspect_image, name))
        except Missing:
            return None
