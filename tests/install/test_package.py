"""What the wheel and the source archive hold."""

import json
import os
import sys
import tarfile
import zipfile

import pytest

from tests.install.installs import DIGESTS, ROOT, call, tracked

DATA = ("harnesses", "images", "tasks", "verifiers")


def modes(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {one.filename: one.external_attr >> 16 & 0o777 for one in archive.infolist()}


def test_wheel_holds_the_code_and_all_data_with_their_modes_and_nothing_else(source, wheel):
    wanted = {
        name if name.startswith("orchestrator/") else f"orchestrator/data/{name}": mode
        for name, mode in tracked(source).items()
        if name.partition("/")[0] in ("orchestrator", *DATA)
    }
    assert wanted["orchestrator/data/images/installer/carry"] == 0o755
    assert {name: mode for name, mode in modes(wheel).items() if ".dist-info/" not in name} == wanted


@pytest.mark.thorough
def test_source_archive_holds_nothing_stray_and_builds_the_same_wheel(source, wheel, tmp_path):
    call(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=source)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        held = {one.name.partition("/")[2]: one.mode for one in archive}
        archive.extractall(tmp_path / "unpacked", filter="data")
    wanted = {name: mode for name, mode in tracked(source).items() if name[0] != "." or name == ".gitignore"}
    assert held == wanted | {"PKG-INFO": 0o644}
    call(
        sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=next(tmp_path.glob("unpacked/*"))
    )
    assert (tmp_path / wheel.name).read_bytes() == wheel.read_bytes()


@pytest.mark.thorough
def test_everything_bundled_has_the_checkout_s_digest_after_pip_has_compiled_it(wheel, tmp_path):
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site := tmp_path / "site", wheel)
    assert list(site.glob("orchestrator/data/tasks/**/*.pyc"))
    installed, checkout = (
        json.loads(
            call(sys.executable, "-c", DIGESTS, tmp_path, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(at)})
        )
        for at in (site, ROOT)
    )
    assert (installed[0], checkout[0]) == (str(site / "orchestrator" / "data"), str(ROOT))
    assert {"task re-042", "harness codex", "images relay", "verifiers probes"} < set(installed[1])
    assert installed[1] == checkout[1]
