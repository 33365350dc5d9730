"""From YAML text to its nodes, within limits, and with tabs read as a person reads them."""

import functools
import re
from pathlib import Path

import yaml

from orchestrator.errors import BadInput

MAX_NODES = 100_000
MAX_DEPTH = 40
# libyaml is ten times as fast, and takes tabs between values. Only PyYAML takes JSON's escapes for an emoji.
_LOADERS = (yaml.CSafeLoader, yaml.SafeLoader) if yaml.__with_libyaml__ else (yaml.SafeLoader,)
_TAB_WIDTHS = (2, 4, 8)
_LINE_START = re.compile("(?<=[\n\x85\u2028\u2029])")
_INDENTATION = re.compile(r"[ \t]*(?:-[ \t]+)*")
_FIXES = {
    "\xa0": "Replace the no-break spaces, which come with text copied from a web page",
    "```": "Remove the Markdown fence",
    "\\": "Check its quotes and indentation. Between double quotes, write a backslash twice",
}
Reading = tuple[str, yaml.Node | None]
"""A text, and the nodes whose marks point into it."""


def too_much(where: Path | str, line: int) -> BadInput:
    return BadInput(f"{where}:{line}: over {MAX_NODES:,} values or {MAX_DEPTH} levels. Use fewer aliases, or split it.")


# Each trial of a batch reads the same few files several times. Nothing changes the nodes.
@functools.lru_cache(maxsize=64)
def readings(text: str, where: Path | str) -> tuple[Reading, ...]:
    """One, unless it is indented with tabs. Then one for each usual width of a tab at which it is YAML."""
    try:
        return ((text, _compose(text, where)),)
    except yaml.YAMLError as error:
        errors = [error]
    lines, found = lines_of(text), []
    for width in _TAB_WIDTHS if line_with_tabs(text) else ():
        try:
            spaced = _with_spaces(lines, width, where)
            found.append((spaced, _compose(spaced, where)))
        except yaml.YAMLError as error:
            errors.append(error)
    if not found:
        raise _not_yaml(max(reversed(errors), key=_line_of), lines, where)
    return tuple(found)


def lines_of(text: str) -> list[str]:
    """As YAML counts them, each with its end."""
    return _LINE_START.split(text)


def line_with_tabs(text: str) -> int | None:
    """The first that has one in its indentation."""
    return next((at for at, line in enumerate(lines_of(text), 1) if _spaced(line, 2) != line), None)


def _compose(text: str, where: Path | str) -> yaml.Node | None:
    errors = []
    for loader in _LOADERS:
        try:
            _check_size(text, loader, where)
            documents = [one for one in yaml.compose_all(text, loader) if one.value or not one.tag.endswith(":null")]
        except yaml.YAMLError as error:
            errors.append(error)
        except UnicodeError as error:
            errors.append(yaml.YAMLError(error))
        else:
            if documents[1:]:
                line = documents[1].start_mark.line + 1
                raise BadInput(f"{where}:{line}: not valid YAML: a second document starts here. Remove the ---.")
            return documents[0] if documents else None
    raise max(errors if "\t" in text else reversed(errors), key=_line_of)


def _check_size(text: str, loader: type[yaml.CSafeLoader | yaml.SafeLoader], where: Path | str) -> None:
    """Events come without recursion. Composing deep nesting would overflow the stack."""
    depth = count = 0
    for event in yaml.parse(text, loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        count += isinstance(event, yaml.NodeEvent)
        # Keys count here too.
        if depth > MAX_DEPTH + 1 or count > 2 * MAX_NODES:
            raise too_much(where, event.start_mark.line + 1 if event.start_mark else 1)


def _spaced(line: str, width: int) -> str:
    return _INDENTATION.sub(lambda found: found[0].expandtabs(width), line, count=1) if "\t" in line else line


def _with_spaces(lines: list[str], width: int, where: Path | str) -> str:
    """Past the indentation of a block of text, a tab belongs to the text."""
    spaced = [_spaced(line, width) for line in lines]
    pending, seen = [_compose("".join(spaced), where)], set()
    while pending:
        if (node := pending.pop()) in seen:
            continue
        seen.add(node)
        if isinstance(node, yaml.CollectionNode):
            pending += (item[1] if isinstance(item, tuple) else item for item in node.value)
        elif isinstance(node, yaml.ScalarNode) and node.style in ("|", ">"):
            block = range(node.start_mark.line + 1, node.end_mark.line + bool(node.end_mark.column))
            first = next((spaced[at] for at in block if spaced[at].strip()), "")
            indent = len(first) - len(first.lstrip(" "))
            for at in block:
                spaced[at] = _spaced_up_to(indent, lines[at], width)
    return "".join(spaced)


def _spaced_up_to(indent: int, line: str, width: int) -> str:
    column = at = 0
    while column < indent and line[at : at + 1] in (" ", "\t"):
        column, at = column + (1 if line[at] == " " else width - column % width), at + 1
    return " " * column + line[at:]


def _line_of(error: yaml.YAMLError) -> int:
    return error.problem_mark.line + 1 if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark else 0


def _not_yaml(error: yaml.YAMLError, lines: list[str], where: Path | str) -> BadInput:
    if not isinstance(error, yaml.MarkedYAMLError):
        return BadInput(f"{where}: not valid YAML: {str(error).splitlines()[0]}. Save it as plain UTF-8.")
    line = _line_of(error)
    nearby = "".join(lines[max(0, line - 2) : line])
    usual = (
        "Indent it with spaces alone, and check its quotes" if "\t" in nearby else "Check its quotes and indentation"
    )
    fix = next((fix for sign, fix in _FIXES.items() if sign in nearby), usual)
    return BadInput(f"{where}:{line}: not valid YAML: {error.problem}. {fix}.")
