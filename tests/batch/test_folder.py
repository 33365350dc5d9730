"""A batch's folder as it may come from someone else."""

import json

import pytest

from orchestrator.batch.folder import BatchFolder
from orchestrator.batch.ledger import Ledger
from orchestrator.errors import BadInput
from tests.support.batches import planned, write_job

pytestmark = pytest.mark.usefixtures("own_cache")


def test_plan_of_over_a_million_trials_is_refused_as_a_job_and_as_a_lock(tmp_path):
    lock = planned(write_job(tmp_path, 10, attempts=100_000)).lock
    with pytest.raises(BadInput, match=r"job.yaml: attempts: it plans more than 1,000,000"):
        planned(write_job(tmp_path, 11, attempts=100_000))
    (folder := BatchFolder(tmp_path)).lock.write_text(json.dumps(lock.model_dump(mode="json") | {"attempts": 10**12}))
    with pytest.raises(BadInput, match="more than 1,000,000"):
        folder.read_lock()


def test_ledger_of_a_newer_release_is_refused_and_a_damaged_line_is_not(tmp_path):
    folder, line = BatchFolder(tmp_path), {"format": 1, "trial": "t+s+1", "state": "deleted", "agent_usd": 3}
    folder.ledger.write_text(f'{json.dumps(line)}\n{{"trial": "t+s+2"}}\n{{"format": 1, "tri')
    assert Ledger(folder, writes=False).charged_usd == 3
    folder.ledger.write_text(json.dumps(line | {"format": 2}))
    with pytest.raises(BadInput, match="newer release"):
        Ledger(folder, writes=False)


def test_file_that_a_desktop_leaves_is_no_trial(tmp_path):
    (folder := BatchFolder(tmp_path)).trials.mkdir()
    (folder.trials / ".DS_Store").touch()
    assert folder.earlier_lock() is None
