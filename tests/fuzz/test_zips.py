"""An export, damaged on its way or packed again by another program."""

import shutil
import zipfile

import pytest

from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.manifest import check_manifest, write_manifest
from orchestrator.collection import archive
from orchestrator.collection.archive import unzipped, write_zip
from orchestrator.errors import BadInput
from tests.fuzz.mutating import damaged, rounds
from tests.stored.samples import key_of

FILES = {"batch.json": b"{}" * 50, "trials/café 1/a.png": b"picture", "trials/café 1/b\\c": b""}


def contents(folder):
    return {one.relative_to(folder).as_posix(): one.read_bytes() for one in folder.rglob("*") if one.is_file()}


def with_a_field_spoilt(data, dice):
    """In one of the headers, where a chance byte would seldom land."""
    at = dice.choice([at for at in range(len(data)) if data.startswith(b"PK", at)]) + 2 * dice.randint(2, 22)
    field = dice.choice([b"\0\0", b"\1\0", b"\x0c\0", b"\xff\xff", b"\xff" * 4, dice.randbytes(2)])
    return data[:at] + field + data[at + len(field) :]


def test_damaged_zip_is_refused_or_gives_only_what_was_packed(tmp_path):
    write_zip(file := tmp_path / "a.zip", FILES.items())
    whole, outcomes = file.read_bytes(), set()
    for dice in rounds(150):
        file.write_bytes(dice.choice([damaged, with_a_field_spoilt])(whole, dice))
        (scratch := tmp_path / "scratch").mkdir()
        try:
            outcomes.add(set(contents(unzipped(file, scratch)).values()) <= set(FILES.values()))
        except BadInput as error:
            outcomes.add(str(error).partition(": ")[0])
        shutil.rmtree(scratch)
    assert outcomes == {True, str(file)} and list(tmp_path.iterdir()) == [file]


def test_damaged_export_verifies_only_with_its_own_ranks(v1, cli, tmp_path):
    whole, boards = (v1 / "export.zip").read_bytes(), cli("report", v1 / "export.zip", "--json").json["boards"]
    for dice in rounds(3):
        (tmp_path / "a.zip").write_bytes(dice.choice([damaged, with_a_field_spoilt])(whole, dice))
        if not cli("verify", "a.zip", *key_of(v1)).code:
            assert cli("report", "a.zip", "--json").json["boards"] == boards


class Unflagged(zipfile.ZipInfo):
    """As macOS writes a name: in UTF-8, without the flag that says so."""

    def _encodeFilenameFlags(self):
        return self.filename.encode(), self.flag_bits


def by_finder(name):
    folder, _, own = f"Läufe 1/{name}".rpartition("/")
    return [Unflagged(f"{folder}/{own}"), Unflagged(f"__MACOSX/{folder}/._{own}")]


ZIPPERS = {
    "Finder": by_finder,
    "PowerShell": lambda name: [f"my runs/{name}".replace("/", "\\"), f"my runs\\{len(name)}{hash(name)}\\"],
    "tar -a": lambda name: [f"./{name}"],
    "a zipper that keeps Finder's files": lambda name: [f"runs/{name}", *[".DS_Store"] * (name == "batch.json")],
}


@pytest.mark.sampled(2)
@pytest.mark.parametrize("zipper", ZIPPERS)
def test_batch_that_was_zipped_by_hand_is_the_same_as_its_export(v1, cli, tmp_path, zipper):
    with zipfile.ZipFile(tmp_path / "é 1.zip", "w") as made:
        for name, content in contents(v1 / "batch").items():
            for entry in ZIPPERS[zipper](name):
                made.writestr(entry, content)
    assert cli("verify", "é 1.zip", *key_of(v1), "--json").json["problems"] == []
    assert cli("report", "é 1.zip", "--json").json == cli("report", v1 / "export.zip", "--json").json
    assert cli("status", "é 1.zip", "--json").json["scored"] == 4


def test_what_file_managers_leave_in_a_folder_changes_nothing_and_is_not_exported(v1, cli, tmp_path):
    batch = shutil.copytree(v1 / "batch", tmp_path / "mes essais é")
    for path in [batch, *batch.rglob("*")]:
        for litter in [path / ".DS_Store", path / "Thumbs.db"] if path.is_dir() else [path.with_name(f"._{path.name}")]:
            litter.write_bytes(b"\0\5\x16\7")
    assert cli("verify", batch, *key_of(v1), "--json").json["problems"] == []
    assert cli("report", batch, "--json").json == cli("report", v1 / "batch", "--json").json
    assert cli("export", batch, "--out", "a.zip").code == 0
    assert zipfile.ZipFile(tmp_path / "a.zip").namelist() == zipfile.ZipFile(v1 / "export.zip").namelist()


def test_folder_that_was_watched_in_finder_is_sealed_without_its_litter_but_a_tasks_own_counts(tmp_path):
    for name in (".DS_Store", "task/.DS_Store"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("before")
    write_manifest(Bundle(tmp_path))
    for name in (".DS_Store", "task/.DS_Store"):
        (tmp_path / name).write_text("after")
    assert check_manifest(Bundle(tmp_path)) == ["task/.DS_Store: changed"]


def test_export_of_endless_output_is_one_that_we_open(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 100_000)
    files = {f"{number}.log": b"y\n" * 40_000 for number in range(20)}
    write_zip(tmp_path / "a.zip", files.items())
    assert contents(unzipped(tmp_path / "a.zip", tmp_path)) == files


def test_try_that_left_only_empty_folders_does_not_count_since_a_zip_would_lose_it(tmp_path):
    (bundle := Bundle(tmp_path)).agent.joinpath("calls").mkdir(parents=True)
    bundle.set_aside([])
    assert list(tmp_path.iterdir()) == []
