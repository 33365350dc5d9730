"""Proves that a harness works in a task's image, before any model is paid."""

from orchestrator.capped import CappedLog, last_lines
from orchestrator.errors import Fault
from orchestrator.gateway.meter import Allowance
from orchestrator.gateway.providers import PROTOCOLS
from orchestrator.gateway.rehearsal import StandIn
from orchestrator.gateway.server import Gateway
from orchestrator.harness.assignment import Assignment
from orchestrator.harness.launch import run_agent
from orchestrator.harness.output import STDERR, STDOUT
from orchestrator.harness.script import script_for
from orchestrator.harness.spec import Harness
from orchestrator.harness.templates import fill_command
from orchestrator.sandbox.container import Sandbox
from orchestrator.sandbox.images import HARNESS
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.sandbox.tunnel import Refused
from orchestrator.task.spec import Limits
from orchestrator.tracks.sandboxed.place import Place
from orchestrator.tree.folders import Files
from orchestrator.trial.plan import System

_PROOF = "orchestrate-preflight"


async def preflight(place: Place, harness: Harness, volume: str | None, system: System) -> None:
    spec = harness.spec
    async with place.sandbox("preflight", volume) as sandbox:
        complaint = await _complaint(sandbox, fill_command(spec.check or (), {"harness": HARNESS}))
        if not complaint and spec.rehearsal and system.protocol:
            complaint = await _rehearse(sandbox, place.work.workdir, harness, spec.rehearsal.model, system.protocol)
    if complaint:
        advice = (
            "Change either." if system.version == spec.version else f"Its folder is made for version {spec.version}."
        )
        raise Fault("harness", f"The harness {spec.name} cannot work in this task's image. {advice}\n{complaint}")


async def _complaint(sandbox: Sandbox, argv: list[str]) -> str | None:
    log = CappedLog(4000)
    try:
        code = await sandbox.run(argv, log) if argv else 0
    except Refused as error:
        return str(error)
    return f"Status {code}: {last_lines(log.text())}" if code else None


async def _rehearse(sandbox: Sandbox, workdir: str, harness: Harness, model: str, protocol: str) -> str | None:
    """The stand-in has it write a file with its shell tool."""
    script = script_for(harness.spec, workdir, Files({}, harness.files.blobs).plus(_PROOF, b"\0"), (), "Done.")
    with scratch_folder() as logs:
        wire = PROTOCOLS[protocol]
        gateway = Gateway(wire, StandIn(wire, script), model, Allowance(1, 20), logs / "calls.jsonl")
        async with gateway.serving():
            await run_agent(
                sandbox,
                Assignment(
                    harness, "Write a file.", workdir, Limits(agent_seconds=harness.spec.startup_seconds + 120), logs
                ),
                gateway,
            )
        if await _complaint(sandbox, ["sh", "-c", 'test -s "$0"', f"{workdir}/{_PROOF}"]):
            said = "".join((logs / name).read_text(errors="replace") for name in (STDOUT, STDERR))
            return f"It could not run a command that writes a file.\n{last_lines(said, 6)}"
    return None
