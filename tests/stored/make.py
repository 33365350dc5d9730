"""Makes a new set of samples with the real product: `python -m tests.stored.make tests/stored/v2`.

The folder must hold `written/`, the files that a user would write. What the product makes of them goes in
`made.tar.gz`, where git can neither change nor drop a file. A set that has been released is never made again.
"""

import asyncio
import json
import os
import shutil
import sys
import tarfile
from pathlib import Path

from tests.support.watching import orchestrate
from tests.support.wires import WireProvider

# Bundles record where their inputs were, so this is the same on every machine.
HOME = Path("/tmp/samples")
FIXER = ("--harness", "./fixer", "--model", "openai:small")


async def make(provider):
    environment = {name: os.environ[name] for name in ("PATH", "HOME", "DOCKER_HOST") if name in os.environ}
    environment |= provider.environment

    async def run(*words, status=0):
        ran = await orchestrate(*words, "--json", cwd=HOME / "written", env=environment)
        assert ran.code == status, f"{words}: {ran.out}{ran.err}"
        return ran.json

    async def keep(name, *words, status=0):
        made = await run(*words, "--out", "../runs", status=status)
        return Path(made["bundle"]).rename(HOME / "runs" / name)

    await run("batch", "job.yaml", "--out", "../batch")
    await run("keygen", "../lab.pem")
    ruling = ("--ruling", "fail", "--reason", "The total is hard to see.", "--reviewer", "sample")
    await run("review", "../batch", "counter+fixer+1", "adds-two", *ruling)
    await run("sign", "../batch", "--key", "../lab.pem")
    (HOME / "lab.pem").unlink()
    await run("export", "../batch", "--out", "../export.zip")
    await run("export", "../batch", "--public", "--out", "../public.zip")
    (HOME / "report.json").write_text(json.dumps(await run("report", "../batch"), indent=1) + "\n")

    await keep("probes", "grade", "--task", "./counter", "--sample", "three", "--verifier", "./quick")
    await keep("judges", "run", "--task", "./counter", "--harness", "builtin", "--judge", "rehearsal")
    vista = await keep("vista", "grade", "--task", "./form", "--sample", "dead-button")
    await keep("vista-published", "regrade", vista, "--verifier", "vista-published")
    await keep("canvas", "run", "--task", "./badge", "--harness", "builtin", "--verifier", "./no-models")
    await run("pattern", "build", "pages", "--selectors", "selectors.yaml", "--out", "../built")
    biased = ("--harness", "single-shot", "--model", "rehearsal:biased")
    await keep("pattern", "run", "--task", "../built/pattern-bars", *biased)
    # The bundle has the task.
    (HOME / "built" / "build.json").rename(HOME / "build.json")
    shutil.rmtree(HOME / "built")

    provider.answer = lambda asked: 401
    failed = await keep("error", "run", "--task", "./answer", *FIXER, status=1)
    provider.answer = lambda asked: "Done."
    await run("run", "--resume", shutil.copytree(failed, HOME / "runs" / "resumed"))


def unowned(member):
    member.uid, member.gid, member.uname, member.gname, member.mtime = 0, 0, "", "", int(member.mtime)
    return member


async def main(folder):
    shutil.copytree(folder / "written", HOME / "written")
    try:
        async with WireProvider(lambda asked: "Done.").serving() as provider:
            await make(provider)
        with tarfile.open(folder / "made.tar.gz", "w:gz") as archive:
            for path in sorted(set(HOME.iterdir()) - {HOME / "written"}):
                archive.add(path, path.name, filter=unowned)
    finally:
        shutil.rmtree(HOME)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
