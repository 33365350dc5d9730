"""What the gateway adds to the first byte of a reply, and whether it holds many streams at once.

The provider and the gateway each have a process, and all traffic is on loopback.
"""

import argparse
import asyncio
import contextlib
import json
import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from multiprocessing.connection import Connection
from pathlib import Path

import aiohttp
import psutil
from aiohttp import web

from orchestrator.gateway.calls import total
from orchestrator.gateway.meter import Allowance
from orchestrator.gateway.providers import PROTOCOLS, find_provider
from orchestrator.gateway.server import Gateway
from orchestrator.gateway.upstream import HttpUpstream
from orchestrator.settings import ProviderSettings, Settings

MODEL = "gpt-5.5"
EVENTS, PAUSE_SECONDS = 100, 0.05


def event(kind: str, **fields: object) -> bytes:
    return f"data: {json.dumps({'type': kind, **fields})}\n\n".encode()


FIRST, DELTA = event("response.created", response={"model": MODEL}), event("response.output_text.delta", delta="word ")
LAST = event("response.completed", response={"model": MODEL, "usage": {"input_tokens": 1000, "output_tokens": EVENTS}})


async def provide(pipe: Connection, streams: int) -> None:
    together = asyncio.Barrier(streams)

    async def reply(request: web.BaseRequest) -> web.StreamResponse:
        await request.read()
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        await response.write(FIRST)
        if "x-long" in request.headers:
            # No stream goes on until all are open, so a gateway that queued them would never finish.
            await together.wait()
            for _ in range(EVENTS):
                await asyncio.sleep(PAUSE_SECONDS)
                await response.write(DELTA)
        await response.write(LAST)
        return response

    server = await asyncio.get_running_loop().create_server(web.Server(reply), "127.0.0.1", 0, backlog=1000)
    pipe.send(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1")
    await server.serve_forever()


async def serve_gateways(pipe: Connection, address: str, count: int) -> None:
    """One for each trial, as in a batch."""
    settings = Settings(format=1, providers={"local": ProviderSettings(base_url=address, priced_as="openai")})
    wire, gateways, doors = PROTOCOLS["openai-responses"], [], []
    async with contextlib.AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        session = await stack.enter_async_context(aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)))
        for number in range(count):
            upstream = HttpUpstream(find_provider("local", settings), wire, session)
            gateways.append(
                gateway := Gateway(wire, upstream, MODEL, Allowance(1e6, 10**6), folder / f"{number}.jsonl")
            )
            await stack.enter_async_context(gateway.serving())
            server = await asyncio.get_running_loop().create_server(gateway.server, "127.0.0.1", 0)
            doors.append((f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", gateway.token))
        pipe.send(doors)
        await asyncio.to_thread(pipe.recv)
        pipe.send((total([one.meter.calls[-1] for one in gateways]).output_tokens, psutil.Process().memory_info().rss))


def run(work: Callable[..., Awaitable[None]], *arguments: object) -> None:
    asyncio.run(work(*arguments))  # type: ignore[arg-type]


def start(work: Callable[..., Awaitable[None]], *arguments: object) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=run, args=(work, theirs, *arguments), daemon=True).start()
    return ours


def conversation(kilobytes: int) -> bytes:
    turn = [
        {"type": "function_call", "call_id": "c", "name": "shell", "arguments": json.dumps({"cmd": "cat src/App.tsx"})},
        {"type": "function_call_output", "call_id": "c", "output": 'const total = sum(items, "price");\n' * 50},
    ]
    return json.dumps({"model": MODEL, "stream": True, "input": turn * (kilobytes // 2)}).encode()


async def call(session: aiohttp.ClientSession, door: tuple[str, str], body: bytes, *extra: str) -> tuple[float, bytes]:
    headers = {"authorization": f"Bearer {door[1]}"} | dict.fromkeys(extra, "1")
    began = time.perf_counter()
    async with session.post(f"{door[0]}/responses", data=body, headers=headers) as response:
        first = await response.content.readany()
        return (time.perf_counter() - began) * 1000, first + await response.read()


async def measure(calls: int, streams: int) -> None:
    address = start(provide, streams).recv()
    doors = (gateways := start(serve_gateways, address, streams)).recv()
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        for kilobytes in (10, 100, 400, 1000):
            body, added = conversation(kilobytes), []
            for _ in range(calls):
                direct, _ = await call(session, (address, ""), body)
                through, reply = await call(session, doors[0], body)
                assert reply == FIRST + LAST, reply
                added.append(through - direct)
                # A call is written to disk after its reply, while an agent would be running a tool.
                await asyncio.sleep(0.02)
            middle, slow = statistics.median(added), statistics.quantiles(added, n=20)[-1]
            print(f"{kilobytes:>5} KB request: adds {middle:.1f} ms to the first byte (95th percentile {slow:.1f})")
        body, began = conversation(100), time.perf_counter()
        replies = await asyncio.gather(*(call(session, door, body, "x-long") for door in doors))
        seconds, whole = (
            time.perf_counter() - began,
            sum(reply == FIRST + DELTA * EVENTS + LAST for _, reply in replies),
        )
    gateways.send("report")
    tokens, memory = gateways.recv()
    print(f"{streams} streams of {EVENTS * PAUSE_SECONDS:g} s at once: {whole} whole after {seconds:.1f} s")
    print(f"{tokens:,} of {streams * EVENTS:,} output tokens metered, in a process of {memory / 2**20:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=200)
    parser.add_argument("--streams", type=int, default=200)
    asyncio.run(measure(**vars(parser.parse_args())))
