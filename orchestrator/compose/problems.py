"""The two ways in which a Compose app cannot be run."""

import re

import docker.errors

from orchestrator.errors import Fault, OrchestrateError

_END = 1000
_ITS_OWN = re.compile(
    r"(?i)dockerfile|exec: |executable file|exec format|unable to find (user|group)|no matching entries|chdir to cwd"
    r"|not a directory|no command specified|duplicate mount|uids and gids|is a directory|cannot be mounted|inside /proc"
)


class _Problem(OrchestrateError):
    """It quotes the app's author, and goes into a verdict or a fault. So it is cut short, and always whole text."""

    def __init__(self, reason: str) -> None:
        short = reason if len(reason) <= 2 * _END else f"{reason[:_END]}...{reason[-_END:]}"
        super().__init__(short.encode(errors="replace").decode())


class Broken(_Problem):
    """It is wrong, does not work, or asks for what no trial may have. That is its author's failure."""

    def __init__(self, reason: str, log: str = "") -> None:
        super().__init__(reason)
        self.log = log


class Lacking(_Problem):
    """It needs something harmless that we do not do. That is our failure."""


def refusal_in(fault: Fault) -> str | None:
    """What the engine said, if it turned down what the app asked for and did not itself fail."""
    if not isinstance(error := fault.__cause__, docker.errors.APIError) or fault.cause != "engine":
        return None
    return str(error.explanation)[:400] if error.status_code == 400 or _ITS_OWN.search(str(error.explanation)) else None
