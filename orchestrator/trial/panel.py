"""A trial's judges: refused at planning if they cannot work, and seated for grading."""

import asyncio
import contextlib
import importlib
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from dataclasses import dataclass

from orchestrator.errors import BadInput
from orchestrator.gateway.providers import PROTOCOLS, Provider, describe_provider, find_provider, split_model
from orchestrator.gateway.sdks import import_sdk, require_sdk
from orchestrator.gateway.upstream import HttpUpstream
from orchestrator.grading.probes import require_probes
from orchestrator.grading.seats.case import Case, Panel, Seat
from orchestrator.grading.seats.purse import Account
from orchestrator.settings import Settings
from orchestrator.task.spec import Limits
from orchestrator.trial.inputs import Inputs
from orchestrator.trial.plan import TrialPlan
from orchestrator.trial.track import Trial

_FREE = ("none", "rehearsal", "external")


def paid_judges(plan: TrialPlan) -> list[str]:
    return paid((plan.judge, plan.adversary))


def paid(models: Iterable[str | None]) -> list[str]:
    return [name for name in dict.fromkeys(models) if name and name.partition(":")[0] not in _FREE]


def require_keys(models: Iterable[str | None], settings: Settings) -> None:
    for model in paid(models):
        find_provider(split_model(model)[0], settings)


def require_price(provider: Provider, model: str, flag: str) -> None:
    if not provider.has_price(model):
        raise BadInput(
            f"No price is known for {provider.name}:{model}, so its cost cannot be capped. Pass {flag}, or set "
            f"providers.{provider.name}.prices.{model} in orchestrate.yaml to its price a million tokens."
        )


def check_judges(judge: str, adversary: str | None, inputs: Inputs, limits: Limits, settings: Settings) -> str | None:
    """The adversary, if there is to be one."""
    verifier = inputs.verifier
    if verifier.judged != (judge != "none"):
        raise BadInput(
            f"The verifier {verifier.name} needs a judge. Name one, as in --judge openai:gpt-5.5."
            if verifier.judged
            else f"The verifier {verifier.name} uses no judge. Pass --judge none, or --verifier judges."
        )
    if judge == "none" and adversary not in (None, "none"):
        raise BadInput("--adversary needs an evaluator to challenge. Name one with --judge.")
    if not verifier.judge_decides:
        if judge == "rehearsal" or adversary not in (None, "none"):
            raise BadInput(f"The verifier {verifier.name} has no stand-in and no adversary. Name a judge, or none.")
        adversary = "none"
    adversary = adversary or (settings.adversary if judge not in ("none", "rehearsal") else None) or judge
    if adversary != "none" and (judge == "rehearsal") != (adversary == "rehearsal"):
        raise BadInput(
            "The stand-in can neither raise an objection nor rule on one. Use it for both seats, or neither."
        )
    if judge == "rehearsal":
        require_probes(inputs.task, "The rehearsal's judge only follows probes")
    for name in (name for name in (judge, adversary) if name not in _FREE):
        if ":" not in name:
            raise BadInput(f'There is no judge "{name}". Use provider:model, {", ".join(_FREE)}.')
        provider_name, model = split_model(name)
        provider = describe_provider(provider_name, settings)
        require_sdk(provider.protocols[0], f"The judge {name}")
        if limits.judge_tokens is None:
            require_price(provider, model, "--max-judge-tokens")
    return None if adversary == "none" else adversary


@dataclass(frozen=True)
class _Sitting:
    trial: Trial
    account: Account

    async def hear(self, case: Case) -> None:
        plan = self.trial.plan
        # The arbiter is never the adversary's model where that differs, since it rules on the adversary's work.
        seat = await self._seat(plan.adversary or plan.judge if case.role == "adversary" else plan.judge)
        await seat.hear(case)

    async def _seat(self, name: str) -> Seat:
        worker = self.trial.worker
        if name == "external":
            return await worker.hall()
        if name == "rehearsal":
            from orchestrator.grading.seats.rehearsal import RehearsalSeat

            return RehearsalSeat()
        from orchestrator.grading.seats.hosted import HostedSeat

        provider_name, model = split_model(name)
        provider = find_provider(provider_name, worker.settings)
        protocol = PROTOCOLS[provider.protocols[0]]
        return HostedSeat(protocol, HttpUpstream(provider, protocol, worker.http()), model, self.account)


@dataclass(frozen=True)
class _Panel:
    trial: Trial

    @property
    def has_adversary(self) -> bool:
        return self.trial.plan.adversary is not None

    @property
    def is_external(self) -> bool:
        return self.trial.plan.judge == "external"

    @contextlib.contextmanager
    def sitting(self) -> Iterator[Seat]:
        with self.trial.purse.account() as account:
            yield _Sitting(self.trial, account)


@contextlib.asynccontextmanager
async def convene(trial: Trial, undecided: int) -> AsyncIterator[Panel | None]:
    plan, trial.purse.undecided = trial.plan, undecided
    if "external" in (plan.judge, plan.adversary):
        name, role = (await trial.worker.hall()).name, "evaluator" if plan.judge == "external" else "adversary"
        take = f"orchestrate seat {name} next {role}"
        trial.worker.progress.say(f"The seat is open, and `orchestrate seat` lists its cases. To take one:\n  {take}")
    # An import that takes seconds would stall every page, and a stalled page looks hung.
    for name in paid_judges(plan):
        protocol = find_provider(split_model(name)[0], trial.worker.settings).protocols[0]
        await asyncio.to_thread(import_sdk, protocol)
    if plan.judge == "rehearsal":
        await asyncio.to_thread(importlib.import_module, "orchestrator.grading.seats.rehearsal")
    yield None if plan.judge == "none" else _Panel(trial)


def caps_of(plans: Sequence[TrialPlan]) -> Iterator[str]:
    """What may be spent on trials that are planned alike, to be said before they start."""
    for plan in plans[:1]:
        limits, judges, has_agent = plan.limits, paid_judges(plan), plan.sources.harness is not None
        if has_agent and plan.sample:
            free = "" if judges else " Nothing is paid for."
            yield f"Rehearsal: a stand-in plays the model and applies the sample {plan.sample}.{free}"
        elif has_agent and plan.system and plan.system.model:
            tokens = f"{limits.tokens:,} tokens, " if limits.tokens else ""
            caps = f"${limits.cost:g}, {tokens}{limits.requests} requests and {limits.agent_seconds:g} s"
            yield f"The agent uses {plan.system.model}, capped at {caps}.{' No judge is paid for.' * (not judges)}"
        if judges:
            tokens = f" and {limits.judge_tokens:,} tokens" if limits.judge_tokens else ""
            cap = f"${max(one.limits.judge_cost for one in plans):g}{tokens} a trial"
            whole = f", ${sum(one.limits.judge_cost for one in plans):g} for all {len(plans)}" * (len(plans) > 1)
            yield f"The judges use {' and '.join(judges)}, capped at {cap}{whole}."
