"""task.toml, as of schema 1.4."""

import difflib
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from orchestrator.errors import BadInput
from orchestrator.formats import explain

SCHEMA = (1, 4)
_MEGABYTES = {"G": 1024, "M": 1, "K": 1 / 1024}


def _megabytes(size: object) -> int:
    try:
        text = str(size).strip().upper()
        return int(float(text[:-1]) * _MEGABYTES[text[-1]])
    except (ValueError, LookupError, OverflowError):
        raise ValueError(f'{size!r} is not a size. Write it like "2G" or "512M"') from None


_Size = Annotated[int, BeforeValidator(_megabytes)]
_Network = Literal["public", "no-network", "allowlist"]


class Table(BaseModel):
    """Harbor drops unknown keys in silence. We keep them, to name them."""

    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False, coerce_numbers_to_str=True)

    def unknown(self, prefix: str = "") -> Iterator[tuple[str, str | None]]:
        """Each unknown key, with the one that may have been meant."""
        known = type(self).model_fields
        for key in self.model_extra or ():
            yield prefix + key, next(iter(difflib.get_close_matches(key, known, n=1)), None)
        for name in known:
            if isinstance(inner := getattr(self, name), Table):
                yield from inner.unknown(f"{prefix}{name}.")


class Package(Table):
    name: str | None = None
    version: Any = None
    description: Any = None
    authors: Any = None
    keywords: Any = None


class Phase(Table):
    timeout_sec: float | None = Field(None, gt=0)
    user: str | int | None = None
    network_mode: _Network | None = None
    allowed_hosts: Any = None


class Verifier(Phase):
    env: dict[str, str] = Field(default_factory=dict)
    environment_mode: Literal["shared", "separate"] | None = None
    environment: dict[str, Any] | None = None
    collect: tuple[Any, ...] = ()


class Solution(Table):
    env: dict[str, str] = Field(default_factory=dict)


class Environment(Table):
    docker_image: str | None = Field(None, pattern=r"^[\w./:@-]+$")
    build_timeout_sec: Any = None
    os: Annotated[Literal["linux", "windows"], BeforeValidator(lambda name: str(name).lower())] = "linux"
    cpus: float | None = Field(None, ge=0.1)
    memory_mb: int | None = Field(None, ge=64)
    storage_mb: int | None = Field(None, ge=1)
    memory: _Size | None = Field(None, ge=64)
    storage: _Size | None = Field(None, ge=1)
    gpus: int | None = None
    gpu_types: Any = None
    tpu: Any = None
    workdir: str | None = None
    env: dict[str, str] = Field(default_factory=dict)
    skills_dir: str | None = None
    network_mode: _Network | None = None
    allowed_hosts: Any = None
    allow_internet: bool | None = None
    healthcheck: Any = None
    mcp_servers: tuple[Any, ...] = ()


class Config(Table):
    schema_version: str | float | None = None
    version: str | float | None = None
    source: Any = None
    metadata: Any = None
    artifacts: tuple[Any, ...] = ()
    multi_step_reward_strategy: Any = None
    steps: tuple[Any, ...] = ()
    task: Package = Package()
    agent: Phase = Phase()
    verifier: Verifier = Verifier()
    solution: Solution = Solution()
    environment: Environment = Environment()

    def has_network(self, phase: Phase) -> bool:
        older = "no-network" if self.environment.allow_internet is False else "public"
        return (phase.network_mode or self.environment.network_mode or older) != "no-network"


def parse_config(text: str, where: Path) -> Config:
    try:
        return Config.model_validate(tomllib.loads(text))
    except ValidationError as error:
        raise BadInput(explain(error, Config, where)) from error
    except (ValueError, RecursionError) as error:
        fix = "Check its quotes and brackets, and that it has no Markdown fence or no-break space"
        raise BadInput(f"{where}: not valid TOML: {error}. {fix}.") from error
