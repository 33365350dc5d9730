"""`replay`."""

import shutil
import tempfile
from argparse import Namespace
from pathlib import Path

from orchestrator.bundle.folder import Bundle
from orchestrator.cli.interrupts import run_until_interrupted
from orchestrator.cli.summary import coloured
from orchestrator.cli.terminal import Terminal, safe
from orchestrator.collection.finding import gather, one_bundle
from orchestrator.grading.replay import Replayed
from orchestrator.settings import load_settings
from orchestrator.tracks import CATALOGUE
from orchestrator.trial import replaying
from orchestrator.trial.store import FolderStore
from orchestrator.trial.worker import Worker


def _chosen(path: Path, trial: str | None, criterion: str | None) -> tuple[Bundle, str | None]:
    """After a path that is one trial, a lone word is a criterion."""
    if trial and (criterion or len(gather([path]).trials) > 1):
        return gather([path]).named(trial).bundle, criterion
    return one_bundle(path), trial


def replay(arguments: Namespace, terminal: Terminal) -> bool:
    bundle, criterion = _chosen(arguments.bundle, arguments.trial, arguments.criterion)
    folder = Path(tempfile.mkdtemp(prefix="orchestrate-replay-"))

    async def work() -> list[Replayed]:
        async with Worker(load_settings(), CATALOGUE, FolderStore(folder), progress=terminal).running() as worker:
            return await replaying.replay(bundle, worker, arguments.on, criterion, folder)

    differing: list[Replayed] = []
    try:
        with terminal.live():
            replayed = run_until_interrupted(work(), terminal)
        differing = [one for one in replayed if not one.matches]
    finally:
        if not differing:
            shutil.rmtree(folder)
    if terminal.as_json:
        found = {"on": arguments.on, "ok": not differing, "evidence": str(folder) if differing else None}
        terminal.json({"bundle": str(bundle.root), **found, "criteria": [one.model_dump() for one in replayed]})
        return not differing
    rows = [
        (
            coloured("same" if one.matches else "differs"),
            one.id,
            one.verdict or "",
            one.detail + " (by eye)" * one.by_eye,
        )
        for one in replayed
    ]
    terminal.table(("replay", "criterion", "was", ""), rows)
    terminal.line(
        "\n", safe(f"{len(replayed) - len(differing)} of {len(replayed)} match on the {arguments.on}.", "bold")
    )
    if differing:
        terminal.line(f"The new steps and screenshots are in {folder}")
    return not differing
