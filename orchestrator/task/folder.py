"""A task's folder, read once. Everything after that works from this copy, so an edit cannot split a trial."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from orchestrator.errors import BadInput
from orchestrator.formats import (
    MAX_FILE_BYTES,
    decode_text,
    is_there,
    parse_json,
    parse_yaml,
    read_text,
    read_yaml,
    size_in_words,
)
from orchestrator.task.criteria import Criteria, Criterion
from orchestrator.task.spec import TaskSpec, Turn
from orchestrator.tree.dockerignore import docker_ignores
from orchestrator.tree.entries import Blobs, Entry, Tree, unspell
from orchestrator.tree.folders import Files, Room, read_folder, under
from orchestrator.tree.saved import path_in

MAX_ATTACHMENTS = 1000
MAX_ATTACHMENT_BYTES = 512 << 20
_SPEC, _CRITERIA, _HISTORY = "task.yaml", "hidden/criteria.yaml", "history.jsonl"
_TEST_FILES = ("hidden/test.yaml", "hidden/tests/test.sh")
_ROOM = Room("List what the image does not need in the task's .dockerignore, such as **/node_modules.")
_RECORDING = re.compile(r"\.(aac|avi|flac|m4a|mkv|mov|mp3|mp4|og[agv]|opus|wav|webm)$", re.IGNORECASE)


@dataclass(frozen=True)
class Task:
    folder: Path
    spec: TaskSpec
    criteria: tuple[Criterion, ...]
    history: tuple[Turn, ...]
    attachments: tuple[str, ...]
    visible: Files
    """The build context: no hidden/, no bundle and no git history."""
    hidden: Files
    """hidden/ without its samples and solution, which never grade anyone."""
    ungraded: tuple[str, ...] = ()
    """Criteria that `only` took out."""

    def without_probes(self) -> "Task":
        return self._with(tuple(criterion.model_copy(update={"probe": None}) for criterion in self.criteria))

    def only(self, names: Collection[str]) -> "Task":
        known = [criterion.id for criterion in self.criteria]
        if unknown := [name for name in names if name not in known]:
            raise BadInput(f'Task {self.spec.id} has no criterion "{unknown[0]}". Use one of: {", ".join(known)}.')
        kept = tuple(criterion for criterion in self.criteria if criterion.id in names)
        ungraded = tuple(name for name in known if name not in names)
        return replace(self._with(kept), ungraded=ungraded) if ungraded else self

    def _with(self, criteria: tuple[Criterion, ...]) -> "Task":
        text = yaml.safe_dump(Criteria(format=1, criteria=criteria).model_dump(mode="json", exclude_defaults=True))
        return replace(self, criteria=criteria, hidden=self.hidden.plus(_CRITERIA, text.encode()))

    def transcript_of(self, attachment: str) -> str | None:
        return _transcript_of(attachment, self.visible.tree)

    def file(self, name: str) -> bytes:
        """A file by its path inside the task's folder."""
        trees = (self.hidden.tree, self.visible.tree)
        entry = next((tree[path] for tree in trees if (path := path_in(tree, name))), None)
        if entry is None or entry.kind != "file":
            raise BadInput(f"{self.folder}: the task names the file {name}, which is not in its folder. Add it.")
        return self.visible.blobs.read(entry)


def load_task(folder: Path, blobs: Blobs) -> Task:
    """The files that we read as text are kept as UTF-8 with LF, and all others byte for byte."""
    texts = {name: read_text(folder / name) for name in (_SPEC, _CRITERIA)}
    spec = parse_yaml(texts[_SPEC], TaskSpec, folder / _SPEC)
    criteria = parse_yaml(texts[_CRITERIA], Criteria, folder / _CRITERIA).criteria
    answers = ("samples",) if spec.app else ("samples", "solution")
    tree = under("hidden", read_folder(folder / "hidden", blobs, lambda path, _: path in answers).tree)
    hidden = Files(tree, blobs).plus(_CRITERIA, texts[_CRITERIA].encode()).with_plain_text(_TEST_FILES)
    visible = Files(_visible(folder, spec, blobs), blobs).plus(_SPEC, texts[_SPEC].encode())
    _ROOM.check(folder, files=len(visible.tree) + len(hidden.tree))
    history = _history_file(folder, spec, visible.tree) or _HISTORY
    return _task(folder, spec, criteria, visible.with_plain_text(["Dockerfile", ".dockerignore", history]), hidden)


def load_copy(folder: Path, visible: Files, hidden: Files) -> Task:
    """A bundle's copy, whose modes and links are known only from its listing."""
    spec, criteria = read_yaml(folder / _SPEC, TaskSpec), read_yaml(folder / _CRITERIA, Criteria).criteria
    return _task(folder, spec, criteria, Files(visible.tree, hidden.blobs), hidden)


def _task(folder: Path, spec: TaskSpec, criteria: tuple[Criterion, ...], visible: Files, hidden: Files) -> Task:
    task = Task(
        folder=folder,
        spec=spec,
        criteria=criteria,
        history=_history(folder, spec, visible),
        attachments=_attachments(folder, spec, visible.tree),
        visible=visible,
        hidden=hidden,
    )
    steps = (step for criterion in criteria for step in criterion.probe or ())
    for name in dict.fromkeys(name for step in steps if step.upload for name in step.upload.files):
        task.file(name)
    return task


def _transcript_of(attachment: str, visible: Tree) -> str | None:
    entry = visible.get(path := f"{attachment}.txt")
    return path if entry and entry.kind == "file" and _RECORDING.search(attachment) else None


def _is_bundle(folder: Path) -> bool:
    return (folder / "plan.json").is_file() and (folder / "stages").is_dir()


def _is_private(root: Path, path: str, is_folder: bool) -> bool:
    above, _, name = path.rpartition("/")
    if name == ".git" or (name.lower() == "hidden" and (root / above / _SPEC).exists()):
        return True
    # A folder of bundles goes as a whole, or the first run would change the task's digest.
    return is_folder and (_is_bundle(root / path) or (root / path / ".orchestrate-runs").exists())


def _visible(folder: Path, spec: TaskSpec, blobs: Blobs) -> dict[str, Entry]:
    source = spec.app.source if spec.app else None
    excluded = _dockerignore(folder)

    def skip_own(path: str, is_folder: bool) -> bool:
        return _is_private(folder, path, is_folder) or excluded(path, is_folder) or bool(source and path == "app")

    tree = read_folder(folder, blobs, skip_own, _ROOM).tree
    if source:
        shared = Path(os.path.realpath(folder / source))
        if not shared.is_dir() or shared.is_relative_to((folder / "hidden").resolve()):
            raise BadInput(f"{folder / 'task.yaml'}: app.source: {source} is not a folder outside hidden/. Fix it.")

        def skip_shared(path: str, is_folder: bool) -> bool:
            return _is_private(shared, path, is_folder) or excluded(f"app/{path}", is_folder)

        tree |= under("app", read_folder(shared, blobs, skip_shared, _ROOM).tree)
    return tree


def _dockerignore(folder: Path) -> Callable[[str, bool], bool]:
    path = folder / ".dockerignore"
    ignores = docker_ignores(read_text(path) if is_there(path) else "")

    def excluded(name: str, is_folder: bool) -> bool:
        is_needed = name in ("Dockerfile", _SPEC, _HISTORY) or name.split("/")[0] == "attachments"
        return not is_needed and ignores(name, is_folder)

    return excluded


def _file_in(tree: Tree, name: str) -> str | None:
    return path if (path := path_in(tree, name)) and tree[path].kind == "file" else None


def _history_file(folder: Path, spec: TaskSpec, visible: Tree) -> str | None:
    name = spec.history or _HISTORY
    if not (path := _file_in(visible, name)) and (spec.history or is_there(folder / name)):
        raise BadInput(f"{folder / _SPEC}: history: {name} is not a file of the task outside hidden/. Put one there.")
    return path


def _history(folder: Path, spec: TaskSpec, visible: Files) -> tuple[Turn, ...]:
    if not (path := _history_file(folder, spec, visible.tree)):
        return ()
    where, entry = folder / unspell(path), visible.tree[path]
    if entry.size > MAX_FILE_BYTES:
        raise BadInput(f"{where}: larger than {size_in_words(MAX_FILE_BYTES)}. Leave out its earliest turns.")
    # Files that were joined keep each one's byte-order mark.
    lines = [line.lstrip("\ufeff") for line in decode_text(visible.blobs.read(entry), where).split("\n")]
    return tuple(parse_json(line, Turn, f"{where}:{number}") for number, line in enumerate(lines, 1) if line.strip())


def _attachments(folder: Path, spec: TaskSpec, visible: Tree) -> tuple[str, ...]:
    if spec.attachments is None:
        files = [path for path, entry in visible.items() if path.startswith("attachments/") and entry.kind == "file"]
        transcripts = {_transcript_of(path, visible) for path in files}
        paths = [path for path in sorted(files) if path not in transcripts and "/." not in path]
    else:
        paths = [_attachment(folder, name, visible) for name in spec.attachments]
    if len(paths) > MAX_ATTACHMENTS:
        raise BadInput(f"{folder}: has over {MAX_ATTACHMENTS:,} attachments. Put the rest in the app.")
    if large := next((path for path in paths if visible[path].size > MAX_ATTACHMENT_BYTES), None):
        raise BadInput(f"{folder / unspell(large)}: larger than {size_in_words(MAX_ATTACHMENT_BYTES)}. Shorten it.")
    return tuple(paths)


def _attachment(folder: Path, name: str, visible: Tree) -> str:
    if not (path := _file_in(visible, name) or _file_in(visible, f"attachments/{name}")):
        raise BadInput(f"{folder / _SPEC}: attachments: there is no file {name}. Put it in attachments/.")
    return path
