"""A tool's arguments, from the words of a shell command."""

from collections.abc import Sequence
from typing import Any

from orchestrator.errors import BadInput
from orchestrator.formats import yaml_value
from orchestrator.gateway.schemas import schema_of
from orchestrator.grading.seats.case import Tool


def arguments_from(tool: Tool, words: Sequence[str], text: str | None) -> dict[str, Any]:
    """`name=value` sets that argument, and other words go to the first. `text` is YAML for any of them."""
    fields, given = schema_of(tool.arguments)["properties"], yaml_value(text or "", "stdin")
    first = next(iter(fields), None)
    if first and isinstance(given, list):
        given = {first: given}
    if not isinstance(given, dict):
        raise BadInput(f"stdin: give keys with values, from: {', '.join(fields)}.")
    for word in words:
        name, sign, value = word.partition("=")
        if not (sign and name in fields):
            name, value = first or "", word
        kind = fields.get(name, {}).get("type")
        if name == first and kind == "array":
            given[name] = [*given.get(name, ()), value]
        elif name in given or not name:
            raise BadInput(f"{tool.name} has no place for {word[:60]!r}. Write NAME=VALUE, for: {', '.join(fields)}.")
        else:
            given[name] = yaml_value(value, name) if kind in ("array", "object") else value
    return given
