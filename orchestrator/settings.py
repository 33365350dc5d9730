"""orchestrate.yaml: the user's standing choices."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from orchestrator.formats import Format, Model, read_yaml


class Price(Model):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(None, ge=0)
    cache_written: float | None = Field(None, ge=0)


class ProviderSettings(Model):
    base_url: str | None = None
    key_variable: str | None = None
    prices: dict[str, Price] = Field(default_factory=dict)
    # For a call that meets a 429, a 5xx or no answer.
    attempts: int = Field(6, ge=1, le=20)
    silence_seconds: float = Field(300, gt=0)


class EngineSettings(Model):
    build_network: Literal["auto", "default", "host"] = "auto"
    certificates: Path = Path("/usr/local/share/ca-certificates")
    debian_image: str = "debian:bookworm-slim"
    debian_mirror: str | None = None


class Settings(Model):
    format: Format
    model: str | None = None
    judge: str | None = None
    adversary: str | None = None
    providers: dict[str, ProviderSettings] = Field(default_factory=dict)
    engine: EngineSettings = EngineSettings()


def load_settings(folder: Path = Path()) -> Settings:
    path = folder / "orchestrate.yaml"
    return read_yaml(path, Settings) if path.exists() else Settings(format=1)
