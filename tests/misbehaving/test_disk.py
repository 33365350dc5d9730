"""What a sandbox may write, with no trial around it."""

import contextlib

import pytest
from docker.errors import APIError

from orchestrator.capped import CappedLog
from orchestrator.sandbox.container import Resources, Sandbox, Unfit
from orchestrator.sandbox.tunnel import TunnelClosed
from orchestrator.tree.folders import Files

DOCKERFILE = b"FROM orchestrate/web\nRUN mkdir -m 777 /data\nVOLUME /data\n"
# In steps, since what other tests delete at the same moment can hide one.
FILL = "for n in 0 1 2 3 4 5 6 7 8 9; do head -c 12M /dev/zero; sleep 0.2; done"


def nested(length, then="true"):
    """Runs a command in a folder whose path is that much longer."""
    return f"python3 -c \"import os\nfor _ in range({length // 10}): os.mkdir('d' * 9); os.chdir('d' * 9)\nos.system('{then}')\""


@pytest.fixture
async def sandbox(worker):
    containers = await worker.containers()
    context = Files({"Dockerfile": worker.blobs.add(DOCKERFILE)}, worker.blobs)
    image = await containers.images.for_sandbox(await containers.images.build("task", context, "task"), "/app")
    async with Sandbox.open(containers.engine, image, Resources(128, 1, 64, 10), "test") as sandbox:
        yield sandbox


async def output_of(sandbox, script):
    log = CappedLog(1000)
    assert await sandbox.run(["sh", "-c", script], log, cwd="/app") == 0, log.text()
    return log.text().split()


# Each writes a bounded amount and then waits, so a guard that fails does no harm.
WRITERS = {
    "a volume": f"{FILL} > /data/fill",
    "the work folder": f"{FILL} > fill",
    "its home": f"{FILL} > ~/fill",
    "empty files": "seq 20000 | xargs touch",
    "tiny files": "head -c 20000 /dev/zero | split -a 6 -b 1",
    "a deleted file": f"exec 3> fill; rm fill; {FILL} >&3",
    "a locked folder": f"mkdir -m 300 /data/locked; {FILL} > /data/locked/fill",
    "a deep folder": "cd /data; " + nested(6000, f"{FILL} > fill"),
    "a sparse file": "truncate -s 1G fill",
    "a relay with no files": f"prlimit --pid 1 --nofile=0; {FILL} > /data/fill",
}


@pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)
@pytest.mark.sampled(5)
async def test_sandbox_is_ended_wherever_it_fills_the_disk(sandbox, writer):
    with pytest.raises(TunnelClosed):
        await output_of(sandbox, f"{writer}; sleep 120")
    assert await sandbox.cause_of_death() == "limit"


async def test_space_cannot_be_taken_faster_than_it_is_written(sandbox):
    script = """for how in '' --keep-size; do touch a; fallocate $how -l 2M a 2>/dev/null; stat -c %b a; done
    python3 -c "
import ctypes, errno, fcntl, os, struct
file = os.open('a', os.O_RDWR)
try: fcntl.ioctl(file, 0x4030582A, struct.pack('hhqq24x', 0, 0, 0, 2 << 20))
except OSError: pass
print(os.fstat(file).st_blocks)
ctypes.CDLL(None, use_errno=True).syscall(425, 0, 0)
print(errno.errorcode[ctypes.get_errno()])
os.posix_fallocate(file, 0, 8192)
print(os.fstat(file).st_size)"
    """
    assert await output_of(sandbox, script) == ["0", "0", "0", "ENOSYS", "8192"]


@pytest.mark.thorough
async def test_sandbox_that_writes_much_and_keeps_little_is_left_alone(sandbox):
    script = """mkdir -m 0 locked; head -c 4M /dev/zero > /data/kept
    for n in $(seq 20); do ln /data/kept /data/$n; ln -s /usr $n; head -c 3M /dev/zero > passing; sleep 0.2; rm passing; done"""
    await output_of(sandbox, script)
    assert await sandbox.is_at_rest()
    assert await output_of(sandbox, "stat -c %a locked") == ["0"]


# An image layer spells a deletion as a file named .wh.NAME, and the engine keeps layers under a long path of its own.
UNFIT = {
    "a deletion": ("touch z .wh.z", "stands for a deletion"),
    "one in a locked folder": ("mkdir shut; touch shut/z shut/.wh.z; chmod 0 shut", "stands for a deletion"),
    "a path near the longest": (nested(4050, "touch f"), "a path of more than"),
    "a path past the longest": (nested(6000, "touch f"), "a path of more than"),
}


@pytest.mark.thorough
@pytest.mark.parametrize(("script", "reason"), UNFIT.values(), ids=UNFIT)
async def test_name_that_no_image_can_hold_is_not_the_engine_s_fault(worker, monkeypatch, sandbox, script, reason):
    await output_of(sandbox, script)
    engine = (await worker.containers()).engine
    # Docker's overlay2 leaves such a name out, and the rest of the image works.
    with contextlib.suppress(Unfit):
        async with sandbox.committed() as image, Sandbox.open(engine, image, Resources(128, 1, 64, 10), "test") as new:
            assert await output_of(new, "ls")

    def refuse(*_, **__):
        raise APIError("the layer cannot be applied")

    monkeypatch.setattr(engine.api, "commit", refuse)
    with pytest.raises(Unfit, match=reason):
        async with sandbox.committed():
            pass
