"""A model as judge. Each conversation has a gateway of its own, which holds the key and meters it."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings

from orchestrator.errors import Fault
from orchestrator.gateway.client import CALL_ERRORS, PATIENCE_SECONDS, connected
from orchestrator.gateway.meter import Allowance, Meter
from orchestrator.gateway.protocol import WireProtocol
from orchestrator.gateway.server import Gateway
from orchestrator.gateway.upstream import Upstream
from orchestrator.grading.seats.case import Case, NoVerdict
from orchestrator.grading.seats.conversation import converse
from orchestrator.grading.seats.purse import Account

_MAX_REQUESTS = 1000


@dataclass(frozen=True)
class HostedSeat:
    protocol: WireProtocol
    upstream: Upstream
    model: str
    account: Account

    async def hear(self, case: Case) -> None:
        account, costs = self.account, [0.0]
        settings = ModelSettings(
            max_tokens=case.limits.reply_tokens, max_retries=0, timeout=PATIENCE_SECONDS, cache=True
        )

        async def ask(messages: list[ModelMessage], offer: ModelRequestParameters) -> ModelResponse | str:
            if account.purse.spent >= 1:
                raise NoVerdict(
                    "The judges' cap is used up. Regrade with a higher --max-judge-cost or --max-judge-tokens."
                )
            before, calls = account.spent, len(meter.calls)
            try:
                return await model_request(model, messages, model_settings=settings, model_request_parameters=offer)
            except CALL_ERRORS as error:
                return _unreadable(error, meter, calls, case)
            finally:
                costs.append(account.spent - before)

        def is_spent() -> bool:
            # Room is kept for one more examining call and for the verdict, each about as dear as the last.
            ceiling = account.portion * case.limits.cost_shares.get(case.role, 1)
            return len(costs) > 1 and account.spent + 2 * costs[-1] > ceiling

        async with self._connected(case) as (model, meter):
            account.meters.append(meter)
            await converse(case, ask, is_spent)

    @contextlib.asynccontextmanager
    async def _connected(self, case: Case) -> AsyncIterator[tuple[Model, Meter]]:
        allowance = Allowance(self.account.purse.usd, _MAX_REQUESTS, self.account.purse.tokens)
        # Every request repeats the one before it, pictures and all. The transcript holds each thing once.
        log = case.folder / "calls.jsonl"
        gateway = Gateway(self.protocol, self.upstream, self.model, allowance, log, keep_requests=False)
        async with gateway.serving(), connected(gateway) as model:
            yield model, gateway.meter


def _unreadable(error: Exception, meter: Meter, calls_before: int, case: Case) -> str:
    """The gateway saw what really happened, so its record places the blame."""
    if fault := meter.fault:
        cause = "judge" if fault.cause == "provider" else fault.cause
        raise Fault(cause, f"The {case.role} could not be asked. {fault}", temporary=fault.temporary) from error
    if len(meter.calls) == calls_before:
        raise Fault("judge", f"The {case.role} could not be asked: {error}") from error
    if (call := meter.calls[-1]).outcome != "completed":
        raise NoVerdict(f"A request of the {case.role} was {call.outcome} ({call.detail}).") from error
    return f"The reply could not be read ({type(error).__name__})."
