"""A harness is a folder: harness.yaml, config templates, and a Dockerfile if it installs anything."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from orchestrator.errors import BadInput
from orchestrator.formats import Format, Model, Name, read_text, read_yaml
from orchestrator.gateway.providers import PROTOCOLS
from orchestrator.tree.entries import Blobs, spell
from orchestrator.tree.folders import Files

_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*(\|\s*json\s*)?\}\}")
_ALWAYS = ("harness", "home", "workdir", "prompt_file", "command")
_WITH_A_MODEL = ("gateway", "token", "model")

Command = Annotated[
    tuple[str, ...], Field(min_length=1), BeforeValidator(lambda it: ("sh", "-c", it) if isinstance(it, str) else it)
]


class Events(Model):
    """Fields that mark the last event among the JSON lines on standard output."""

    finished: dict[str, str] = Field(min_length=1)
    failed: dict[str, str] | None = None


class Tools(Model):
    """What the rehearsal's stand-in calls."""

    model: str
    shell: str
    shell_argument: str
    patch: str | None = None


class HarnessSpec(Model):
    format: Format
    name: Name
    version: str
    description: str = ""
    command: Command
    check: Command | None = None
    env: dict[str, str] = Field(default_factory=dict)
    config: dict[str, str] = Field(default_factory=dict)
    protocol: str | None = None
    model: Literal["required", "optional"] = "required"
    model_env: dict[str, str] = Field(default_factory=dict)
    startup_seconds: float = Field(90, gt=0)
    events: Events | None = None
    rehearsal: Tools | None = None

    @model_validator(mode="after")
    def _known_protocol(self) -> Self:
        if self.protocol not in (None, *PROTOCOLS):
            raise ValueError(f'protocol "{self.protocol}" is unknown. Use one of: {", ".join(PROTOCOLS)}')
        if self.rehearsal and not self.protocol:
            raise ValueError("rehearsal needs a protocol. Add one")
        return self

    @property
    def needs_model(self) -> bool:
        return self.protocol is not None and self.model == "required"

    @property
    def needs_command(self) -> bool:
        return any(found[1] == "command" for part in self.command for found in _PLACEHOLDER.finditer(part))


@dataclass(frozen=True)
class Harness:
    folder: Path
    spec: HarnessSpec
    files: Files
    config: dict[str, str]
    """Templates, by their path under the agent's home."""


def load_harness(folder: Path, blobs: Blobs) -> Harness:
    path = folder / "harness.yaml"
    spec, files = read_yaml(path, HarnessSpec), Files.of(folder, blobs)
    for destination, template in spec.config.items():
        if spell(template) not in files.tree or destination.startswith("/") or ".." in destination.split("/"):
            raise BadInput(f"{path}: config: map a path inside the agent's home to a file in {folder}.")
    config = {destination: read_text(folder / template) for destination, template in spec.config.items()}
    known: tuple[str, ...] = _ALWAYS + _WITH_A_MODEL if spec.needs_model else _ALWAYS
    texts = [(text, known) for text in (*spec.command, *spec.env.values(), *config.values())]
    texts += [(text, _ALWAYS + _WITH_A_MODEL) for text in spec.model_env.values()]
    texts += [(text, ("harness",)) for text in spec.check or ()]
    for text, names in texts:
        if unknown := next((found[0] for found in _PLACEHOLDER.finditer(text) if found[1] not in names), None):
            raise BadInput(f"{path}: {unknown} has no value there. Use one of: {', '.join(names)}.")
    return Harness(folder, spec, files, config)


def fill(template: str, values: Mapping[str, str]) -> str:
    """One pass, so a value is never read as a template."""
    return _PLACEHOLDER.sub(lambda found: json.dumps(values[found[1]]) if found[2] else values[found[1]], template)
