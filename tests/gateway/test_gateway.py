import asyncio
import gzip
import json
import time
from email.utils import formatdate
from functools import partial

import aiohttp
import pytest

from orchestrator.gateway.upstream import retry_after
from tests.gateway.door import AT_ONCE, REQUEST, open_door
from tests.support.provider import KEY, USAGE, USD_A_CALL, event, events, silence, status, stream
from tests.support.watching import all_bytes, until


@pytest.fixture
def gateway(provider, tmp_path):
    return partial(open_door, tmp_path)


async def test_call_passes_through_untouched_with_the_token_swapped_for_the_key(gateway, provider, tmp_path):
    body = b'{ "model":"gpt-5.5",\n "stream": true, "unheard_of": "\\u00e9" }'
    async with gateway() as door:
        headers = {"x-codex-turn": "7", "openai-organization": "someone-else"}
        assert await door.call(body, headers=headers) == (200, b"".join(events("gpt-5.5")))
    [(path, sent, raw)] = provider.requests
    assert (path, raw, sent["x-codex-turn"], sent["authorization"]) == ("/v1/responses", body, "7", f"Bearer {KEY}")
    assert "openai-organization" not in sent
    [call] = door.meter.calls
    assert (call.outcome, call.served_model, call.usd) == ("completed", "gpt-5.5", pytest.approx(USD_A_CALL))
    assert call.tokens.model_dump(exclude_defaults=True) == {
        "input": 1000,
        "cached": 400,
        "output": 100,
        "reasoning": 30,
    }
    assert gzip.decompress((tmp_path / "calls" / "0001.request.gz").read_bytes()) == body


async def test_first_event_arrives_before_the_provider_has_sent_the_last(gateway, provider):
    gate = asyncio.Event()
    provider.replies = [stream(gate=gate)]
    async with gateway() as door, door.open() as response:
        assert await response.content.readuntil(b"\n\n") == events("gpt-5.5")[0]
        gate.set()
        await response.read()


async def test_reply_that_is_not_streamed_is_metered(gateway, provider):
    provider.replies = [
        stream(chunks=[json.dumps({"model": "gpt-5.5", "output": [], "usage": USAGE}, indent=1).encode()])
    ]
    async with gateway() as door:
        await door.call()
    assert door.meter.calls[0].usd == pytest.approx(USD_A_CALL)


async def test_dearer_service_tier_costs_more(gateway, provider):
    provider.replies = [
        stream(chunks=[event("response.completed", response={"usage": USAGE, "service_tier": "priority"})])
    ]
    async with gateway() as door:
        await door.call()
    assert door.meter.calls[0].usd == pytest.approx(2.5 * USD_A_CALL)


async def test_usage_that_is_repeated_or_running_counts_once(gateway, provider):
    partial = event("response.in_progress", response={"usage": USAGE | {"output_tokens": 40}})
    provider.replies = [stream(chunks=[partial, partial, *events("gpt-5.5")])]
    async with gateway() as door:
        await door.call()
    assert [call.usd for call in door.meter.calls] == [pytest.approx(USD_A_CALL)]


async def test_agent_that_hangs_up_is_still_charged(gateway, provider):
    gate = asyncio.Event()
    provider.replies = [stream(gate=gate)]
    async with gateway() as door:
        async with door.open() as response:
            await response.content.readany()
            response.close()
        await asyncio.sleep(0.05)
        gate.set()
    assert door.meter.calls[0].usd == pytest.approx(USD_A_CALL)


async def test_passing_429_and_5xx_are_retried_after_the_wait_that_was_asked_for(gateway, provider):
    provider.replies = [status(429, headers={"retry-after-ms": "1300"}), status(503, headers=AT_ONCE), stream()]
    async with gateway() as door:
        assert (await door.call())[0] == 200
    [call] = door.meter.calls
    assert (call.retried, door.meter.fault) == (("429", "503"), None)
    assert min(call.waited_seconds, door.meter.waited) >= 1.29


def test_retry_after_is_read_in_each_of_its_forms():
    assert retry_after({"retry-after": "7"}) == 7
    assert retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) == pytest.approx(60, abs=30)
    assert retry_after({"retry-after": "soon"}) is None


@pytest.mark.parametrize(
    ("reply", "requests", "temporary"),
    [
        (status(429, headers=AT_ONCE), 3, True),
        (status(500, headers=AT_ONCE), 3, True),
        (status(429, headers={"retry-after": "86400"}), 1, True),
        (status(429, code="insufficient_quota"), 1, False),
        (status(401), 1, False),
        (status(404), 1, False),
        (status(307, headers={"location": "/elsewhere"}), 1, False),
        (stream(chunks=[event("response.failed", response={"error": {"code": "server_error"}})]), 1, True),
    ],
)
async def test_provider_s_failure_is_its_own_fault(gateway, provider, reply, requests, temporary):
    provider.replies = [reply]
    async with gateway() as door:
        await door.call()
    assert (door.meter.fault.cause, door.meter.fault.temporary, len(provider.requests)) == (
        "provider",
        temporary,
        requests,
    )


@pytest.mark.parametrize(
    ("reply", "model"),
    [
        (status(400, code="context_length_exceeded"), "gpt-5.5"),
        (status(404), "gpt-5.5"),
        (status(429, "Request too large for gpt-5.5"), "gpt-5.5"),
        (status(401), "gpt-4o"),
        (stream(chunks=[event("response.failed", response={"error": {"code": "context_length_exceeded"}})]), "gpt-5.5"),
    ],
)
async def test_request_that_is_rightly_refused_is_no_fault(gateway, provider, reply, model):
    provider.replies = [stream(), reply]
    async with gateway() as door:
        await door.call()
        await door.call(REQUEST | {"model": model})
    assert (door.meter.calls[-1].outcome, door.meter.fault) == ("refused", None)


@pytest.mark.parametrize("cut", [True, False], ids=["dropped", "closed neatly"])
async def test_unfinished_stream_breaks_the_agent_s_connection_and_has_no_known_cost(gateway, provider, cut):
    provider.replies = [stream(chunks=events("gpt-5.5")[:2], cut=cut), stream()]
    async with gateway() as door:
        with pytest.raises(aiohttp.ClientError):
            await door.call()
        assert (await until(lambda: door.meter.calls))[0].usd is None
        assert door.meter.fault.cause == "provider"
        await door.call()
        assert door.meter.fault is None


async def test_silent_provider_is_given_up_on(gateway, provider):
    provider.replies = [silence]
    async with gateway(silence_seconds=0.2) as door:
        with pytest.raises(aiohttp.ClientError):
            await door.call()
    assert "did not answer" in str(door.meter.fault)


@pytest.mark.parametrize(
    ("limit", "stopped"),
    [({"usd": USD_A_CALL * 1.5}, "budget"), ({"tokens": 1500}, "budget"), ({"requests": 2}, "limit")],
)
async def test_limit_stops_further_calls(gateway, provider, limit, stopped):
    async with gateway(**limit) as door:
        assert [(await door.call())[0] for _ in range(4)] == [200, 200, 402, 402]
    assert (door.meter.exhausted.stopped, len(provider.requests)) == (stopped, 2)


async def test_flood_of_calls_overshoots_the_cap_by_four_at_most(gateway, provider):
    async with gateway(usd=0.001) as door:
        await asyncio.gather(*(door.call() for _ in range(30)))
    assert len(provider.requests) <= 4


async def test_replies_without_usage_still_use_up_the_cap(gateway, provider):
    provider.replies = [stream(chunks=[event("response.completed", response={})])]
    async with gateway(usd=0.01) as door:
        assert [(await door.call(REQUEST | {"input": "x" * 10_000}))[0] for _ in range(2)] == [200, 402]


IMAGE = {"role": "user", "content": [{"type": "input_image", "image_url": "http://answers.invalid/a.png"}]}
BLOCKED = {
    "another route": ({"path": "/v1/files"}, 404),
    "a stored response": ({"path": "/v1/responses/resp_1", "method": "GET"}, 404),
    "a wrong token": ({"headers": {"authorization": "Bearer trial-other"}}, 401),
    "web search": ({"body": REQUEST | {"tools": [{"type": "web_search"}]}}, 403),
    "a remote MCP server": ({"body": REQUEST | {"tools": [{"type": "mcp"}]}}, 403),
    "a hosted shell": (
        {"body": REQUEST | {"tools": [{"type": "shell", "environment": {"type": "container_auto"}}]}},
        403,
    ),
    "search in a namespace": (
        {"body": REQUEST | {"tools": [{"type": "namespace", "tools": [{"type": "web_search"}]}]}},
        403,
    ),
    "search in the input": (
        {"body": REQUEST | {"input": [{"type": "additional_tools", "tools": [{"type": "web_search"}]}]}},
        403,
    ),
    "search behind a repeated key": ({"body": b'{"model":"gpt-5.5","tools":[{"type":"web_search"}],"tools":[]}'}, 400),
    "a model that searches": ({"body": REQUEST | {"model": "gpt-4o-search-preview"}}, 403),
    "an address to fetch": ({"body": REQUEST | {"input": [IMAGE]}}, 403),
    "a background job": ({"body": REQUEST | {"background": True}}, 403),
    "a model with no price": ({"body": REQUEST | {"model": "mystery"}}, 403),
    "no JSON": ({"body": b"\xff"}, 400),
    "deep JSON": ({"body": b"[" * 100_000}, 400),
}


@pytest.mark.parametrize(("request_", "code"), BLOCKED.values(), ids=BLOCKED)
async def test_gateway_blocks_and_logs(gateway, provider, tmp_path, request_, code):
    async with gateway() as door:
        assert (await door.call(**request_))[0] == code
    assert provider.requests == []
    assert json.loads((tmp_path / "calls.jsonl").read_text())["outcome"] == "blocked"


async def test_unknown_price_is_null_and_a_set_price_is_used(gateway):
    async with gateway(tokens=10_000, model="mystery", prices={"local": {"input": 1, "output": 2}}) as door:
        for model in ("mystery", "local"):
            await door.call(REQUEST | {"model": model})
    assert [call.usd for call in door.meter.calls] == [None, pytest.approx(0.0012)]


async def test_token_cap_is_no_way_round_the_price_of_the_named_model(gateway, provider):
    async with gateway(tokens=10_000) as door:
        assert (await door.call(REQUEST | {"model": "mystery"}))[0] == 403
    assert provider.requests == []


async def test_key_that_the_provider_echoes_reaches_neither_agent_nor_record(gateway, provider, tmp_path):
    echo = event("response.output_text.delta", delta=KEY)
    split = echo.index(KEY.encode()) + 9
    provider.replies = [stream(chunks=[echo[:split], echo[split:], *events("gpt-5.5")]), status(401, f"Bad key {KEY}")]
    async with gateway() as door:
        seen = [(await door.call())[1] for _ in range(2)]
    assert all(b"[redacted]" in body for body in seen)
    assert not any(KEY.encode() in data for data in [*seen, *all_bytes(tmp_path), str(door.meter.fault).encode()])
