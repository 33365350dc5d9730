"""The one place where files become typed values, with errors that name the file, the line and the fix."""

from orchestrator.formats.explaining import explain
from orchestrator.formats.models import NEWER, Format, M, Model, Name, PathText, digest
from orchestrator.formats.parsing import json_value, parse_json, parse_yaml, read_yaml, yaml_value
from orchestrator.formats.text import (
    MAX_FILE_BYTES,
    as_utf8,
    decode_text,
    decoded,
    is_there,
    read_bytes,
    read_text,
    size_in_words,
)

__all__ = [
    "MAX_FILE_BYTES",
    "NEWER",
    "Format",
    "M",
    "Model",
    "Name",
    "PathText",
    "as_utf8",
    "decode_text",
    "decoded",
    "digest",
    "explain",
    "is_there",
    "json_value",
    "parse_json",
    "parse_yaml",
    "read_bytes",
    "read_text",
    "read_yaml",
    "size_in_words",
    "yaml_value",
]
