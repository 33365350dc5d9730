"""Blame, resuming and money, as the user of `batch` and `report` sees them."""

import csv
import io
import shutil
import signal

import pytest
from aiohttp import web

from tests.support.batches import CALL, GOOD, paying, write_job
from tests.support.provider import USD_A_CALL, FakeProvider, status, stream
from tests.support.tasks import SOLVE, TEST, write_command_task
from tests.support.watching import api, orchestrate, outcome, running, start, until

pytestmark = [pytest.mark.engine, pytest.mark.thorough]


async def batch(job, *flags, out="out"):
    return await orchestrate("batch", job, "--out", out, "--json", *flags, cwd=job.parent)


async def report(folder, form):
    return (await orchestrate("report", folder / "out", "--format", form)).out


class ThrottledRegistry(FakeProvider):
    async def _handle(self, request):
        return web.json_response({}) if request.path == "/v2/" else await status(429)(request, {})


async def test_throttled_registry_halts_the_batch_and_no_table_shows_a_zero(tmp_path):
    async with ThrottledRegistry().serving() as registry:
        dockerfile = f"FROM {registry.url.split('/')[2]}/base\n"
        for name in ("t1", "t2", "t3", "t4"):
            write_command_task(tmp_path / "tasks" / name, {"Dockerfile": dockerfile}, id=name)
        job = write_job(tmp_path, 5, concurrency=1, tries=1, halt_after=2)
        ran = await batch(job)
    assert [(one["score"], one["cause"]) for one in ran.json["trials"]] == [(1, None), *[(None, "engine")] * 2]
    assert (ran.code, ran.json["state"], ran.json["pending"]) == (1, "halted", 2)
    [row] = [line for line in (await orchestrate("status", tmp_path / "out")).out.splitlines() if "good" in line]
    assert "1 of 5" in row and "1.000" in row
    [row] = csv.DictReader(io.StringIO(await report(tmp_path, "csv")))
    assert [float(row[name]) for name in ("score.mean", "score.trials", "unscored.engine")] == [1, 1, 2]
    page = await report(tmp_path, "markdown")
    assert "| 1 of 3 |" in page and "2 planned trials have no result" in page

    shutil.rmtree(tmp_path / "out" / "trials" / "t0+good+1")
    [row] = csv.DictReader(io.StringIO(await report(tmp_path, "csv")))
    assert row["score.mean"] == ""


async def test_timeouts_count_and_earn_no_second_try(tmp_path):
    for name in ("t2", "t5", "t9"):
        write_command_task(tmp_path / "tasks" / name, id=name, request="Dawdle.")
    system = GOOD | {"command": f"grep -q Dawdle $ORCHESTRATE_PROMPT_FILE && sleep 600; {SOLVE}"}
    job = write_job(tmp_path, 10, [system], limits={"agent_seconds": 8})
    ran = await batch(job)
    seen = sorted((one["score"], one["stopped"], one["tries"]) for one in ran.json["trials"])
    assert (ran.code, seen) == (0, [(0, "timeout", 1)] * 3 + [(1, "finished", 1)] * 7)
    assert (await batch(job)).json["trials"] == ran.json["trials"]
    [row] = csv.DictReader(io.StringIO(await report(tmp_path, "csv")))
    assert (float(row["score.mean"]), float(row["score.trials"])) == (0.7, 10)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


async def test_copy_of_a_batch_redoes_its_three_errors_from_where_each_stopped(tmp_path, provider):
    test = TEST + "! grep -qs linger reply || sleep 8\n"
    write_command_task(tmp_path / "tasks" / "t0", id="t0", test=test)
    lingering = stream(item={"type": "message", "content": [{"type": "output_text", "text": "linger"}]})
    provider.replies = [lingering, status(401), stream(), status(401), stream()]
    system = paying("a") | {"command": f"{CALL} > reply; {SOLVE}"}
    job = write_job(tmp_path, 1, [system], attempts=10, concurrency=1, tries=1)
    driver = await start("batch", job, "--out", "out", "--json", cwd=tmp_path)
    await until((tmp_path / "out/trials/t0+a+1/stages/collect.json").exists)
    api().kill(*await until(lambda: running(driver.pid, "test")))
    assert (await outcome(driver)).json["causes"] == {"provider": 2, "engine": 1}

    old, new = tmp_path / "out/trials", shutil.copytree(tmp_path / "out", tmp_path / "copy") / "trials"
    ran = await batch(job, "--concurrency", 3, out="copy")
    assert ([one["score"] for one in ran.json["trials"]], len(provider.requests)) == ([1] * 10, 12)
    redone = [one for one in sorted(new.iterdir()) if contents(one) != contents(old / one.name)]
    assert [one.name for one in redone] == ["t0+a+1", "t0+a+2", "t0+a+4"]
    assert [(one / "tries/1/agent").exists() for one in redone] == [False, True, True]
    for one in redone:
        assert (one / "tries/1/result.json").read_bytes() == (old / one.name / "result.json").read_bytes()

    write_command_task(tmp_path / "tasks" / "t0", id="t0", test=test, request="Write 43.")
    refused = await batch(job, out="copy")
    assert (refused.code, "t0: its request" in refused.err) == (2, True)


async def test_budget_sees_what_was_spent_before_an_interrupt(tmp_path, provider):
    last = stream(item={"type": "message", "content": [{"type": "output_text", "text": "enough"}]})
    provider.replies = [stream(), stream(), stream(), last]
    command = f"for n in 1 2 3; do {CALL} | grep enough && {SOLVE} && exit; done; echo waiting; sleep 600"
    limits = {"cost": 3.5 * USD_A_CALL}
    job = write_job(tmp_path, 1, [paying("a") | {"command": command}], attempts=2, concurrency=1, limits=limits)
    driver = await start("batch", job, "--out", "out", cwd=tmp_path)
    calls = tmp_path / "out/trials/t0+a+1/agent/calls.jsonl"
    await until(lambda: calls.exists() and calls.read_text().count("\n") == 3)
    driver.send_signal(signal.SIGINT)
    assert (await outcome(driver)).code == 130

    # The second attempt needs 3.5 reserved. That fits beside 1 or 3, but not beside 4.
    ran = await batch(job, "--budget", 7.2 * USD_A_CALL)
    assert (ran.json["state"], ran.json["scored"], len(provider.requests)) == ("out-of-budget", 1, 4)
    spent = [ran.json["spend"][name] for name in ("usd", "discarded_usd", "agents_usd", "judges_usd")]
    assert spent == pytest.approx([calls * USD_A_CALL for calls in (4, 3, 1, 0)])
