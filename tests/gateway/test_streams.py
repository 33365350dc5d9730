import json
import random

import pytest

from orchestrator.gateway.exchange import is_snapshot_of
from orchestrator.gateway.streams import Events, Redactor
from tests.gateway.clients import in_pieces


@pytest.mark.parametrize("seed", range(30))
def test_events_are_the_same_however_the_stream_is_cut(seed):
    chance = random.Random(seed)
    sent = [{"n": n, "text": "é\n\n" * chance.randint(0, 3)} for n in range(chance.randint(1, 8))]
    text = (
        ": hello\n\n"
        + "".join(f"event: x\ndata: {json.dumps(one, ensure_ascii=False)}\n\n" for one in sent)
        + "data: [DONE]\n\n"
    )
    found = []
    events = Events(found.append)
    for piece in in_pieces(text.replace("\n", chance.choice(["\n", "\r\n"])).encode(), chance):
        events.feed(piece)
    events.finish()
    assert found == sent


@pytest.mark.parametrize("seed", range(30))
def test_secret_is_removed_however_the_stream_is_cut(seed):
    chance, secret = random.Random(seed), "sk-sk-abcdefghij"
    text = "".join(chance.choices([secret, "sk-", "sk-sk-abc", " ", "s"], k=20))
    redactor = Redactor(secret)
    passed = b"".join(map(redactor.feed, in_pieces(text.encode(), chance))) + redactor.finish()
    assert passed.decode() == text.replace(secret, "[redacted]")


@pytest.mark.parametrize(
    ("served", "same"), [("gpt-5.5", True), ("gpt-5.5-2026-04-23", True), ("gpt-5.5-mini", False), ("gpt-5.55", False)]
)
def test_dated_snapshot_is_the_same_model_and_a_smaller_one_is_not(served, same):
    assert is_snapshot_of(served, "gpt-5.5") is same
