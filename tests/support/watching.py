"""Running the real command, and watching the engine from outside."""

import asyncio
import functools
import gzip
import json
import sys
import zipfile
from dataclasses import dataclass

import docker

from orchestrator.sandbox import labels


@functools.cache
def api():
    return docker.from_env().api


def objects_of(pid):
    """Every container, volume and image that the process owns."""
    ours = {"label": labels.OWNER}
    found = (
        api().containers(all=True, filters=ours)
        + (api().volumes(filters=ours)["Volumes"] or [])
        + api().images(filters=ours)
    )
    return [one for one in found if one["Labels"][labels.OWNER].split(":")[1] == str(pid)]


def running(pid, role):
    return [
        one["Id"] for one in objects_of(pid) if one["Labels"][labels.KIND] == role and one.get("State") == "running"
    ]


async def until(condition, seconds=600):
    async with asyncio.timeout(seconds):
        while not (value := condition()):
            await asyncio.sleep(0.05)
    return value


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


async def start(*arguments, **options):
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    return await asyncio.create_subprocess_exec(
        sys.executable, "-m", "orchestrator", *map(str, arguments), **pipes, **options
    )


async def outcome(process):
    out, err = await process.communicate()
    return Ran(process.returncode, out.decode(), err.decode())


async def orchestrate(*arguments, **options):
    return await outcome(await start(*arguments, **options))


def all_bytes(folder):
    """The content of every file under a folder, unpacked."""
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                yield from map(archive.read, archive.namelist())
        yield gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
