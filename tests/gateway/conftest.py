import asyncio
import contextlib

import aiohttp
import pytest

from orchestrator.gateway.meter import Allowance
from orchestrator.gateway.providers import PROTOCOLS, find_provider
from orchestrator.gateway.rehearsal import StandIn
from orchestrator.gateway.server import Gateway
from orchestrator.gateway.upstream import HttpUpstream
from orchestrator.settings import Settings
from tests.gateway.clients import MODELS, Line


@pytest.fixture
def connect(wires, tmp_path):
    """Opens a gateway in front of the loopback provider, or of a stand-in that plays `script`."""

    @contextlib.asynccontextmanager
    async def opened(protocol, script=None, usd=5, **options):
        wire, (name, model) = PROTOCOLS[protocol], MODELS[protocol]
        provider = find_provider(name, Settings(format=1, providers={name: {"attempts": 2}}))
        async with aiohttp.ClientSession() as session:
            upstream = StandIn(wire, script) if script else HttpUpstream(provider, wire, session)
            gateway = Gateway(wire, upstream, model, Allowance(usd, 50), tmp_path / "calls.jsonl", **options)
            async with (
                await asyncio.get_running_loop().create_server(gateway.server, "127.0.0.1", 0) as server,
                gateway.serving(),
            ):
                yield Line(gateway, session, f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")

    return opened
