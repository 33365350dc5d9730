import subprocess
import sys
import tempfile
import time
from types import SimpleNamespace

from orchestrator import locations
from orchestrator.sandbox import cache
from orchestrator.sandbox.labels import this_process
from orchestrator.sandbox.scratch import clear_abandoned, scratch_folder

OWNER = "from orchestrator.sandbox.labels import this_process; print(this_process())"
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


def test_lease_of_a_killed_run_goes_when_the_next_ends(own_cache):
    dead = subprocess.run([sys.executable, "-c", OWNER], capture_output=True, text=True, check=True).stdout.strip()
    killed, live, ending = (SimpleNamespace(owner=one) for one in (dead, f"{this_process()}:a", f"{this_process()}:b"))
    for engine in (killed, live, ending):
        cache.lease(engine, time.time())
    cache.release(ending)
    assert [path.name for path in (locations.cache() / "leases").iterdir()] == [live.owner]
