"""An agent writes the Compose file, its env files and its Dockerfiles. Any mistake in them is scored."""

import json
import re

import pytest
import yaml

from orchestrator.bundle.records import Verdict
from orchestrator.compose.plan import read_plan
from orchestrator.compose.problems import Broken, Lacking
from orchestrator.compose.recipe import read_recipe
from orchestrator.compose.workspace import Workspace
from orchestrator.formats import digest
from orchestrator.tree.diff import with_folders
from orchestrator.tree.folders import Files
from tests.compose.test_reading import USUAL
from tests.fuzz.mutating import ODD, SIGNS, damaged, rounds, spoilt

ENV = "# Réglages\nAPI=/api # where\nexport KEY='a $b'\nURL=\"${API:-/}/v1\\n\"\nPORT=38000\n"
DOCKERFILE = """ARG V=20
FROM --platform=linux/amd64 node:${V}-slim AS build
RUN --mount=type=cache,target=/root/.npm npm ci && \\
  npm run build # café
FROM nginx
COPY --from=build --chown=1:1 /dist /html
ADD data.tar.gz /data
CMD ["nginx"]
"""
VALUES = [*ODD, "${", "${A:?}", "$$", "a:b:c:d", "'", "1h" * 200, "9" * 400 + "s", "9-999999", "./" + "a/" * 3000]
MORE = {"retries": 3, "timeout": "1s", "start_period": "0"}


def files_in(blobs, files):
    return Workspace(Files(with_folders({name: blobs.add(one) for name, one in files.items()}), blobs), "/app")


def planned(blobs, compose, env):
    plan = read_plan(files_in(blobs, {"compose.yaml": compose, ".env": env}))
    for service in plan.services.values():
        # What starting a service works out.
        health = service.written.healthcheck
        assert health.start_period + health.retries * health.interval >= 0
        json.dumps([dict(service.environment), dict(service.arguments)], ensure_ascii=False).encode()
        assert digest(service.written.model_dump(mode="json")) and "\0" not in "".join(service.environment.values())
    return plan.services


def is_refused(read, *given):
    """With a reason that a verdict can hold. Lacking would leave the trial with no score, and so is not caught."""
    try:
        read(*given)
    except Broken as error:
        verdict = Verdict(criterion="a", submission="", verdict="fail", value=0, reason=str(error))
        assert len(verdict.model_dump_json()) < 15_000
        return True
    return False


def test_spoilt_compose_file_is_read_or_is_the_agents_failure(blobs):
    document, outcomes = yaml.safe_load(USUAL), set()
    document["services"]["db"]["healthcheck"] |= MORE
    document["services"]["db"] |= {"deploy": {"replicas": 1}, "volumes": [{"type": "tmpfs", "target": "/run"}]}
    for dice in rounds(120):
        try:
            outcomes.add(is_refused(planned, blobs, json.dumps(spoilt(document, dice, VALUES)).encode(), ENV.encode()))
        except Lacking as lack:
            # Docker would run these.
            assert re.search("a service runs once|listens on [0-9]+ too", str(lack))
    assert outcomes == {True, False}


def test_damaged_compose_or_env_file_is_read_or_is_the_agents_failure(blobs):
    signs = [*SIGNS, b"&a ", b"*a ", b"!!binary ", b"<<: ", b"? ", b"- ", b"\n---\n", b"%", b"${", b"\\U99999999"]
    outcomes = set()
    for dice in rounds(120):
        files = [USUAL.encode(), ENV.encode()]
        files[which] = damaged(files[which := dice.randrange(2)], dice, signs)
        outcomes.add(is_refused(planned, blobs, *files))
    assert outcomes == {True, False}


def rendered(blobs, dockerfile):
    recipe = read_recipe(files_in(blobs, {"Dockerfile": dockerfile}).text("Dockerfile"), {}, "Dockerfile")
    return recipe.rendered(dict.fromkeys(recipe.images, "ID"), [])


def test_damaged_dockerfile_never_has_the_engine_name_an_image_of_its_own(blobs):
    def check(dockerfile):
        for line in rendered(blobs, dockerfile).encode().decode().split("\n")[:-1]:
            assert not line.endswith("\\") and re.match(
                r"FROM (ID|stage\d|scratch) AS stage\d$|(ARG|CMD) |ADD [\w.][\w./*-]*[ \t]+[\w./-]+$"
                r"|(RUN|COPY( --from=(ID|stage\d))?( --chown=\S*)?) [^-]",
                line,
            ), line

    for dice in rounds(500):
        try:
            is_refused(check, damaged(DOCKERFILE.encode(), dice, [*SIGNS, b"--from=x ", b"\\\n", b"FROM ", b"${V"]))
        except Lacking as lack:
            # Spellings of a flag that Docker may take, and we cannot vouch for.
            assert re.search("cannot be read here|RUN --mount", str(lack))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_way_of_saving_changes_nothing(blobs, encoding, end):
    compose, env, dockerfile = (one.replace("\n", end).encode(encoding) for one in (USUAL, ENV, DOCKERFILE))
    assert planned(blobs, compose, env) == planned(blobs, USUAL.encode(), ENV.encode())
    assert rendered(blobs, dockerfile) == rendered(blobs, DOCKERFILE.encode())


def test_paths_may_have_accents_and_spaces(blobs):
    compose = (
        b"services: {a: {image: node, env_file: 'mes r\xc3\xa9glages.env', volumes: ['./mon \xc3\xa9t\xc3\xa9:/a b']}}"
    )
    [service] = read_plan(files_in(blobs, {"compose.yaml": compose, "mes réglages.env": b"A=1"})).services.values()
    assert (service.environment, service.mounts[0].source, service.mounts[0].target) == ({"A": "1"}, "mon été", "/a b")


@pytest.mark.parametrize(
    "keys",
    [
        {"healthcheck": {"retries": 10**400}},
        {"volumes": [{"type": "volum", "target": "/a"}]},
        {"deploy": {"replicas": "many"}},
        {"ports": ["1-9999999:80"]},
        {"\ud800": 1},
        {"x" * 900: "y" * 50_000, "ports": ["z" * 50_000]},
    ],
    ids=["endless retries", "misspelt type", "replicas", "range", "half a character", "long words"],
)
def test_mistake_is_scored_and_not_taken_for_something_that_we_lack(blobs, keys):
    assert is_refused(planned, blobs, json.dumps({"services": {"web": {"image": "node", **keys}}}).encode(), b"")


@pytest.mark.parametrize("line", ["RUN --mont=a true", "COPY --form=a / /"])
def test_misspelt_flag_is_scored(blobs, line):
    assert is_refused(rendered, blobs, f"FROM node\n{line}".encode())


def test_empty_key_asks_for_nothing_that_we_lack(blobs):
    assert list(planned(blobs, b"services: {web: {image: node, secrets: []}}\nconfigs:", b"")) == ["web"]
