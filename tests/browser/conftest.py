import asyncio
import contextlib

import pytest
import yaml
from aiohttp import web

from orchestrator import locations
from orchestrator.browser.chromium import Visit
from orchestrator.browser.session import Recording
from orchestrator.grading import rules
from orchestrator.grading.probes import Probes
from orchestrator.sandbox.sockets import SocketPipe
from orchestrator.task.steps import Step, Viewport

CONDITIONS = Probes(locations.find("verifier", "probes") / "verifier.yaml").settings.browser
HEAD = "<!doctype html><meta charset=utf-8><style>body{font:16px sans-serif;margin:20px}</style>"


@contextlib.asynccontextmanager
async def serving(pages):
    async def handle(request):
        page = pages.get(request.path)
        if callable(page):
            return await page(request)
        return web.Response(text=HEAD + (page or "Not found"), status=200 if page else 404, content_type="text/html")

    runner = web.ServerRunner(web.Server(handle), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()

    async def dial():
        return SocketPipe(*await asyncio.open_connection(*runner.addresses[0]))

    try:
        yield dial
    finally:
        await runner.cleanup()


class Probed(list):
    @property
    def failure(self):
        return rules.failure(self)


@pytest.fixture
def probe(worker, tmp_path):
    """Runs a probe, given as YAML, on pages served from this process."""

    async def run(pages, steps, wait=5, hang=20, between_steps=0):
        steps = rules.running_order([Step.model_validate(step) for step in yaml.safe_load(steps)])
        conditions = CONDITIONS.model_copy(update={"wait_seconds": wait, "hang_seconds": hang})
        recording, records = Recording("c", "s", tmp_path), Probed()
        async with serving(pages if isinstance(pages, dict) else {"/": pages}) as dial:
            visit = Visit({3000: dial}, Viewport(width=800, height=600), conditions, recording, str.encode)
            async with (await worker.browser()).session(visit) as session:
                for step in steps:
                    records.append(await session.perform(step))
                    if not rules.went_well(records[-1]):
                        break
                    await asyncio.sleep(between_steps)
        return records

    return run
