import pytest

from orchestrator.sandbox.dockerfile import Dockerfile, qualified

TEXT = """\ufeffARG BASE=node:22\r
# FROM commented\r
from --platform=linux/amd64 ${BASE} \\\r
  as build\r
RUN echo \\\r
FROM inside-a-command\r
FROM build\r
FROM orchestrate/web\r
"""


def test_bases_are_found_and_every_stage_gets_our_label():
    dockerfile = Dockerfile(TEXT.encode())
    assert dockerfile.bases == ["node:22", "orchestrate/web"]
    rewritten = dockerfile.rewritten({"orchestrate/web": "orchestrate/web:abc"})
    assert rewritten.count("\nLABEL orchestrate.kind=cache") == 3
    assert "FROM --platform=linux/amd64 node:22 AS build\n" in rewritten
    assert "FROM orchestrate/web:abc\n" in rewritten


@pytest.mark.parametrize(
    ("name", "full"),
    [("node:22", "docker.io/library/node:22"), ("a/b", "docker.io/a/b"), ("localhost:5000/a", "localhost:5000/a")],
)
def test_short_name_is_pulled_in_full_so_that_podman_never_asks(name, full):
    assert qualified(name) == full
