"""Writes the folder of a task that a command made."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import yaml

from orchestrator.errors import BadInput
from orchestrator.formats import decode_text, read_bytes

MAX_SOURCE_BYTES = 256 << 20


class _Readable(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)


_Readable.add_representer(str, _Readable.represent_str)


def as_yaml(value: object) -> bytes:
    return yaml.dump(value, Dumper=_Readable, sort_keys=False, allow_unicode=True, width=120).encode()


def read_source(path: Path) -> bytes:
    """A file of a data set."""
    if not path.exists():
        raise BadInput(f"{path}: cannot be read, as it is missing. Get the whole data set.")
    return read_bytes(path, MAX_SOURCE_BYTES, "Check that it is the data set's own file.")


def plain_source(path: Path) -> bytes:
    """A text file of a data set, the same however it was saved."""
    return decode_text(read_source(path), path).encode()


def write_task(folder: Path, files: Mapping[str, bytes | Path]) -> None:
    """Whole or not at all. A task that is there already stays, if it is the same."""
    contents = {name: read_source(one) if isinstance(one, Path) else one for name, one in files.items()}
    if folder.exists():
        if all((folder / name).is_file() and (folder / name).read_bytes() == one for name, one in contents.items()):
            return
        raise BadInput(f"{folder} is there already, and differs. Remove it, or choose another --out.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    partial = Path(tempfile.mkdtemp(dir=folder.parent, prefix=".partial-"))
    try:
        for name, content in contents.items():
            (partial / "task" / name).parent.mkdir(parents=True, exist_ok=True)
            (partial / "task" / name).write_bytes(content)
        (partial / "task").rename(folder)
    finally:
        shutil.rmtree(partial)
