"""One agent's account at the gateway: what it has spent, what it may spend, and whose fault a failure is."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from orchestrator.errors import Fault
from orchestrator.gateway.calls import Call

# Failures in a row after which we stop the agent. A call that used up its retries counts twice.
_PATIENCE = 3


@dataclass(frozen=True)
class Allowance:
    usd: float
    requests: int
    tokens: int | None = None


@dataclass(frozen=True)
class Exhausted:
    stopped: Literal["budget", "limit"]
    detail: str


class Meter:
    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self.calls: list[Call] = []
        self.received = 0
        self.forwarded = 0
        self.in_flight = 0
        self.named_has_answered = False
        self.last_activity = self.last_request = time.monotonic()
        self.exhausted: Exhausted | None = None
        self.fault: Fault | None = None
        """The provider's latest failure, unless a call has succeeded since."""
        self._usd = 0.0
        self._tokens = 0
        self._failures = 0
        self._named_is_failing = False
        self._waiters = 0
        self._waited = 0.0
        self._waiting_since = 0.0

    @property
    def usd(self) -> float:
        """What counts against the cap so far, with estimates for calls that reported no usage."""
        return self._usd

    @property
    def tokens(self) -> int:
        """Input and output together, estimated likewise."""
        return self._tokens

    @property
    def completed(self) -> int:
        return sum(call.outcome == "completed" for call in self.calls)

    @property
    def given_up(self) -> bool:
        return self.fault is not None and (not self.fault.temporary or self._failures >= _PATIENCE)

    def admit(self, number: int) -> Exhausted | None:
        """Why the call may not go ahead, if it may not."""
        limits = self.allowance
        if self._usd >= limits.usd:
            self.exhausted = Exhausted("budget", f"it reached its cap of ${limits.usd:g}")
        elif limits.tokens is not None and self._tokens >= limits.tokens:
            self.exhausted = Exhausted("budget", f"it reached its cap of {limits.tokens:,} tokens")
        elif number > limits.requests:
            self.exhausted = Exhausted("limit", f"it reached its limit of {limits.requests} model requests")
        return self.exhausted

    def settle(self, call: Call, usd: float, tokens: int) -> None:
        """`usd` and `tokens` are what counts against the caps: an estimate, where the call's own are unknown."""
        self.calls.append(call)
        self._usd += usd
        self._tokens += tokens
        self.last_activity = time.monotonic()

    def take_note(self, call: Call, fault: Fault | None, is_helper: bool) -> None:
        """Of what a settled call shows about the provider. A helper's reply cannot vouch for the named model."""
        if self.given_up:
            return
        if fault:
            self.fault = fault
            self._failures += 2 if call.retried else 1
            self._named_is_failing |= not is_helper
        elif call.outcome == "completed" and not (is_helper and self._named_is_failing):
            self.fault, self._failures, self._named_is_failing = None, 0, False

    @property
    def is_waiting(self) -> bool:
        return self._waiters > 0

    @property
    def waited(self) -> float:
        """Seconds in which some call was waiting to be retried. They are not the agent's."""
        return self._waited + (time.monotonic() - self._waiting_since if self._waiters else 0)

    @contextlib.contextmanager
    def waiting(self) -> Iterator[None]:
        if not self._waiters:
            self._waiting_since = time.monotonic()
        self._waiters += 1
        try:
            yield
        finally:
            self.last_activity = time.monotonic()
            if self._waiters == 1:
                self._waited = self.waited
            self._waiters -= 1
