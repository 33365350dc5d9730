import pytest

from orchestrator.errors import BadInput
from orchestrator.gateway.calls import Tokens
from orchestrator.gateway.providers import find_provider
from orchestrator.settings import Settings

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


def test_version_at_the_end_of_an_address_is_not_doubled(wires, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{wires.url}/v1/")
    assert find_provider("anthropic", DEFAULTS).address == wires.url


def test_unknown_provider_is_answered_with_the_known_ones():
    with pytest.raises(BadInput, match="openai, openai-chat, anthropic, gemini"):
        find_provider("google", DEFAULTS)


def test_cache_writes_and_fast_mode_cost_more(wires):
    def cost(**counts):
        tokens = Tokens(input=1000, cached=0, output=0, reasoning=0, **counts)
        return find_provider("anthropic", DEFAULTS).cost("claude-opus-5-5", tokens)

    dearer = [cost(cache_written=1000), cost(cache_written=1000, cache_written_1h=1000), cost(speed="fast")]
    assert [usd / cost() for usd in dearer] == pytest.approx([1.25, 2, 2])


def test_set_price_has_a_rate_for_each_kind_of_token(wires):
    prices = {"mine": {"input": 1, "cached": 0.1, "cache_written": 2, "output": 10}}
    provider = find_provider("openai-chat", Settings(format=1, providers={"openai-chat": {"prices": prices}}))
    tokens = Tokens(input=1000, cached=500, cache_written=200, output=10, reasoning=0)
    assert provider.cost("mine", tokens) == pytest.approx((300 + 50 + 400 + 100) / 1e6)
