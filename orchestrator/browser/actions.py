"""Actions, done with the mouse and keyboard alone."""

import contextlib
import mimetypes
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from unicodedata import normalize

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import FilePayload

from orchestrator.browser.pixels import Box, plain_picture
from orchestrator.browser.records import Measured
from orchestrator.browser.search import Searcher, Unmet
from orchestrator.browser.sight import Facts, Match, facts_of
from orchestrator.browser.tab import PageMoved
from orchestrator.errors import BadStep
from orchestrator.task import steps
from orchestrator.task.steps import MaybeTarget, Point

_TYPED_LETTERS = 80
# Of a date with a time to the second. A field with only some of them cleared keeps its form from being sent.
_DATE_PARTS = 7
_SLIDER_PRESSES = 2000
_STILL_MOVING_LOOKS = 8
# Times the wait of a check. Toasts that cover a target often last just as long as that, so it would be a race.
_PATIENCE = 1.4


@dataclass(frozen=True)
class Done:
    detail: str
    box: Box | None = None
    skipped: bool = False
    measured: tuple[Measured, ...] = ()


@dataclass(frozen=True)
class Reached:
    match: Match
    facts: Facts
    point: Point

    def done(self, verb: str) -> Done:
        return Done(f"{verb} {self.facts.description}", self.facts.in_window)


class Actor:
    def __init__(self, searcher: Searcher, read_file: Callable[[str], bytes]) -> None:
        self._searcher, self._tab, self._read_file = searcher, searcher.tab, read_file
        self._mouse, self._keyboard = self._tab.page.mouse, self._tab.page.keyboard

    async def _reach(
        self, target: MaybeTarget, at: Point | None = None, *, enabled: bool = True, patient: bool = True
    ) -> Reached:
        """Waits until the target is shown, still and open to the mouse."""
        reason = "the page kept changing"
        async for moment in self._searcher.looks(every=4, patience=_PATIENCE):
            with contextlib.suppress(PageMoved):
                census = await self._searcher.census(target, "best", hover=True)
                reason, moving = census.why_none(target), False
                for match in census.matches(target)[:10]:
                    if match.spot is not None:
                        await self._searcher.hover(match.spot)
                    aim = await self._searcher.aim(match.handle, at)
                    facts = await facts_of(self._tab, match)
                    moving = aim.moving and moment < _STILL_MOVING_LOOKS
                    if aim.point and not moving and (facts.enabled or not enabled):
                        return Reached(match, facts, aim.point)
                    obstacle = aim.obstacle or ("it keeps moving" if moving else "it is disabled")
                    reason = f"{facts.description} is shown, but {obstacle}"
                    # A disabled match is the target all the same. Only one behind something gives way to the next.
                    if aim.point or moving:
                        break
                if not patient and not moving:
                    break
        raise Unmet(reason)

    async def _press_mouse(self, reached: Reached, button: str = "left", count: int = 1) -> None:
        await self._tab.release()
        await self._tab.guard(self._mouse.click(*reached.point, button=button, click_count=count))  # type: ignore[arg-type]
        self._tab.mouse = reached.point

    async def _press_key(self, key: str, times: int = 1) -> None:
        await self._tab.release()
        for _ in range(times):
            try:
                await self._tab.guard(self._keyboard.press(key))
            except PlaywrightError as error:
                if "Unknown key" in error.message:
                    raise BadStep(f'presses "{key}", which is no key. Use one like Enter.') from error
                raise

    async def _wait_for_caret(self, reached: Reached) -> None:
        async for _ in self._searcher.moments(1):
            if await self._tab.ask_running("isTyping"):
                return
        raise Unmet(f"{reached.facts.description} takes no text")

    async def click(self, click: steps.Click) -> Done:
        done = Done("it is not shown", skipped=True)
        for count in range(click.times):
            if count:
                await self._searcher.after_input()
            if click.if_shown:
                await self._searcher.settle()
            try:
                reached = await self._reach(click, click.at, enabled=not click.if_enabled, patient=not click.if_shown)
            except Unmet:
                if click.if_shown:
                    return done
                raise
            # Also when it claims to be disabled: a user can try, and the claim may be false.
            await self._press_mouse(reached, click.button, 2 if click.double else 1)
            done = reached.done("clicked" if reached.facts.enabled else "clicked the disabled")
        return done

    async def hover(self, target: steps.Pointed) -> Done:
        reached = await self._reach(target, target.at, enabled=False)
        await self._tab.move_mouse(reached.point)
        return reached.done("hovered over")

    async def _focus(self, target: MaybeTarget) -> Reached:
        """By a click, unless the click would do something of its own. Then by Tab."""
        reached = await self._reach(target)
        if reached.facts.focused:
            return reached
        if reached.facts.control == "range":
            reached = await self._thumb(reached)
        elif reached.facts.control in ("checkbox", "radio", "select", "button", "submit", "a", "summary"):
            for _ in range(300):
                await self._press_key("Tab")
                if await self._tab.ask_running("hasFocus", reached.match.number):
                    return reached
            raise Unmet(f"the Tab key never reaches {reached.facts.description}")
        await self._press_mouse(reached)
        return reached

    async def fill(self, fill: steps.Fill) -> Done:
        reached = await self._reach(fill)
        control = reached.facts.control
        if control == "range":
            await self._slide(reached, fill.value)
        elif control in ("date", "time", "month", "datetime-local"):
            await self._press_mouse(await self._reach(fill, (10, (reached.facts.box[3] - reached.facts.box[1]) / 2)))
            for key in keys_for_date(fill.value) if fill.value else ["Backspace", "ArrowRight"] * _DATE_PARTS:
                await self._press_key(key)
        else:
            await self._press_mouse(reached)
            await self._wait_for_caret(reached)
            await self._press_key("Control+a")
            if not fill.value:
                await self._press_key("Delete")
            elif len(fill.value) > _TYPED_LETTERS or "\n" in fill.value:
                await self._tab.guard(self._keyboard.insert_text(fill.value))
            else:
                await self._tab.guard(self._keyboard.type(fill.value), extra_seconds=len(fill.value) / 4)
        return reached.done("filled")

    async def _slide(self, reached: Reached, value: str) -> None:
        """Arrow keys, one step at a time. The page may stop the slider short; the checks that follow decide."""
        try:
            goal = float(value)
        except ValueError:
            raise Unmet(f"{reached.facts.description} is a slider, and takes only a number") from None
        tab, number = self._tab, reached.match.number
        if not reached.facts.focused:
            await self._press_mouse(await self._thumb(reached))
        current = await tab.ask_running("sliderValue", number)
        rising = current is not None and goal > current
        for _ in range(_SLIDER_PRESSES):
            if current is None or abs(goal - current) < 1e-9 or (goal > current) != rising:
                return
            await self._press_key("ArrowUp" if rising else "ArrowDown")
            before, current = current, await tab.ask_running("sliderValue", number)
            if current == before:
                await tab.ask_running("nextFrame")
                if (current := await tab.ask_running("sliderValue", number)) == before:
                    return

    async def _thumb(self, reached: Reached) -> Reached:
        """Where a click takes hold of a slider and moves it least."""
        with contextlib.suppress(PageMoved):
            at = await self._tab.ask("thumb", reached.match.number)
            if point := (await self._searcher.aim(reached.match.number, at)).point:
                return Reached(reached.match, reached.facts, point)
        return reached

    async def select(self, select: steps.Select) -> Done:
        reached = await self._reach(select)
        if reached.facts.control != "select":
            if reached.facts.control != "list":
                await self._press_mouse(reached)
                await self._searcher.after_input()
            await self._press_mouse(await self._reach(steps.Target(role="option", name=select.option)))
            return reached.done("chose from")
        options = reached.facts.options
        fitting = await self._tab.ask_running("test", select.option, options)
        choices = [index for index, fits in enumerate(fitting) if fits]
        if not choices:
            raise Unmet(f"{reached.facts.description} has no such option; it has: {', '.join(options[:20])}")
        wanted = normalize("NFC", select.option).lower()
        index = next((one for one in choices if normalize("NFC", options[one]).lower() == wanted), choices[0])
        await self._press_mouse(reached)
        await self._tab.ask_running("nextFrame")
        if not await self._tab.ask_running("isOpen", reached.match.number):
            await self._press_key("Alt+ArrowDown")
        await self._press_key("Home")
        await self._press_key("ArrowDown", index)
        await self._press_key("Enter")
        return reached.done(f'chose "{options[index]}" in')

    async def set_checked(self, target: steps.Target, wanted: bool) -> Done:
        reached = await self._reach(target)
        if reached.facts.checked is None:
            raise Unmet(f"{reached.facts.description} cannot be checked or unchecked")
        if reached.facts.checked == wanted:
            return reached.done("left as it was:")
        await self._press_mouse(reached)
        return reached.done("checked" if wanted else "unchecked")

    async def press(self, press: steps.Press) -> Done:
        reached = await self._focus(press) if press.has_target else None
        await self._press_key(press.key, press.times)
        return reached.done(f"pressed {press.key} on") if reached else Done(f"pressed {press.key}")

    async def drag(self, drag: steps.Drag) -> Done:
        start = await self._reach(drag, drag.at)
        await self._tab.move_mouse(start.point)
        await self._tab.guard(self._mouse.down())
        if drag.to:
            # The first movement begins the drag, and many pages show their drop targets only then.
            await self._tab.move_mouse((start.point[0] + 6, start.point[1] + 6), steps=2)
            end = await self._drop_point(drag.to)
        else:
            assert drag.by
            end = (start.point[0] + drag.by[0], start.point[1] + drag.by[1])
        await self._tab.move_mouse(end, steps=8)
        await self._tab.ask_running("nextFrame")
        await self._tab.move_mouse(end)
        self._tab.is_dragging = True
        if drag.hold:
            return start.done("dragged, and still holds,")
        await self.let_go()
        return start.done("dragged")

    async def let_go(self) -> None:
        self._tab.is_dragging = False
        await self._tab.release()
        await self._tab.guard(self._mouse.up())

    async def _drop_point(self, target: steps.Pointed) -> Point:
        reason = "the page kept changing"
        async for _ in self._searcher.moments():
            with contextlib.suppress(PageMoved):
                census = await self._searcher.census(target, "best", hover=False)
                reason = f"where to drop it: {census.why_none(target)}"
                for match in census.matches(target)[:1]:
                    if point := (await self._searcher.aim(match.handle, target.at)).point:
                        return point
                    reason = "the mouse cannot reach where to drop it"
        raise Unmet(reason)

    async def scroll(self, scroll: steps.Scroll) -> Done:
        reached = await self._reach(scroll, enabled=False) if scroll.has_target else None
        size = self._tab.page.viewport_size
        assert size
        await self._tab.move_mouse(reached.point if reached else (size["width"] / 2, size["height"] / 2))
        await self._tab.guard(self._mouse.wheel(*scroll.by))
        await self._tab.ask_running("nextFrame")
        return reached.done("turned the wheel over") if reached else Done("turned the wheel")

    async def upload(self, upload: steps.Upload) -> Done:
        contents = [(name, self._read_file(name)) for name in upload.files]
        if made := upload.make:
            contents.append((made.name, plain_picture(made.name) if made.text is None else made.text.encode()))
        files = [
            FilePayload(
                name=PurePosixPath(name).name,
                mimeType=mimetypes.guess_type(name)[0] or "application/octet-stream",
                buffer=content,
            )
            for name, content in contents
        ]
        reached = await self._reach(upload)
        await self._tab.release()
        try:
            async with self._tab.page.expect_file_chooser(timeout=5000) as opening:
                await self._tab.ask_running("nextFrame")
                await self._press_mouse(reached)
            await self._tab.guard((await opening.value).set_files(files))
        except PlaywrightError as error:
            if self._tab.page.is_closed():
                raise
            raise Unmet(f"a click on {reached.facts.description} opens no chooser that takes these files") from error
        return reached.done("uploaded through")


def keys_for_date(value: str) -> list[str]:
    """The keys that enter an ISO date, month or time, in the order of US English fields."""
    found = re.fullmatch(r"(?:(\d{4})-(\d\d)(?:-(\d\d))?)?T?(?:(\d\d):(\d\d))?", value)
    if not value or not found:
        raise Unmet(f'a date or time field takes a value like 2026-03-01 or 14:30, not "{value}"')
    year, month, day, hour, minute = found.groups()
    keys = [*month, *(day or ["Tab"]), *year] if year else []
    if hour:
        keys += [*(["Tab"] if year else []), *f"{int(hour) % 12 or 12:02}{minute}", "P" if int(hour) >= 12 else "A"]
    return keys
