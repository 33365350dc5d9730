import csv
import io
import json
import random
import shutil

import pytest
from pytest import approx

from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.manifest import write_manifest
from orchestrator.report.attempts import System
from orchestrator.report.ranking import Shares, difference, is_ahead, ranks
from tests.support.sealed import HOSTILE, SECRET_ID, poor_fails, seal_batch


def rows(board):
    return {row["system"]: row for row in board["rows"]}


def reseal(folder, change):
    """`report` reads only the result and its hash, so no evidence is needed."""
    bundle = Bundle(folder)
    result = json.loads(bundle.result.read_text())
    change(result)
    bundle.result.write_text(json.dumps(result))
    write_manifest(bundle)


async def test_figures_have_the_task_as_their_unit_and_their_denominators(tmp_path, cli):
    def fails(slot):
        if slot.system == "poor":
            return "provider" if slot[::2] == ("t0", 2) else None if slot[::2] == ("t1", 2) else [SECRET_ID]
        return [SECRET_ID] * (slot[::2] == ("t0", 1))

    await seal_batch(tmp_path, fails, attempts=2)
    [board] = (report := cli("report", "out", "--json").json)["boards"]
    good, poor = board["rows"]
    assert (good["score"]["mean"], good["solved"]["mean"], good["score"]["tasks"], good["score"]["trials"]) == (
        0.875,
        0.75,
        2,
        4,
    )
    assert good["at_k"][1] == {"k": 2, "any_solved": 1, "all_solved": 0.5, "tasks": 2}
    assert [good[name]["mean"] for name in ("usd", "seconds", "input_tokens")] == [1, 10, 1000]
    assert (good["total_usd"], good["workflow"]) == (4, {"inspect": 1})
    means = {split: {name: one["mean"] for name, one in some.items()} for split, some in good["splits"].items()}
    assert means == {
        "kind": {},
        "condition": {},
        "track": {"me": 0.75, "re": 1},
        "axis": {"functional": 0.75, "ui": 1},
        "changes": {"1": 0.75, "2": 1},
    }
    assert (poor["unscored"], poor["trials"]) == ({"provider": 1, "absent": 1}, 4)
    assert [poor["score"][name] for name in ("mean", "worst", "best", "trials")] == [0.5, 0.25, 0.75, 2]
    assert (good["rank"], poor["rank"], board["floor"]) == (1, 1, {"score": 0.5, "tasks": 2, "measured": 0})
    assert "1 planned trials have no result, such as t1+poor+2" in report["notes"][0]
    assert "between 25.0% and 75.0%" in cli("report", "out").out


async def test_clear_gap_gives_two_ranks_unless_unscored_trials_could_close_it(tmp_path, cli):
    await seal_batch(tmp_path, poor_fails, tasks=6)
    [board] = cli("report", "out", "--json").json["boards"]
    assert [row["rank"] for row in board["rows"]] == [1, 2] and board["pairs"][0]["difference"]["mean"] == 0.5
    level = dict.fromkeys(range(6), 0.5)
    ahead, behind = Shares(dict.fromkeys(level, 1), 6, 0.6, 1), Shares(level, 6, 0.3, 0.7)
    assert not is_ahead(ahead, behind, difference(ahead, behind))


def test_any_two_systems_that_cannot_be_told_apart_share_a_rank():
    split = 0
    for seed in range(200):
        chance, shares = random.Random(seed), {}
        for name in "abcde":
            level = chance.random()
            by_task = {task: min(1, max(0, chance.gauss(level, 0.2))) for task in range(12)}
            shares[System(name)] = Shares(by_task, 12, *[sum(by_task.values()) / 12] * 2)
        found = ranks(shares)
        split += len(set(found.values())) > 1
        for above, below in ((one, other) for one in found for other in found if found[one] < found[other]):
            assert is_ahead(shares[above], shares[below], difference(shares[above], shares[below]))
    assert split > 100


@pytest.mark.parametrize(
    ("change", "why", "despite"),
    [
        (lambda one: one["limits"].update(cost=50), "other limits (cost) for t0, t1", "limits"),
        (lambda one: one["digests"].update(task_hidden="x"), "another version for t0, t1", "versions"),
        (lambda one: one["digests"].update(verifier="x"), "another verifier for t0, t1", "judges"),
        (lambda one: one.update(judge="openai:x"), "its judge is", "judges"),
        (lambda one: one["system"].update(mode="single-shot"), "its mode is", "mode"),
        (lambda one: one.update(rehearsal=True), "it is a rehearsal", None),
    ],
)
async def test_unlike_results_are_ranked_apart_and_the_report_says_why(tmp_path, cli, change, why, despite):
    out = await seal_batch(tmp_path, poor_fails)
    for folder in out.glob("trials/*+poor+*"):
        reseal(folder, change)
    boards = cli("report", "out", "--json").json["boards"]
    assert [len(board["rows"]) for board in boards] == [1, 1] and why in boards[1]["apart_because"]
    together = cli("report", "out", "--json", "--despite", despite or "mode").json
    assert len(together["boards"]) == (1 if despite else 2) and "despite any unlike" in together["notes"][0]


async def test_later_runs_join_the_board_and_a_system_with_fewer_tasks_has_no_rank(tmp_path, cli):
    await seal_batch(tmp_path / "first", poor_fails, tasks=3)
    await seal_batch(tmp_path / "later", poor_fails, tasks=4, systems=("new",))
    await seal_batch(tmp_path / "few", poor_fails, tasks=1, systems=("picky",))
    first, second = cli("report", ".", "--json").json["boards"]
    assert {name: row["rank"] for name, row in rows(first).items()} == {"good": 1, "new": 1, "poor": 1, "picky": None}
    assert (second["tasks"], list(rows(second))) == (["t3"], ["new"])
    assert rows(cli("report", ".", "--task", "t0", "--json").json["boards"][0])["picky"]["rank"] == 1


async def test_copied_or_regraded_trial_counts_once_and_a_changed_result_not_at_all(tmp_path, cli):
    out = await seal_batch(tmp_path, poor_fails)
    shutil.copytree(out, tmp_path / "copy")
    old = out / "trials" / "t0+poor+1"
    earlier = {"trial": old.name, "digest": json.loads((old / "manifest.json").read_text())["digest"]}
    reseal(shutil.copytree(old, tmp_path / "again"), lambda one: one.update(score=1, regrades=earlier))
    reseal(shutil.copytree(old, tmp_path / "failed"), lambda one: one.update(score=None, regrades=earlier, created="9"))
    report = cli("report", "out", "copy", "again", "failed", "--json").json
    poor = rows(report["boards"][0])["poor"]
    assert (report["trials"], poor["trials"], poor["regraded"], poor["score"]["mean"]) == (4, 2, 1, 0.75)
    (old / "result.json").write_text((old / "result.json").read_text().replace('"score": 0.5', '"score": 1'))
    ran = cli("report", "out", "--json")
    assert (ran.code, list(ran.json["damaged"])) == (1, ["out/trials/t0+poor+1"])
    assert rows(ran.json["boards"][0])["poor"]["unscored"] == {"absent": 1}


async def test_failures_cannot_be_regraded_or_deleted_out_of_a_table(tmp_path, cli):
    out = await seal_batch(tmp_path, lambda slot: poor_fails(slot) * (slot.attempt == 2), attempts=2)
    for old in out.glob("trials/*+poor+2"):
        earlier = {"trial": old.name, "digest": json.loads((old / "manifest.json").read_text())["digest"]}
        copy = shutil.copytree(old, tmp_path / "again" / old.name)
        reseal(copy, lambda one, earlier=earlier: one.update(judge="openai:x", regrades=earlier))
    reseal(out / "trials/t0+good+1", lambda one: one.update(limits=dict(reversed(one["limits"].items()))))
    report = cli("report", "out", "again", "--json").json
    assert (report["trials"], len(report["boards"]), rows(report["boards"][0])["poor"]["score"]["mean"]) == (8, 2, 0.75)
    (out / "batch.json").unlink()
    for old in out.glob("trials/*+poor+2"):
        shutil.rmtree(old)
    report = cli("report", "out", "--json").json
    assert rows(report["boards"][0])["poor"]["unscored"] == {"absent": 2} and "plan is not here" in report["notes"][0]


async def test_newcomer_cannot_choose_the_tasks_that_others_are_ranked_on(tmp_path, cli):
    await seal_batch(tmp_path / "first", poor_fails, tasks=4)
    await seal_batch(tmp_path / "later", poor_fails, tasks=3, systems=("picky",))
    [board] = cli("report", ".", "--json").json["boards"]
    assert (len(board["tasks"]), rows(board)["picky"]["rank"]) == (4, None)
    assert "leaves out 1 task" in cli("report", ".", "--system", "good", "--system", "picky").out


async def test_ruling_that_fits_no_verdict_is_named(tmp_path, cli):
    file = (await seal_batch(tmp_path, poor_fails)) / "trials" / "reviews.jsonl"
    cli("review", "out", "t0+good+1", SECRET_ID, "--ruling", "fail", "--reason", "No.", "--reviewer", "one")
    line = json.loads(file.read_text())
    file.write_text(
        "\n".join(json.dumps(line | change) for change in ({"position": 1}, {"position": 7}, {"bundle": "x"}))
    )
    report = cli("report", "out", "--json").json
    assert report["review"] is None and [note[:9] for note in report["notes"]] == ["2 rulings", "1 lines o"]
    file.write_text(json.dumps(line | {"format": 2}))
    assert "Upgrade orchestrate" in cli("report", "out").err


async def test_names_stay_text_and_an_unknown_cost_stays_unknown(tmp_path, cli):
    def spoil(result):
        result["batch"]["system"] = result["system"]["model"] = result["track"] = HOSTILE
        result["cost"]["usd"] = result["cost"]["agent"]["usd"] = None

    for folder in (await seal_batch(tmp_path, poor_fails)).glob("trials/*+poor+*"):
        reseal(folder, spoil)
    forms = {form: cli("report", "out", "--format", form).out for form in ("terminal", "markdown", "csv", "json")}
    assert not any(mark in text for text in forms.values() for mark in "\x1b\x07\u202e")
    assert "[red]" in forms["terminal"] and "<img" not in forms["markdown"].replace("\\<", "")
    good, poor = csv.DictReader(io.StringIO(forms["csv"]))
    assert poor["system"].startswith("'=1+1") and poor["model"].startswith("'=")
    assert (float(good["usd.mean"]), poor["usd.mean"], poor["total_usd"]) == (1, "", "")


async def test_ruling_is_added_beside_the_verdict_and_shown_beside_the_score(tmp_path, cli):
    await seal_batch(tmp_path, poor_fails)
    rule = ("review", "out", "t0+good+1", SECRET_ID, "--reason", HOSTILE, "--json", "--reviewer")
    assert cli(*rule, "one", "--ruling", "fail").json["after_review"] == "fail"
    good = rows(cli("report", "out", "--json").json["boards"][0])["good"]
    assert (good["score"]["mean"], good["score_reviewed"]["mean"], good["solved_reviewed"]["mean"]) == (1, 0.75, 0.5)
    assert cli("verify", "out").code == 0 and "\x1b" not in cli("review", "out", "t0+good+1", SECRET_ID).out
    assert cli(*rule, "two", "--ruling", "pass").json["after_review"] == "pass"
    assert cli("review", "out", "--json").json["disputed"][0]["doubts"] == ["reviewers-differ"]
    assert cli(*rule, "two", "--ruling", "fail").json["after_review"] == "fail"
    assert "--reviewer" in cli(*rule[:-1], "--ruling", "fail").err
    assert len((tmp_path / "out/trials/reviews.jsonl").read_text().splitlines()) == 3


async def test_disputes_that_could_change_a_rank_come_first(tmp_path, cli):
    out = await seal_batch(tmp_path, poor_fails, tasks=6)
    # Failing the second would only widen the gap, and passing the first would leave too little evidence of one.
    reseal(out / "trials/t5+poor+1", lambda one: one["criteria"][0].update(marks=["disputed"]))
    reseal(out / "trials/t0+poor+1", lambda one: one["criteria"][1].update(marks=["unproven"]))
    for task in range(1, 5):
        reseal(out / f"trials/t{task}+poor+1", lambda one: one["criteria"][0].update(marks=["unstable"]))
    queue = cli("review", "out", "--json").json["disputed"]
    assert [one["could_change"] for one in queue] == ["rank"] * 5 + ["score"] and queue[-1]["criterion"] == "heading"


async def test_blind_sample_is_the_same_for_everyone_and_measures_the_judge(tmp_path, cli):
    await seal_batch(tmp_path, poor_fails)
    sample = ("review", "out", "--sample", 8, "--seed", 3, "--reviewer")
    seen = {"one": [], "two": []}
    for name, items in seen.items():
        told = cli(*sample, name, "--json").json
        while told["item"]:
            assert not any(word in json.dumps(told) for word in ("poor", "good", "failed", "As the probe"))
            items.append(told["item"])
            ruling = "pass" if "heading" in told["criterion"] else "fail"
            told = cli(*sample, name, "--item", told["item"], "--ruling", ruling, "--reason", "Seen.", "--json").json
    assert seen["one"] == seen["two"] and len(set(seen["one"])) == 8
    firsts = {cli(*sample[:-2], seed, "--reviewer", "new", "--json").json["item"] for seed in range(6)}
    assert len(firsts) > 1 and cli(*sample, "new", "--system", "poor").code == 2
    cli("review", "out", "t0+good+1", SECRET_ID, "--ruling", "pass", "--reason", "Now I know.", "--reviewer", "one")
    review = cli("report", "out", "--json").json["review"]
    [judge], [between] = review["judges"], review["between"]
    counts = [(judge[name]["count"], judge[name]["of"]) for name in ("agreement", "false_passes", "false_failures")]
    assert (counts, judge["kappa"], between["kappa"]) == ([(6, 8), (2, 4), (0, 4)], approx(0.5), 1)
