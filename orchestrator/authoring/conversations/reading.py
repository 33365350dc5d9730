"""Reads a Claude Code or Codex log as a conversation."""

from pathlib import Path

from orchestrator.authoring.conversations.claude import Claude
from orchestrator.authoring.conversations.codex import Codex
from orchestrator.authoring.conversations.conversation import Conversation as Conversation
from orchestrator.authoring.conversations.conversation import Exchange as Exchange
from orchestrator.authoring.conversations.conversation import Picture as Picture
from orchestrator.errors import BadInput
from orchestrator.formats import size_in_words
from orchestrator.harness.logs.source import Trouble, check_expansion, lines_of

MAX_LOG_BYTES = 2 << 30
_WHERE = "Give a session file from ~/.claude/projects or ~/.codex/sessions."


class NoTurns(BadInput):
    """A sound log in which nobody typed, such as a sub-agent's."""


def _too_large(path: Path) -> BadInput:
    return BadInput(f"{path}: larger than {size_in_words(MAX_LOG_BYTES)}. Cut it at a line's end, and give its start.")


def read_conversation(path: Path) -> Conversation:
    trouble = Trouble()
    reader: Claude | Codex | None = None
    try:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path}: this is not a file. {_WHERE}")
        if path.stat().st_size > MAX_LOG_BYTES:
            raise _too_large(path)
        check_expansion(path)
        for position, event in lines_of(path, trouble):
            if position > MAX_LOG_BYTES:
                raise _too_large(path)
            if reader := reader or next((kind() for kind in (Claude, Codex) if kind.recognises(event)), None):
                reader.take(event)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read ({error.strerror}). {_WHERE}") from error
    if reader is None:
        raise BadInput(f"{path}: this is empty, or not a Claude Code or Codex log with one event a line. {_WHERE}")
    reader.finish()
    if not (exchanges := reader.turns.exchanges()):
        problem = "it holds nothing that a person typed. A sub-agent's log does not, nor does most streamed output."
        raise (BadInput if trouble.warnings else NoTurns)(" ".join([f"{path}:", problem, *trouble.warnings, _WHERE]))
    return Conversation(path, reader.agent, reader.folder, exchanges, tuple(trouble.warnings))
