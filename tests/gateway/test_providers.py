import contextlib

import aiohttp
import pytest

from orchestrator.errors import BadInput
from orchestrator.formats import parse_yaml
from orchestrator.gateway.calls import Tokens
from orchestrator.gateway.providers import PROTOCOLS, find_provider
from orchestrator.gateway.upstream import Declined, HttpUpstream, Request
from orchestrator.settings import Settings
from tests.support.wires import WIRES

DEFAULTS = Settings(format=1)


@pytest.mark.parametrize(
    ("name", "variable", "protocols", "address"),
    [
        ("openai", "OPENAI_API_KEY", ("openai-responses", "openai-chat"), "https://api.openai.com/v1"),
        ("openai-chat", "OPENAI_API_KEY", ("openai-chat",), "https://api.openai.com/v1"),
        ("anthropic", "ANTHROPIC_API_KEY", ("anthropic-messages",), "https://api.anthropic.com"),
        ("gemini", "GEMINI_API_KEY", ("gemini",), "https://generativelanguage.googleapis.com"),
        ("gemini", "GOOGLE_API_KEY", ("gemini",), "https://generativelanguage.googleapis.com"),
    ],
)
def test_provider_needs_only_its_usual_key(monkeypatch, name, variable, protocols, address):
    with pytest.raises(BadInput, match=variable):
        find_provider(name, DEFAULTS)
    monkeypatch.setenv(variable, "made-up")
    provider = find_provider(name, DEFAULTS)
    assert (provider.key, provider.protocols, provider.address) == ("made-up", protocols, address)


def test_gemini_s_own_key_comes_before_google_s(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "first")
    monkeypatch.setenv("GOOGLE_API_KEY", "second")
    assert find_provider("gemini", DEFAULTS).key == "first"


async def ask_named(wires, protocol, **settings):
    """The headers that reach a named provider whose address ends in /v1/."""
    provider = find_provider(
        "mine", Settings(format=1, providers={"mine": {"base_url": f"{wires.url}/v1/", **settings}})
    )
    wire, path = PROTOCOLS[protocol], WIRES[protocol].path.partition("(")[0]
    request = Request(wire.route(path, {}), {}, b'{"model": "m", "messages": []}', {})
    async with aiohttp.ClientSession() as session:
        with contextlib.suppress(Declined):
            async with HttpUpstream(provider, wire, session).send(request, None):
                pass
    [(reached, headers, _)] = wires.requests
    assert reached == path
    return headers


@pytest.mark.parametrize("protocol", ["openai-chat", "anthropic-messages"])
async def test_named_provider_gets_its_own_key_at_one_address_for_each_protocol(wires, monkeypatch, protocol):
    monkeypatch.setenv("MY_KEY", "mine")
    headers = await ask_named(wires, protocol, key_variable="MY_KEY", protocols=[protocol])
    assert headers[WIRES[protocol].key[0]].endswith("mine")


async def test_named_provider_is_never_sent_another_s_key_or_account(wires, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    assert not {"authorization", "openai-organization"} & {
        name.lower() for name in await ask_named(wires, "openai-chat")
    }


def test_named_provider_takes_list_prices_only_when_told_whose():
    def has_price(**settings):
        named = Settings(format=1, providers={"openai-proxy": {"base_url": "http://localhost:1/v1", **settings}})
        return find_provider("openai-proxy", named).has_price("gpt-5.5")

    assert (has_price(), has_price(priced_as="openai"), has_price(priced_as="nobody")) == (False, True, False)


@pytest.mark.parametrize(
    "providers", ["{mine: {key_variable: sk-made-up}}", "{rehearsal: {}}", "{a: {protocols: [grpc]}}"]
)
def test_mistake_in_a_provider_is_named_and_a_key_is_not_repeated(providers):
    with pytest.raises(BadInput, match=r"orchestrate\.yaml:2: providers") as refusal:
        parse_yaml(f"format: 1\nproviders: {providers}", Settings, "orchestrate.yaml")
    assert "sk-made-up" not in str(refusal.value)


def test_unknown_provider_is_answered_with_the_known_ones():
    with pytest.raises(BadInput, match="openai, openai-chat, anthropic, gemini"):
        find_provider("google", DEFAULTS)


def test_cache_writes_and_fast_mode_cost_more(wires):
    def cost(**counts):
        tokens = Tokens(input=1000, cached=0, output=0, reasoning=0, **counts)
        return find_provider("anthropic", DEFAULTS).cost("claude-opus-5-5", tokens)

    dearer = [
        cost(cache_written=1000),
        cost(cache_written=1000, cache_written_1h=1000),
        cost(speed="fast"),
        cost(region="us"),
    ]
    assert [usd / cost() for usd in dearer] == pytest.approx([1.25, 2, 2, 1.1])


def test_set_price_has_a_rate_for_each_kind_of_token(wires):
    prices = {"mine": {"input": 1, "cached": 0.1, "cache_written": 2, "output": 10}}
    provider = find_provider("openai-chat", Settings(format=1, providers={"openai-chat": {"prices": prices}}))
    tokens = Tokens(input=1000, cached=500, cache_written=200, output=10, reasoning=0)
    assert provider.cost("mine", tokens) == pytest.approx((300 + 50 + 400 + 100) / 1e6)
