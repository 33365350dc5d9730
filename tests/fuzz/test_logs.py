"""An agent writes its own log, and sealing reads it. So no log may raise."""

import gzip
import io
import json

import jiter
import pytest
import zstandard

from orchestrator.harness.logs.atif import write_atif
from orchestrator.harness.logs.reading import read_into, transcript
from orchestrator.harness.workflow.analysis import CLASSES, analyse
from orchestrator.harness.workflow.programs import answers_no, kind_of_script
from orchestrator.viewer.events import events_in
from tests.fuzz.mutating import ODD, damaged, pieces, rounds, spoilt
from tests.harness.samples import LOGS, as_lines

DEEP = json.loads('{"a":' * 250 + "1" + "}" * 250)
WORDS = """sh bash -c eval sudo env xargs find -exec npm run git sed -i python3 -m -e curl -o tee mv cat grep a.js /tmp/x
' " ` $( ) ( ${ } $(( )) $' < > >> << <<- <<< 2>&1 &> | && ; # \\ [[ ]] = EOF é"""


@pytest.fixture
def read(tmp_path):
    def trajectory(content):
        """As ATIF, which is read as strictly as the viewer does."""
        (path := tmp_path / "log").write_bytes(content)
        with transcript(True) as log:
            read_into(log, path)
            write_atif(log, file := io.StringIO())
            workflow = analyse(log.actions(), calls := log.count("calls"))
        written = file.getvalue().encode()
        assert sum(event.is_action for event in events_in(written)) == sum(workflow.counts.values()) == calls
        return jiter.from_json(written, allow_inf_nan=False, catch_duplicate_keys=True)

    return trajectory


@pytest.mark.parametrize("name", LOGS)
def test_spoilt_or_damaged_log_gives_a_trajectory_that_the_viewer_shows(read, name):
    for dice in rounds(8):
        events = [spoilt(one, dice, [*ODD, DEEP], dice.randint(0, 2)) for one in LOGS[name]]
        content = as_lines(events) if dice.random() < 0.8 else json.dumps(events, indent=1).encode()
        pack = dice.choice([bytes, bytes, gzip.compress, zstandard.compress, lambda one: one.decode().encode("utf-16")])
        assert read(damaged(pack(content), dice) if dice.random() < 0.5 else pack(content))["steps"]


def test_log_is_the_same_in_any_encoding_and_packed_in_any_pieces(read):
    for dice in rounds(15):
        text = as_lines(dice.choice(list(LOGS.values()))).decode().replace("ls src", "ls café 🌱")
        saved = text.replace("\n", dice.choice(["\n", "\r\n"])).encode(dice.choice(["utf-8", "utf-8-sig", "utf-16"]))
        packed = b"".join(map(dice.choice([bytes, gzip.compress, zstandard.compress]), pieces(saved, dice)))
        assert read(packed) == read(text.encode())


@pytest.mark.parametrize("status", [b"2.0", b'"2"'])
def test_exit_status_that_another_tool_rewrote_is_still_a_failure(read, status):
    log = as_lines(LOGS["mini-swe-agent"])
    assert read(log.replace(b'"returncode": 2', b'"returncode": ' + status)) == read(log)


def test_any_script_has_a_class():
    words = [*WORDS.split(), "\n", "\0"]
    for dice in rounds(1000):
        script = "".join(word + dice.choice(["", " ", " "]) for word in dice.choices(words, k=dice.randint(1, 25)))
        assert kind_of_script(script) in CLASSES and answers_no(script) in (True, False)


def test_deep_arguments_do_not_hide_the_whole_trajectory_from_the_viewer(read):
    call = {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "deep", "arguments": DEEP}}]}
    assert len(read(as_lines([*LOGS["chat"], call]))["steps"]) == 4
