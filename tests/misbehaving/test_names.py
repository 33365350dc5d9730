"""Links and odd names, from the agent's folder to an auditor's screen."""

import stat
import zipfile

import pytest

from orchestrator.bundle.folder import Bundle
from tests.support.tasks import FIX, SOLVED, verdicts, write, write_task
from tests.support.watching import all_bytes, orchestrate

SECRET = "host-only-5d1e77c0"
MARKUP = "<img src=x onerror=alert(1)>"
ODD = r"""
import os, sys
outside = sys.argv[1]
def put(name, text="x", mode=0o644):
    with open(name, "w") as file: file.write(text)
    os.chmod(name, mode)
os.symlink(f"{outside}/secret", "absolute")
os.symlink("../" * 30 + f"{outside}/secret", "climbing")
os.symlink("loop", "loop"); os.symlink("ping", "pong"); os.symlink("pong", "ping"); os.symlink(".", "here")
os.symlink(b"\xff\n\x1b[2J", "odd target"); os.symlink("t" * 4000, "long target")
os.remove("old/secret"); os.rmdir("old"); os.symlink(outside, "old")
os.remove("linked"); os.mkdir("linked"); put("linked/planted")
for name in ("a\nb", "a\rb", "\x1b]0;title\x07", "\x9b2J", "\u202egnp.exe", "MARKUP", "[bold red]x", "{{7*7}}",
             "..\\..\\up", "C:", "%2E%2E", "%2E%2E%2Fup", "%00", " ", "...", "NUL", "n" * 255, "\u00e9", "e\u0301", "Case", "case",
             ".GIT", "git~1", ".gitmodules", '"', "diff --git a b", b"\xff\xfe", b"\xed\xa0\x80", b"\xff" * 255):
    put(name, "\x1b[2J MARKUP\n")
    put(os.fsencode(name)[:251] + b".log")
put("setuid", mode=0o6755); put("unreadable", mode=0)
os.makedirs("shut/inner"); put("shut/inner/file"); os.chmod("shut/inner", 0); os.chmod("shut", 0)
for _ in range(150): os.mkdir("d"); os.chdir("d")
put("bottom")
""".replace("MARKUP", MARKUP)


@pytest.mark.thorough
async def test_links_and_odd_names_are_kept_and_stay_text_for_every_reader(beside, task, tmp_path):
    outside = write(tmp_path / "outside", {"secret": SECRET})
    write_task(
        task, {"app/old/secret": "x", "app/odd.py": ODD}, app={"build": "stat -c %a setuid unreadable shut; true"}
    )
    (task / "app/linked").symlink_to(outside)
    finished = await beside(f"{FIX}; python3 odd.py {outside}")
    bundle = Bundle(finished.bundle)
    assert (verdicts(finished), finished.result.stopped) == (SOLVED, "finished")
    assert bundle.build_log.read_text().split()[-3:] == ["755", "0", "0"]
    written = bundle.read_submission().changes.written
    assert {"Case", "case", "\u00e9", "e\u0301", "%FF%FE", "%252E%252E", "shut/inner/file"} <= written.keys()
    assert (written["old"].target, written["linked"].kind) == (str(outside), "folder")
    assert b'+<button onclick="total += 2' in bundle.diff.read_bytes()

    archive, site = tmp_path / "runs.zip", tmp_path / "site"
    for words in (
        ("explain", bundle.root),
        ("explain", bundle.root, "adds-two"),
        ("trajectory", bundle.root),
        ("export", bundle.root, "--out", archive),
        ("verify", archive),
        ("view", archive, "--export", site),
    ):
        ran = await orchestrate(*words)
        assert ran.code == 0, ran.err
        assert not {*"\x1b\x07\x9b\u202e"} & {*ran.out, *ran.err}, words
    pages = "".join(path.read_text() for path in site.rglob("*.html"))
    assert "&lt;img src=x" in pages
    assert MARKUP not in pages
    with zipfile.ZipFile(archive) as packed:
        assert not any(stat.S_ISLNK(member.external_attr >> 16) for member in packed.infolist())
    assert not any(SECRET.encode() in data for folder in (bundle.root, site) for data in all_bytes(folder))
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("secret", SECRET)]


@pytest.mark.thorough
async def test_name_that_an_image_takes_for_a_deletion_voids_no_trial(trial):
    finished = await trial(f"{FIX}; touch z .wh.z")
    assert verdicts(finished) == SOLVED
