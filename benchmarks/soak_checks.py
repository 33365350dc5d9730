"""What must hold once a batch has ended. It reads the files and the output as anyone's script would."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from soak_provider import OUTPUT_TOKENS, Provider
from soak_trials import USD_A_MILLION, Batch, Trial


def price(input_tokens: int) -> float:
    return (input_tokens * USD_A_MILLION["input"] + OUTPUT_TOKENS * USD_A_MILLION["output"]) / 1e6


def _is_equal(usd: float, other: float) -> bool:
    return math.isclose(usd, other, abs_tol=1e-6)


def metered(trial: Trial) -> list[int]:
    """The input tokens of each call that any of its tries saw to its end."""
    lines = (line for log in trial.bundle.glob("**/agent/calls.jsonl") for line in log.read_text().splitlines())
    return [call["tokens"]["input"] for call in map(json.loads, lines) if call.get("tokens")]


def problems_of(batch: Batch, printed: dict[str, Any], provider: Provider) -> Iterator[str]:
    """`printed` is the output of `batch --json`."""
    results = {one["trial"]: one for one in printed.get("trials", ())}
    planned = Counter(trial.id for trial in batch.trials)
    for where, found in (
        ("the output", Counter(one["trial"] for one in printed.get("trials", ()))),
        ("the folder", Counter(path.parent.name for path in batch.out.glob("trials/*/result.json"))),
    ):
        yield from (f"lost: {trial} is not in {where}" for trial in planned - found)
        yield from (f"doubled: {trial} is in {where} once too often" for trial in found - planned)
    for trial in (one for one in batch.trials if one.id in results):
        yield from (f"{trial.id}: {one}" for one in _of_the_score(trial, results[trial.id]))
        yield from (f"{trial.id}: {one}" for one in _of_the_spending(trial, results[trial.id], provider))
    due = sum(price(tokens) for trial in batch.trials for tokens in metered(trial))
    if results and not _is_equal(known := printed["spend"]["known_usd"], due):
        yield f"the batch has spent ${known}, and the provider billed ${due} for its metered calls"
    yield from (f"left behind: {path}" for path in batch.out.rglob("*.partial"))


def _of_the_score(trial: Trial, result: dict[str, Any]) -> Iterator[str]:
    found = result["score"], {one["id"]: one["value"] for one in result["criteria"]}
    if found != (trial.score, trial.known):
        reasons = result["message"] or [one["reason"] for one in result["criteria"]]
        yield f"wrong score: {found}, where {trial.known} is right. {reasons}"
    # A trial that should fail must fail for its own reason.
    elif result["stopped"] != "finished" or result["flags"]:
        yield f"the agent is blamed: {result['stopped']}, {result['stopped_detail']}, {result['flags']}"
    elif any(json.loads(path.read_text())["log"] for path in trial.bundle.glob("verdicts/*") if trial.kind == "web"):
        yield f"the app is blamed: {[one['reason'] for one in result['criteria']]}"


def _of_the_spending(trial: Trial, result: dict[str, Any], provider: Provider) -> Iterator[str]:
    """Each billed reply is counted once, at its price, or else the result says that a call's cost is unknown."""
    if trial.id in provider.asked_again or any(trial.bundle.glob("tries/*/stages/collect.json")):
        yield "doubled: its agent ran again after it had a submission"
    ours, theirs = Counter(metered(trial)), Counter(provider.billed[trial.id])
    parts = [result["cost"][name] for name in ("agent", "judges", "discarded")]
    known, unknown = sum(part["known_usd"] for part in parts), sum(part["unmetered"] for part in parts)
    if ours - theirs or not _is_equal(known, sum(map(price, ours.elements()))):
        yield f"it counts ${known} for the replies {list(ours.elements())}, and the provider billed {list(theirs)}"
    if (unseen := (theirs - ours).total() + provider.broken[trial.id]) > unknown:
        yield f"{unseen} of its calls may be charged for without being metered, and it admits to {unknown}"
    if (result["cost"]["usd"] is None) != bool(unknown):
        yield f"its cost is {result['cost']['usd']}, with {unknown} calls unmetered"
