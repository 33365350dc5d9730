"""The tools with which a judge uses the app."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from orchestrator.browser.records import Outline, StepRecord, Version
from orchestrator.bundle.folder import Bundle
from orchestrator.errors import BadStep
from orchestrator.grading.judges import arguments, reporting
from orchestrator.grading.judges.desk import Desk
from orchestrator.grading.judges.evidence import Evidence
from orchestrator.grading.judges.quoting import Quoter
from orchestrator.grading.rules import went_well
from orchestrator.grading.seats.case import Message, Picture, Refusal
from orchestrator.task.steps import Step

_LOOK = Step(look=True)


def screenshots(bundle: Bundle, records: Sequence[StepRecord]) -> tuple[Picture, ...]:
    paths = [bundle.evidence(record.criterion) / record.screenshot for record in records if record.screenshot]
    return tuple(Picture(bundle.name_of(path), "image/png", path.read_bytes()) for path in paths)


@dataclass
class Browsing:
    desk: Desk
    bundle: Bundle
    evidence: Evidence
    quoter: Quoter
    uploads: frozenset[str]
    steps_left: int
    _seen: dict[Version, Outline] = field(default_factory=dict)

    async def act(self, act: arguments.Act) -> Message:
        self._admit(act.steps, act.on)
        if act.fresh:
            await self.desk.close(act.on)
        records, stop = await self._perform(act.steps, act.on)
        parts = [self._report(records, act.on), stop]
        has_acted = any(step.is_action for step in (*act.steps, *(one.step for one in records[:1])))
        if records and records[-1].screenshot and (act.screenshot or has_acted):
            seen = await self._look(act.on, whole=False)
            return Message("\n".join(filter(None, [*parts, seen.text])), seen.pictures if act.screenshot else ())
        return Message("\n".join(filter(None, parts)))

    async def expect(self, check: arguments.Check) -> Message:
        return await self.act(arguments.Act(steps=(Step(expect=check.check),), on=check.on))

    async def measure(self, measure: arguments.Measure) -> Message:
        return await self.act(arguments.Act(steps=(Step(measure=measure.target),), on=measure.on))

    async def look(self, look: arguments.Look) -> Message:
        self._admit([_LOOK], look.on)
        return await self._look(look.on, whole=True, page=look.page)

    async def reset(self, reset: arguments.Reset) -> Message:
        self._admit([_LOOK], reset.on)
        await self.desk.close(reset.on)
        return Message((await self._look(reset.on, whole=False)).text)

    async def compare(self, _: arguments.Compare) -> Message:
        visiting = self.desk.current("submission")
        actions = [one.step for one in visiting.records if one.step.is_action and went_well(one)] if visiting else []
        self._admit([*actions, _LOOK, _LOOK], "original")
        await self.desk.close("original")
        records, stop = await self._perform(actions, "original")
        looks = [(await self.desk.perform(_LOOK, on))[-1] for on in ("original", "submission")]
        before, after = await self._outline("original"), await self._outline("submission")
        parts = ["Your actions, on the original:", self._report(records, "original"), stop]
        parts += ["The first picture is the original, and the second the submission:", self._report(looks)]
        if before and after:
            lines = reporting.changes(before, after) or ["(none)"]
            parts += ["Changes from the original's outline:", self.quoter.excerpt(lines)]
        return Message("\n".join(filter(None, parts)), screenshots(self.bundle, looks))

    async def screenshot(self, screenshot: arguments.Screenshot) -> Message:
        record = self.evidence.find(screenshot.step)
        if not (record and record.screenshot):
            raise Refusal(f"No screenshot was recorded for {screenshot.step[:100]}.")
        return Message(self._report([record], record.on), screenshots(self.bundle, [record]))

    def _admit(self, steps: Sequence[Step], on: Version) -> None:
        if on not in self.desk.apps:
            raise Refusal("This task has no original app.")
        for name in (name for step in steps if step.upload for name in step.upload.files):
            if name not in self.uploads:
                raise Refusal(f"{name} cannot be uploaded. Use make, or one of: {', '.join(self.uploads) or 'none'}.")
        if len(steps) > self.steps_left:
            raise Refusal(f"You have {self.steps_left} browser steps left. Conclude from what you have.")
        self.steps_left -= len(steps)

    async def _perform(self, steps: Sequence[Step], on: Version) -> tuple[list[StepRecord], str]:
        """The records, and why they end early. A check that fails stops nothing."""
        records: list[StepRecord] = []
        for index, step in enumerate(steps):
            try:
                taken = await self.desk.perform(step, on)
            except BadStep as error:
                return records, f"Stopped: your step {index + 1} {error.problem}"
            records += taken
            if taken[-1].screenshot is None:
                return records, "Stopped: the page is down. Your next step opens a fresh one."
            if taken[-1].step.is_action and not went_well(taken[-1]) and index + 1 < len(steps):
                return records, f"Stopped at the failed action; {len(steps) - index - 1} steps were not taken."
        return records, ""

    def _report(self, records: Sequence[StepRecord], on: Version = "submission") -> str:
        if not records:
            return ""
        return self.quoter.excerpt(reporting.step_lines(records), on == "submission")

    async def _outline(self, on: Version) -> Outline | None:
        visiting = self.desk.current(on)
        return await visiting.session.outline() if visiting and not visiting.is_down else None

    async def _look(self, on: Version, whole: bool, page: int = 1) -> Message:
        records = await self.desk.perform(_LOOK, on)
        lines, visiting = list(reporting.step_lines(records)), self.desk.current(on)
        if visiting and (outline := await self._outline(on)):
            lines.append(reporting.heading(outline, records[-1].url))
            passed = await visiting.session.passed_texts()
            lines += [
                f"  changed since the last action, and now gone or partly hidden: {text[:200]!r}" for text in passed[:5]
            ]
            changed = None if whole or on not in self._seen else reporting.changes(self._seen[on], outline)
            if changed is not None and len(changed) < len(outline.lines):
                lines += ["Changes to the outline since you last saw it, in any visit:", *(changed or ["(none)"])]
            else:
                lines += ["Outline:", *(f" {line}" for line in outline.lines)]
            self._seen[on] = outline
        text = self.quoter.page(lines, page, "look", on == "submission")
        return Message(text, screenshots(self.bundle, records[-1:]) if page == 1 else ())
