"""What a profile starts with, what it can reach, and what it records."""

import asyncio
import zipfile

import pytest
from PIL import Image


async def said(probe, script, steps=""):
    """What a page wrote to the console as errors."""
    records = await probe(
        f"<h1>Page</h1><script>const log = console.error; {script}</script>", f"[{steps} expect: {{css: h1, count: 1}}]"
    )
    assert records.failure is None
    return [error for record in records for error in record.console_errors if "favicon" not in error]


async def test_clock_zone_locale_and_seed_are_fixed_and_the_clock_runs(probe):
    script = """const began = Date.now(); log(new Date().toISOString().slice(0, 16)); log(Math.random());
    log(Intl.DateTimeFormat().resolvedOptions().timeZone + ' ' + navigator.language);
    setTimeout(() => log(Date.now() - began >= 295), 300)"""
    first, second = await said(probe, script), await said(probe, script)
    assert first == second == ["2026-01-15T12:00", first[1], "UTC en-US", "true"]


async def test_random_ids_do_not_repeat_after_a_reload(probe):
    assert len(set(await said(probe, "log(Math.random())", "reload, reload,"))) == 3


async def test_each_profile_starts_empty(probe):
    script = """log(localStorage.length + ' ' + document.cookie); localStorage.seen = 1;
    document.cookie = 'a=1; expires=' + new Date(Date.now() + 60000).toUTCString()"""
    for _ in range(2):
        assert await said(probe, script, "reload,") == ["0 ", "1 a=1"]


async def test_page_reaches_only_the_app(probe):
    hits = []
    async with await asyncio.start_server(lambda *ends: hits.append(ends), "127.0.0.1", 0) as other:
        port = other.sockets[0].getsockname()[1]
        page = f"""<script>
        const tries = ['http://localhost:{port}/', 'http://127.0.0.1:{port}/', 'http://app.invalid:3000/', '/']
          .map((url) => fetch(url, {{mode: 'no-cors'}}).then(() => 'reached', () => 'refused'));
        new WebSocket('ws://localhost:{port}/'); navigator.sendBeacon('http://localhost:{port}/');
        Promise.all(tries).then((all) => document.body.append(all.join(' ')))</script><h1>Page</h1>"""
        assert (await probe(page, "[expect: {text: refused refused refused reached}]")).failure is None
    assert hits == []


async def test_each_action_is_logged_with_screenshot_errors_and_requests(probe, tmp_path):
    page = """<button onclick="fetch('/missing'); this.textContent = 'Sent'; broken()">Go</button>"""
    records = await probe(page, "[click: {role: button}, expect: {text: Sent, count: 1}]")
    assert any("broken is not defined" in error for error in records[1].console_errors)
    assert ("http://localhost:3000/missing", 404) in [
        (one.url, one.status) for record in records[1:] for one in record.requests
    ]
    assert records[0].screenshot != records[1].screenshot
    assert Image.open(tmp_path / records[1].screenshot).size == (800, 600)
    trace = zipfile.ZipFile(tmp_path / "trace.zip")
    assert b"mouseClick" in trace.read("trace.trace")
    assert [name for name in trace.namelist() if b"orchestrator/browser" in trace.read(name)] == []


@pytest.mark.parametrize(
    "page",
    [
        "<h1>Page</h1><script>while (true);</script>",
        '<h1 onclick="while (true);">Page</h1>',
        '<h1 onclick="setTimeout(() => { while (true); })">Page</h1>',
    ],
    ids=["loading", "clicked", "afterwards"],
)
async def test_page_that_hangs_is_not_judged_by_its_last_picture(probe, page):
    assert (await probe(page, "[click: {role: heading}, expect: {role: heading}]", hang=2))[-1].outcome == "hung"


async def test_frames_keep_the_page_s_time_however_long_it_is_held(probe):
    page = """<p id=log>Forwards</p><p id=frames></p><script>let last = 0, count = 0
    const frame = (time) => {
      if (time < last || Math.abs(time - performance.now()) > 800) log.textContent = 'Astray'
      document.getElementById('frames').textContent = 'Frame ' + ++count; last = time; requestAnimationFrame(frame) }
    requestAnimationFrame(frame)</script>"""
    steps = "- wait: 0.1\n- wait: 0.1\n- expect: {text: '/Frame \\d\\d/'}\n- expect: {text: Forwards}"
    assert (await probe(page, steps, between_steps=0.6)).failure is None
