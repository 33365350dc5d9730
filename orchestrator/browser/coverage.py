"""What JavaScript ran during a visit, as V8 counted it, and what may have run unseen.

V8 keeps its counts over reloads and navigations for as long as the page stays in one process. So they are read once,
after the last step, and a script that is missing from them by then is known to be lost.
"""

import asyncio
import base64
import contextlib
import http.client
import io
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote, unquote_to_bytes, urljoin, urlsplit

from playwright.async_api import BrowserContext, CDPSession, Page
from playwright.async_api import Error as PlaywrightError

from orchestrator.browser.proxy import Ports
from orchestrator.sandbox.tunnel import Refused, TunnelClosed

MAX_SCRIPTS = 5000
# Escaped as JSON, a script must still fit in one of the driver's messages.
MAX_SCRIPT_LENGTH = 8 << 20
MAX_TOTAL_LENGTH = 48 << 20
MAX_MAPS = 1000
MAX_MAP_BYTES = 32 << 20
MAX_TOTAL_MAP_BYTES = 64 << 20
_MAX_THROWS = 200
_COUNTING_SECONDS = 5
_FETCHING_SECONDS = 10
_UNFINISHED = "a visit was cut short"
_TOO_MUCH = "the page loaded too much code"
_WORKER = "a worker was not watched"
_OTHER_SITE = "a frame of another site was not watched"
_OTHER_NAMES = ("http://127.0.0.1:", "http://[::1]:")
# Playwright tells of other workers, but not of these.
_HIDDEN_WORKER = re.compile(r"new SharedWorker\b|Worklet\.addModule\b")
_FRAME = re.compile(r"^ +at (?:.* \()?(\S+):(\d{1,9}):(\d{1,9})\)?$")


class Function(NamedTuple):
    ranges: tuple[tuple[int, int, int], ...]
    """Start, end and count, in UTF-16 units. The first is the whole function, and inner ones override outer ones."""
    by_block: bool
    """Otherwise a count above 0 says nothing of any one line."""


@dataclass
class Script:
    """One load of one script."""

    url: str
    text: str = ""
    map_url: str = ""
    """Where the map's sources are relative to. Empty if the script names no map."""
    map: bytes | None = None
    functions: list[Function] = field(default_factory=list)
    whole: bool = False
    """Whether it was counted from its start to the end of the visit."""
    throws: list[tuple[int, int]] = field(default_factory=list)
    """Lines and columns, from 0, that an uncaught error passed through."""


@dataclass
class Coverage:
    scripts: list[Script] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """Why any code at all may have run without being counted."""


@dataclass
class _Load:
    script: Script
    event: dict[str, Any]


class Counter:
    """Fills in a `Coverage` over one profile's life."""

    def __init__(self, coverage: Coverage, context: BrowserContext, ports: Ports) -> None:
        self._coverage, self._ports = coverage, ports
        self._tabs: dict[CDPSession, dict[str, _Load]] = {}
        self._loads: list[_Load] = []
        self._texts: dict[str, asyncio.Task[str | None]] = {}
        self._throws: set[tuple[str, int, int]] = set()
        self._pages = self._length = 0
        coverage.gaps.append(_UNFINISHED)
        context.on("page", self._on_page)
        context.on("serviceworker", lambda _: self._gap(_WORKER))

    def _gap(self, reason: str) -> None:
        if reason not in self._coverage.gaps:
            self._coverage.gaps.append(reason)

    def _on_page(self, page: Page) -> None:
        self._pages += 1
        if self._pages > 1:
            self._gap("a new tab ran before it could be watched")
        page.on("worker", lambda _: self._gap(_WORKER))
        page.on("pageerror", self._on_error)

    def _on_error(self, error: PlaywrightError) -> None:
        for line in (error.stack or "")[-10_000:].split("\n"):
            if len(line) < 1000 and len(self._throws) < _MAX_THROWS and (frame := _FRAME.match(line)):
                self._throws.add((frame[1], int(frame[2]) - 1, int(frame[3]) - 1))

    def watch(self, cdp: CDPSession) -> None:
        """Call before the tab turns its debugger on. We share it, since a second one would hold the page as well."""
        self._tabs[cdp] = {}
        cdp.on("Debugger.scriptParsed", lambda event: self._on_script(cdp, event))
        cdp.on("Page.frameDetached", self._on_detach)
        cdp.on("Page.frameRequestedNavigation", self._on_navigation)

    async def start(self, cdp: CDPSession) -> None:
        try:
            async with asyncio.timeout(_COUNTING_SECONDS):
                await cdp.send("Profiler.enable")
                await cdp.send("Profiler.startPreciseCoverage", {"callCount": True, "detailed": True})
        except (PlaywrightError, TimeoutError):
            self._gap("a page did not answer")

    def _on_detach(self, event: dict[str, Any]) -> None:
        if event.get("reason") == "swap":
            self._gap(_OTHER_SITE)

    def _on_navigation(self, event: dict[str, Any]) -> None:
        # Such a frame may run in its own process before this one hears that it has gone.
        if event["reason"] == "initialFrameNavigation" and event["url"].startswith(_OTHER_NAMES):
            self._gap(_OTHER_SITE)

    def _on_script(self, cdp: CDPSession, event: dict[str, Any]) -> None:
        # Another process numbers its scripts afresh.
        self._tabs[cdp].pop(event["scriptId"], None)
        if not event.get("executionContextAuxData", {}).get("isDefault"):
            return
        self._length += event["length"]
        if not event["url"] or event["url"].startswith("chrome-error:") or event.get("scriptLanguage") == "WebAssembly":
            return
        if len(self._loads) >= MAX_SCRIPTS or event["length"] > MAX_SCRIPT_LENGTH or self._length > MAX_TOTAL_LENGTH:
            self._gap(_TOO_MUCH)
            return
        self._loads.append(_Load(Script(event["url"]), event))
        self._tabs[cdp][event["scriptId"]] = self._loads[-1]
        earlier = self._texts.get(event["hash"])
        if earlier is None or (earlier.done() and not earlier.cancelled() and earlier.result() is None):
            # At once, because the debugger forgets a script when its document goes.
            self._texts[event["hash"]] = asyncio.create_task(_text_of(cdp, event))

    async def finish(self) -> None:
        """Call while the app is still up."""
        try:
            async with asyncio.timeout(_COUNTING_SECONDS):
                await asyncio.gather(*map(self._count, list(self._tabs)))
                await asyncio.gather(*self._texts.values())
        except TimeoutError:
            self._gap("a page did not answer")
        kept = [load for load in self._loads if self._complete(load)]
        if len(kept) < len(self._loads):
            self._gap("a script was gone before it could be read")
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_FETCHING_SECONDS):
                await self._fetch_maps(kept)
        self._coverage.scripts += [load.script for load in kept]
        self._coverage.gaps.remove(_UNFINISHED)

    def close(self) -> None:
        for task in self._texts.values():
            task.cancel()

    async def _count(self, cdp: CDPSession) -> None:
        if self._length > MAX_TOTAL_LENGTH:
            return
        with contextlib.suppress(PlaywrightError):
            for counted in (await cdp.send("Profiler.takePreciseCoverage"))["result"]:
                if load := self._tabs[cdp].get(counted["scriptId"]):
                    _note_counts(load, counted)

    def _complete(self, load: _Load) -> bool:
        script, event, reading = load.script, load.event, self._texts[load.event["hash"]]
        if not reading.done() or reading.cancelled() or (text := reading.result()) is None:
            return False
        script.text = text
        if _HIDDEN_WORKER.search(text):
            self._gap(_WORKER)
        if named := event.get("sourceMapURL"):
            try:
                script.map_url = script.url if named.startswith("data:") else urljoin(script.url, named)
            except ValueError:
                script.map_url = named
        first, column = event["startLine"], event["startColumn"]
        script.throws = [
            (line - first, at - column * (line == first))
            for url, line, at in self._throws
            if url == script.url and (first, column) <= (line, at) <= (event["endLine"], event["endColumn"])
        ]
        return True

    async def _fetch_maps(self, loads: list[_Load]) -> None:
        maps: dict[str, bytes | None] = {}
        room = MAX_TOTAL_MAP_BYTES
        for load in loads:
            named = load.event.get("sourceMapURL", "")
            url = named if named.startswith("data:") else load.script.map_url
            if url and url not in maps and len(maps) < MAX_MAPS:
                limit = min(room, MAX_MAP_BYTES)
                maps[url] = _inline(url, limit) if url.startswith("data:") else await _fetch(url, self._ports, limit)
                room -= len(maps[url] or b"")
            load.script.map = maps.get(url)


def _function(counted: dict[str, Any]) -> Function:
    ranges = tuple((one["startOffset"], one["endOffset"], one["count"]) for one in counted["ranges"])
    if counted["functionName"].startswith("<"):
        # V8 makes up functions for a class's fields, and their ranges take in code that runs at other times.
        return Function(((*ranges[0][:2], 1),), by_block=False)
    return Function(ranges, counted["isBlockCoverage"])


def _note_counts(load: _Load, counted: dict[str, Any]) -> None:
    functions = [_function(one) for one in counted["functions"]]
    if counted["url"] == load.script.url and functions:
        load.script.functions = functions
        start, end, count = functions[0].ranges[0]
        load.script.whole = functions[0].by_block and count > 0 and (start, end) == (0, load.event["length"])


async def _text_of(cdp: CDPSession, event: dict[str, Any]) -> str | None:
    try:
        text: str = (await cdp.send("Debugger.getScriptSource", {"scriptId": event["scriptId"]}))["scriptSource"]
    except PlaywrightError:
        return None
    return text if len(text.encode("utf-16-le", "surrogatepass")) == 2 * event["length"] else None


def _inline(url: str, limit: int) -> bytes | None:
    kind, _, payload = url.partition(",")
    try:
        data = base64.b64decode(payload) if kind.endswith(";base64") else unquote_to_bytes(payload)
    except ValueError:
        return None
    return data if len(data) <= limit else None


class _Received(io.BytesIO):
    """Stands in for the socket that `http.client` reads a response from."""

    def makefile(self, mode: str) -> io.BytesIO:
        return self


async def _fetch(url: str, ports: Ports, limit: int) -> bytes | None:
    """From the app's own ports alone, and following no redirect."""
    try:
        parts = urlsplit(url)
        port = parts.port or 80
        if parts.scheme != "http" or parts.hostname not in ("localhost", "127.0.0.1", "::1") or port not in ports:
            return None
        target = quote((parts.path or "/") + (parts.query and f"?{parts.query}"), safe="/?&=%@:+,;$")
        received = _Received()
        with contextlib.closing(await ports[port]()) as app:
            await app.write(f"GET {target} HTTP/1.1\r\nHost: localhost:{port}\r\nConnection: close\r\n\r\n".encode())
            while data := await app.read():
                received.write(data)
                if received.tell() > limit:
                    return None
        received.seek(0)
        response = http.client.HTTPResponse(received)  # type: ignore[arg-type]
        response.begin()
        return response.read(limit) if response.status == 200 else None
    except (ValueError, OverflowError, OSError, http.client.HTTPException, Refused, TunnelClosed):
        return None
