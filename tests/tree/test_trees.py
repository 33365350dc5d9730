import io
import random
import tarfile

import pytest

from orchestrator.capped import CappedLog
from orchestrator.errors import Fault
from orchestrator.sandbox.container import Resources, Sandbox
from orchestrator.sandbox.transfer import read_tree, write_tree
from orchestrator.tree.archive import Unreadable, read_archive
from orchestrator.tree.diff import write_diff
from orchestrator.tree.entries import Changes, Entry, parents, spell, unspell
from orchestrator.tree.folders import Files
from orchestrator.tree.ignore import Ignore
from orchestrator.tree.patch import apply_patch

NAMES = ["a", "b c", "dist", "x.log", "x.log\n", "é", "%41", "caf\udce9", "-", "node_modules", "long" * 40]


def random_tree(chance, blobs, prefix="", depth=3):
    tree = {}
    for name in chance.sample(NAMES, chance.randint(1, 5)):
        path, kind = prefix + spell(name), chance.choice(["file", "file", "link", "folder"][: 4 if depth else 3])
        if kind == "folder":
            tree[path] = Entry(kind="folder", mode=chance.choice([0o755, 0o700]))
            tree |= random_tree(chance, blobs, f"{path}/", depth - 1)
        elif kind == "link":
            tree[path] = Entry(kind="link", target=spell(chance.choice(["/tmp", "..", *NAMES])))
        else:
            tree[path] = blobs.add(
                chance.randbytes(chance.choice([0, 9, 70_000])), chance.choice([0o644, 0o755, 0o400, 0])
            )
    return tree


async def test_any_tree_becomes_any_other_exactly_and_the_relay_ignores_what_the_host_does(worker, blobs):
    containers = await worker.containers()
    ignore = Ignore(["node_modules", "/dist/", "*.log", "!/a/x.log", "b c/**/é", "[%-]*"])
    async with Sandbox.open(
        containers.engine, await containers.browser.image(), Resources(256, 1, 64, 500), "test"
    ) as sandbox:
        before = {}
        for seed in range(40):
            after = random_tree(random.Random(seed), blobs)
            changes = Changes.between(before, after)
            await write_tree(sandbox, "/tmp/browser", Files(changes.written, blobs), changes.deleted)
            assert (await read_tree(sandbox, "/tmp/browser", Ignore([]), blobs, 1 << 30)).tree == after, seed
            ignored = {path for path, entry in after.items() if ignore(unspell(path), entry.kind == "folder")}
            kept = {path for path in after if not ignored & {path, *parents(path)}}
            assert (await read_tree(sandbox, "/tmp/browser", ignore, blobs, 1 << 30)).tree.keys() == kept, seed
            before = after


@pytest.mark.parametrize("seed", range(10))
def test_any_name_survives_being_spelt(seed):
    chance = random.Random(seed)
    raw = bytes(chance.choices(b"%41aF\xff\xc3\xa9\n", k=30))
    assert unspell(spell(raw).encode().decode()).encode(errors="surrogateescape") == raw


@pytest.mark.parametrize("names", [["../up"], ["/etc/passwd"], ["link", "link/through"], ["twice", "twice"]])
def test_archive_that_leaves_its_folder_is_refused(blobs, names):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name in names:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, "/etc"
            archive.addfile(member)
    data.seek(0)
    with pytest.raises(Unreadable):
        read_archive(data, blobs, 10)


def test_content_is_checked_against_its_hash(blobs):
    entry = blobs.add(b"right")
    (blobs.folder / entry.sha256).write_bytes(b"wrong")
    with pytest.raises(Fault, match="no longer matches"):
        blobs.read(entry)


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.rstrip().encode("utf-8-sig"),
    ],
    ids=["plain", "PowerShell", "pasted"],
)
def test_our_diff_applies_back_however_it_was_saved(blobs, tmp_path, save):
    before = {"a b.txt": blobs.add(b"one\n"), "gone": blobs.add(b"x\n"), "same": blobs.add(b"s\n")}
    after = {"a b.txt": blobs.add(b"two\n", 0o755), "same": before["same"], "src": Entry(kind="folder", mode=0o755)}
    after["src/é"] = blobs.add(b"new\n")
    write_diff(tmp_path / "diff", before, Changes.between(before, after), blobs)
    (tmp_path / "diff").write_bytes(save((tmp_path / "diff").read_text()))
    assert apply_patch(tmp_path / "diff", before, blobs) == after


@pytest.mark.parametrize("seed", range(10))
def test_capped_log_keeps_both_ends_and_marks_the_cut(seed):
    chance, log, whole = random.Random(seed), CappedLog(100), b""
    for _ in range(seed * 2):
        log.write(piece := chance.randbytes(chance.randint(0, 30)))
        whole += piece
    mark = f"\n[orchestrate: {len(whole) - 100} bytes cut]\n".encode()
    assert log.kept() == (whole if len(whole) <= 100 else whole[:50] + mark + whole[-50:])
