"""Which stills tell a film's story: the states that it rests in, and then moments between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from PIL import Image, ImageChops

from orchestrator.handout.pictures import as_jpeg

MAX_FRAMES = 12
_SIDE = 1280
# A codec's noise stays under these, and one changed digit does not.
_LEVELS, _PIXELS = 40, 8
_REST_SECONDS = 0.45
T = TypeVar("T")


@dataclass
class Still:
    start: float
    end: float
    jpeg: bytes


def _differs(one: Image.Image, other: Image.Image) -> bool:
    if one.size != other.size:
        return True
    counts = ImageChops.difference(one, other).histogram()
    return any(sum(counts[channel + _LEVELS : channel + 256]) >= _PIXELS for channel in (0, 256, 512))


def stills_of(frames: Iterable[tuple[float, Image.Image]], seconds: float) -> list[Still]:
    stills: list[Still] = []
    last = None
    for time, frame in frames:
        picture = frame.convert("RGB")
        picture.thumbnail((_SIDE, _SIDE))
        if last is None or _differs(last, picture):
            if stills:
                stills[-1].end = time
            stills.append(Still(time, max(time, seconds), as_jpeg(picture)))
            last = picture
    return stills


def _spread(items: Sequence[T], count: int) -> list[T]:
    if len(items) <= count:
        return list(items)
    return [items[round(at * (len(items) - 1) / max(1, count - 1))] for at in range(count)]


def chosen(stills: Sequence[Still], most: int = MAX_FRAMES) -> list[Still]:
    ends = (0, len(stills) - 1)
    resting = [at for at, one in enumerate(stills) if one.end - one.start >= _REST_SECONDS or at in ends]
    kept = _spread(resting, most)
    kept += _spread(sorted(set(range(len(stills))) - set(resting)), most - len(kept))
    return [stills[at] for at in sorted(kept)]
