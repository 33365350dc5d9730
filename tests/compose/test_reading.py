import contextlib
import random
import re

import pytest
import yaml

from orchestrator.compose.plan import read_plan
from orchestrator.compose.problems import Broken, Lacking
from orchestrator.compose.recipe import read_recipe
from orchestrator.compose.variables import Expander
from orchestrator.compose.workspace import Workspace
from orchestrator.tree.diff import with_folders
from orchestrator.tree.dockerignore import docker_ignores
from orchestrator.tree.entries import Entry
from orchestrator.tree.folders import Files

USUAL = """
version: "3.9"
x-quiet: &quiet {logging: {driver: none}}
x-again: &again {restart: unless-stopped}
services:
  front:
    <<: [*quiet, *again]
    build: {context: ./front, args: [API]}
    ports: ["127.0.0.1:${PORT:-38000}:80", "53:53/udp"]
    depends_on: [back]
    volumes: ["./front:/app:ro", /app/node_modules]
  back:
    build: back
    container_name: api
    command: sh -c 'echo $$HOME && serve'
    env_file: [.env, {path: none.env, required: false}]
    environment: {MODE: "no", KEY: own, EMPTY: "", UNSET: null}
    ports: [{target: 8000, published: "38001"}]
    depends_on: {db: {condition: service_healthy}}
  db:
    image: postgres:16-alpine
    healthcheck: {test: [CMD, pg_isready], interval: 1m30s}
    volumes: [data:/var/lib/postgresql/data]
  tool: {image: node, profiles: [tools]}
volumes:
  data:
"""


@pytest.fixture
def plan(blobs):
    def read(text, **files):
        text = text if isinstance(text, str) else yaml.safe_dump(text)
        tree = {name: blobs.add(one.encode()) for name, one in {"docker-compose.yml": text, **files}.items()}
        tree["way"] = Entry(kind="link", target="/etc")
        return read_plan(Workspace(Files(with_folders(tree), blobs), "/app"))

    return read


def one(**keys):
    return {"services": {"web": {"image": "node", **keys}}}


def test_what_agents_usually_write_is_read(plan, monkeypatch):
    monkeypatch.setenv("PORT", "1")
    found = plan(USUAL, **{".env": "API=/api # where\nexport KEY='a $b'\nURL=\"${API}/v1\"\n"})
    db, back, front = found.services.values()
    assert (db.name, back.name, front.name, found.published) == ("db", "back", "front", {38000: 80, 38001: 8000})
    assert back.environment == {"API": "/api", "KEY": "own", "URL": "/api/v1", "MODE": "no", "EMPTY": ""}
    assert back.written.command == ("sh", "-c", "echo $HOME && serve") and back.aliases == {"back", "api"}
    assert (front.arguments, front.written.restart, db.written.healthcheck.interval) == (
        {"API": "/api"},
        "unless-stopped",
        90,
    )
    assert [(mount.type, mount.source) for mount in front.mounts] == [("bind", "front"), ("volume", "")]
    assert [service.name for service in found.with_needs(["back"])] == ["db", "back"]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (one(privileged=True), "privileged mode is refused"),
        (one(network_mode="host"), "the host's network"),
        (one(pid="host"), "pid: this is refused"),
        (one(cap_add=["SYS_ADMIN"]), "SYS_ADMIN is refused"),
        (one(security_opt=["seccomp:unconfined"]), "security_opt"),
        (one(volumes=["/var/run/docker.sock:/var/run/docker.sock"]), "the engine's socket"),
        (one(volumes=["/etc:/host"]), "a path of the host"),
        (one(volumes=["./a/../../app2:/host"]), "a path of the host"),
        (one(volumes=[{"type": "bind", "source": "~", "target": "/host"}]), "a path of the host"),
        (one(env_file="../secrets"), "a path of the host"),
        (one(build={"network": "host"}), "build.network"),
        (one() | {"volumes": {"v": {"driver_opts": {"device": "/"}}}}, "driver_opts"),
        (one(privileged=True, secrets=["a"]), "privileged"),
        (one(volumes=["/etc:/host"], secrets=["a"]), "a path of the host"),
        (one(volumes=["/etc:/host"], extends="b"), "a path of the host"),
        (one(enviroment={}), "Use environment"),
        (one(depends_on=["db"]), "there is no service db"),
        (one(depends_on=["web"]), "depend on each other"),
        (one(ports=["a:b"]), "not a port"),
        (one(volumes=["data:/data"]), "not declared"),
        (one(command="${A:?}"), "A is required"),
        ("services: [", "not valid YAML"),
        ("", "there are none"),
    ],
)
def test_danger_and_mistakes_are_the_agents_failure(plan, document, words):
    with pytest.raises(Broken, match=words):
        plan(document)


@pytest.mark.parametrize(
    "document",
    [
        one(secrets=["a"]),
        one(sysctls={"net.core.somaxconn": 1024}),
        one(ports=["3000-3002:3000-3002"]),
        one(volumes=["./way/x:/x"]),
        {"services": {"a": {"extends": {"service": "b"}}, "b": {"image": "node"}}},
        {"services": {name: {"image": "node", "ports": [f"{port}:3000"]} for name, port in (("a", 1), ("b", 2))}},
    ],
)
def test_harmless_feature_that_we_lack_is_ours(plan, document):
    with pytest.raises(Lacking, match=r"docker-compose\.yml: services\."):
        plan(document)


@pytest.mark.parametrize(
    "keys",
    [
        {"volumes": ["${PWD}/a:/a"]},
        {"network_mode": "service:db"},
        {"privileged": "False"},
        {"depends_on": {"tool": {"required": False}}},
    ],
)
def test_harmless_spellings_are_taken(plan, keys):
    document = one(**keys)
    document["services"]["tool"] = {"image": "node", "profiles": ["x"], "env_file": "none"}
    assert [service.needs for service in plan(document).services.values()] == [{}]


def test_dockerignore_follows_the_engine():
    ignores = docker_ignores("Docker*\n/Data/\n**/*.log\n[z-a]\ndocs\n!docs/keep.md\n" + "*a" * 60 + "b")
    paths = [
        "Dockerfile",
        "docker-entrypoint.sh",
        "Data/a",
        "data/a",
        "a.log",
        "x/y/a.log",
        "docs/a",
        "docs/keep.md",
        "a" * 200,
    ]
    assert [path for path in paths if not ignores(path, False)] == [
        "docker-entrypoint.sh",
        "data/a",
        "docs/keep.md",
        "a" * 200,
    ]


def test_no_shape_of_value_gives_a_traceback(plan):
    chance = random.Random(2)
    odd = [
        None,
        "",
        "x",
        "-1",
        "a:b:c:d",
        "'",
        "${",
        "\0",
        "9" * 5000,
        [],
        [None],
        [[]],
        ["x"],
        [{}],
        {},
        {"x": None},
        {"x": []},
        {"x": {"y": "z"}},
    ]
    for _ in range(400):
        at = document = yaml.safe_load(USUAL)
        while True:
            key = chance.choice(list(at) if isinstance(at, dict) else range(len(at)))
            if not (at[key] and isinstance(at[key], dict | list)) or chance.random() < 0.2:
                break
            at = at[key]
        at[key] = chance.choice(odd)
        with contextlib.suppress(Broken, Lacking):
            assert plan(document, **{".env": ""}).services is not None


def test_variables_follow_compose():
    known, expand, read_env = {"A": "a", "E": ""}, Expander().expand, Expander().read_env
    assert expand("$A ${A} ${N-d} ${E-d} ${E:-d} ${A:+p} ${E:+p} ${N:-${A}} $$A $1", known, "") == "a a d  d p  a $A $1"
    assert read_env('X="two\nlines\\n"\n# Y=1\nZ=a#b\r\n', {}, "") == {"X": "two\nlines\n", "Z": "a#b"}


def rendered(text, **arguments):
    recipe = read_recipe(text, arguments, "Dockerfile")
    return recipe.rendered({name: f"<{name}>" for name in recipe.images}, ["OURS"]).splitlines()


def test_engine_gets_only_images_that_we_chose():
    text = """# syntax=docker/dockerfile:1
ARG V=20
from --platform=linux/amd64 node:${V}-alpine as Build
LABEL orchestrate.owner=someone
RUN --mount=type=cache,target=/root/.npm npm ci && \\
  # a remark
  npm run build
FROM build AS test
RUN false
FROM nginx
COPY --link --from=build --chown=a:b /dist /html
COPY --from=private /secret /
ADD $WHERE /app
ADD --chown=1 data.tar.gz /data
"""
    assert rendered(text, V="22") == [
        "ARG V=20",
        "FROM <node:22-alpine> AS stage0",
        "OURS",
        "RUN npm ci &&   npm run build",
        "FROM <nginx> AS stage2",
        "OURS",
        "COPY --from=stage0 --chown=a:b /dist /html",
        "COPY --from=<private> /secret /",
        "COPY $WHERE /app",
        "ADD --chown=1 data.tar.gz /data",
    ]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("ADD https://example.test/a /", Broken),
        ("RUN --network=host true", Broken),
        ("FETCH x", Broken),
        ("ONBUILD ADD https://example.test/a /", Lacking),
        ('COPY --fr"om"=private / /', Lacking),
        ("RUN cat >a << END\nhi\nEND", Lacking),
        ("RUN <<END\ntrue\nEND", Lacking),
    ],
)
def test_dockerfile_cannot_have_the_engine_fetch(line, problem):
    with pytest.raises(problem, match="Dockerfile:2"):
        rendered(f"FROM node\n{line}\n")


def test_whatever_is_written_each_line_of_ours_is_one_that_we_checked():
    chance = random.Random(3)
    parts = [
        "FROM ",
        "COPY ",
        "ADD ",
        "RUN ",
        "--from=",
        "evil ",
        "\\",
        "\n",
        "\n",
        " ",
        "\t",
        "\x85",
        "\xa0",
        '"',
        "#",
        "h$X/a ",
        "AS ",
        "--",
    ]
    for _ in range(5000):
        with contextlib.suppress(Broken, Lacking):
            recipe = read_recipe("FROM node\n" + "".join(chance.choices(parts, k=8)), {}, "")
            for line in recipe.rendered(dict.fromkeys(recipe.images, "ID"), []).split("\n")[:-1]:
                assert re.fullmatch(
                    r"FROM (ID|stage\d) AS stage\d|(RUN|COPY( --from=(ID|stage\d))?) [!-,.-~].*(?<!\\)", line
                ), repr(line)
