"""Reading JSON that may have any shape, since it comes from an agent or a provider."""

import json
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


def objects(value: Any) -> Iterator[Json]:
    """The objects in a list. Some providers take a lone object for a list of one, so it counts too."""
    if isinstance(value, dict):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from objects(item)


def part(value: Json, key: str) -> Json:
    found = value.get(key)
    return found if isinstance(found, dict) else {}


def text(value: Json, key: str) -> str | None:
    """Without half characters, which no record can hold."""
    found = value.get(key)
    return found.encode(errors="replace").decode() if isinstance(found, str) else None


def count(value: Json, key: str) -> int:
    found = value.get(key)
    return found if is_count(found) and found else 0


def is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < 10**12


def error_in(body: bytes) -> Json:
    try:
        reply = next(objects(json.loads(body)), {})
    except (ValueError, RecursionError):
        return {}
    return part(reply, "error") or reply
