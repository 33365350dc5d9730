"""What every format is made of."""

import hashlib
import json
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


class Model(BaseModel):
    """A frozen value that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


M = TypeVar("M", bound=BaseModel)


NEWER = "is not known to this release, which reads format 1. Upgrade orchestrate"


def _known_format(version: int) -> int:
    if version != 1:
        raise ValueError(f"format {version} {NEWER}")
    return version


def _with_slashes(path: str) -> str:
    if "\0" in path:
        raise ValueError("it is no path. Take out its NUL")
    return path.replace("\\", "/")


Format = Annotated[int, AfterValidator(_known_format)]
# Names become folder names, so they are kept to what every file system takes.
NAME = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,79}$"
Name = Annotated[str, Field(pattern=NAME)]
PathText = Annotated[str, AfterValidator(_with_slashes)]


def digest(value: bytes | object) -> str:
    """SHA-256 of bytes, or of a JSON value in canonical form."""
    data = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True, separators=(",", ":")).encode()
    return hashlib.sha256(data).hexdigest()
