"""A program running in a sandbox."""

import asyncio
import contextlib
from collections.abc import Callable

from orchestrator.sandbox.tunnel import Stream

# How long output may trail the exit. A background process can hold the pipe open for ever.
_DRAIN_SECONDS = 0.5


class Process:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream

    async def wait(self) -> int:
        return int((await self.stream.note())["exit"])

    def signal(self, number: int) -> None:
        self.stream.tell(signal=number)

    def kill(self) -> None:
        """Ends it and its process group."""
        self.stream.close()

    async def feed(self, data: bytes) -> None:
        """Gives it its whole input. It need not read it."""
        with contextlib.suppress(ConnectionError):
            await self.stream.write(data)
            self.stream.end()

    async def follow(self, sink: Callable[[bytes], None]) -> int:
        """Passes its output on until it exits."""

        async def copy() -> None:
            async for data in self.stream:
                sink(data)

        copying = asyncio.create_task(copy())
        exiting = asyncio.create_task(self.wait())
        try:
            await asyncio.wait([copying, exiting], return_when=asyncio.FIRST_COMPLETED)
            await asyncio.wait([copying], timeout=_DRAIN_SECONDS)
            if copying.done():
                copying.result()
            return await exiting
        finally:
            copying.cancel()
            exiting.cancel()
            await asyncio.gather(copying, exiting, return_exceptions=True)
