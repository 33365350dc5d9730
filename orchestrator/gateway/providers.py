"""From `provider:name` to an address, a key and a price."""

import os
import re
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from orchestrator.errors import BadInput
from orchestrator.gateway.calls import Tokens
from orchestrator.gateway.chat import Chat
from orchestrator.gateway.gemini import Gemini
from orchestrator.gateway.messages import Messages
from orchestrator.gateway.protocol import WireProtocol
from orchestrator.gateway.responses import Responses
from orchestrator.settings import ProviderSettings, Settings

_WIRES: tuple[WireProtocol, ...] = (Responses(), Chat(), Messages(), Gemini())
PROTOCOLS = {wire.name: wire for wire in _WIRES}


@dataclass(frozen=True)
class _Known:
    protocols: tuple[str, ...]
    priced_as: str
    address: str
    address_variable: str
    key_variables: tuple[str, ...]
    header_variables: dict[str, str] = field(default_factory=dict)
    version: str = ""
    """What the protocol's paths begin with. Some tools expect it in the address, so it may be there too."""


_OPENAI = _Known(
    (Responses.name, Chat.name),
    "openai",
    "https://api.openai.com/v1",
    "OPENAI_BASE_URL",
    ("OPENAI_API_KEY",),
    {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"},
)
_KNOWN = {
    "openai": _OPENAI,
    "openai-chat": replace(_OPENAI, protocols=(Chat.name,)),
    "anthropic": _Known(
        (Messages.name,),
        "anthropic",
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        ("ANTHROPIC_API_KEY",),
        version="/v1",
    ),
    "gemini": _Known(
        (Gemini.name,),
        "google",
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        version="/v1beta",
    ),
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
        written = min(tokens.cache_written, tokens.input - cached)
        if price := self.settings.prices.get(model):
            inputs = ((tokens.input - cached - written, None), (cached, price.cached), (written, price.cache_written))
            paid = sum(number * (price.input if rate is None else rate) for number, rate in inputs)
            return (paid + tokens.output * price.output) / 1e6
        from genai_prices import Usage, calc_price

        usage = Usage(
            input_tokens=tokens.input,
            cache_read_tokens=cached,
            cache_write_tokens=written,
            cache_write_1h_tokens=min(tokens.cache_written_1h, written),
            output_tokens=tokens.output,
        )
        context = {name: value for name, value in (("service_tier", tokens.tier), ("speed", tokens.speed)) if value}
        try:
            priced = calc_price(usage, model, provider_id=_KNOWN[self.name].priced_as, price_context=context or None)
            return float(priced.total_price)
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
            f'There is no provider "{name}". Use one of: {", ".join(_KNOWN)}. '
            "For a server that is compatible with OpenAI, use openai-chat:MODEL and set OPENAI_BASE_URL."
        )
    known, chosen = _KNOWN[name], settings.providers.get(name, ProviderSettings())
    variables = (chosen.key_variable,) if chosen.key_variable else known.key_variables
    key_variable = next((one for one in variables if os.environ.get(one, "").strip()), " or ".join(variables))
    key = os.environ.get(key_variable, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise BadInput(f"{key_variable} does not hold a key. Set it, or leave out the model for a rehearsal.")
    address = (chosen.base_url or os.environ.get(known.address_variable) or known.address).strip().rstrip("/")
    if not re.match(r"https?://[^/@\[\]]*(\[[\w:]+\])?[^/@\[\]]*(/|$)", address) or not urlsplit(address).hostname:
        where = f"providers.{name}.base_url" if chosen.base_url else known.address_variable
        example = f"http://localhost:8000{urlsplit(known.address).path}"
        raise BadInput(f"{where} is not a plain web address. Write it like {example}, with no password.")
    headers = {header: os.environ[one] for header, one in known.header_variables.items() if os.environ.get(one)}
    return Provider(name, known.protocols, chosen, address.removesuffix(known.version), key, headers)
