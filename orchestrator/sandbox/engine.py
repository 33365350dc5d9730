"""The connection to a Docker engine. Its blocking calls run in threads, and its failures become faults."""

import asyncio
import contextlib
import uuid
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, ParamSpec, TypeVar

import docker
import docker.errors
import requests
import urllib3

from orchestrator.errors import Fault
from orchestrator.sandbox import labels

P = ParamSpec("P")
T = TypeVar("T")

_FAILURES = (docker.errors.DockerException, requests.RequestException, urllib3.exceptions.HTTPError)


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


def new_client() -> Any:
    return docker.from_env(timeout=300, max_pool_size=32).api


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
            api = await asyncio.to_thread(new_client)
        except _FAILURES as error:
            denied = "Permission denied" in str(error)
            fix = "Add your user to the docker group" if denied else "Start Docker or Podman, or set DOCKER_HOST"
            raise Fault("engine", f"No Docker engine answers. {fix}. ({error})") from error
        with api, ThreadPoolExecutor(32, "engine") as threads:
            engine = cls(api, threads)
            engine.info, engine.version = await asyncio.gather(engine.call(api.info), engine.call(api.version))
            yield engine

    @property
    def name(self) -> str:
        is_podman = any("podman" in part.get("Name", "").lower() for part in self.version.get("Components") or ())
        return f"{'Podman' if is_podman else 'Docker'} {self.version['Version']}"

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
