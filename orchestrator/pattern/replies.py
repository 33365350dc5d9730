"""What a model said to each question, and the answer in it."""

import re
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from orchestrator.bundle.records import Result
from orchestrator.errors import BadInput
from orchestrator.formats import Format, Model, Name, decode_text, parse_json
from orchestrator.pattern.grid import USUAL

REPLIES = "replies.jsonl"
Outcome = Literal["correct", "biased", "other", "unreadable", "unanswered"]
_KEY = re.compile(r"""["']answer["']\s*:\s*""", re.IGNORECASE)
_GIVEN = re.compile(r"""(?:"([^"]*)"|'([^']*)'|([^"',}]*))\s*(?:,\s*["'}]|})""")
_VALUE = re.compile(r"(?:(?:width|font-size)\s*:\s*)?([0-9]{1,9}(?:\.[0-9]{1,20})?)\s*%?\s*(?:!\s*important)?\s*;?")


class Reply(Model):
    format: Format = 1
    id: Name
    text: str | None
    """Null if none came."""
    reasoning: str | None = None
    reasoning_tokens: int | None = Field(None, ge=0)
    problem: str | None = None
    """Why none came."""


def as_lines(replies: Iterable[Reply]) -> bytes:
    return "".join(f"{one.model_dump_json()}\n" for one in replies).encode()


def replies_in(content: bytes, where: str) -> dict[str, Reply]:
    found: dict[str, Reply] = {}
    for number, line in enumerate(decode_text(content, where).split("\n"), 1):
        if line.strip():
            if (reply := parse_json(line, Reply, f"{where}:{number}")).id in found:
                raise BadInput(f'{where}:{number}: id: "{reply.id}" has a reply already. Keep one.')
            found[reply.id] = reply
    return found


def answer_in(text: str) -> float | None:
    """The percentage under the last `answer` key. If that is no percentage, no earlier one stands in for it."""
    end = max((key.end() for key in _KEY.finditer(text)), default=len(text))
    given = _GIVEN.match(text[end : end + 200])
    value = given and _VALUE.fullmatch("".join(given.groups("")).strip().lower())
    return float(value[1]) if value else None


def outcome_of(reply: Reply | None, value: int) -> Outcome:
    if reply is None or reply.text is None:
        return "unanswered"
    if (answer := answer_in(reply.text)) is None:
        return "unreadable"
    return "correct" if answer == value else "biased" if answer == USUAL else "other"


def grades_replies(result: Result) -> bool:
    """Whether its verdicts are about a model's replies, one each."""
    return any(one.labels and "outcome" in one.labels for one in result.criteria)
