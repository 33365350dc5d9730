"""The keys of a service that we read, with each short form turned into the long one."""

import re
import shlex
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from orchestrator.formats import Model

MAX_LISTED = 100
"""Of a service's mounts, env files and names."""
_UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}


class Part(Model):
    """keys.py has dealt with the other keys."""

    model_config = ConfigDict(extra="ignore")


def _pairs(given: object) -> object:
    if isinstance(given, list):
        return {name: value if sign else None for name, sign, value in (str(one).partition("=") for one in given)}
    return given


def _seconds(given: object) -> object:
    if not isinstance(given, str) or given == "0":
        return given
    if not re.fullmatch(r"(\d+(\.\d+)?(ns|us|ms|s|m|h))+", given):
        raise ValueError("give a time such as 5s or 1m30s")
    return sum(float(number) * _UNITS[unit] for number, unit in re.findall(r"([\d.]+)([a-z]+)", given))


def _port(given: object) -> object:
    if not isinstance(given, str):
        return given
    numbers, _, protocol = given.partition("/")
    *outer, target = numbers.split(":")
    return {"published": outer[-1] or None if outer else None, "target": target, "protocol": protocol or "tcp"}


def _mount(given: object) -> object:
    if not isinstance(given, str):
        return given
    source, target, *options = given.split(":") if ":" in given else ("", given)
    kind = "bind" if source.startswith((".", "/", "~")) else "volume"
    return {"type": kind, "source": source, "target": target, "read_only": "ro" in ",".join(options).split(",")}


def _short(key: str) -> BeforeValidator:
    return BeforeValidator(lambda given: {key: given} if isinstance(given, str) else given)


_ONE_OR_MORE = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
_BY_NAME = BeforeValidator(lambda given: {str(name): {} for name in given} if isinstance(given, list) else given)
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Pairs = Annotated[dict[Annotated[str, Field(pattern=r"^[^=\x00]+$")], Text | None], BeforeValidator(_pairs)]
Words = Annotated[
    tuple[Text, ...], BeforeValidator(lambda given: shlex.split(given) if isinstance(given, str) else given)
]
Seconds = Annotated[float, Field(le=1e9), BeforeValidator(_seconds)]
_FEW = Field(max_length=MAX_LISTED)
Condition = Literal["service_started", "service_healthy", "service_completed_successfully"]


class Build(Part):
    context: str = "."
    dockerfile: str = "Dockerfile"
    args: Pairs = Field(default_factory=dict)
    target: str | None = None


class Port(Part):
    target: str
    published: str | None = None
    protocol: str = "tcp"


class Mount(Part):
    type: Literal["volume", "bind", "tmpfs", "npipe", "cluster", "image"] = "volume"
    source: str = ""
    target: Annotated[Text, Field(pattern=r"^/[^\x00]*[^/\x00]/?$")]
    read_only: bool = False


class EnvFile(Part):
    path: str
    required: bool = True


class Dependency(Part):
    condition: Condition = "service_started"
    required: bool = True


class Health(Part):
    test: Annotated[
        tuple[Text, ...], BeforeValidator(lambda given: ["CMD-SHELL", given] if isinstance(given, str) else given)
    ] = ()
    disable: bool = False
    interval: Seconds = 30
    timeout: Seconds = 30
    retries: int = Field(3, ge=0, lt=2**63)
    start_period: Seconds = 0


class Network(Part):
    aliases: tuple[str, ...] = ()


class Written(Part):
    image: str | None = None
    build: Annotated[Build | None, _short("context")] = None
    command: Words | None = None
    entrypoint: Words | None = None
    environment: Pairs = Field(default_factory=dict)
    env_file: Annotated[tuple[Annotated[EnvFile, _short("path")], ...], _FEW, _ONE_OR_MORE] = ()
    ports: tuple[Annotated[Port, BeforeValidator(_port)], ...] = ()
    expose: tuple[str, ...] = ()
    depends_on: Annotated[dict[str, Dependency], _BY_NAME] = Field(default_factory=dict)
    healthcheck: Health = Health()
    volumes: Annotated[tuple[Annotated[Mount, BeforeValidator(_mount)], ...], _FEW] = ()
    tmpfs: Annotated[tuple[Text, ...], _FEW, _ONE_OR_MORE] = ()
    user: Text | None = None
    working_dir: Text | None = None
    restart: str = "no"
    init: bool = False
    networks: Annotated[dict[str, Network | None], _BY_NAME] = Field(default_factory=dict)
    links: tuple[str, ...] = ()
    hostname: str | None = None
    container_name: str | None = None

    @staticmethod
    def of(given: Any) -> "Written":
        pairs = given.items() if isinstance(given, dict) else ()
        return Written.model_validate({key: value for key, value in pairs if value is not None})
