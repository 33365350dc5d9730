"""A web task whose app starts empty, and what its agent is told."""

from orchestrator.bundle.records import Mode
from orchestrator.compose.host import Host
from orchestrator.grading.vista.method import brief_of
from orchestrator.grading.vista.strict import forms
from orchestrator.grading.vista.strict.user import User
from orchestrator.harness.delivery import Delivery
from orchestrator.task.folder import Task
from orchestrator.task.spec import App, Limits
from orchestrator.tracks.sandboxed.asking import asking
from orchestrator.tracks.web.camera import LogIn
from orchestrator.tracks.web.prompt import rules
from orchestrator.tracks.web.track import WebTrack

INPUTS = "/inputs"


def write_prompt(task: Task, app: App, limits: Limits, mode: Mode, delivery: Delivery, host: Host | None) -> str:
    design = brief_of(task).design
    account, widths = design.account, " or ".join(map(str, sorted({page.width for page in design.pages})))
    wanted = [
        "Build every page, with the design's layout and its own words, sample content included."
        if design.shows_places
        else "Build every page, with the words that the request gives it.",
        f"Pages are opened in a window {widths} pixels wide, and their controls are used with a mouse and a keyboard. "
        "Links must lead to the right page, fields must take input, and toggles and menus must visibly do their work.",
        'A marker such as <search> in the request means: give that element data-testid="search", and every one '
        "of them if it repeats.",
        "Keep data in a database, and fill it at the first start. Grading starts the app many times, each from "
        "nothing. Where a feature needs an outside service, show a demonstration in its place.",
        "README.md must have a section `## Pages` with a table: each page's number in the first column, and in the "
        "second a path that opens it, such as /posts/1.",
    ]
    if any(name.startswith("inputs/") for name in task.visible.tree):
        wanted.insert(0, f"The files that the request names are in {INPUTS}. Look at each page's before you build it.")
    if any(page.access == "login" for page in design.pages):
        wanted.append(
            f"The login form must take the account {account.email} (user name {account.username}) with the password "
            f"`{account.password}`. To see a page behind it, use `app screenshot /some/page --login /your/login`."
        )
    if host:
        back_end = f" and any separate back end on {app.ports[0]}" if app.ports else ""
        wanted.append(
            f"One docker-compose.yml in {app.workdir} must start everything with no other step, and publish the front "
            f"end on port {app.port}{back_end}."
        )
    parts = asking(f"Build the web app that is described below, in {app.workdir}.", task, delivery)
    parts += ["## What to deliver", "\n".join(f"- {line}" for line in wanted)]
    return "\n\n".join([*parts, "## How this works", rules(task, app, limits, mode, host)]) + "\n"


class VistaTrack(WebTrack):
    def given(self) -> dict[str, str]:
        return {"design": INPUTS}

    def log_in(self, task: Task) -> LogIn:
        account = brief_of(task).design.account
        return lambda session, path: forms.log_in(User(session, set()), path, account)


TRACK = VistaTrack("vista", write_prompt)
