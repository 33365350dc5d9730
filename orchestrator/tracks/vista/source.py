"""Reads one app of the VISTA data set into a design."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, RootModel, ValidationError

from orchestrator.errors import BadInput
from orchestrator.formats import explain, parse_json
from orchestrator.grading.vista.addresses import slug
from orchestrator.handout.pictures import TooLarge, check_size, opened
from orchestrator.task.design import Anchor, Annotation, Box, Design, Page, Phrase, Subtype, Type
from orchestrator.task.writing import plain_source, read_source

M = TypeVar("M", bound=BaseModel)

ANNOTATIONS = "_human_interaction_annotation.json"
_MAX_WORDS = 6
# Numbers, addresses and filler are sample data, which an app may well make up for itself.
_NOT_FIXED = re.compile(r"(?i)[\d@]|lorem|ipsum|www\.|https?:")


class _Theirs(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)


class _Rectangle(_Theirs):
    x: float
    y: float
    w: float = Field(ge=0)
    h: float = Field(ge=0)


class _Target(_Theirs):
    name: str


class _Marked(_Theirs):
    id: int
    type: Type
    subtype: Subtype | None = None
    reasoning: str | None = None
    note: str | None = None
    interactable: bool = True
    navigateTo: _Target | None = None
    node: _Rectangle
    bbox_png: _Rectangle


class _Frame(_Theirs):
    figma_w: float = Field(ge=1)
    figma_h: float = Field(ge=1)


class _Annotated(_Theirs):
    figma_meta: _Frame
    annotations: list[_Marked]


class _Anchor(_Theirs):
    ann_id: int
    testid: str


class _Anchors(_Theirs):
    anchors: dict[str, list[_Anchor]]


class _Listed(_Theirs):
    png: str = Field(pattern=r"^[0-9]{1,3}_[^/\\\x00]{1,100}\.png$")


class _Manifest(RootModel[list[_Listed]]):
    pass


class _Bounds(_Theirs):
    x: float
    y: float
    width: float = Field(ge=0)
    height: float = Field(ge=0)


class _Layer(_Theirs):
    visible: bool = True
    characters: str = ""
    absoluteBoundingBox: _Bounds | None = None
    children: list[Any] = Field(default_factory=list)


def _read(path: Path, model: type[M]) -> M:
    return parse_json(plain_source(path), model, path)


@dataclass
class SourceApp:
    folder: Path
    pictures: dict[str, Image.Image] = field(default_factory=dict)
    """By page, at the design's own size."""
    missing: list[str] = field(default_factory=list)
    """Pages with no mock-up."""

    def design(self) -> Design:
        keys = [one.png.removesuffix(".png") for one in _read(self.folder / "manifest.json", _Manifest).root]
        marked = {path.name.removesuffix(ANNOTATIONS) for path in self.folder.glob(f"interaction/[!.]*{ANNOTATIONS}")}
        anchors = _read(self.folder / f"{self.folder.name}_anchors.json", _Anchors).anchors
        if unlisted := sorted((marked | anchors.keys()) - set(keys)):
            raise BadInput(f"{self.folder / 'manifest.json'}: it lacks the page {unlisted[0]}. Add it.")
        if lost := sorted(key for key, some in anchors.items() if some and key not in marked):
            raise BadInput(
                f"{self.folder / 'interaction' / (lost[0] + ANNOTATIONS)}: it is missing. Get the whole data set."
            )
        login = next((key for words in ("log-?in$", "sign-?in$") for key in keys if re.match(words, slug(key))), None)
        try:
            pages = [self._page(key, key in marked, anchors.get(key, []), _access(key, login)) for key in sorted(keys)]
            return Design(format=1, pages=_with_shared_marked(pages))
        except ValidationError as error:
            raise BadInput(explain(error, Design, self.folder)) from error

    def _page(
        self, key: str, is_marked: bool, anchors: list[_Anchor], access: Literal["login", "guest", "member"]
    ) -> Page:
        frame, phrases = self._structure(key)
        marked = _read(self.folder / "interaction" / f"{key}{ANNOTATIONS}", _Annotated) if is_marked else None
        width, height = (
            (marked.figma_meta.figma_w, marked.figma_meta.figma_h) if marked else (frame.width, frame.height)
        )
        # From the boxes and not the mock-up, so that a missing one changes nothing.
        ratios = [one.bbox_png.w / one.node.w for one in marked.annotations if one.node.w] if marked else []
        scale, number = max(1, round(statistics.median(ratios or [1]))), int(key.partition("_")[0])
        page = Page(
            key=key,
            number=number,
            width=int(width),
            height=int(height),
            access="guest" if access == "member" and _invites_login(phrases) else access,
            phrases=phrases,
            annotations=tuple(_annotation(one, scale) for one in (marked.annotations if marked else ())),
            anchors=tuple(Anchor(annotation=one.ann_id, testid=one.testid) for one in anchors),
        )
        path = self.folder / "pages" / f"{key}.png"
        try:
            check_size(page.width, page.height)
            picture = opened(read_source(path) if path.exists() else b"")
            self.pictures[key] = picture.convert("RGB").resize((page.width, page.height), reducing_gap=1)
        except TooLarge as error:
            raise BadInput(f"{path}: {error}. Check that it is the data set's own file.") from error
        except (OSError, SyntaxError, ValueError):
            self.missing.append(key)
            return page
        return page.model_copy(update={"picture": f"hidden/pages/{number:02}.jpg"})

    def _structure(self, key: str) -> tuple[_Bounds, tuple[Phrase, ...]]:
        path = self.folder / "pages" / f"{key}_structure-only.json"

        class Export(_Theirs):
            document: _Layer

        root = _read(path, Export).document
        if not (frame := root.absoluteBoundingBox):
            raise BadInput(f"{path}: document.absoluteBoundingBox is missing. Export the frame again.")
        places: dict[str, list[Box]] = {}
        try:
            layers = list(_layers(root))
        except ValidationError as error:
            raise BadInput(explain(error, _Layer, path)) from error
        for layer in layers:
            text, box = " ".join(layer.characters.split()).strip(" .:?!*•·|…-").casefold(), layer.absoluteBoundingBox
            is_fixed = len(text.split()) <= _MAX_WORDS and len(text) <= 60 and not _NOT_FIXED.search(text)
            if box and is_fixed and sum(map(str.isalpha, text)) >= 3:
                left, top = round(box.x - frame.x), round(box.y - frame.y)
                if 0 <= left < frame.width and 0 <= top < frame.height:
                    places.setdefault(text, []).append((left, top, left + round(box.width), top + round(box.height)))
        return frame, tuple(Phrase(text=text, boxes=tuple(boxes)) for text, boxes in places.items())


def _layers(root: _Layer) -> Iterator[_Layer]:
    pending = [root]
    while pending:
        if (layer := pending.pop()).visible:
            yield layer
            pending += map(_Layer.model_validate, reversed(layer.children))


def _access(key: str, login: str | None) -> Literal["login", "guest", "member"]:
    is_for_guests = re.match("(sign-?(in|up)|register|welcome|onboarding)$", slug(key))
    return "login" if key == login else "guest" if is_for_guests else "member"


def _invites_login(phrases: Sequence[Phrase]) -> bool:
    """An app rightly hides those links from a member."""
    texts = [one.text.replace(" ", "").replace("-", "") for one in phrases]
    return any(one in ("login", "signin", "signup") for one in texts) and {"logout", "signout"}.isdisjoint(texts)


def _with_shared_marked(pages: Sequence[Page]) -> tuple[Page, ...]:
    counts, many = Counter(one.text for page in pages for one in page.phrases), max(3, len(pages) * 0.3)

    def marked(page: Page) -> Page:
        phrases = tuple(one.model_copy(update={"shared": counts[one.text] >= many}) for one in page.phrases)
        return page.model_copy(update={"phrases": phrases})

    return tuple(map(marked, pages))


def _annotation(marked: _Marked, scale: int) -> Annotation:
    box = marked.bbox_png
    return Annotation(
        id=marked.id,
        type=marked.type,
        subtype=marked.subtype,
        box=(box.x / scale, box.y / scale, (box.x + box.w) / scale, (box.y + box.h) / scale),
        target=marked.navigateTo and marked.navigateTo.name,
        reasoning=marked.reasoning or "",
        note=marked.note or "",
        is_interactable=marked.interactable,
    )
