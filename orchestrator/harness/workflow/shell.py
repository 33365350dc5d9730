"""Splits a shell script into its simple commands, without running or expanding anything.

The scripts are an agent's and are read on the host, so this is plain Python that takes any text in linear time. A crash
in a parser written in C would take the trial's score with it.
"""

import re
from dataclasses import dataclass, field

_MAX_DEPTH = 20
_TOKEN = re.compile(
    r"""
      (?P<space>[ \t\r]+|\\\n)
    | (?P<comment>\#[^\n]*)
    | (?P<inner>[<>]\()
    | (?P<redirect>\d?(?:<<<|<<-?|<&|<>|<|>>|>&|>\||>)|&>>?)
    | (?P<separator>&&|\|\||\|&|;;|[;&|()\n])
    """,
    re.VERBOSE,
)
_IN_WORD = re.compile(r"""(?P<plain>[^\s;&|()<>'"`$\\]+)|\\(?P<escaped>.?)|'(?P<quoted>[^']*)'?""", re.DOTALL)
_IN_QUOTES = re.compile(r"""(?P<plain>[^"`$\\]+|\\(?!["`$\\\n]))|\\(?P<escaped>.)""", re.DOTALL)
_EXPANSION = re.compile(r"""\$'(?:[^'\\]|\\.)*+'?|\$\(\([^()]*+\)\)|\$\{[^}]*+\}?|\$(?!\()""", re.DOTALL)


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    """The files that its output is sent to."""
    input: str = ""
    """Its here-document."""


def commands_in(script: str) -> list[Command]:
    """With those inside $(...), backquotes and brackets. Keywords such as `if` stay as a command's first words."""
    scanner = _Scanner(script)
    scanner.read_until("", 0)
    return [command for command in scanner.commands if command.words or command.outputs]


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._awaited: list[tuple[str, Command]] = []
        self.commands: list[Command] = []

    def read_until(self, closer: str, depth: int) -> None:
        command, redirect, brackets = Command(), "", 0
        if depth > _MAX_DEPTH:
            self._at = len(self._text)
        while self._at < len(self._text):
            if self._text[self._at] == closer and not brackets:
                self._at += 1
                break
            if not (token := _TOKEN.match(self._text, self._at)):
                self._place(self._word(closer, depth), command, redirect)
                redirect = ""
                continue
            self._at = token.end()
            if token["inner"]:
                self.read_until(")", depth + 1)
                redirect = ""
            elif token["redirect"]:
                redirect = token["redirect"].lstrip("0123456789")
            elif token["separator"]:
                brackets = max(0, brackets + (token[0] == "(") - (token[0] == ")"))
                self.commands.append(command)
                command, redirect = Command(), ""
                if token[0] == "\n":
                    self._read_documents()
        self.commands.append(command)

    def _place(self, word: str, command: Command, redirect: str) -> None:
        # Between double brackets, > compares.
        if not redirect or "[[" in command.words[:3]:
            command.words.append(word)
        elif redirect in ("<<", "<<-"):
            self._awaited.append((word, command))
        elif redirect == "<<<":
            command.input = word
        elif redirect not in ("<", "<&") and not (redirect == ">&" and (word.isdigit() or word == "-")):
            command.outputs.append(word)

    def _read_documents(self) -> None:
        for delimiter, command in self._awaited:
            start = end = self._at
            while self._at < len(self._text):
                stop = self._text.find("\n", end) + 1 or len(self._text)
                self._at = stop
                if self._text[end:stop].strip() == delimiter:
                    break
                end = stop
            command.input = self._text[start:end]
        self._awaited.clear()

    def _word(self, closer: str, depth: int) -> str:
        parts, is_quoted, start = [], False, self._at
        while self._at < len(self._text):
            letter = self._text[self._at]
            if found := (_IN_QUOTES if is_quoted else _IN_WORD).match(self._text, self._at):
                self._at = found.end()
                parts.append("" if found[0] == "\\\n" else found[found.lastgroup or 0])
            elif found := _EXPANSION.match(self._text, self._at):
                self._at = found.end()
                parts.append(found[0])
            elif letter == '"':
                self._at, is_quoted = self._at + 1, not is_quoted
            elif letter == "$" or (letter == "`" and closer != "`"):
                self._at += 2 if letter == "$" else 1
                self.read_until(")" if letter == "$" else "`", depth + 1)
                parts.append("$(...)")
            else:
                break
        self._at += self._at == start
        return "".join(parts)
