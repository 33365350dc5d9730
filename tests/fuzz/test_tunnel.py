"""Whatever a container sends over the tunnel, in whatever pieces."""

import asyncio
import json

from orchestrator.sandbox.tunnel import HEADER, MAX_ACCEPTED, MAX_FRAME, MAX_NOTES, WINDOW, Frame, Tunnel, TunnelClosed
from tests.fuzz.mutating import damaged, pieces, rounds, spoilt


def frame(kind, number, payload=b""):
    return HEADER.pack(kind, number, len(payload)) + payload


def conversation(dice):
    """Mostly by the rules, so that it gets far. Stream 1 is a process, and 3 a listener."""
    opened = [0, 1, 3]
    for _ in range(dice.randint(1, 30)):
        kind, number = dice.choice([*Frame, Frame.DATA, Frame.OPEN]), dice.choice(opened)
        note = {"listener": 3} if dice.random() < 0.9 else spoilt({"listener": 3}, dice)
        if kind == Frame.OPEN:
            opened.append(number := 2 * len(opened))
        payload = json.dumps(note).encode() if kind in (Frame.OPEN, Frame.NOTE) else dice.randbytes(dice.randint(0, 50))
        written = frame(kind, number, dice.randint(0, 3).to_bytes(4) if kind == Frame.CREDIT else payload)
        yield damaged(written, dice) if dice.random() < 0.03 else written


async def heard(parts):
    """All that the host's side gets and sends."""
    sent, got = [], []
    tunnel = Tunnel(sent.append)

    async def drain(stream):
        got.append((stream.number, await stream.read()))
        try:
            while True:
                got.append(repr(await stream.note()))
        except TunnelClosed:
            pass

    process, listener = tunnel.request(op="exec"), tunnel.request(op="listen")
    process.on_stderr, listener.on_accept = got.append, drain
    for stream in (tunnel.greeting, process, listener):
        await stream.write(bytes(100))
    for part in parts:
        tunnel.feed(part)
    streams, broken = [process, *tunnel.streams.values()], tunnel.closed
    tunnel.close("it stopped")
    await asyncio.wait_for(asyncio.gather(*map(drain, streams)), 60)
    assert not tunnel.streams
    return sent, got, broken


async def test_frames_never_raise_or_leave_a_reader_waiting_and_their_pieces_do_not_matter():
    endings = set()
    for dice in rounds(200):
        data = b"".join(conversation(dice))
        whole = await heard([data])
        assert await heard(pieces(data, dice)) == whole
        endings.add(whole[2] is None)
    assert endings == {True, False}


async def test_flood_of_any_frame_is_held_to_a_window():
    for kind, payload, most in [(Frame.DATA, bytes(MAX_FRAME), WINDOW // MAX_FRAME), (Frame.NOTE, b"{}", MAX_NOTES)]:
        tunnel = Tunnel(lambda _: None)
        tunnel.feed(frame(kind, 0, payload) * most)
        assert not tunnel.closed
        tunnel.feed(frame(kind, 0, payload))
        assert "overran" in tunnel.closed


async def test_connections_past_the_cap_are_reset_and_the_tunnel_goes_on():
    sent = []
    tunnel = Tunnel(sent.append)
    tunnel.request(op="listen").on_accept = lambda stream: stream.read()
    for number in range(1, MAX_ACCEPTED + 2):
        tunnel.feed(frame(Frame.OPEN, 2 * number, b'{"listener": 1}'))
    assert (sent[1:], tunnel.closed) == ([frame(Frame.RESET, 2 * MAX_ACCEPTED + 2)], None)
    tunnel.close("it stopped")
