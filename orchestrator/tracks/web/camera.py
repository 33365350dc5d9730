"""Pictures of the running app, from the browser that will grade it and under its conditions. They are not evidence."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from orchestrator.browser.chromium import BrowserLost, Visit
from orchestrator.browser.proxy import Ports
from orchestrator.browser.records import Conditions, Outline, Selected, StepRecord
from orchestrator.browser.session import Recording, Session
from orchestrator.browser.tab import PageDown
from orchestrator.errors import Fault
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.task.spec import Region
from orchestrator.task.steps import Step, Viewport
from orchestrator.trial.worker import Worker

_MAX_REMARKS = 10
LogIn = Callable[[Session, str], Awaitable[str]]
"""Takes the login page's path, and says what came of it."""


@dataclass(frozen=True)
class Shot:
    png: bytes | None
    remarks: list[str]
    records: tuple[StepRecord, ...] = ()
    outline: Outline | None = None
    selected: Selected | None = None


@dataclass(frozen=True)
class Camera:
    worker: Worker
    viewport: Viewport
    conditions: Conditions

    async def shoot(
        self,
        ports: Ports,
        opening: Step,
        region: Region | None = None,
        first: Callable[[Session], Awaitable[str]] | None = None,
    ) -> Shot:
        selected = outline = None
        with scratch_folder() as folder, self.worker.lent_browser() as browser:
            recording = Recording("", "", folder, trace=None)
            visit = Visit(ports, self.viewport, self.conditions, recording, lambda _: b"")
            try:
                async with (await browser()).session(visit) as session:
                    remarks = [await first(session)] if first else []
                    records = [await session.perform(opening)]
                    if records[0].outcome == "ok":
                        if region:
                            selected = await session.select(region)
                        records.append(await session.perform(Step(look=True)))
                        outline = await session.outline()
            # The page may have done this, and an agent must not be able to void its own trial.
            except (BrowserLost, Fault, PageDown) as error:
                return Shot(None, [str(error)])
            picture = records[-1].screenshot
            png = (folder / picture).read_bytes() if picture and records[-1].outcome == "ok" else None
        remarks.append(records[0 if png else -1].detail)
        if png and not records[-1].url.endswith(str(opening.goto)):
            remarks.append(f"it went on to {records[-1].url}")
        remarks += [f"console error: {error}" for record in records for error in record.console_errors]
        return Shot(png, remarks[:_MAX_REMARKS], tuple(records), outline, selected)
