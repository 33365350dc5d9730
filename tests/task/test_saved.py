"""Files as people save them give what the clean file gives."""

import random
import re
import unicodedata

import pytest
import yaml

from orchestrator.batch.job import Job
from orchestrator.errors import BadInput
from orchestrator.formats import parse_yaml, read_yaml, yaml_value
from orchestrator.harness.spec import load_harness
from orchestrator.settings import load_settings
from orchestrator.task.criteria import Criteria
from orchestrator.task.folder import load_task
from orchestrator.task.samples import choose_sample
from orchestrator.task.test import load_test
from orchestrator.tracks.canvas.importing import _tool_paths
from tests.support.tasks import write, write_command_task, write_task

SAVES = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
}
SPEC = "format: 1\nid: t\ntrack: me\nrequest: Café\napp:\n  start: go\n  port: 3000\n"
CRITERIA = """format: 1
criteria:
  - id: first
    text: |
      It shows

      two lines.
    probe:
      - click:
          text: Add
      - expect: {text: Added}

  # A comment
  - id: second
    text: It stays.
"""
FINDER = b"\0\0\0\1Bud1 and more"


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_how_a_task_s_own_files_were_saved_changes_neither_it_nor_its_digests(tmp_path, blobs, save):
    more = {
        "history.jsonl": '{"role": "user", "content": "Café"}\n',
        ".dockerignore": "café\nother\n",
        "hidden/test.yaml": "seconds: 5\n",
    }
    folder = write_command_task(tmp_path / "my tâche", more)
    texts = {path: path.read_text() for path in folder.rglob("*") if path.is_file() and "samples" not in path.parts}
    write(folder, {"café/x": ""})

    def loaded():
        task = load_task(folder, blobs)
        return task.spec, task.criteria, task.history, task.visible.digest, task.hidden.digest, load_test(task).digest

    clean = loaded()
    write(folder, {path: save(text) for path, text in texts.items()})
    assert loaded() == clean


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_how_a_harness_was_saved_changes_neither_it_nor_its_digest(tmp_path, blobs, save):
    spec = "format: 1\nname: a\nversion: 1.10\ncommand: go\nconfig: {.a/b.toml: config\\b.toml}\n"
    files = {"harness.yaml": spec, "config/b.toml": 'home = "{{home}}"\n', "Dockerfile": "FROM a\n"}
    clean = load_harness(write(tmp_path / "a", files), blobs)
    saved = load_harness(write(tmp_path / "b", {name: save(text) for name, text in files.items()}), blobs)
    assert (saved.spec.version, saved.config) == ("1.10", {".a/b.toml": files["config/b.toml"]})
    assert saved.files.digest == clean.files.digest


def test_line_ends_of_the_app_do_change_the_digest(task, blobs):
    digests = {load_task(write(task, {"app/a.sh": text}), blobs).visible.digest for text in ("a\n", "a\r\n")}
    assert len(digests) == 2


def indented(text, unit):
    return re.sub(r"(?m)^ +", lambda found: unit * (len(found[0]) // 2), text)


TABBED = {
    "after colons": CRITERIA.replace(": ", ":\t"),
    "at line ends": re.sub(r"(?m)(?<=[^.s])$(?<!\n)", "\t", CRITERIA),
    "after dashes": CRITERIA.replace("- ", "-\t"),
    "throughout": indented(CRITERIA, "\t"),
    "throughout and after dashes": indented(CRITERIA, "\t").replace("- ", "-\t"),
    "then spaces to line up": re.sub(r"(?m)^  ", "\t", CRITERIA),
    "for every eight spaces": CRITERIA.replace(" " * 8, "\t"),
    "one level under a dash": 'format: 1\ncriteria:\n\t- id: first\n\t  text: "It shows\\n\\ntwo lines.\\n"\n\t  probe:\n'
    "\t\t- click:\n\t\t\ttext: Add\n\t\t- expect: {text: Added}\n\t- {id: second, text: It stays.}",
}


@pytest.mark.parametrize("text", TABBED.values(), ids=TABBED)
def test_tabs_are_taken_where_their_meaning_is_plain(text):
    assert parse_yaml(text, Criteria, "a") == parse_yaml(CRITERIA, Criteria, "a")


@pytest.mark.parametrize("seed", range(5))
def test_tabs_never_give_another_value_than_the_spaces_they_replace(seed):
    chance, taken = random.Random(seed), 0

    def value(depth):
        kind = chance.choice(["text", "list", "keys"][: 3 if depth else 1])
        if kind == "text":
            return chance.choice(["a", "b c", "d\ne\n"])
        items = [value(depth - 1) for _ in range(chance.randint(1, 3))]
        return items if kind == "list" else dict(zip("xyz", items, strict=False))

    for _ in range(30):
        wanted, width = {"top": {"in": value(3)}}, chance.choice([2, 4, 8])
        text = yaml.safe_dump(wanted, indent=chance.choice([2, 4]), default_style=chance.choice([None, "|"]))
        tabbed = re.sub(r"(?m)^ +", lambda found, n=width: found[0].replace(" " * n, "\t"), text)
        try:
            assert yaml_value(tabbed, "a") == wanted, tabbed
            taken += "\t" in tabbed
        except BadInput as error:
            assert "how wide a tab is" in str(error), tabbed
    assert taken > 5


@pytest.mark.parametrize("indent", ["  ", "\t"])
def test_tab_inside_a_block_of_text_stays(indent):
    assert yaml_value(f"make: |\n{indent}all:\n{indent}\tcc a.c\nnext: a\n", "a")["make"] == "all:\n\tcc a.c\n"


def test_mix_whose_meaning_depends_on_the_width_of_a_tab_is_refused():
    with pytest.raises(BadInput, match=r"a:3: .* how wide a tab is"):
        yaml_value("app:\n  build:\n\tstart: go\n", "a")


CUT_IN_SILENCE = {
    "title: Make it #ff0000\n": "task.yaml:8: YAML takes #ff0000 for a comment",
    "selection:\n  region: #main\n": "task.yaml:9: YAML takes #main for a comment",
    "selection:\n\tregion: main #cart\n": "task.yaml:9: YAML takes #cart for a comment",
    "  ignore:\n    - !/build/\n": "task.yaml:9: YAML takes !/build/ for a tag",
    "---\nid: other\n": "task.yaml:9: not valid YAML: a second document",
}


@pytest.mark.parametrize(("more", "message"), CUT_IN_SILENCE.items())
def test_what_yaml_would_cut_in_silence_is_refused(task, blobs, more, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        load_task(write(task, {"task.yaml": SPEC + more}), blobs)


def test_comments_markers_and_escapes_are_taken(task, blobs):
    text = f'---\n{SPEC.replace("3000", "3000 #port").replace("app:", "app: #the app")}title: "\\ud83d\\ude00 #1" # a\n---\n'
    spec = load_task(write(task, {"task.yaml": text}), blobs).spec
    assert (spec.app.port, spec.title) == (3000, "😀 #1")


def test_long_file_reads_as_a_short_one_does():
    assert yaml_value("a: {text: Why? No}\n" + "# padding\n" * 1000, "a") == {"a": {"text": "Why? No"}}


def test_history_takes_a_number_for_text_and_refuses_a_repeated_key(task, blobs):
    line = '{"role": "user", "content": 3000}\n'
    joined = load_task(write(task, {"history.jsonl": line.encode("utf-8-sig") * 2}), blobs)
    assert [turn.content for turn in joined.history] == ["3000", "3000"]
    with pytest.raises(BadInput, match=r'history.jsonl:2: the key "role" is given twice'):
        load_task(write(task, {"history.jsonl": line + line.replace("}", ', "role": "assistant"}')}), blobs)


NOT_JSON_LINES = {
    '```json\n{"role": "user", "content": "a"}\n```': "history.jsonl:1: .* Remove the Markdown fence",
    '// Monday\n{"role": "user", "content": "a"}': "history.jsonl:1: .* Remove the comment",
    '[\n{"role": "user", "content": "a"}\n]': "history.jsonl:1: .* each line holds one whole object",
    '\n{"role": "user", "content": "a",}': "history.jsonl:2: not valid JSON: trailing comma at column 33",
    '{"role": "user", "content": null}': "history.jsonl:1: content: it is empty",
}


@pytest.mark.parametrize(("text", "message"), NOT_JSON_LINES.items())
def test_history_that_is_not_lines_of_json_is_refused_with_the_cause(task, blobs, text, message):
    with pytest.raises(BadInput, match=message):
        load_task(write(task, {"history.jsonl": text}), blobs)


@pytest.mark.parametrize(
    "text", ['id,tools\na,"b, c"', "ID;Tools\na;b, c", "id\ttools\na\tb, c", 'id , tools\na, "b, c"']
)
def test_table_of_a_data_set_is_the_same_from_any_spreadsheet(tmp_path, text):
    assert _tool_paths(write(tmp_path, {"a.csv": text}) / "a.csv") == {"a": ["b", "c"]}


@pytest.mark.parametrize(("typed", "stored"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_names_are_found_with_backslashes_and_either_kind_of_accent(tmp_path, blobs, typed, stored):
    name, on_disk = (unicodedata.normalize(form, "mon été") for form in (typed, stored))
    files = {
        f"attachments/{on_disk}": "",
        f"talk/{on_disk}": '{"role": "user", "content": "a"}',
        f"hidden/{on_disk}": "x",
    }
    probe = [{"upload": {"label": "a", "files": [f"hidden\\{name}"]}}, {"expect": {"text": "a"}}]
    criteria = [{"id": "a", "text": "a", "probe": probe}]
    task = load_task(write_task(tmp_path / "t", files, criteria, attachments=[name], history=f".\\talk\\{name}"), blobs)
    assert (task.attachments, len(task.history)) == ((f"attachments/{on_disk}",), 1)
    assert task.file(task.criteria[0].probe[0].upload.files[0]) == b"x"


def test_job_takes_windows_paths(tmp_path):
    text = "format: 1\ntasks: [.\\tasks\\*]\nsystems: [{harness: ..\\mine, files: [bin\\a.sh], command: 'a \\n'}]"
    job = read_yaml(write(tmp_path, {"job.yaml": text}) / "job.yaml", Job)
    [system] = job.systems
    assert (job.tasks, system.harness, system.files, system.command) == (
        ("./tasks/*",),
        "../mine",
        ("bin/a.sh",),
        "a \\n",
    )


def test_what_file_managers_leave_is_no_part_of_a_task(task, blobs):
    litter = {
        "app/.DS_Store": FINDER,
        "hidden/._criteria.yaml": b"\0\5\x16\7",
        "attachments/Thumbs.db": b"\xd0\xcf\x11\xe0",
        "app/index.html:Zone.Identifier": "",
        "app/__pycache__/a.pyc": "",
        "hidden/samples/__MACOSX/a": "",
    }
    (task / "attachments").mkdir()
    clean = load_task(task, blobs)
    littered = load_task(write(task, litter), blobs)
    assert (littered.visible.digest, littered.hidden.digest) == (clean.visible.digest, clean.hidden.digest)
    assert choose_sample(littered, None).name == "right"
    assert "app/._mine" in load_task(write(task, {"app/._mine": "a fixture"}), blobs).visible.tree


@pytest.mark.parametrize("name", ["hidden/samples/right/sample.yml", "history.jsonl.txt", "orchestrate.yml"])
def test_optional_file_under_nearly_its_name_is_not_passed_over(task, blobs, name):
    write(task, {name: "format: 1"})
    with pytest.raises(BadInput, match=f"{name}: it is not read under this name"):
        load_settings(task)
        choose_sample(load_task(task, blobs), None)


def test_linked_criteria_are_in_the_digest(task, blobs, tmp_path):
    clean = load_task(task, blobs).hidden.digest
    path = task / "hidden" / "criteria.yaml"
    path.symlink_to(path.rename(tmp_path / "shared.yaml"))
    assert load_task(task, blobs).hidden.digest == clean
