"""Makes a task of each app of the VISTA data set, under each condition."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from orchestrator.errors import BadInput
from orchestrator.formats import Model, read_text
from orchestrator.task import design as key
from orchestrator.task.design import Annotation, Design, Page
from orchestrator.task.spec import COMPOSE
from orchestrator.task.writing import as_yaml, plain_source, write_task
from orchestrator.tracks.vista.source import SourceApp
from orchestrator.tracks.vista.track import INPUTS
from orchestrator.tree.saved import unwrapped

CONDITIONS = {
    "c0": "c0",
    "c1a": "c1/pick_A",
    "c1b": "c1/pick_B",
    "c1c": "c1/pick_C",
    "c2": "c2",
    "c3": "c3",
    "c4": "c4",
}
"""Each with its folder in the data set."""
_LIMITS = {
    "agent_seconds": 5400,
    "idle_seconds": 1200,
    "build_seconds": 900,
    "start_seconds": 240,
    "memory": 6144,
    "cpus": 4,
    "processes": 2048,
    "disk": 16384,
    "cost": 40,
    "requests": 1500,
}
_ASKED = {
    "navigate": "leads to {target}",
    "input": "takes input",
    "toggle": "changes what is shown",
    "popout": "opens something",
    "external": "leads out of the app",
    "upload": "asks for a file",
    "oauth": "starts a login with another service",
    "player": "works the player",
    "other": "does something",
}


class ImportedApp(Model):
    app: str
    pages: int
    """Those with annotations."""
    critical: int
    bonus: int
    skipped: int
    anchors: int
    tasks: tuple[str, ...]
    warnings: tuple[str, ...]


def find_apps(source: Path) -> list[Path]:
    if apps := _apps_in(unwrapped(source, lambda folder: bool(_apps_in(folder)))):
        return sorted(apps, key=lambda path: int(path.name.partition("_")[0]))
    raise BadInput(f"{source}: no app of VISTA is here. Name a copy of its repository, which holds tasks/4_forum.")


def _apps_in(folder: Path) -> list[Path]:
    for root in (folder / "tasks", folder):
        found = (path.parent for path in root.glob("*/manifest.json"))
        if apps := [app for app in found if re.fullmatch(r"\d+_[\w-]+", app.name, re.ASCII)]:
            return apps
    return []


def name_of(app: Path) -> str:
    return app.name.rpartition("_")[2]


def criteria_of(design: Design) -> list[dict[str, str]]:
    return [
        {"id": name, "text": _asked(page, one), "evidence": "interactive", "kind": one.kind}
        for name, (page, one) in design.rows().items()
    ]


def _asked(page: Page, one: Annotation) -> str:
    does = _ASKED[one.kind].format(target=one.target or "another page") + ", and that is stored" * one.stores
    return f"On {page.key}, the control at {one.box[0]:.0f}, {one.box[1]:.0f} {does}."


def import_app(folder: Path, out: Path, conditions: Sequence[str]) -> ImportedApp:
    app = SourceApp(folder)
    design, tasks, warnings = app.design(), [], []
    if not design.rows():
        raise BadInput(f"{folder / 'interaction'}: there is no critical annotation. Get the whole data set.")
    if app.missing:
        warnings.append(f"No mock-up for {', '.join(app.missing)}. Scoring is unchanged, but agents do not get it.")
    pictures = {str(page.picture): _jpeg(app, page) for page in design.pages if page.picture}
    absent = [
        one for one in conditions if not (folder.parent / CONDITIONS[one] / folder.name / "description.md").exists()
    ]
    if absent:
        warnings.append(f"No description for {', '.join(absent)}, so those are left out.")
    for condition in (one for one in conditions if one not in absent):
        tasks.append(name := f"vista-{name_of(folder)}-{condition}")
        write_task(out / name, dict(_files(name, app, design, condition)) | pictures)
    ranks = Counter(one.rank for page in design.pages for one in page.annotations)
    return ImportedApp(
        app=name_of(folder),
        pages=sum(bool(page.annotations) for page in design.pages),
        critical=ranks["critical"],
        bonus=ranks["bonus"],
        skipped=ranks["skipped"],
        anchors=sum(len(page.anchors) for page in design.pages),
        tasks=tuple(tasks),
        warnings=tuple(warnings),
    )


def _jpeg(app: SourceApp, page: Page) -> bytes:
    app.pictures[page.key].save(file := io.BytesIO(), "JPEG", quality=60)
    return file.getvalue()


def _files(name: str, app: SourceApp, design: Design, condition: str) -> Iterator[tuple[str, bytes | Path]]:
    request = read_text(description := app.folder.parent / CONDITIONS[condition] / app.folder.name / "description.md")
    if not request.strip():
        raise BadInput(f"{description}: it is empty. Get the whole data set.")
    endings = [".png"] * (condition != "c0") + ["_structure-only.json"] * (condition in ("c3", "c4"))
    given = [app.folder / "pages" / f"{page.key}{ending}" for page in design.pages for ending in endings]
    given = [path for path in given if path.name.removesuffix(".png") not in app.missing]
    yield from ((f"inputs/pages/{path.name}", plain_source(path) if path.suffix == ".json" else path) for path in given)
    if lacking := [page for page in app.missing if endings]:
        request += f"\n\nThere is no picture of these pages: {', '.join(lacking)}.\n"
    if not endings:
        design = _as_described(design, request)
    spec = {
        "format": 1,
        "id": name,
        "track": "vista",
        "condition": condition[:2],
        "network": "packages",
        "app": {"start": COMPOSE, "port": 38000, "ports": [38001], "scaffold": True, "ignore": ["venv/"]},
        "viewport": {"width": design.pages[0].width, "height": 900},
        "limits": _LIMITS,
        "request": request,
    }
    yield "task.yaml", as_yaml(spec)
    yield "Dockerfile", ("FROM orchestrate/web\n" + f"COPY inputs/ {INPUTS}/\n" * bool(given)).encode()
    yield "hidden/criteria.yaml", as_yaml({"format": 1, "criteria": criteria_of(design)})
    yield key.FILE, design.model_dump_json(exclude_defaults=True).encode() + b"\n"


def _as_described(design: Design, request: str) -> Design:
    """Without mock-ups, an agent can know only the words that the request holds."""
    told = " ".join(request.casefold().split())

    def known(page: Page) -> Page:
        phrases = tuple(one for one in page.phrases if re.search(rf"(?<!\w){re.escape(one.text)}(?!\w)", told))
        return page.model_copy(update={"phrases": phrases})

    return design.model_copy(update={"pages": tuple(map(known, design.pages)), "shows_places": False})
