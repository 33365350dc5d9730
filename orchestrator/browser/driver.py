"""Playwright's client, talking to a driver that runs in the browser's container.

Playwright would start its driver on the host. Keeping it beside Chromium spares the host a Node process and a second
hop for every call. There is no public way to do so, which is why the release is pinned; all such use is in this file.
"""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator
from typing import Any

from playwright._impl.connection import Connection
from playwright.async_api import Playwright

from orchestrator.sandbox.tunnel import Stream

MAX_MESSAGE_BYTES = 64 << 20


@contextlib.asynccontextmanager
async def playwright_over(stream: Stream) -> AsyncIterator[Playwright]:
    connection: Any = Connection(asyncio.get_running_loop())
    outbox: asyncio.Queue[bytes] = asyncio.Queue()

    def post(message: dict[str, Any]) -> None:
        message.get("metadata", {}).pop("location", None)
        outbox.put_nowait(json.dumps(message).encode())

    # A trace would otherwise name this machine's files, and each call would cost a second one to send its stack.
    connection.onmessage, connection.set_is_tracing = post, lambda _: None

    async def send() -> None:
        with contextlib.suppress(ConnectionError):
            while message := await outbox.get():
                await stream.write(len(message).to_bytes(4, "little") + message)

    async def receive() -> None:
        buffer = bytearray()
        try:
            async for data in stream:
                buffer += data
                while len(buffer) >= 4:
                    size = int.from_bytes(buffer[:4], "little")
                    if size > MAX_MESSAGE_BYTES:
                        return
                    if len(buffer) < 4 + size:
                        break
                    connection.dispatch(json.loads(buffer[4 : 4 + size]))
                    del buffer[: 4 + size]
                    # The client expects each message's waiters to run before the next message.
                    await asyncio.sleep(0)
        finally:
            connection.close()

    tasks = [asyncio.create_task(send()), asyncio.create_task(receive())]
    try:
        yield Playwright(await connection.initialize_playwright())
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
