"""What a batch says of its size and its caps before it starts."""

from orchestrator.batch.driver import Driver
from orchestrator.batch.planning import Planned
from orchestrator.gateway.server import MAX_PARALLEL
from orchestrator.trial.panel import paid


def terms_of(planned: Planned, driver: Driver) -> list[str]:
    allowances = [driver.allowance(slot) for slot in driver.queue]
    terms = [f"{driver.planned_count:,} trials are planned, and {len(allowances):,} are still to do."]
    is_judged = bool(paid([planned.judge]))
    if not allowances:
        return terms
    if not any(allowances):
        terms.append("Nothing is paid for.")
    else:
        low, high = min(filter(None, allowances)), max(allowances)
        each = f"${high:,.2f}" if low == high else f"${low:,.2f} to ${high:,.2f}"
        terms.append(
            f"{', '.join(planned.paid_models)}: a trial is capped at {each}{', judges included' * is_judged}, "
            f"and all at ${sum(allowances):,.2f} before any retry."
        )
        terms.append(
            "There is no budget_usd."
            if driver.cap_usd is None
            else f"The budget is ${driver.cap_usd:,.2f}, and ${driver.spent_usd:,.2f} of it is spent. "
            f"It can be passed only if the last trials pass their own caps: by at most {MAX_PARALLEL} calls "
            f"for each agent{', and one for each criterion that is being judged' * is_judged}."
        )
    return terms + ["No judge is named, so no evaluator or adversary runs."] * (planned.judge == "none")
