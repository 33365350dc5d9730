"""The five stages. Each saves its output, so a later one can be done again alone."""

import asyncio
import contextlib
import platform
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from orchestrator import __version__
from orchestrator.bundle import manifest
from orchestrator.bundle.folder import write_record
from orchestrator.bundle.records import Facts, FaultRecord, Result, Submission
from orchestrator.grading.method import Bench
from orchestrator.grading.seats.case import Panel
from orchestrator.sandbox.engine import to_the_end
from orchestrator.trial.copies import copy_inputs
from orchestrator.trial.funding import open_gateway
from orchestrator.trial.measuring import measured
from orchestrator.trial.outcome import assemble
from orchestrator.trial.panel import convene
from orchestrator.trial.track import Setup, Trial, Workplace
from orchestrator.trial.trajectory import write_trajectory


async def up_to_sealing(trial: Trial, lost_usd: float) -> None:
    setup = await prepare(trial)
    if not trial.bundle.has_finished("collect"):
        async with setup.workplace() as workplace:
            await work(trial, setup, workplace, lost_usd)
            # The work is paid for and exists nowhere else, so an interrupt waits for it to be saved.
            await to_the_end(asyncio.ensure_future(collect(trial, workplace)))
    await grade(trial, setup)


async def prepare(trial: Trial) -> Setup:
    async with measured(trial, "prepare") as found:
        setup = await trial.inputs.track.prepare(trial)
        with _own_bench(trial, setup) as bench:
            await trial.inputs.method.prepare(bench)
        if trial.inputs.harness or trial.plan.judge != "none":
            await setup.hand_out()
        found.facts = Facts(versions={"orchestrate": __version__, "python": platform.python_version()}) | setup.facts
    await trial.worker.store.keep(trial.bundle, "prepare")
    return setup


async def work(trial: Trial, setup: Setup, workplace: Workplace, lost_usd: float) -> None:
    if trial.plan.handed_in:
        return await workplace.take(trial.plan.handed_in)
    async with measured(trial, "work") as found, open_gateway(trial, setup, lost_usd) as gateway:
        found.facts = await workplace.work(gateway)
    return await trial.worker.store.keep(trial.bundle, "work")


async def collect(trial: Trial, workplace: Workplace) -> None:
    async with measured(trial, "collect"):
        write_record(trial.bundle.submission, await workplace.collect())
    await trial.worker.store.keep(trial.bundle, "collect")


async def grade(trial: Trial, setup: Setup) -> None:
    bundle = trial.bundle
    async with measured(trial, "grade") as found:
        submission = bundle.read_submission()
        if undecided := [one for one in trial.inputs.task.criteria if not bundle.verdict(one.id).exists()]:
            async with convene(trial, len(undecided)) as panel:
                with _own_bench(trial, setup, panel) as bench:
                    subject = setup.subject(submission)
                    found.facts = await trial.inputs.method.grade(bench, submission, subject, undecided)
    await trial.worker.store.keep(bundle, "grade")


async def seal(trial: Trial, fault: FaultRecord | None) -> Result:
    bundle, inputs = trial.bundle, trial.inputs
    async with measured(trial, "seal") as found:
        copy_inputs(bundle, inputs.parts)
        if fault:
            write_record(bundle.fault, fault)
        found.facts = Facts(actions=await asyncio.to_thread(write_trajectory, bundle, trial.plan))
        hashes = await asyncio.to_thread(manifest.hashes, bundle)
    result = assemble(trial.plan, inputs.task.criteria, inputs.method, bundle, fault)
    write_record(bundle.result, result)
    manifest.write_manifest(bundle, hashes)
    await trial.worker.store.keep(bundle, "seal")
    return result


def bench_of(trial: Trial, setup: Setup, panel: Panel | None = None) -> Bench[Any]:
    original = setup.subject(Submission())
    return Bench(trial.inputs.task, trial.bundle, original, trial.worker.browser, trial.worker.progress, panel)


@contextlib.contextmanager
def _own_bench(trial: Trial, setup: Setup, panel: Panel | None = None) -> Iterator[Bench[Any]]:
    with trial.worker.lent_browser() as browser:
        yield replace(bench_of(trial, setup, panel), browser=browser)
