"""Compose apps on the real engine, graded by probes."""

import json
import os

import pytest

from orchestrator.authoring.rig import rigged
from orchestrator.sandbox import labels
from orchestrator.tree.entries import Changes
from tests.support.tasks import BROKEN, PAGE, SOLVED, verdicts, write_task
from tests.support.watching import api, objects_of

COMPOSE = """services:
  web:
    build: .
    ports: ["3000:8000"]
    volumes: [./site:/site, notes:/notes]
    depends_on: {setup: {condition: service_completed_successfully}}
    healthcheck: {test: "curl -fs web:8000"}
  setup: {image: orchestrate/web, command: "sh -c 'echo $$WORD >>/notes/log'", env_file: .env, volumes: [notes:/notes]}
volumes: {notes: }
"""
DOCKERFILE = """FROM orchestrate/web
RUN ls /sys/class/net >/built-with
CMD ["python3", "-u", "-m", "http.server", "8000", "-d", "/site"]
"""


@pytest.fixture
def task(tmp_path):
    files = {
        "app/docker-compose.yml": COMPOSE,
        "app/Dockerfile": DOCKERFILE,
        "app/.env": "WORD=hello",
        "app/site/index.html": PAGE,
    }
    return write_task(tmp_path / "task", files, app={"start": "docker compose up"})


def left_over():
    return [one for one in objects_of(os.getpid()) if one["Labels"][labels.KIND] in ("compose", "holder")]


async def test_agent_works_its_app_through_compose_and_nothing_is_left(trial):
    finished = await trial("""exec 2>&1
sed -i 's/total += 1/total += 2/' site/index.html
docker compose up -d --build >/dev/null && curl -s localhost:3000 | grep -o 'total += 2'
docker-compose ps | tr -s ' '
echo piped | docker compose exec -T web sh -c 'cat - /notes/log /built-with; ls /sys/class/net; grep CapEff /proc/1/status; stat -c %u /site; exit 7'; echo status $?
docker compose logs --tail 1 web | grep -c 'web | '
docker run alpine | head -1
cp docker-compose.yml /tmp/kept; echo 'services: {a: {image: node, privileged: true}}' >docker-compose.yml
docker compose up; cp /tmp/kept docker-compose.yml""")
    assert (finished.bundle / "agent" / "stdout.log").read_text().splitlines() == [
        "total += 2",
        "SERVICE STATUS PORTS",
        "setup exited with status 0 ",
        "web running (healthy) localhost:3000->8000",
        *("piped", "hello", "lo", "lo", "CapEff:\t00000000000004eb", "1000", "status 7", "1"),
        "There is no Docker engine here, only these parts of Compose:",
        "Error: docker-compose.yml: services.a.privileged: privileged mode is refused. Remove it",
    ]
    assert verdicts(finished) == SOLVED and left_over() == []


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("sed -i 's|./site:|/etc:|' docker-compose.yml", "a path of the host"),
        ("echo 'RUN echo no space left on device; false' >>Dockerfile", "the image of web fails"),
        ("""echo 'CMD ["nowhere"]' >>Dockerfile""", "web cannot be started"),
        ("echo 'ENV ALONE' >>Dockerfile", "the Dockerfile of web is wrong"),
        ("sed -i 's|FROM .*|FROM node:-alpine|' Dockerfile", "not the name of an image"),
        ("echo 'USER nobody-here' >>Dockerfile", "web cannot be started"),
        ("sed -i 's/echo/false/' docker-compose.yml", "setup exited with status 1"),
        ("echo 'CMD head -c 300m /dev/zero >/notes/big; sleep 999' >>Dockerfile", "write more than 100 MB"),
    ],
)
async def test_app_that_is_refused_or_does_not_work_is_scored(trial, command, words):
    finished = await trial(command, limits={"disk": 100})
    assert verdicts(finished) == BROKEN and words in finished.result.criteria[0].reason
    assert left_over() == []


@pytest.mark.thorough
@pytest.mark.parametrize(
    "command",
    ["echo 'secrets: {a: {file: a}}' >>docker-compose.yml", "sed -i 's|FROM .*|FROM someone/else|' Dockerfile"],
)
async def test_what_we_lack_is_our_error_and_earns_no_other_try(trial, command):
    result = (await trial(command, tries=3)).result
    assert (result.status, result.cause, result.tries, result.score) == ("error", "engine", 1, None)
    assert "no fault of its own" in result.message


@pytest.mark.thorough
async def test_services_share_the_trials_limits(worker, task):

    async with rigged(str(task), worker) as rig, rig.app(Changes()).built() as app, app.fresh() as running:
        configs = [api().inspect_container(one.name)["HostConfig"] for one in running.stack.containers.values()]
    assert [sum(one[key] for one in configs) for key in ("Memory", "NanoCpus", "PidsLimit")] == [4096 << 20, 2e9, 1024]
    assert {(one["Privileged"], one["NetworkMode"].partition(":")[0], one["Binds"]) for one in configs} == {
        (False, "container", None)
    }


@pytest.mark.thorough
async def test_any_track_can_install_packages_before_its_build(trial, tmp_path):
    app = {"install": "npm install --no-save is-number@7.0.0", "build": "node -e 'require(\"is-number\")'"}
    task = write_task(tmp_path / "plain", network="packages", app=app)
    finished = await trial("sed -i 's/+= 1/+= 2/' index.html; curl -s https://pypi.org/simple/orchestrate/", task=task)
    assert verdicts(finished) == SOLVED
    fetched = {
        name: [json.loads(line) for line in (finished.bundle / name).read_text().splitlines()]
        for name in ("packages.jsonl", "agent/packages.jsonl")
    }
    assert [one["status"] for one in fetched["agent/packages.jsonl"]] == [403]
    assert any(one["url"].endswith("is-number-7.0.0.tgz") for one in fetched["packages.jsonl"])
