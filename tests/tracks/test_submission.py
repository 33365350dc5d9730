"""A submission is exactly what the agent left, and nothing of it is followed on the host."""

import json
import shutil
import subprocess

import pytest

from orchestrator.bundle.folder import Bundle
from orchestrator.errors import BadInput
from tests.support.tasks import BROKEN, FIX, PAGE, SOLVED, UNTOUCHED, verdicts, write, write_task

ORIGINAL = {"app/gone.txt": "x", "app/old/inner.txt": "x", "app/swap": "x", "app/run.sh": "x", "app/kept.txt": "x"}
EDIT = r"""
printf '\211PNG\0\377\r\n' > logo.png; printf 'a\r\nb' > crlf.txt; : > empty; mkdir hollow
echo secret.txt > .gitignore; echo '* -diff' > .gitattributes; echo kept > secret.txt
chmod 750 run.sh; ln -s /etc/passwd outside; ln -s nowhere dangling; ln logo.png twin; mkfifo pipe
rm gone.txt swap; rm -r old; ln -s /tmp old; mkdir swap; echo in > swap/file
echo odd > 'new
line'; echo raw > "$(printf 'caf\351')"; echo sign > '100%41'; echo dash > ./-rf
mkdir locked; echo in > locked/file; chmod 0 locked/file; chmod 500 locked
mkdir -p node_modules/x sub/node_modules; echo x > node_modules/x/y; echo x > test.log
git update-index --assume-unchanged index.html; git config core.fsmonitor 'touch /tmp/ran'
"""
# Run by the agent after its edit and by the build in the clean container. The two must print the same.
DESCRIBE = r"""
find . \( -name .git -o -name node_modules -o -name '*.log' -o -type p \) -prune -o -printf '%p %y %m %l\n' | sort | od -c | sha256sum
find . \( -name .git -o -name node_modules -o -name '*.log' \) -prune -o -type f -readable -print0 | sort -z | xargs -0 sha256sum | sha256sum
"""


async def test_submission_is_byte_exact_whatever_was_done_to_git(trial, task):
    write_task(task, ORIGINAL | {"app/describe": DESCRIBE}, app={"build": "sh describe"})
    finished = await trial(f"{EDIT}\n{FIX}\nsh describe")
    bundle = Bundle(finished.bundle)
    assert verdicts(finished) == SOLVED
    assert bundle.build_log.read_text().splitlines()[1:] == (bundle.agent / "stdout.log").read_text().splitlines()
    submission = bundle.read_submission()
    written = submission.changes.written
    assert bundle.blobs.read(written["logo.png"]) == b"\x89PNG\0\xff\r\n"
    assert bundle.blobs.read(written["crlf.txt"]) == b"a\r\nb"
    assert (written["run.sh"].mode, written["locked/file"].mode, written["outside"].target) == (0o750, 0, "/etc/passwd")
    assert {"secret.txt", "new\nline", "caf%E9", "100%2541", "hollow"} <= written.keys()
    assert "kept.txt" not in written
    assert submission.changes.deleted == ("gone.txt", "old/inner.txt")
    left_out = {one.path: one.reason for one in finished.result.submission.left_out}
    assert left_out == dict.fromkeys([".git", "node_modules", "sub/node_modules", "test.log"], "ignored") | {
        "pipe": "special"
    }
    assert b'+<button onclick="total += 2' in bundle.diff.read_bytes()
    assert not any(path.is_symlink() for path in finished.bundle.rglob("*"))


async def test_background_process_is_ended_before_the_snapshot(trial):
    finished = await trial(f"{FIX}; setsid sh -c 'trap \"\" TERM HUP; while :; do date +%N >> ticks; done' & sleep .2")
    assert verdicts(finished) == SOLVED


@pytest.mark.parametrize(
    "command",
    [
        "head -c 3000000 /dev/urandom > big",
        "truncate -s 100G sparse",
        "python3 -c \"import os\nfor _ in range(900): os.mkdir('deeper'); os.chdir('deeper')\"",
    ],
    ids=["large", "sparse", "too deep"],
)
async def test_submission_over_a_limit_fails_and_is_scored(trial, task, command):
    write_task(task, limits={"submission": 2, "disk": 200_000})
    finished = await trial(f"{FIX}; {command}")
    assert verdicts(finished) == BROKEN
    assert finished.result.submission.refused


async def test_workspace_replaces_the_work_folder_but_for_ignored_paths(trial, task, tmp_path):
    write_task(task, ORIGINAL)
    folder = write(
        tmp_path / "my work", {"index.html": PAGE.replace("+= 1", "+= 2"), "kept.txt": "x", "node_modules/a": "x"}
    )
    (folder / "link").symlink_to(task / "hidden")
    finished = await trial(workspace=folder)
    changes = Bundle(finished.bundle).read_submission().changes
    assert verdicts(finished) == SOLVED
    assert (list(changes.written), len(changes.deleted)) == (["index.html", "link"], 5)
    assert (finished.result.stopped, finished.result.rehearsal, finished.result.cost.usd) == (None, False, None)


async def test_ignored_data_comes_from_the_image_even_if_its_folder_was_deleted(trial, task):
    write_task(task, {"app/data/app.db": "seed"}, app={"start": "test -f data/app.db && python3 -m http.server 3000"})
    finished = await trial(f"{FIX}; rm -r data; echo source > clips.db-utils.js")
    assert (verdicts(finished), finished.result.submission.written) == (SOLVED, 2)


async def test_folder_above_the_app_is_not_taken_for_an_empty_app(trial, task):
    with pytest.raises(BadInput, match=r"Did you mean .*task/app"):
        await trial(workspace=task)


async def test_patch_with_a_binary_is_graded_and_a_bad_one_is_refused(trial, task, tmp_path, worker):
    copy = shutil.copytree(task / "app", tmp_path / "copy")
    script = (
        f"git init -q; git add .; {FIX}; printf '\\0\\1' > font.woff2; git add -N .; git diff --binary > ../fix.patch"
    )
    subprocess.run(script, shell=True, cwd=copy, check=True)
    finished = await trial(patch=tmp_path / "fix.patch")
    assert verdicts(finished) == SOLVED
    assert json.loads((finished.bundle / "result.json").read_text())["submission"]["written"] == 2
    write(tmp_path, {"bad.patch": (tmp_path / "fix.patch").read_text().replace("Counter", "Other")})
    with pytest.raises(BadInput, match=r"bad\.patch: does not apply"):
        await trial(patch=tmp_path / "bad.patch")


async def test_files_attachments_history_and_prompt_reach_the_agent(trial, task, tmp_path):
    history = '{"role": "user", "content": "Earlier words"}\n'
    write_task(
        task, {"attachments/note.txt": "attached\n", "history.jsonl": history}, request="/help {{token}} $(date)"
    )
    script = write(tmp_path, {"agent.sh": "cat /orchestrate/inputs/attachments/note.txt -"}) / "agent.sh"
    script.chmod(0o755)
    finished = await trial("sh ./agent.sh", files=(str(script),))
    said = (finished.bundle / "agent" / "stdout.log").read_text()
    assert said.startswith("attached\nChange the web app")
    assert all(words in said for words in ("Earlier words", "/help {{token}} $(date)", "no network", "node_modules"))
    assert verdicts(finished) == UNTOUCHED
