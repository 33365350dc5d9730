"""Our event loop runs in a thread of its own, so a call works alike in a script, a notebook or another thread."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from orchestrator.errors import as_fault, first_of

T = TypeVar("T")


def wait_for(work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """An interrupt cancels the work, and is raised once that has cleaned up."""
    begun: Future[asyncio.Task[Any]] = Future()
    ended: Future[T] = Future()

    async def main() -> T:
        begun.set_result(task := asyncio.create_task(work()))
        return await task

    def run() -> None:
        try:
            ended.set_result(asyncio.run(main()))
        except BaseException as error:  # noqa: BLE001
            cause = first_of(error)
            ended.set_exception(as_fault(cause) or cause)

    threading.Thread(target=run, name="orchestrate", daemon=True).start()
    try:
        return ended.result()
    finally:
        if not ended.done():
            task = begun.result()
            with contextlib.suppress(RuntimeError):
                task.get_loop().call_soon_threadsafe(task.cancel)
            ended.exception()
