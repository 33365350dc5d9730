"""Past a limit comes a refusal, from a process that has little memory and little time."""

import base64
import gzip
import io
import os
import resource
import struct
import subprocess
import sys
import wave
import zlib

import pytest
from PIL import Image

from tests.support.media import card, film, pdf, saved
from tests.support.tasks import write, write_task

MEMORY, SECONDS = 1 << 30, 20
GB = 1 << 30
SPEC = "format: 1\nid: t\ntrack: me\nrequest: a\napp: {start: go, port: 1}\n"
READERS = {
    "task": "from orchestrator.task.folder import load_task; load_task(Path('task'), blobs)",
    "attachment": "from orchestrator.task.folder import load_task; from orchestrator.handout.deriving import derive; "
    "task = load_task(Path('task'), blobs); derive(task, task.attachments[0], None)",
    "patch": "from orchestrator.tree.patch import apply_patch; apply_patch(Path('given'), {}, blobs)",
    "file": "from orchestrator.tree.folders import read_file; read_file(Path('given'), blobs)",
    "log": "from orchestrator.authoring.conversations.reading import read_conversation as read; read(Path('given'))",
    "folder": "from orchestrator.authoring.making.from_folder import from_folder; from_folder(Path('given'))",
    "commit": "from orchestrator.authoring.making.from_commit import from_commit; from_commit(Path('given'), 'main')",
    "harbor": "from orchestrator.authoring.harbor.importing import import_task; import_task(Path('given'), Path('o'))",
}
READERS["slow PDF"] = f"from orchestrator.handout import documents; documents.MAX_SECONDS = 2; {READERS['attachment']}"
PROGRAM = """
import sys
from pathlib import Path
from orchestrator.errors import BadInput
from orchestrator.tree.entries import Blobs
blobs = Blobs(Path("blobs"))
try:
    {}
except BadInput as error:
    print(error)
"""


def hollow(name, size):
    def make(folder):
        os.truncate(write(folder, {name: ""}) / name, size)

    return make


def pipe(name):
    def make(folder):
        (folder / name).unlink(missing_ok=True)
        os.mkfifo(folder / name)

    return make


def link(name, target, **files):
    def make(folder):
        (write(folder, files) / name).unlink(missing_ok=True)
        (folder / name).symlink_to(target)

    return make


def holding(name, content):
    return lambda folder: write(folder, {name: content()})


def many(name, count, prefix=""):
    def make(folder):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number in range(count):
            (folder / name / f"{prefix}{number}").touch()

    return make


def aliases(levels, leaf):
    rows = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, levels))
    return f"a0: &a0 {leaf}\n{''.join(rows)}"


def png(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = zlib.compress(bytes((side // 8 + 1) * side), 1)
    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def gif(frames, side):
    one = saved(Image.new("P", (1, 1)), "GIF")
    start = one.index(b",")
    return one[:6] + struct.pack("<HH", side, side) + one[10:start] + one[start:-1] * frames + b";"


def long_sound():
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 100, 0, "NONE", ""))
        sound.writeframes(bytes(100 * 3600 * 10))
    return file.getvalue()


def pdf_of_forms(levels, times):
    """Each form draws the next one many times."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 1/Kids[3 0 R]>>"]
    objects.append("<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Resources<</XObject<</X 5 0 R>>>>/Contents 4 0 R>>")
    for level in range(levels):
        content = "/X Do " * times if level < levels - 1 else "0 0 m 99 99 l 0 99 l f"
        form = f"/Subtype/Form/BBox[0 0 99 99]/Resources<</XObject<</X {level + 5} 0 R>>>>" * bool(level)
        objects.append(f"<<{form}/Length {len(content)}>>\nstream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n"


def new_file(path, body="--- /dev/null\n+++ b/PATH\n@@ -0,0 +1 @@\n+a\n"):
    return f"diff --git a/{path} b/{path}\nnew file mode 100644\n{body.replace('PATH', str(path))}"


def binary_patch(size):
    packed = zlib.compress(bytes(99))
    line = chr(ord("A") + len(packed) - 1) + base64.b85encode(packed, pad=True).decode()
    return new_file("a", f"index {'0' * 40}..{'1' * 40}\nGIT binary patch\nliteral {size}\n{line}\n\n")


def repository_of_a_billion_files(folder):
    script = """git init -q; entry="100644 blob $(echo | git hash-object -w --stdin)"
    for level in 1 2 3 4 5 6 7 8 9; do
      tree=$(for name in 0 1 2 3 4 5 6 7 8 9; do printf '%s\t%s\n' "$entry" $name; done | git mktree); entry="040000 tree $tree"
    done
    commit() { git -c user.name=a -c user.email=a commit-tree -m a "$@" $tree; }
    git update-ref refs/heads/main $(commit -p $(commit))"""
    (folder / "given").mkdir()
    subprocess.run(["sh", "-ec", script], cwd=folder / "given", check=True)


def attached(name, content):
    return holding(f"task/attachments/{name}", content)


def spec(content):
    return holding("task/task.yaml", content)


CASES = {
    "a task of 50 GB": ("task", hollow("task/app/film", 50 * GB), "holds over 4 GB"),
    "a YAML file of 50 GB": ("task", hollow("task/task.yaml", 50 * GB), "larger than 4 MB"),
    "a long history": ("task", hollow("task/history.jsonl", 5 << 20), "larger than 4 MB"),
    "a pipe for a file": ("task", pipe("task/task.yaml"), "a pipe or a device"),
    "an endless file": ("task", link("task/hidden/criteria.yaml", "/dev/zero"), "a pipe or a device"),
    "a link to itself": ("task", link("task/task.yaml", "task.yaml"), "cannot be read"),
    "a source that loops": (
        "task",
        link("task/loop", "loop", **{"task/task.yaml": SPEC.replace("}", ", source: loop}")}),
        "is not a folder",
    ),
    "deep brackets": ("task", spec(lambda: "[" * 2_000_000), "40 levels"),
    "deep dashes": ("task", spec(lambda: "- " * 2_000_000), "40 levels"),
    "a million values": ("task", spec(lambda: "[" + "a," * 1_000_000 + "]"), "100,000 values"),
    "an alias of itself": ("task", spec(lambda: "a: &a [*a]"), "40 levels"),
    "aliases of aliases": ("task", spec(lambda: aliases(12, "a")), "100,000 values"),
    "aliases among tabs": ("task", spec(lambda: aliases(12, "a") + "b:\n\tc: d"), "100,000 values"),
    "aliases of a long text": ("task", spec(lambda: aliases(5, "a" * 3_000_000)), "16 MB of text"),
    "deep JSON": ("task", holding("task/history.jsonl", lambda: "[" * 2_000_000), "history.jsonl:1"),
    "deep folders": ("task", holding("task/" + "a/" * 500 + "b", str), "100 folders deep"),
    "too many files": ("task", many("task/app", 100_001), "over 100,000 files"),
    "long names": ("task", many("task/" + f"{'a' * 250}/" * 12, 6000), "names of its files"),
    "too many attachments": ("task", many("task/attachments", 1001), "over 1,000 attachments"),
    "a large attachment": ("task", hollow("task/attachments/a.mp4", 513 << 20), "larger than 512 MB"),
    "a picture just too large": ("attachment", attached("a.png", lambda: png(10_000)), "80,000,000 pixels"),
    "a picture far too large": ("attachment", attached("a.png", lambda: png(30_000)), "80,000,000 pixels"),
    "an animation of many frames": ("attachment", attached("a.gif", lambda: gif(20_000, 1)), "5,000 frames"),
    "an animation of large frames": ("attachment", attached("a.gif", lambda: gif(1000, 5000)), "5,000 frames or"),
    "ten hours of sound": ("attachment", attached("a.wav", long_sound), "over 60 minutes"),
    "ten hours of film": (
        "attachment",
        attached("a.mp4", lambda: film([(second, card("a")) for second in range(0, 36_001, 1800)])),
        "over 60 minutes",
    ),
    "a PDF of many pages": ("attachment", attached("a.pdf", lambda: pdf(*"a" * 5001)), "over 5,000 pages"),
    "a PDF that fills memory": ("attachment", attached("a.pdf", lambda: pdf_of_forms(9, 10)), "drawing it takes over"),
    "a PDF that takes long": ("slow PDF", attached("a.pdf", lambda: pdf_of_forms(6, 10)), "drawing it takes over"),
    "a patch of 50 GB": ("patch", hollow("given", 50 * GB), "larger than 128 MB"),
    "a pipe for a patch": ("patch", pipe("given"), "a pipe or a device"),
    "a patch that unpacks to 50 GB": ("patch", holding("given", lambda: binary_patch(50 * GB)), "over 512 MB"),
    "a patch of many files": ("patch", holding("given", lambda: "".join(map(new_file, range(20_002)))), "20,000 files"),
    "a patch of a deep file": ("patch", holding("given", lambda: new_file("a/" * 1000 + "b")), "100 folders deep"),
    "an endless file to copy in": ("file", link("given", "/dev/zero"), "a pipe or a device"),
    "a log of 50 GB": ("log", hollow("given", 50 * GB), "larger than 2 GB"),
    "a pipe for a log": ("log", pipe("given"), "not a file"),
    "a log that unpacks to 1 GB": (
        "log",
        holding("given", lambda: gzip.compress(b"\n" * (10 << 20)) * 100),
        "unpacks",
    ),
    "an app of 50 GB": ("folder", hollow("given/film", 50 * GB), "holds over 1 GB"),
    "a commit of a billion files": ("commit", repository_of_a_billion_files, "over 100,000 files"),
    "a Harbor task of 50 GB": ("harbor", hollow("given/environment/data", 50 * GB), "holds over 4 GB"),
}
QUICK = ("a task of 50 GB", "a pipe for a file", "deep brackets", "aliases of a long text", "a picture just too large")


def capped():
    for kind, most in (
        (resource.RLIMIT_DATA, MEMORY),
        (resource.RLIMIT_CPU, SECONDS),
        (resource.RLIMIT_FSIZE, GB),
    ):
        resource.setrlimit(kind, (most, most))


@pytest.mark.parametrize(
    "case", [pytest.param(one, marks=[pytest.mark.thorough] * (one not in QUICK)) for one in CASES]
)
def test_input_past_a_limit_is_refused_with_little_memory_time_and_disk(tmp_path, own_cache, case):
    reader, make, message = CASES[case]
    write_task(tmp_path / "task")
    make(tmp_path)
    command = [sys.executable, "-c", PROGRAM.format(READERS[reader])]
    ran = subprocess.run(command, cwd=tmp_path, preexec_fn=capped, capture_output=True, text=True, timeout=600)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert message in ran.stdout
