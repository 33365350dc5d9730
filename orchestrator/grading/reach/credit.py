"""From V8's counts for a script to the words of the changed files that it was made from."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from orchestrator.browser.coverage import Script
from orchestrator.grading.reach.lexing import WORD, bare_code, blanked, in_units, line_starts, plain_text
from orchestrator.grading.reach.sourcemap import BadMap, SourceMap, name_of

MAX_FILE_BYTES = 2 << 20

# Chosen so that OR, like max, keeps the stronger of two.
_MISSED, _UNSURE, RAN = 0, 1, 3
_DOUBTED = bytes.maketrans(bytes([RAN]), bytes([_UNSURE]))
_PAGES = (".html", ".htm")
_SERVED_FROM = frozenset(("app", "client", "frontend", "public", "site", "src", "static", "templates", "web", "www"))
_AMBIGUOUS = "code that was loaded may be this file's or another's"
INLINE = re.compile(r"<script\b[^<>]*>(.*?)(?:</script|\Z)", re.DOTALL | re.IGNORECASE)
_ODD_BREAK = re.compile("\r(?!\n)|[\u2028\u2029]")
_JS_BREAK = re.compile("\r\n?|[\n\u2028\u2029]")
# A minifier joins statements, and leaves one of these standing for them all.
_GLUE = re.compile(r"(?:return(?= ?[^ ;}\r\n])|const|let|var|if|else|for|void)(?![\w$])")
_INDENT = re.compile(r"[ \t]{0,200}")
_NO_CODE = re.compile(r"(?:\W|\b(?:else|try|finally|do)\b)*+|[\s}]*+return \(\s*+|\s*+</[\w.]*+>\W*+")


@dataclass(eq=False)
class ChangedFile:
    """A changed file, and the evidence about it so far."""

    path: str
    added: dict[int, bytes]
    text: str = ""
    refusal: str = ""
    doubt: str = ""
    built: bool = False
    loaded: bool = False
    marks: dict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    """By line and column, what is known of the word there."""
    glued: set[int] = field(default_factory=set)
    """Lines with a keyword that ran, though perhaps on behalf of another line."""

    @classmethod
    def of(cls, path: str, added: dict[int, bytes], content: bytes | None) -> "ChangedFile":
        if content is None or len(content) > MAX_FILE_BYTES:
            return cls(path, added, refusal="the file is missing or too large")
        lines = content.split(b"\n")
        if any(lines[number - 1 : number] != [line] for number, line in added.items()):
            return cls(path, added, refusal="the diff differs from the submitted file")
        return cls(path, added, plain_text(content.decode(errors="replace")))

    @cached_property
    def name(self) -> tuple[str, ...]:
        return tuple(self.path.split("/"))

    @cached_property
    def is_page(self) -> bool:
        return self.path.lower().endswith(_PAGES)

    @cached_property
    def scripts(self) -> dict[str, list[int]]:
        """The texts that a browser would run if this were served as it is, and where they start."""
        if not self.is_page:
            return {in_units(self.text): [0]}
        found = defaultdict(list)
        for script in INLINE.finditer(in_units(self.text)):
            found[script[1]].append(script.start(1))
        return found

    @cached_property
    def starts(self) -> list[int]:
        return line_starts(in_units(self.text))

    @cached_property
    def code(self) -> str:
        letters = list(blanked(in_units(self.text)))
        for text, offsets in self.scripts.items():
            for offset in offsets:
                letters[offset : offset + len(text)] = bare_code(text)
        return "".join(letters)

    @cached_property
    def code_lines(self) -> set[int]:
        return {number for number, line in enumerate(self.code.split("\n"), 1) if not _NO_CODE.fullmatch(line)}

    def line_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset)

    def mark(self, line: int, column: int, state: int, certain: bool) -> None:
        marks = self.marks[line]
        marks[column] = marks.get(column, _MISSED) | (state if certain else state & _UNSURE)


_Wanted = dict[int, list[tuple[ChangedFile, bool]]]
"""For each of a map's sources that is a changed file, which it may be and whether that is certain."""


@dataclass
class Code:
    """Every load of one script."""

    loads: list[Script]

    @property
    def script(self) -> Script:
        return self.loads[0]

    @cached_property
    def text(self) -> str:
        return in_units(self.script.text)

    @cached_property
    def states(self) -> bytes:
        """For each character, whether it ran in any load."""
        merged = 0
        for load in self.loads:
            merged |= int.from_bytes(self._paint(load))
        return merged.to_bytes(len(self.text))

    def _paint(self, load: Script) -> bytearray:
        states = bytearray([_UNSURE]) * len(self.text)
        functions = sorted(load.functions, key=lambda one: (one.ranges[0][0], -one.ranges[0][1]))
        lines = [0, *(found.end() for found in _JS_BREAK.finditer(self.text))] if load.throws else []
        thrown: dict[int, int] = {}
        for at in sorted((lines[line] + column for line, column in load.throws if line < len(lines)), reverse=True):
            around = [index for index, one in enumerate(functions) if one.ranges[0][0] <= at < one.ranges[0][1]]
            thrown |= dict.fromkeys(around[-1:], at)
        for index, (ranges, by_block) in enumerate(functions):
            for start, end, count in sorted(ranges, key=lambda one: (one[0], -one[1])):
                state = (RAN if by_block else _UNSURE) if count else (_MISSED if load.whole else _UNSURE)
                states[start:end] = bytes([state]) * len(range(len(states))[start:end])
            # V8 counts a block as it is entered, and does not see an error leave it half way.
            if index in thrown:
                rest = slice(thrown[index] + 1, ranges[0][1])
                states[rest] = states[rest].translate(_DOUBTED)
        return states


def _ends_alike(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    short, long = sorted((one, other), key=len)
    above = long[: len(long) - len(short)]
    if not short or long != above + short or "node_modules" in above:
        return False
    return len(short) > 1 or _SERVED_FROM.issuperset(above)


def _is_served_at(file: ChangedFile, name: tuple[str, ...]) -> bool:
    if not file.is_page:
        return _ends_alike(file.name, name)
    # Stricter, because pages often share a script, and every folder has its index.html.
    *folders, last = name or ("",)
    names = [(*folders, last), (*folders, f"{last}.html"), (*filter(None, name), "index.html")]
    return any(file.name[-len(one) :] == one and _SERVED_FROM.issuperset(file.name[: -len(one)]) for one in names)


def credit_as_served(code: Code, files: Iterable[ChangedFile]) -> bool:
    """Whether the script is, letter for letter, a changed file or a script in a changed page."""
    text, name = plain_text(code.text), name_of(code.script.url)
    holders = [file for file in files if text in file.scripts]
    named = [file for file in holders if _is_served_at(file, name)]
    if not holders:
        return False
    # The file's text has lost its mark and its carriage returns.
    kept = re.finditer(r"(?:[^\r\ufeff]|\r(?!\n)|(?!\A)\ufeff)++", code.text)
    states = b"".join(code.states[part.start() : part.end()] for part in kept)
    for file in holders:
        certain = named == [file] and len(file.scripts[text]) == 1
        file.loaded |= certain
        file.doubt = file.doubt if certain else _AMBIGUOUS
        for offset in file.scripts[text]:
            for word in WORD.finditer(file.code, offset, offset + len(text)):
                line = file.line_at(word.start())
                file.mark(line, word.start() - file.starts[line - 1], states[word.start() - offset], certain)
    return True


def credit_through_map(code: Code, files: Sequence[ChangedFile]) -> None:
    if not code.script.map_url:
        return
    if code.script.map is None:
        raise BadMap("a source map could not be fetched")
    source_map = SourceMap.parse(code.script.map, code.script.map_url)
    if not (wanted := _sources_among(source_map, files)):
        return
    if _ODD_BREAK.search(code.text):
        raise BadMap("built code has line breaks that tools count differently")
    words: dict[tuple[int, int, int], int] = {}
    glued = set()
    for (source, line, column), at in _places(code.text, source_map, wanted):
        if _GLUE.match(code.text, at):
            if code.states[at]:
                glued.add((source, line))
        elif WORD.match(code.text, at):
            # Of two places that claim one word, either may be a helper that the build added.
            agrees = words.get((source, line, column), code.states[at]) == code.states[at]
            words[source, line, column] = code.states[at] if agrees else _UNSURE
    for (source, line, column), state in words.items():
        for file, certain in wanted[source]:
            file.built, file.loaded = True, file.loaded or certain
            file.mark(line, column, state, certain)
    for source, line in glued:
        for file, _ in wanted[source]:
            file.glued.add(line)


def _places(text: str, source_map: SourceMap, wanted: _Wanted) -> Iterator[tuple[tuple[int, int, int], int]]:
    """Each mapped source, line and column that holds code, with its offset in the built text."""
    starts, last = [*line_starts(text), len(text) + 1], None
    for built_line, built_column, source, line, column in source_map.segments(wanted):
        place = source, line + 1, column
        # esbuild opens a line by repeating the last place, whatever the line holds.
        repeats, last = place == last and built_column == 0, place
        # Vite's dev server rewrites imports without mending the map, so their places need not fit.
        if repeats or line + 1 not in wanted[source][0][0].code_lines:
            continue
        if built_line + 1 >= len(starts) or (at := starts[built_line] + built_column) >= starts[built_line + 1]:
            raise BadMap("a source map does not fit its script")
        indent = _INDENT.match(text, at) if built_column == 0 else None
        yield place, indent.end() if indent else at


def _sources_among(source_map: SourceMap, files: Sequence[ChangedFile]) -> _Wanted:
    namesakes, wanted = defaultdict(list), {}
    for file in files:
        namesakes[file.name[-1:]].append(file)
    for index, (name, content) in enumerate(source_map.sources):
        candidates = namesakes.get(name[-1:], [])
        text = plain_text(content) if content is not None and candidates else None
        holders = [file for file in candidates if file.text == text and not _ODD_BREAK.search(file.text)]
        named = [file for file in candidates if _ends_alike(file.name, name)]
        for file in named:
            if text is None:
                file.doubt = "the source map has no sourcesContent"
            elif file.text != text:
                file.doubt = "the map's sourcesContent differs from the submitted file"
            elif file not in holders:
                file.doubt = "it has line breaks that tools count differently"
        owners = [file for file in holders if file in named]
        for file in holders:
            file.doubt = file.doubt if owners == [file] else _AMBIGUOUS
        if holders:
            wanted[index] = [(file, owners == [file]) for file in holders]
    return wanted
