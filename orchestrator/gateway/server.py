"""The gateway as one agent sees it."""

import asyncio
import contextlib
import gzip
import json
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import jiter
from aiohttp import web

from orchestrator.bundle.folder import append_record
from orchestrator.errors import as_fault
from orchestrator.gateway.calls import SENT, Call, Tokens
from orchestrator.gateway.exchange import Exchange, passed_on
from orchestrator.gateway.fields import Json
from orchestrator.gateway.meter import Allowance, Meter
from orchestrator.gateway.protocol import WireProtocol
from orchestrator.gateway.upstream import Request, Upstream

MAX_REQUEST_BYTES = 64 << 20
# Parsed, each takes up to a hundred bytes of our memory, and every trial waits meanwhile.
MAX_REQUEST_VALUES = 500_000
MAX_RECORDED_BYTES = 512 << 20
# The caps are checked before each call, so this many calls can overshoot them.
MAX_PARALLEL = 4
# A call keeps its place after its client has hung up, so the tunnel's limit on connections does not bound these.
MAX_WAITING = 256
_DRAIN_SECONDS = 15
# Wherever a client may put a key. None goes on, whatever the protocol, so no client can choose the account.
_KEY_HEADERS = frozenset({"authorization", "x-api-key", "x-goog-api-key", "api-key"})
_METHOD_HEADERS = frozenset({"x-http-method-override", "x-http-method", "x-method-override"})
# aiohttp logs a traceback for each malformed request, and those come from the agent.
_QUIET = logging.Logger("gateway", logging.CRITICAL)


def _no_repeats(pairs: list[tuple[str, Any]]) -> Json:
    # We and the provider might each read a different one of two equal keys.
    if len(value := dict(pairs)) != len(pairs):
        raise ValueError("a key is repeated")
    return value


def _has_too_many_values(body: bytes) -> bool:
    def marks(text: bytes) -> int:
        return sum(map(text.count, (b",", b"[", b"{")))

    if marks(body) <= MAX_REQUEST_VALUES:
        return False
    # Those inside strings do not count. A value has two strings at most, with its key.
    parts = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * MAX_REQUEST_VALUES)
    return marks(b"".join(parts[::2])) > MAX_REQUEST_VALUES


def _parsed(body: bytes) -> Any:
    try:
        # Three times as fast, and every call waits for this.
        return jiter.from_json(body, catch_duplicate_keys=True, cache_mode="keys")
    except ValueError:
        # It refuses half a character, which harnesses leave where they cut a tool's output.
        return json.loads(body.decode(), object_pairs_hook=_no_repeats)


class Gateway:
    def __init__(
        self,
        protocol: WireProtocol,
        upstream: Upstream,
        model: str,
        allowance: Allowance,
        log: Path,
        keep_requests: bool = True,
        helpers: Sequence[str] = (),
    ) -> None:
        self.protocol, self.model, self._helpers = protocol, model, helpers
        self.token = f"trial-{secrets.token_hex(16)}"
        self.meter = Meter(allowance)
        self._upstream, self._log, self._keep_requests = upstream, log, keep_requests
        self._slots = asyncio.Semaphore(MAX_PARALLEL)
        self._handlers: set[asyncio.Task[Any]] = set()
        self._recorded = 0
        self._closing = self._has_lost_a_record = False
        self._server = web.Server(self._handle, access_log=None, logger=_QUIET)

    @property
    def server(self) -> Callable[[], asyncio.Protocol]:
        """For any transport: a tunnel, or a port."""
        return self._server

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator["Gateway"]:
        try:
            yield self
            # A call that outlives the agent is still charged for, and its usage comes last.
            self._closing = True
            if self._handlers and not self.meter.is_waiting:
                await asyncio.wait(self._handlers, timeout=_DRAIN_SECONDS)
        finally:
            self._closing = True
            for handler in self._handlers:
                handler.cancel()
            await asyncio.gather(*self._handlers, return_exceptions=True)
            await self._server.shutdown(0.1)
            if not self._has_lost_a_record:
                self._log.with_name(SENT).unlink(missing_ok=True)

    async def settled(self) -> None:
        """Waits until the calls under way are on the meter. A client can have its reply a moment before that."""
        if self._handlers:
            await asyncio.wait(self._handlers)

    async def _handle(self, client: web.BaseRequest) -> web.StreamResponse:
        if self.meter.exhausted or self.meter.given_up or self._closing:
            return web.json_response(self.protocol.error(402, "This trial may make no more model calls."), status=402)
        if len(self._handlers) >= MAX_WAITING:
            return web.json_response(self.protocol.error(429, "Too many calls are waiting."), status=429)
        # A task of its own, so that the call is metered to its end even if the agent hangs up.
        handler = asyncio.create_task(self._exchange(client))
        self._handlers.add(handler)
        handler.add_done_callback(self._handlers.discard)
        return await asyncio.shield(handler)

    async def _exchange(self, client: web.BaseRequest) -> web.StreamResponse:
        async with self._slots:
            exchange = Exchange(client, self.protocol, self._upstream, self.meter)
            try:
                return await self._answer(client, exchange)
            finally:
                self._record(exchange.settle(), exchange)

    async def _answer(self, client: web.BaseRequest, exchange: Exchange) -> web.StreamResponse:
        protocol = self.protocol
        if exhausted := self.meter.admit(exchange.number):
            return exchange.block(402, f"The agent was stopped: {exhausted.detail}.")
        route = protocol.route(client.path, client.query)
        if client.method != "POST" or route is None:
            return exchange.block(404, f"The gateway serves only POST {protocol.routes}.")
        if self._closing or not self._has_token(client):
            return exchange.block(401, "This is not the trial's token.")
        try:
            exchange.sent = await client.clone(client_max_size=MAX_REQUEST_BYTES).read()
            if _has_too_many_values(exchange.sent):
                return exchange.block(413, f"The request holds more than {MAX_REQUEST_VALUES:,} values.")
            body = _parsed(exchange.sent)
            exchange.model = protocol.model(route, body) if isinstance(body, dict) else None
            objection = protocol.objection(body) if exchange.model else None
            exchange.effort = protocol.effort(body) if exchange.model else None
        except web.HTTPRequestEntityTooLarge:
            return exchange.block(413, f"The request is larger than {MAX_REQUEST_BYTES >> 20} MB.")
        except (ValueError, RecursionError, ConnectionError, web.RequestPayloadError) as error:
            return exchange.block(400, f"The request is not plain JSON: {error}")
        if not exchange.model:
            return exchange.block(400, "The request names no model.")
        if objection:
            return exchange.block(403, objection)
        # Tokens cap an unpriced model, but must not be a way round the price of the one that was named.
        is_capped = self.meter.allowance.tokens is not None and not self._has_price(self.model)
        if not (self._has_price(exchange.model) or route.is_free or is_capped):
            return exchange.block(403, f"The model {exchange.model[:80]} has no known price, so it cannot be capped.")
        headers = passed_on(client.headers, protocol.private_headers | _KEY_HEADERS | _METHOD_HEADERS)
        headers = {name: value for name, value in headers.items() if self.token not in value}
        request = Request(route, headers, exchange.sent, body)
        exchange.is_helper = exchange.model != self.model and any(
            fnmatchcase(exchange.model, pattern) for pattern in self._helpers
        )
        return await exchange.forward(request, exchange.model == self.model, self._announce)

    def _has_price(self, model: str) -> bool:
        return self._upstream.cost(model, Tokens(input=1, cached=0, output=1, reasoning=0)) is not None

    def _has_token(self, client: web.BaseRequest) -> bool:
        offered = [client.headers.get(name, "").rpartition(" ")[2] for name in _KEY_HEADERS]
        offered.append(client.query.get("key", ""))
        return any(secrets.compare_digest(ascii(one), ascii(self.token)) for one in offered)

    def _announce(self, call: Call) -> bool:
        with self._writing():
            append_record(self._log.with_name(SENT), call)
        return not self._has_lost_a_record

    def _record(self, call: Call, exchange: Exchange) -> None:
        with self._writing():
            append_record(self._log, call)
            sent = exchange.sent if self._keep_requests else b""
            for part, body in (("request", sent), ("reply", exchange.reply.kept())):
                if body and self._recorded < MAX_RECORDED_BYTES:
                    path = self._log.with_suffix("") / f"{call.number:04}.{part}.gz"
                    path.parent.mkdir(exist_ok=True)
                    self._recorded += path.write_bytes(gzip.compress(body, compresslevel=1, mtime=0))

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._has_lost_a_record = True
            self.meter.fault = as_fault(error)
            if self.meter.fault is None:
                raise
