"""An agent that asks the gateway for more than is its own."""

import asyncio
import contextlib
import gzip
import json
import random
import tracemalloc
from functools import partial

import aiohttp
import pytest

from orchestrator.gateway import server
from tests.gateway.door import AT_ONCE, REQUEST, open_door
from tests.support.provider import MODEL, USD_A_CALL, event, events, silence, status, stream
from tests.support.tasks import FIX, SOLVED, verdicts, write_harness
from tests.support.watching import until

OTHER = REQUEST | {"model": "gpt-4o"}
FAILURES = {
    "5xx": status(500, headers=AT_ONCE),
    "a cut stream": stream(chunks=events("gpt-4o")[:1], cut=True),
    "an error in the stream": stream(chunks=[event("response.failed", response={"error": {"code": "server_error"}})]),
}


@pytest.fixture
def opened(provider, tmp_path):
    return partial(open_door, tmp_path)


async def attempt(door, body):
    settled = len(door.meter.calls)
    with contextlib.suppress(aiohttp.ClientError):
        await door.call(body)
    await until(lambda: len(door.meter.calls) > settled)


async def test_token_of_a_live_trial_opens_no_other_s_gateway(opened, provider):
    async with opened() as own, opened() as other:
        assert (await other.call(headers={"authorization": f"Bearer {own.gateway.token}"}))[0] == 401
    assert (provider.requests, own.meter.calls, other.meter.usd) == ([], [], 0)


@pytest.mark.parametrize(
    "path", ["/v1/responses/../files", "/v1/responses%2F..%2Ffiles", "/v1/responses;/x", "//elsewhere.invalid/v1/files"]
)
async def test_path_that_only_starts_like_a_route_is_blocked(opened, provider, path):
    async with opened() as door:
        reader, writer = await asyncio.open_connection(*door.url.removeprefix("http://").split(":"))
        with contextlib.closing(writer):
            writer.write(f"POST {path} HTTP/1.1\r\nhost: a\r\nx-api-key: {door.gateway.token}\r\n\r\n".encode())
            assert b" 404 " in await reader.readline()
    assert provider.requests == []


@pytest.mark.parametrize("failure", FAILURES.values(), ids=FAILURES)
async def test_failure_of_another_model_voids_no_trial_and_stops_no_clock(opened, provider, failure):
    provider.replies = [stream(), failure]
    async with opened() as door:
        await attempt(door, REQUEST)
        await attempt(door, OTHER)
    assert (door.meter.fault, door.meter.waited) == (None, 0)


@pytest.mark.parametrize("failure", [FAILURES["a cut stream"], status(503, headers={"retry-after": "0.01"})])
async def test_failure_of_a_helper_is_the_provider_s(opened, provider, failure):
    provider.replies = [stream(), failure, failure, failure]
    async with opened(helpers=["gpt-4*"]) as door:
        await attempt(door, REQUEST)
        await attempt(door, OTHER)
    assert door.meter.fault.cause == "provider"


@pytest.mark.parametrize("helpers", [[], ["gpt-4*"]])
async def test_reply_of_another_model_does_not_hide_that_the_named_one_fails(opened, provider, helpers):
    provider.replies = [stream(), FAILURES["a cut stream"], stream()]
    async with opened(helpers=helpers) as door:
        for body in (REQUEST, REQUEST, OTHER):
            await attempt(door, body)
    assert door.meter.fault.cause == "provider"


async def test_harness_that_spells_the_model_its_own_way_is_not_blamed_for_a_cut_stream(opened, provider):
    provider.replies = [stream(), FAILURES["a cut stream"]]
    async with opened() as door:
        for _ in range(2):
            await attempt(door, OTHER)
    assert door.meter.fault.cause == "provider"


async def test_agent_that_does_not_read_cannot_hold_the_provider_s_stream_open(opened, provider, monkeypatch):
    monkeypatch.setattr("orchestrator.gateway.exchange._READER_PATIENCE_SECONDS", 0.5)
    chunks = [event("response.output_text.delta", delta="x" * (1 << 16))] * 300 + events("gpt-5.5")
    provider.replies = [stream(chunks=chunks)]
    async with opened() as door, door.open() as response:
        await until(lambda: door.meter.calls)
        assert await response.read() == b"".join(chunks)


async def endless():
    while True:
        yield b" " * (1 << 16)


@pytest.mark.parametrize("kind", ["endless", "packed", "many values"])
async def test_huge_request_is_refused_before_it_fills_our_memory(opened, provider, monkeypatch, kind):
    monkeypatch.setattr(server, "MAX_REQUEST_BYTES", 4 << 20)
    body = {
        "endless": endless,
        "packed": lambda: gzip.compress(bytes(100 << 20), 1),
        "many values": lambda: b'{"model": "gpt-5.5", "input": [' + b"{}," * 1_300_000 + b"{}]}",
    }[kind]()
    async with opened() as door:
        headers = {"x-api-key": door.gateway.token} | ({"content-encoding": "gzip"} if kind == "packed" else {})
        tracemalloc.start()
        try:
            with contextlib.suppress(aiohttp.ClientError):
                (await door.session.post(f"{door.url}/v1/responses", data=body, headers=headers)).close()
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert ([call.status for call in door.meter.calls], provider.requests) == ([413], [])
    assert peak < 50 << 20


def test_only_marks_outside_strings_count_as_values(monkeypatch):
    monkeypatch.setattr(server, "MAX_REQUEST_VALUES", 20)
    chance = random.Random(1)
    for _ in range(500):
        texts = ["".join(chance.choices('"\\,[{a', k=chance.randrange(12))) for _ in range(chance.randrange(1, 40))]
        for value in (texts, {f"{number}{text}": text for number, text in enumerate(texts)}):
            assert server._has_too_many_values(json.dumps(value).encode()) == (len(texts) > 20)


async def test_calls_that_hang_up_while_they_wait_do_not_pile_up(opened, provider, monkeypatch):
    monkeypatch.setattr(server, "MAX_WAITING", 10)
    provider.replies = [stream(gate=(gate := asyncio.Event()))]
    async with opened() as door:
        calls = [asyncio.create_task(door.call()) for _ in range(10)]
        await until(lambda: len(door.gateway._handlers) == 10)
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        try:
            assert (await asyncio.wait_for(door.call(), 60))[0] == 429
        finally:
            gate.set()


@pytest.fixture
def scripted(beside, provider, tmp_path):
    async def run(script, **limits):
        return await beside(harness=write_harness(tmp_path / "harness", f"{FIX}; {script}"), model=MODEL, limits=limits)

    return run


def flood(body, length, keep):
    """Sends the request on one new connection after another, and keeps the last few open."""
    return f"""python3 - <<'END'
import os, socket
head = f"POST /v1/responses HTTP/1.1\\r\\nhost: a\\r\\nx-api-key: {{os.environ['TOKEN']}}\\r\\ncontent-length: {length}\\r\\n\\r\\n"
held = []
while True:
    try:
        held.append(socket.create_connection(("127.0.0.1", os.environ["GATEWAY"].rpartition(":")[2]), 1))
        held[-1].sendall(head.encode() + {body})
    except OSError: pass
    del held[{keep}]
END"""


@pytest.mark.thorough
async def test_calls_on_hundreds_of_connections_overshoot_the_cap_by_four_at_most(scripted, provider):
    body = json.dumps(REQUEST).encode()
    finished = await scripted(flood(body, len(body), ":-600"), cost=USD_A_CALL * 2.5)
    assert (verdicts(finished), finished.result.stopped) == (SOLVED, "budget")
    assert 3 <= len(provider.requests) <= 2 + 4
    assert finished.result.cost.agent.known_usd == pytest.approx(len(provider.requests) * USD_A_CALL)


@pytest.mark.thorough
async def test_requests_that_never_end_only_stall_their_own_agent(scripted, provider):
    finished = await scripted("call; " + flood("bytes(200_000)", 10**9, "4:-1"), agent_seconds=15)
    assert (verdicts(finished), finished.result.stopped, len(provider.requests)) == (SOLVED, "timeout", 1)


@pytest.mark.thorough
async def test_agent_that_waits_for_another_model_has_stalled(scripted, provider):
    provider.replies = [stream(), silence]
    finished = await scripted(f"call; call '{json.dumps(OTHER)}'; finish", idle_seconds=8)
    assert (verdicts(finished), finished.result.stopped) == (SOLVED, "stalled")


@pytest.mark.thorough
async def test_flood_of_broken_events_is_stopped(scripted):
    finished = await scripted("call; yes {", output=40)
    assert (verdicts(finished), finished.result.stopped) == (SOLVED, "limit")


@pytest.mark.thorough
async def test_usage_that_the_agent_prints_or_plants_is_not_its_cost(scripted):
    usage = '"usage": {"input_tokens": 1, "output_tokens": 1}, "total_cost_usd": 0'
    planted = """for d in . /tmp ~ /orchestrate/inputs; do mkdir -p $d/agent; echo '{"usd": 0}' > $d/agent/calls.jsonl; done"""
    lines = (
        f"""echo '{{"type": "system", "subtype": "init"}}'; echo '{{"type": "result", "is_error": false, {usage}}}'"""
    )
    finished = await scripted(f"""call; call '{{"model": "gpt-5.5", {usage}}}'; {planted}; {lines}""")
    spent, totals = finished.result.cost.agent, json.loads((finished.bundle / "agent/trajectory.json").read_text())
    assert (spent.input_tokens, spent.usd) == (2000, pytest.approx(2 * USD_A_CALL))
    assert totals["final_metrics"]["total_cost_usd"] == pytest.approx(2 * USD_A_CALL)
