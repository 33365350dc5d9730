import subprocess
import sys
import tempfile

from orchestrator.sandbox.scratch import clear_abandoned, scratch_folder

KILLED = """import os
from orchestrator.sandbox.scratch import scratch_folder
with scratch_folder() as folder:
    (folder / "half-done").touch()
    os.kill(os.getpid(), 9)
"""


def test_scratch_of_a_killed_run_is_cleared_and_nothing_else_is(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    subprocess.run([sys.executable, "-c", KILLED], check=False)
    [abandoned] = tmp_path.iterdir()
    (foreign := tmp_path / "orchestrate-replay-kept").mkdir()
    (link := abandoned.with_name(f"{abandoned.name}-link")).symlink_to(foreign)
    with scratch_folder() as in_use:
        clear_abandoned()
        assert set(tmp_path.iterdir()) == {foreign, link, in_use}
    assert not in_use.exists()
