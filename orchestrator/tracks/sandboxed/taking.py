"""Work that was done elsewhere, as the work folder that it stands for."""

import os
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from orchestrator.compose.plan import NAMES
from orchestrator.errors import BadInput
from orchestrator.task.folder import Task
from orchestrator.task.samples import Sample, choose_sample
from orchestrator.tree import diff
from orchestrator.tree.entries import Blobs, Entry, LeftOut, Tree, parents, spell, unspell
from orchestrator.tree.folders import Room, Snapshot, read_folder
from orchestrator.tree.ignore import Ignore
from orchestrator.tree.patch import apply_patch
from orchestrator.tree.saved import composed, has_only_crlf, path_in, unwrapped, with_lf
from orchestrator.trial.plan import HandedIn

_MAX_TEXT_BYTES = 64 << 20
_MAX_TOP_FOLDERS = 4
_ROOM = Room("Name the app's own folder, or list what it does not need under ignore in task.yaml.")


def taken(handed_in: HandedIn, task: Task, original: Tree) -> Snapshot:
    path, blobs, ignored = Path(handed_in.path), task.visible.blobs, task.spec.work_folder.ignored
    if handed_in.kind == "workspace":
        after = _workspace(path, task, original)
    elif handed_in.kind == "sample":
        after = _without_ignored(_laid_over(original, choose_sample(task, handed_in.path)), ignored)
    elif diff.git_is_installed():
        after = _without_ignored(apply_patch(path, original, blobs), ignored)
        if folder := _folder_of_the_app(after.tree, task, original):
            raise BadInput(f"--patch: {path} puts the app in {folder}/. Make it in that folder, with --relative.")
    else:
        raise BadInput("--patch needs git. Install it, or use --workspace.")
    tree = {name: _in_original_mode(entry, original.get(name)) for name, entry in after.tree.items()}
    return Snapshot(tree, after.left_out)


def _workspace(path: Path, task: Task, original: Tree) -> Snapshot:
    landmarks, blobs = _landmarks(task, original), task.visible.blobs
    path = unwrapped(path, lambda folder: any(os.path.lexists(folder / unspell(name)) for name in landmarks))
    found = read_folder(path, blobs, task.spec.work_folder.ignored, _ROOM)
    tree = _in_original_names(found.tree, original)
    # Naming another folder would delete the app, and give a zero that looks real.
    if folder := _folder_of_the_app(tree, task, original):
        raise BadInput(f"--workspace: the app is further down than {path}. Did you mean {path / unspell(folder)}?")
    if task.spec.app and not task.spec.app.scaffold and landmarks and landmarks.isdisjoint(tree):
        raise BadInput(f"--workspace: {path} holds none of the app's files. Name the folder with the edited app.")
    # A command task may well be about line ends, links or modes.
    if task.spec.app:
        tree = _with_programs(_with_links(_with_line_ends(tree, original, blobs), original, blobs), original)
    return Snapshot(tree, found.left_out)


def _in_original_names(tree: Tree, original: Tree) -> dict[str, Entry]:
    """A name that differs from the app's only in how its accents are stored is the app's."""
    lost = {composed(path): path for path in original if path not in tree}
    names: dict[str, str] = {}
    for path in sorted(tree):
        parent, slash, name = path.rpartition("/")
        moved = names.get(parent, parent) + slash + name
        names[path] = moved if path in original else lost.pop(composed(path), moved)
    return {names[path]: entry for path, entry in tree.items()}


def _with_line_ends(tree: Tree, original: Tree, blobs: Blobs) -> dict[str, Entry]:
    """Undoes a checkout with autocrlf, which shows in a file that has changed in its line ends alone."""
    plain, was_converted = {}, False
    for path, entry in tree.items():
        old = original.get(path)
        if entry.kind != "file" or (old and old.sha256 == entry.sha256) or entry.size > _MAX_TEXT_BYTES:
            continue
        if has_only_crlf(content := blobs.read(entry)) and not (old and old.sha256 and b"\r\n" in blobs.read(old)):
            plain[path] = blobs.add(with_lf(content), entry.mode)
            was_converted |= bool(old and old.sha256 == plain[path].sha256)
    return {**tree, **plain} if was_converted else dict(tree)


def _with_links(tree: Tree, original: Tree, blobs: Blobs) -> dict[str, Entry]:
    """Git on Windows writes a link as a file that holds its target."""

    def stands_for(entry: Entry | None, target: str) -> bool:
        return bool(
            entry and entry.kind == "file" and entry.size <= len(target.encode()) and spell(blobs.read(entry)) == target
        )

    return {
        **tree,
        **{path: old for path, old in original.items() if old.target and stands_for(tree.get(path), old.target)},
    }


def _with_programs(tree: Tree, original: Tree) -> dict[str, Entry]:
    """Windows and many archives make every file a program, or none."""
    if len({entry.mode for entry in tree.values() if entry.kind == "file"}) > 1:
        return dict(tree)
    modes = {path: old.mode for path, old in original.items() if old.kind == "file"}
    return {
        path: entry.model_copy(update={"mode": modes[path]}) if entry.kind == "file" and path in modes else entry
        for path, entry in tree.items()
    }


def _laid_over(original: Tree, sample: Sample) -> Tree:
    found = {name: path_in(original, name) for name in sample.spec.deletes}
    if unknown := [name for name, path in found.items() if not path]:
        where = f"hidden/samples/{sample.name}/sample.yaml"
        raise BadInput(f'{where}: deletes: the app has no "{unknown[0]}". Give a path inside its work folder.')
    deleted = set(found.values())
    kept = {path: entry for path, entry in original.items() if deleted.isdisjoint((path, *parents(path)))}
    return {**kept, **_in_original_names(sample.files.tree, original)}


def _in_original_mode(entry: Entry, original: Entry | None) -> Entry:
    """A folder on the host and a patch know only whether a file is a program."""
    same = original and original.kind == entry.kind and original.mode & 0o100 == entry.mode & 0o100
    return entry.model_copy(update={"mode": original.mode}) if original and same else entry


def _without_ignored(tree: Tree, ignored: Ignore) -> Snapshot:
    snapshot = Snapshot()
    for path, entry in sorted(tree.items()):
        parent = path.rpartition("/")[0]
        if parent and (parent not in snapshot.tree or snapshot.tree[parent].kind != "folder"):
            continue
        if ignored(unspell(path), entry.kind == "folder"):
            snapshot.left_out.append(LeftOut(path=path, reason="ignored"))
        else:
            snapshot.tree[path] = entry
    return snapshot


def _compose_files(task: Task) -> set[str]:
    return set(NAMES if task.spec.app and task.spec.app.is_composed else ())


def _landmarks(task: Task, original: Tree) -> set[str]:
    """The files by which the app's folder is known."""
    return {name for name, entry in original.items() if entry.kind == "file"} | _compose_files(task)


def _folder_of_the_app(tree: Tree, task: Task, original: Tree) -> str:
    """One that is more like the app than the top is, or else the empty string. Of equals, the nearest to the top."""
    landmarks = _compose_files(task) or _landmarks(task, original)
    found = Counter({"": len(landmarks & tree.keys())})
    if found[""] and _compose_files(task):
        return ""
    for path in tree:
        for slash in islice(re.finditer("/", path), _MAX_TOP_FOLDERS):
            if path[slash.end() :] in landmarks and path not in original:
                found[path[: slash.start()]] += 1
    return min(found, key=lambda folder: (-found[folder], folder.count("/"), folder))
