"""Finds Harbor tasks, and writes each as one of ours: whole, or not at all."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import get_args

import yaml

from orchestrator.authoring.harbor.image import Environment
from orchestrator.authoring.harbor.notes import Imported, Level, Note, refusal
from orchestrator.authoring.harbor.scripts import notes_on_scripts
from orchestrator.authoring.harbor.settings import limits_of, notes_on_settings, without_the_host
from orchestrator.authoring.harbor.source import Source
from orchestrator.authoring.making.texts import as_yaml, exactly
from orchestrator.errors import BadInput
from orchestrator.grading.command.rewards import USUAL
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.task.folder import load_task
from orchestrator.task.test import SCRIPT, load_test
from orchestrator.tree.entries import Blobs
from orchestrator.tree.folders import Files, under, write_folder
from orchestrator.tree.saved import unwrapped

_CANARY = re.compile(r"(?i)<!--.*canary.*-->|#.*canary.*")
_SCRIPTS = (("tests", SCRIPT), ("solution", "solve.sh"))
_CRITERIA = {"format": 1, "criteria": [{"id": USUAL, "text": "The task's test gives its full reward."}]}


def find_tasks(paths: Sequence[Path]) -> list[Path]:
    """A folder that looks like a task but lacks task.toml is kept, so that it is refused and not passed over."""
    found = []
    for given in paths:
        path = given.parent if given.name == "task.toml" and given.exists() else given
        if not path.is_dir():
            raise BadInput(f"{given}: not a folder. Name a Harbor task's folder, or a folder of them.")
        path = unwrapped(path, lambda one: _looks_like_one(one) or any(map(_looks_like_one, one.glob("*/"))))
        is_one = os.path.lexists(path / "task.toml")
        inside = (
            [path.resolve()] if is_one else [one for one in sorted(path.resolve().iterdir()) if _looks_like_one(one)]
        )
        if not inside:
            raise BadInput(f"{path}: there is no task.toml here or one folder down. Name the folder that holds it.")
        found += inside
    return list(dict.fromkeys(found))


def _looks_like_one(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in ("task.toml", "instruction.md"))


def import_task(folder: Path, out: Path) -> Imported:
    """Raises if the task is malformed. One that is sound but cannot be carried over comes back refused."""
    name, notes = id_of(folder), list[Note]()
    if folder.is_symlink():
        raise BadInput(f"{folder}: is a link, and those in a dataset are not followed. Name its target instead.")
    if os.path.lexists(out / name):
        raise BadInput(f"{out / name}: already exists, and is never overwritten. Remove it, or name another --out.")
    with scratch_folder() as scratch:
        files = _converted(Source.read(folder, Blobs(scratch)), name, notes)
        if files:
            _write(files, out / name)
    notes.sort(key=lambda note: get_args(Level).index(note.level))
    return Imported(source=str(folder), id=name, folder=str(out / name) if files else None, notes=tuple(notes))


def malformed(folder: Path, error: BadInput) -> Imported:
    about, _, message = str(error).replace(f"{folder}/", "").partition(": ")
    return Imported(source=str(folder), id=id_of(folder), folder=None, notes=(refusal(about, message),))


def id_of(folder: Path) -> str:
    return re.sub(r"[^A-Za-z0-9._-]+", "-", folder.name).lstrip("._-")[:80] or "task"


def _converted(source: Source, name: str, notes: list[Note]) -> Files | None:
    config, environment, blobs = source.config, Environment(source), source.files.blobs
    notes += notes_on_settings(source)
    # These have another layout, so that nothing more could be said of them.
    if config.steps or config.environment.os != "linux":
        return None
    canaries, request = _instruction(source)
    tests, solution = (Files(source.uploaded(folder), blobs).with_plain_text([script]) for folder, script in _SCRIPTS)
    notes += [*environment.notes(request), *notes_on_scripts(environment, request, tests, solution)]
    if any(note.level == "refusal" for note in notes):
        return None
    if SCRIPT not in tests.tree:
        raise BadInput(f"{source.folder / 'tests' / SCRIPT}: it is missing, or .harborignore names it. Add it.")
    head = {"format": 1, "id": name, "track": "command", "title": config.task.name}
    rest = {"work": {"workdir": environment.workdir}, "limits": limits_of(config)}
    test = {"format": 1, "seconds": config.verifier.timeout_sec, "env": without_the_host(config.verifier.env)}
    texts = {
        "task.yaml": _yaml(head) + exactly("request", request) + _yaml(rest),
        "hidden/criteria.yaml": "".join(f"# {line}\n" for line in canaries if line.isprintable()) + as_yaml(_CRITERIA),
        "hidden/test.yaml": _yaml(test),
    }
    hidden = under("tests", tests.tree) | (under("solution", solution.tree) if solution.tree else {})
    tree = environment.context() | under("hidden", hidden)
    return Files(tree | {path: blobs.add(text.encode()) for path, text in texts.items()}, blobs)


def _yaml(keys: Mapping[str, object]) -> str:
    return yaml.safe_dump({key: value for key, value in keys.items() if value}, sort_keys=False)


def _instruction(source: Source) -> tuple[list[str], str]:
    """Its leading canary comments, which no agent sees, and the rest."""
    lines, canaries = source.text("instruction.md").split("\n"), []
    while lines and _CANARY.fullmatch(lines[0].strip()):
        canaries.append(lines.pop(0).strip().lstrip("# "))
    if not (request := "\n".join(lines).strip()):
        raise BadInput(f"{source.folder / 'instruction.md'}: it is empty. Write what the agent must do.")
    return canaries, request + "\n"


def _write(files: Files, target: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".orchestrate-", dir=target.parent) as scratch:
            write_folder(staged := Path(scratch, "task"), files)
            try:
                load_test(load_task(staged, files.blobs))
            except BadInput as error:
                raise BadInput(f"{str(error).replace(str(staged), str(target))} Nothing was written.") from error
            staged.rename(target)
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise BadInput(f"{target}: cannot be written ({error.strerror}). Name another --out.") from error
