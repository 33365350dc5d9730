"""Why a value does not fit its model, in a user's words."""

import difflib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from orchestrator.formats.models import NAME

_MAX_PROBLEMS = 10_000


def explain(error: ValidationError, model: type[BaseModel], where: Path | str, root: yaml.Node | None = None) -> str:
    if error.error_count() > _MAX_PROBLEMS:
        return f"{where}: over {_MAX_PROBLEMS:,} of its values are wrong. Check that it is the right file."
    # A list counts as too short when its only item is wrong.
    wrong_inside = {problem["loc"][:-up] for problem in error.errors() for up in range(1, len(problem["loc"]))}
    problems = [one for one in error.errors() if not (one["type"] == "too_short" and one["loc"] in wrong_inside)]
    # A newer format explains every other problem, and a misspelt key explains a missing one.
    problems = (
        [problem for problem in problems if problem["loc"] == ("format",) and problem["type"] == "value_error"]
        or [problem for problem in problems if problem["type"] == "extra_forbidden"]
        or problems
    )
    lines = [f"{where}{_line(root, problem['loc'])}: {_describe(problem, model)}" for problem in problems[:5]]
    return "\n".join(lines)


def _line(node: yaml.Node | None, location: Sequence[str | int]) -> str:
    if node is None:
        return ""
    line = node.start_mark.line
    for part in location:
        if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
            line = node.start_mark.line
        elif isinstance(node, yaml.MappingNode):
            for key, item in node.value:
                if key.value == part:
                    node, line = item, key.start_mark.line
    return f":{line + 1}"


def _dotted(location: Sequence[str | int]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def _describe(problem: ErrorDetails, model: type[BaseModel]) -> str:
    location = problem["loc"]
    inside = f" in {_dotted(location[:-1])}" if len(location) > 1 else ""
    if problem["type"] == "extra_forbidden":
        fix = _instead(str(location[-1]), model, location[:-1])
        return f'unknown key "{location[-1]}"{inside}. {fix}'
    if problem["type"] == "missing":
        return f'the key "{location[-1]}" is missing{inside}. Add it.'
    message = problem["msg"].removeprefix("Value error, ")
    if location and problem["input"] is None and problem["type"].endswith("_type"):
        message = "it is empty. Give it a value, or remove it"
    elif problem["type"] in ("model_type", "dict_type"):
        message = "should be keys with values"
    elif problem["type"] == "string_pattern_mismatch" and problem["ctx"]["pattern"] == NAME:
        message = "should be up to 80 letters, digits, dots, dashes and underscores, starting with a letter or digit"
    elif problem["type"] in ("float_parsing", "int_parsing"):
        message = "should be a plain number, with no unit" if "float" in problem["type"] else "should be a whole number"
    elif problem["type"] in ("tuple_type", "list_type"):
        message = "should be a list, such as [a, b]"
    if problem["type"] not in ("value_error", "json_invalid") and isinstance(problem["input"], str | int | float):
        message += f", not {str(problem['input'])[:60]!r}"
    return f"{_dotted(location)}: {message}." if location else f"{message}."


def _instead(key: str, model: type[BaseModel], location: Sequence[str | int]) -> str:
    known = _keys_at(model, location)
    if close := difflib.get_close_matches(key, set(known or _keys(model)) - {key}, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"The keys here are: {', '.join(known)}." if known else "Remove it, or move it to where it belongs."


def _keys_at(model: type[BaseModel], location: Sequence[str | int]) -> list[str]:
    """Empty where several kinds of value may stand."""
    for part in (part for part in location if isinstance(part, str)):
        field = model.model_fields.get(part)
        if len(inner := set(_models_in(field.annotation if field else None))) != 1:
            return []
        [model] = inner
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)


def _keys(model: type[BaseModel]) -> set[str]:
    schema = model.model_json_schema()
    return {key for part in (schema, *schema.get("$defs", {}).values()) for key in part.get("properties", ())}
