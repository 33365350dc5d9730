"""The harnesses that need no CLI."""

import io
import random

import pytest
from PIL import Image

from orchestrator.bundle.folder import Bundle
from orchestrator.harness.own.blocks import Block, Misfit, blocks_in, lines_replaced, replaced
from orchestrator.harness.own.single_shot import MAX_SOURCE_BYTES, quoted
from orchestrator.tree.folders import Files
from tests.support.tasks import SOLVED, UNTOUCHED, verdicts, write_task

MODEL = "openai:gpt-5.5"


def test_blocks_come_back_whatever_surrounds_them():
    dice = random.Random(3)
    lines = ["", "```", "=======", "  <<<<<<< WRITE x", ">>>>>>> ENDING", "é\u2028", "a\x0c"]
    for _ in range(200):
        blocks = [
            Block("WRITE", f"a b/{n}.ts", "".join(f"{line}\n" for line in dice.choices(lines, k=n))) for n in range(4)
        ]
        reply = "Here:\n```\n" + "```\nand\n".join(map(str, blocks))
        assert list(blocks_in(reply)) == list(blocks_in(reply.replace("\n", "\r\n"))) == blocks


def test_block_that_was_cut_off_is_not_taken_for_a_whole_file():
    reply = "<<<<<<< WRITE a\nhalf\n<<<<<<< DELETE b\n>>>>>>> END\n<<<<<<< WRITE c\nhalf"
    assert [(block.path, block.is_closed) for block in blocks_in(reply)] == [("a", False), ("b", True), ("c", False)]


@pytest.mark.parametrize(
    ("content", "old", "new", "result"),
    [
        (b"a\nb\n", "a\n", "", b"b\n"),
        (b"a\r\nb\r\nc\r\n", "a\nb\n", "x\ny\n", b"x\r\ny\r\nc\r\n"),
        (b"a\r\nb\r\n", "a", "x\ny", b"x\r\ny\r\nb\r\n"),
        (b"a\nb", "b\n", "c\n", b"a\nc"),
        (b"\xff a", "a", "é", b"\xff \xc3\xa9"),
    ],
)
def test_replacing_keeps_the_rest_of_the_file_byte_for_byte(content, old, new, result):
    assert replaced(content, old, new) == result


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_block_replaces_whole_lines_only(ending, mark):
    content = mark + ending.join([b"top", b"    save()", b"  save()", b"subtotal"])
    for old, lines in (
        ("top\n", [b"x", b"    save()", b"  save()", b"subtotal"]),
        ("  save()\n", [b"top", b"    save()", b"x", b"subtotal"]),
        ("subtotal\n", [b"top", b"    save()", b"  save()", b"x"]),
    ):
        assert lines_replaced(content, old, "x\n") == mark + ending.join(lines)
    with pytest.raises(Misfit):
        lines_replaced(content, "total\n", "x\n")


@pytest.mark.parametrize(("old", "why"), [("x", "not in"), ("", "not in"), ("aa", "more than once")])
def test_replacing_needs_exactly_one_place(old, why):
    with pytest.raises(Misfit, match=why):
        replaced(b"aaa\n", old, "b")


def test_source_is_quoted_up_to_its_cap_and_the_rest_is_named(blobs):
    contents = {"a.md": b"```js\n", "big.js": b"x" * MAX_SOURCE_BYTES, "logo.png": b"\0", "package-lock.json": b"{}"}
    text = quoted(Files({name: blobs.add(content) for name, content in contents.items()}, blobs))
    assert text == "### a.md\n\n````\n```js\n````\n\nNot shown as text: big.js, logo.png, package-lock.json"


async def test_builtin_reads_edits_and_sees_its_work_and_is_told_of_its_slips(trial, wires):
    turns = [
        (("read", {"path": "index.html", "start": 2}), "2\t<button"),
        (("read", {"path": "nothing"}), "cannot be read"),
        (("edit", {"path": "index.html", "old": "total", "new": "sum"}), "more than once"),
        (("edit", {"file": "index.html"}), 'unknown key "file"'),
        (("browse", {}), "no such tool"),
        (("shell", {"command": "echo began; sleep 60", "seconds": 1}), "began\n\n[stopped after 1 s]"),
        (("shell", {"command": "a\0"}), "could not be started"),
        (("shell", {"command": "seq 100000"}), "bytes cut"),
        (("edit", {"path": "/usr/bin/x", "new": ""}), "Permission denied"),
        (("edit", {"path": "index.html", "old": "total += 1", "new": "total += 2"}), "Done."),
        (("edit", {"path": "-new/a b.html", "new": "<script>oops()</script>"}), "Done."),
        (("view_image", {"path": "index.html"}), "not a PNG"),
        (("shell", {"command": "app screenshot"}), "Saved /tmp/screenshot-1.png"),
        (("view_image", {"path": "/tmp/screenshot-1.png"}), "This is"),
        (("shell", {"command": "cd /tmp; app screenshot '/-new/a%20b.html' b.png && ls b.png"}), "oops is not defined"),
        (("shell", {"command": "app screenshot http://example.test/"}), "Name a page of the app"),
    ]
    wires.answer = lambda asked: turns[asked.turns][0] if asked.turns < len(turns) else "Done."
    finished = await trial(harness="builtin", model=MODEL)
    assert (verdicts(finished), finished.result.stopped) == (SOLVED, "finished")
    for (call, said), answer in zip(turns, wires.asked[-1].texts[1:], strict=True):
        assert said in answer, call
    assert wires.asked[-1].images == 1
    assert set(Bundle(finished.bundle).read_submission().changes.written) == {"index.html", "-new", "-new/a b.html"}


@pytest.mark.thorough
async def test_single_shot_gets_source_and_pictures_and_keeps_the_blocks_that_fit(trial, wires, tmp_path):
    Image.new("RGB", (4, 4)).save(picture := io.BytesIO(), "PNG")
    task = write_task(tmp_path / "attached", {"attachments/mock.png": picture.getvalue(), "app/old.txt": "x"})
    blocks = [
        Block("WRITE", "../tmp/out", "x\n"),
        Block("DELETE", "."),
        Block("DELETE", "old.txt"),
        Block("REPLACE", "index.html", "no\n"),
    ]
    wires.answer = lambda asked: "".join(map(str, blocks))
    finished = await trial(harness="single-shot", model=MODEL, task=task)
    [asked] = wires.asked
    assert (asked.tools, asked.images, "total += 1" in "".join(asked.texts), "app build" in "".join(asked.texts)) == (
        [],
        1,
        True,
        False,
    )
    assert (verdicts(finished), finished.result.stopped) == (UNTOUCHED, "crashed")
    assert Bundle(finished.bundle).read_submission().changes.deleted == ("old.txt",)
