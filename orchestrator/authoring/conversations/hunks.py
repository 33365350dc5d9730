"""Applies and reverts the hunks of a patch. Where a hunk could belong in two places, it does not fit."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

# Codex accepts a patch whose lines differ from the file's in the space around them, or in dashes and quotes.
_PLAIN = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2018\u2019\u201c\u201d\xa0", "-----''\"\" ")
_Tolerance = Callable[[str], str]
_TOLERANCES: tuple[_Tolerance, ...] = (
    str,
    str.rstrip,
    str.strip,
    lambda line: line.strip().translate(_PLAIN),
)
_ALIKE = 0.6


@dataclass(frozen=True)
class Hunk:
    lines: tuple[str, ...]
    """Each starts with a space, + or -."""
    anchors: tuple[str, ...] = ()
    """Lines that come somewhere above it."""
    start: int | None = None
    """How many lines are above it in the changed file."""
    is_last: bool = False
    """Whether it ends the file."""

    def side(self, sign: str) -> list[str]:
        return [line[1:] for line in self.lines if line[0] in (" ", sign)]


class _Finder:
    """Finds runs of lines. It counts from the end, so it still holds below an edit."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._indexes: dict[_Tolerance, dict[str, list[int]]] = {}

    def places(self, wanted: list[str], hunk: Hunk, at: int) -> list[int]:
        for anchor in hunk.anchors:
            at = next(self._runs([anchor], at, str.strip), at)
        for plain in _TOLERANCES:
            if places := list(self._runs(wanted, at, plain)):
                return places[-1:] if hunk.is_last else places
        return []

    def _runs(self, wanted: list[str], at: int, plain: _Tolerance) -> Iterator[int]:
        size, want = len(self._lines), list(map(plain, wanted))
        if plain not in self._indexes:
            self._indexes[plain] = {}
            for number, line in enumerate(self._lines, -size):
                self._indexes[plain].setdefault(plain(line), []).append(number)
        found = [self._indexes[plain].get(line, []) for line in want]
        offset, rarest = min(enumerate(found), key=lambda one: len(one[1]))
        for index in range(bisect_left(rarest, at + offset - size), len(rarest)):
            place = size + rarest[index] - offset
            if list(map(plain, self._lines[place : place + len(want)])) == want:
                yield place


def applied(text: str, hunks: Sequence[Hunk], is_wary: bool) -> str | None:
    lines, at = _split(text), 0
    finder = _Finder(lines)
    for hunk in hunks:
        old = hunk.side("-")
        places = finder.places(old, hunk, at) if old else [len(lines) if hunk.start is None else hunk.start]
        if not places:
            return None
        place = hunk.start if hunk.start is not None and hunk.start in places else places[0]
        if is_wary and _seems_applied(lines, place, hunk):
            return None
        if place < at:
            finder = _Finder(lines)
        at = _swap(lines, place, hunk, "+")
    return _joined(lines, text)


def reverted(text: str, hunks: Sequence[Hunk]) -> str | None:
    lines, at, found = _split(text), 0, []
    finder, later = _Finder(lines), Counter(tuple(hunk.side("+")) for hunk in hunks)
    for hunk in hunks:
        later[new := tuple(hunk.side("+"))] -= 1
        if (place := _changed_place(finder, hunk, at, twins=later[new])) is None:
            return None
        found.append((place, hunk))
        at = place + len(new)
    for place, hunk in reversed(found):
        _swap(lines, place, hunk, "-")
    return _joined(lines, text)


def _changed_place(finder: _Finder, hunk: Hunk, at: int, twins: int) -> int | None:
    old, new = hunk.side("-"), hunk.side("+")
    if not new:
        return hunk.start if old and not finder.places(old, hunk, at) else None
    unchanged = finder.places(old, hunk, at) if old else []
    # What a deletion leaves can also be found inside the lines as they were.
    places = [
        place
        for place in finder.places(new, hunk, at)
        if len(old) <= len(new) or not any(0 <= place - other <= len(old) - len(new) for other in unchanged)
    ]
    if hunk.start in places:
        return hunk.start
    if not old:
        return places[-1] if places else None
    # A hunk with no line number went to the first place that it fitted.
    places = [place for place in places if not unchanged or place < unchanged[0] + len(old)]
    return places[0] if 0 < len(places) <= 1 + twins else None


def _seems_applied(lines: list[str], place: int, hunk: Hunk) -> bool:
    """An addition with context on one side still fits once it is made, and after it has been touched up."""
    added = "\n".join(line[1:] for line in hunk.lines if line[0] == "+")
    if any(line[0] == "-" for line in hunk.lines) or not added:
        return False
    size, end = added.count("\n") + 1, place + len(hunk.side("-"))
    below = [lines[end : end + size]] * (hunk.lines[-1][0] == "+")
    above = [lines[max(0, place - size) : place]] * (hunk.lines[0][0] == "+")
    words = added.split()[:500]
    return any(SequenceMatcher(None, words, " ".join(near).split()[:500]).ratio() > _ALIKE for near in below + above)


def _swap(lines: list[str], place: int, hunk: Hunk, sign: str) -> int:
    """Puts in the side with this sign, and gives where it ends. Context stays as the file has it."""
    result, at = [], place
    for line in hunk.lines:
        if line[0] == sign:
            result.append(line[1:])
        else:
            result += lines[at : at + (line[0] == " ")]
            at += 1
    lines[place:at] = result
    return place + len(result)


def _split(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _joined(lines: list[str], like: str) -> str:
    return "\n".join(lines) + "\n" * (bool(lines) and like[-1:] in ("\n", ""))
