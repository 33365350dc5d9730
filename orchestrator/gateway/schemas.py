"""A tool's arguments as a flat JSON schema, which every provider takes."""

from functools import cache
from typing import Any

from orchestrator.formats import Model

_KEPT = ("type", "enum", "required", "default")


@cache
def schema_of(arguments: type[Model]) -> dict[str, Any]:
    whole = arguments.model_json_schema()

    def flat(part: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in part:
            return flat(whole["$defs"][part["$ref"].rpartition("/")[2]])
        if "anyOf" in part:
            return flat(next(option for option in part["anyOf"] if option.get("type") != "null"))
        inner = {"items": flat(part["items"])} if "items" in part else {}
        if "properties" in part:
            inner["properties"] = {name: flat(one) for name, one in part["properties"].items()}
        return {key: part[key] for key in _KEPT if key in part} | inner

    return flat(whole)
