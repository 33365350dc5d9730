"""Values that many log formats write alike, read from JSON that may have any shape."""

import contextlib
import re
from collections.abc import Iterable
from datetime import UTC, datetime

from orchestrator.gateway.fields import Json, objects, part, text
from orchestrator.harness.logs.transcript import Usage

_COUNT = re.compile(r"([0-9]{1,13})(\.0+)?")
_YEAR_3000 = 32_503_680_000


def _whole(value: object) -> int | None:
    """A log that has been through another tool may have 12.0 or "12"."""
    found = _COUNT.fullmatch(str(value)) if isinstance(value, int | float | str) else None
    return int(found[1]) if found else None


def tokens(holder: Json, *keys: str) -> int | None:
    """The sum of these counts, if the first is recorded."""
    found = [_whole(holder.get(key)) for key in keys]
    return None if found[0] is None else sum(filter(None, found))


def with_cache_inside(given: int | None, cached: int | None, output: int | None) -> Usage:
    """For a format whose input includes what was read from the cache."""
    return Usage(None if given is None else max(0, given - (cached or 0)), cached, output)


def chat_usage(usage: Json) -> Usage:
    cached = tokens(part(usage, "prompt_tokens_details") or usage, "cached_tokens")
    return with_cache_inside(tokens(usage, "prompt_tokens"), cached, tokens(usage, "completion_tokens"))


def summed(usages: Iterable[Usage]) -> Usage | None:
    total = sum(usages, Usage())
    return None if total == Usage() else total


def exit_code(holder: Json, key: str) -> int | None:
    return value if type(value := holder.get(key)) is int else _whole(value)


def words(content: object, kind: str = "text") -> str:
    """A string, or the parts of this kind in a list. A picture is named and not kept."""
    if isinstance(content, str):
        return content if kind == "text" else ""
    parts = [one for one in objects(content) if one.get("type") in (kind, "image" if kind == "text" else kind)]
    return "\n".join(text(one, "text") or text(one, kind) or "[image]" * (one["type"] == "image") for one in parts)


def moment(event: Json) -> float | None:
    """When it happened, in seconds since 1970."""
    keys = ("_ts", "timestamp", "timestamp_ms", "time", "started_at")
    value = next((event[key] for key in keys if key in event), part(event, "extra").get("timestamp"))
    with contextlib.suppress(ValueError, OverflowError):
        if isinstance(value, str):
            written = datetime.fromisoformat(value)
            value = written.replace(tzinfo=written.tzinfo or UTC).timestamp()
        if (
            isinstance(value, int | float)
            and 0 < (seconds := value / 1000 if value > _YEAR_3000 else value) < _YEAR_3000
        ):
            return seconds
    return None
