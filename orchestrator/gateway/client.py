"""Our own way to call a model: pydantic-ai, through a gateway like any agent."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import httpx2
from pydantic_ai.exceptions import AgentRunError
from pydantic_ai.models import Model

from orchestrator.gateway.sdks import model_for
from orchestrator.gateway.server import Gateway
from orchestrator.sandbox.scratch import scratch_folder

# The gateway retries, and gives up on a silent provider, so the client need only outwait it.
PATIENCE_SECONDS = 3600
# A reply of the wrong shape comes out of the SDKs as any of the built-in ones.
CALL_ERRORS = (
    AgentRunError,
    httpx2.HTTPError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    AssertionError,
    RecursionError,
)


@contextlib.asynccontextmanager
async def connected(gateway: Gateway) -> AsyncIterator[Model]:
    with scratch_folder() as folder:
        socket = f"{folder}/gateway"
        server = await asyncio.get_running_loop().create_unix_server(gateway.server, socket)
        transport = httpx2.AsyncHTTPTransport(uds=socket, verify=False)
        with contextlib.closing(server):
            async with httpx2.AsyncClient(transport=transport, timeout=PATIENCE_SECONDS, trust_env=False) as http:
                yield model_for(gateway.protocol.name, gateway.model, gateway.token, http)
