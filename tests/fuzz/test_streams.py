"""Whatever a provider replies, in whatever pieces, and the usage that is read from it."""

import json

import pytest

from orchestrator.gateway import streams
from orchestrator.gateway.calls import Call
from orchestrator.gateway.protocol import Reading
from orchestrator.gateway.providers import PROTOCOLS, describe_provider
from orchestrator.gateway.streams import Events, Redactor
from orchestrator.settings import Settings
from tests.fuzz.mutating import damaged, pieces, rounds, spoilt
from tests.support.wires import CACHED, INPUT, OUTPUT, REASONING, WIRES, Asked

PRICED = {
    "openai-responses": ("openai", "gpt-5.5"),
    "openai-chat": ("openai", "gpt-5.5"),
    "anthropic-messages": ("anthropic", "claude-sonnet-4-5"),
    "gemini": ("gemini", "gemini-2.5-pro"),
}


def reply_of(name):
    """Whole, and as events."""
    asked = Asked(name, PRICED[name][1], streamed=True, body={"stream_options": {"include_usage": True}})
    whole = WIRES[name].whole(asked, "Sûr.\n\ndata: {}", 1)
    lines = "".join(WIRES[name].stream(asked, whole)).splitlines()
    return whole, [json.loads(line[5:]) for line in lines if line.startswith("data: {")]


def spelt(events, dice):
    """In any of the ways that the standard for server-sent events allows."""
    lines = []
    for event in events:
        lines += dice.choice([[], [": ping"], ["event: x"], ["id: 1", "retry: 5"], [": ping", ""]])
        data = json.dumps(event, indent=dice.choice([None, 0]), ensure_ascii=dice.random() < 0.5)
        lines += [*(dice.choice(["data:", "data: "]) + line for line in data.split("\n")), ""]
    ends = dice.choice([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]])
    return (dice.choice(["", "\ufeff"]) + "".join(line + dice.choice(ends) for line in lines)).encode(errors="replace")


def read(name, parts):
    """What was read, and what was passed on when events without a type are withheld."""
    reading = Reading()
    events = Events(lambda event: PROTOCOLS[name].read(event, reading), lambda event: "type" not in event)
    passed = b"".join(map(events.feed, parts)) + events.finish()
    return reading, passed


@pytest.mark.parametrize("name", WIRES)
def test_usage_is_the_same_however_a_reply_is_spelt_and_cut(name):
    whole, events = reply_of(name)
    for dice in rounds(30):
        plain = (dice.choice(["", "\n\n", "\ufeff"]) + json.dumps(whole, indent=0).replace("\n", "\n\n")).encode()
        reading, _ = read(name, pieces(dice.choice([plain, spelt(events, dice), spelt(events, dice)]), dice))
        tokens = reading.tokens
        assert (reading.is_finished, reading.is_partial, reading.blame) == (True, False, None)
        assert (tokens.input, tokens.cached, tokens.output) == (INPUT, CACHED, OUTPUT)
        assert tokens.reasoning in (REASONING, 0)


@pytest.mark.parametrize("name", WIRES)
def test_damaged_stream_is_read_and_passed_on_alike_in_any_pieces(name, monkeypatch):
    _, events = reply_of(name)
    for dice in rounds(60):
        monkeypatch.setattr(streams, "MAX_EVENT_BYTES", dice.choice([40, 200, 10_000]))
        data = damaged(damaged(spelt(events, dice), dice), dice)
        assert read(name, pieces(data, dice)) == read(name, [data])
        keeping = Events(lambda event: None, lambda event: False)
        assert b"".join(map(keeping.feed, pieces(data, dice))) + keeping.finish() == data


@pytest.mark.parametrize("name", WIRES)
def test_events_of_any_shape_give_a_call_that_can_be_priced_and_recorded(name):
    provider, (whole, events) = describe_provider(PRICED[name][0], Settings(format=1)), reply_of(name)
    extra = {"service_tier": "flex", "error": None}
    for dice in rounds(150):
        sent = [spoilt(one | extra, dice, times=3) for one in dice.choice([[whole], events])]
        tokens = read(name, [f"data: {json.dumps(one)}\n\n".encode() for one in sent])[0].tokens
        usd = tokens and provider.cost(PRICED[name][1], tokens)
        call = Call(format=1, number=1, at="", path="/", outcome="completed", tokens=tokens, usd=usd)
        assert Call.model_validate_json(call.model_dump_json()) == call and (usd or 0) >= 0


def test_secret_never_passes_whatever_surrounds_it():
    secret = "sk-sk-abcdefghij"
    for dice in rounds(200):
        data = damaged(secret.encode() * 4, dice, [b"sk-", secret[:9].encode()])
        redactor = Redactor(secret)
        passed = b"".join(map(redactor.feed, pieces(data, dice))) + redactor.finish()
        assert passed == data.replace(secret.encode(), streams.REDACTED)


@pytest.mark.parametrize(
    "data",
    [b'\xef\xbb\xbfdata: {"a": 1}\n\ndata: {"a": 2}\n\n', b'data: {"a": 1}\n\r\ndata: {"a": 2}\n\r\n'],
    ids=["a byte-order mark", "mixed line ends"],
)
def test_event_is_not_lost_to(data):
    found = []
    Events(found.append).feed(data)
    assert found == [{"a": 1}, {"a": 2}]


def test_event_that_is_too_large_passes_unread_and_the_next_is_read(monkeypatch):
    monkeypatch.setattr(streams, "MAX_EVENT_BYTES", 30)
    found, data = [], b": " + b"x" * 29 + b'data: {"a": 1}\n\ndata: {"a": 2}\n\n'
    events = Events(found.append, lambda event: False)
    assert (events.feed(data[:31]) + events.feed(data[31:]), found) == (data, [{"a": 2}])
