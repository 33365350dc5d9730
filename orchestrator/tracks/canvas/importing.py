"""Makes a task of each case in the CANVAS data set."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from orchestrator.canvas.brief import BASE, DESIGNER, PICTURE, TARGET
from orchestrator.canvas.rest import read_page
from orchestrator.errors import BadInput
from orchestrator.formats import Model, json_value, read_text
from orchestrator.task.writing import as_yaml, plain_source, write_task
from orchestrator.tree.saved import unwrapped

GROUPS = {"task-1": "attribute-update", "task-2": "component-insertion", "task-3": "mode-change"}
CRITERIA = [
    {"id": "ssim", "text": "The picture is structurally like the target's."},
    {"id": "components", "text": "The nodes match the target's in box, position, colour and text."},
]
REPLICATE = "Build the design in the target picture."
_LIMITS = {"requests": 50}
_ENDING = re.compile(r"(-base|-target|-component)?(-meta)?\.(json|png)$")


class Imported(Model):
    source: str
    task: str | None = None
    condition: str
    problem: str | None = None
    """Why it was left out."""
    warning: str | None = None


@dataclass(frozen=True)
class _Case:
    folder: Path
    name: str
    condition: str

    def file(self, ending: str) -> Path:
        if not (path := self.folder / f"{self.name}{ending}").is_file():
            raise BadInput(f"There is no {ending.lstrip('-')} file for it. Get the whole data set.")
        return path


def import_all(source: Path, out: Path) -> Iterator[Imported]:
    if not (roots := _roots(unwrapped(source, lambda folder: bool(_roots(folder))))):
        raise BadInput(f"{source}: CANVAS is not here. Name the folder that holds replication_gt or modification_gt.")
    folders = {roots[0] / "replication_gt": "replication"}
    folders |= {roots[0] / "modification_gt" / name: condition for name, condition in GROUPS.items()}
    paths = _tool_paths(roots[0] / "modification_gt" / "human-tool-path.csv")
    for folder, condition in folders.items():
        told = _instructions(folder)
        names = {_ENDING.sub("", one.name) for one in folder.glob("[!.]*") if _ENDING.search(one.name)}
        for case in (_Case(folder, name, condition) for name in sorted(names)):
            where = {"source": str(folder / case.name), "condition": condition}
            try:
                name, files, warning = _task(case, told.get(case.name), paths)
            except BadInput as error:
                yield Imported(**where, problem=str(error))
                continue
            write_task(out / name, files)
            yield Imported(**where, task=name, warning=warning)


def _roots(folder: Path) -> list[Path]:
    return [one for one in (folder, folder / "benchmarks", folder / "dataset/benchmarks") if any(one.glob("*_gt"))]


def _object(text: str, where: str) -> dict[str, Any]:
    if not isinstance(value := json_value(text, where), dict):
        raise BadInput(f"{where}: should be keys with values. Get the file again.")
    return value


def _instructions(folder: Path) -> dict[str, Any]:
    path = folder / "metadata.jsonl"
    lines = enumerate(read_text(path).split("\n") if path.exists() else (), 1)
    rows = [_object(line, f"{path}:{number}") for number, line in lines if line.strip()]
    return {
        _ENDING.sub("", Path(str(row.get("file_name"))).name): row["instruction"]
        for row in rows
        if row.get("instruction")
    }


def _tool_paths(path: Path) -> dict[str, list[str]]:
    if not path.exists():
        return {}
    # A spreadsheet parts its columns as its user's country does.
    text = read_text(path)
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    try:
        rows = csv.DictReader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or ()]
        return {row["id"].strip(): re.findall(r"\w+", row["tools"] or "") for row in rows}
    except (KeyError, AttributeError, csv.Error) as error:
        raise BadInput(f"{path}: its first line must name the columns id and tools. Get the file again.") from error


def _task(case: _Case, told: Any, paths: dict[str, list[str]]) -> tuple[str, dict[str, bytes | Path], str | None]:
    if not re.fullmatch(r"[\w.-]{1,50}", case.name, re.ASCII):
        raise BadInput("Its name cannot be a task's. Rename its files with up to 50 letters, digits and dashes.")
    files: dict[str, bytes | Path]
    if case.condition == "replication":
        trees, request = {TARGET: case.file(".json")}, REPLICATE
        files = {PICTURE: case.file(".png")}
    else:
        trees, files = {TARGET: case.file("-target.json"), BASE: case.file("-base.json")}, {}
        if (meta := case.folder / f"{case.name}-target-meta.json").exists():
            given = _object(read_text(meta), str(meta))
            told = given.get("instruction") or given.get("message") or told
        if not (isinstance(told, str) and told.strip()):
            raise BadInput("It has no instruction, in its meta file or in metadata.jsonl. Get the whole data set.")
        request, group = told, case.folder.name
        keys = [f"{prefix}{mark}{case.name}" for prefix in (group, group.replace("-", "")) for mark in "-_/"]
        if tools := next(filter(None, map(paths.get, [*keys, case.name])), None):
            files[DESIGNER] = as_yaml({"format": 1, "tools": list(dict.fromkeys(tools))})
    designs = {name: plain_source(path) for name, path in trees.items()}
    nodes = [node for name, path in trees.items() for node in read_page(designs[name], path).walk()]
    is_bare = any(one.type == "VECTOR" and not (one.fill_geometry or one.stroke_geometry) for one in nodes)
    name = f"canvas-{case.condition.partition('-')[0]}-{case.name}"
    spec = {
        "format": 1,
        "id": name,
        "track": "canvas",
        "condition": case.condition,
        "limits": _LIMITS,
        "request": request,
    }
    files |= {
        "task.yaml": as_yaml(spec),
        "hidden/criteria.yaml": as_yaml({"format": 1, "criteria": CRITERIA}),
        **designs,
    }
    warning = "Its vectors have no path data, so they are not drawn." if is_bare and BASE in trees else None
    return name, files, warning
