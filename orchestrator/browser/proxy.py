"""The only way out of a browser profile: a SOCKS5 proxy that leads to the app's `localhost` ports and nowhere else."""

from collections.abc import Awaitable, Callable, Mapping
from ipaddress import ip_address

from orchestrator.sandbox.tunnel import Pipe, Refused, TunnelClosed, splice

Ports = Mapping[int, Callable[[], Awaitable[Pipe]]]

_LOCALHOST = ("localhost", "127.0.0.1", "::1")
_GRANTED, _FORBIDDEN, _REFUSED = 0, 2, 5


async def serve_socks(ports: Ports, client: Pipe) -> None:
    buffer = bytearray()

    async def take(count: int) -> bytes:
        while len(buffer) < count:
            if not (data := await client.read()):
                raise ConnectionResetError("the browser hung up")
            buffer.extend(data)
        taken = bytes(buffer[:count])
        del buffer[:count]
        return taken

    async def reply(code: int) -> None:
        await client.write(bytes([5, code, 0, 1, 0, 0, 0, 0, 0, 0]))

    await take((await take(2))[1])
    await client.write(b"\x05\x00")
    _, command, _, kind = await take(4)
    if kind == 3:
        host = (await take((await take(1))[0])).decode(errors="replace")
    else:
        host = str(ip_address(await take(4 if kind == 1 else 16)))
    port = int.from_bytes(await take(2))
    if command != 1 or host not in _LOCALHOST or port not in ports:
        await reply(_FORBIDDEN)
        return
    try:
        app = await ports[port]()
    except (Refused, TunnelClosed):
        await reply(_REFUSED)
        return
    try:
        await reply(_GRANTED)
        await app.write(bytes(buffer))
        await splice(client, app)
    finally:
        app.close()
