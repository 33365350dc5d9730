import shutil
import tarfile
from pathlib import Path

import pytest

V1 = Path(__file__).parent / "v1"


@pytest.fixture(scope="session")
def v1(tmp_path_factory):
    """`written/`, beside what the first release made of it. A test changes only copies."""
    folder = tmp_path_factory.mktemp("v1")
    with tarfile.open(V1 / "made.tar.gz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
    shutil.copytree(V1 / "written", folder / "written")
    return folder


def key_of(samples):
    return "--key", samples / "lab.pub.pem"
