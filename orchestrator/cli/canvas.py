"""`canvas serve`, `canvas score`, `canvas render` and `import canvas`."""

import asyncio
import contextlib
import shlex
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from orchestrator.bundle.folder import write_whole
from orchestrator.canvas import require_canvas
from orchestrator.canvas.easel import Easel
from orchestrator.canvas.layout import Layout
from orchestrator.canvas.nodes import Node
from orchestrator.canvas.page import Page, blank
from orchestrator.canvas.rest import read_export, read_page, write_page
from orchestrator.canvas.studio import Studio, offers
from orchestrator.cli.interrupts import run_until_interrupted
from orchestrator.cli.ordering import plain_worker
from orchestrator.cli.terminal import Terminal, safe
from orchestrator.errors import BadInput, Fault
from orchestrator.gateway.toolbox import Answer, Offer
from orchestrator.grading.canvas.components import blocks_of, scores_of
from orchestrator.tracks.canvas.importing import import_all
from orchestrator.tracks.canvas.prompt import rules
from orchestrator.trial.worker import Worker


def _write(path: Path, content: bytes) -> None:
    try:
        write_whole(path, content)
    except (PermissionError, IsADirectoryError, NotADirectoryError, FileExistsError) as error:
        raise BadInput(f"{path}: cannot be written ({error.strerror}). Choose another file.") from error


def score(arguments: Namespace, terminal: Terminal) -> bool:
    require_canvas()
    reference, candidate = (
        blocks_of(read_export(one), one).every for one in (arguments.reference, arguments.candidate)
    )
    if not reference:
        raise BadInput(f"{arguments.reference}: no node has an absoluteBoundingBox. Export the design's frame.")
    scores = scores_of(reference, candidate)
    if terminal.as_json:
        terminal.json(scores)
    else:
        terminal.table(("", ""), [(name, f"{value:.4f}") for name, value in scores.items()])
    return True


def render(arguments: Namespace, terminal: Terminal) -> bool:
    require_canvas()
    page, out = read_page(read_export(arguments.design), arguments.design), arguments.out
    if not out and (out := Path(f"{arguments.design.stem}.png")).exists():
        raise BadInput(f"{out} is there already. Name the picture with --out.")
    if not 0.01 <= arguments.scale <= 16:
        raise BadInput("--scale: give a number from 0.01 to 16.")

    async def work() -> bytes:
        async with plain_worker(terminal) as worker, Easel.opened(await worker.browser()) as easel:
            return await easel.draw(Layout(easel.font).afresh(page) if arguments.lay_out else page, arguments.scale)

    _write(out, picture := run_until_interrupted(work(), terminal))
    width, height = int.from_bytes(picture[16:20]), int.from_bytes(picture[20:24])
    if terminal.as_json:
        terminal.json({"picture": str(out), "width": width, "height": height})
    else:
        terminal.line(f"{out}: {width} by {height} px")
    return True


class _Served:
    """Starts the browser at the first call, since a client will not wait for an image to build while it connects."""

    def __init__(self, page: Node, save: Path | None, worker: Worker, stack: contextlib.AsyncExitStack) -> None:
        self._page, self._save, self._worker, self._stack = page, save, worker, stack
        self._studio: Studio | None = None
        self._one_at_a_time = asyncio.Lock()

    @property
    def offers(self) -> Sequence[Offer]:
        return offers()

    async def use(self, tool: str, arguments: Any) -> Answer:
        async with self._one_at_a_time:
            try:
                if not self._studio:
                    easel = await self._stack.enter_async_context(Easel.opened(await self._worker.browser()))
                    self._studio = Studio(Page.of(self._page, Layout(easel.font)), easel)
                answer = await self._studio.use(tool, arguments)
            except Fault as fault:
                return Answer(str(fault), failed=True)
            if self._save and self._studio.page.root is not self._page:
                self._page = self._studio.page.root
                _write(self._save, write_page(self._page))
            return answer


def serve(arguments: Namespace, terminal: Terminal) -> bool:
    require_canvas()
    from orchestrator.harness.mcp import over_http, over_stdio

    given, save = arguments.design, arguments.save
    if save and save.exists() and not (given and given.exists() and save.samefile(given)):
        raise BadInput(f"--save: {save} is there already. To go on with it, also name it as the design.")
    page = read_page(read_export(given), given) if given else blank(393, 852)
    if save and not save.exists():
        _write(save, write_page(page))

    async def work() -> None:
        async with plain_worker(terminal) as worker, contextlib.AsyncExitStack() as stack:
            served = _Served(page, save, worker, stack)
            if arguments.port is None:
                return await over_stdio(served, rules())
            protocol = await stack.enter_async_context(over_http(served, rules()))
            try:
                server = await asyncio.get_running_loop().create_server(protocol, "127.0.0.1", arguments.port)
            except (OSError, OverflowError) as error:
                raise BadInput(f"--port: {arguments.port} cannot be used ({error}). Choose another.") from error
            terminal.say(f"The canvas is at http://127.0.0.1:{server.sockets[0].getsockname()[1]}/mcp")
            return await server.serve_forever()

    run_until_interrupted(work(), terminal)
    return True


def bring_in(arguments: Namespace, terminal: Terminal) -> bool:
    require_canvas()
    cases = list(import_all(arguments.source, arguments.out))
    made = [one for one in cases if one.task]
    if terminal.as_json:
        counts = {"format": 1, "imported": len(made), "left_out": len(cases) - len(made)}
        terminal.json(counts | {"cases": [one.model_dump() for one in cases]})
        return bool(made) and len(made) == len(cases)
    kinds = Counter(one.condition for one in made)
    terminal.table(("", "tasks"), [*((name, str(count)) for name, count in kinds.items()), ("all", str(len(made)))])
    for text, count in Counter(one.problem or one.warning for one in cases if one.problem or one.warning).items():
        first = next(one for one in cases if text in (one.problem, one.warning))
        what = "left out" if first.problem else "imported"
        terminal.line(safe(f"{count} {what}, such as {first.source}: {text}", "yellow"))
    if made:
        task = shlex.quote(str(arguments.out / str(made[0].task)))
        terminal.line(f"To run one:\n  orchestrate run --harness builtin --model openai:gpt-5.5 --task {task}")
    return bool(made) and len(made) == len(cases)
