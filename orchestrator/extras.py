"""Optional packages. In a checkout the launcher installs one when it is first needed."""

import importlib
import importlib.util
import os
import re
import shlex
import subprocess
import sys

from orchestrator.errors import BadInput

LAUNCHER_VARIABLE = "ORCHESTRATE_LAUNCHER"


def _is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ModuleNotFoundError:
        return False


def install_command(extra: str) -> str:
    """Names the extra's own packages and this Python, so it works in any folder and wherever we were installed from.

    It never names the project, which a registry would take for someone else's.
    """
    from importlib.metadata import distribution

    ours = distribution("orchestrate")
    marked = (re.fullmatch(rf"(.+?) *; *extra == ['\"]{extra}['\"]", line) for line in ours.requires or ())
    is_by_uv = (ours.read_text("INSTALLER") or "").strip() == "uv" or not _is_installed("pip")
    installer = (
        ["uv", "pip", "install", "--python", sys.executable] if is_by_uv else [sys.executable, "-m", "pip", "install"]
    )
    return shlex.join([*installer, *(found[1] for found in marked if found)])


def require_extra(extra: str, module: str, what: str) -> None:
    if not _is_installed(module) and (launcher := os.environ.get(LAUNCHER_VARIABLE)):
        subprocess.run([sys.executable, launcher, "extra", extra], stdin=subprocess.DEVNULL, check=False)
        importlib.invalidate_caches()
    if not _is_installed(module):
        raise BadInput(f"{what} needs the extra {extra}. Run: {install_command(extra)}")
