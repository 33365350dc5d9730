"""Likely reasons why a task's app does not work."""

from orchestrator.task.folder import Task


def scripts_with_crlf(task: Task) -> list[str]:
    found = []
    for path, entry in task.visible.tree.items():
        if entry.kind == "file" and entry.size < 1 << 20:
            first = task.visible.blobs.read(entry).partition(b"\n")[0]
            if first.endswith(b"\r") and (first.startswith(b"#!") or path.endswith(".sh")):
                found.append(path)
    return found
