import pytest
import yaml

from orchestrator.errors import BadInput
from orchestrator.grading.rules import running_order
from orchestrator.task.folder import load_task
from orchestrator.task.steps import Step
from tests.support.tasks import write, write_task

SPEC = "format: 1\nid: t\ntrack: me\nrequest: Café\napp:\n  start: go\n  port: 3000\n"


def test_quoted_number_is_a_number(task, blobs):
    assert load_task(write(task, {"task.yaml": SPEC.replace("3000", '"3000"')}), blobs).spec.app.port == 3000


def test_scalars_stay_text_where_text_is_meant(task, blobs):
    criteria = "format: 1\ncriteria:\n- {id: 007, text: no, probe: [{expect: {text: 0:10, value: 1.50}}]}"
    [criterion] = load_task(write(task, {"hidden/criteria.yaml": criteria}), blobs).criteria
    check = criterion.probe[0].expect
    assert (criterion.id, criterion.text, check.text, check.value) == ("007", "no", "0:10", "1.50")


BOMB = "a: &a [x, x]\n" + "".join(
    f"{'a' * (n + 2)}: &{'a' * (n + 2)} [{', '.join(['*' + 'a' * (n + 1)] * 9)}]\n" for n in range(9)
)
BAD_SPECS = [
    (SPEC.replace("port", "prot"), 'task.yaml:7: unknown key "prot" in app. Did you mean "port"?'),
    (SPEC + "id: again\n", 'task.yaml:8: the key "id" is given twice'),
    (SPEC.replace("format: 1", "format: 2") + "novel: 1", "task.yaml:1: format: format 2 is not known"),
    (SPEC.replace("3000", "99999"), "task.yaml:7: app.port: Input should be less than or equal to 65535"),
    (SPEC.replace("  start", "   start"), "task.yaml:7: not valid YAML"),
    (SPEC.replace("id: t", "id:\xa0t"), "no-break spaces"),
    (f"```yaml\n{SPEC}```", "Markdown fence"),
    (SPEC.replace("id: t", "id: ../t"), "task.yaml:2: id: "),
    (SPEC + "  workdir: /\n", "app.workdir: give the absolute path"),
    (SPEC + "limits: {memory: lots}", "limits.memory: give a size"),
    (SPEC + "attachments: [a.png]", "there is no file a.png"),
    (SPEC + "history: hidden/criteria.yaml", "is not a file of the task outside hidden/"),
    ("", 'the key "format" is missing'),
    (SPEC.encode("latin-1"), "task.yaml:4: not UTF-8"),
    (BOMB, "Use fewer aliases"),
]


@pytest.mark.parametrize(("content", "message"), BAD_SPECS, ids=[message for _, message in BAD_SPECS])
def test_bad_task_names_the_file_the_line_and_the_fix(task, blobs, content, message):
    with pytest.raises(BadInput) as raised:
        load_task(write(task, {"task.yaml": content}), blobs)
    assert message in str(raised.value)


BAD_PROBES = {
    "[click: {text: a}]": "checks nothing",
    "[expect: {text: a}]": "takes no action",
    "[click: {text: a}, expect: {text: a, shown: false}]": "only an absence",
    "[click: {text: a}, expect: {text: a}, goto: /b, expect: {text: a, count: {max: 2}}]": "only an absence",
    "[expect: {css: li, count: }]": "count has no value",
    "[expect: {css: li, box: {left: {min: null}}}]": "min has no value",
    "[type: {label: a, value: b}]": "keys here are: goto, reload",
    "[expect: {text: a, visible: false}]": "nth, shown, contains",
    "[clik: {text: a}]": 'Did you mean "click"?',
    "[{click: {text: a}, expect: {text: a}}]": "exactly one action",
    "[click: {text: a, css: b}]": "only one of",
    "[click: {name: a}]": "name goes with role",
    "[expect: {text: '/(/'}]": "not a valid pattern",
    "[expect: {css: li, count: {max: 1200}}]": "only 1,000 matches",
    "[goto: 'file:///etc/passwd']": "give a path",
    "[upload: {label: a, files: [../a]}]": "inside the task's folder",
    "[upload: {label: a, files: [a.png]}, expect: {text: a}]": "a.png, which is not in its folder",
}


@pytest.mark.parametrize(("probe", "message"), BAD_PROBES.items())
def test_probe_that_could_prove_nothing_is_refused(task, blobs, probe, message):
    write_task(task, criteria=[{"id": "c", "text": "t", "evidence": "interactive", "probe": yaml.safe_load(probe)}])
    with pytest.raises(BadInput) as raised:
        load_task(task, blobs)
    assert message in str(raised.value)


def test_probe_opens_the_app_and_counts_last():
    count, toast, click = (
        Step(**one) for one in ({"expect": {"css": "li", "count": 1}}, {"expect": {"text": "a"}}, {"press": "a"})
    )
    assert running_order([count, click, count, toast]) == [Step(goto="/"), count, click, toast, count]


def test_digests_follow_their_own_part_and_not_the_samples(task, blobs):
    def digests():
        loaded = load_task(task, blobs)
        return loaded.visible.digest, loaded.hidden.digest

    first = digests()
    write(task, {"hidden/samples/new/files/a": "a", "runs/.orchestrate-runs": "", ".git/HEAD": "x"})
    assert digests() == first
    write(task, {"hidden/logo.png": "a"})
    assert (digests()[0] == first[0], digests()[1] == first[1]) == (True, False)


def test_shared_source_counts_as_app_without_other_tasks_secrets(tmp_path, blobs):
    write(tmp_path, {"site/index.html": "shared", "site/node_modules/x": "x"})
    write_task(tmp_path / "site" / "other")
    task = write_task(tmp_path / "mine", {".dockerignore": "**/node_modules"}, app={"source": "../site"})
    loaded = load_task(task, blobs)
    assert loaded.file("app/index.html") == b"shared"
    assert not [path for path in loaded.visible.tree if "hidden" in path or "node_modules" in path]
