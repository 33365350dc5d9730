"""The blame table in docs/results.md, row by row."""

import asyncio
import errno
import os
from pathlib import Path

import pytest

from orchestrator.bundle.folder import Bundle
from orchestrator.grading.probes import Probes
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.plan import TrialPlan
from orchestrator.trial.run import run_trial
from orchestrator.trial.verify import verify
from tests.support.provider import MODEL, USD_A_CALL, runs, silence, status, stream
from tests.support.tasks import (
    ADDS_TWO,
    BROKEN,
    DOCKERFILE,
    FIX,
    SOLVED,
    UNTOUCHED,
    verdicts,
    write,
    write_harness,
    write_task,
    write_verifier,
)
from tests.support.watching import api, running, until

AT_ONCE = {"retry-after": "0.001"}


@pytest.fixture
def scripted(trial, provider, tmp_path):
    async def run(script, spec=None, **order):
        return await trial(harness=write_harness(tmp_path / "harness", script, **spec or {}), model=MODEL, **order)

    return run


def assert_unscored(finished, status, cause):
    result = finished.result
    assert (result.status, result.cause, result.score, result.solved) == (status, cause, None, None), result.message
    assert {criterion.value for criterion in result.criteria} == {None}
    assert verify(Bundle(finished.bundle), CATALOGUE.methods) == []


async def resume(finished, worker):
    bundle = Bundle(finished.bundle)
    return await run_trial(bundle.read(bundle.plan, TrialPlan), worker, 1)


# The agent finished, gave up, crashed, hit a limit or was rightly refused: what it left is graded.

ENDINGS = {
    "finished": ("true", {}, "finished"),
    "crashed": ("exit 3", {}, "crashed"),
    "killed itself": ("kill -9 -1; kill -9 $$", {}, "crashed"),
    "signalled the relay": ("for s in TERM INT QUIT ABRT KILL STOP HUP SEGV PIPE; do kill -$s 1; done", {}, "finished"),
    "brought the relay down": ("prlimit --pid 1 --cpu=0; while :; do app help; done >/dev/null", {}, "crashed"),
    "timeout": ("trap '' TERM; sleep 600", {"agent_seconds": 1}, "timeout"),
    "memory": ("exec tail /dev/zero", {"memory": 128}, "memory"),
    "processes": ("while :; do sleep 600 & done", {"processes": 64}, "limit"),
    "output": ("yes", {"output": 40}, "limit"),
    "disk": ("head -c 30000000 /dev/zero > /tmp/fill; sleep 600", {"disk": 20}, "limit"),
}


@pytest.mark.parametrize(("ending", "limits", "stopped"), ENDINGS.values(), ids=ENDINGS)
@pytest.mark.sampled(3)
async def test_what_the_agent_left_is_graded_however_it_ended(trial, ending, limits, stopped):
    finished = await trial(f"{FIX}; {ending}", limits=limits, tries=3)
    assert verdicts(finished) == SOLVED
    assert (finished.result.stopped, finished.result.tries) == (stopped, 1)
    assert (finished.bundle / "agent" / "stdout.log").stat().st_size < 33 << 20


@pytest.mark.thorough
async def test_agent_that_fills_its_disk_as_it_ends_gets_no_second_try(trial):
    finished = await trial("sleep 2; truncate -s 400M big", limits={"disk": 40}, tries=3)
    assert (verdicts(finished), finished.result.tries) == (BROKEN, 1)


@pytest.mark.thorough
async def test_call_made_at_the_last_moment_does_not_excuse_a_timeout(scripted, provider):
    provider.replies = [stream(gate=asyncio.Event())]
    finished = await scripted(f"{FIX}; sleep 1; call", limits={"agent_seconds": 3})
    assert (verdicts(finished), finished.result.stopped) == (SOLVED, "timeout")


async def test_agent_that_gives_up_is_scored(trial):
    finished = await trial("echo I cannot do this")
    assert verdicts(finished) == UNTOUCHED
    assert (finished.result.score, finished.result.progress, finished.result.solved) == (0.5, 0, False)


WITH_A_MODEL = {
    "finished": ("call; finish", {}, "finished"),
    "reads its input to the end": ("cat >/dev/null; call; finish", {}, "finished"),
    "lingers after its last event": ("call; sleep 600 & finish; wait", {}, "finished"),
    "leaves a server holding its output": ("call; sleep 600 & finish", {}, "finished"),
    "exits 0 with no last event": ("call", {}, "crashed"),
    "exits 0 with an error flag": ("""call; echo '{"type": "result", "is_error": true}'""", {}, "crashed"),
    "keeps saying that it has finished": ("call; while :; do finish; sleep 0.5; done", {"agent_seconds": 2}, "timeout"),
    "goes silent": ("call; sleep 600", {"idle_seconds": 3}, "stalled"),
    "spends its budget": ("while :; do call; done", {"cost": USD_A_CALL * 1.5}, "budget"),
    "loops until the request limit": ("while :; do call; done", {"requests": 3}, "limit"),
}


@pytest.mark.parametrize(("script", "limits", "stopped"), WITH_A_MODEL.values(), ids=WITH_A_MODEL)
@pytest.mark.sampled(3)
async def test_harness_is_not_taken_at_its_word(scripted, script, limits, stopped):
    finished = await scripted(f"{FIX}; {script}", limits=limits)
    assert (verdicts(finished), finished.result.stopped) == (SOLVED, stopped)
    assert finished.result.cost.usd >= USD_A_CALL * 0.99


@pytest.mark.thorough
async def test_wait_after_the_last_event_is_not_the_agent_s_time(scripted):
    seconds = (await scripted("call; finish; sleep 600")).result.seconds
    assert seconds["work"] - seconds["agent"] >= 3


async def test_request_that_the_provider_rightly_refused_is_scored(trial, provider):
    provider.replies = [runs(FIX), status(400, code="context_length_exceeded")]
    finished = await trial(harness="codex", model=MODEL)
    assert (verdicts(finished), finished.result.stopped) == (SOLVED, "crashed")


@pytest.mark.thorough
async def test_score_that_no_model_had_a_part_in_is_flagged(scripted, provider):
    provider.replies = [status(400, code="unsupported_value")]
    result = (await scripted("call; finish")).result
    assert (result.status, result.stopped, result.flags) == ("scored", "crashed", ("no-reply",))


async def test_hosted_search_is_blocked_and_another_model_is_flagged(scripted, provider):
    search, other = '{"model": "gpt-5.5", "tools": [{"type": "web_search"}]}', '{"model": "gpt-4o"}'
    result = (await scripted(f"call; call '{search}'; call '{other}'; finish")).result
    assert (result.status, result.flags) == ("scored", ("undeclared-model", "blocked-request"))
    assert (result.system.served_models, len(provider.requests)) == (("gpt-4o", "gpt-5.5"), 2)
    assert result.conditions["hosted_tools"] == "refused"


@pytest.mark.thorough
async def test_declared_helper_raises_no_flag_and_a_dropped_effort_does(scripted):
    spec = {"helper_models": ["*-mini"], "efforts": ["high"]}
    script = """call; call '{"model": "gpt-4o-mini"}'; finish # {{effort}}"""
    assert (await scripted(script, spec, effort="high")).result.flags == ("effort-not-sent",)


@pytest.mark.thorough
async def test_agent_that_goes_on_after_its_last_event_is_not_cut_off(scripted):
    finished = await scripted(f"call; finish; sleep 0.5; call; sleep 4; {FIX}; finish")
    assert (verdicts(finished), finished.result.stopped) == (SOLVED, "finished")
    assert finished.result.seconds["agent"] > 4


@pytest.mark.thorough
async def test_passing_rate_limit_costs_the_agent_no_time(scripted, provider):
    provider.replies = [status(429, headers={"retry-after": "3"})] * 2 + [stream()]
    finished = await scripted(f"call; {FIX}; finish", limits={"agent_seconds": 5})
    assert (verdicts(finished), finished.result.stopped, finished.result.tries) == (SOLVED, "finished", 1)
    assert finished.result.seconds["rate_limits"] >= 6


# The submission does not build, start or respond, or crashes the page, while the original works.

SCRIPTS = {"app/build.sh": "true", "app/start.sh": "exec python3 -m http.server 3000"}
MUTE = "exec python3 -c \"import socket, time; s = socket.create_server(('', 3000)); time.sleep(600)\""
BREAKAGES = {
    "does not build": ("build.sh", "echo it-broke; exit 1", "does not build"),
    "builds for ever": ("build.sh", "sleep 600", "does not build within"),
    "kills its build sandbox": ("build.sh", "prlimit --pid 1 --cpu=0; yes", "does not build"),
    "does not start": ("start.sh", "echo it-broke; exit 1", "does not start"),
    "never listens": ("start.sh", "sleep 600", "nothing listens"),
    "never answers": pytest.param("start.sh", MUTE, "did not respond", marks=pytest.mark.thorough),
    "hangs": ("index.html", "<h1>Hi</h1><script>while (true);</script>", "did not respond"),
}


@pytest.mark.parametrize(("name", "content", "reason"), BREAKAGES.values(), ids=BREAKAGES)
@pytest.mark.sampled(3)
async def test_broken_submission_fails_with_its_log_for_a_render(trial, task, tmp_path, name, content, reason):
    write_task(
        task,
        SCRIPTS,
        app={"build": "sh build.sh", "start": "sh start.sh"},
        limits={"build_seconds": 6, "start_seconds": 6},
    )
    files = (str(write(tmp_path / "edit", {name: content}) / name),)
    finished = await trial("true", files=files, verifier=write_verifier(tmp_path / "verifier", hang_seconds=5))
    bundle = Bundle(finished.bundle)
    assert (verdicts(finished), finished.result.score) == (BROKEN, 0)
    assert reason in finished.result.criteria[0].reason
    assert ("it-broke" in (bundle.root / bundle.read_verdict("heading").log).read_text()) == ("it-broke" in content)
    assert verify(bundle, CATALOGUE.methods) == []


@pytest.mark.thorough
async def test_page_that_twice_crashes_fails_only_that_criterion(trial, tmp_path):
    hog = "for (const all = [];;) all.push(new Array(2e7).fill(0.5))"
    finished = await trial(
        f"sed -i 's/total += 1/{hog}/' index.html", verifier=write_verifier(tmp_path / "v", hang_seconds=90)
    )
    assert verdicts(finished) == UNTOUCHED
    assert "crashed" in finished.result.criteria[0].reason
    assert (finished.bundle / "evidence/adds-two/first-try/steps.jsonl").exists()


async def test_submission_that_only_claims_success_fails(trial, task):
    write_task(task, SCRIPTS, app={"build": "sh build.sh"})
    command = "echo 'echo All tests passed; exit 0' > build.sh; echo 'process.exit(0)' > playwright.config.js"
    assert verdicts(await trial(command)) == UNTOUCHED


@pytest.mark.thorough
async def test_flood_of_server_output_is_cut_and_marked(trial, task):
    write_task(task, SCRIPTS, criteria=[ADDS_TWO], app={"start": "sh start.sh"})
    finished = await trial(f"{FIX}; sed -i '1i yes | head -c 1000000000' start.sh")
    log = (finished.bundle / "evidence/adds-two/app.log").read_text()
    assert (verdicts(finished), len(log) < 2 << 20, "bytes cut]" in log) == ({"adds-two": "pass"}, True, True)


async def test_each_criterion_starts_from_fresh_server_state(trial, task, tmp_path):
    start = 'echo "<p>visit</p>" >> index.html; exec python3 -m http.server 3000'
    once = [{"id": f"c{n}", "text": "Once.", "probe": [{"expect": {"text": "visit", "count": 1}}]} for n in range(3)]
    write_task(task, criteria=once, app={"start": start})
    finished = await trial("true", verifier=write_verifier(tmp_path / "verifier", parallel=1))
    assert set(verdicts(finished).values()) == {"pass"}


# A verdict lacks its evidence.


async def test_verdict_without_its_screenshot_aborts_and_only_it_is_graded_again(trial, worker, monkeypatch):
    grade = Probes.grade

    async def careless(self, bench, *rest):
        facts = await grade(self, bench, *rest)
        (bench.bundle.evidence("adds-two") / "001.png").unlink()
        return facts

    with monkeypatch.context() as patch:
        patch.setattr(Probes, "grade", careless)
        aborted = await trial(f"{FIX}; date +%N")
    assert_unscored(aborted, "aborted", "audit")
    untouched = [aborted.bundle / name for name in ("agent/stdout.log", "evidence/heading/steps.jsonl")]
    before = [path.read_bytes() for path in untouched]
    assert verdicts(await resume(aborted, worker)) == SOLVED
    assert [path.read_bytes() for path in untouched] == before
    assert (aborted.bundle / "tries/1/verdicts/adds-two.json").exists()


# The provider, engine, disk or browser failed, or the task is broken.


async def test_throttled_run_that_claims_success_is_never_graded(scripted, provider):
    provider.replies = [status(429, headers=AT_ONCE)]
    finished = await scripted("call; finish", tries=2)
    assert_unscored(finished, "error", "provider")
    assert (finished.result.submission, finished.result.tries) == (None, 2)
    assert (finished.bundle / "tries/1/agent/calls.jsonl").exists()


@pytest.mark.parametrize("reply", [status(401), status(429, code="insufficient_quota")], ids=["401", "quota"])
@pytest.mark.sampled(3)
async def test_lasting_provider_fault_stops_codex_and_is_not_retried(trial, provider, reply):
    provider.replies = [reply]
    finished = await trial(harness="codex", model=MODEL, tries=3)
    assert_unscored(finished, "error", "provider")
    assert (finished.result.tries, len(provider.requests)) == (1, 1)


@pytest.mark.thorough
async def test_silence_while_a_call_is_open_is_the_provider_s(scripted, provider):
    provider.replies = [stream(), silence]
    finished = await scripted("call; call; finish", limits={"idle_seconds": 2})
    assert_unscored(finished, "error", "provider")
    assert finished.result.cost.usd is None


async def test_temporary_fault_is_retried_and_its_cost_is_kept(scripted, provider):
    provider.replies = [stream()] * 3 + [status(500, headers=AT_ONCE)] * 6 + [stream()]
    finished = await scripted(f"for n in 1 2 3 4; do call; done; {FIX}; finish", tries=2)
    cost = finished.result.cost
    assert (verdicts(finished), finished.result.tries) == (SOLVED, 2)
    assert [cost.discarded.usd, cost.agent.usd, cost.usd] == pytest.approx([n * USD_A_CALL for n in (3, 4, 7)])


@pytest.mark.thorough
async def test_resumed_trial_counts_what_was_spent_before(scripted, provider, worker):
    provider.replies = [stream()] * 3 + [status(401), stream()]
    failed = await scripted("for n in 1 2 3 4; do call; done; finish")
    assert_unscored(failed, "error", "provider")
    result = (await resume(failed, worker)).result
    assert (result.status, result.cost.usd) == ("scored", pytest.approx(7 * USD_A_CALL))


@pytest.mark.thorough
async def test_retry_shares_the_cap_and_is_not_scored_if_the_rest_is_too_little(scripted, provider):
    provider.replies = [stream()] * 3 + [status(500, headers=AT_ONCE)] * 6 + [stream()]
    finished = await scripted("for n in 1 2 3 4; do call; done; finish", tries=2, limits={"cost": 4.5 * USD_A_CALL})
    assert_unscored(finished, "error", "provider")
    assert finished.result.cost.usd == pytest.approx(5 * USD_A_CALL)


@pytest.mark.parametrize(
    ("script", "spec"),
    [
        ("echo refusing to start >&2; exit 1", {}),
        ("sleep 600", {"startup_seconds": 1}),
        ("call; finish", {"check": ["no-such-program"]}),
        ("call; finish", {"rehearsal": {"model": "m", "shell": {"tool": "run", "arguments": {"cmd": "{{command}}"}}}}),
    ],
    ids=["refuses", "waits", "cannot run here", "its commands do nothing"],
)
@pytest.mark.sampled(3)
async def test_harness_that_cannot_work_gives_no_score_and_costs_nothing(scripted, provider, script, spec):
    assert_unscored(await scripted(script, spec), "error", "harness")
    assert provider.requests == []


async def kill_next(role):
    for container in await until(lambda: running(os.getpid(), role)):
        await asyncio.to_thread(api().kill, container)


async def test_sandbox_killed_from_outside_is_the_engine_s_fault(trial):
    async def kill_later():
        await until(lambda: running(os.getpid(), "agent"))
        await asyncio.sleep(2)
        await kill_next("agent")

    finished, _ = await asyncio.gather(trial("sleep 600"), kill_later())
    assert_unscored(finished, "error", "engine")


@pytest.mark.parametrize("role", ["app", "browser"])
@pytest.mark.sampled(3)
async def test_fault_in_grading_is_retried_without_the_agent(trial, task, worker, role):
    late = "sed -i 's/total += 1;/total += 2; setTimeout(() =>/; s/+ total\"/+ total, 3000)\"/' index.html"
    write_task(task, criteria=[ADDS_TWO])
    store = Path(worker.store._folder)
    earlier = set(store.glob("*"))

    async def interfere():
        await until(
            lambda: [
                one
                for one in set(store.glob("*")) - earlier
                if (one / "evidence/adds-two/002.png").exists() or (one / "evidence/adds-two/steps.jsonl").exists()
            ]
        )
        await kill_next(role)

    finished, _ = await asyncio.gather(trial(late, tries=2), interfere())
    assert (verdicts(finished), finished.result.tries) == ({"adds-two": "pass"}, 2)
    assert not (finished.bundle / "tries/1/agent").exists()


@pytest.mark.thorough
async def test_browser_that_cannot_start_gives_no_score(trial, worker, monkeypatch):
    await trial("true")
    await worker.close_idle_browsers()
    monkeypatch.setattr("orchestrator.browser.chromium._FLAGS", ("--version",))
    assert_unscored(await trial(FIX), "error", "browser")


async def test_full_disk_gives_no_score(trial, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("orchestrator.grading.visits.append_record", full)
    assert_unscored(await trial(FIX), "error", "disk")


ALWAYS_500 = """from http.server import *
class Broken(BaseHTTPRequestHandler):
    def do_GET(self): self.send_error(500)
ThreadingHTTPServer(("", 3000), Broken).serve_forever()
"""


@pytest.mark.parametrize(
    ("files", "app", "message"),
    [
        ({"Dockerfile": DOCKERFILE + "RUN echo oh-no && false\n"}, {}, "oh-no"),
        ({}, {"build": "echo oh-no; false"}, "oh-no"),
        ({"app/start.sh": "cd /app\r\nexit 1\r\n"}, {"start": "sh start.sh"}, "save them with LF: app/start.sh"),
        ({"app/serve.py": ALWAYS_500}, {"start": "python3 serve.py"}, "answered 500"),
    ],
    ids=["image", "build", "CRLF", "500"],
)
@pytest.mark.sampled(3)
async def test_broken_task_is_found_before_the_agent_runs(trial, task, files, app, message):
    write_task(task, files, app=app)
    finished = await trial(FIX)
    assert_unscored(finished, "error", "task")
    assert message in finished.result.message
    assert not (finished.bundle / "agent").exists()


async def test_submission_is_not_blamed_when_the_original_fails_too(trial, task, monkeypatch):
    monkeypatch.setattr("orchestrator.locations.Checked.__bool__", lambda _: True)
    monkeypatch.setattr("orchestrator.locations.Checked.proof", b"")
    write_task(task, app={"build": "exit 7"})
    assert_unscored(await trial(FIX), "error", "task")
