"""An attached stream, over each kind of connection to an engine."""

import asyncio
import contextlib
import random
import ssl
import struct

import psutil
import pytest

from orchestrator.sandbox.client import new_client
from orchestrator.sandbox.sockets import outputs, streams_of
from tests.install.engines import certificates
from tests.support.watching import until

HEAD = b"HTTP/1.1 101 UPGRADED\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n"
SIZE = 8 << 20


def framed(data):
    return struct.pack(">BxxxI", 1, len(data)) + data


async def echo(reader, writer):
    """Its first output comes in one piece with the head, as it does over a slow link."""
    await reader.readuntil(b"\r\n\r\n")
    writer.write(HEAD + framed(b"first"))
    with contextlib.closing(writer):
        for _ in range(SIZE >> 14):
            writer.write(framed(await reader.readexactly(1 << 14)))
            await writer.drain()


@pytest.mark.parametrize("kind", ["unix", "tcp", "tls"])
async def test_every_byte_crosses_both_ways_at_once_and_nothing_stays_open(kind, tmp_path, monkeypatch):
    context = None
    if kind == "tls":
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain((keys := certificates(tmp_path / "keys")) / "server.pem", keys / "server-key.pem")
        monkeypatch.setenv("DOCKER_TLS_VERIFY", "1")
        monkeypatch.setenv("DOCKER_CERT_PATH", str(keys))
    monkeypatch.chdir(tmp_path)
    serving = (
        asyncio.start_unix_server(echo, "s") if kind == "unix" else asyncio.start_server(echo, "127.0.0.1", ssl=context)
    )
    async with await serving as server:
        monkeypatch.setenv(
            "DOCKER_HOST",
            "unix:///proc/self/cwd/s" if kind == "unix" else f"tcp://127.0.0.1:{server.sockets[0].getsockname()[1]}",
        )
        before, sent = {one.fd for one in psutil.Process().net_connections("all")}, random.Random(1).randbytes(SIZE)
        with new_client("1.41") as api:
            reader, writer = await streams_of(await asyncio.to_thread(api.attach_socket, "any"))
            writer.write(sent)
            assert b"".join([data async for _, data in outputs(reader)]) == b"first" + sent
            writer.close()
        await until(lambda: {one.fd for one in psutil.Process().net_connections("all")} <= before, 60)
