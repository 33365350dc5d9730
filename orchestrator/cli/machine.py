"""`doctor` and `clean`."""

import shutil
from argparse import Namespace
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import psutil

from orchestrator import locations
from orchestrator.cli.interrupts import run_until_interrupted
from orchestrator.cli.summary import coloured
from orchestrator.cli.terminal import Terminal
from orchestrator.errors import BadInput, Fault
from orchestrator.gateway.providers import find_provider, split_model
from orchestrator.sandbox import cleanup, client, scratch
from orchestrator.sandbox.engine import Engine
from orchestrator.settings import Settings, load_settings

_GB = 1 << 30


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "warn", "fail"]
    detail: str


def doctor(arguments: Namespace, terminal: Terminal) -> bool:
    checks = [*run_until_interrupted(_check_engine(), terminal), *_check_host(), *_check_settings()]
    is_ready = all(check.state != "fail" for check in checks)
    if terminal.as_json:
        terminal.json({"ok": is_ready, "checks": [asdict(check) for check in checks]})
    else:
        terminal.table(("", "", ""), [(coloured(check.state), check.name, check.detail) for check in checks])
    return is_ready


async def _check_engine() -> list[Check]:
    try:
        async with Engine.connect() as engine:
            left, cached = await cleanup.leftovers(engine), await cleanup.cached(engine)
    except Fault as fault:
        return [Check("engine", "fail", str(fault))]
    info = engine.info
    has_browser = any("orchestrate/browser" in name for item in cached for name in item.names)
    size = f"{info['NCPU']} CPUs, {info['MemTotal'] / _GB:.0f} GB"
    return [
        Check(
            "engine",
            "ok" if info["OSType"] == "linux" else "fail",
            f"{engine.name}, {info['OSType']}/{engine.architecture}, {size}, at {client.address()}",
        ),
        _check_limits(engine),
        Check("images", "ok", "built" if has_browser else "not built yet; the first run takes a few minutes"),
        Check("leftovers", "warn", f"{len(left)} from killed runs. Run `orchestrate clean`.")
        if left
        else Check("leftovers", "ok", "none"),
    ]


def _check_limits(engine: Engine) -> Check:
    try:
        engine.require_limits()
    except Fault as fault:
        return Check("limits", "fail", str(fault))
    return Check("limits", "ok", "memory, CPU and processes can be limited")


def _check_host() -> list[Check]:
    disk, memory = psutil.disk_usage(str(Path.cwd())).free / _GB, psutil.virtual_memory().available / _GB
    return [
        Check(
            "disk", "ok" if disk >= 5 else "warn", f"{disk:.1f} GB free here" + "; the images need about 4" * (disk < 5)
        ),
        Check(
            "memory",
            "ok" if memory >= 2 else "warn",
            f"{memory:.1f} GB free" + "; a trial needs about 2" * (memory < 2),
        ),
        Check("git", "ok", "found")
        if shutil.which("git")
        else Check("git", "warn", "Not found, so there will be no diffs and no --patch. Install git."),
    ]


def _check_settings() -> list[Check]:
    try:
        settings = load_settings()
    except BadInput as error:
        return [Check("model", "fail", str(error))]
    return [
        _check_model("model", settings.model, settings, "`run` rehearses unless given --model"),
        _check_model("judge", settings.judge, settings, "grading is by probes unless given --judge"),
    ]


def _check_model(name: str, model: str | None, settings: Settings, otherwise: str) -> Check:
    if not model or model.partition(":")[0] in ("rehearsal", "external", "none"):
        return Check(name, "ok", model or f"none named in orchestrate.yaml, so {otherwise}")
    try:
        find_provider(split_model(model)[0], settings)
    except BadInput as error:
        return Check(name, "fail", str(error))
    return Check(name, "ok", f"{model}; its key is set, and was not tried")


def clean(arguments: Namespace, terminal: Terminal) -> bool:
    found, removed = run_until_interrupted(_clean(arguments.all, arguments.dry_run), terminal)
    kept = [] if arguments.dry_run else [item for item in found if item not in removed]

    def row(item: cleanup.Item) -> dict[str, str]:
        return {"kind": item.kind, "name": item.names[0].lstrip("/") if item.names else item.id[:19]}

    listed = [row(item) for item in (found if arguments.dry_run else removed)]
    if terminal.as_json:
        terminal.json({"dry_run": arguments.dry_run, "items": listed, "kept": [row(item) for item in kept]})
        return True
    terminal.table(("", ""), [list(one.values()) for one in listed])
    terminal.line(
        f"{'Would remove' if arguments.dry_run else 'Removed'} {len(listed)}." if found else "Nothing to remove."
    )
    if kept:
        terminal.line(f"Kept {len(kept)} that something else uses.")
    return True


async def _clean(everything: bool, dry_run: bool) -> tuple[list[cleanup.Item], list[cleanup.Item]]:
    async with Engine.connect() as engine:
        found = await cleanup.leftovers(engine)
        if everything:
            if not dry_run and await cleanup.live_runs(engine):
                raise BadInput("A run is using the cache. Wait for it to end, or leave out --all.")
            found += await cleanup.cached(engine)
        if dry_run:
            return found, []
        scratch.clear_abandoned()
        for name in ("checked", "handouts", "used", "unzipped") if everything else ():
            shutil.rmtree(locations.cache() / name, ignore_errors=True)
        return found, await cleanup.remove(engine, found)
