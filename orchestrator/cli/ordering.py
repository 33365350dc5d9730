"""What the commands that grade have in common: their flags as an order, and the caps that they print first."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from orchestrator.cli.terminal import Terminal
from orchestrator.grading.seats.address import socket_of
from orchestrator.settings import load_settings
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.panel import caps_of
from orchestrator.trial.plan import TrialPlan
from orchestrator.trial.planning import Order
from orchestrator.trial.store import FolderStore, Store
from orchestrator.trial.worker import Worker

_LIMIT_FLAGS = {
    "agent_seconds": "agent_seconds",
    "max_cost": "cost",
    "max_tokens": "tokens",
    "max_requests": "requests",
    "max_judge_cost": "judge_cost",
    "max_judge_tokens": "judge_tokens",
}


def order_from(arguments: Namespace, task: str) -> Order:
    given = vars(arguments)
    limits = {limit: given[flag] for flag, limit in _LIMIT_FLAGS.items() if given.get(flag) is not None}
    return Order(task, judge=arguments.judge, adversary=arguments.adversary, verifier=arguments.verifier, limits=limits)


def worker_for(arguments: Namespace, store: Store, terminal: Terminal) -> Worker:
    if arguments.seat:
        socket_of(arguments.seat)
    return Worker(load_settings(), CATALOGUE, store, progress=terminal, seat=arguments.seat)


def plain_worker(terminal: Terminal) -> AbstractAsyncContextManager[Worker]:
    """For work that leaves no bundle."""
    return Worker(load_settings(), CATALOGUE, FolderStore(Path()), progress=terminal).running()


def announce(plans: Sequence[TrialPlan], terminal: Terminal) -> None:
    for line in caps_of(plans):
        terminal.say(line)
