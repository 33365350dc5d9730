"""Just enough reading of JavaScript and TypeScript to tell code from the rest."""

import re
from collections.abc import Iterator

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_LITERAL = re.compile(
    r"""(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z)|\A\#!.*)
    |(?<![\w\\])(?:"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')
    |`(?s:\\.|[^`\\])*+`?
    |(?<=[(,=:!&|?])\ ?/(?![*/>])(?:\\.|\[(?:\\.|[^]\\\n]){0,99}+]|[^/\\\n[]){1,300}+/""",
    re.VERBOSE,
)
_DECLARATION = re.compile(
    r"""^[ \t]*+(?:import\ (?!\()|export\ (?:type\ )?[{*]
    |(?:export\ )?(?:declare\ \w|interface\ [\w$]+\ ?(?:[{<]|extends)|type\ [\w$]+\ ?[=<]))""",
    re.VERBOSE | re.MULTILINE,
)
_DECLARATION_GOES_ON = re.compile(r"\s*+[|&?:{]")
# These keywords never run, and lie outside the function that they export.
WORD = re.compile(r"""(?<![\w$])(?!(?:import |export |default ))[\w$]+|["'`]""")


def in_units(text: str) -> str:
    """With two characters wherever UTF-16 has two, so that V8's offsets and a map's columns index it."""
    return text if text.isascii() else _ASTRAL.sub("__", text)


def plain_text(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]


def blanked(text: str) -> str:
    return re.sub("[^\n]", " ", text)


def bare_code(code: str) -> str:
    """The code at the same offsets, with comments, imports and types blanked and literals' punctuation made letters.

    It is a guess from the look of the text. It only chooses which lines are worth reporting.
    """
    code = _LITERAL.sub(lambda found: blanked(found[0]) if found["comment"] else re.sub(r"\S", "_", found[0]), code)
    parts, done = [], 0
    while found := _DECLARATION.search(code, done):
        end = _declaration_end(code, found.start())
        parts += [code[done : found.start()], blanked(code[found.start() : end])]
        done = end
    return "".join([*parts, code[done:]])


def _declaration_end(code: str, start: int) -> int:
    depth, last = 0, ""
    for at in range(start, len(code)):
        letter = code[at]
        depth += (letter in "{[(") - (letter in "}])")
        ends_line = letter == "\n" and code[at - 1] != "\n" and last not in "=|&,<"
        if depth <= 0 and (letter == ";" or (ends_line and not _DECLARATION_GOES_ON.match(code, at, at + 200))):
            return at
        last = last if letter.isspace() else letter
    return len(code)


def try_blocks(code: str) -> Iterator[tuple[int, int, int]]:
    """Where each `try` block opens, where its `catch` begins, and where that closes."""
    opened: list[tuple[str, int, int]] = []
    closed = -1
    for found in re.finditer(r"\b(try)\s*+\{|\b(catch)\s*+(?:\([^()]*+\)\s*+)?\{|[{}]", code):
        if found[0] != "}":
            opened.append((found[1] or found[2] or "", found.start(), closed))
        elif opened:
            kind, start, tried = opened.pop()
            closed = start if kind == "try" else -1
            if kind == "catch" and tried >= 0:
                yield tried, start, found.start()
