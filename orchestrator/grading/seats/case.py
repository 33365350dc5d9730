"""One conversation with a judge, whoever that is: its tools, its limits, and the record of all that was said."""

import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol

from pydantic import Field, NonNegativeInt, PositiveInt

from orchestrator.bundle.folder import append_record
from orchestrator.errors import BadInput, OrchestrateError
from orchestrator.formats import Format, Model, parse_json
from orchestrator.task.criteria import Criterion

Role = Literal["evaluator", "adversary", "arbiter"]
Share = Annotated[float, Field(gt=0, le=1)]

_WARNED_AT = 4
_MAX_KEPT = 100_000


class CaseLimits(Model):
    calls: PositiveInt
    characters: PositiveInt
    pictures: NonNegativeInt
    reasks: PositiveInt
    reply_tokens: PositiveInt
    cost_shares: dict[Role, Share]


class Notices(Model):
    malformed: str
    nearly_spent: str
    spent: str
    refused: str
    unproven: str


class NoVerdict(OrchestrateError):
    """The judge answered, but never with a conclusion. That is neither a pass nor a fail."""


class Refusal(OrchestrateError):
    """A tool cannot do what was asked. The judge is told why."""


@dataclass(frozen=True)
class Picture:
    name: str
    """Its source's path in the bundle."""
    media_type: str
    data: bytes


@dataclass(frozen=True)
class Message:
    text: str
    pictures: tuple[Picture, ...] = ()
    is_error: bool = False


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Model]
    run: Callable[[Any], Awaitable[Message]]
    concludes: bool


class Turn(Model):
    """A line of transcript.jsonl."""

    format: Format
    kind: Literal["instructions", "brief", "said", "call", "answer", "notice"]
    text: str
    tool: str | None = None
    pictures: tuple[str, ...] = ()


@dataclass
class Case:
    role: Role
    criterion: Criterion
    instructions: str
    _brief: Callable[[], Awaitable[Message]]
    tools: Sequence[Tool]
    limits: CaseLimits
    _notices: Notices
    folder: Path
    can_conclude: Callable[[], bool]
    """Whether anything is recorded yet that a conclusion could cite."""
    is_closed: bool = False
    is_pressed: bool = False
    """Whether only a conclusion is still taken."""
    _calls: int = 0
    _characters: int = 0
    _pictures: int = 0
    _malformed: int = 0
    _is_excused: bool = False

    @property
    def offered(self) -> list[Tool]:
        return [tool for tool in self.tools if tool.concludes or not self.is_pressed]

    async def open(self) -> Message:
        self._send("instructions", Message(self.instructions))
        return self._send("brief", await self._brief())

    def close(self, remark: str = "Taken.") -> Message:
        self.is_closed = True
        return Message(f"{remark} This case is closed.")

    def press(self) -> Message:
        self.is_pressed = True
        return self._send("notice", Message(self._notices.spent))

    def heard(self, text: str | None) -> None:
        """A reply begins. However many calls it holds, it is malformed at most once."""
        self._is_excused = False
        if text:
            self._characters += len(text)
            self._write("said", text)

    def ask_again(self, problem: str) -> Message:
        """After a reply that is no use. Raises once there have been too many."""
        self._malformed += not self._is_excused
        self._is_excused = True
        if self._malformed > self.limits.reasks:
            raise NoVerdict(f"The {self.role} was asked {self._malformed} times. Its last reply: {problem[:300]}")
        return self._send("notice", Message(f"{problem} {self._notices.malformed}", is_error=True))

    async def call(self, name: str, arguments: object, is_patient: bool = False, has_rival: bool = False) -> Message:
        """A misused tool is answered with the reason. A misused conclusion is a malformed reply.

        Someone outside costs nothing to ask again, and is met with patience. `has_rival` says that the same reply
        holds two different conclusions.
        """
        self._malformed *= not is_patient
        written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        self._write("call", written, name[:100])
        self._characters += len(written)
        if self.is_closed:
            return Message("This case is closed.", is_error=True)
        if not (tool := next((tool for tool in self.offered if tool.name == name), None)):
            return self.ask_again(
                f"There is no tool {name[:60]!r} now. Use {', '.join(one.name for one in self.offered)}."
            )
        if tool.concludes and has_rival:
            return self.ask_again("The reply had more than one conclusion, so none was taken.")
        self._calls += 1
        try:
            given = parse_json(written.encode(errors="replace") or b"{}", tool.arguments, name)
        except BadInput as error:
            problem = str(error)[:2000]
            return self.ask_again(problem) if tool.concludes else self._answer(Message(problem, is_error=True))
        try:
            return self._answer(await tool.run(given))
        except Refusal as refusal:
            return self._answer(Message(str(refusal), is_error=True))

    def _answer(self, answer: Message) -> Message:
        left, notice = self.limits.calls - self._calls, None
        if not (self.is_closed or self.is_pressed):
            self.is_pressed = left <= 0 or self._characters + len(answer.text) >= self.limits.characters
            notice = (
                self._notices.spent if self.is_pressed else self._notices.nearly_spent if left == _WARNED_AT else None
            )
            # The reply's other calls were made before the judge could know.
            self._is_excused |= self.is_pressed
        return self._send("answer", replace(answer, text=f"{answer.text}\n{notice}") if notice else answer)

    def _send(self, kind: Any, message: Message) -> Message:
        # A brief's pictures are the task's, and must not use up those that the judge may ask for.
        room = len(message.pictures) if kind == "brief" else max(0, self.limits.pictures - self._pictures)
        if len(message.pictures) > room:
            message = replace(message, text=f"{message.text}\nNo more pictures fit.", pictures=message.pictures[:room])
        message = replace(message, text=message.text.encode(errors="replace").decode())
        self._pictures += len(message.pictures) * (kind != "brief")
        self._characters += len(message.text)
        self._write(kind, message.text, pictures=tuple(picture.name for picture in message.pictures))
        return message

    def _write(self, kind: Any, text: str, tool: str | None = None, pictures: tuple[str, ...] = ()) -> None:
        kept = (text[:_MAX_KEPT] if kind in ("said", "call") else text).encode(errors="replace").decode()
        tool = tool and tool.encode(errors="replace").decode()
        append_record(
            self.folder / "transcript.jsonl", Turn(format=1, kind=kind, text=kept, tool=tool, pictures=pictures)
        )


class Seat(Protocol):
    async def hear(self, case: Case) -> None:
        """Returns once the case is closed."""


class Panel(Protocol):
    """The judges of one trial."""

    @property
    def has_adversary(self) -> bool: ...

    @property
    def is_external(self) -> bool: ...

    def sitting(self) -> AbstractContextManager[Seat]:
        """For one criterion, with its part of the money."""
