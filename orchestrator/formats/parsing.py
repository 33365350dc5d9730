"""From YAML and JSON to values. What would be lost or cut in silence is refused."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import jiter
import yaml
from pydantic import ValidationError

from orchestrator.errors import BadInput
from orchestrator.formats import nodes
from orchestrator.formats.explaining import explain
from orchestrator.formats.models import M
from orchestrator.formats.text import read_text, size_in_words

MAX_EXPANDED_BYTES = 16 << 20
_STANDARD_TAG = "tag:yaml.org,2002:"
_HASH_AND_WORD = re.compile(r"[ \t]+(#[^\s#]\S*)")
_JSON_FIXES = {
    rb"\s*+\Z": "It is empty, so save it again",
    rb"\s*+```": "Remove the Markdown fence",
    rb"\s*+(//|/\*|#)": "Remove the comment",
}
T = TypeVar("T")


def read_yaml(path: Path, model: type[M]) -> M:
    return parse_yaml(read_text(path), model, path)


def parse_yaml(text: str, model: type[M], where: Path | str) -> M:
    def read(spaced: str, root: yaml.Node | None) -> M:
        try:
            return model.model_validate(_OurValues(where, spaced).of(root, 0) if root else {})
        except ValidationError as error:
            raise BadInput(explain(error, model, where, root)) from error

    return _sole_meaning(text, where, read)


def yaml_value(text: str, where: str) -> Any:
    """For a format that is not ours, in which tags and comments mean what its own tools take them for."""
    return _sole_meaning(text, where, lambda _, root: _Values(where).of(root, 0) if root else {})


def _sole_meaning(text: str, where: Path | str, read: Callable[[str, yaml.Node | None], T]) -> T:
    found, refusals = [], []
    for reading in nodes.readings(text, where):
        try:
            found.append(read(*reading))
        except BadInput as error:
            refusals.append(error)
    if found and all(other == found[0] for other in found[1:]):
        return found[0]
    if not found and len(set(map(str, refusals))) == 1:
        raise refusals[0]
    problem = f"{where}:{nodes.line_with_tabs(text)}: from here on, the meaning depends on how wide a tab is."
    raise BadInput(f"{problem} Indent it with spaces alone." + ("" if found else f"\n{refusals[0]}"))


def parse_json(text: str | bytes, model: type[M], where: Path | str) -> M:
    try:
        value = model.model_validate_json(text)
    except ValidationError as error:
        if error.error_count() == 1 and error.errors()[0]["type"] == "json_invalid":
            json_value(text, where)
        raise BadInput(explain(error, model, where)) from error
    # The model would keep the last of a repeated key.
    json_value(text, where)
    return value


def json_value(text: str | bytes, where: Path | str) -> Any:
    data = text.encode() if isinstance(text, str) else text
    try:
        return jiter.from_json(data, catch_duplicate_keys=True)
    except ValueError as error:
        if repeated := re.fullmatch(r"(?s)Detected duplicate key (.*) (at line \d+ column \d+)", str(error)):
            raise BadInput(f"{where}: the key {repeated[1][:80]} is given twice, {repeated[2]}. Keep one.") from error
        raise _not_json(data, str(error), str(where)) from error


def _not_json(data: bytes, problem: str, where: str) -> BadInput:
    fix = "Check its quotes, commas and brackets"
    if re.search(r":\d+$", where):
        problem, fix = problem.replace("line 1 column", "column"), f"{fix}, and that each line holds one whole object"
    fix = next((own for start, own in _JSON_FIXES.items() if re.match(start, data)), fix)
    return BadInput(f"{where}: not valid JSON: {problem}. {fix}.")


class _Values:
    """Leaves scalars as text for the model to convert, so `no`, `3000` and `0:10` stay text where text is meant."""

    def __init__(self, where: Path | str) -> None:
        self._where = where
        self._count = self._size = 0

    def of(self, node: yaml.Node, depth: int) -> Any:
        self._count += 1
        if self._count > nodes.MAX_NODES or depth > nodes.MAX_DEPTH:
            raise nodes.too_much(self._where, node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self.of(item, depth + 1) for item in node.value]
        if not isinstance(node, yaml.MappingNode):
            return None if node.tag.endswith(":null") else self._text(node)
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, item in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._refuse(key, "a key must be plain text. Quote a value that starts with { or [")
            if (name := self._text(key)) in own:
                raise self._refuse(key, f'the key "{name}" is given twice. Keep one')
            value = self.of(item, depth + 1)
            sources = value if isinstance(value, list) else [value]
            if key.tag.endswith(":merge") and all(isinstance(one, dict) for one in sources):
                merged |= {name: inner for one in reversed(sources) for name, inner in one.items()}
            else:
                own[name] = value
        return merged | own

    def _text(self, node: yaml.Node) -> str:
        self._size += len(node.value)
        if self._size > MAX_EXPANDED_BYTES:
            raise self._refuse(node, f"over {size_in_words(MAX_EXPANDED_BYTES)} of text. Use fewer aliases")
        # JSON escapes an emoji as two halves, which YAML does not join.
        try:
            return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeDecodeError:
            raise self._refuse(node, "an escape names half a character. Write the character itself") from None

    def _refuse(self, node: yaml.Node, problem: str) -> BadInput:
        return BadInput(f"{self._where}:{node.start_mark.line + 1}: {problem}.")


class _OurValues(_Values):
    """Our formats hold colours, selectors and ignore patterns, which YAML takes for comments and tags."""

    def __init__(self, where: Path | str, text: str) -> None:
        super().__init__(where)
        self._lines = nodes.lines_of(text) if "#" in text else []

    def of(self, node: yaml.Node, depth: int) -> Any:
        if not node.tag.startswith(_STANDARD_TAG):
            raise self._refuse(node, f"YAML takes {node.tag[:60]} for a tag. Put the value in quotes")
        is_bare = isinstance(node, yaml.ScalarNode) and not node.style and node.tag.endswith((":str", ":null"))
        if is_bare and (cut := self._word_after(node)):
            raise BadInput(
                f"{self._where}:{node.end_mark.line + 1}: YAML takes {cut[:60]} for a comment. "
                "Put the value in quotes or, for a comment, a space after the #."
            )
        return super().of(node, depth)

    def _word_after(self, node: yaml.Node) -> str | None:
        end = node.end_mark
        found = end.line < len(self._lines) and _HASH_AND_WORD.match(self._lines[end.line], end.column)
        return found[1] if found else None
