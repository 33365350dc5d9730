"""Finds the bundles in folders and zips. Each result is checked against its manifest, and no evidence is opened."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from orchestrator.batch.folder import BatchFolder
from orchestrator.batch.lock import Lock
from orchestrator.bundle.folder import REVIEWS, Bundle, parse_record, read_whole
from orchestrator.bundle.manifest import UNSEALED, Manifest, is_litter
from orchestrator.bundle.records import Result
from orchestrator.collection.archive import unzipped, zip_in
from orchestrator.collection.public import Public
from orchestrator.errors import BadInput

SIGNATURE = "signature.json"
_MAX_DEPTH = 8
_MARKS = frozenset({"plan.json", "result.json", "public.json"})


@dataclass(frozen=True, slots=True, eq=False)
class Sealed:
    name: str
    """Its path as the user would give it, which may lead into a zip."""
    folder: str
    digest: str
    """Of its manifest. Reviews name it by this."""
    result: Result
    is_public: bool
    source: "Source"

    @property
    def bundle(self) -> Bundle:
        return Bundle(Path(self.folder))

    @property
    def reviews_file(self) -> Path:
        """Where a new review of it goes."""
        archive = self.source.archive
        return _beside(archive, REVIEWS) if archive else Path(self.folder).resolve().with_name(REVIEWS)


@dataclass(frozen=True)
class Source:
    given: Path
    root: Path
    archive: Path | None

    def name_of(self, path: str | Path) -> str:
        inside = str(path)[len(str(self.root)) :] if self.root != Path() else f"/{path}"
        return os.path.normpath(f"{self.given}{inside}")


@dataclass(frozen=True)
class Batch:
    name: str
    folder: BatchFolder
    lock: Lock


@dataclass
class Collection:
    sources: list[Source] = field(default_factory=list)
    trials: list[Sealed] = field(default_factory=list)
    batches: list[Batch] = field(default_factory=list)
    damaged: dict[str, str] = field(default_factory=dict)
    """What is wrong, by name."""
    unfinished: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    """Links to folders, which are not followed."""
    reviews: list[Path] = field(default_factory=list)
    signatures: list[Path] = field(default_factory=list)

    @property
    def ids(self) -> set[str]:
        return {name for one in self.trials for name in (one.name, one.result.trial)}

    def named(self, name: str) -> Sealed:
        """By its path, its trial id, or the start of its digest."""
        path = os.path.normpath(name)
        found = [one for one in self.trials if path in (one.name, one.result.trial) or one.name.endswith(f"/{path}")]
        found = found or [one for one in self.trials if len(name) >= 6 and one.digest.startswith(name)]
        if len({one.digest for one in found}) != 1:
            problem = f'{len(found)} trials are called "{name}"' if found else f'there is no trial "{name}"'
            examples = [one.name for one in found or self.trials][:3]
            raise BadInput(f"{self.sources[0].given}: {problem}. Name one such as: {', '.join(examples)}")
        return found[0]


def _beside(path: Path, name: str) -> Path:
    return path.with_name(f"{path.name}.{name}")


def signature_file(root: Path) -> Path:
    """Nothing may be added to a bundle, so the signature of a lone one lies beside it."""
    is_bundle = any((root / name).exists() for name in _MARKS)
    return _beside(root.resolve(), SIGNATURE) if is_bundle else root / SIGNATURE


def gather(paths: Sequence[Path], fresh_in: Path | None = None) -> Collection:
    found = Collection()
    for given in dict.fromkeys(path.parent if path.name in ("result.json", "batch.json") else path for path in paths):
        source = Source(given, unzipped(given, fresh_in), zip_in(given))
        if not source.root.is_dir():
            raise BadInput(f"{given} is not a folder or a zip. Name a bundle, a folder of runs or an export.")
        before = len(found.trials) + len(found.damaged)
        found.sources.append(source)
        _walk(found, source, str(source.root), 0)
        if len(found.trials) + len(found.damaged) == before:
            why = "no trial that is finished" if found.unfinished or found.batches else "no bundle"
            hint = f" To finish one: orchestrate run --resume {found.unfinished[0]}" if found.unfinished else ""
            raise BadInput(f"{given} holds {why}.{hint * (not found.batches)}")
        found.reviews += _files(_reviews_around(source, is_fresh=bool(fresh_in)))
        found.signatures += _files([signature_file(source.root)])
    found.reviews, found.signatures = list(dict.fromkeys(found.reviews)), list(dict.fromkeys(found.signatures))
    return found


def _reviews_around(source: Source, is_fresh: bool) -> Iterator[Path]:
    if source.archive and not is_fresh:
        yield from (_beside(source.archive, REVIEWS), unzipped(source.archive) / REVIEWS)
    if any((source.root / name).exists() for name in _MARKS):
        home = source.root.resolve().parent
        yield from (folder / REVIEWS for folder in (home, home.parent)[: 1 + (home.name == "trials")])


def one_bundle(path: Path) -> Bundle:
    """For a command that reads a single trial. A zip that holds just one stands for it."""
    if not zip_in(path):
        return Bundle.at(path)
    if len(trials := gather([path]).trials) > 1:
        raise BadInput(f"{path} holds {len(trials)} trials. Name one, such as {trials[0].name}")
    return Bundle.at(Path(trials[0].folder) if trials else unzipped(path))


def _files(paths: Iterable[Path]) -> list[Path]:
    return [path.resolve() for path in paths if path.is_file() and not path.is_symlink()]


def _walk(found: Collection, source: Source, folder: str, depth: int) -> None:
    with os.scandir(folder) as listing:
        entries = {entry.name: entry for entry in listing if not is_litter(entry.name)}
    if _MARKS & entries.keys() and ("batch.json" not in entries or "manifest.json" in entries):
        name = source.name_of(folder)
        try:
            if "public.json" in entries and {"manifest.json", "plan.json", "result.json"} & entries.keys():
                raise BadInput("public.json: added")
            if "public.json" in entries:
                public = parse_record(_read(entries, "public.json"), Public, "public.json")
                found.trials.append(Sealed(name, folder, public.sealed, public.result, True, source))
            elif "manifest.json" in entries:
                found.trials.append(Sealed(name, folder, *_sealed_result(entries), False, source))
            elif "result.json" in entries and not depth:
                raise BadInput("manifest.json: missing, so the bundle is not sealed")
            else:
                found.unfinished.append(name)
        except BadInput as error:
            found.damaged[name] = str(error)
        return
    if "batch.json" in entries:
        lock = parse_record(_read(entries, "batch.json"), Lock, source.name_of(f"{folder}/batch.json"))
        found.batches.append(Batch(source.name_of(folder), BatchFolder(Path(folder)), lock))
    found.reviews += _files([Path(folder, REVIEWS)])
    found.signatures += _files(Path(folder, name) for name in entries if name.endswith(SIGNATURE))
    for name, entry in sorted(entries.items()):
        if entry.is_symlink() and entry.is_dir():
            found.links.append(source.name_of(f"{folder}/{name}"))
        elif entry.is_dir() and depth < _MAX_DEPTH and not name.startswith((".", "node_modules", "__MACOSX")):
            _walk(found, source, name if folder == "." else f"{folder}/{name}", depth + 1)


def _read(entries: dict[str, os.DirEntry[str]], name: str) -> bytes:
    if name not in entries or not entries[name].is_file(follow_symlinks=False):
        raise BadInput(f"{name}: missing, or not a plain file")
    return read_whole(entries[name].path, name)


def _sealed_result(entries: dict[str, os.DirEntry[str]]) -> tuple[str, Result]:
    text = _read(entries, "result.json")
    try:
        manifest = parse_record(_read(entries, "manifest.json"), Manifest, "manifest.json")
    except BadInput as error:
        raise BadInput(f"{UNSEALED} {error}") from error
    if hashlib.sha256(text).hexdigest() != manifest.files.get("result.json"):
        raise BadInput("result.json: changed")
    return manifest.digest, parse_record(text, Result, "result.json")
