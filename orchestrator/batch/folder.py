"""The one object that knows where things are in a batch's folder."""

import contextlib
import fcntl
import time
from collections.abc import Iterator
from pathlib import Path

from orchestrator.batch.lock import Lock
from orchestrator.bundle.folder import Bundle
from orchestrator.errors import BadInput
from orchestrator.formats import parse_json

# `status` holds the lock for an instant, to see whether anyone else does.
_GLANCE_SECONDS = 0.5


class BatchFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.lock = root / "batch.json"
        self.ledger = root / "ledger.jsonl"
        self.live = root / "live.json"
        self.trials = root / "trials"
        self.away = root / "away"
        self._guard = root / ".orchestrate-runs"

    @staticmethod
    def at(root: Path) -> "BatchFolder":
        folder = BatchFolder(root)
        if not folder.lock.is_file():
            raise BadInput(f"{root} holds no batch. Name the folder that was given to `batch --out`.")
        return folder

    def bundle(self, trial: str) -> Bundle:
        return Bundle(self.trials / trial)

    def read_lock(self) -> Lock:
        try:
            return parse_json(self.lock.read_bytes(), Lock, self.lock)
        except BadInput as error:
            raise BadInput(f"{error}\nOnly `batch` should write this file. Restore it from a copy.") from error

    def earlier_lock(self) -> Lock | None:
        if self.lock.exists():
            return self.read_lock()
        if self.trials.is_dir() and any(one.is_dir() for one in self.trials.iterdir()):
            raise BadInput(f"{self.lock} is missing, though the folder has trials. Restore it, or use a new --out.")
        return None

    @contextlib.contextmanager
    def driving(self) -> Iterator[None]:
        try:
            self.trials.mkdir(parents=True, exist_ok=True)
            guard = self._guard.open("a")
        except (PermissionError, NotADirectoryError, FileExistsError) as error:
            raise BadInput(f"--out: cannot write in {self.root} ({error.strerror}). Choose another.") from error
        with guard:
            deadline = time.monotonic() + _GLANCE_SECONDS
            while not _takes(guard.fileno(), fcntl.LOCK_EX):
                if time.monotonic() > deadline:
                    raise BadInput(
                        f"Another process is working on {self.root}. Wait for it, or stop it. "
                        f"`orchestrate status {self.root}` shows how far it is."
                    )
                time.sleep(0.02)
            yield

    @property
    def is_driven(self) -> bool:
        with contextlib.suppress(FileNotFoundError), self._guard.open() as guard:
            return not _takes(guard.fileno(), fcntl.LOCK_SH)
        return False


def _takes(handle: int, kind: int) -> bool:
    try:
        fcntl.flock(handle, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
