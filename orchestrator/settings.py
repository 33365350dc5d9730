"""orchestrate.yaml: the user's standing choices."""

import re
from pathlib import Path
from typing import Literal

from pydantic import Field, HttpUrl, field_validator

from orchestrator.formats import Format, Model, is_there, read_yaml

ProtocolName = Literal["openai-responses", "openai-chat", "anthropic-messages", "gemini"]
Registry = Literal["npm", "pypi", "debian", "debian-security", "alpine"]


class Price(Model):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(None, ge=0)
    cache_written: float | None = Field(None, ge=0)


class ProviderSettings(Model):
    base_url: str | None = None
    key_variable: str | None = None
    protocols: tuple[ProtocolName, ...] = ()
    prices: dict[str, Price] = Field(default_factory=dict)
    priced_as: str | None = None
    """The provider in genai-prices whose list applies to a model that `prices` lacks."""
    # For a call that meets a 429, a 5xx or no answer.
    attempts: int = Field(6, ge=1, le=20)
    silence_seconds: float = Field(300, gt=0)

    @field_validator("key_variable")
    @classmethod
    def _is_no_key(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Za-z_]\w{0,63}", name):
            raise ValueError("give the name of the variable that holds the key, such as MY_API_KEY, and not the key")
        return name


class EngineSettings(Model):
    build_network: Literal["auto", "default", "host"] = "auto"
    certificates: Path = Path("/usr/local/share/ca-certificates")
    debian_image: str = "debian:bookworm-slim"
    debian_mirror: str | None = None
    cache_gb: float = Field(50, ge=0)
    images: dict[str, str] = Field(default_factory=dict)
    """Images to use in place of those that a Compose app names, by pattern."""

    def certificate_files(self) -> list[Path]:
        return sorted(self.certificates.glob("**/*.crt"))


class Settings(Model):
    format: Format
    model: str | None = None
    judge: str | None = None
    adversary: str | None = None
    speech_model: str = "openai/whisper-small"
    providers: dict[str, ProviderSettings] = Field(default_factory=dict)
    engine: EngineSettings = EngineSettings()
    mirrors: dict[Registry, HttpUrl] = Field(default_factory=dict)

    @field_validator("providers")
    @classmethod
    def _can_be_named(cls, providers: dict[str, ProviderSettings]) -> dict[str, ProviderSettings]:
        for name in providers:
            if name in ("rehearsal", "external", "none") or not re.fullmatch(r"[\w.-]+", name):
                raise ValueError(f'"{name}" cannot stand before a model. Choose another name, of letters and digits')
        return providers


def load_settings(folder: Path = Path()) -> Settings:
    path = folder / "orchestrate.yaml"
    return read_yaml(path, Settings) if is_there(path) else Settings(format=1)
