"""What a profile does between our steps: errors, requests, dialogs, downloads and new tabs."""

import contextlib
from dataclasses import dataclass, field

from playwright.async_api import BrowserContext, ConsoleMessage, Dialog, Download, Page, Request, Response, WebError
from playwright.async_api import Error as PlaywrightError

from orchestrator.browser.records import Fetch
from orchestrator.task import steps

MAX_PER_STEP = 100
# Playwright keeps objects on the host for each message that it hands us.
_MAX_MESSAGES_PER_STEP = 2000


def plain(text: str, limit: int = 500) -> str:
    """A page's text, cut short and free of half characters."""
    return text[:limit].encode(errors="replace").decode()


@dataclass
class Happenings:
    console_errors: list[str] = field(default_factory=list)
    requests: list[Fetch] = field(default_factory=list)
    dialogs: list[str] = field(default_factory=list)
    downloads: list[str] = field(default_factory=list)


class Journal:
    def __init__(self, context: BrowserContext) -> None:
        self.answer = steps.Dialog()
        self.since_action = Happenings()
        self._since_step = Happenings()
        self.in_flight: set[Request] = set()
        self._context, self._messages = context, 0
        context.on("page", self._on_page)
        context.on("console", self._on_console)
        context.on("weberror", self._on_error)
        context.on("dialog", self._on_dialog)
        context.on("request", self._on_request)
        context.on("response", self._on_response)
        context.on("requestfinished", lambda request: self.in_flight.discard(request))
        context.on("requestfailed", self._on_failure)

    def begin_action(self) -> None:
        self.since_action = Happenings()

    def take(self) -> Happenings:
        taken, self._since_step = self._since_step, Happenings()
        if self._messages >= _MAX_MESSAGES_PER_STEP:
            self._context.on("console", self._on_console)
        self._messages = 0
        return taken

    def _note(self, kind: str, item: str | Fetch) -> None:
        for happenings in (self._since_step, self.since_action):
            if len(items := getattr(happenings, kind)) < MAX_PER_STEP:
                items.append(item)

    def _on_page(self, page: Page) -> None:
        page.on("download", self._on_download)
        page.on("websocket", lambda socket: self._note("requests", Fetch(method="GET", url=plain(socket.url))))

    def _on_download(self, download: Download) -> None:
        self._note("downloads", plain(download.suggested_filename))

    def _on_console(self, message: ConsoleMessage) -> None:
        self._messages += 1
        if self._messages == _MAX_MESSAGES_PER_STEP:
            self._context.remove_listener("console", self._on_console)
        if message.type == "error":
            self._note("console_errors", plain(message.text))

    def _on_error(self, error: WebError) -> None:
        self._note("console_errors", plain(f"Uncaught {error.error.message}"))

    async def _on_dialog(self, dialog: Dialog) -> None:
        self._note("dialogs", plain(dialog.message, 2000))
        with contextlib.suppress(PlaywrightError):
            if self.answer.answer == "accept" or dialog.type == "beforeunload":
                await dialog.accept(dialog.default_value if self.answer.text is None else self.answer.text)
            else:
                await dialog.dismiss()

    def _on_request(self, request: Request) -> None:
        if request.resource_type not in ("eventsource", "media"):
            self.in_flight.add(request)

    def _on_response(self, response: Response) -> None:
        self._note("requests", _fetch(response.request, status=response.status))

    def _on_failure(self, request: Request) -> None:
        self.in_flight.discard(request)
        self._note("requests", _fetch(request, failure=request.failure))


def _fetch(request: Request, status: int | None = None, failure: str | None = None) -> Fetch:
    return Fetch(method=plain(request.method, 20), url=plain(request.url), status=status, failure=failure)
