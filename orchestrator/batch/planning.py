"""From a job to its trials. Each task and each system is read once, whatever the number of trials."""

import contextlib
import re
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from orchestrator import locations
from orchestrator.batch.job import Job, SystemSpec, given
from orchestrator.batch.lock import Lock, LockedSystem, LockedTask, Shard, Slot, too_many
from orchestrator.bundle.records import Place
from orchestrator.errors import BadInput
from orchestrator.formats import read_yaml
from orchestrator.gateway.providers import describe_provider, split_model
from orchestrator.task.spec import Limits
from orchestrator.trial.inputs import Agent, Inputs, load_agent, load_inputs
from orchestrator.trial.panel import check_judges, paid
from orchestrator.trial.plan import Sources, System, TrialPlan
from orchestrator.trial.system import Choice, choose_system
from orchestrator.trial.worker import Worker

_KEYS = {"max-tokens": "limits.tokens", "max-judge-tokens": "limits.judge_tokens"}
_FLAG = re.compile(
    r"(?<!\S)--(command|effort|harness-version|model|files|judge|adversary|verifier|max-[a-z-]*tokens)\b"
)


@contextlib.contextmanager
def _at(where: str) -> Iterator[None]:
    """A refusal that was written for `run` names a flag. In a job that is a key."""
    try:
        yield
    except BadInput as error:
        message = _FLAG.sub(lambda flag: f"`{_KEYS.get(flag[1], flag[1].replace('-', '_'))}`", str(error))
        raise BadInput(f"{where}: {message}") from error


@dataclass(frozen=True)
class _System:
    spec: SystemSpec
    agent: Agent
    limits: dict[str, float | None]
    provider: str


class Planned:
    """A job as resolved. Its inputs are copies, so an edit during the batch changes nothing."""

    def __init__(self, path: Path, worker: Worker, shard: Shard | None = None, pace: Mapping[str, float] = {}) -> None:
        """`pace` takes the place of those keys of the job."""
        self.path, self._worker = path, worker
        self.job = job = read_yaml(path, Job).model_copy(update=pace)
        self.judge = job.judge or worker.settings.judge or "none"
        self.adversary: str | None = None
        self._limits = given(job.limits)
        self._tasks: dict[str, Inputs] = {}
        self._folders: dict[str, Path] = {}
        self._systems: dict[str, _System] = {}
        with _at(f"{path}: tasks"):
            for folder in locations.find_all("task", job.tasks, path.parent):
                self._add_task(folder)
        if problem := too_many(len(self._tasks), len(job.systems), job.attempts):
            raise BadInput(f"{path}: attempts: {problem}.")
        with _at(f"{path}: judge"):
            self._check_judges()
        self._pays_judges = bool(paid([self.judge, self.adversary]))
        systems: dict[str, LockedSystem] = {}
        for index, spec in enumerate(job.systems):
            with _at(f"{path}: systems[{index}]"):
                name = self._add_system(spec)
                systems[name] = self._locked(name)
        self._check_prices()
        self.lock = Lock(
            format=1,
            id=secrets.token_hex(8),
            judge=self.judge,
            adversary=self.adversary,
            limits=self._limits,
            attempts=job.attempts,
            shard=shard,
            budget_usd=job.budget_usd,
            systems=systems,
            tasks={
                name: LockedTask(verifier=one.verifier.name, judged=one.verifier.judged, digests=one.digests)
                for name, one in self._tasks.items()
            },
        )

    def _add_task(self, folder: Path) -> None:
        verifier = self.job.verifier and str(locations.find("verifier", self.job.verifier, self.path.parent))
        sources = Sources(task=str(folder), verifier=verifier or "")
        inputs = load_inputs(sources, self._worker.catalogue, self._worker.blobs, self.judge)
        name = inputs.task.spec.id
        if (twin := self._folders.setdefault(name.lower(), folder)) != folder:
            raise BadInput(f'{twin} and {folder} both have the id "{name}". Change it in one task.yaml.')
        self._tasks[name] = inputs

    def _check_judges(self) -> None:
        if self.judge == "external":
            raise BadInput("orchestrate.yaml names the open seat, which a batch has not. Name a judge, or none.")
        # The check is slow, and most tasks are alike in all that it reads.
        alike = {
            (one.parts["verifier"].digest, one.task.spec.limits.judge_tokens, self.judge == "rehearsal" and name): one
            for name, one in self._tasks.items()
        }
        # A task that a test decides needs no judge, whatever the job's other tasks have.
        judged = [one for one in alike.values() if one.verifier.judged]
        deciding = [one for one in judged if one.verifier.judge_decides]
        for inputs in sorted(judged, key=lambda one: one.verifier.judge_decides) or alike.values():
            limits = inputs.task.spec.limits.model_copy(update=self._limits)
            adversary = self.job.adversary if inputs.verifier.judge_decides or not deciding else None
            self.adversary = check_judges(self.judge, adversary, inputs, limits, self._worker.settings)

    def _add_system(self, spec: SystemSpec) -> str:
        folder = locations.find("harness", spec.harness, self.path.parent)
        files = [str(self.path.parent / locations.at_home(one)) for one in spec.files]
        agent = load_agent(str(folder), files, self._worker.blobs)
        assert agent.harness
        if agent.harness.spec.needs_model and not spec.model:
            raise BadInput(
                f"The harness {agent.harness.spec.name} needs a model. Add one, as in model: openai:gpt-5.5. "
                "For a free trial run, write model: rehearsal."
            )
        if judges := {"judge_cost", "judge_tokens"} & given(spec.limits).keys():
            raise BadInput(f"limits.{min(judges)}: all systems must meet the same judges. Move it to the job's limits.")
        name = spec.name_with(agent.harness.spec.name)
        if name.lower() in map(str.lower, self._systems):
            raise BadInput(f'An earlier system is also called "{name}". Give each a name of its own.')
        provider = "".join(split_model(model)[0] for model in paid([spec.model]))
        self._systems[name] = _System(spec, agent, self._limits | given(spec.limits), provider)
        return name

    def _locked(self, name: str) -> LockedSystem:
        spec, agent = self._systems[name].spec, self._systems[name].agent
        is_rehearsal = spec.model is not None and not paid([spec.model])
        alike = {
            task if is_rehearsal else one.task.spec.limits.tokens is None: task for task, one in self._tasks.items()
        }
        system = [self._system(Slot(task, name, 1)) for task in alike.values()][-1]
        return LockedSystem(
            harness=system.harness,
            harness_version=system.version,
            model=spec.model,
            effort=system.effort,
            protocol=system.protocol,
            command=system.command,
            limits=given(spec.limits),
            digests={part: files.digest for part, files in agent.parts.items()},
        )

    def _check_prices(self) -> None:
        for model in self.paid_models if self.job.budget_usd is not None else ():
            provider, name = split_model(model)
            if not describe_provider(provider, self._worker.settings).has_price(name):
                raise BadInput(
                    f"{self.path}: budget_usd: no price is known for {model}, so no budget could hold. "
                    f"Set providers.{provider}.prices.{name} in orchestrate.yaml."
                )

    def _system(self, slot: Slot) -> System:
        spec, harness = self._systems[slot.system].spec, self._systems[slot.system].agent.harness
        assert harness
        choice = Choice(spec.model, spec.harness_version, spec.effort, spec.command)
        return choose_system(choice, harness, self._tasks[slot.task], self.limits(slot), self._worker.settings)

    @property
    def paid_models(self) -> list[str]:
        return paid([*(one.spec.model for one in self._systems.values()), self.judge, self.adversary])

    def provider(self, system: str) -> str:
        """Empty for a system that pays none."""
        return self._systems[system].provider

    def limits(self, slot: Slot) -> Limits:
        return self._tasks[slot.task].task.spec.limits.model_copy(update=self._systems[slot.system].limits)

    def needs_browser(self, slot: Slot) -> bool:
        """A kind of subject that we do not know is taken to need one."""
        return self._tasks[slot.task].track.offers not in ("folder", "replies")

    def allowance(self, slot: Slot, has_submission: bool = False) -> float:
        """The most that a try may spend, grading included."""
        own, stated = self._tasks[slot.task].task.spec.limits, self._systems[slot.system].limits
        agent = (stated.get("cost") or own.cost) if self.provider(slot.system) and not has_submission else 0
        return agent + (
            (stated.get("judge_cost") or own.judge_cost) if self._pays_judges and self._is_judged(slot) else 0
        )

    def _is_judged(self, slot: Slot) -> bool:
        return self._tasks[slot.task].verifier.judged

    def inputs(self, slot: Slot) -> Inputs:
        return self._tasks[slot.task].with_agent(self._systems[slot.system].agent)

    def plan(self, slot: Slot, batch: str = "") -> TrialPlan:
        inputs = self.inputs(slot)
        return TrialPlan(
            id=slot.id,
            run=secrets.token_hex(8),
            changes=inputs.task.spec.changes,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            task=slot.task,
            track=inputs.task.spec.track,
            verifier=inputs.verifier.name,
            judge=self.judge if self._is_judged(slot) else "none",
            adversary=self.adversary
            if self._is_judged(slot) and self._tasks[slot.task].verifier.judge_decides
            else None,
            batch=Place(id=batch, system=slot.system, attempt=slot.attempt),
            system=self._system(slot),
            handed_in=None,
            limits=self.limits(slot),
            sources=inputs.sources,
            digests=inputs.digests,
        )
