"""A patch or a folder from another kind of machine stands for the same work."""

import os
import shutil
import subprocess
import unicodedata

import pytest

from orchestrator import locations
from orchestrator.errors import BadInput
from orchestrator.task.folder import load_task
from orchestrator.tracks.sandboxed.taking import taken
from orchestrator.tree.entries import Changes
from orchestrator.tree.folders import read_folder
from orchestrator.trial.plan import HandedIn
from tests.support.tasks import write, write_command_task

BEFORE = {"index.html": "one\ntwo\n", "start.sh": "#!/bin/sh\ngo\n", "mon été/a.js": "a\n-- b\\c\n", "logo": b"\0\r\n"}
EDITS = {"index.html": "one\ncafé\n", "mon été/a.js": "a\n", "mon été/new.js": "new \\ line\n"}


def crlf(content):
    return content.replace("\n", "\r\n") if isinstance(content, str) else content


def app(folder, files):
    write(folder, files)
    (folder / "start.sh").chmod(0o755)
    return folder


@pytest.fixture
def changes(task, blobs, tmp_path):
    """What handed-in work does to an app, by path."""

    def of(kind, path, before=BEFORE, task=task):
        original = read_folder(app(tmp_path / "original", before), blobs).tree
        after = taken(HandedIn(kind=kind, path=str(path)), load_task(task, blobs), original).tree
        found = Changes.between(original, after)
        written = {name: entry.sha256 and blobs.read(entry).decode() for name, entry in found.written.items()}
        return written | dict.fromkeys(found.deleted)

    return of


@pytest.fixture
def diff(tmp_path):
    """A patch as git itself makes it."""

    def make(*flags, before=BEFORE, edits=EDITS, under="", autocrlf="false"):
        def git(*words):
            command = ["git", "-c", f"core.autocrlf={autocrlf}", *words]
            plain = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
            return subprocess.run(command, cwd=tmp_path / "clone", env=plain, check=True, capture_output=True).stdout

        app(tmp_path / "clone" / under, before)
        git("init")
        git("add", ".")
        write(tmp_path / "clone" / under, edits)
        git("add", "-N", ".")
        return git("diff", *flags).decode()

    return make


def patch(tmp_path, content):
    return write(tmp_path, {"fix.patch": content}) / "fix.patch"


def in_crlf(files):
    return {name: crlf(content) for name, content in files.items()}


@pytest.mark.parametrize(
    "save",
    [
        crlf,
        lambda text: crlf(text).encode("utf-16"),
        lambda text: text.replace("\\251/", "\\251\\\\").replace("a/index", "a\\index").replace("b/index", "b\\index"),
    ],
    ids=["CRLF", "UTF-16", "backslashes"],
)
def test_patch_saved_on_windows_makes_the_same_changes(changes, diff, tmp_path, save):
    assert changes("patch", patch(tmp_path, save(diff()))) == EDITS


@pytest.mark.parametrize(("flags", "under"), [(["--no-prefix"], ""), ([], "task/app")])
def test_patch_with_fewer_or_more_top_folders_makes_the_same_changes(changes, diff, tmp_path, flags, under):
    assert changes("patch", patch(tmp_path, diff(*flags, under=under))) == EDITS


def test_new_file_of_a_patch_without_prefixes_keeps_its_folder(changes, diff, tmp_path):
    edits = {"mon été/b.js": "b\n"}
    assert changes("patch", patch(tmp_path, diff("--no-prefix", edits=edits))) == edits


def test_patch_of_a_crlf_copy_applies_to_the_lf_app(changes, diff, tmp_path):
    assert changes("patch", patch(tmp_path, diff(before=in_crlf(BEFORE), edits=in_crlf(EDITS)))) == EDITS


@pytest.mark.parametrize("autocrlf", ["true", "false"])
@pytest.mark.parametrize(
    "save", [str, lambda text: crlf(text.replace("\r", "")).encode("utf-16")], ids=["git", "shell"]
)
def test_crlf_app_keeps_its_line_ends(changes, diff, tmp_path, autocrlf, save):
    edits = in_crlf({"index.html": "one\ncafé\n"})
    made = diff(before=in_crlf(BEFORE), edits=edits, autocrlf=autocrlf)
    assert changes("patch", patch(tmp_path, save(made)), in_crlf(BEFORE)) == edits


def test_patch_that_changes_line_ends_on_purpose_does(changes, diff, tmp_path):
    edits = in_crlf({"index.html": BEFORE["index.html"]})
    assert changes("patch", patch(tmp_path, diff(edits=edits))) == edits


def test_patch_whose_accents_powershell_garbled_is_refused(changes, diff, tmp_path):
    garbled = crlf(diff().encode().decode("cp437")).encode("utf-16")
    with pytest.raises(BadInput, match=r"accents were changed .* --output=FILE"):
        changes("patch", patch(tmp_path, garbled))


@pytest.mark.parametrize("line", ["Only in b: new.js", "Binary files a/logo and b/logo differ"])
def test_patch_that_only_mentions_a_file_is_refused(changes, tmp_path, line):
    text = f"--- a/index.html\n+++ b/index.html\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n{line}\n"
    with pytest.raises(BadInput, match="lacks the content of a file"):
        changes("patch", patch(tmp_path, text))


def zipped_on_a_mac(folder):
    files = {unicodedata.normalize("NFD", name): content for name, content in (BEFORE | EDITS).items()}
    app(folder / "my app", files | {".DS_Store": b"\0\0\0\1Bud1"})
    return write(folder, {"__MACOSX/my app/._index.html": b"\0\5\x16\7"})


def on_a_windows_drive(folder):
    for path in write(folder, BEFORE | EDITS).rglob("*"):
        path.chmod(0o777)
    return folder


@pytest.mark.parametrize(
    "make",
    [zipped_on_a_mac, on_a_windows_drive, lambda folder: write(folder, in_crlf(BEFORE | EDITS))],
    ids=["zipped on a Mac", "all programs", "autocrlf and no programs"],
)
def test_workspace_from_another_machine_makes_the_same_changes(changes, tmp_path, make):
    assert changes("workspace", make(tmp_path / "work")) == EDITS


def test_link_that_windows_wrote_as_a_file_is_the_link(changes, tmp_path):
    (write(tmp_path / "original", BEFORE) / "home.html").symlink_to("index.html")
    assert changes("workspace", app(tmp_path / "work", BEFORE | {"home.html": "index.html"})) == {}


def test_crlf_in_edited_files_alone_is_the_work_s_own(changes, tmp_path):
    edits = {"start.sh": "#!/bin/sh\r\nstop\r\n"}
    assert changes("workspace", app(tmp_path / "work", BEFORE | edits)) == edits


def test_workspace_of_a_command_task_keeps_its_line_ends(changes, tmp_path):
    edits, task = in_crlf({"index.html": BEFORE["index.html"]}), write_command_task(tmp_path / "command")
    assert changes("workspace", app(tmp_path / "work", BEFORE | edits), task=task) == edits


def test_two_copies_of_the_app_are_not_chosen_between(changes, tmp_path):
    shutil.copytree(app(tmp_path / "work" / "new", BEFORE), tmp_path / "work" / "old")
    with pytest.raises(BadInput, match="Did you mean"):
        changes("workspace", tmp_path / "work")


@pytest.mark.parametrize("under", ["app", "repo/app"])
def test_folder_above_the_app_is_refused_though_it_shares_a_name(changes, tmp_path, under):
    app(tmp_path / "work" / under, BEFORE)
    with pytest.raises(BadInput, match=f"Did you mean .*work/{under}"):
        changes("workspace", write(tmp_path / "work", {"index.html": "mine"}))


def test_folder_with_nothing_of_the_app_is_refused(changes, tmp_path):
    with pytest.raises(BadInput, match="holds none of the app's files"):
        changes("workspace", write(tmp_path / "work", {"notes.txt": ""}))


def test_copy_of_the_app_inside_it_is_part_of_the_work(changes, tmp_path):
    app(app(tmp_path / "work", BEFORE) / "old", BEFORE)
    assert changes("workspace", tmp_path / "work")["old/index.html"] == BEFORE["index.html"]


def test_app_built_from_nothing_is_known_by_its_compose_file(blobs, tmp_path):
    task = load_task(locations.find("task", "vista-seeds-c2"), blobs)
    write(tmp_path / "work", {"my app/compose.yaml": "x"})
    assert list(taken(HandedIn(kind="workspace", path=str(tmp_path / "work")), task, {}).tree) == ["compose.yaml"]
    with pytest.raises(BadInput, match="puts the app in mine/"):
        taken(HandedIn(kind="patch", path=str(patch(tmp_path, adding("b/mine/compose.yaml")))), task, {})


def adding(path):
    return f"--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+new\n"


def editing(old, new):
    return f"--- {old}\n+++ {new}\n@@ -1 +1 @@\n-x\n+z\n"


NESTED = {"start.sh": "", "index.html": "x\n", "admin/index.html": "y\n", "src/a.js": "x\n"}


@pytest.mark.parametrize(
    ("text", "made"),
    [
        (editing("src/a.js", "src/a.js"), {"src/a.js": "z\n"}),
        (editing("old/src/a.js", "new/src/a.js"), {"src/a.js": "z\n"}),
        (editing("a/app/src/a.js", "b/app/src/a.js") + "-- \n2.39.5\n", {"src/a.js": "z\n"}),
        (editing("index.html", "index.html") + adding("src/b.js"), {"index.html": "z\n", "src/b.js": "new\n"}),
        (adding("src/b.js"), {"src/b.js": "new\n"}),
        (adding("b/help/index.html"), {"help/index.html": "new\n"}),
    ],
)
def test_paths_say_where_a_patch_goes(changes, tmp_path, text, made):
    found = changes("patch", patch(tmp_path, text), NESTED)
    assert {name: content for name, content in found.items() if content} == made


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (editing("a/admin/index.html", "b/admin/index.html"), "does not apply"),
        (adding("b/src/a.js"), "already exists"),
        (adding("b/app/src/b.js"), "app/ may be a new folder or the app's own"),
        (editing("a/src/a.js", "b/src/a.js") + "+more\n", "patch:6: the hunk is longer"),
    ],
)
def test_patch_is_not_bent_until_it_fits(changes, tmp_path, text, message):
    with pytest.raises(BadInput, match=message):
        changes("patch", patch(tmp_path, text), NESTED)
