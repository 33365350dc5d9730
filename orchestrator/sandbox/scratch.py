"""Temporary folders that do not outlast a kill. Each is locked while it is in use, so the rest can be cleared."""

import contextlib
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

# Short, because a socket's whole path may have about 100 bytes.
_PREFIX = "orchestrate-tmp-"


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """False if it is gone, in use, or another user's."""
    with contextlib.ExitStack() as stack:
        try:
            handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            stack.callback(os.close, handle)
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_held = folder.stat().st_uid == os.geteuid()
        except OSError:
            is_held = False
        yield is_held


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    # Another start may clear a folder in the instant before it is locked. Some file systems have no locks at all.
    for tries_left in (2, 1, 0):
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
        with _locked(folder) as is_held:
            try:
                if is_held or not tries_left:
                    yield folder
                    return
            finally:
                shutil.rmtree(folder, ignore_errors=True)


def clear_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with _locked(folder) as is_held:
            if is_held:
                shutil.rmtree(folder, ignore_errors=True)
