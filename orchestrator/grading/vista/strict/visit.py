"""One page of the design, on a fresh server and in a fresh profile."""

import contextlib
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from orchestrator.browser.chromium import Visit
from orchestrator.browser.proxy import Ports
from orchestrator.browser.search import Unmet
from orchestrator.browser.session import Recording
from orchestrator.browser.tab import PageDown, PageMoved
from orchestrator.errors import OrchestrateError
from orchestrator.grading.vista import addresses
from orchestrator.grading.vista.geometry import distance, grown
from orchestrator.grading.vista.records import Element, Occurrence, Seen, Sighting
from orchestrator.grading.vista.rules import Examination, Examined, Photo, whole_page
from orchestrator.grading.vista.strict import forms
from orchestrator.grading.vista.strict.behaviour import OWN_MARGIN, Case
from orchestrator.grading.vista.strict.checks import Check, around, difference
from orchestrator.grading.vista.strict.matching import Layout
from orchestrator.grading.vista.strict.settings import StrictSettings
from orchestrator.grading.vista.strict.user import Control, User
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.task.design import Annotation, Page
from orchestrator.task.steps import Viewport

_WINDOW_HEIGHT, _ONE_SCREEN = 900, 1200
_MAX_GUESSES, _MAX_ROUNDS, _MAX_HOVERS, _MAX_SCREENS = 6, 12, 40, 20
_MAX_DOWN = 3
# A row takes a second or two.
_SECONDS_A_ROW = 60
_SAME_CONTROL_PIXELS = 300


def window_of(page: Page) -> Viewport:
    return Viewport(width=page.width, height=page.height if page.height <= _ONE_SCREEN else _WINDOW_HEIGHT)


async def _photograph(user: User) -> Photo:
    await (tab := await user.tab()).release()
    return await tab.guard(whole_page(tab.page), 30)


class _Gone(OrchestrateError):
    """The page is not as it was first seen."""


@dataclass
class PageVisit:
    examination: Examination
    settings: StrictSettings
    page: Page
    lingering: set[str]
    _examined: Examined | None = None
    _is_restless: bool | None = None
    _login: str = ""
    _is_member: bool = False
    _began: float = field(default_factory=time.monotonic)
    _downs: list[int] = field(default_factory=list)

    def layout(self, sighting: Sighting) -> Layout:
        shows_places = self.examination.brief.design.shows_places
        return Layout(self.page, sighting.elements, sighting.occurrences, self.settings, shows_places)

    async def run(self) -> Examined:
        """A check can spoil the server for those after it, as by logging out. Those then get a new one."""
        while self._examined is None or self._pending():
            async with self.examination.app.fresh() as running, self._user(running.ports) as user:
                if self._examined is None:
                    self._examined = await self._survey(user)
                    if self.page.access == "guest" and not self._is_shown(self._examined.sighting):
                        self._is_member = True
                        await self._log_in(user)
                        self._examined = await self._survey(user)
                elif self._examined.sighting.url:
                    await user.open(self._examined.sighting.url)
                await self._check_all(user, running.ports, self._examined)
                self._examined.log += await running.logs()
        return self._examined

    @property
    def _is_hopeless(self) -> bool:
        allowed = _SECONDS_A_ROW * (len(self.page.critical) + 5)
        return len(self._downs) >= 2 * _MAX_DOWN or time.monotonic() - self._began > allowed

    def _pending(self) -> list[tuple[Annotation, Element]]:
        assert self._examined
        sighting, layout = self._examined.sighting, self.layout(self._examined.sighting)
        if sighting.problem or layout.text_share < self.settings.text_share:
            return []
        matches = layout.matches()
        found = ((one, matches[one.id].element) for one in self.page.critical if one.id not in self._examined.rows)
        return [(one, sighting.elements[index]) for one, index in found if index is not None]

    @contextlib.asynccontextmanager
    async def _user(self, ports: Ports, is_member: bool = False) -> AsyncIterator[User]:
        examination, conditions = self.examination, self.settings.browser
        with scratch_folder() as folder:
            visit = Visit(ports, window_of(self.page), conditions, Recording("", "", folder, None), lambda _: b"")
            async with examination.browser.session(visit) as session:
                user = User(session, self.lingering)
                with user.minding_the_page():
                    if is_member or self._is_member or self.page.access == "member":
                        await self._log_in(user)
                    yield user

    async def _log_in(self, user: User) -> None:
        """Where the login takes two pages, it begins on the one that welcomes."""
        design, table = self.examination.brief.design, self.examination.table
        gates = [table.get(one.number, "/login") for one in design.pages if one.access == "login"]
        earlier = [
            table[one.number] for one in design.pages if addresses.slug(one.key) == "welcome" and one.number in table
        ]
        for path in [*gates, *earlier] if gates else ():
            self._login = await forms.log_in(user, path, design.account)
            if self._login.startswith(forms.LOGGED_IN):
                return

    async def _survey(self, user: User) -> Examined:
        table, best = self.examination.table, None
        paths = addresses.candidates(self.page, table)[: 1 if self.page.number in table else _MAX_GUESSES]
        problem = "no address opens its page"
        for path in paths:
            try:
                await user.open(path)
            except Unmet as unmet:
                problem = f"{path} does not open: {unmet}"
                continue
            await user.remember_profile()
            sighting = await user.steadily(partial(self._sight, user, path))
            if not self._is_shown(sighting):
                # Some pages draw a part only once it has been scrolled to.
                await self._scroll_through(user)
                sighting = await user.steadily(partial(self._sight, user, path))
            if best is None or self._is_shown(sighting):
                await user.scroll_to((0, 0))
                best = Examined(sighting, await user.steadily(partial(_photograph, user)))
            if self._is_shown(sighting):
                break
        return best or Examined(self.examination.sighting(self.page, problem=problem, login=self._login))

    def _is_shown(self, sighting: Sighting) -> bool:
        return self.layout(sighting).text_share >= self.settings.text_share

    async def _scroll_through(self, user: User) -> None:
        height = window_of(self.page).height
        for top in [*range(height, (await user.condition()).height, height)][:_MAX_SCREENS]:
            await user.scroll_to((0, top))
            await user.settle(quiet=0)
        await user.scroll_to((0, 0))
        await user.settle("later")

    async def _sight(self, user: User, path: str) -> Sighting:
        controls, written = await user.controls(), await user.written([one.text for one in self.page.phrases])
        layout = Layout(self.page, controls, written, self.settings, self.examination.brief.design.shows_places)
        near = {index: one for index, one in enumerate(written) if layout.counts(one)}
        shown = await user.read(near, self.settings.text_share * len(self.page.own))
        occurrences = [
            Occurrence(phrase=one.phrase, box=one.box, is_shown=index in shown or None)
            for index, one in enumerate(written)
        ]
        layout = replace(layout, occurrences=occurrences)
        if layout.text_share >= self.settings.text_share:
            controls = await self._proven(user, layout, controls)
        elements = [Element(**one.model_dump(exclude={"number"})) for one in controls]
        return self.examination.sighting(
            self.page, url=path, login=self._login, elements=elements, occurrences=occurrences
        )

    async def _proven(self, user: User, layout: Layout, controls: list[Control]) -> list[Control]:
        """Pixels cost time, so only the controls that would earn something are looked at."""
        controls, hovers, document = list(controls), 0, (await user.tab()).document
        for attempt in range(_MAX_ROUNDS + 1):
            matches = replace(layout, elements=controls).matches()
            chosen = {index for one in self.page.critical if (index := matches[one.id].element) is not None}
            if attempt == _MAX_ROUNDS:
                return [one if one.is_shown else one.model_copy(update={"is_shown": False}) for one in controls]
            if not (unknown := sorted(index for index in chosen if controls[index].is_shown is None)):
                break
            shown = await user.painted([controls[index].number for index in unknown])
            for index in unknown:
                number = controls[index].number
                if number not in shown and (hovers := hovers + 1) <= _MAX_HOVERS:
                    shown |= await user.painted([number]) if await (await user.searcher()).hover(number) else set()
                controls[index] = controls[index].model_copy(update={"is_shown": number in shown})
            if (await user.tab()).document != document:
                raise PageMoved("the page changed under the mouse")
        return controls

    async def _check_all(self, user: User, ports: Ports, examined: Examined) -> None:
        design, table, path = self.examination.brief.design, self.examination.table, str(examined.sighting.url)
        account = design.account
        identities: Sequence[tuple[str, str] | None] = [None]
        if self.page.access == "login":
            identities = [(account.email, account.password), (account.username, account.password)]
        if pending := self._pending():
            await user.remember_profile()
        for position, (annotation, element) in enumerate(pending):
            self.examination.doing(self.page.criterion(annotation))
            case = Case(design, self.page, annotation, table, self.settings.text_share)
            check = Check(user, case, partial(self._reopen, user, path, element), identities, self._is_restless)
            try:
                if self._is_hopeless:
                    raise _Gone("the page keeps hanging or crashing, or never comes to rest")
                with user.minding_the_page():
                    seen = await check.run()
                if annotation.stores and case.at_first_sight(seen):
                    seen = seen.model_copy(update={"is_kept": await self._is_kept(ports, check, seen, element)})
            except _Gone as gone:
                if position and not self._is_hopeless:
                    return
                seen = Seen(rules="strict", problem=str(gone))
            except (PageDown, PageMoved) as down:
                await self.examination.browser.check_health()
                if annotation.id in self._downs:
                    examined.rows[annotation.id] = Seen(rules="strict", problem=f"twice, {down}"), ()
                self._downs.append(annotation.id)
                return
            examined.rows[annotation.id], self._is_restless = (seen, check.photos), check.is_restless

    async def _reopen(self, user: User, path: str, element: Element) -> Control:
        await user.restore_profile()
        with contextlib.suppress(Unmet):
            await user.open(path)
            return await self._find(user, element)
        raise _Gone("the page does not open a second time")

    async def _find(self, user: User, element: Element) -> Control:
        for _ in range(2):
            alike = [one for one in await user.controls() if (one.tag, one.testid) == (element.tag, element.testid)]
            worded = [
                one
                for one in alike
                if one.text == element.text and distance(one.box, element.box) <= _SAME_CONTROL_PIXELS
            ]
            if found := worded or [one for one in alike if distance(one.box, element.box) <= 20]:
                return min(found, key=lambda one: distance(one.box, element.box))
            await user.settle("later", quiet=0.3)
        raise _Gone("it is not there when the page is opened again")

    async def _is_kept(self, ports: Ports, check: Check, seen: Seen, element: Element) -> bool:
        async with self._user(ports, is_member=True) as user:
            with contextlib.suppress(Unmet, _Gone):
                if seen.is_filled:
                    await user.open(seen.url if seen.url.startswith("/") and seen.url[1:2] not in ("/", "\\") else "/")
                    # Neither the address nor a field may be what holds the words.
                    is_kept = "4217" not in seen.url.partition("?")[2] and bool(await user.share_shown([forms.MARK], 1))
                    image = (await user.picture()).image
                else:
                    await user.open(str(self._examined and self._examined.sighting.url))
                    await user.point_at((await self._find(user, element)).number)
                    image, before = (await user.picture()).image, check.before
                    assert before and check.after
                    left, top, right, bottom = map(round, grown(before.control, OWN_MARGIN))
                    was, became, now = (
                        one.crop((left, top, right, bottom)) for one in (before.image, check.after, image)
                    )
                    unlike_was, unlike_became = difference(was, now), difference(became, now)
                    is_kept = bool(around(unlike_was)) and unlike_became.histogram()[255] < unlike_was.histogram()[255]
                check.photos.append(Photo.of(image, "kept", "In a new profile"))
                return is_kept
        return False
