"""A model provider on loopback that demands a key. Its replies are scripted, one for each request."""

import asyncio
import contextlib
import json

from aiohttp import web

KEY = "sk-test-made-up-4c1d9e0b7a52f6e83d"
MODEL = "openai:gpt-5.5"
USAGE = {
    "input_tokens": 1000,
    "input_tokens_details": {"cached_tokens": 400},
    "output_tokens": 100,
    "output_tokens_details": {"reasoning_tokens": 30},
    "total_tokens": 1100,
}
# At gpt-5.5's $5, $0.50 and $30 for a million input, cached and output tokens.
USD_A_CALL = (600 * 5 + 400 * 0.5 + 100 * 30) / 1e6


def event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()


def events(model, item=None):
    item = item or {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    return [
        event("response.created", response={"id": "resp_1", "model": model}),
        event("response.output_item.done", output_index=0, item=item),
        event("response.completed", response={"id": "resp_1", "model": model, "output": [item], "usage": USAGE}),
    ]


def stream(*, item=None, model=None, chunks=None, cut=False, gate=None):
    """`gate` is an event that the reply waits for after its first chunk."""

    async def reply(request, body):
        response = web.StreamResponse(headers={"content-type": "text/event-stream", "x-request-id": "req_1"})
        await response.prepare(request)
        for chunk in chunks or events(model or body["model"], item):
            await response.write(chunk)
            if gate:
                await gate.wait()
        if cut:
            request.transport.close()
        return response

    return reply


def runs(command):
    call = {
        "type": "function_call",
        "call_id": "call_1",
        "name": "exec_command",
        "arguments": json.dumps({"cmd": command}),
    }
    return stream(item=call)


def status(code, /, message="no", headers=None, **error):
    async def reply(request, body):
        return web.json_response({"error": {"message": message, **error}}, status=code, headers=headers)

    return reply


async def silence(request, body):
    await asyncio.Event().wait()


class FakeProvider:
    def __init__(self):
        self.replies = [stream()]
        """The last is repeated."""
        self.requests = []

    async def _handle(self, request):
        raw = await request.read()
        self.requests.append((request.path_qs, request.headers, raw))
        if request.headers.get("authorization") != f"Bearer {KEY}":
            return await status(401, f"Incorrect API key provided: {request.headers.get('authorization')}")(request, {})
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return await reply(request, json.loads(raw))

    @contextlib.asynccontextmanager
    async def serving(self):
        app = web.Application(client_max_size=64 << 20)
        app.router.add_route("*", "/{path:.*}", self._handle)
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        try:
            yield self
        finally:
            await runner.cleanup()
