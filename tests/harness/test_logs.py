import gzip
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
import zstandard

from orchestrator.cli import main
from orchestrator.harness.logs.source import MAX_LINE_BYTES
from tests.harness.samples import LOGS, TOKENS, as_lines
from tests.support.atif import assert_valid

# VISTA's published logs with an expected.json, which are not ours to ship.
PUBLISHED = Path(os.environ.get("ORCHESTRATE_TEST_DATA", Path(__file__).parents[3] / "shared" / "data")) / "agent-logs"
FIGURES = ("format", "tool_calls", "input_tokens", "cached_tokens", "output_tokens")


@pytest.fixture
def read(tmp_path, capsys):
    def run(content, *flags):
        path = content if isinstance(content, Path) else tmp_path / "events.jsonl"
        if path is not content:
            path.write_bytes(content)
        status = main(["trajectory", str(path), "--json", *map(str, flags)])
        return json.loads(capsys.readouterr().out) | {"status": status}

    return run


def figures(told):
    return tuple(told[name] for name in FIGURES)


def classes(told):
    return [moment["kind"] for moment in told["workflow"]["timeline"]]


@pytest.mark.parametrize("name", LOGS)
def test_every_format_gives_the_same_figures_and_so_does_its_atif(read, tmp_path, name):
    told = read(as_lines(LOGS[name]), "--atif", atif := tmp_path / "trajectory.json")
    assert figures(told) == (name, 3, *TOKENS[name])
    assert ["exit status" in one for one in told["warnings"]] == [True] * (name == "gemini")
    assert classes(told) == ["inspect", "verify", "failure_recovery"]
    assert_valid(atif)
    again = read(atif)
    assert (figures(again), again["workflow"], again["warnings"]) == (("atif", 3, *TOKENS[name]), told["workflow"], [])


@pytest.mark.skipif(not PUBLISHED.exists(), reason="the published logs are not here")
def test_published_logs_give_their_known_figures(read, tmp_path):
    expected = json.loads((PUBLISHED / "expected.json").read_text())
    assert len(expected) == 16
    for name, known in expected.items():
        told = read(PUBLISHED / name, "--atif", tmp_path / "trajectory.json")
        assert figures(told) == figures(known), name
        assert len(told["warnings"]) == (known["terminal_events"] == 0), name
        assert_valid(tmp_path / "trajectory.json")


CODEX = as_lines(LOGS["codex"])
SAVED = {
    "with a mark and CRLF": b"\xef\xbb\xbf" + CODEX.replace(b"\n", b"\r\n"),
    "as UTF-16": CODEX.decode().encode("utf-16"),
    "with blank lines and no last break": CODEX.replace(b"\n", b"\n\n").strip(),
    "as one list": json.dumps(LOGS["codex"], indent=1).encode(),
    "with counts as text or decimals": CODEX.replace(b": 1000", b': "1000"').replace(b": 400", b": 400.0"),
    "gzip": gzip.compress(CODEX),
    "zstd frames": b"".join(map(zstandard.compress, CODEX.splitlines(keepends=True))),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_way_of_saving_changes_nothing(read, content):
    assert read(content) == read(CODEX)


DAMAGED = {
    "bad bytes": (CODEX.replace(b"out", b"o\xff\xfe", 1), "bad bytes replaced: 1 line, first at line 3"),
    "stray text": (b"npm warn old\n[1]\n" + CODEX, "not a JSON object: 2 lines, first at line 1"),
    "unknown events": (CODEX + as_lines([{"type": "turn.paused"}] * 2), "unknown events: turn.paused (2)"),
    "a huge line": (b'{"a": "' + b"x" * MAX_LINE_BYTES + b'"}\n' + CODEX, "too large: 1 line"),
    "deep nesting": (CODEX + b'{"a":' + b"[" * 100_000 + b"\n", "not a JSON object"),
    "a cut archive": (gzip.compress(CODEX)[:-4], "compression is damaged"),
}


@pytest.mark.parametrize(("content", "warning"), DAMAGED.values(), ids=DAMAGED)
def test_damage_costs_only_itself_and_is_named(read, content, warning):
    told = read(content)
    assert (told["status"], figures(told)) == (0, ("codex", 3, 600, 400, 100))
    assert [warning in one for one in told["warnings"]] == [True]


@pytest.mark.parametrize("name", LOGS)
def test_log_that_is_cut_anywhere_is_read_that_far_with_a_warning(read, name):
    content, dice = as_lines(LOGS[name]), random.Random(1)
    calls = 0
    for size in sorted(dice.sample(range(content.index(b"\n", 200), len(content) - 1), 8)):
        told = read(content[:size])
        assert "cut short" in told["warnings"][-1]
        assert calls <= (calls := told["tool_calls"] or 0) <= 3


def test_claude_without_its_result_counts_each_reply_once_and_leaves_output_unknown(read):
    assert figures(read(as_lines(LOGS["claude"][:-1]))) == ("claude", 3, 480, 300, None)


def test_ids_that_each_reply_uses_again_are_different_calls(read):
    told = read(re.sub(rb'"[abc]"', b'"call_0"', as_lines(LOGS["chat"])))
    assert classes(told) == ["inspect", "verify", "failure_recovery"]


def test_camel_that_is_cut_before_its_list_of_calls_has_no_count(read):
    assert figures(read(as_lines(LOGS["camel"][:2]))) == ("camel", None, 600, 400, 100)


def test_resumed_runs_count_every_call_and_no_token_twice(read):
    later = [
        *LOGS["codex"][:-1],
        {"type": "turn.completed", "usage": {"input_tokens": 2500, "cached_input_tokens": 900, "output_tokens": 250}},
    ]
    assert figures(read(CODEX + as_lines(later))) == ("codex", 6, 1600, 900, 250)
    assert figures(read(as_lines([*LOGS["claude"], LOGS["claude"][-1]])))[2:] == (600, 400, 100)


def test_document_of_mini_swe_agent_is_read_whole_or_cut(read):
    document = json.dumps({"info": {}, "messages": LOGS["mini-swe-agent"]}, indent=1).encode()
    assert (
        figures(read(document)) == figures(read(document.replace(b"\n", b""))) == ("mini-swe-agent", 3, 600, 400, 100)
    )
    told = read(document[: document.index(b"sed -i") - 150])
    assert (told["tool_calls"], "cut short" in told["warnings"][0]) == (2, True)


ODD = [
    None,
    True,
    -1,
    10**30,
    1e308,
    "",
    "\ud800\0",
    "9999-99",
    [],
    [[None]],
    {},
    {"type": {}},
    [{"type": "text"}],
    float("nan"),
]


def spoilt(value, dice):
    if dice.random() < 0.07:
        return dice.choice(ODD)
    if isinstance(value, dict):
        extra = {dice.choice(["timestamp", "model", "parent_tool_use_id", "session_id", "content"]): dice.choice(ODD)}
        return {key: spoilt(one, dice) for key, one in value.items()} | (extra if dice.random() < 0.3 else {})
    return [spoilt(one, dice) for one in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", LOGS)
def test_log_of_any_shape_gives_valid_atif(read, tmp_path, monkeypatch, name):
    monkeypatch.delenv("HARBOR_PYTHON", raising=False)
    dice = random.Random(2)
    rounds = (re.sub(r'"(m?[abc])"', rf'"\g<1>{number}"', json.dumps(LOGS[name])) for number in range(150))
    events = [spoilt(event, dice) for text in rounds for event in json.loads(text)]
    told = read(as_lines([*LOGS[name], *events]), "--atif", tmp_path / "out.json")
    assert (told["status"], "unreadable" in str(told["warnings"])) == (0, False)
    assert_valid(tmp_path / "out.json")


@pytest.mark.parametrize(
    "content", [b"", b"hello\n", b'{"name": "app"}', b"\x89PNG\r\n\x1a\n\0\0", zstandard.FRAME_HEADER + b"x"]
)
def test_file_that_is_no_log_is_refused_by_name(read, content):
    told = read(content)
    assert (told["status"], "events.jsonl: this is empty, or in no format" in told["error"]) == (2, True)


def test_log_is_not_overwritten_by_its_own_trajectory(read, tmp_path):
    assert read(CODEX, "--atif", tmp_path / "events.jsonl")["status"] == 2
    assert (tmp_path / "events.jsonl").read_bytes() == CODEX


def test_piped_log_is_shown_and_its_text_stays_text():
    content = CODEX.replace(b"ls src", rb"ls \u001b]0;x\u0007[red]")
    command = [sys.executable, "-m", "orchestrator", "trajectory", "/dev/stdin", "--steps"]
    shown = subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode()
    assert (
        "IVR" in shown,
        r"ls \x1b]0;x\x07[red]" in shown,
        "600 uncached input, 400 cached, 100 output" in shown,
    ) == (True,) * 3
