"""Whatever answers behind the gateway: a provider over HTTP, or the rehearsal's stand-in."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Protocol
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import tenacity

from orchestrator.gateway.calls import Tokens
from orchestrator.gateway.fields import Json, error_in, objects
from orchestrator.gateway.protocol import Blame, Route, WireProtocol
from orchestrator.gateway.providers import Provider
from orchestrator.gateway.streams import REDACTED, Redactor

MAX_WAIT_SECONDS = 120
_MAX_ERROR_BYTES = 64 << 10
_backoff = tenacity.wait_exponential(multiplier=0.5, max=30) + tenacity.wait_random(0, 0.25)


@dataclass(frozen=True)
class Request:
    route: Route
    headers: Mapping[str, str]
    body: bytes
    json: Json


@dataclass(frozen=True)
class Reply:
    headers: Mapping[str, str]
    chunks: AsyncIterator[bytes]


class Broken(Exception):
    """The provider fell silent or hung up after it had the request, which may have been charged for."""


class Declined(Exception):
    """An error status, or none at all if the provider could not be reached."""

    def __init__(
        self, status: int | None, body: bytes, blame: Blame, retry_after: float | None = None, may_repeat: bool = True
    ) -> None:
        super().__init__(f"{status or 'no answer'}: {' '.join(body.decode(errors='replace').split())[:300]}")
        self.status, self.body, self.blame, self.retry_after = status, body, blame, retry_after
        self.may_repeat = may_repeat


def retry_after(headers: Mapping[str, str], error: Mapping[str, object] = {}) -> float | None:
    # Google says it in the body.
    details = {key: str(value) for detail in objects(error.get("details")) for key, value in detail.items()}
    readings: list[Callable[[], float]] = [
        lambda: float(headers["retry-after-ms"]) / 1000,
        lambda: float(headers["retry-after"]),
        lambda: parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(),
        lambda: float(details["retryDelay"].removesuffix("s")),
    ]
    for reading in readings:
        with contextlib.suppress(KeyError, ValueError):
            return max(0.0, reading())
    return None


def _proxy_for(address: str) -> str | None:
    """The proxy that the usual variables name. aiohttp's own reading of them would also send ~/.netrc."""
    parts = urlsplit(address)
    is_direct = parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc)
    return None if is_direct else getproxies().get(parts.scheme)


OnWait = Callable[[Declined], contextlib.AbstractContextManager[None]]


class Upstream(Protocol):
    def send(self, request: Request, on_wait: OnWait) -> contextlib.AbstractAsyncContextManager[Reply]: ...
    def cost(self, model: str, tokens: Tokens) -> float | None: ...


class HttpUpstream:
    def __init__(self, provider: Provider, protocol: WireProtocol, session: aiohttp.ClientSession) -> None:
        self._provider, self._protocol, self._session = provider, protocol, session
        self._proxy = _proxy_for(provider.address)

    def cost(self, model: str, tokens: Tokens) -> float | None:
        return self._provider.cost(model, tokens)

    @contextlib.asynccontextmanager
    async def send(self, request: Request, on_wait: OnWait) -> AsyncIterator[Reply]:
        last: list[Declined] = []

        def worth_retrying(error: BaseException) -> bool:
            if not isinstance(error, Declined):
                return False
            last[:] = [error]
            return error.blame == "passing" and error.may_repeat and (error.retry_after or 0) <= MAX_WAIT_SECONDS

        async def sleep(seconds: float) -> None:
            with on_wait(last[0]):
                await asyncio.sleep(seconds)

        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(worth_retrying),
            wait=lambda state: last[0].retry_after or _backoff(state),
            stop=tenacity.stop_after_attempt(self._provider.settings.attempts),
            sleep=sleep,
            reraise=True,
        )
        response: aiohttp.ClientResponse = await retrying(self._post, request)
        async with response:
            key = self._provider.key
            headers = {name: value for name, value in response.headers.items() if not key or key not in value}
            yield Reply(headers, self._chunks(response))

    async def _post(self, request: Request) -> aiohttp.ClientResponse:
        provider, protocol = self._provider, self._protocol
        # The provider must read the body as we did.
        ours = {"content-type": "application/json", "accept-encoding": "identity"}
        if provider.key:
            ours[protocol.key_header] = protocol.key_prefix + provider.key
        # A reply that is not streamed is silent until it is whole. The providers' own SDKs wait ten minutes for one.
        is_streamed = request.json.get("stream") or request.route.path.endswith("alt=sse")
        silence = provider.settings.silence_seconds * (1 if is_streamed else 2)
        try:
            response = await self._session.post(
                provider.address.removesuffix(protocol.version) + request.route.path,
                data=request.body,
                headers={**request.headers, **provider.headers, **ours},
                allow_redirects=False,
                proxy=self._proxy,
                timeout=aiohttp.ClientTimeout(sock_connect=30, sock_read=silence),
            )
            if response.status == 200:
                return response
            async with response:
                body = b""
                while len(body) < _MAX_ERROR_BYTES and (data := await response.content.readany()):
                    body += data
        except aiohttp.SocketTimeoutError as error:
            raise Broken("it did not answer") from error
        except aiohttp.ClientError as error:
            raise Declined(None, self._redacted(str(error).encode()), "passing") from error
        said = error_in(body)
        blame, wait = protocol.blame(response.status, said), retry_after(response.headers, said)
        advice = response.headers.get("x-should-retry")
        blame = "passing" if advice == "true" and blame != "account" else blame
        # Providers quote a wrong key back.
        raise Declined(response.status, self._redacted(body), blame, wait, may_repeat=advice != "false")

    def _redacted(self, text: bytes) -> bytes:
        return text.replace(self._provider.key.encode(), REDACTED) if len(self._provider.key) > 5 else text

    async def _chunks(self, response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
        redactor = Redactor(self._provider.key)
        try:
            async for data in response.content.iter_any():
                yield redactor.feed(data)
        except aiohttp.ClientError as error:
            raise Broken("it fell silent" if isinstance(error, TimeoutError) else "its stream was cut") from error
        yield redactor.finish()
