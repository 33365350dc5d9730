"""A bundle's rows, read back: for the audit, which works each score out again, and for the viewer."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.records import Verdict
from orchestrator.formats import decode_text, parse_yaml
from orchestrator.grading.exhibit import Exhibit, Figure, Overlay, Pairing, Remark
from orchestrator.grading.vista.geometry import Axis, Box, Fit
from orchestrator.grading.vista.records import ROW, Match, Picture, Probed, Row, Seen, Sighting
from orchestrator.grading.vista.rules import Brief, Rules
from orchestrator.task import design
from orchestrator.task.design import Annotation, Page
from orchestrator.task.spec import TaskSpec

SIGHTING, LOG = "page.json", "app.log"
_JPEG = b"\xff\xd8\xff"


def decide(
    rules: Rules,
    brief: Brief,
    page: Page,
    annotation: Annotation,
    sighting: Sighting,
    match: Match,
    seen: Seen | Probed | None,
) -> tuple[float, Verdict]:
    """Also gives the behaviour."""
    behaviour, why = 0.0, ""
    if match.localisation and seen:
        behaviour, why = rules.behaviour(brief, page, annotation, sighting, match, seen)
        why = f" Behaviour {behaviour:g}: {why}."
    return behaviour, Verdict(
        criterion=page.criterion(annotation),
        submission=sighting.submission,
        verdict=None,
        value=round(match.localisation * behaviour, 6),
        reason=f"Localisation {match.localisation:g}: {match.how}.{why}",
    )


class Ledger:
    def __init__(self, bundle: Bundle, rules: Rules) -> None:
        self.bundle, self._rules = bundle, rules
        self._sightings: dict[str, Sighting] = {}
        self._matches: dict[str, Mapping[int, Match]] = {}
        self._overlays: dict[str, Overlay] = {}

    @cached_property
    def _brief(self) -> Brief:
        key, spec = self.bundle.task / design.FILE, self.bundle.task / "task.yaml"
        request = parse_yaml(decode_text(self.bundle.read_bytes(spec), spec), TaskSpec, spec).request
        return Brief(design.parse_design(self.bundle.read_bytes(key), key), request)

    @cached_property
    def _annotations(self) -> dict[str, tuple[Page, Annotation]]:
        return self._brief.design.rows()

    def _row(self, name: str) -> Row:
        return self.bundle.read(self.bundle.evidence(name) / ROW, Row)

    def _sighting(self, row: Row) -> Sighting:
        if row.sighting not in self._sightings:
            self._sightings[row.sighting] = self.bundle.read(self.bundle.evidence(row.sighting) / SIGHTING, Sighting)
        return self._sightings[row.sighting]

    def _is_picture(self, folder: str, picture: Picture | None) -> bool:
        if not picture or not self.bundle.holds(path := self.bundle.evidence(folder) / picture.file):
            return False
        with path.open("rb") as file:
            return file.read(len(_JPEG)) == _JPEG

    def audit(self, name: str, verdict: Verdict) -> str | None:
        if verdict.log:
            if verdict.log not in (self.bundle.build_log.name, LOG) or not self.bundle.holds(
                self.bundle.root / verdict.log
            ):
                return "the log that it cites is missing"
            return "a log can stand in for a render only in a failure" if verdict.value or verdict.verdict else None
        if name not in self._annotations:
            return "it is no annotation of the design"
        (page, annotation), row = self._annotations[name], self._row(name)
        sighting = self._sighting(row)
        if (row.criterion, row.submission, sighting.page) != (name, verdict.submission, page.key):
            return "it cites a record of another annotation or submission"
        if not (sighting.problem or self._is_picture(row.sighting, sighting.picture)):
            return "its page has no screenshot"
        if row.sighting not in self._matches:
            self._matches[row.sighting] = self._rules.match(self._brief, page, sighting)
        match = self._matches[row.sighting][annotation.id]
        if match.localisation and not row.seen:
            return "its element was found, and no check of it was recorded"
        if not all(self._is_picture(name, one) for one in row.pictures) or (verdict.value and not row.pictures):
            return "its check has no screenshot"
        behaviour, due = decide(self._rules, self._brief, page, annotation, sighting, match, row.seen)
        found, stated = ((one.expected, one.element, one.localisation) for one in (match, row.match))
        is_due = found == stated and behaviour == row.behaviour and verdict.decides_as(due)
        return None if is_due else "it is not what its records show"

    def exhibit(self, name: str, verdict: Verdict | None) -> Exhibit:
        if not verdict or verdict.log or name not in self._annotations:
            is_built = verdict and verdict.log == LOG
            remarks = [Remark("Grader", None, verdict.reason)] if verdict else []
            return Exhibit(remarks, logs=[self.bundle.root / LOG if is_built else self.bundle.build_log])
        row = self._row(name)
        sighting = self._sighting(row)
        facts = {"Page": sighting.url, "Login": sighting.login}
        for field, value in (
            row.seen.model_dump(exclude={"rules", "present"}, exclude_defaults=True).items() if row.seen else ()
        ):
            facts[field.replace("_", " ").capitalize()] = _told(value)
        folder = self.bundle.evidence(name)
        return Exhibit(
            [Remark("Grader", None, verdict.reason, facts={key: one for key, one in facts.items() if one})],
            logs=[self.bundle.evidence(row.sighting) / LOG],
            figures=[_figure(folder, one) for one in row.pictures],
            overlay=self._overlay(self._annotations[name][0], row),
        )

    def _overlay(self, page: Page, row: Row) -> Overlay:
        if row.sighting not in self._overlays:
            sighting, pairings, fit = self._sighting(row), [], Fit()
            for annotation in page.critical:
                name = page.criterion(annotation)
                if (self.bundle.evidence(name) / ROW).exists() and (one := self._row(name)).sighting == row.sighting:
                    fit = _between(annotation.box, one.match.expected)
                    found = sighting.elements[one.match.element :][:1] if one.match.element is not None else ()
                    box = found[0].box if found else None
                    pairings.append(Pairing(name, one.match.expected, box, one.match.localisation, one.behaviour))
            mock_up = (
                Figure(self.bundle.task / page.picture, "Design", (page.width, page.height)) if page.picture else None
            )
            built = _figure(self.bundle.evidence(row.sighting), sighting.picture) if sighting.picture else None
            self._overlays[row.sighting] = Overlay(
                page.key, (page.width, page.height), mock_up, fit((0, 0, page.width, page.height)), built, pairings
            )
        return self._overlays[row.sighting]


def _between(given: Box, fitted: Box) -> Fit:
    return Fit(*(Axis.through([(given[side], fitted[side]) for side in (axis, axis + 2)]) for axis in (0, 1)))


def _figure(folder: Path, picture: Picture) -> Figure:
    return Figure(folder / picture.file, picture.caption, picture.size, picture.box)


def _told(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(f"{edge:.0f}" for edge in value)
    return (
        ("yes" if value else "no")
        if isinstance(value, bool)
        else f"{value:.2f}"
        if isinstance(value, float)
        else str(value)
    )
