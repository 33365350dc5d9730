"""What a plan names, loaded and checked."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from orchestrator import locations
from orchestrator.bundle.folder import Bundle
from orchestrator.errors import BadInput
from orchestrator.formats import read_yaml
from orchestrator.grading.method import Method, Methods, VerifierSpec, load_verifier
from orchestrator.grading.plugins.method import Plugged
from orchestrator.harness.spec import Harness, load_harness
from orchestrator.task.folder import Task, load_copy, load_task
from orchestrator.tree.entries import Blobs, Entry, spell, with_folders
from orchestrator.tree.folders import Files, read_file, under, write_folder
from orchestrator.trial.copies import read_inputs
from orchestrator.trial.plan import Sources
from orchestrator.trial.track import Track
from orchestrator.trial.verify import verify


@dataclass(frozen=True)
class Catalogue:
    tracks: Mapping[str, Track]
    methods: Methods


@dataclass(frozen=True)
class Agent:
    """The inputs that do not depend on the task."""

    harness: Harness | None
    source: str | None
    files: tuple[str, ...]
    parts: dict[str, Files]


@dataclass(frozen=True)
class Inputs:
    sources: Sources
    task: Task
    track: Track
    verifier: VerifierSpec
    method: Method[Any]
    harness: Harness | None
    parts: dict[str, Files]
    """Everything that can affect the result, under the name of its digest."""

    @property
    def digests(self) -> dict[str, str]:
        return {name: files.digest for name, files in self.parts.items()}

    def with_agent(self, agent: Agent) -> "Inputs":
        sources = self.sources.model_copy(update={"harness": agent.source, "files": agent.files})
        return replace(self, sources=sources, harness=agent.harness, parts=self.parts | agent.parts)


def _source(kind: locations.Kind, folder: Path) -> str:
    return folder.name if locations.bundled(kind).get(folder.name) == folder else str(folder)


def load_inputs(sources: Sources, catalogue: Catalogue, blobs: Blobs, judge: str = "none") -> Inputs:
    """An empty `sources.verifier` means the task's own choice, or else its track's."""
    earlier = Bundle(Path(sources.earlier)) if sources.earlier else None
    parts = _stored(earlier, catalogue, blobs) if earlier else {}
    if earlier and not sources.task:
        task = load_copy(earlier.task, parts["task_visible"], parts["task_hidden"])
    else:
        task = load_task(locations.find("task", sources.task), blobs)
    if earlier and task.visible.digest != parts["task_visible"].digest:
        raise BadInput(
            f"--task: {task.folder} differs outside hidden/ from the task that the agent was given. "
            "Only criteria and other hidden files may change in a regrade."
        )
    task = task.only(sources.criteria) if sources.criteria else task
    task = task.without_probes() if sources.without_probes else task
    track = _track_of(task, catalogue)
    folder = locations.find("verifier", sources.verifier) if sources.verifier else _usual(task, track, judge)
    verifier, method = load_verifier(folder, catalogue.methods)
    if method.needs != track.offers:
        raise BadInput(
            f"The verifier {verifier.name} cannot grade tasks of the track {task.spec.track}. Choose another."
        )
    method.check(task)
    parts |= {
        "task_visible": task.visible,
        "task_hidden": task.hidden,
        "verifier": _verifier_files(folder, method, blobs),
    }
    resolved = {
        "task": sources.task and _source("task", task.folder),
        "verifier": _source("verifier", folder),
        "criteria": sources.criteria if task.ungraded or not sources.task else (),
    }
    inputs = Inputs(sources.model_copy(update=resolved), task, track, verifier, method, None, parts)
    return inputs.with_agent(load_agent(sources.harness, sources.files, blobs))


def load_checked_task(name: str, catalogue: Catalogue, blobs: Blobs) -> Task:
    _track_of(task := load_task(locations.find("task", name), blobs), catalogue)
    return task


def _verifier_files(folder: Path, method: Method[Any], blobs: Blobs) -> Files:
    files = Files.of(folder, blobs)
    files = files.with_plain_text(path for path in files.tree if path.endswith((".yaml", ".md")))
    # Another release of a package may grade otherwise, so it is part of the digest.
    return files.plus("package.txt", f"{method.package}\n".encode()) if isinstance(method, Plugged) else files


def load_agent(name: str | None, files: Iterable[str], blobs: Blobs) -> Agent:
    harness = load_harness(locations.find("harness", name), blobs) if name else None
    parts = {"harness": harness.files} if harness else {}
    if paths := [locations.at_home(one).resolve() for one in files]:
        parts["files"] = Files({path: entry for one in paths for path, entry in _read(one, blobs).items()}, blobs)
    return Agent(harness, _source("harness", harness.folder) if harness else None, tuple(map(str, paths)), parts)


def unpack_inputs(sources: Sources, parts: Mapping[str, Files], catalogue: Catalogue, root: Path) -> Inputs:
    """From content that another machine sent. The parts that are read as folders are written under `root`."""

    def folder(files: Files) -> Path:
        if not (path := root / files.digest).exists():
            root.mkdir(parents=True, exist_ok=True)
            write_folder(partial := Path(tempfile.mkdtemp(dir=root)), Files(with_folders(files.tree), files.blobs))
            partial.rename(path)
        return path

    visible, hidden = parts["task_visible"], parts["task_hidden"]
    whole = {**visible.tree, **hidden.tree, **(parts["samples"].tree if "samples" in parts else {})}
    task = load_copy(folder(Files(whole, visible.blobs)), visible, hidden)
    verifier, method = load_verifier(folder(parts["verifier"]), catalogue.methods)
    harness = load_harness(folder(parts["harness"]), visible.blobs)
    digested = {name: files for name, files in parts.items() if name != "samples"}
    return Inputs(sources, task, _track_of(task, catalogue), verifier, method, harness, digested)


def _track_of(task: Task, catalogue: Catalogue) -> Track:
    if not (track := catalogue.tracks.get(task.spec.track)):
        known = ", ".join(catalogue.tracks)
        raise BadInput(
            f'{task.folder / "task.yaml"}: track: there is no track "{task.spec.track}". Use one of: {known}.'
        )
    track.check(task)
    return track


def _stored(bundle: Bundle, catalogue: Catalogue, blobs: Blobs) -> dict[str, Files]:
    if problems := verify(bundle, catalogue.methods):
        raise BadInput(f"{bundle.root} does not verify ({problems[0]}). Restore it from a copy.")
    return read_inputs(bundle, blobs)


def _usual(task: Task, track: Track, judge: str) -> Path:
    name = task.spec.verifier or track.verifier
    is_beside_the_task = name not in locations.bundled("verifier") and (task.folder / name).is_dir()
    folder = locations.find("verifier", str(task.folder / name) if is_beside_the_task else name)
    judged = read_yaml(folder / "verifier.yaml", VerifierSpec).with_judge
    if not judged or judge == "none":
        return folder
    other = locations.find("verifier", judged)
    # The stand-in follows probes. It has nothing to say where a judge only comments.
    return (
        folder if judge == "rehearsal" and not read_yaml(other / "verifier.yaml", VerifierSpec).judge_decides else other
    )


def _read(path: Path, blobs: Blobs) -> dict[str, Entry]:
    if path.is_dir():
        return under(spell(path.name), Files.of(path, blobs).tree)
    try:
        return {spell(path.name): read_file(path, blobs)}
    except BadInput as error:
        raise BadInput(f"--files: {error}") from error
