"""Was it painted? Judged by comparing the picture with a subject and the picture without it."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, Literal

from PIL import Image, ImageChops

from orchestrator.formats import Model

Box = tuple[float, float, float, float]

# Of 255, in the channel that differs most. #e7e7e7 text on white is the faintest that counts.
TEXT_CONTRAST = 24
BOX_CONTRAST = 14
MIN_PIXELS = 6
MIN_SIDE = 4
MIN_LINE_HEIGHT = 6
MIN_TEXT_SHARE = 0.6


class Subject(Model):
    """See scripts/ink.js."""

    key: str
    kind: Literal["box", "text", "mark", "label", "surface"]
    boxes: tuple[Box, ...]
    reach: Box
    restless: bool


@dataclass(frozen=True)
class Picture:
    png: bytes

    @cached_property
    def image(self) -> Image.Image:
        image = Image.open(io.BytesIO(self.png))
        return image if image.mode == "RGB" else image.convert("RGB")

    def clip(self, box: Box) -> tuple[int, int, int, int] | None:
        width, height = self.image.size
        left, top = max(0, math.floor(box[0] + 0.5)), max(0, math.floor(box[1] + 0.5))
        right, bottom = min(width, math.floor(box[2] + 0.5)), min(height, math.floor(box[3] + 0.5))
        return (left, top, right, bottom) if left < right and top < bottom else None


def plain_picture(name: str) -> bytes:
    """An orange picture, in the format that the name asks for."""
    file = io.BytesIO()
    kind = name.rpartition(".")[2].upper()
    Image.new("RGB", (320, 240), "#e8731a").save(file, "JPEG" if kind == "JPG" else kind)
    return file.getvalue()


def main_colours(picture: Picture, box: Box) -> list[tuple[str, float]]:
    """The commonest painted colours in a box, each with its share."""
    if (area := picture.clip(box)) is None:
        return []
    part = picture.image.crop(area)
    size = part.width * part.height
    counted: list[tuple[int, Any]] = sorted(part.getcolors(size) or [], reverse=True)[:3]
    return [("#{:02x}{:02x}{:02x}".format(*colour), count / size) for count, colour in counted if count / size >= 0.02]


def _differing(one: Picture, other: Picture, area: tuple[int, int, int, int], contrast: int) -> Image.Image:
    difference = ImageChops.difference(one.image.crop(area), other.image.crop(area))
    return reduce(ImageChops.lighter, difference.split()).point([0] * contrast + [255] * (256 - contrast))


def is_painted(subject: Subject, with_it: Sequence[Picture], without_it: Sequence[Picture]) -> bool:
    """Several pictures of each kind tell a subject from a background that moves by itself."""
    is_text = subject.kind in ("text", "mark", "label")
    contrast = TEXT_CONTRAST if is_text else BOX_CONTRAST
    pixels, covered, tallest = 0, 0, 0
    for box in subject.boxes:
        area = with_it[0].clip(box)
        if area is None or (is_text and box[3] - box[1] < MIN_LINE_HEIGHT):
            continue
        ink = reduce(ImageChops.darker, (_differing(with_it[0], other, area, contrast) for other in without_it))
        for again in with_it[1:]:
            ink = ImageChops.subtract(ink, _differing(with_it[0], again, area, 1))
        if bounds := ink.getbbox():
            pixels += ink.histogram()[255]
            covered += bounds[2] - bounds[0]
            tallest = max(tallest, bounds[3] - bounds[1])
    if not pixels:
        return False
    width = sum(box[2] - box[0] for box in subject.boxes)
    height = max(box[3] - box[1] for box in subject.boxes)
    if subject.kind == "mark":
        return True
    if subject.kind == "text":
        return (
            pixels >= MIN_PIXELS
            and covered >= width * MIN_TEXT_SHARE - 2
            and tallest >= min(MIN_SIDE, 2 * height / width)
        )
    if subject.kind == "label":
        return pixels >= MIN_PIXELS and (tallest >= MIN_SIDE or width < height * 1.5)
    # A rule or a playhead is thin by design, so only a sliver of something larger is too little.
    return (
        pixels >= MIN_PIXELS
        and covered >= min(MIN_SIDE, int(width))
        and (tallest >= min(MIN_SIDE, int(height)) or pixels > 60)
    )


def _overlap(one: Box, other: Box) -> bool:
    return min(one[2], other[2]) - max(one[0], other[0]) > 0.5 and min(one[3], other[3]) - max(one[1], other[1]) > 0.5


def apart(subjects: Sequence[Subject]) -> list[list[Subject]]:
    """Groups that can be taken out together, without one being credited with another's pixels."""
    groups: list[list[Subject]] = []
    for subject in subjects:
        group = next((one for one in groups if not any(_overlap(subject.reach, other.reach) for other in one)), None)
        if group is None:
            groups.append([subject])
        else:
            group.append(subject)
    return groups
