"""The Debian image under all of ours: from a registry where one answers, and otherwise from the package mirror."""

import asyncio
import contextlib
import shutil
import subprocess
from pathlib import Path

from orchestrator.capped import last_lines
from orchestrator.errors import Fault
from orchestrator.progress import Progress
from orchestrator.sandbox import builder, labels
from orchestrator.sandbox.dockerfile import qualified
from orchestrator.sandbox.engine import Engine
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.settings import EngineSettings

RELEASE = "bookworm"
FROM_MIRROR = f"orchestrate/debian:{RELEASE}-mirror"


async def debian_image(engine: Engine, settings: EngineSettings, progress: Progress) -> str:
    # A made image comes first, so that a registry that turns up later does not rebuild everything.
    is_default = settings.debian_image == EngineSettings().debian_image
    for name in (FROM_MIRROR, settings.debian_image) if is_default else (settings.debian_image,):
        if await engine.image(name):
            return name
    try:
        progress.say(f"Pulling {settings.debian_image}")
        await builder.pull(engine, qualified(settings.debian_image), progress)
        return settings.debian_image
    except (Fault, builder.BuildFailed) as error:
        if not is_default or not shutil.which("mmdebstrap"):
            raise Fault(
                "engine",
                f"Could not pull {settings.debian_image}. Set engine.debian_image in orchestrate.yaml to a copy that "
                f"you can reach, or leave it unset and install mmdebstrap to make one from your mirror. ({error})",
            ) from error
    progress.say("No image registry answers. Making a Debian image from the package mirror.")
    with scratch_folder() as folder:
        archive = folder / "debian.tar"
        await _bootstrap(archive, [settings.debian_mirror] if settings.debian_mirror else _host_mirrors(), progress)
        repository, tag = FROM_MIRROR.split(":")
        changes = [f"LABEL {labels.KIND}=cache"]
        await engine.call(engine.api.import_image_from_file, str(archive), repository, tag, changes=changes)
    return FROM_MIRROR


def _host_mirrors() -> list[str]:
    """The Debian mirrors that this machine uses. With none, mmdebstrap takes Debian's own."""
    if not shutil.which("apt-get"):
        return []
    command = ["apt-get", "indextargets", "--format", "$(LABEL) $(REPO_URI)"]
    listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    found = dict(line.rsplit(" ", 1) for line in listing.splitlines() if " " in line)
    suites = {"Debian": RELEASE, "Debian-Security": f"{RELEASE}-security"} if "Debian" in found else {}
    return [f"deb {found[label]} {suite} main" for label, suite in suites.items() if label in found]


async def _bootstrap(archive: Path, mirrors: list[str], progress: Progress) -> None:
    process = await asyncio.create_subprocess_exec(
        *("mmdebstrap", "--variant=minbase", "--include=ca-certificates", RELEASE, str(archive), *mirrors),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert process.stdout
    output = ""
    try:
        async for line in process.stdout:
            output += line.decode(errors="replace")
            progress.activity(line.decode(errors="replace").strip())
    except asyncio.CancelledError:
        with contextlib.suppress(ProcessLookupError):
            process.terminate()
        raise
    finally:
        await process.wait()
    if process.returncode:
        raise Fault("engine", f"Could not make a Debian image. Check engine.debian_mirror.\n{last_lines(output)}")
