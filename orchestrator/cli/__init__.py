"""The command line. Only the parser is imported up front, so that --help is quick."""

import importlib
import io
import os
import sys

from orchestrator.cli.parser import make_parser
from orchestrator.errors import BadInput, OrchestrateError, as_fault

DONE, UNSCORED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A page's text must not stop a result from being printed in an ASCII locale.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = make_parser()
    if "_ARGCOMPLETE" in os.environ:
        from orchestrator.cli.completion import complete

        complete(parser)
    arguments = parser.parse_args(argv)
    if arguments.name is None:
        parser.print_help()
        return BAD_INPUT
    from orchestrator.cli.terminal import Terminal

    terminal = Terminal(as_json=arguments.json)
    try:
        module, function = arguments.handler.split(":")
        succeeded = getattr(importlib.import_module(f"orchestrator.cli.{module}"), function)(arguments, terminal)
        sys.stdout.flush()
        return DONE if succeeded else UNSCORED
    except KeyboardInterrupt as interrupt:
        terminal.fail(f"Interrupted. {interrupt}".strip())
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return UNSCORED
    except (OrchestrateError, OSError) as error:
        terminal.fail(str(as_fault(error) or error), as_fault(error))
        return BAD_INPUT if isinstance(error, BadInput) else UNSCORED
