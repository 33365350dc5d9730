"""What a batch is about to do, and what that may cost."""

import json
from collections import Counter

from orchestrator.batch.driver import Driver
from orchestrator.batch.lock import Lock
from orchestrator.batch.planning import Planned
from orchestrator.batch.terms import terms_of
from orchestrator.cli.terminal import Terminal, safe

_LISTED_TASKS = 40


def announce(terminal: Terminal, planned: Planned, driver: Driver) -> None:
    for line in terms_of(planned, driver):
        terminal.say(line)


def show_plan(terminal: Terminal, planned: Planned, lock: Lock, driver: Driver) -> None:
    if terminal.as_json:
        trials = (
            json.dumps(
                {
                    "trial": slot.id,
                    **slot._asdict(),
                    "to_do": slot in driver.queue,
                    "allowance_usd": driver.allowance(slot),
                }
            )
            for slot in lock.slots()
        )
        counts = {"planned": driver.planned_count, "to_do": len(driver.queue)}
        money = {"budget_usd": driver.cap_usd, "most_usd": sum(map(driver.allowance, driver.queue))}
        terminal.json_with(counts | money | lock.model_dump(mode="json", exclude={"id"}), "trials", trials)
        return
    to_do = Counter(slot.system for slot in driver.queue)
    rows = [
        (name, f"{one.harness} {one.harness_version}", one.model or "", one.effort or "", f"{to_do[name]:,}")
        for name, one in lock.systems.items()
        if not one.dropped
    ]
    terminal.table(("system", "harness", "model", "effort", "to do"), rows, is_headed=True)
    tasks = list(dict.fromkeys(slot.task for slot in lock.slots()))
    more = f" and {len(tasks) - _LISTED_TASKS:,} more" if len(tasks) > _LISTED_TASKS else ""
    terminal.line()
    terminal.line(safe("tasks     ", "dim"), ", ".join(tasks[:_LISTED_TASKS]) + more)
    terminal.line(safe("attempts  ", "dim"), f"{lock.attempts}" + (f", shard {lock.shard}" if lock.shard else ""))
    terminal.line(safe("judge     ", "dim"), lock.judge + (f", against {lock.adversary}" if lock.adversary else ""))
    terminal.line()
    for line in terms_of(planned, driver):
        terminal.line(line)
