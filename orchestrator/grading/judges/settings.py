"""A judged verifier's limits and prompts."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, get_args

from pydantic import AfterValidator, Field, PositiveInt

from orchestrator.errors import BadInput
from orchestrator.formats import Format, Model, read_text, read_yaml
from orchestrator.grading.judges.arguments import ARGUMENTS
from orchestrator.grading.rounds import RoundSettings
from orchestrator.grading.seats.case import CaseLimits, Notices, Role


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"not a valid pattern: {error.msg}") from error
    return text


class JudgeSettings(RoundSettings):
    conversation: CaseLimits
    steps: PositiveInt
    page_characters: int = Field(ge=1000)
    addressed_to_judge: tuple[Annotated[str, AfterValidator(_pattern)], ...]


class _Wording(Model):
    format: Format
    tools: dict[str, str]
    notices: Notices


@dataclass(frozen=True)
class Prompts:
    instructions: dict[Role, str]
    tools: dict[str, str]
    notices: Notices

    @staticmethod
    def read(folder: Path) -> "Prompts":
        wording = read_yaml(folder / "wording.yaml", _Wording)
        if missing := sorted(ARGUMENTS.keys() - wording.tools.keys()):
            raise BadInput(f'{folder / "wording.yaml"}: the key "{missing[0]}" is missing in tools. Add it.')
        shared = read_text(folder / "browser.md")
        instructions = {
            role: read_text(folder / f"{role}.md") + f"\n{shared}" * (role != "arbiter") for role in get_args(Role)
        }
        return Prompts(instructions, wording.tools, wording.notices)
