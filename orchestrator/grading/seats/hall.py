"""The open seat: cases wait here until someone outside takes them, from a shell or over MCP."""

import asyncio
import base64
import contextlib
import fcntl
import itertools
import json
import math
import secrets
import shutil
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from orchestrator.errors import BadInput
from orchestrator.formats import Model, parse_json
from orchestrator.gateway.schemas import schema_of
from orchestrator.grading.seats.address import pictures_folder, socket_of
from orchestrator.grading.seats.case import Case, Message, Role
from orchestrator.grading.seats.shell import arguments_from

_MAX_REQUEST_BYTES = 1 << 20
# A case left alone for this long goes to the next who asks.
_ABANDONED_SECONDS = 900
_WITHDRAWN = Message("This case was withdrawn, and is closed. It may be put up again.", is_error=True)

Job = Callable[[], Awaitable[Message]]


class Request(Model):
    do: Literal["status", "next", "brief", "call"]
    role: Role = "evaluator"
    wait: float = Field(0, ge=0)
    ticket: str = ""
    tool: str = ""
    arguments: dict[str, Any] | None = None
    words: tuple[str, ...] = ()
    text: str | None = None


@dataclass
class _Posting:
    case: Case
    jobs: asyncio.Queue[tuple[Job, asyncio.Future[Message]]] = field(default_factory=asyncio.Queue)
    is_taken: bool = False
    free_at: float = 0
    brief: Message | None = None

    async def do(self, job: Job) -> Message:
        answer: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self.jobs.put_nowait((job, answer))
        self.free_at = math.inf
        try:
            return await answer
        finally:
            self.free_at = time.monotonic() + _ABANDONED_SECONDS

    async def open(self) -> Message:
        self.brief = self.brief or await self.case.open()
        return self.brief


class Hall:
    def __init__(self, name: str) -> None:
        self.name = name
        self._postings: dict[str, _Posting] = {}
        self._clients: set[asyncio.Task[Any]] = set()
        self._is_closing = False

    @classmethod
    @contextlib.asynccontextmanager
    async def opened(cls, wanted: str | None) -> AsyncIterator["Hall"]:
        for name in [wanted] if wanted else (f"seat-{number}" for number in itertools.count(1)):
            path = socket_of(name)
            with path.with_suffix(".lock").open("w") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                hall = cls(name)
                server = await asyncio.start_unix_server(hall._serve, path, limit=_MAX_REQUEST_BYTES)
                try:
                    yield hall
                finally:
                    hall._is_closing = True
                    server.close()
                    path.unlink(missing_ok=True)
                    if hall._clients:
                        await asyncio.wait(hall._clients, timeout=2)
                    shutil.rmtree(pictures_folder(name), ignore_errors=True)
                return
        raise BadInput(f"--seat: another run has the seat {wanted}. Choose another name.")

    async def hear(self, case: Case) -> None:
        """Tools run in this task and not in a client's, so that a fault reaches the trial and a hang-up does not."""
        ticket, posting = f"{self.name}.{secrets.token_hex(3)}", _Posting(case)
        self._postings[ticket] = posting
        pending: list[asyncio.Future[Message]] = []
        try:
            while not case.is_closed:
                job, answer = await posting.jobs.get()
                pending = [answer]
                message = await job()
                if not answer.done():
                    answer.set_result(message)
        finally:
            del self._postings[ticket]
            pending += [posting.jobs.get_nowait()[1] for _ in range(posting.jobs.qsize())]
            case.is_closed = True
            for answer in pending:
                if not answer.done():
                    answer.set_result(_WITHDRAWN)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.current_task()
        assert task
        self._clients.add(task)
        with contextlib.suppress(ConnectionError), contextlib.closing(writer):
            try:
                reply = await self._reply(parse_json(await reader.readline(), Request, "The request"), reader)
            except (BadInput, ValueError) as error:
                reply = {"text": str(error), "is_error": True}
            if reply:
                writer.write(json.dumps(reply).encode() + b"\n")
                await writer.drain()
        self._clients.discard(task)

    async def _reply(self, request: Request, client: asyncio.StreamReader) -> dict[str, Any] | None:
        if request.do == "status":
            cases = [
                {"role": one.case.role, "criterion": one.case.criterion.id, "ticket": ticket if one.is_taken else None}
                for ticket, one in self._postings.items()
            ]
            return {"seat": self.name, "cases": cases}
        ticket = await self._take(request, client) if request.do == "next" else request.ticket
        if ticket is None:
            return None if self._is_closing else {"text": f"No case waits for the {request.role} now.", "ticket": None}
        if not (posting := self._postings.get(ticket)) or not posting.is_taken:
            return {"text": f"No open case has the ticket {ticket}. Take the next.", "is_error": True, "closed": True}
        case = posting.case
        if request.do == "call":
            tool = next((tool for tool in case.tools if tool.name == request.tool), None)
            if tool is None:
                raise BadInput(f"There is no tool {request.tool!r}. Use {', '.join(one.name for one in case.tools)}.")
            given = (
                arguments_from(tool, request.words, request.text) if request.arguments is None else request.arguments
            )
            return _as_json(await posting.do(lambda: case.call(request.tool, given, is_patient=True)), ticket, case)
        tools = [
            {"name": tool.name, "description": tool.description, "arguments": schema_of(tool.arguments)}
            for tool in case.tools
        ]
        return _as_json(await posting.do(posting.open), ticket, case) | {
            "instructions": case.instructions,
            "tools": tools,
        }

    async def _take(self, request: Request, client: asyncio.StreamReader) -> str | None:
        deadline = time.monotonic() + request.wait
        while not (client.at_eof() or self._is_closing):
            for ticket, posting in self._postings.items():
                if posting.case.role == request.role and posting.free_at <= time.monotonic():
                    posting.is_taken = True
                    return ticket
            if time.monotonic() >= deadline:
                break
            await asyncio.sleep(0.1)
        return None


def _as_json(message: Message, ticket: str, case: Case) -> dict[str, Any]:
    pictures = [{"media_type": one.media_type, "data": base64.b64encode(one.data).decode()} for one in message.pictures]
    about = {"ticket": ticket, "role": case.role, "closed": case.is_closed}
    return about | {"text": message.text, "is_error": message.is_error, "pictures": pictures}
