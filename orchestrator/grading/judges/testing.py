"""What we run ourselves to test a judge's finding: its cited steps again, and the control."""

import asyncio
from dataclasses import dataclass
from functools import partial

from orchestrator.browser.coverage import Coverage
from orchestrator.browser.records import StepRecord
from orchestrator.grading.app import BuiltApp
from orchestrator.grading.judges import control
from orchestrator.grading.judges.docket import Docket
from orchestrator.grading.judges.evidence import Evidence
from orchestrator.grading.judges.records import Tested
from orchestrator.grading.reach.lines import reach
from orchestrator.grading.visits import Logbook


@dataclass(frozen=True)
class Tester:
    docket: Docket
    app: BuiltApp
    logbook: Logbook
    evidence: Evidence

    async def controlled(self, tested: Tested) -> Tested:
        original, controls, idles = self.docket.original, {}, {}
        for trail in control.trails_to_control(self.evidence, tested.finding, original is not None):
            assert original
            async with self.docket.slots:
                until, idle = partial(control.is_settled, trail), list[StepRecord]()
                again = await self.logbook.run(original, trail.steps, "control", "original", until)
                controls[trail.visit] = again[0].visit
                if (blocked := control.blocked_at(trail, again)) and (
                    rest := control.without_actions(trail, blocked)
                ).records:
                    idle = await self.logbook.run(self.app, rest.steps, "control", until=rest.has_strayed)
                    idles[trail.visit] = idle[0].visit
            if control.of_trail(trail, again, idle).is_proven:
                break
        return tested.model_copy(update={"controls": controls, "idles": idles})

    async def rerun(self, tested: Tested) -> Tested:
        reruns, coverages = {}, []
        for trail in self.evidence.trails(tested.finding):
            coverages.append(Coverage())
            async with self.docket.slots:
                again = await self.logbook.run(
                    self.app, trail.steps, "rerun", until=trail.has_strayed, coverage=coverages[-1]
                )
            reruns[trail.visit] = again[0].visit
        reached = await asyncio.to_thread(reach, coverages, self.docket.diff, self.docket.submitted)
        return tested.model_copy(update={"reruns": reruns, "reach": reached})
