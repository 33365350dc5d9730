"""Host sockets as pipes, and the engine's attached stream as a tunnel."""

import asyncio
import contextlib
import select
import socket
import ssl
import struct
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from orchestrator.capped import CappedLog
from orchestrator.sandbox.tunnel import MAX_FRAME, Pipe, Tunnel, splice

_CHUNK = struct.Struct(">BxxxI")


class SocketPipe:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def read(self) -> bytes:
        return await self._reader.read(MAX_FRAME)

    async def write(self, data: bytes) -> None:
        self._writer.write(data)
        await self._writer.drain()

    def end(self) -> None:
        if not self._writer.is_closing():
            self._writer.write_eof()

    def close(self) -> None:
        self._writer.close()


def served_by(
    server: Callable[[], asyncio.Protocol], tls: ssl.SSLContext | None = None, already_read: bytes = b""
) -> Callable[[Pipe], Awaitable[None]]:
    """Hands tunnel streams to an asyncio server, with no port open on the host."""

    async def serve(stream: Pipe) -> None:
        ours, theirs = socket.socketpair()
        pipe = SocketPipe(*await asyncio.open_connection(sock=ours))
        # With TLS this waits for a handshake, which only the splice can bring.
        accepting = asyncio.create_task(asyncio.get_running_loop().connect_accepted_socket(server, theirs, ssl=tls))
        try:
            await pipe.write(already_read)
            await splice(stream, pipe)
        finally:
            pipe.close()
            accepting.cancel()
            await asyncio.gather(accepting, return_exceptions=True)

    return serve


class Attachment:
    """The tunnel over a container's attached streams."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self.tunnel = Tunnel(self._write)
        self._reading = asyncio.create_task(self._read(reader))

    @classmethod
    async def over(cls, attached: Any) -> "Attachment":
        return cls(*await streams_of(attached))

    def _write(self, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(data)

    async def _read(self, reader: asyncio.StreamReader) -> None:
        complaints = CappedLog(600)
        async for is_error, data in outputs(reader):
            (complaints.write if is_error else self.tunnel.feed)(data)
            if self.tunnel.closed:
                break
        self.tunnel.close(complaints.text().strip().partition("\n")[0] or "it stopped")

    def close(self) -> None:
        self.tunnel.close("it was stopped")
        self._reading.cancel()
        self._writer.transport.abort()


async def streams_of(attached: Any) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    """Takes over what the SDK returns: a TLS connection as it is, and any other in a wrapper."""
    connection, response = getattr(attached, "_sock", attached), attached._response
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(limit=1 << 20)
    # Output that came together with the reply's head is in the SDK's buffer.
    connection.setblocking(False)
    with contextlib.suppress(OSError):
        reader.feed_data(response.raw._fp.fp.read1())
    plain = _plain_socket(connection, response)
    transport, protocol = await loop.create_connection(lambda: asyncio.StreamReaderProtocol(reader), sock=plain)
    return reader, asyncio.StreamWriter(transport, protocol, reader, loop)


async def outputs(reader: asyncio.StreamReader) -> AsyncIterator[tuple[bool, bytes]]:
    """What a process wrote to an attached stream, each part with whether it went to standard error."""
    with contextlib.suppress(asyncio.IncompleteReadError, OSError):
        while True:
            channel, size = _CHUNK.unpack(await reader.readexactly(_CHUNK.size))
            yield channel != 1, await reader.readexactly(size)


def _plain_socket(connection: socket.socket, response: Any) -> socket.socket:
    if isinstance(connection, ssl.SSLSocket):
        # An event loop takes over no TLS session that has begun, so a thread carries its bytes.
        ours, theirs = socket.socketpair()
        threading.Thread(target=_carry, args=(connection, theirs, response), daemon=True).start()
        return ours
    plain = connection.dup()
    response.close()
    connection.close()
    return plain


def _carry(remote: ssl.SSLSocket, local: socket.socket, response: Any) -> None:
    """Both ways in one thread, since two that use a TLS session at once corrupt it."""
    other: dict[socket.socket, socket.socket] = {remote: local, local: remote}
    owed = dict.fromkeys(other, b"")
    with contextlib.closing(response), remote, local, contextlib.suppress(OSError):
        for one in other:
            one.setblocking(False)
        is_sending = True
        while True:
            has_moved = False
            for source, sink in other.items():
                with contextlib.suppress(BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
                    if not owed[sink] and (source is remote or is_sending):
                        owed[sink] = source.recv(MAX_FRAME)
                        if not owed[sink] and source is remote:
                            return
                        if not owed[sink]:
                            is_sending = False
                            # SSLSocket's own method would drop the session, and with it the reply.
                            socket.socket.shutdown(remote, socket.SHUT_WR)
                    if owed[sink]:
                        owed[sink], has_moved = owed[sink][sink.send(owed[sink]) :], True
            if not has_moved:
                waiting = select.poll()
                for one in other:
                    reads = not owed[other[one]] and (one is remote or is_sending)
                    if events := select.POLLIN * reads | select.POLLOUT * bool(owed[one]):
                        waiting.register(one, events)
                waiting.poll()
