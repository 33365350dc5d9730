"""What a source yields, before it is a task."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from orchestrator.formats import decoded
from orchestrator.task.spec import Turn

PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp"}


@dataclass(frozen=True)
class File:
    data: bytes
    """For a link, its target."""
    kind: Literal["plain", "program", "link"] = "plain"


Source = Mapping[str, File]


@dataclass(frozen=True)
class Edit:
    """The app as someone really changed it, which becomes a sample."""

    name: str
    after: Source
    note: str

    def written(self, before: Source) -> dict[str, File]:
        return {path: file for path, file in sorted(self.after.items()) if before.get(path) != file}

    def deleted(self, before: Source) -> list[str]:
        return sorted(before.keys() - self.after.keys())


@dataclass(frozen=True)
class Material:
    app: Source
    edit: Edit | None = None
    request: str = ""
    is_users_request: bool = False
    """A model's draft replaces a commit's message, but never what a user asked for."""
    history: tuple[Turn, ...] = ()
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Paths, each with its reason."""
    warnings: tuple[str, ...] = ()


def contents(source: Source) -> dict[str, bytes]:
    return {path: file.data for path, file in source.items() if file.kind != "link"}


def as_text(data: bytes) -> str:
    """Empty for a binary file."""
    text = decoded(data, "replace")
    return "" if "\0" in text[:8000] else text


def whole_characters(text: str) -> str:
    """Logs and command lines can hold half a character, which no file can."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def some(names: Iterable[str], most: int = 5) -> str:
    listed = list(names)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most} more" if len(listed) > most else "")
