"""OpenAI's Responses protocol."""

import json
import uuid
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from orchestrator.gateway.calls import Tokens
from orchestrator.gateway.protocol import Json, Reading, ToolCall

# Tools that run in the sandbox. Any other kind runs at the provider, where our network rules do not reach.
_LOCAL_TOOLS = ("function", "custom", "namespace", "local_shell", "shell", "apply_patch", "tool_search")
# Parts of the error codes that mean the request was at fault, such as invalid_prompt and image_too_large.
_REQUEST_ERRORS = ("invalid", "context_length", "image", "policy", "content_filter", "unsupported")


def _objects(value: Any) -> Iterator[Json]:
    return (item for item in value if isinstance(item, dict)) if isinstance(value, list) else iter(())


def _part(value: Any, key: str) -> Json:
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, dict) else {}


def _hosted_tool(holder: Json) -> str | None:
    for tool in _objects(holder.get("tools")):
        if tool.get("type") not in _LOCAL_TOOLS or _part(tool, "environment").get("type", "local") != "local":
            return str(tool.get("type"))
        if inner := _hosted_tool(tool):
            return inner
    return None


def _fetches(item: Json) -> bool:
    parts = [item, _part(item, "output"), *_objects(item.get("content")), *_objects(item.get("output"))]
    addresses = [part[key] for part in parts for key in ("image_url", "file_url") if part.get(key)]
    return any(not str(address).startswith("data:") for address in addresses)


class Responses:
    name = "openai-responses"
    key_header = "authorization"
    key_prefix = "Bearer "
    private_headers = frozenset({"openai-organization", "openai-project"})

    def upstream_path(self, path: str) -> str | None:
        return path.removeprefix("/v1") if path in ("/v1/responses", "/v1/responses/compact") else None

    def model(self, path: str, request: Json) -> str | None:
        return request["model"] if isinstance(request.get("model"), str) else None

    def objection(self, request: Json) -> str | None:
        items = list(_objects(request.get("input")))
        if tool := next(filter(None, map(_hosted_tool, [request, *items])), None):
            return f"The provider-hosted tool {tool[:60]} is not allowed: this trial has no network."
        if any(word in str(request.get("model")) for word in ("-search", "deep-research")):
            return "A model that searches the web is not allowed: this trial has no network."
        if any(map(_fetches, items)):
            return "The provider may not fetch an address: this trial has no network. Send a data: URL."
        if request.get("prompt"):
            return "A stored prompt is not allowed, because it can bring hosted tools."
        if request.get("background"):
            return "A background response is not allowed, because it cannot be metered."
        return None

    def read(self, event: Json, reading: Reading) -> None:
        kind = event.get("type")
        response = _part(event, "response") if kind else event
        if isinstance(response.get("model"), str):
            reading.model = response["model"]
        if usage := _part(response, "usage"):
            try:
                reading.tokens = Tokens(
                    input=usage["input_tokens"],
                    cached=_part(usage, "input_tokens_details").get("cached_tokens") or 0,
                    output=usage["output_tokens"],
                    reasoning=_part(usage, "output_tokens_details").get("reasoning_tokens") or 0,
                    cache_written=_part(usage, "input_tokens_details").get("cache_write_tokens") or 0,
                    tier=response.get("service_tier"),
                )
            except (KeyError, ValidationError):
                reading.tokens = None
        if kind in ("response.failed", "error") or response.get("error"):
            error = _part(response, "error") or _part(event, "error") or event
            code = str(error.get("code") or error.get("type"))
            reading.ended = "refused" if any(part in code for part in _REQUEST_ERRORS) else "failed"
            reading.detail = f"{code}: {error.get('message')}"
        elif kind in ("response.completed", "response.incomplete") or (not kind and "output" in event):
            reading.ended = "completed"

    def error(self, message: str) -> Json:
        return {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": "orchestrate"}}

    def turns_taken(self, request: Json) -> int:
        return sum(str(item.get("type")).endswith("_call_output") for item in _objects(request.get("input")))

    def stand_in(self, request: Json, turn: ToolCall | str) -> tuple[str, bytes]:
        key = uuid.uuid4().hex
        item: Json
        if isinstance(turn, str):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": turn}]}
        elif isinstance(turn.arguments, str):
            item = {"type": "custom_tool_call", "call_id": f"call_{key}", "name": turn.tool, "input": turn.arguments}
        else:
            arguments = json.dumps(turn.arguments)
            item = {"type": "function_call", "call_id": f"call_{key}", "name": turn.tool, "arguments": arguments}
        item |= {"id": f"item_{key}", "status": "completed"}
        begun = {"id": f"resp_{key}", "object": "response", "model": request.get("model"), "status": "in_progress"}
        usage = {"input_tokens": 0, "output_tokens": 0, "total_tokens": 0}
        response = begun | {"status": "completed", "output": [item], "usage": usage}
        if not request.get("stream"):
            return "application/json", json.dumps(response).encode()
        events: list[Json] = [
            {"type": "response.created", "response": begun},
            {"type": "response.output_item.added", "output_index": 0, "item": item},
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": response},
        ]
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return "text/event-stream", stream.encode()
