"""A page that does something without end, while other trials are graded."""

import pytest

from orchestrator.sandbox.container import Resources
from tests.support.tasks import FIX, HEADING, PAGE, write, write_task, write_verifier

pytestmark = pytest.mark.thorough

# It accepts every WebSocket and keeps it open.
SERVER = """
const http = require('http'), fs = require('fs'), crypto = require('crypto');
http.createServer((asked, reply) => reply.end(asked.url == '/' ? fs.readFileSync('index.html') : ''))
  .on('upgrade', (asked, socket) => {
    const key = asked.headers['sec-websocket-key'] + '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
    socket.on('error', () => {}).write('HTTP/1.1 101 OK\\r\\nUpgrade: websocket\\r\\nConnection: Upgrade\\r\\n'
      + `Sec-WebSocket-Accept: ${crypto.createHash('sha1').update(key).digest('base64')}\\r\\n\\r\\n`);
  }).listen(3000);
"""
PAGES = {
    "logs": "for (;;) console.error('again')",
    "logs long lines": "setInterval(() => console.error('x'.repeat(5e6)))",
    "logs one huge line": "console.error('x'.repeat(7e7))",
    "allocates": "for (const all = [];;) all.push(new Uint8Array(5e7).fill(1))",
    "asks": "setInterval(() => { for (let n = 0; n < 200; n++) fetch('/' + Math.random()).catch(() => {}) })",
    "posts": "setInterval(() => fetch('/a', {method: 'POST', body: 'x'.repeat(5e6)}).catch(() => {}))",
    "holds sockets": "for (let n = 0; n < 255; n++) new WebSocket('ws://localhost:3000/' + n)",
    "opens tabs": "setInterval(() => open('/'))",
    "starts workers": "setInterval(() => new Worker('data:text/javascript,for(;;);'))",
}


@pytest.fixture(autouse=True)
async def small_browser(worker, monkeypatch):
    monkeypatch.setattr("orchestrator.browser.chromium._RESOURCES", Resources(900, 1, 400, 500))
    await worker.close_idle_browsers()
    yield
    await worker.close_idle_browsers()


@pytest.fixture
def page(task, tmp_path):
    def made(script):
        lasting = HEADING | {"probe": [*HEADING["probe"], {"wait": 8}, *HEADING["probe"]]}
        write_task(task, {"app/serve.js": SERVER}, criteria=[lasting], app={"start": "node serve.js"})
        return (str(write(tmp_path / "edit", {"index.html": f"{PAGE}<script>{script}</script>"}) / "index.html"),)

    return made


@pytest.mark.parametrize("script", PAGES.values(), ids=PAGES)
async def test_page_that_never_stops_harms_no_other_trial(beside, page, tmp_path, script):
    await beside(FIX, files=page(script), verifier=write_verifier(tmp_path / "verifier", hang_seconds=10))
