"""Work that was done elsewhere: a list of calls, a finished design, or a page of HTML."""

from pathlib import Path
from typing import Any

from pydantic import Field

from orchestrator.canvas.rest import MAX_BYTES
from orchestrator.errors import BadInput
from orchestrator.formats import Model, decode_text, parse_json, read_bytes
from orchestrator.grading.canvas.evidence import DESIGN, HTML
from orchestrator.task.folder import Task
from orchestrator.task.samples import Sample, choose_sample
from orchestrator.tree.saved import unwrapped
from orchestrator.trial.plan import HandedIn

CALLS = "calls.jsonl"
_FORMS = (CALLS, DESIGN, HTML)


class Call(Model):
    tool: str
    arguments: dict[str, Any] = Field(default_factory=dict)


def calls_in(data: bytes, where: str) -> list[Call]:
    lines = enumerate(decode_text(data, where).split("\n"), 1)
    return [parse_json(line, Call, f"{where}:{number}") for number, line in lines if line.strip()]


def files_of(sample: Sample) -> dict[str, bytes]:
    tree = sample.files.tree
    return {name: sample.files.blobs.read(tree[name]) for name in _FORMS if name in tree and tree[name].kind == "file"}


def handed(handed_in: HandedIn, task: Task) -> tuple[str, bytes]:
    """The first of the forms that it has."""
    if handed_in.kind == "patch":
        raise BadInput(f"--patch: a design has no files to patch. Give --workspace a folder with {DESIGN}.")
    if handed_in.kind == "sample":
        files = files_of(choose_sample(task, handed_in.path))
    else:
        folder = unwrapped(Path(handed_in.path), lambda one: any((one / name).exists() for name in _FORMS))
        paths = {name: path for name in _FORMS if (path := folder / name).exists()}
        files = {name: read_bytes(path, MAX_BYTES, "Hand in one frame.") for name, path in paths.items()}
    if not files:
        raise BadInput(f"{handed_in.path}: it has none of {', '.join(_FORMS)}. Add one.")
    return next(iter(files.items()))
