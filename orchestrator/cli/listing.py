"""`list`."""

from argparse import Namespace
from pathlib import Path

from orchestrator import locations
from orchestrator.cli.terminal import Terminal, safe
from orchestrator.formats import read_yaml
from orchestrator.grading.method import VerifierSpec
from orchestrator.harness.spec import HarnessSpec
from orchestrator.task.spec import TaskSpec

Row = dict[str, str | list[str]]
_SHOWN_COLUMNS = 3


def _task(folder: Path) -> Row:
    spec = read_yaml(folder / "task.yaml", TaskSpec)
    return {"id": spec.id, "track": spec.track, "title": spec.title or ""}


def _harness(folder: Path) -> Row:
    spec = read_yaml(folder / "harness.yaml", HarnessSpec)
    return {
        "name": spec.name,
        "version": spec.version,
        "description": spec.description,
        "mode": spec.mode,
        "protocols": list(spec.protocol),
        "takes": list(spec.takes),
        "efforts": list(spec.efforts),
    }


def _verifier(folder: Path) -> Row:
    spec = read_yaml(folder / "verifier.yaml", VerifierSpec)
    return {"name": spec.name, "description": spec.description}


def show(arguments: Namespace, terminal: Terminal) -> bool:
    everything = {
        "tasks": [_task(folder) for folder in locations.bundled("task").values()],
        "harnesses": [_harness(folder) for folder in locations.bundled("harness").values()],
        "verifiers": [_verifier(folder) for folder in locations.bundled("verifier").values()],
    }
    chosen = {kind: rows for kind, rows in everything.items() if arguments.kind in (None, kind)}
    if terminal.as_json:
        terminal.json(chosen)
        return True
    for index, (kind, rows) in enumerate(chosen.items()):
        if not arguments.kind:
            terminal.line("\n" * bool(index), safe(kind.capitalize(), "bold"))
        columns = list(rows[0])[:_SHOWN_COLUMNS]
        terminal.table(columns, [[str(row[column]) for column in columns] for row in rows])
    return True
