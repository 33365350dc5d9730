"""Takes an app back to how it was before a turn, by undoing the edits that the log records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from orchestrator.authoring.conversations.conversation import Conversation
from orchestrator.authoring.conversations.edits import (
    Change,
    Edit,
    Files,
    Moved,
    Patched,
    Unrecorded,
    Written,
    is_absolute,
    located,
)

_MAX_CHAIN = 50
_Pending = list[tuple[int, Change]]
"""The changes to one path that are yet to be undone, each with its place among all."""


@dataclass(frozen=True)
class Rewound:
    before: dict[str, bytes]
    after: dict[str, bytes] | None
    """The app at the end of the turn. None if the turn changed nothing, or if that cannot be known."""
    warnings: tuple[str, ...]


def rewind(files: Mapping[str, bytes], conversation: Conversation, turn: int | None) -> Rewound:
    chosen, folder = conversation.at(turn), conversation.folder
    # Abandoned turns count too: going back in a conversation need not take the files back.
    changes = [
        (exchange.number, change)
        for exchange in conversation.exchanges[chosen.number - 1 :]
        for change in _inside(exchange.changes + exchange.aftermath, folder)
    ]
    before, stuck = dict(files), set()
    pending = defaultdict[str | None, _Pending](list)
    for at, (_, change) in enumerate(changes):
        pending[change.path].append((at, change))
    warnings = [f"{conversation.path}: {warning} Edits may be missing." for warning in conversation.warnings]
    for at, (number, change) in reversed(list(enumerate(changes))):
        own = pending[change.path]
        if not own or own[-1][0] != at:
            continue
        own.pop()
        if problem := _undo(change, before, own):
            warnings.append(f"Turn {number}: {f'{change.path}: ' if change.path else ''}{problem}")
            if not isinstance(change, Written):
                stuck.add(change.path)
    after = dict(before)
    is_known = all(one.path not in stuck and _redo(one, after) for one in _inside(chosen.changes, folder))
    return Rewound(before, after if is_known and after != before else None, tuple(dict.fromkeys(warnings)))


def _inside(changes: Iterable[Change], folder: str | None) -> Iterator[Change]:
    """With their paths relative to the folder."""
    for change in changes:
        if change.path is None:
            yield change
        elif folder is None and is_absolute(change.path):
            yield Unrecorded(f"{change.path} changed, but the log does not name the folder that it is in")
        elif isinstance(change, Moved):
            source, destination = _relative(change.path, folder), _relative(change.destination, folder)
            if source and destination:
                yield Moved(source, destination)
            elif source or destination:
                yield Unrecorded("it was moved into or out of the folder", source or destination)
        elif path := _relative(change.path, folder):
            yield replace(change, path=path)


def _relative(path: str, folder: str | None) -> str | None:
    prefix = located(folder, None).rstrip("/") + "/" if folder else ""
    rest = path.removeprefix(prefix)
    is_inside = path.startswith(prefix) and not is_absolute(rest) and not {"..", ".", ".git"} & {*rest.split("/")}
    return rest if is_inside and "\0" not in rest else None


def _undo(change: Change, files: Files, pending: _Pending) -> str | None:
    """What went wrong, if anything did."""
    if isinstance(change, Unrecorded):
        return f"{change.what}. That was not undone, so check that the app is whole and does not hold the answer."
    # What a deletion leaves may have been there all along, so first look for the text that it deletes.
    if _only_deletes(change) and _skip_undone(change, files, pending, must_delete=True):
        return None
    if change.undo(files) or _skip_undone(change, files, pending):
        return None
    # It may have been left out on purpose, as a file of secrets is, so it is not brought back.
    if change.path not in files:
        return "it was edited, but is not in the app now. Restore it if the app needs it."
    if isinstance(change, Written):
        change.put(files, change.before)
        return "it has changed since in ways that the log does not show. Those changes were undone too."
    return "an edit no longer fits, and was not undone. Check that the file does not hold the answer."


def _only_deletes(edit: Edit) -> bool:
    return isinstance(edit, Patched) and not any(line[0] == "+" for hunk in edit.hunks for line in hunk.lines)


def _skip_undone(edit: Edit, files: Files, pending: _Pending, must_delete: bool = False) -> bool:
    """A file is already in an earlier state if its edits from some point on can all be made again."""
    earlier = [change for _, change in pending[-_MAX_CHAIN:]]
    touched = {edit.path, *(one.destination for one in (*earlier, edit) if isinstance(one, Moved))}
    for start in range(len(earlier) - must_delete, -1, -1):
        trial = {path: files[path] for path in touched if path in files}
        first, *rest = [*earlier[start:], edit]
        fits = first.redo(trial, is_wary=True) if isinstance(first, Patched) else _redo(first, trial)
        if not (fits and all(_redo(change, trial) for change in rest)):
            continue
        if not must_delete or {*files.get(edit.path, b"").splitlines()} - {*trial.get(edit.path, b"").splitlines()}:
            del pending[len(pending) - len(rest) :]
            return True
    return False


def _redo(change: Change, files: Files) -> bool:
    return not isinstance(change, Unrecorded) and change.redo(files)
