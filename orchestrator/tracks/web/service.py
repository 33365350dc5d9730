"""The host's side of the agent's `app` command."""

import asyncio
import json

from orchestrator.capped import last_lines
from orchestrator.grading.app import AppFailed
from orchestrator.sandbox.tunnel import Pipe
from orchestrator.tracks.web.server import Server

SOCKET = "orchestrate-app"
USAGE = """usage: app COMMAND
  build   build the app as grading will
  start   start it in the background, or restart it
  stop    stop it
  logs    show what it has printed
"""
_MAX_REQUEST_BYTES = 4096


class AppService:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._one_at_a_time = asyncio.Lock()

    async def __call__(self, client: Pipe) -> None:
        request = b""
        while not request.endswith(b"\n") and len(request) < _MAX_REQUEST_BYTES and (data := await client.read()):
            request += data
        try:
            arguments = json.loads(request)
        except (ValueError, RecursionError):
            arguments = None
        try:
            async with self._one_at_a_time:
                output, code = await self._do(arguments)
        except AppFailed as error:
            output, code = f"{last_lines(error.log, 200)}\nThe app {error}.\n", 1
        await client.write(json.dumps({"output": output, "exit": code}).encode())
        client.end()

    async def _do(self, arguments: object) -> tuple[str, int]:
        match arguments:
            case ["build"]:
                log = await self._server.build()
                return f"{last_lines(log, 200)}\nBuilt.\n" if log else "This app has no build step.\n", 0
            case ["start"]:
                await self._server.start()
                return f"Running at http://localhost:{next(iter(self._server.ports))}\n", 0
            case ["stop"]:
                await self._server.stop()
                return "Stopped.\n", 0
            case ["logs"]:
                return last_lines(self._server.logs(), 500) + "\n", 0
        return USAGE, 0 if arguments in (["--help"], ["-h"], ["help"]) else 2
