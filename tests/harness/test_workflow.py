import json
import random
import shlex

import pytest

from orchestrator.harness.logs.reading import transcript
from orchestrator.harness.logs.transcript import Action
from orchestrator.harness.workflow.actions import kind_of
from orchestrator.harness.workflow.analysis import MAX_TIMELINE, analyse
from orchestrator.harness.workflow.programs import kind_of_script
from orchestrator.harness.workflow.shell import commands_in

SCRIPTS = {
    "write": [
        "cat > src/a.ts <<'EOF'\nnpm run build\nEOF",
        "cat <<-EOF >>notes.md\n\tcurl localhost\n\tEOF\nnpm test",
        "echo x >a.txt",
        "for f in src/*.ts; do sed -i s/a/b/ $f; done",
        "sed -i s/a/b/ $(grep -rl a src)",
        "python3 -c \"open(os.path.join(d, 'a'), 'w').write('x')\"",
        "sed -i.bak s/a/b/ index.html",
        "perl -0pi -e 's/a/b/' a.js",
        "printf x | tee -a .env",
        "python3 - <<'PY'\nfrom pathlib import Path\nPath('a').write_text('b')\nPY",
        "node -e \"require('fs').writeFileSync('a', 'b')\"",
        "find . -name '*.js' -exec sed -i s/a/b/ {} +",
        "grep -rl old src | xargs -I {} sed -i s/old/new/ {}",
        "npx prettier --write src",
        "git -C /app apply fix.patch",
        "mv a b && npm run build",
        "for f in a b; do cp $f src/; done",
        "{ echo a; echo b; } > list.txt",
    ],
    "verify": [
        "npm run build",
        "cd web && NODE_ENV=production pnpm --filter ui build 2>&1 | tail -20",
        "docker compose -p eval_1 up -d --build",
        "docker-compose -f a.yml logs web",
        "nohup npm run dev > /tmp/dev.out 2>&1 &",
        "timeout -k 1 30s npx --yes tsc --noEmit",
        "rm -rf dist node_modules/.vite && npm run build",
        "code=$(curl -s -o /dev/null -w '%{http_code}' localhost:3000); echo $code",
        "app build && app screenshot /cart",
        "python -m pytest -q",
        "node server.js",
        "./test.sh > $LOG",
        "cat > /tmp/check.mjs <<EOF\nconsole.log(1)\nEOF\nnode /tmp/check.mjs",
        "npm test \\\n  -- --run",
    ],
    "inspect": [
        "grep -rn 'class \\|async ' src",
        'rg "npm run build" README.md',
        "cat a.ts 2>/dev/null",
        "sed -n '1,80p' a.ts",
        "grep '>' index.html",
        "ls # && rm -rf src",
        "git --no-pager diff",
        "diff <(sort a) <(sort b)",
        "echo `ls src`",
        "if [[ a > b ]]; then head a; fi",
        "node --version",
        "command -v docker",
        "awk '$1 > 3' table.txt",
        "python3 -c \"import json; print(json.load(open('a.json')))\"",
    ],
    "other": [
        "",
        "echo 'npm run build'",
        "npm install left-pad",
        "mkdir -p src/lib",
        "docker compose -p up down",
        "echo $((3 > 2)) >&2",
        "sleep 3; kill %1",
    ],
}
CASES = [(script, kind) for kind, scripts in SCRIPTS.items() for script in scripts]


@pytest.mark.parametrize(("script", "kind"), CASES)
def test_command_is_classed_by_what_it_runs_also_inside_a_login_shell(script, kind):
    assert kind_of_script(script) == kind
    assert kind_of("command_execution", {"command": f"/bin/zsh -lc {shlex.quote(script)}"}) == kind
    assert kind_of("shell", {"command": ["bash", "-lc", script]}) == kind


def test_quoted_words_come_back_as_they_were_and_change_no_class():
    dice = random.Random(4)
    pieces = ["rm -rf src", ">", "a", " ", "\n", "'", '"', "$(npm test)", "`", "\\", ";", "<<EOF", "#", "é", "|", "("]
    for _ in range(500):
        words = ["".join(dice.choices(pieces, k=dice.randint(1, 6))) for _ in range(dice.randint(1, 4))]
        script = shlex.join(["grep", *words])
        assert [command.words for command in commands_in(script)] == [["grep", *words]]
        assert kind_of_script(script) == "inspect"


def test_any_text_gets_a_class():
    dice = random.Random(5)
    pieces = [
        *"'\"`$(){}<>|&;\\\n #\0\x0b",
        "<<",
        "$(",
        "$'",
        "sh -c ",
        "eval ",
        "find -exec ",
        "npm exec ",
        "x",
        "\ud800",
    ]
    texts = ["".join(dice.choices(pieces, k=dice.randint(1, 40))) for _ in range(3000)]
    for text in texts + [piece * 20_000 for piece in pieces]:
        assert kind_of_script(text) in SCRIPTS


@pytest.mark.parametrize(
    ("command", "result", "flagged", "code", "failed"),
    [
        ("npm test", "", False, 1, True),
        ("npm test", "1 failing\n[exit code: 1]", None, None, True),
        ("npm test", "Exit code 2\nboom", True, None, True),
        ("npm test", "boom\n<shellId: 3 completed with exit code 127>", None, None, True),
        ("npm test", "Output: x\nError: (none)\nExit Code: 0\nSignal: (none)", None, None, False),
        ("cat log", "it died with exit code 9\n[exit code: 0]", None, None, False),
        ("bash -lc 'cd src && rg missing'", "", True, 1, False),
        ("npm run build && grep -c a dist/a.js", "", True, 1, True),
        ("cat log", "it exited with code 1", False, None, False),
        ("rg '('", "", True, 2, True),
        ("", "the file says exit code 1", None, None, False),
        ("", "no such file", True, None, True),
    ],
)
def test_failure_is_read_alike_however_a_harness_reports_it(command, result, flagged, code, failed):
    with transcript(keeps_text=False) as log:
        log.call("a", "bash" if command else "read", {"command": command})
        log.result("a", result, flagged, code)
        assert [one.failed for one in log.actions()] == [failed]


def test_writing_a_scratch_file_is_no_edit():
    changes = [{"path": "/tmp/check.js"}, {"path": "/app/a.js"}]
    assert [kind_of("file_change", {"changes": changes[:count]}) for count in (1, 2)] == ["other", "write"]


def action(step, kind, failed=False, thread=""):
    return Action("", step, 100.0 + step, "tool", "", "{}", kind, "", failed, thread)


def test_recovery_is_the_first_action_of_the_agent_that_has_seen_the_failure():
    actions = [
        action(1, "verify", failed=True),
        action(1, "inspect"),
        action(2, "inspect", thread="helper"),
        action(3, "write"),
        action(3, "write"),
        action(4, "verify"),
    ]
    workflow = analyse(actions, len(actions))
    assert [one.kind for one in workflow.timeline] == [
        "verify",
        "inspect",
        "inspect",
        "failure_recovery",
        "write",
        "verify",
    ]
    assert [one.seconds for one in workflow.timeline] == [0, 0, 1, 2, 2, 3]
    assert (workflow.shares["verify"], workflow.failures) == (pytest.approx(1 / 3), 1)
    moves = {(before, after) for before, row in workflow.transitions.items() for after, count in row.items() if count}
    assert moves == {
        ("verify", "inspect"),
        ("inspect", "failure_recovery"),
        ("failure_recovery", "write"),
        ("write", "verify"),
    }


def test_no_actions_have_no_shares_and_many_have_a_short_timeline():
    assert set(json.loads(analyse([], 0).model_dump_json())["shares"].values()) == {None}
    many = analyse((action(step, "write") for step in range(3 * MAX_TIMELINE)), 3 * MAX_TIMELINE)
    assert (many.counts["write"], len(many.timeline) <= MAX_TIMELINE) == (3 * MAX_TIMELINE, True)
    assert many.timeline[-1].action > 3 * MAX_TIMELINE - 5
