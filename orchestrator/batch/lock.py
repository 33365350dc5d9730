"""batch.json: every trial of a batch, and the digests of all that decides their results."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self

from pydantic import Field, model_validator

from orchestrator.errors import BadInput
from orchestrator.formats import Format, Model, Name

_PARTS = {
    "digests.task_visible": "its request, Dockerfile, app or attachments",
    "digests.task_hidden": "its hidden files, such as the criteria",
    "digests.verifier": "the verifier's folder",
    "digests.harness": "the harness's folder",
    "digests.files": "files",
}
MAX_TRIALS = 1_000_000
_KEEP = "Put it back, or pass --drop to leave those trials out. Their bundles and their spending are kept."


class Slot(NamedTuple):
    """One planned trial."""

    task: str
    system: str
    attempt: int

    @property
    def id(self) -> str:
        # No name holds a plus.
        return f"{self.task}+{self.system}+{self.attempt}"

    @staticmethod
    def parse(name: str) -> "Slot | None":
        task, system, attempt, *_ = *name.split("+"), "", ""
        slot = Slot(task, system, int(attempt)) if attempt.isdecimal() else None
        return slot if slot and slot.id == name else None


class Shard(Model):
    index: int = Field(ge=1)
    of: int = Field(ge=1)

    @model_validator(mode="after")
    def _is_one_of_them(self) -> Self:
        if self.index > self.of:
            raise ValueError(f"there is no shard {self}")
        return self

    def __str__(self) -> str:
        return f"{self.index}/{self.of}"


class LockedTask(Model):
    verifier: str
    judged: bool
    digests: dict[str, str]
    dropped: bool = False


class LockedSystem(Model):
    harness: str
    harness_version: str
    model: str | None
    effort: str | None
    protocol: str | None
    command: str | None
    limits: dict[str, float | None]
    digests: dict[str, str]
    dropped: bool = False


class Lock(Model):
    """The trials are every task by every system by every attempt."""

    format: Format
    id: Name
    merged: tuple[Name, ...] = ()
    """The ids of the shards that it was made of."""
    judge: str
    adversary: str | None
    limits: dict[str, float | None]
    attempts: int = Field(ge=1)
    shard: Shard | None
    budget_usd: float | None
    """The latest. It may change, but not be forgotten."""
    systems: dict[Name, LockedSystem]
    tasks: dict[Name, LockedTask]

    @model_validator(mode="after")
    def _can_be_listed(self) -> Self:
        if problem := too_many(len(self.tasks), len(self.systems), self.attempts):
            raise ValueError(problem)
        return self

    @property
    def system_names(self) -> list[str]:
        return [name for name, system in self.systems.items() if not system.dropped]

    def rounds(self) -> Iterator[list[Slot]]:
        """A round is one attempt at one task by every system. Shards and budgets take whole rounds."""
        systems, shard = self.system_names, self.shard or Shard(index=1, of=1)
        for attempt in range(1, self.attempts + 1):
            for position, (name, task) in enumerate(self.tasks.items()):
                if not task.dropped and (position + attempt - 1) % shard.of == shard.index - 1:
                    yield [Slot(name, system, attempt) for system in systems]

    def slots(self) -> Iterator[Slot]:
        return (slot for one in self.rounds() for slot in one)

    def conflicts(self, new: "Lock") -> list[str]:
        """Where the two would give different results for one trial."""
        found = _differences(self, new, {"judge", "adversary", "limits"})
        pairs: tuple[tuple[str, Mapping[str, Model], Mapping[str, Model]], ...] = (
            ("tasks", self.tasks, new.tasks),
            ("systems", self.systems, new.systems),
        )
        for field, mine, theirs in pairs:
            spelt = {name.lower(): name for name in mine}
            for name in (name for name in theirs if name.lower() in spelt):
                if name in mine:
                    found += [f"{field}: {name}: {one}" for one in _differences(mine[name], theirs[name])]
                else:
                    found.append(f"{field}: {name} was spelt {spelt[name.lower()]}")
        return found

    def extended(self, new: "Lock", may_drop: bool, where: str) -> "Lock":
        """With what `new` adds. Names keep their positions, so shards keep their trials."""
        if self.shard != new.shard:
            was = f"--shard {self.shard}" if self.shard else "no --shard"
            raise BadInput(f"--shard: this folder was begun with {was}. Give each shard an --out of its own.")
        if found := self.conflicts(new):
            fix = "Put it back, give the changed task or system a new name, or use a new --out."
            raise BadInput(_refusal(where, found, f"A change like this would mix unlike results. {fix}"))
        if not may_drop and (gone := self._gone(new)):
            raise BadInput(_refusal(where, gone, _KEEP))
        if self.budget_usd is not None and new.budget_usd is None:
            fix = "Give budget_usd or --budget, which may be any amount."
            raise BadInput(f"{where}: this batch has had a budget of ${self.budget_usd:,.2f}, and now has none. {fix}")
        dropped = {"dropped": True}
        tasks = {name: one.model_copy(update=dropped) for name, one in self.tasks.items()} | new.tasks
        systems = {name: one.model_copy(update=dropped) for name, one in self.systems.items()} | new.systems
        if self.shard and list(tasks)[: len(new.tasks)] != list(new.tasks):
            fix = "List new tasks last and drop none, or merge the shards first."
            raise BadInput(f"{where}: tasks: their order has changed, so a new shard would overlap this one. {fix}")
        if problem := too_many(len(tasks), len(systems), new.attempts):
            raise BadInput(f"{where}: with what was dropped, {problem}.")
        update = {"tasks": tasks, "systems": systems, "attempts": new.attempts, "budget_usd": new.budget_usd}
        return self.model_copy(update=update)

    def _gone(self, new: "Lock") -> list[str]:
        gone = [f"attempts: was {self.attempts}, and is now {new.attempts}"] * (new.attempts < self.attempts)
        gone += [f"tasks: {name} is gone" for name, one in self.tasks.items() if not (one.dropped or name in new.tasks)]
        added = {system.harness: system for name, system in new.systems.items() if name not in self.systems}
        for name in (name for name in self.system_names if name not in new.systems):
            successor = added.get(self.systems[name].harness)
            changes = _differences(self.systems[name], successor) if successor else []
            gone += [f"systems: {name}: {one}" for one in changes] or [f"systems: {name} is gone"]
        return gone


def too_many(tasks: int, systems: int, attempts: int) -> str | None:
    is_over = max(1, tasks) * max(1, systems) * attempts > MAX_TRIALS
    return f"it plans more than {MAX_TRIALS:,} trials. Split it into several batches" if is_over else None


def _refusal(where: str, problems: list[str], fix: str) -> str:
    more = [f"and {len(problems) - 10} more"] * (len(problems) > 10)
    return "\n  ".join([f"{where} differs from the locked plan:", *problems[:10], *more]) + f"\n{fix}"


def _flat(value: Model, fields: set[str] | None) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, one in value.model_dump(include=fields, exclude={"dropped"}).items():
        flat |= {f"{name}.{key}": inner for key, inner in one.items()} if isinstance(one, dict) else {name: one}
    return flat


def _differences(old: Model, new: Model, fields: set[str] | None = None) -> list[str]:
    if old == new:
        return []
    before, after = _flat(old, fields), _flat(new, fields)
    return [
        f"{_PARTS[name]} changed ({name})"
        if name in _PARTS
        else f"{name} was {_shown(before.get(name))}, and is now {_shown(after.get(name))}"
        for name in before | after
        if before.get(name, "") != after.get(name, "")
    ]


def _shown(value: object) -> str:
    return "not set" if value is None else f"{value:g}" if isinstance(value, float) else f'"{str(value)[:80]}"'
