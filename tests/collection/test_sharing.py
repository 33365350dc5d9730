"""Signing, exporting, and what a stranger's zip can and cannot do."""

import base64
import contextlib
import json
import shutil
import stat
import zipfile

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.manifest import write_manifest
from tests.support.sealed import SECRET_ID, poor_fails, seal_batch
from tests.support.tasks import CANARY
from tests.support.watching import all_bytes


@pytest.fixture
async def out(tmp_path, cli):
    folder = await seal_batch(tmp_path, poor_fails)
    assert cli("keygen", "lab.pem").code == cli("sign", "out", "--key", "lab.pem").code == 0
    return folder


def problems(cli, path, *flags):
    ran = cli("verify", path, "--json", *flags)
    assert ran.code == bool(ran.json["problems"])
    return "\n".join(ran.json["problems"])


def test_envelope_is_standard_and_origin_is_claimed_only_with_a_key(out, cli, tmp_path):
    envelope = json.loads((out / "signature.json").read_text())
    payload, kind = base64.b64decode(envelope["payload"]), envelope["payloadType"].encode()
    key = load_pem_public_key((tmp_path / "lab.pub.pem").read_bytes())
    key.verify(
        base64.b64decode(envelope["signatures"][0]["sig"]),
        b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload),
    )
    assert (kind, json.loads(payload)["_type"]) == (b"application/vnd.in-toto+json", "https://in-toto.io/Statement/v1")
    assert stat.S_IMODE((tmp_path / "lab.pem").stat().st_mode) == 0o600 and cli("keygen", "lab.pem").code == 2
    assert "only that it is consistent" in cli("verify", "out").out
    for path in ("out", "out/trials/t0+good+1"):
        assert "It is what the key" in cli("verify", path, "--key", "lab.pub.pem").out
    cli("keygen", "other.pem")
    assert "another key's" in problems(cli, "out", "--key", "other.pub.pem")
    assert cli("verify", "out", "--key", "lab.pem").code == 2
    (out / "signature.json").unlink()
    assert "it is not signed" in problems(cli, "out", "--key", "lab.pub.pem")


def test_consistent_forgery_shows_only_to_the_key(out, cli):
    bundle = Bundle(out / "trials" / "t0+poor+1")
    bundle.diff.write_text("Something else.")
    write_manifest(bundle)
    assert problems(cli, "out") == ""
    assert "t0+poor+1: it is not what was signed" in problems(cli, "out", "--key", "lab.pub.pem")
    assert "has changed since it was signed" in cli("export", "out").err


async def test_withheld_or_swapped_trial_shows(out, cli, tmp_path):
    shutil.rmtree(trial := out / "trials" / "t0+poor+1")
    assert "t0+poor+1: planned, and has no result" in problems(cli, "out")
    lucky = await seal_batch(tmp_path, lambda slot: [], out="lucky")
    shutil.copytree(lucky / "trials" / trial.name, trial)
    assert "t0+poor+1: this trial was run in another batch" in problems(cli, "out")
    assert cli("export", "out").code == cli("sign", "out", "--key", "lab.pem").code == 2
    shutil.rmtree(trial)
    shutil.copytree(lucky / "trials", out / "more")
    assert "more/t0+poor+1: it lies in a batch's folder" in problems(cli, "out")
    shutil.rmtree(out / "more")
    (out / "batch.json").unlink()
    assert problems(cli, "out") == "" and "plan is not here" in cli("verify", "out").out
    for path in ("out", "out/trials"):
        assert "trials/t0+poor+1: it was signed, and is not here" in problems(cli, path, "--key", "lab.pub.pem")


def test_one_trial_kept_of_a_batch_does_not_pass_for_the_whole(out, cli):
    for trial in sorted(out.glob("trials/*+*"))[1:]:
        shutil.rmtree(trial)
    assert "no usable result for 3 planned trials" in cli("explain", "out").err
    (out / "batch.json").unlink()
    assert "whether other trials were held back" in " ".join(cli("verify", "out").out.split())


def test_ruling_on_altered_evidence_comes_with_a_warning(out, cli):
    (out / "trials/t0+poor+1/planted").touch()
    ran = cli("review", "out", "t0+poor+1", SECRET_ID, "--ruling", "pass", "--reason", "Yes.", "--reviewer", "me")
    assert "does not verify (planted: added)" in " ".join(ran.err.split())


def test_every_reading_command_takes_the_zip(out, cli, tmp_path):
    rule = ("t0+poor+1", SECRET_ID, "--ruling", "fail", "--reason", "No.", "--reviewer")
    cli("review", "out", *rule, "sender")
    assert cli("export", "out").code == 0 and cli("export", "out").code == 2
    report, one = cli("report", "out", "--json").json, "out.zip/trials/t0+poor+1"
    shutil.rmtree(out)
    assert cli("report", "out.zip", "--json").json == report
    assert problems(cli, "out.zip", "--key", "lab.pub.pem") == problems(cli, one, "--key", "lab.pub.pem") == ""
    assert cli("status", "out.zip", "--json").json["scored"] == 4
    assert cli("explain", one, SECRET_ID, "--json").json["criteria"][0]["verdict"] == "fail"
    assert cli("trajectory", one, "--json").json["tool_calls"] == 1
    assert "Name one, such as out.zip/trials/" in cli("trajectory", "out.zip").err
    assert [trial["fails"] for trial in cli("explain", "out.zip", "--json").json["trials"]] == [[], [SECRET_ID]] * 2
    assert "ruling fail by sender: No." in cli("explain", "out.zip", "t0+poor+1", SECRET_ID).out
    assert cli("view", "out.zip", "--export", "site").code == 0
    assert len(cli("review", "out.zip", *rule, "auditor", "--json").json["reviews"]) == 2
    assert "auditor" in (tmp_path / "out.zip.reviews.jsonl").read_text()
    assert cli("export", one, "--out", "one.zip", "--key", "lab.pem").code == 0
    assert problems(cli, "one.zip", "--key", "lab.pub.pem") == "" and cli("explain", "one.zip").code == 0
    assert len(cli("review", "one.zip", SECRET_ID, "--json").json["reviews"]) == 2


def test_public_copy_gives_no_criterion_away_and_keeps_its_scores_and_signature(out, cli, tmp_path):
    cli("review", "out", "t0+good+1", SECRET_ID, "--ruling", "fail", "--reason", CANARY, "--reviewer", "one")
    (tmp_path / "shared").mkdir()
    assert cli("export", "out", "--public", "--out", "shared/a.zip").code == 0
    assert cli("view", "out", "--public", "--export", "shared/site").code == 0
    names = [*zipfile.ZipFile(tmp_path / "shared/a.zip").namelist(), *map(str, (tmp_path / "shared").rglob("*"))]
    signed = base64.b64decode(json.loads((out / "signature.json").read_text())["payload"])
    everything = b"\n".join([*all_bytes(tmp_path / "shared"), "\n".join(names).encode(), signed])
    assert not [word for word in (SECRET_ID, CANARY, "Total 2", "As the probe") if word.encode() in everything]
    assert b"Make Add add two" in everything
    assert cli("report", "shared/a.zip", "--json").json == cli("report", "out", "--json").json
    ran = cli("verify", "shared/a.zip", "--key", "lab.pub.pem")
    assert ran.code == 0 and "are withheld" in ran.out
    for words in (
        ("explain", "shared/a.zip/trials/t0+good+1"),
        ("status", "shared/a.zip"),
        ("regrade", "shared/a.zip"),
    ):
        assert "public copy" in cli(*words).err
    shutil.unpack_archive(tmp_path / "shared/a.zip", tmp_path / "opened")
    file = tmp_path / "opened/trials/t0+poor+1/public.json"
    file.write_text(file.read_text().replace('"score": 0.5', '"score": 1'))
    assert "does not follow" in problems(cli, "opened") and cli("report", "opened").code == 1
    other = tmp_path / "opened/trials/t0+good+1/public.json"
    shutil.copy(other, out / "trials" / "t0+good+1")
    assert "public.json: added" in problems(cli, "out")
    other.write_text(json.dumps(json.loads(other.read_text()) | {"sealed": "../../../escaped"}))
    assert cli("view", "opened", "--export", "site", "--reviews", out / "trials/reviews.jsonl").code == 0
    assert "sealed" in problems(cli, "opened") and not list(tmp_path.rglob("escaped"))


@pytest.mark.parametrize("name", ["../escaped", "a/../../escaped", "{tmp}/escaped", "link", "twice", "a/twice/x"])
def test_zip_cannot_write_outside_its_folder(tmp_path, cli, name):
    entry = zipfile.ZipInfo(name.format(tmp=tmp_path))
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16 if name == "link" else 0
    with (
        zipfile.ZipFile(tmp_path / "a.zip", "w") as archive,
        pytest.warns() if name == "twice" else contextlib.nullcontext(),
    ):
        for one in ("twice", "a/twice", entry, "link/escaped"):
            archive.writestr(one, str(tmp_path))
    for command in ("report", "verify"):
        ran = cli(command, "a.zip")
        assert ran.code == 2 and ran.err.startswith("a.zip: ")
    assert not list(tmp_path.rglob("escaped"))


def test_zip_that_is_cut_short_or_swells_is_refused(out, cli, tmp_path):
    cli("export", "out")
    (tmp_path / "cut.zip").write_bytes((tmp_path / "out.zip").read_bytes()[:5000])
    assert "not a whole, plain zip" in cli("report", "cut.zip").err
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros", b"")
        archive.filelist[0].file_size = 1 << 30
    assert "unlike any export" in cli("report", "big.zip").err
