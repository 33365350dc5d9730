"""CPU time and peak memory for each kind of input, at a size and at ten times it. No engine is needed.

.venv/bin/python benchmarks/scaling.py [NAME...]

Each job runs in a new process. Its figures leave out imports and the making of its input, and include git's time.
The exit status is 1 if either figure grows more than twice as fast as the input.
"""

import argparse
import json
import multiprocessing
import os
import random
import resource
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from orchestrator.authoring.checking.admission import linted
from orchestrator.authoring.conversations.curating import curate
from orchestrator.authoring.conversations.hunks import Hunk, applied, reverted
from orchestrator.authoring.conversations.reading import read_conversation
from orchestrator.authoring.conversations.requests import requests_in
from orchestrator.authoring.conversations.rewinding import rewind
from orchestrator.authoring.harbor.importing import import_task
from orchestrator.authoring.making.from_folder import from_folder
from orchestrator.bundle.folder import Bundle
from orchestrator.handout.deriving import derive
from orchestrator.task.folder import load_task
from orchestrator.task.samples import load_samples
from orchestrator.tracks.sandboxed.taking import taken
from orchestrator.tree.archive import read_archive, write_archive
from orchestrator.tree.diff import write_diff
from orchestrator.tree.entries import Blobs, Changes
from orchestrator.tree.folders import Files
from orchestrator.tree.patch import apply_patch
from orchestrator.trial.copies import copy_inputs
from orchestrator.trial.plan import HandedIn

Job = Callable[[], object]
Maker = Callable[[Path, int], Job]
CASES: dict[str, tuple[Maker, int]] = {}
FACTOR, ALLOWED = 10, 20
# Below these, a ratio is noise.
LEAST_SECONDS, LEAST_MB = 0.02, 1.0
CRITERION = "  - id: c{0}\n    text: Row {0} is shown.\n    probe:\n      - expect: {{text: Row {0}}}\n"


def case(name: str, size: int) -> Callable[[Maker], Maker]:
    def register(make: Maker) -> Maker:
        CASES[name] = make, size
        return make

    return register


def write(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def sources(count: int, under: str = "", word: str = "old") -> dict[str, str]:
    return {f"{under}src/part{at // 20}/file{at}.js": f"const {word}{at} = {at};\n" * 20 for at in range(count)}


def task(folder: Path, files: dict[str, str]) -> Path:
    usual = {
        "task.yaml": "format: 1\nid: a\ntrack: me\nrequest: Show the rows.\napp: {start: go, port: 3000}\n",
        "Dockerfile": "FROM orchestrate/web\nCOPY app/ /app/\n",
        ".dockerignore": "**/node_modules\n",
        "app/index.html": "<p>Rows</p>\n",
        "hidden/criteria.yaml": "format: 1\ncriteria:\n" + CRITERION.format(0),
    }
    return write(folder / "task", usual | files)


def loading(folder: Path, files: dict[str, str]) -> Job:
    path = task(folder, files)
    return lambda: load_samples(load_task(path, Blobs(folder / "blobs")))


def json_lines(values: Iterable[object]) -> str:
    return "".join(f"{json.dumps(value)}\n" for value in values)


@case("files in a task", 500)
def _(folder: Path, size: int) -> Job:
    path = task(folder, sources(size, "app/"))
    return lambda: copy_inputs(Bundle(folder / "out"), {"task_visible": load_task(path, Blobs(folder / "b")).visible})


@case("criteria", 500)
def _(folder: Path, size: int) -> Job:
    text = "format: 1\ncriteria:\n" + "".join(map(CRITERION.format, range(size)))
    return loading(folder, {"hidden/criteria.yaml": text})


@case("criteria indented with tabs", 100)
def _(folder: Path, size: int) -> Job:
    text = "format: 1\ncriteria:\n" + "".join(map(CRITERION.format, range(size)))
    return loading(folder, {"hidden/criteria.yaml": text.replace("  ", "\t")})


@case("turns of history", 2000)
def _(folder: Path, size: int) -> Job:
    return loading(folder, {"history.jsonl": json_lines([{"role": "user", "content": "Some words. " * 10}] * size)})


@case("samples", 50)
def _(folder: Path, size: int) -> Job:
    return loading(folder, {f"hidden/samples/s{at}/files/index.html": str(at) for at in range(size)})


@case("attachments", 100)
def _(folder: Path, size: int) -> Job:
    loaded = load_task(task(folder, {f"attachments/{at}.txt": str(at) for at in range(size)}), Blobs(folder / "b"))
    return lambda: [derive(loaded, name, None) for name in loaded.attachments]


@case("files and criteria in task check's lint", 100)
def _(folder: Path, size: int) -> Job:
    text = "format: 1\ncriteria:\n" + "".join(map(CRITERION.format, range(size // 10)))
    sample = sources(size // 10, "hidden/samples/right/files/", "new")
    path = task(folder, sources(size, "app/") | sample | {"hidden/criteria.yaml": text})
    return lambda: linted(load_task(path, Blobs(folder / "blobs")))


def collecting(folder: Path, before: dict[str, str], after: dict[str, str]) -> Job:
    blobs = Blobs(folder / "blobs")
    original = Files.of(write(folder / "before", before), blobs).tree
    with (archive := folder / "work.tar").open("wb") as file:
        write_archive(file, Files.of(write(folder / "after", after), Blobs(folder / "other")))

    def collect() -> None:
        with archive.open("rb") as file:
            changes = Changes.between(original, read_archive(file, blobs, 100_000).tree)
        blobs.copy_to(Blobs(folder / "bundle"), changes.written)
        write_diff(folder / "diff", original, changes, blobs)

    return collect


@case("files in a submission", 300)
def _(folder: Path, size: int) -> Job:
    return collecting(folder, sources(size), sources(size, word="new"))


@case("MB in a submission", 5)
def _(folder: Path, size: int) -> Job:
    return collecting(folder, {"a": "a"}, {"data": random.Random(1).randbytes(size << 19).hex("\n", 40)})


@case("files in a workspace with CRLF", 300)
def _(folder: Path, size: int) -> Job:
    loaded = load_task(task(folder, {}), blobs := Blobs(folder / "blobs"))
    original = Files.of(write(folder / "before", sources(size)), blobs).tree
    work = write(folder / "work" / "top", {name: text.replace("\n", "\r\n") for name, text in sources(size).items()})
    return lambda: taken(HandedIn(kind="workspace", path=str(work.parent)), loaded, original)


def patching(folder: Path, before: dict[str, str], after: dict[str, str]) -> Job:
    blobs = Blobs(folder / "blobs")
    old, new = (Files.of(write(folder / name, files), blobs).tree for name, files in (("a", before), ("b", after)))
    write_diff(folder / "patch", old, Changes.between(old, new), blobs)
    return lambda: apply_patch(folder / "patch", old, blobs)


@case("files in a patch", 300)
def _(folder: Path, size: int) -> Job:
    return patching(folder, sources(size), sources(size, word="new"))


@case("hunks in a patch of one file", 300)
def _(folder: Path, size: int) -> Job:
    text = "".join(f"old {at}\n" + f"line {at}\n" * 9 for at in range(size))
    return patching(folder, {"a": text}, {"a": text.replace("old", "newer")})


def log(folder: Path, turns: int) -> Path:
    def events(turn: int) -> list[dict[str, object]]:
        edit = {"file_path": f"/shop/{turn}.html", "old_string": "old", "new_string": "new"}
        request = f"Add a button to the page{turn} that shows the total{turn} of the cart{turn}."
        contents = [
            ("user", request),
            ("assistant", [{"type": "tool_use", "id": f"t{turn}", "name": "Edit", "input": edit}]),
            ("user", [{"type": "tool_result", "tool_use_id": f"t{turn}", "content": "Done. " * 100}]),
        ]
        return [{"type": role, "message": {"role": role, "content": content}} for role, content in contents]

    every = enumerate(event for turn in range(turns) for event in events(turn))
    lines = (
        event | {"uuid": f"u{at}", "parentUuid": f"u{at - 1}" if at else None, "cwd": "/shop"} for at, event in every
    )
    return write(folder, {"log.jsonl": json_lines(lines)}) / "log.jsonl"


@case("turns in a conversation log", 300)
def _(folder: Path, size: int) -> Job:
    path = log(folder, size)
    return lambda: curate(requests_in(read_conversation(path)))


@case("logged edits that no longer fit", 1000)
def _(folder: Path, size: int) -> Job:
    conversation = read_conversation(log(folder, size))
    return lambda: rewind({f"{turn}.html": b"other" for turn in range(size)}, conversation, 1)


@case("hunks in a logged edit", 200)
def _(folder: Path, size: int) -> Job:
    text = "".join(f"}}\nold {at}\n" + f"line {at}\n" * 8 for at in range(size))
    hunks = [Hunk((" }", f"-old {at}", f"+new {at}")) for at in range(size)]
    return lambda: reverted(applied(text, hunks, True) or sys.exit("The hunks do not fit."), hunks)


@case("files for task new", 300)
def _(folder: Path, size: int) -> Job:
    path = write(folder / "app", sources(size) | {".gitignore": "dist/\n"})
    return lambda: from_folder(path)


@case("files and links in a Harbor task", 300)
def _(folder: Path, size: int) -> Job:
    files = {"task.toml": "", "instruction.md": "Do it.", "environment/Dockerfile": "FROM a\nWORKDIR /app\n"}
    ignores = {f"tests/src/part{at}/.harborignore": "*.bak" for at in range(size // 20)}
    path = write(folder / "source", files | sources(size, "tests/") | ignores | {"tests/test.sh": "true"})
    for at in range(size // 5):
        (path / "tests" / f"link{at}").symlink_to("test.sh")
    return lambda: import_task(path, folder / "out").folder or sys.exit("The task was refused.")


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(name: str, size: int, is_traced: bool) -> float:
    """Tracing slows a job, so time and memory are taken in separate runs."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        # A small run first pays for what is done once, such as building the models.
        CASES[name][0](Path(scratch, "first"), 20)()
        job = CASES[name][0](Path(scratch, "second"), size)
        if is_traced:
            tracemalloc.start()
        began = cpu_seconds()
        job()
        return tracemalloc.get_traced_memory()[1] / 2**20 if is_traced else cpu_seconds() - began


def apart(name: str, size: int, is_traced: bool) -> float:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(measure, name, size, is_traced).result()


def main(names: list[str]) -> int:
    print("| Input | Size | CPU (s) | At ten times | Ratio | Python's peak (MB) | At ten times | Ratio |")
    print("|---" * 8 + "|")
    worst = 0.0
    for name in (name for name in CASES if not names or any(part in name for part in names)):
        size, cells = CASES[name][1], []
        for is_traced, least in ((False, LEAST_SECONDS), (True, LEAST_MB)):
            small, large = apart(name, size, is_traced), apart(name, size * FACTOR, is_traced)
            worst = max(worst, large / max(small, least))
            cells += [f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"]
        print(f"| {name} | {size:,} | {' | '.join(cells)} |", flush=True)
    return int(worst > ALLOWED)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the inputs whose names hold one of these")
    sys.exit(main(parser.parse_args().names))
