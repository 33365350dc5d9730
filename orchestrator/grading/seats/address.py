"""Where an open seat listens, and how a client talks to it: one line of JSON each way, on a socket file."""

import json
import os
import re
import socket
import stat
import tempfile
from pathlib import Path
from typing import Any

from orchestrator.errors import BadInput, OrchestrateError


class SeatClosed(OrchestrateError):
    pass


def seats_folder() -> Path:
    """Not in the cache, since a socket's path may be only about 100 bytes long."""
    folder = Path(tempfile.gettempdir()) / f"orchestrate-seats-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise BadInput(f"{folder} is not a folder that only you can use. Remove it, or set TMPDIR.")
    return folder


def socket_of(name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,29}", name):
        raise BadInput(f"A seat's name is up to 30 letters, digits, - and _, and {name!r} is not.")
    return seats_folder() / f"{name}.sock"


def pictures_folder(name: str) -> Path:
    return socket_of(name).with_suffix(".pictures")


def ask(name: str, request: dict[str, Any]) -> dict[str, Any]:
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(socket_of(name)))
            connection.sendall(json.dumps(request).encode() + b"\n")
            with connection.makefile("rb") as file:
                line = file.readline()
    except (FileNotFoundError, ConnectionError):
        line = b""
    if not line.endswith(b"\n"):
        raise SeatClosed(f"The seat {name} is not open: its grading has ended, or has not begun.")
    return dict(json.loads(line))
