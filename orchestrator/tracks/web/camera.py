"""Pictures of the running app for the agent, from the browser that will grade it. They are not evidence."""

import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from orchestrator.browser.chromium import BrowserLost, Chromium, Visit
from orchestrator.browser.proxy import Ports
from orchestrator.browser.records import Conditions
from orchestrator.browser.session import Recording
from orchestrator.errors import Fault
from orchestrator.task.steps import Step, Viewport

_MAX_REMARKS = 10


@dataclass(frozen=True)
class Shot:
    png: bytes | None
    remarks: list[str]


@dataclass(frozen=True)
class Camera:
    browser: Callable[[], Awaitable[Chromium]]
    viewport: Viewport

    async def shoot(self, ports: Ports, opening: Step) -> Shot:
        conditions = Conditions(
            clock=datetime.now(UTC), timezone="UTC", locale="en-US", seed=1, wait_seconds=5, hang_seconds=10
        )
        with tempfile.TemporaryDirectory(prefix="orchestrate-") as folder:
            visit = Visit(ports, self.viewport, conditions, Recording("", "", Path(folder), trace=None), lambda _: b"")
            try:
                async with (await self.browser()).session(visit) as session:
                    records = [await session.perform(opening)]
                    if records[0].outcome == "ok":
                        records.append(await session.perform(Step(look=True)))
            # The page may have done this, and an agent must not be able to void its own trial.
            except (BrowserLost, Fault) as error:
                return Shot(None, [str(error)])
            picture = records[-1].screenshot
            png = Path(folder, picture).read_bytes() if picture and records[-1].outcome == "ok" else None
        remarks = [records[0 if png else -1].detail]
        remarks += [f"console error: {error}" for record in records for error in record.console_errors]
        return Shot(png, remarks[:_MAX_REMARKS])
