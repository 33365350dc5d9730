import asyncio
import random

import pytest

from orchestrator.sandbox.tunnel import HEADER, MAX_FRAME, WINDOW, Frame, Tunnel, TunnelClosed


def frame(kind, number, payload=b""):
    return HEADER.pack(kind, number, len(payload)) + payload


@pytest.mark.parametrize(
    "data",
    [
        HEADER.pack(Frame.DATA, 1, MAX_FRAME + 1),
        frame(Frame.DATA, 1, bytes(MAX_FRAME)) * (WINDOW // MAX_FRAME + 1),
        frame(Frame.CREDIT, 1, (1).to_bytes(4)),
        frame(Frame.NOTE, 1, b"[]"),
        frame(Frame.NOTE, 1, b"{}") * 9,
        frame(Frame.OPEN, 1, b'{"listener": 1}'),
        frame(99, 1),
    ],
    ids=["large frame", "past the window", "unearned credit", "odd note", "many notes", "our id", "unknown kind"],
)
async def test_relay_that_breaks_a_rule_loses_the_tunnel(data):
    tunnel = Tunnel(lambda _: None)
    tunnel.request(op="dial", port=1)
    tunnel.feed(data)
    with pytest.raises(TunnelClosed, match="broke the protocol"):
        tunnel.request(op="usage")


@pytest.mark.parametrize("seed", range(20))
async def test_random_frames_never_raise_or_leave_a_reader_waiting(seed):
    chance, tunnel = random.Random(seed), Tunnel(lambda _: None)
    stream = tunnel.request(op="dial", port=1)
    for _ in range(40):
        payload = chance.choice([b"", b"{}", b'{"listener": []}', b'{"listener": 1}', chance.randbytes(4)])
        tunnel.feed(frame(chance.randint(1, 7), chance.randint(0, 4), payload))
    tunnel.close("done")
    await stream.read()
    assert await asyncio.wait_for(stream.read(), 5) == b""
