"""A gateway in front of the scripted provider, and a client that holds its token."""

import asyncio
import contextlib
import json

import aiohttp

from orchestrator.gateway.meter import Allowance
from orchestrator.gateway.providers import PROTOCOLS, find_provider
from orchestrator.gateway.server import Gateway
from orchestrator.gateway.upstream import HttpUpstream
from orchestrator.settings import Settings

REQUEST = {"model": "gpt-5.5", "stream": True, "input": "Hello"}
AT_ONCE = {"retry-after": "0.001"}


class Door:
    def __init__(self, gateway, session, url):
        self.gateway, self.meter, self.session, self.url = gateway, gateway.meter, session, url

    def open(self, body=REQUEST, path="/v1/responses", method="POST", headers=None):
        headers = {"authorization": f"Bearer {self.gateway.token}", **(headers or {})}
        data = body if isinstance(body, bytes) else json.dumps(body)
        return self.session.request(method, self.url + path, data=data, headers=headers)

    async def call(self, *arguments, **options):
        async with self.open(*arguments, **options) as response:
            return response.status, await response.read()


@contextlib.asynccontextmanager
async def open_door(folder, usd=5, requests=50, tokens=None, model="gpt-5.5", helpers=(), **settings):
    chosen = find_provider("openai", Settings(format=1, providers={"openai": {"attempts": 3, **settings}}))
    protocol = PROTOCOLS["openai-responses"]
    async with aiohttp.ClientSession() as session:
        upstream = HttpUpstream(chosen, protocol, session)
        gateway = Gateway(
            protocol, upstream, model, Allowance(usd, requests, tokens), folder / "calls.jsonl", helpers=helpers
        )
        async with (
            await asyncio.get_running_loop().create_server(gateway.server, "127.0.0.1", 0) as server,
            gateway.serving(),
        ):
            yield Door(gateway, session, f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
