"""From `provider:name` to an address, a key and a price."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from orchestrator.errors import BadInput
from orchestrator.gateway.calls import Tokens
from orchestrator.gateway.protocol import WireProtocol
from orchestrator.gateway.responses import Responses
from orchestrator.settings import ProviderSettings, Settings

PROTOCOLS: dict[str, WireProtocol] = {Responses.name: Responses()}


@dataclass(frozen=True)
class _Known:
    protocols: tuple[str, ...]
    address: str
    address_variable: str
    key_variable: str
    header_variables: dict[str, str]


_KNOWN = {
    "openai": _Known(
        (Responses.name,),
        "https://api.openai.com/v1",
        "OPENAI_BASE_URL",
        "OPENAI_API_KEY",
        {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"},
    )
}


@dataclass(frozen=True)
class Provider:
    name: str
    protocols: tuple[str, ...]
    settings: ProviderSettings
    address: str = field(repr=False)
    key: str = field(repr=False)
    headers: dict[str, str] = field(repr=False, default_factory=dict)

    def cost(self, model: str, tokens: Tokens) -> float | None:
        """US dollars, or None where the price is unknown."""
        cached = min(tokens.cached, tokens.input)
        if price := self.settings.prices.get(model):
            cached_price = price.input if price.cached is None else price.cached
            return ((tokens.input - cached) * price.input + cached * cached_price + tokens.output * price.output) / 1e6
        from genai_prices import Usage, calc_price

        written = min(tokens.cache_written, tokens.input - cached)
        usage = Usage(
            input_tokens=tokens.input, cache_read_tokens=cached, cache_write_tokens=written, output_tokens=tokens.output
        )
        tier = {"service_tier": tokens.tier} if tokens.tier else None
        try:
            return float(calc_price(usage, model, provider_id=self.name, price_context=tier).total_price)
        except LookupError:
            return None

    def has_price(self, model: str) -> bool:
        return self.cost(model, Tokens(input=1, cached=0, output=1, reasoning=0)) is not None


def split_model(model: str) -> tuple[str, str]:
    provider, _, name = model.partition(":")
    if not re.fullmatch(r"[\w.:/@+-]+", name):
        raise BadInput(f'The model "{model}" is not of the form provider:name. Write it like openai:gpt-5.5.')
    return provider, name


def find_provider(name: str, settings: Settings) -> Provider:
    """Reads the key, so call it only for a provider that the user named."""
    if name not in _KNOWN:
        raise BadInput(
            f'There is no provider "{name}". Use openai:MODEL, with OPENAI_BASE_URL for a server that is compatible.'
        )
    known, chosen = _KNOWN[name], settings.providers.get(name, ProviderSettings())
    key_variable = chosen.key_variable or known.key_variable
    key = os.environ.get(key_variable, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise BadInput(f"{key_variable} does not hold a key. Set it, or leave out the model for a rehearsal.")
    address = (chosen.base_url or os.environ.get(known.address_variable) or known.address).strip().rstrip("/")
    if not re.match(r"https?://[^/@\[\]]*(\[[\w:]+\])?[^/@\[\]]*(/|$)", address) or not urlsplit(address).hostname:
        where = f"providers.{name}.base_url" if chosen.base_url else known.address_variable
        raise BadInput(f"{where} is not a plain web address. Write it like http://localhost:8000/v1, with no password.")
    headers = {header: os.environ[one] for header, one in known.header_variables.items() if os.environ.get(one)}
    return Provider(name, known.protocols, chosen, address, key, headers)
