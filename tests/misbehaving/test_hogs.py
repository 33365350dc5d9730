"""Processes, memory, disk and output without end: in the agent's stage, in the build, and in the running app."""

import pytest

from tests.support.tasks import BROKEN, DOCKERFILE, FIX, SOLVED, verdicts, write, write_task

pytestmark = pytest.mark.thorough

FILES = {
    "Dockerfile": f"{DOCKERFILE}RUN mkdir -m 777 /data\nVOLUME /data\n",
    "app/build.sh": "true",
    "app/start.sh": "exec python3 -m http.server 3000",
}
# It writes a few times its limit of 40 MB and then waits, so a guard that fails does no harm.
WRITER = "head -c 200M /dev/zero > /data/fill; sleep 120"
# It forks for as long as it can, and every process spins.
FORKS = """python3 -c "
import os
while True:
    try: os.fork()
    except OSError: pass
" """
STARVE = "for thread in $(ls /proc/1/task); do chrt -i -p 0 $thread; done"


@pytest.fixture(autouse=True)
def scripted_task(task):
    write_task(task, FILES, app={"build": "sh build.sh", "start": "sh start.sh"})


@pytest.fixture
def submit(beside, tmp_path):
    async def run(name, script, **limits):
        return await beside(FIX, limits, files=(str(write(tmp_path / "edit", {name: script}) / name),))

    return run


async def test_caps_hold_for_a_process_that_asks_for_a_little_more(beside):
    command = """python3 -c "bytearray(b'x') * (200 << 20)"; echo $?
    head -c 100M /dev/zero > /dev/shm/fill; stat -c %s /dev/shm/fill; rm /dev/shm/fill
    exec python3 -c "
import os, time
for count in range(100):
    try: os.fork() or (time.sleep(60), os._exit(0))
    except OSError: break
print(count)"
    """
    status, shared, forks = map(int, ((await beside(command)).bundle / "agent/stdout.log").read_text().split())
    assert (status, shared) == (137, 64 << 20)
    assert 30 < forks < 64


async def test_agent_that_fills_a_volume_is_stopped_and_graded(beside):
    finished = await beside(f"{FIX}; {WRITER}")
    assert (verdicts(finished), finished.result.stopped) == (SOLVED, "limit")


HOGS = {
    "forks": FORKS,
    "forks and starves the relay": f"{STARVE}; {FORKS}",
    "memory in many processes": "while :; do tail /dev/zero & sleep 0.1; done",
    "memory that outlives it": 'while python3 -c "import ctypes as c; l = c.CDLL(None); l.shmat.restype = c.c_void_p; c.memset(l.shmat(l.shmget(0, 4 << 20, 0o600), 0, 0), 1, 4 << 20)"; do :; done; head -c 64M /dev/zero > /dev/shm/fill',
    "errors": "yes >&2",
    "connections": """python3 -c "
import socket
held = []
while True:
    try: held.append(socket.socket(socket.AF_UNIX)); held[-1].connect(chr(0) + 'orchestrate-app'); held = held[-900:]
    except OSError: pass
" """,
}


@pytest.mark.parametrize("hog", HOGS.values(), ids=HOGS)
async def test_what_a_hog_left_is_graded(beside, hog):
    assert verdicts(await beside(f"{FIX}; {hog}", {"agent_seconds": 8, "output": 40})) == SOLVED


BUILDS = {
    "disk": WRITER,
    "a sparse file": "truncate -s 1G /tmp/fill",
    "forks": FORKS,
    "forks and starves the relay": f"{STARVE}; {FORKS}",
    "memory": "exec tail /dev/zero",
    "output": "yes",
}


@pytest.mark.parametrize("script", BUILDS.values(), ids=BUILDS)
async def test_build_that_passes_a_limit_fails(submit, script):
    finished = await submit("build.sh", script, build_seconds=10)
    assert verdicts(finished) == BROKEN
    assert "does not build" in finished.result.criteria[0].reason


APPS = {
    "disk": WRITER,
    "forks and starves the relay": f"{STARVE}; {FORKS}",
    "memory": "exec tail /dev/zero",
}


@pytest.mark.parametrize("script", APPS.values(), ids=APPS)
async def test_app_that_passes_a_limit_as_it_starts_fails(submit, script):
    assert verdicts(await submit("start.sh", script, start_seconds=10)) == BROKEN


@pytest.mark.parametrize("script", APPS.values(), ids=APPS)
async def test_app_that_passes_a_limit_when_its_page_is_asked_for_fails(submit, script):
    server = f"""cat > /tmp/hog <<'END'\n{script}\nEND
exec node -e "require('http').createServer(() => require('child_process').exec('sh /tmp/hog')).listen(3000)" """
    assert verdicts(await submit("start.sh", server)) == BROKEN
