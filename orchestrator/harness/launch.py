"""Runs a harness in a sandbox until it ends or must be ended."""

import asyncio
import contextlib
import signal
from dataclasses import dataclass
from pathlib import Path

from orchestrator.bundle.records import Facts
from orchestrator.errors import Fault
from orchestrator.gateway.server import Gateway
from orchestrator.harness.output import Output
from orchestrator.harness.spec import Harness, fill
from orchestrator.harness.watch import Ending, Watch
from orchestrator.sandbox.container import Sandbox
from orchestrator.sandbox.images import HARNESS
from orchestrator.sandbox.process import Process
from orchestrator.sandbox.sockets import served_by
from orchestrator.sandbox.transfer import write_tree
from orchestrator.sandbox.tunnel import Refused, TunnelClosed
from orchestrator.task.spec import Limits
from orchestrator.tree.entries import spell
from orchestrator.tree.folders import Files

INPUTS = "/orchestrate/inputs"
_TICK_SECONDS = 0.1
_TERMINATE_SECONDS = 2


@dataclass(frozen=True)
class Assignment:
    harness: Harness
    prompt: str
    workdir: str
    limits: Limits
    logs: Path
    command: str = ""


async def run_agent(sandbox: Sandbox, assignment: Assignment, gateway: Gateway | None) -> Facts:
    spec = assignment.harness.spec
    assignment.logs.mkdir(parents=True, exist_ok=True)
    (assignment.logs / "prompt.md").write_text(assignment.prompt, encoding="utf-8")
    async with contextlib.AsyncExitStack() as stack:
        values = {
            "harness": HARNESS,
            "home": sandbox.home,
            "workdir": assignment.workdir,
            "prompt_file": f"{INPUTS}/prompt.md",
            "command": assignment.command,
        }
        if gateway:
            port = await stack.enter_async_context(sandbox.listen(served_by(gateway.server)))
            values |= {"gateway": f"http://127.0.0.1:{port}", "token": gateway.token, "model": gateway.model}
        await _configure(sandbox, assignment, values)
        output = stack.enter_context(contextlib.closing(Output(assignment.logs, spec.events)))
        env = {name: fill(text, values) for name, text in (spec.env | (spec.model_env if gateway else {})).items()}
        argv = [fill(part, values) for part in spec.command]
        try:
            process = await sandbox.spawn(argv, cwd=assignment.workdir, env=env, stderr=output.stderr)
        except Refused as error:
            raise Fault("harness", f"The harness {spec.name} cannot start in the task's image: {error}") from error
        stack.callback(process.kill)
        stack.callback(asyncio.create_task(process.feed(assignment.prompt.encode())).cancel)
        return await _supervise(
            sandbox, process, Watch(spec, assignment.limits, output, gateway.meter if gateway else None)
        )


async def _configure(sandbox: Sandbox, assignment: Assignment, values: dict[str, str]) -> None:
    blobs = assignment.harness.files.blobs
    texts = {f"{sandbox.home}/{path}": fill(text, values) for path, text in assignment.harness.config.items()}
    texts[values["prompt_file"]] = assignment.prompt
    tree = {spell(path.lstrip("/")): blobs.add(text.encode()) for path, text in texts.items()}
    await write_tree(sandbox, "/", Files(tree, blobs))


async def _supervise(sandbox: Sandbox, process: Process, watch: Watch) -> Facts:
    following = asyncio.create_task(process.follow(watch.output.stdout))
    ending: Ending | None = None
    try:
        while not following.done() and not (ending := watch.reason_to_stop()):
            await asyncio.wait([following], timeout=_TICK_SECONDS)
        watch.output.finish()
        seconds = {"agent": round(watch.agent_seconds, 3), "rate_limits": round(watch.waited, 3)}
        usage = await sandbox.usage()
        if watch.output.failure:
            raise watch.output.failure
        watch.blame_provider()
        if ending:
            process.signal(signal.SIGTERM)
            await asyncio.wait([following], timeout=_TERMINATE_SECONDS)
        elif isinstance(following.exception(), TunnelClosed):
            ending = await sandbox.cause_of_death(), "it brought its sandbox down, or filled its disk"
        else:
            ending = watch.after_exit(following.result(), usage)
        if ending[0] == "crashed" and watch.meter and watch.meter.is_waiting:
            raise Fault("provider", "The harness gave up while the provider was failing.", temporary=True)
    finally:
        following.cancel()
        await asyncio.gather(following, return_exceptions=True)
    peak = {"agent": round(usage.peak_memory / 2**20, 1)} if usage and usage.peak_memory else {}
    return Facts(stopped=ending[0], stopped_detail=ending[1], seconds=seconds, peak_mb=peak)
