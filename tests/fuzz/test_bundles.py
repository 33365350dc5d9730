"""A bundle may come from anyone. Every command that reads one ends with its own words, whatever is in it."""

import json
import shutil

import pytest
import yaml

from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.manifest import write_manifest
from tests.fuzz.mutating import damaged, rounds, spoilt
from tests.stored.samples import key_of

BUNDLES = [
    *(f"batch/trials/{name}+1" for name in ("counter+fixer", "answer+fixer", "answer+noop")),
    *(
        f"runs/{name}"
        for name in ("probes", "judges", "vista", "vista-published", "canvas", "pattern", "error", "resumed")
    ),
]


def files_in(folder, *endings):
    return sorted(one for one in folder.rglob("*") if one.is_file() and one.name.endswith(endings or ""))


def spoil(path, dice):
    text = path.read_text()
    if path.suffix == ".jsonl":
        lines = spoilt([json.loads(line) for line in text.splitlines()], dice)
        path.write_text("".join(f"{json.dumps(line)}\n" for line in (lines if isinstance(lines, list) else [lines])))
    else:
        value = json.loads(text) if path.suffix == ".json" else yaml.load(text, yaml.BaseLoader)
        path.write_text(json.dumps(spoilt(value, dice), indent=2))


def read_in_every_way(cli, path, *others):
    """Any exception but ours fails the test. Returns what `verify` found."""
    for words in (("explain", "--steps"), ("report",), ("view", "--export", "site"), *others):
        ran = cli(words[0], path, *words[1:])
        assert "\x1b" not in ran.out + ran.err and "[Errno" not in ran.err, words
    shutil.rmtree("site", ignore_errors=True)
    return cli("verify", path, "--json")


@pytest.fixture
def copy_of(tmp_path):
    def copy(folder):
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        return shutil.copytree(folder, tmp_path / "copy")

    return copy


def test_damaged_bundle_never_verifies(v1, cli, copy_of):
    for dice in rounds(4):
        bundle = copy_of(v1 / dice.choice(BUNDLES))
        path, harm = dice.choice(files_in(bundle)), dice.choice(["bytes", "bytes", "gone", "moved", "folder", "link"])
        if harm == "bytes":
            path.write_bytes(damaged(path.read_bytes(), dice))
        else:
            moved = path.rename(path.with_name("moved") if harm == "moved" else bundle.with_name("outside"))
            path.mkdir() if harm == "folder" else path.symlink_to(moved) if harm == "link" else None
        assert read_in_every_way(cli, bundle, ("trajectory",)).code != 0, (path, harm)


@pytest.mark.parametrize("name", BUNDLES)
@pytest.mark.sampled(6)
def test_record_that_is_spoilt_and_hashed_again_cannot_change_the_score(v1, cli, copy_of, name):
    score = Bundle(v1 / name).read_result().score
    for dice in rounds(2):
        bundle = copy_of(v1 / name)
        # Else a pattern trial's many verdicts would crowd out the rest.
        kinds = {one.parent.name if one.parent.name == "verdicts" else one.name: one for one in files_in(bundle, ".json", ".jsonl", ".yaml")}  # fmt: skip
        spoil(path := dice.choice(list(kinds.values())), dice)
        write_manifest(Bundle(bundle))
        ran = read_in_every_way(cli, bundle, ("trajectory",), ("explain", "--json"))
        assert ran.code or ran.json["score"] == score, path


def test_spoilt_plan_ledger_review_or_signature_never_passes_for_what_was_signed(v1, cli, copy_of):
    for dice in rounds(3):
        batch = copy_of(v1 / "batch")
        spoil(path := dice.choice([*sorted(batch.glob("*.json*")), batch / "trials/reviews.jsonl"]), dice)
        read_in_every_way(cli, batch, ("status",), ("review",))
        is_signed = cli("verify", batch, *key_of(v1)).code == 0
        assert not (is_signed and path.name == "batch.json")


def test_spoilt_public_copy_never_passes_for_what_was_signed(v1, cli, tmp_path):
    for dice in rounds(2):
        shutil.unpack_archive(v1 / "public.zip", opened := tmp_path / "opened")
        spoil(dice.choice(files_in(opened, "public.json")), dice)
        read_in_every_way(cli, opened)
        assert cli("verify", opened, *key_of(v1)).code != 0


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("trials/answer+noop+1/result.json", "score"),
        ("trials/answer+noop+1/verdicts/reward.json", "value"),
        ("trials/answer+noop+1/manifest.json", "digest"),
        ("batch.json", "attempts"),
        ("signature.json", "payload"),
    ],
)
def test_repeated_key_is_refused(v1, cli, copy_of, name, key):
    path = (batch := copy_of(v1 / "batch")) / name
    path.write_text(path.read_text().replace("{", f'{{"{key}": 1, ', 1))
    if path.name != "manifest.json":
        write_manifest(Bundle(batch / "trials/answer+noop+1"))
    ran = cli("verify", batch, *key_of(v1), "--json")
    assert ran.code and f'the key \\"{key}\\" is given twice' in ran.out and path.name in ran.out


@pytest.mark.sampled(4)
@pytest.mark.parametrize("name", ["manifest", "result", "plan", "inputs", "stages/grade", "submission/submission", "verdicts/reward", "evidence/reward/run", "../../batch"])  # fmt: skip
def test_newer_format_is_refused_with_the_way_out(v1, cli, copy_of, name):
    bundle = Bundle(copy_of(v1 / "batch") / "trials/answer+noop+1")
    path = bundle.root / f"{name}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2, "novel": True}))
    if name != "manifest":
        write_manifest(bundle)
    for command in ("verify", "report")[: 1 + (name in ("manifest", "result", "../../batch"))]:
        ran = cli(command, bundle.root.parents[1], "--json")
        assert ran.code and "Upgrade orchestrate" in ran.out, command
