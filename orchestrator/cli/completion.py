"""`completion`, and the answers that its script asks for at each Tab."""

from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

import argcomplete
from argcomplete.completers import BaseCompleter, DirectoriesCompleter, FilesCompleter

from orchestrator import locations

if TYPE_CHECKING:
    from orchestrator.cli.terminal import Terminal

_NAMED: dict[str, locations.Kind] = {"task": "task", "tasks": "task", "harness": "harness", "verifier": "verifier"}


class _Values(BaseCompleter):
    def __call__(self, *, prefix: str, action: Action, **_: object) -> list[str]:
        if kind := _NAMED.get(action.dest):
            return [*locations.bundled(kind), *DirectoriesCompleter()(prefix)]
        return FilesCompleter()(prefix) if action.type is Path or action.metavar == "PATH" else []


def complete(parser: ArgumentParser) -> None:
    """Answers the shell, and ends the process."""
    argcomplete.autocomplete(parser, always_complete_options=False, default_completer=_Values())


def script(arguments: Namespace, terminal: "Terminal") -> bool:
    # Fish too must ask the command as it was typed, which may be ./orchestrate.
    asked = "env (commandline --tokenize --current-process)[1]" if arguments.shell == "fish" else None
    text = argcomplete.shellcode(["orchestrate"], shell=arguments.shell, argcomplete_script=asked)
    if terminal.as_json:
        terminal.json({"script": text})
    else:
        print(text)
    return True
