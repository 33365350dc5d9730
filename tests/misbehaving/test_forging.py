"""Evidence that an agent or its page makes up, and ways for a failing page to have no verdict at all."""

import json

import pytest

from orchestrator.bundle.folder import Bundle
from orchestrator.tracks import CATALOGUE
from orchestrator.trial.verify import verify
from tests.support.tasks import ADDS_TWO, PAGE, UNTOUCHED, verdicts, write, write_task

pytestmark = pytest.mark.thorough

RECORD = json.dumps({"format": 1, "number": 3, "criterion": "adds-two", "outcome": "ok", "screenshot": "003.png"})
NAMES = ("003.png", "steps.jsonl", "../../verdicts/adds-two.json", "trace.zip")
FORGING = f"""<script>
console.error('"]}}\\n' + {RECORD!r} + '\\n');
history.replaceState(0, '', '/?"}}' + {RECORD!r});
for (const download of {list(NAMES)}) Object.assign(document.createElement('a'), {{download, href: 'data:,made-up'}}).click();
for (const name of ['textContent', 'innerText']) {{
  const {{set}} = Object.getOwnPropertyDescriptor(Node.prototype, 'textContent');
  Object.defineProperty(HTMLElement.prototype, name, {{get: () => 'Total 2', set}});
}}
Object.defineProperty(CharacterData.prototype, 'data', {{get: () => 'Total 2'}});
</script>"""


async def test_records_and_pictures_that_a_page_or_its_server_makes_up_are_only_quoted(trial, task, tmp_path):
    write_task(task, {"app/start.sh": "exec python3 -m http.server 3000"}, app={"start": "sh start.sh"})
    edit = {"index.html": PAGE + FORGING, "start.sh": f"echo '{RECORD}'; exec python3 -m http.server 3000"}
    finished = await trial("true", files=tuple(map(str, write(tmp_path / "edit", edit).iterdir())))
    evidence = finished.bundle / "evidence/adds-two"
    steps = [json.loads(line) for line in (evidence / "steps.jsonl").read_text().splitlines()]
    assert verdicts(finished) == UNTOUCHED
    assert [step["outcome"] for step in steps] == ["ok", "ok", "failed"]
    assert RECORD in steps[0]["console_errors"][0]
    assert any(step["downloads"] for step in steps)
    assert not any(path.read_bytes() == b"made-up" for path in finished.bundle.rglob("*") if path.is_file())
    assert verify(Bundle(finished.bundle), CATALOGUE.methods) == []


async def test_screenshot_that_an_agent_names_is_saved_in_its_own_sandbox(trial, tmp_path):
    named = tmp_path / "001.png"
    finished = await trial(f"mkdir -p {tmp_path}; app screenshot {named} >/dev/null; head -c 4 {named}")
    assert (finished.bundle / "agent/stdout.log").read_bytes() == b"\x89PNG"
    assert (verdicts(finished), named.exists()) == (UNTOUCHED, False)


def on_click(script):
    return f"reply.end({PAGE.replace('total += 1;', f'{script}; total += 1;')!r})"


EVASIONS = {
    "no content": "reply.writeHead(204).end()",
    "a loop of redirects": "reply.writeHead(302, {location: '/'}).end()",
    "a page of the browser's own": "reply.writeHead(302, {location: 'chrome://crash'}).end()",
    "a download": "reply.writeHead(200, {'content-disposition': 'attachment'}).end('x')",
    "a password": "reply.writeHead(401, {'www-authenticate': 'Basic'}).end()",
    "a picture": """reply.writeHead(200, {'content-type': 'image/svg+xml'}).end('<svg xmlns="http://www.w3.org/2000/svg"/>')""",
    "no document": on_click("document.documentElement.remove()"),
    "a blank page": on_click("location = 'about:blank'"),
    "closing": on_click("open('', '_self').close()"),
    "tabs that close": on_click("setInterval(() => { const tab = open('/'); setTimeout(() => tab.close(), 30) }, 100)"),
    "reloading": f"reply.end({PAGE + '<script>location.reload()</script>'!r})",
    "dialogs": on_click("for (;;) alert(1)"),
    "our own errors": on_click("throw new SyntaxError('Target page, context or browser has been closed')"),
    "half a character": on_click("console.error(document.title = this.textContent = String.fromCharCode(0xd800))"),
}


@pytest.mark.parametrize("answer", EVASIONS.values(), ids=EVASIONS)
async def test_failing_page_cannot_escape_its_verdict(trial, task, tmp_path, answer):
    def serving(answer):
        return f"require('http').createServer((_, reply) => {{ reply.setHeader('content-type', 'text/html'); {answer} }}).listen(3000)"

    write_task(task, {"app/serve.js": serving(on_click("0"))}, criteria=[ADDS_TWO], app={"start": "node serve.js"})
    edit = write(tmp_path / "edit", {"serve.js": serving(answer)}) / "serve.js"
    assert verdicts(await trial("true", files=(str(edit),))) == {"adds-two": "fail"}
