"""manifest.json: the hash of every other file."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from orchestrator.bundle.folder import Bundle, write_whole
from orchestrator.errors import BadInput
from orchestrator.formats import Format, Model, digest
from orchestrator.tree.entries import Sha256, spell

UNSEALED = "manifest.json: cannot be used, so the bundle is not sealed."
_NOT_A_FILE = "not a plain file"
_LITTER = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|\._.*")
# Their files have names that a user chose, and are written at one go.
_COPIES = ("task/", "harness/", "verifier/", "files/", "handout/")


class Manifest(Model):
    format: Format
    digest: Sha256
    files: dict[str, str]


def is_litter(path: str) -> bool:
    """What a file manager leaves in any folder that it shows. Nothing reads it."""
    return bool(_LITTER.fullmatch(path.rpartition("/")[2]))


def hashes(bundle: Bundle, known: Mapping[str, str] = {}) -> dict[str, str]:
    found = {}
    for folder, folders, files in os.walk(bundle.root):
        for path in (Path(folder, name) for name in (*folders, *files)):
            name = spell(bundle.name_of(path))
            if path.is_symlink() or not (path.is_file() or path.is_dir()):
                found[name] = _NOT_A_FILE
            elif path.is_file() and path != bundle.manifest:
                found[name] = known.get(name) or _hash(path)
    return dict(sorted(found.items()))


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _render(files: Mapping[str, str]) -> bytes:
    return json.dumps({"format": 1, "digest": digest(files), "files": files}, indent=2).encode() + b"\n"


def write_manifest(bundle: Bundle, known: Mapping[str, str] = {}) -> None:
    files = {
        name: one for name, one in hashes(bundle, known).items() if name.startswith(_COPIES) or not is_litter(name)
    }
    write_whole(bundle.manifest, _render(files))


def check_manifest(bundle: Bundle) -> list[str]:
    """Every difference between the manifest and the folder."""
    try:
        sealed = bundle.read(bundle.manifest, Manifest).files
    except BadInput as error:
        return [f"{UNSEALED} {error}"]
    problems = [] if bundle.read_bytes(bundle.manifest) == _render(sealed) else ["manifest.json: changed"]
    return problems + differences(sealed, hashes(bundle))


def differences(sealed: Mapping[str, str], found: Mapping[str, str]) -> list[str]:
    problems = []
    for name in sorted(sealed.keys() | found.keys()):
        if found.get(name) == _NOT_A_FILE:
            problems.append(f"{name}: {_NOT_A_FILE}")
        elif sealed.get(name) != found.get(name) and (name in sealed or not is_litter(name)):
            problems.append(f"{name}: {'added' if name not in sealed else 'changed' if name in found else 'removed'}")
    return problems
