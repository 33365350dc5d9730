"""What the gateway must know about a provider's wire protocol."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from orchestrator.gateway.calls import Tokens

Json = dict[str, Any]


@dataclass
class Reading:
    """What a reply has said about itself so far."""

    model: str | None = None
    tokens: Tokens | None = None
    ended: Literal["completed", "refused", "failed"] | None = None
    detail: str | None = None


@dataclass(frozen=True)
class ToolCall:
    tool: str
    arguments: Json | str
    """Text for a tool that takes free text."""


class WireProtocol(Protocol):
    name: str
    key_header: str
    key_prefix: str
    private_headers: frozenset[str]
    """Headers that choose an account. Only the host may set them."""

    def upstream_path(self, path: str) -> str | None:
        """Where a model route is under the provider's address. None for any other route."""

    def model(self, path: str, request: Json) -> str | None: ...

    def objection(self, request: Json) -> str | None:
        """Why the request would reach past the sandbox or escape metering, if it would."""

    def read(self, event: Json, reading: Reading) -> None:
        """Takes in one streamed event, or a whole reply."""

    def error(self, message: str) -> Json: ...

    def turns_taken(self, request: Json) -> int:
        """How many tool calls the conversation has answered."""

    def stand_in(self, request: Json, turn: ToolCall | str) -> tuple[str, bytes]:
        """The content type and body of a reply that makes this tool call, or says this text."""


def token_of(protocol: WireProtocol, headers: Mapping[str, str]) -> str:
    return headers.get(protocol.key_header, "").removeprefix(protocol.key_prefix)
