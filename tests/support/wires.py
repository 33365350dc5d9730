"""A model provider on loopback that demands a key and speaks every protocol. It shares no code with the gateway."""

import contextlib
import inspect
import itertools
import json
import re
from dataclasses import dataclass, field

from aiohttp import web

KEY = "made-up-key-7be20c5d94a1f3860e"
# Every reply's usage. Input includes cached, and output includes reasoning.
INPUT, CACHED, OUTPUT, REASONING = 1000, 400, 100, 30

Answer = str | tuple[str, dict] | int
"""Prose, a tool's name with its arguments, or an HTTP error status."""


@dataclass
class Asked:
    protocol: str
    model: str
    system: str = ""
    texts: list[str] = field(default_factory=list)
    images: int = 0
    tools: list[str] = field(default_factory=list)
    turns: int = 0
    streamed: bool = False
    body: dict = field(default_factory=dict, repr=False)

    def take(self, role, content):
        """Notes a message whose content is a string, or parts in any of the protocols' shapes."""
        parts = [{"text": content}] if isinstance(content, str) else content or []
        texts = [part["text"] for part in parts if "text" in part]
        self.images += sum(map(_is_image, parts))
        if role in ("system", "developer"):
            self.system = "\n".join(filter(None, [self.system, *texts]))
        elif role == "user":
            self.texts += texts
        elif role == "tool":
            self.texts.append("\n".join(texts))
            self.turns += 1


def _either(holder, camel):
    return holder.get(camel) or holder.get(re.sub("[A-Z]", lambda found: f"_{found[0].lower()}", camel))


def _is_image(part):
    inline = _either(_either(part, "inlineData") or {}, "mimeType") or ""
    return part.get("type") in ("image", "image_url", "input_image") or inline.startswith("image/")


def _halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def _named(events):
    return [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]


class ResponsesWire:
    name, path = "openai-responses", "/v1/responses"
    key = ("authorization", f"Bearer {KEY}")

    def read(self, asked, body):
        asked.take("system", body.get("instructions"))
        asked.tools = [tool.get("name") for tool in body.get("tools") or []]
        items = body.get("input", [])
        for item in [{"role": "user", "content": items}] if isinstance(items, str) else items:
            if item.get("type", "").endswith("_call_output"):
                asked.take("tool", item["output"])
            elif "role" in item:
                asked.take(item["role"], item.get("content"))

    def error(self, status):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        code = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}.get(status)
        return {"error": {"message": f"Scripted {status}", "type": kind, "param": None, "code": code}}

    def whole(self, asked, answer, number):
        if isinstance(answer, str):
            content = [{"type": "output_text", "text": answer, "annotations": []}]
            item = {"type": "message", "role": "assistant", "content": content}
        else:
            item = {"type": "function_call", "call_id": f"call_{number}", "name": answer[0]}
            item["arguments"] = json.dumps(answer[1])
        return {
            "id": f"resp_{number}",
            "object": "response",
            "created_at": 1_700_000_000,
            "model": asked.model,
            "status": "completed",
            "output": [item | {"id": f"item_{number}", "status": "completed"}],
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "usage": {
                "input_tokens": INPUT,
                "input_tokens_details": {"cached_tokens": CACHED},
                "output_tokens": OUTPUT,
                "output_tokens_details": {"reasoning_tokens": REASONING},
                "total_tokens": INPUT + OUTPUT,
            },
        }

    def stream(self, asked, reply):
        [item] = reply["output"]
        at = {"item_id": item["id"], "output_index": 0}
        if item["type"] == "message":
            [part], empty, at = item["content"], {"content": []}, at | {"content_index": 0}
            middle = [{"type": "response.content_part.added", "part": part | {"text": ""}}]
            middle += [{"type": "response.output_text.delta", "delta": half} for half in _halves(part["text"])]
        else:
            empty = {"arguments": ""}
            middle = [
                {"type": "response.function_call_arguments.delta", "delta": half} for half in _halves(item["arguments"])
            ]
        events = [
            {"type": "response.created", "response": reply | {"status": "in_progress", "output": [], "usage": None}},
            {"type": "response.output_item.added", "output_index": 0, "item": item | empty},
            *(event | at for event in middle),
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": reply},
        ]
        return _named(event | {"sequence_number": number} for number, event in enumerate(events))


class ChatWire:
    name, path = "openai-chat", "/v1/chat/completions"
    key, error = ResponsesWire.key, ResponsesWire.error

    def read(self, asked, body):
        asked.tools = [tool[tool["type"]]["name"] for tool in body.get("tools") or []]
        for message in body["messages"]:
            asked.take(message["role"], message.get("content"))

    def whole(self, asked, answer, number):
        if isinstance(answer, str):
            message, reason = {"content": answer}, "stop"
        else:
            function = {"name": answer[0], "arguments": json.dumps(answer[1])}
            call = {"id": f"call_{number}", "type": "function", "function": function}
            message, reason = {"content": None, "tool_calls": [call]}, "tool_calls"
        return {
            "id": f"chatcmpl-{number}",
            "object": "chat.completion",
            "created": 1_700_000_000,
            "model": asked.model,
            "choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": reason}],
            "usage": {
                "prompt_tokens": INPUT,
                "prompt_tokens_details": {"cached_tokens": CACHED},
                "completion_tokens": OUTPUT,
                "completion_tokens_details": {"reasoning_tokens": REASONING},
                "total_tokens": INPUT + OUTPUT,
            },
        }

    def stream(self, asked, reply):
        [choice] = reply["choices"]
        deltas = [{"role": "assistant"}]
        for call in choice["message"].get("tool_calls", []):
            deltas.append({"tool_calls": [call | {"index": 0, "function": call["function"] | {"arguments": ""}}]})
            for half in _halves(call["function"]["arguments"]):
                deltas.append({"tool_calls": [{"index": 0, "function": {"arguments": half}}]})
        deltas += [{"content": half} for half in _halves(choice["message"]["content"] or "") if half]
        choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
        choices.append({"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]})
        head = reply | {"object": "chat.completion.chunk"}
        chunks = [head | {"choices": [one], "usage": None} for one in choices]
        if (asked.body.get("stream_options") or {}).get("include_usage"):
            chunks.append(head | {"choices": []})
        return [f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"]]


class MessagesWire:
    name, path = "anthropic-messages", "/v1/messages(?P<count>/count_tokens)?"
    key = ("x-api-key", KEY)

    def read(self, asked, body):
        asked.take("system", body.get("system"))
        asked.tools = [tool["name"] for tool in body.get("tools") or []]
        for message in body["messages"]:
            content = message["content"]
            for block in [{"text": content}] if isinstance(content, str) else content:
                if block.get("type") == "tool_result":
                    asked.take("tool", block.get("content"))
                else:
                    asked.take(message["role"], [block])

    def error(self, status):
        kinds = {401: "authentication", 402: "billing", 403: "permission", 404: "not_found", 429: "rate_limit"}
        kind = (kinds | {529: "overloaded"}).get(status, "api" if status >= 500 else "invalid_request")
        return {"type": "error", "error": {"type": f"{kind}_error", "message": f"Scripted {status}"}}

    def count(self):
        return {"input_tokens": INPUT}

    def whole(self, asked, answer, number):
        if isinstance(answer, str):
            block = {"type": "text", "text": answer}
        else:
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": answer[0], "input": answer[1]}
        return {
            "id": f"msg_{number}",
            "type": "message",
            "role": "assistant",
            "model": asked.model,
            "content": [block],
            "stop_reason": "end_turn" if isinstance(answer, str) else "tool_use",
            "stop_sequence": None,
            "usage": {
                "input_tokens": INPUT - CACHED,
                "cache_read_input_tokens": CACHED,
                "cache_creation_input_tokens": 0,
                "output_tokens": OUTPUT,
                "output_tokens_details": {"thinking_tokens": REASONING},
                "service_tier": "standard",
            },
        }

    def stream(self, asked, reply):
        [block] = reply["content"]
        if block["type"] == "text":
            empty, deltas = {"text": ""}, [{"type": "text_delta", "text": half} for half in _halves(block["text"])]
        else:
            halves = _halves(json.dumps(block["input"]))
            empty, deltas = {"input": {}}, [{"type": "input_json_delta", "partial_json": half} for half in halves]
        first = reply["usage"] | {"output_tokens": 1, "output_tokens_details": None}
        last = {key: reply["usage"][key] for key in ("output_tokens", "output_tokens_details")}
        return _named(
            [
                {"type": "message_start", "message": reply | {"content": [], "stop_reason": None, "usage": first}},
                {"type": "content_block_start", "index": 0, "content_block": block | empty},
                {"type": "ping"},
                *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
                {"type": "content_block_stop", "index": 0},
                {"type": "message_delta", "delta": {"stop_reason": reply["stop_reason"]}, "usage": last},
                {"type": "message_stop"},
            ]
        )


class GeminiWire:
    name = "gemini"
    path = (
        "/v1(beta)?/models/(?P<model>[^/:]+):(generateContent|(?P<stream>streamGenerateContent)|(?P<count>countTokens))"
    )
    key = ("x-goog-api-key", KEY)

    def read(self, asked, body):
        asked.take("system", (_either(body, "systemInstruction") or {}).get("parts"))
        declared = [_either(tool, "functionDeclarations") or [] for tool in body.get("tools") or []]
        asked.tools = [function["name"] for functions in declared for function in functions]
        for content in body["contents"]:
            for part in content["parts"]:
                if result := _either(part, "functionResponse"):
                    # A result must be an object here, so clients wrap plain text in one.
                    values = list(result["response"].values())
                    is_wrapped = len(values) == 1 and isinstance(values[0], str)
                    text = values[0] if is_wrapped else json.dumps(result["response"], ensure_ascii=False)
                    asked.take("tool", [{"text": text}, *result.get("parts", [])])
                else:
                    asked.take(content.get("role", "user"), [part])

    def error(self, status):
        names = {403: "PERMISSION_DENIED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE"}
        name = (names | {401: "UNAUTHENTICATED"}).get(status, "INTERNAL" if status >= 500 else "INVALID_ARGUMENT")
        return {"error": {"code": status, "message": f"Scripted {status}", "status": name}}

    def count(self):
        return {"totalTokens": INPUT}

    def whole(self, asked, answer, number):
        part = {"text": answer} if isinstance(answer, str) else {"functionCall": {"name": answer[0], "args": answer[1]}}
        return {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}],
            "modelVersion": asked.model,
            "responseId": f"reply-{number}",
            "usageMetadata": {
                "promptTokenCount": INPUT,
                "cachedContentTokenCount": CACHED,
                "candidatesTokenCount": OUTPUT - REASONING,
                "thoughtsTokenCount": REASONING,
                "totalTokenCount": INPUT + OUTPUT,
            },
        }

    def stream(self, asked, reply):
        [candidate] = reply["candidates"]
        [part] = candidate["content"]["parts"]
        parts = [{"text": half} for half in _halves(part["text"])] if "text" in part else [part, {"text": ""}]
        first, last = ({"content": {"role": "model", "parts": [one]}} for one in parts)
        chunks = [
            reply | {"candidates": [first], "usageMetadata": {"promptTokenCount": INPUT, "totalTokenCount": INPUT}},
            reply | {"candidates": [candidate | last]},
        ]
        return [f"data: {json.dumps(chunk)}\r\n\r\n" for chunk in chunks]


WIRES = {wire.name: wire for wire in (ResponsesWire(), ChatWire(), MessagesWire(), GeminiWire())}


def _wrong_key(wire):
    if wire.name != "gemini":
        return web.json_response(wire.error(401), status=401)
    details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}]
    return web.json_response({"error": wire.error(400)["error"] | {"details": details}}, status=400)


class WireProvider:
    def __init__(self, answer):
        """`answer` takes an Asked, and returns or awaits an Answer. An aiohttp response is sent as it is."""
        self.answer = answer
        self.asked = []
        self.requests = []
        """The path, headers and body of every request, with those that count tokens or lack the key."""
        self._numbers = itertools.count(1)

    @property
    def environment(self):
        return {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "ANTHROPIC_BASE_URL": self.url,
            "GOOGLE_GEMINI_BASE_URL": self.url,
            **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"), KEY),
        }

    async def _handle(self, request):
        raw = await request.read()
        self.requests.append((request.path_qs, request.headers, raw))
        for wire in WIRES.values():
            if found := re.fullmatch(wire.path, request.path):
                return await self._reply(request, wire, found.groupdict(), json.loads(raw))
        raise web.HTTPNotFound

    async def _reply(self, request, wire, route, body):
        if request.headers.get(wire.key[0]) != wire.key[1]:
            return _wrong_key(wire)
        if route.get("count"):
            return web.json_response(wire.count())
        streamed = bool(route.get("stream") or body.get("stream"))
        asked = Asked(wire.name, route.get("model") or body["model"], streamed=streamed, body=body)
        wire.read(asked, body)
        self.asked.append(asked)
        answer = self.answer(asked)
        if inspect.isawaitable(answer):
            answer = await answer
        if isinstance(answer, web.StreamResponse):
            return answer
        if isinstance(answer, int):
            return web.json_response(wire.error(answer), status=answer, headers={"retry-after": "0.001"})
        reply = wire.whole(asked, answer, next(self._numbers))
        if not streamed:
            return web.json_response(reply)
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        for event in wire.stream(asked, reply):
            await response.write(event.encode())
        return response

    @contextlib.asynccontextmanager
    async def serving(self):
        app = web.Application(client_max_size=64 << 20)
        app.router.add_post("/{path:.*}", self._handle)
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        try:
            yield self
        finally:
            await runner.cleanup()
