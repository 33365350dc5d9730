"""The soak's model provider. It plays each trial's part, fails where it was told to, and keeps its own accounts."""

import asyncio
import base64
import contextlib
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import Any

from aiohttp import web
from soak_trials import CANVAS, Trial

from orchestrator import locations
from tests.support.wires import Asked, ResponsesWire

FAULTS = ("provider 429", "provider 5xx", "provider cut stream", "provider hang")
OUTPUT_TOKENS = 100
_WIRE = ResponsesWire()


class Provider:
    def __init__(self, trials: Sequence[Trial], hits: Counter[str]) -> None:
        self._trials, self._hits = {trial.id: trial for trial in trials}, hits
        self._due: dict[str, list[str | None]] = {}
        """What a trial's next requests meet."""
        self._number = 1000
        calls = locations.find("task", CANVAS) / "hidden/samples/exact/files/calls.jsonl"
        self._canvas = [(call["tool"], call["arguments"]) for call in map(json.loads, calls.read_text().splitlines())]
        self.billed = defaultdict[str, list[int]](list)
        """By trial, the input tokens of each whole reply. No two replies have the same count."""
        self.broken = Counter[str]()
        """By trial, the replies that were begun and never ended."""
        self.asked_again = set[str]()
        """Trials that called when they had a submission."""

    def deal_faults(self, trials: Sequence[Trial], chance: random.Random) -> None:
        """Some runs of faults end within the gateway's retries, and some outlast them."""
        for index, trial in enumerate(chance.sample(trials, max(2 * len(FAULTS), len(trials) // 12))):
            fault = FAULTS[index % len(FAULTS)]
            well = 0 if trial.harness == "shell" else chance.randint(0, 1)
            self._due[trial.id] = [
                *[None] * well,
                *[fault] * chance.choice((1, 1, 3) if "hang" in fault else (1, 2, 4)),
            ]

    def _answer(self, trial: Trial, asked: Any) -> str | tuple[str, dict[str, Any]]:
        if trial.kind == "pattern":
            [question] = re.findall(r"ask-(q\d)", "".join(asked.texts))
            return json.dumps({"answer": "80%" if trial.known[question] else "100%"})
        if trial.harness == "shell":
            return f"RUN:{base64.b64encode(trial.command.encode()).decode()}:"
        tool, key = ("exec_command", "cmd") if trial.harness == "codex" else ("shell", "command")
        calls = self._canvas if trial.kind == "canvas" else [(tool, {key: trial.command})]
        return calls[asked.turns] if asked.turns < len(calls) else "Done."

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        body = await request.json()
        _WIRE.read(asked := Asked(_WIRE.name, body["model"]), body)
        task = re.findall(r"soak-[a-z]+-\d+", "".join(asked.texts))[0]
        trial = self._trials[f"{task}+{asked.model}+1"]
        if (trial.bundle / "stages" / "collect.json").exists():
            self.asked_again.add(trial.id)
        number = self._number = self._number + 1
        if fault := (self._due.get(trial.id) or [None]).pop(0):
            self._hits[fault] += 1
        if fault in FAULTS[:2]:
            status = 429 if fault == FAULTS[0] else (500, 502, 503)[number % 3]
            return web.json_response(_WIRE.error(status), status=status, headers={"retry-after": "0.2"})
        reply = _WIRE.whole(asked, self._answer(trial, asked), number)
        reply["usage"] |= {"input_tokens": number, "output_tokens": OUTPUT_TOKENS}
        events, response = _WIRE.stream(asked, reply), web.StreamResponse(headers={"content-type": "text/event-stream"})
        if fault:
            self.broken[trial.id] += 1
        else:
            self.billed[trial.id].append(number)
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            await response.write("".join(events[: number % len(events)] if fault else events).encode())
        if fault == FAULTS[3]:
            await asyncio.Event().wait()
        if fault and number % 2 and request.transport:
            request.transport.abort()
        return response

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator[str]:
        app = web.Application(client_max_size=64 << 20)
        app.router.add_post("/v1/responses", self._handle)
        runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        finally:
            await runner.cleanup()
