"""A harness is a folder: harness.yaml, config templates, and a Dockerfile if it installs anything."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from orchestrator.bundle.records import Mode
from orchestrator.errors import BadInput
from orchestrator.formats import Format, Model, Name, PathText, read_text, read_yaml
from orchestrator.gateway.providers import PROTOCOLS
from orchestrator.harness.templates import ATTACHMENT, names_in, unpaired
from orchestrator.settings import ProtocolName
from orchestrator.tree.entries import Blobs, unspell
from orchestrator.tree.folders import Files
from orchestrator.tree.saved import path_in

_ALWAYS = ("harness", "home", "workdir", "inputs", "prompt_file", "command", "effort", "mcp")
_WITH_A_MODEL = ("gateway", "token", "model", "protocol")


def _with_values(protocols: object) -> object:
    names = [protocols] if isinstance(protocols, str) else protocols
    return {str(name): {} for name in names} if isinstance(names, list) else names


Command = Annotated[
    tuple[str, ...], Field(min_length=1), BeforeValidator(lambda it: ("sh", "-c", it) if isinstance(it, str) else it)
]
Protocols = Annotated[dict[ProtocolName, dict[str, str]], BeforeValidator(_with_values)]
"""In order of preference, each with further values for the templates."""


class Events(Model):
    """Fields that mark the last event among the JSON lines on standard output. A dot goes into an object."""

    finished: dict[str, str] = Field(min_length=1)
    failed: dict[str, str] | None = None


class ToolUse(Model):
    tool: str
    arguments: dict[str, str]


class McpNaming(Model):
    """How the model is to call an MCP server's tool."""

    tool: str
    namespace: str | None = None


class Rehearsal(Model):
    """What the stand-in answers as, and the tools that it calls."""

    model: str
    shell: ToolUse | None = None
    write: ToolUse | None = None
    patch: str | None = None
    mcp: McpNaming | None = None
    last_command: str | None = None
    """For an agent that ends on a command and not on a reply without tools."""


class HarnessSpec(Model):
    format: Format
    name: Name
    version: str
    description: str = ""
    mode: Mode = "agent"
    tracks: tuple[str, ...] = ()
    """The only ones that it is for, if any are given."""
    command: Command | None = None
    instructions: PathText | None = None
    """In place of a command: the system prompt with which we drive the model ourselves."""
    track_instructions: dict[str, PathText] = Field(default_factory=dict)
    """Files that take its place on these tracks."""
    check: Command | None = None
    env: dict[str, str] = Field(default_factory=dict)
    config: dict[PathText, PathText] = Field(default_factory=dict)
    protocol: Protocols = Field(default_factory=dict)
    model: Literal["required", "optional"] = "required"
    model_env: dict[str, str] = Field(default_factory=dict)
    helper_models: tuple[str, ...] = ()
    efforts: tuple[Name, ...] = ()
    takes: tuple[Literal["images", "audio", "video", "documents", "mcp"], ...] = ()
    attach: Literal["mention", "message"] | None = None
    """How files join the first message, unless the command has {{attachment}}."""
    startup_seconds: float = Field(90, gt=0)
    events: Events | None = None
    rehearsal: Rehearsal | None = None

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if (self.command is None) == (self.instructions is None):
            raise ValueError("give command, to run an agent of yours, or instructions, for our own. Give one of them")
        if self.instructions and not self.needs_model:
            raise ValueError(f"instructions need a model. Add protocol, as one or more of: {', '.join(PROTOCOLS)}")
        if self.attach == "message" and {"audio", "video"} & set(self.takes):
            raise ValueError("attach: message carries only images and documents. Take audio and video out of takes")
        if self.rehearsal and not self.protocol:
            raise ValueError("rehearsal needs a protocol. Add one")
        if self.rehearsal and not self.rehearsal.shell and not self.is_our_single_shot:
            raise ValueError('rehearsal needs shell, as in {tool: bash, arguments: {command: "{{command}}"}}. Add it')
        return self

    @property
    def is_our_single_shot(self) -> bool:
        return self.mode == "single-shot" and self.instructions is not None

    @property
    def attaches(self) -> bool:
        in_command = any(ATTACHMENT in names_in(part) for part in self.command or ())
        return in_command or self.attach is not None or self.instructions is not None

    @property
    def needs_model(self) -> bool:
        return bool(self.protocol) and self.model == "required"

    @property
    def needs_command(self) -> bool:
        return any("command" in names_in(part) for part in self.command or ())


@dataclass(frozen=True)
class Harness:
    folder: Path
    spec: HarnessSpec
    files: Files
    config: dict[str, str]
    """Templates, by their path under the agent's home."""
    instructions: dict[str, str]
    """By track. The usual ones are under the empty name."""

    @property
    def is_installed(self) -> bool:
        return "Dockerfile" in self.files.tree


def load_harness(folder: Path, blobs: Blobs) -> Harness:
    path = folder / "harness.yaml"
    spec, files = read_yaml(path, HarnessSpec), Files.of(folder, blobs)
    named = {"": spec.instructions, **spec.track_instructions} if spec.instructions else {}
    found = {name: one for name in (*spec.config.values(), *named.values()) if (one := path_in(files.tree, name))}
    for destination, template in spec.config.items():
        if template not in found or destination.startswith("/") or ".." in destination.split("/"):
            raise BadInput(f"{path}: config: map a path inside the agent's home to a file in {folder}.")
    if any(name not in found for name in named.values()):
        raise BadInput(f"{path}: instructions: name a file in {folder}.")
    config, instructions = (
        {key: read_text(folder / unspell(found[name])) for key, name in names.items()} for names in (spec.config, named)
    )
    _check_templates(spec, config, path)
    texts = ("harness.yaml", "Dockerfile", *found.values())
    return Harness(folder, spec, files.with_plain_text(texts), config, instructions)


def _check_templates(spec: HarnessSpec, config: dict[str, str], path: Path) -> None:
    own = [set(values) for values in spec.protocol.values()]
    with_a_model = (*_ALWAYS, *_WITH_A_MODEL, *sorted(set.intersection(*own) if own else ()))
    usual = with_a_model if spec.needs_model else _ALWAYS
    shell, write = (spec.rehearsal.shell, spec.rehearsal.write) if spec.rehearsal else (None, None)
    fields: dict[str, tuple[list[str], tuple[str, ...]]] = {
        "command": (list(spec.command or ()), (*usual, ATTACHMENT)),
        "env": (list(spec.env.values()), usual),
        "config": (list(config.values()), usual),
        "model_env": (list(spec.model_env.values()), with_a_model),
        "check": (list(spec.check or ()), ("harness",)),
        "rehearsal.shell": (list(shell.arguments.values()) if shell else [], ("command",)),
        "rehearsal.write": (list(write.arguments.values()) if write else [], ("path", "content")),
        "rehearsal.mcp": ([spec.rehearsal.mcp.tool] if spec.rehearsal and spec.rehearsal.mcp else [], ("tool",)),
    }
    used: set[str] = set()
    for field, (texts, known) in fields.items():
        for text in texts:
            used |= names_in(text)
            if unknown := sorted(names_in(text) - set(known)):
                raise BadInput(f"{path}: {field}: {{{{{unknown[0]}}}}} has no value there. Use: {', '.join(known)}.")
            if half := unpaired(text):
                raise BadInput(f"{path}: {field}: {half} has no partner. Write {{{{#name}}}}text{{{{/name}}}}.")
    if "mcp" in spec.takes and spec.command and "mcp" not in used:
        raise BadInput(f"{path}: takes: no template passes on the MCP server. Use {{{{mcp}}}}, or take mcp out.")
    if spec.efforts and spec.command and "effort" not in used:
        raise BadInput(f"{path}: efforts: no template passes it on. Use {{{{effort}}}} in command, env or config.")
