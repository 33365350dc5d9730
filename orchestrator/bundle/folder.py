"""The one object that knows where things are in a bundle."""

import errno
import io
import os
import shutil
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from orchestrator.bundle.records import Facts, FaultRecord, Result, Stage, StageRecord, Submission, Verdict
from orchestrator.capped import has_more_tokens
from orchestrator.errors import BadInput
from orchestrator.formats import M, parse_json
from orchestrator.tree.entries import Blobs

MAX_RECORD_BYTES, MAX_RECORD_TOKENS = 128 << 20, 2_000_000
REVIEWS = "reviews.jsonl"
"""Lies beside the bundles that it is about, since nothing may be added to one."""


def read_whole(path: Path | str, where: Path | str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        if os.fstat(file.fileno()).st_size > MAX_RECORD_BYTES:
            raise BadInput(f"{where}: over {MAX_RECORD_BYTES >> 20} MB, which is larger than any record that we write.")
        return file.readall()


def bounded(record: bytes, where: Path | str) -> bytes:
    """JSON that is safe to parse."""
    if has_more_tokens(record, MAX_RECORD_TOKENS):
        raise BadInput(f"{where}: it has more values than any record that we write.")
    return record


def parse_record(record: bytes, model: type[M], where: Path | str) -> M:
    return parse_json(bounded(record, where), model, where)


def write_whole(path: Path, data: bytes) -> None:
    """After a crash the file is either complete or absent."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_record(path: Path, record: BaseModel) -> None:
    write_whole(path, record.model_dump_json(indent=2).encode() + b"\n")


def append_record(path: Path, record: BaseModel) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    line = record.model_dump_json(exclude_defaults=True).encode() + b"\n"
    with path.open("ab", buffering=0) as file:
        if (written := file.write(line)) < len(line):
            # The next line would be joined to half of this one.
            file.truncate(file.tell() - written)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))


class Bundle:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.plan = root / "plan.json"
        self.result = root / "result.json"
        self.manifest = root / "manifest.json"
        self.stages = root / "stages"
        self.fault = self.stages / "fault.json"
        self.inputs = root / "inputs.json"
        self.task = root / "task"
        self.criteria = self.task / "hidden" / "criteria.yaml"
        self.handout = root / "handout"
        self.handout_listing = self.handout / "handout.json"
        self.agent = root / "agent"
        self.calls = self.agent / "calls.jsonl"
        self.delivery = self.agent / "delivery.json"
        self.trajectory = self.agent / "trajectory.json"
        self.submission = root / "submission" / "submission.json"
        self.diff = root / "submission" / "diff.patch"
        self.blobs = Blobs(root / "submission" / "blobs")
        self.before = root / "before.png"
        self.public = root / "public.json"
        self.build_log = root / "build.log"
        self.build_fetches = root / "packages.jsonl"
        self.agent_fetches = self.agent / "packages.jsonl"

    @staticmethod
    def at(path: Path) -> "Bundle":
        root = path.parent if path.name == "result.json" else path
        if (root / "public.json").exists():
            raise BadInput(f"{path} is a public copy, whose evidence is withheld. Ask its sender for a full export.")
        if not any((root / name).exists() for name in ("plan.json", "manifest.json", "result.json")):
            inner = next(root.glob("*/plan.json"), None) if root.is_dir() else None
            example = f", such as {inner.parent}" if inner else ""
            raise BadInput(f"{path} is not a bundle. Name the folder of one trial{example}.")
        return Bundle(root)

    def evidence(self, criterion: str) -> Path:
        return self.root / "evidence" / criterion

    def steps(self, criterion: str) -> Path:
        return self.evidence(criterion) / "steps.jsonl"

    def judgement(self, criterion: str) -> Path:
        return self.evidence(criterion) / "judgement.json"

    def verdict(self, criterion: str) -> Path:
        return self.root / "verdicts" / f"{criterion}.json"

    def stage(self, stage: Stage) -> Path:
        return self.stages / f"{stage}.json"

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def holds(self, path: Path) -> bool:
        """Whether it is a plain file inside the bundle. A bundle may come from anyone, so links are not followed."""
        # Unlike Path's, this one takes a name that is too long for the disk.
        is_file = os.path.isfile(path) and path.is_relative_to(self.root)  # noqa: PTH113
        return is_file and path.resolve() == self.root.resolve() / path.relative_to(self.root)

    def read_bytes(self, path: Path) -> bytes:
        if not self.holds(path):
            raise BadInput(f"{path} is missing from the bundle.")
        return read_whole(path, path)

    def read(self, path: Path, model: type[M]) -> M:
        return parse_record(self.read_bytes(path), model, path)

    def read_if_there(self, path: Path, model: type[M]) -> M | None:
        return self.read(path, model) if path.exists() else None

    def read_lines(self, path: Path, model: type[M]) -> list[M]:
        lines = enumerate(io.BytesIO(self.read_bytes(path) if path.exists() else b""), 1)
        # What follows the last line break was cut short by a crash.
        return [parse_record(line, model, f"{path}:{number}") for number, line in lines if line.endswith(b"\n")]

    def read_result(self) -> Result:
        if not self.result.exists():
            raise BadInput(f"{self.root} is not finished. Finish it with: orchestrate run --resume {self.root}")
        return self.read(self.result, Result)

    def read_submission(self) -> Submission:
        return self.read(self.submission, Submission)

    def read_verdict(self, criterion: str) -> Verdict | None:
        return self.read_if_there(self.verdict(criterion), Verdict)

    def has_finished(self, stage: Stage) -> bool:
        return self.stage(stage).exists()

    def facts(self) -> Facts:
        facts = Facts()
        for stage in get_args(Stage):
            if record := self.read_if_there(self.stage(stage), StageRecord):
                facts |= record.facts
        return facts

    def tries(self) -> list["Bundle"]:
        """What earlier tries left, oldest first. Each is laid out like a part of a bundle."""
        folders = [folder for folder in (self.root / "tries").glob("*") if folder.name.isdecimal()]
        return [Bundle(folder) for folder in sorted(folders, key=lambda folder: int(folder.name))]

    def read_fault(self) -> FaultRecord | None:
        return self.read_if_there(self.fault, FaultRecord)

    def set_aside(self, undecided: list[str]) -> None:
        """Moves all that is unfinished into tries/, so that the next try starts clean and nothing is lost."""
        paths = [self.manifest, self.result, self.fault, self.stage("seal")]
        paths += [path for name in undecided for path in (self.verdict(name), self.evidence(name))]
        if undecided:
            paths.append(self.stage("grade"))
        if not self.has_finished("collect"):
            paths += [self.stage("work"), self.agent, self.submission.parent]
        earlier = self.root / "tries" / str(len(self.tries()) + 1)
        for path in filter(Path.exists, paths):
            # Zips and git drop empty folders, so a try that had nothing else would not count in a copy.
            if path.is_dir() and all(one.is_dir() for one in path.rglob("*")):
                shutil.rmtree(path)
                continue
            destination = earlier / self.name_of(path)
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, destination)
