"""The stand-in for a model. It plays a fixed list of turns and costs nothing."""

import contextlib
from collections.abc import AsyncIterator, Sequence

from orchestrator.gateway.calls import Tokens
from orchestrator.gateway.protocol import ToolCall, WireProtocol
from orchestrator.gateway.upstream import OnWait, Reply, Request

Script = Sequence[ToolCall | str]
"""Tool calls, then a closing text."""


class StandIn:
    def __init__(self, protocol: WireProtocol, script: Script) -> None:
        self._protocol, self._script = protocol, script

    def cost(self, model: str, tokens: Tokens) -> float:
        return 0

    @contextlib.asynccontextmanager
    async def send(self, request: Request, on_wait: OnWait) -> AsyncIterator[Reply]:
        turn = self._script[min(self._protocol.turns_taken(request.json), len(self._script) - 1)]
        # A harness's side call, such as for a title, offers no tools.
        if isinstance(turn, ToolCall) and not request.json.get("tools"):
            turn = "This is a rehearsal."
        content_type, body = self._protocol.stand_in(request.route, request.json, turn)

        async def chunks() -> AsyncIterator[bytes]:
            yield body

        yield Reply({"content-type": content_type}, chunks())
