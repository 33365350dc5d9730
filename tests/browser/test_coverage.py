import asyncio
import json
import mimetypes

import pytest
import yaml
from aiohttp import web

from orchestrator.browser.chromium import Visit
from orchestrator.browser.coverage import Coverage
from orchestrator.browser.session import Recording
from orchestrator.grading.reach.lines import reach
from orchestrator.task.steps import Step, Viewport
from tests.browser.conftest import CONDITIONS, serving


@pytest.fixture
def visit(worker, tmp_path):
    """Takes steps on files that are all new. Gives the steps' outcomes, each file's reach, and the coverage."""

    async def run(files, steps, hang=20):
        def answer(name):
            async def handle(request):
                await asyncio.sleep(60 * (name == "late.html"))
                kind = mimetypes.guess_type(name)[0] or "text/plain"
                return web.Response(body=files[name].encode(), content_type=kind, charset="utf-8")

            return handle

        pages = {f"/{name}".removesuffix("index.html"): answer(name) for name in files}
        conditions, coverage = CONDITIONS.model_copy(update={"hang_seconds": hang}), Coverage()
        async with serving(pages) as dial:
            recording = Recording("c", "s", tmp_path, trace=None)
            visit = Visit({3000: dial}, Viewport(width=400, height=300), conditions, recording, str.encode, coverage)
            async with (await worker.browser()).session(visit) as session:
                outcomes = [(await session.perform(Step.model_validate(one))).outcome for one in yaml.safe_load(steps)]
        diff = "".join(
            f"diff --git a/{name} b/{name}\n+++ b/{name}\n@@ -0,0 +1,{len(lines)} @@\n+" + "\n+".join(lines) + "\n"
            for name, text in files.items()
            for lines in [text.split("\n")]
        )
        found = reach([coverage], diff.encode(), lambda path: files[path].encode())
        return outcomes, {file.path: file for file in found.files}, coverage

    return run


def marked(text, mark):
    return tuple(number for number, line in enumerate(text.split("\n"), 1) if f"// {mark}" in line)


def unknown(file):
    return tuple(sorted(line for one in file.unknown for line in one.lines))


PAGE = """<!doctype html><title>😀</title>
<button id=a>First</button><button id=b>Second</button><a href=/other.html>Away</a>
<script src=/plain.js></script><script type=module src=/lib/main.js></script>
<script>
  a.onclick = () => { // ran
    debugger; // ran
    pick(true); // ran
  };
  function idle() { // missed
    return 1; // missed
  }
</script>""".replace("\n", "\r\n")
PLAIN = """\ufeffconst faces = "😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀"; // ran
/* Not code,
   nor this. */
function pick(yes) { // ran
  if (!yes) { // ran
    a.remove(); // missed
  }
  if (yes > 5) return; // ran in part
  try {
    JSON.parse("{"); // ran
    a.remove(); // unknown
  } catch {} // ran
}""".replace("\n", "\r\n")
MAIN = """import { late } from "./late.js";
b.onclick = async () => { // ran
  await late(); // ran
  await new Promise(() => {}); // ran
  b.remove(); // missed
};"""
LATE = """export function late() { // ran
  setTimeout(() => { // ran
    missing(); // ran
    b.remove(); // unknown
  });
}
export function idle() { // missed
}
class Shape { // ran
  static all = []; // unknown
  size = 1; // unknown
  grow() { // missed
  }
}"""


async def test_lines_are_told_apart_over_reloads_and_navigations(visit):
    files = {"index.html": PAGE, "plain.js": PLAIN, "lib/main.js": MAIN, "lib/late.js": LATE, "other.html": "<p>Hi"}
    steps = (
        "[goto: /, click: {text: First}, reload: true, goto: /, click: {text: Second}, click: {text: Away}, back: true]"
    )
    outcomes, found, _ = await visit(files | {"late.js": "unused();"}, steps)
    assert set(outcomes) == {"ok"}
    for name, text in files.items():
        assert (found[name].ran, found[name].not_run) == (marked(text, "ran"), marked(text, "missed")), name
    assert found["plain.js"].partly == marked(PLAIN, "ran in part")
    assert unknown(found["plain.js"]) == marked(PLAIN, "unknown")
    assert unknown(found["lib/late.js"]) == marked(LATE, "unknown")
    assert found["late.js"].summary().startswith("late.js: unknown for 1 changed line (never loaded")


SHARED = """function used() {
  return 1;
}
function branch(yes) {
  if (yes) {
    return 2;
  }
}
branch(false);"""


@pytest.mark.parametrize(
    ("action", "then", "outcome"),
    [
        ("used(); location = 'http://127.0.0.1:3000/'", "[goto: /]", "ok"),
        ("window.open('/use.html', '', 'noopener')", "[]", "ok"),
        ("window.open('/use.html')", "[click: {text: Close}, click: {text: Go}]", "ok"),
        ("new Worker('/worker.js')", "[]", "ok"),
        ("new SharedWorker('/worker.js')", "[]", "ok"),
        ("document.body.innerHTML += '<iframe src=http://127.0.0.1:3000/use.html></iframe>'", "[]", "ok"),
        ("document.body.innerHTML += '<iframe src=http://127.0.0.1:3000/late.html></iframe>'", "[]", "ok"),
        ("used(); for (;;);", "[]", "hung"),
    ],
)
async def test_what_ran_out_of_sight_is_never_called_missed(visit, action, then, outcome):
    files = {
        "index.html": f'<script src=/shared.js></script><button onclick="{action}">Go</button>',
        "use.html": "<script src=/shared.js></script><script>used()</script><button onclick=window.close()>Close</button>",
        "worker.js": "importScripts('/shared.js'); used()",
        "shared.js": SHARED,
        "late.html": "",
    }
    steps = json.dumps([{"goto": "/"}, {"click": {"text": "Go"}}, *yaml.safe_load(then)])
    outcomes, found, _ = await visit(files, steps, hang=20 if outcome == "ok" else 3)
    assert outcomes[-1] == outcome
    assert 2 not in found["shared.js"].not_run
    assert 6 not in found["shared.js"].ran


async def test_maps_come_from_the_app_or_the_script_and_nowhere_else(visit):
    called = []
    async with await asyncio.start_server(lambda _, writer: called.append(writer.close()), "127.0.0.1", 0) as other:
        names = [
            "a.map",
            "data:application/json;base64,e30=",
            "gone.map",
            "http://[",
            f"http://localhost:{other.sockets[0].getsockname()[1]}/a.map",
        ]
        files = {f"{index}.js": f"0\n//# sourceMappingURL={name}" for index, name in enumerate(names)}
        page = "".join(f"<script src={name}></script>" for name in files)
        _, _, coverage = await visit(files | {"index.html": page, "a.map": "[]"}, "[goto: /]")
    assert [script.map for script in coverage.scripts] == [b"[]", b"{}", None, None, None]
    assert not called
