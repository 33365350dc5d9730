"""Turns file changes into calls of a harness's own tools, for the stand-in to play."""

import shlex
from collections.abc import Iterable

from orchestrator.gateway.protocol import ToolCall
from orchestrator.gateway.rehearsal import Script
from orchestrator.harness.spec import Tools
from orchestrator.tree.entries import unspell
from orchestrator.tree.folders import Files

# Each byte takes four in a command, and Linux takes 128 KB in one argument.
_CHUNK_BYTES = 24_000


def _patchable(path: str, content: bytes) -> bool:
    """The patch format holds whole lines of text, and trims white space from names."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        return False
    return path.isprintable() and path == path.strip() and text.endswith("\n") and not set(text) & {"\r", "\0"}


def script_for(tools: Tools, files: Files, deletes: Iterable[str], closing: str) -> Script:
    def shell(command: str) -> ToolCall:
        return ToolCall(tools.shell, {tools.shell_argument: command})

    before = [f"rm -rf -- {shlex.quote(path)}" for path in deletes]
    after, writes, patch = [], [], ""
    for spelt, entry in sorted(files.tree.items()):
        path = unspell(spelt)
        quoted = shlex.quote(f"./{path}")
        if entry.kind == "folder":
            before.append(f"mkdir -p {quoted}")
        elif entry.kind == "link":
            after.append(f"ln -sfn -- {shlex.quote(unspell(entry.target or ''))} {quoted}")
        else:
            after.append(f"chmod {entry.mode:o} {quoted}")
            content = files.blobs.read(entry)
            if tools.patch and _patchable(path, content):
                patch += f"*** Add File: {path}\n" + "".join(f"+{line}\n" for line in content.decode().split("\n")[:-1])
                continue
            for start in range(0, len(content) or 1, _CHUNK_BYTES):
                octal = "".join(f"\\{byte:03o}" for byte in content[start : start + _CHUNK_BYTES])
                writes.append(shell(f"printf '{octal}' {'>>' if start else '>'} {quoted}"))
    if patch and tools.patch:
        writes.append(ToolCall(tools.patch, f"*** Begin Patch\n{patch}*** End Patch\n"))
    first, last = ([shell(" && ".join(commands))] if commands else [] for commands in (before, after))
    return [*first, *writes, *last, closing]
