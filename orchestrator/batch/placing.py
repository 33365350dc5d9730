"""Which node takes the next trial."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from orchestrator.batch.job import Pace
from orchestrator.batch.node import Node, Nodes
from orchestrator.batch.room import Hindrance, hindrance, low_disk
from orchestrator.batch.streaks import Rest
from orchestrator.task.spec import Limits

_LONGEST_REST = 8


class Placed(NamedTuple):
    node: Node
    began: float
    awaits_browser: bool


class Placer:
    def __init__(self, pace: Pace, out: Path) -> None:
        self._pace, self._out = pace, out
        self._rests = defaultdict[str, Rest](lambda: Rest(_LONGEST_REST))
        self._built = defaultdict[str, set[str]](set)
        self._stuck_since: float | None = None

    def choose(
        self, nodes: Nodes, running: Sequence[Placed], task: str, limits: Limits, needs_browser: bool, shunned: str = ""
    ) -> Node | Hindrance:
        """The node `shunned` is used only if no other works."""
        now, ages = time.monotonic(), defaultdict[str, list[float]](list)
        for one in running:
            ages[one.node.name].append(now - one.began)
        browsers = Counter(one.node.name for one in running if one.awaits_browser)
        found = {
            node.name: self._hindrance(node, ages[node.name], limits, browsers[node.name] + needs_browser)
            for node in nodes.present
        }
        if shunned in found and any(node.name != shunned and not node.room.trouble for node in nodes.present):
            found[shunned] = Hindrance(f"{shunned}: this trial has failed there")
        full = low_disk([self._out], self._pace.min_free_mb)
        if not full and (free := [node for node in nodes.present if not found[node.name]]):
            # A node that failed lately comes last, and one that has built the task first.
            node = min(
                free,
                key=lambda one: (
                    one.name in self._rests and bool(ages[one.name]),
                    task not in self._built[one.name] and bool(ages[one.name]),
                    len(ages[one.name]) / one.room.cores,
                ),
            )
            self._built[node.name].add(task)
            self._stuck_since = None
            return node
        absent = Hindrance(nodes.trouble, "engine") if nodes.trouble else Hindrance("no worker has joined yet")
        why = full or min(filter(None, found.values()), key=lambda one: one.cause is not None, default=absent)
        self._stuck_since = (self._stuck_since or now) if why.cause else None
        return why

    def _hindrance(self, node: Node, ages: Sequence[float], limits: Limits, browsers: int) -> Hindrance | None:
        found = hindrance(node.room, ages, limits, self._pace.concurrency is not None, browsers)
        if not found and node.name in self._rests and self._rests[node.name].is_on:
            found = Hindrance("a trial has just failed there")
        return found and found._replace(reason=f"{node.name}: {found.reason}")

    @property
    def is_out_of_patience(self) -> bool:
        return self._stuck_since is not None and time.monotonic() - self._stuck_since >= self._pace.patience_seconds

    def failed(self, node: Node, began: float) -> None:
        self._rests[node.name].after_failure(began)

    def succeeded(self, node: Node) -> None:
        self._rests.pop(node.name, None)
