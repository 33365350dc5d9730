"""Opens the gateway for a trial's agent, with what is left of its allowance."""

import contextlib
from collections.abc import AsyncIterator

from orchestrator.errors import Fault
from orchestrator.gateway.calls import total
from orchestrator.gateway.meter import Allowance
from orchestrator.gateway.providers import PROTOCOLS, find_provider, split_model
from orchestrator.gateway.rehearsal import StandIn
from orchestrator.gateway.server import Gateway
from orchestrator.gateway.upstream import HttpUpstream, Upstream
from orchestrator.task.samples import choose_sample
from orchestrator.trial.track import Setup, Trial


@contextlib.asynccontextmanager
async def open_gateway(trial: Trial, setup: Setup, lost_usd: float) -> AsyncIterator[Gateway | None]:
    """`lost_usd` was spent by tries that a fault cut short. It counts against the cap."""
    plan, harness, worker = trial.plan, trial.inputs.harness, trial.worker
    if not (plan.system and plan.system.model and plan.system.protocol and harness):
        yield None
        return
    protocol = PROTOCOLS[plan.system.protocol]
    upstream: Upstream
    if plan.sample and harness.spec.rehearsal:
        sample = choose_sample(trial.inputs.task, plan.sample)
        script = setup.rehearsal(sample, "This was a rehearsal. I applied a sample.")
        upstream, model = StandIn(protocol, script), harness.spec.rehearsal.model
    else:
        provider, model = split_model(plan.system.model)
        upstream = HttpUpstream(find_provider(provider, worker.settings), protocol, worker.http())
    allowance = Allowance(plan.limits.cost - lost_usd, plan.limits.requests, plan.limits.tokens)
    gateway = Gateway(protocol, upstream, model, allowance, trial.bundle.calls, helpers=plan.system.helper_models)
    worker.progress.follow(lambda: gateway.meter.is_waiting)
    async with gateway.serving():
        yield gateway
    if gateway.meter.fault and gateway.meter.fault.cause == "disk":
        raise gateway.meter.fault
    if lost_usd and gateway.meter.exhausted and total(gateway.meter.calls).known_usd >= allowance.usd:
        raise Fault("provider", f"Failed tries used ${lost_usd:.2f} of the cap, and the rest was not enough to finish.")
