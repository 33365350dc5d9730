"""Past a limit comes a refusal that names it, within 20 s of processor time and 600 MB."""

import gzip
import json
import shutil
import zipfile

import pytest
import zstandard

from orchestrator.bundle.folder import MAX_RECORD_BYTES, MAX_RECORD_TOKENS, Bundle
from orchestrator.bundle.manifest import write_manifest
from orchestrator.collection.archive import MAX_DEPTH, MAX_ENTRIES
from orchestrator.harness.logs.source import MAX_LINE_BYTES
from tests.fuzz.mutating import confined
from tests.harness.samples import LOGS, as_lines
from tests.stored.samples import key_of
from tests.support.tasks import write


@pytest.fixture
def run(tmp_path, own_cache):
    return lambda *words: confined("-m", "orchestrator", *words, cwd=tmp_path)


def zip_of(path, name, content, method=zipfile.ZIP_DEFLATED, **claims):
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr(name, content)
        for field, value in claims.items():
            setattr(archive.filelist[0], field, value)


def crowded(path):
    """Its listing names one file again and again."""
    zip_of(path, "a", b"")
    data = path.read_bytes()
    start, end = data.index(b"PK\1\2"), data.index(b"PK\5\6")
    listing = data[start:end] * (MAX_ENTRIES + 1)
    path.write_bytes(
        data[:start] + listing + data[end : end + 12] + len(listing).to_bytes(4, "little") + data[end + 16 :]
    )


ZIPS = {
    "over 2,000,000 files": crowded,
    "would unpack to 1,024 MB": lambda path: zip_of(path, "a", b"", file_size=1 << 30),
    "Bad CRC": lambda path: zip_of(path, "a", bytes(50 << 20), file_size=10),
    "unusual method": lambda path: zip_of(path, "a", b"", zipfile.ZIP_BZIP2),
    f"more than {MAX_DEPTH} deep": lambda path: zip_of(path, "a/" * 1500 + "b", b""),
    "File name too long": lambda path: zip_of(path, "a" * 300, b""),
}


@pytest.mark.thorough
@pytest.mark.parametrize("words", ZIPS)
def test_zip(run, tmp_path, words):
    ZIPS[words](tmp_path / "a.zip")
    ran = run("report", "a.zip")
    assert (ran.code, ran.err.startswith("a.zip: "), words in ran.err) == (2, True, True), ran.err


def with_field(name, value):
    return lambda path: path.write_text(json.dumps(json.loads(path.read_text()) | {name: value()}))


def grown(path):
    with path.open("ab") as file:
        file.truncate(MAX_RECORD_BYTES + 1)


ONE = "trials/answer+fixer+1"
RECORDS = [
    (f"{ONE}/result.json", grown, "over 128 MB"),
    (f"{ONE}/result.json", with_field("changes", lambda: [0] * MAX_RECORD_TOKENS), "more values than"),
    (f"{ONE}/result.json", with_field("criteria", lambda: [{}] * 900_000), "is missing"),
    (f"{ONE}/submission/submission.json", with_field("left_out", lambda: [{}] * 300_000), "submission.json"),
    (f"{ONE}/agent/calls.jsonl", lambda path: path.write_bytes(b"\n" * (100 << 20)), "calls.jsonl:1"),
    ("batch.json", with_field("attempts", lambda: 10**12), "more than 1,000,000 trials"),
    ("signature.json", grown, "over 128 MB"),
    ("trials/reviews.jsonl", lambda path: path.write_bytes(b"x\n" * 10**7), "lines are not reviews"),
]


@pytest.mark.thorough
@pytest.mark.parametrize(("name", "change", "words"), RECORDS)
def test_record(v1, run, tmp_path, name, change, words):
    change((batch := shutil.copytree(v1 / "batch", tmp_path / "batch")) / name)
    write_manifest(Bundle(batch / ONE))
    ran = run("report", "batch") if "reviews" in name else run("verify", "batch", *key_of(v1))
    assert ran.code and words in " ".join((ran.out + ran.err).split()), ran


@pytest.mark.thorough
@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress])
def test_log_that_unpacks_to_a_terabyte(run, tmp_path, pack):
    piece = pack(b"\n" * (1 << 24))
    (tmp_path / "log").write_bytes(piece * min(1 << 16, (4 << 20) // len(piece)))
    ran = run("trajectory", "log")
    assert (ran.code, "unpacks to over 200 times its size" in ran.err) == (2, True)


@pytest.mark.thorough
@pytest.mark.parametrize("line", [lambda: b"x" * 25 * MAX_LINE_BYTES, lambda: b'{"a": [%b0]}' % (b"{}," * 2_000_000)])
def test_line_of_a_log_is_skipped_and_the_rest_is_read(run, tmp_path, line):
    (tmp_path / "log").write_bytes(line() + b"\n" + as_lines(LOGS["codex"]))
    told = run("trajectory", "log", "--json").json
    assert (told["tool_calls"], told["warnings"]) == (3, ["Skipped as too large: 1 line, first at line 1."])


READ_APP = """
import sys
from pathlib import Path
from orchestrator.compose import building, plan, problems, recipe, workspace
from orchestrator.tree import entries, folders

for folder in map(Path, sys.argv[1:]):
    app = workspace.Workspace(folders.Files.of(folder, entries.Blobs(Path("blobs"))), "/app")
    try:
        plan.read_plan(app)
        recipe.read_recipe(app.text("Dockerfile"), {}, "Dockerfile")
        building._without_ignored(app, "")
        print("taken")
    except problems.Broken as error:
        print(repr(str(error)))
"""
DOUBLING = "A=aaaaaaaa\n" + "A=$A$A\n" * 12


def web(more):
    return {"compose.yaml": f"services:\n  web:\n    image: node\n    {more}\n"}


def listed(word, count):
    return f"[{','.join([word] * count)}]"


APPS = [
    ("larger than 128 KB", web(f"command: {'x' * (128 << 10)}")),
    (
        "more than 12 services",
        {"compose.yaml": "services:\n" + "".join(f"  s{n}: {{image: node}}\n" for n in range(13))},
    ),
    ("aliases", web(f"x-a: &a {'x' * 60_000}\n    x-b: &b {listed('*a', 300)}\n    x-c: {listed('*b', 300)}")),
    ("aliases", web("x-0: &0 [x]" + "".join(f"\n    x-{n + 1}: &{n + 1} {listed(f'*{n}', 9)}" for n in range(20)))),
    ("aliases", web("x-a: &a [*a]")),
    ("over 1 MB", {".env": DOUBLING + "".join(f"B{n}=$A\n" for n in range(10_000))}),
    ("longer than 64 KB", {".env": DOUBLING * 2 + "A=$A$A$A"}),
    ("over 1 MB", {"Dockerfile": "".join(f"ARG {line}\n" for line in DOUBLING.split()) + "ARG B=$A\n" * 10_000}),
    ("at most 100", web(f"env_file: {listed('.env', 101)}")),
    ("at most 100", web(f"volumes: {listed('/a', 101)}")),
    ("more than 100 names", web(f"links: [{','.join(f'a{n}' for n in range(101))}]")),
    ("longer than 32 KB", web("build: {args: [A, B]}") | {".env": DOUBLING + "B=$A"}),
    ("longer than 4,096", web(f"env_file: {'a/' * 30_000}")),
    ("up to 50 times", {"Dockerfile": "FROM node\n" * 51}),
    ("more than 1,000 lines", {".dockerignore": "**/a\n" * 1001}),
    ("taken", web(f"volumes: {listed('/a', 100)}") | {".env": "".join(f"NAME_{n}=value\n" for n in range(5000))}),
]


def test_compose_apps_are_the_agents_failure(tmp_path):
    for number, (_, files) in enumerate(APPS):
        write(tmp_path / str(number), web("") | {"Dockerfile": "FROM node\n"} | files)
    said = confined("-c", READ_APP, *range(len(APPS)), cwd=tmp_path).out.splitlines()
    assert [(words, line) for (words, _), line in zip(APPS, said, strict=True) if words not in line] == []
