"""One call on its way to the provider and back."""

import asyncio
import contextlib
import json
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime

from aiohttp import web

from orchestrator.capped import CappedLog
from orchestrator.errors import Fault
from orchestrator.gateway.calls import Call, Outcome, Tokens
from orchestrator.gateway.fields import Json
from orchestrator.gateway.meter import Meter
from orchestrator.gateway.protocol import Blame, Reading, WireProtocol
from orchestrator.gateway.streams import Events
from orchestrator.gateway.upstream import Broken, Declined, Reply, Request, Upstream

_PER_HOP = frozenset(
    {"connection", "expect", "host", "keep-alive", "proxy-authorization", "te", "trailer", "transfer-encoding"}
    | {"upgrade", "accept-encoding", "content-encoding", "content-length", "cookie", "set-cookie"}
)
_BYTES_PER_TOKEN = 4
_DEARER = 2
# An agent that stops reading must not keep us from the usage at the end of the stream.
_READER_PATIENCE_SECONDS = 30
# Nor may it slow our reading until the provider hangs up, which would look like the provider's fault.
_UNREAD_BYTES = 64 << 20


def passed_on(headers: Mapping[str, str], private: frozenset[str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items() if name.lower() not in _PER_HOP | private}


def _printable(text: str | None) -> str | None:
    return text and text[:400].encode(errors="replace").decode()


class Exchange:
    def __init__(self, client: web.BaseRequest, protocol: WireProtocol, upstream: Upstream, meter: Meter) -> None:
        self._client, self._protocol, self._upstream, self._meter = client, protocol, upstream, meter
        meter.received += 1
        self.number = meter.received
        self.model: str | None = None
        self.effort: str | None = None
        self.is_helper = False
        """For a model that the harness says it needs beside the named one."""
        self.sent = b""
        self.reply = CappedLog(8 << 20)
        self._at = datetime.now(UTC).isoformat(timespec="milliseconds")
        self._began = time.monotonic()
        self._reading = Reading()
        self._outcome: Outcome = "abandoned"
        self._status: int | None = None
        self._fault: Fault | None = None
        self._is_free = False
        self._is_aside = False
        """For another model, when the named one is known to work. How it fares says nothing about the provider."""
        self._may_be_charged = False
        self._retried: list[str] = []
        self._waited = 0.0

    def block(self, status: int, reason: str) -> web.Response:
        self._outcome, self._status, self._reading.detail = "blocked", status, reason
        return web.json_response(self._protocol.error(status, reason), status=status)

    async def forward(
        self, request: Request, is_declared: bool, announce: Callable[[Call], bool]
    ) -> web.StreamResponse:
        """The call goes ahead only once `announce` has put it on record."""
        if amendment := self._protocol.amend(request.json):
            request = replace(request, body=json.dumps(amendment.request).encode(), json=amendment.request)
        self._is_aside = not (is_declared or self.is_helper) and self._meter.named_has_answered
        self._meter.forwarded += 1
        self._meter.in_flight += not self._is_aside
        self._meter.last_activity = self._meter.last_request = time.monotonic()
        self._is_free, self._may_be_charged = request.route.is_free, True
        try:
            if not announce(self._record()[0]):
                self._may_be_charged = False
                return self.block(402, "This trial may make no more model calls.")
            async with self._upstream.send(request, self._waiting) as reply:
                response = await self._pass_through(reply, amendment.adds if amendment else None)
                self._meter.named_has_answered |= is_declared and self._outcome == "completed"
                return response
        except Declined as error:
            return self._declined(error, is_declared)
        except Broken as error:
            self._failed(str(error), temporary=True)
            self._hang_up()
            return web.Response(status=502)
        finally:
            self._meter.in_flight -= not self._is_aside

    @contextlib.contextmanager
    def _waiting(self, reason: Declined) -> Iterator[None]:
        self._retried.append(str(reason.status or "no answer"))
        began = time.monotonic()
        self._may_be_charged = False
        with contextlib.nullcontext() if self._is_aside else self._meter.waiting():
            yield
        self._may_be_charged = True
        self._waited += time.monotonic() - began

    async def _pass_through(self, reply: Reply, withhold: Callable[[Json], bool] | None) -> web.StreamResponse:
        self._status = 200
        response = web.StreamResponse(headers=passed_on(reply.headers, self._protocol.private_headers))
        events = Events(lambda event: self._protocol.read(event, self._reading), withhold)
        if self._client.transport:
            self._client.transport.set_write_buffer_limits(_UNREAD_BYTES)
        with contextlib.suppress(ConnectionError):
            await response.prepare(self._client)
        try:
            async for data in reply.chunks:
                self._meter.last_activity = time.monotonic()
                self.reply.write(data)
                await self._deliver(response, events.feed(data))
        except Broken:
            if not self._reading.has_ended:
                raise
        await self._deliver(response, events.finish())
        if self._reading.blame:
            self._blame(self._reading.blame, str(self._reading.detail))
        elif self._is_free:
            self._outcome = "counted"
        elif self._reading.is_finished:
            self._outcome = "completed"
        else:
            raise Broken("its stream ended unfinished")
        return response

    async def _deliver(self, response: web.StreamResponse, data: bytes) -> None:
        if data and self._client.transport and not self._client.transport.is_closing():
            try:
                async with asyncio.timeout(_READER_PATIENCE_SECONDS):
                    await response.write(data)
            except (ConnectionError, TimeoutError):
                self._hang_up()

    def _hang_up(self) -> None:
        # A stream that is unfinished but neatly closed makes some harnesses loop, and others report success.
        if self._client.transport:
            self._client.transport.abort()

    def _declined(self, error: Declined, is_declared: bool) -> web.Response:
        self._status, self._may_be_charged = error.status, False
        self.reply.write(error.body)
        is_heeded = is_declared or (self.is_helper and error.blame == "passing")
        self._blame(error.blame if is_heeded else "request", str(error))
        status = error.status if error.status and error.status >= 400 else 502
        return web.Response(status=status, body=error.body, content_type="application/json")

    def _blame(self, blame: Blame, detail: str) -> None:
        # Once the model has answered, the address and access are known to be right, so the request is at fault.
        if blame == "request" or (blame == "setup" and self._meter.completed):
            self._outcome, self._reading.detail = "refused", detail
        else:
            self._failed(detail, temporary=blame == "passing")

    def _failed(self, detail: str, *, temporary: bool) -> None:
        self._outcome, self._reading.detail = "failed", detail
        # Harnesses carry on without a count, and many compatible servers offer none.
        if self._is_free:
            return
        advice = "" if temporary else " Check the key, the address, the model's name and the account's quota."
        self._fault = Fault("provider", f"The provider failed ({_printable(detail)}).{advice}", temporary=temporary)

    def _cost(self, tokens: Tokens) -> float | None:
        """The price of the model that answered, or else of the one that was asked for."""
        requested, served = self.model or "", self._reading.model or ""
        # A dated snapshot of the requested model takes that model's price, which the user may have set.
        order = (requested, served) if is_snapshot_of(served, requested) else (served, requested)
        return next((usd for model in order if model and (usd := self._upstream.cost(model, tokens)) is not None), None)

    def _against_the_cap(self, tokens: Tokens) -> float:
        """A call on dearer terms than we can price must not slip under it."""
        return self._cost(tokens) or _DEARER * (self._cost(tokens.plain) or 0)

    def _estimate(self) -> Tokens:
        known = self._reading.tokens or Tokens(
            input=len(self.sent) // _BYTES_PER_TOKEN, cached=0, output=0, reasoning=0
        )
        # The reply's bytes are mostly framing, about 50 times the text in a stream.
        return known.model_copy(update={"output": max(known.output, self.reply.size // (50 * _BYTES_PER_TOKEN))})

    def settle(self) -> Call:
        call, tokens = self._record()
        self._meter.settle(call, call.usd or call.estimated_usd, tokens)
        if not self._is_aside:
            self._meter.take_note(call, self._fault, self.is_helper)
        return call

    def _record(self) -> tuple[Call, int]:
        """The call as it stands, and the tokens that count against the cap."""
        tokens = self._reading.tokens
        usd: float | None
        if self._is_free or not self._may_be_charged:
            usd, counted = 0, None
        elif tokens and not self._reading.is_partial:
            usd, counted = self._cost(tokens), tokens
        else:
            usd, counted = None, self._estimate()
        call = Call(
            format=1,
            number=self.number,
            at=self._at,
            path=_printable(self._client.path) or "",
            outcome=self._outcome,
            status=self._status,
            detail=_printable(self._reading.detail),
            requested_model=_printable(self.model),
            served_model=_printable(self._reading.model),
            effort=_printable(self.effort),
            tokens=tokens,
            usd=usd,
            estimated_usd=self._against_the_cap(counted) if counted and not usd else 0,
            seconds=round(time.monotonic() - self._began, 3),
            waited_seconds=round(self._waited, 3),
            retried=tuple(self._retried),
        )
        return call, counted.input + counted.output if counted else 0


def is_snapshot_of(served: str, declared: str) -> bool:
    """gpt-5.5-2026-04-23 is gpt-5.5, and gpt-5.5-mini is not."""
    date = served.removeprefix(declared).replace("-", "")
    return served == declared or (served.startswith(f"{declared}-") and date.isdigit() and len(date) in (4, 8))
