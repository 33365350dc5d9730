"""Which of a submission's changed lines ran in the browser. What cannot be shown either way is unknown."""

import codecs
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from orchestrator.browser.coverage import Coverage, Script
from orchestrator.formats import Model
from orchestrator.grading.sourcemap import BadMap, SourceMap, name_of
from orchestrator.tree.entries import spell

MAX_SUMMARY_LINES = 40
MAX_FILE_BYTES = 2 << 20
_MAX_SPANS = 12

# Chosen so that OR, like max, keeps the stronger of two.
_MISSED, _UNSURE, _RAN = 0, 1, 3
_DOUBTED = bytes.maketrans(bytes([_RAN]), bytes([_UNSURE]))

_SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte")
_PAGES = (".html", ".htm")
_SERVED_FROM = frozenset(("app", "client", "frontend", "public", "site", "src", "static", "templates", "web", "www"))
_NOT_JAVASCRIPT = "not JavaScript"
_AMBIGUOUS = "code that was loaded may be this file's or another's"
_UNCOUNTED = "the counts do not settle it"

_HUNK = re.compile(rb"@@ -\d+(?:,\d+)? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_INLINE = re.compile(r"<script\b[^<>]*>(.*?)(?:</script|\Z)", re.DOTALL | re.IGNORECASE)
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_ODD_BREAK = re.compile("\r(?!\n)|[\u2028\u2029]")
_JS_BREAK = re.compile("\r\n?|[\n\u2028\u2029]")
_LITERAL = re.compile(
    r"""(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z)|\A\#!.*)
    |(?<![\w\\])(?:"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')
    |`(?s:\\.|[^`\\])*+`?
    |(?<=[(,=:!&|?])\ ?/(?![*/>])(?:\\.|\[(?:\\.|[^]\\\n]){0,99}+]|[^/\\\n[]){1,300}+/""",
    re.VERBOSE,
)
_DECLARATION = re.compile(
    r"""^[ \t]*+(?:import\ (?!\()|export\ (?:type\ )?[{*]
    |(?:export\ )?(?:declare\ \w|interface\ [\w$]+\ ?(?:[{<]|extends)|type\ [\w$]+\ ?[=<]))""",
    re.VERBOSE | re.MULTILINE,
)
_DECLARATION_GOES_ON = re.compile(r"\s*+[|&?:{]")
# These keywords never run, and lie outside the function that they export.
_WORD = re.compile(r"""(?<![\w$])(?!(?:import |export |default ))[\w$]+|["'`]""")
# A minifier joins statements, and leaves one of these standing for them all.
_GLUE = re.compile(r"(?:return(?= ?[^ ;}\r\n])|const|let|var|if|else|for|void)(?![\w$])")
_INDENT = re.compile(r"[ \t]{0,200}")
_NO_CODE = re.compile(r"(?:\W|\b(?:else|try|finally|do)\b)*+|[\s}]*+return \(\s*+|\s*+</[\w.]*+>\W*+")


class Unknown(Model):
    reason: str
    lines: tuple[int, ...]


class FileReach(Model):
    """Added or changed lines, counted from 1. A line with no code is in none of the lists."""

    path: str
    ran: tuple[int, ...] = ()
    partly: tuple[int, ...] = ()
    """Those of `ran` that also hold code not seen to run, such as a branch or a handler."""
    not_run: tuple[int, ...] = ()
    unknown: tuple[Unknown, ...] = ()

    def summary(self) -> str:
        path = "".join(letter if letter.isprintable() else "?" for letter in self.path[-150:])
        total = len(self.ran) + len(self.not_run) + sum(len(one.lines) for one in self.unknown)
        lines = f"{total} changed line{'s' * (total != 1)}"
        if not (self.ran or self.not_run):
            return f"{path}: unknown for {lines} ({'; '.join(one.reason for one in self.unknown)})"
        listed = [("only in part", self.partly), ("not run", self.not_run)]
        listed += [(f"unknown ({one.reason})", one.lines) for one in self.unknown]
        details = "".join(f"; {label}: {_spans(numbers)}" for label, numbers in listed if numbers)
        return f"{path}: {len(self.ran)} of {lines} ran{details}"


class Reach(Model):
    files: tuple[FileReach, ...] = ()
    whole_diff: bool = True

    def summary(self) -> list[str]:
        """A line for each file with changed code, those with lines that did not run first."""
        files = [file for file in self.files if file.ran or file.not_run or file.unknown]
        files.sort(key=lambda file: (not file.not_run, not file.ran))
        lines = [file.summary() for file in files[:MAX_SUMMARY_LINES]]
        if len(files) > MAX_SUMMARY_LINES:
            lines.append(f"and {len(files) - MAX_SUMMARY_LINES} more files")
        return lines if self.whole_diff else [*lines, "The diff is incomplete, so other changes are unknown."]


def _spans(numbers: Sequence[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda one: one[1] - one[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MAX_SPANS]]
    more = sum(map(len, runs[_MAX_SPANS:]))
    return ", ".join(spans) + (f" and {more} more" if more else "")


def reach(coverages: Sequence[Coverage], diff: bytes, read: Callable[[str], bytes | None]) -> Reach:
    files = [_File.of(path, added, read(path)) for path, added in _added_lines(diff).items()]
    readable = [file for file in files if not file.refusal]
    loads: dict[tuple[str, str, str, bytes | None], list[Script]] = defaultdict(list)
    for coverage in coverages:
        for script in coverage.scripts:
            loads[script.url, script.text, script.map_url, script.map].append(script)
    bad_map, unmapped = "", False
    for same in loads.values():
        code = _Code(same)
        served = _credit_as_served(code, readable)
        unmapped |= not (served or code.script.map_url)
        try:
            _credit_through_map(code, readable)
        except BadMap as error:
            bad_map = bad_map or str(error)
    gap = next((gap for coverage in coverages for gap in coverage.gaps), "")
    absent = gap or bad_map or ("never loaded, or built with no source map" if unmapped else "never loaded")
    return Reach(
        # A map that cannot be read may hold a second copy of a built file.
        files=tuple(_judge(file, gap or (bad_map if file.built else ""), absent) for file in files),
        whole_diff=not re.search(rb"^\[orchestrate: ", diff, re.MULTILINE),
    )


def _added_lines(diff: bytes) -> dict[str, dict[int, bytes]]:
    files: dict[str, dict[int, bytes]] = {}
    added: dict[int, bytes] = {}
    number = left = 0
    in_header = False
    for line in diff.split(b"\n"):
        if left and line[:1] in (b"+", b" ", b"-", b"\\"):
            if line[:1] == b"+":
                added[number] = line[1:]
            if line[:1] in b"+ ":
                number, left = number + 1, left - 1
        elif line.startswith((b"diff --git ", b"[orchestrate: ")):
            added, left, in_header = {}, 0, line.startswith(b"diff")
        elif in_header and line.startswith((b"+++ b/", b'+++ "b/')):
            name = line[4:].removesuffix(b"\t")
            if name.startswith(b'"'):
                name = re.sub(rb'\\(?:[0-3][0-7]{2}|[abtnvfr"\\])', _unescape, name[1:-1])
            added = files.setdefault(name[2:].decode(errors="surrogateescape"), {})
        elif hunk := _HUNK.match(line):
            number, left, in_header = int(hunk[1]), int(hunk[2] or 1), False
    return {path: added for path, added in files.items() if added}


def _unescape(escape: re.Match[bytes]) -> bytes:
    return codecs.decode(escape[0], "unicode_escape").encode("latin-1")


def _units(text: str) -> str:
    """With two characters wherever UTF-16 has two, so that V8's offsets and a map's columns index it."""
    return text if text.isascii() else _ASTRAL.sub("__", text)


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]


def _blank(text: str) -> str:
    return re.sub("[^\n]", " ", text)


def _bare(code: str) -> str:
    """The code at the same offsets, with comments, imports and types blanked and literals' punctuation made letters.

    It is a guess from the look of the text. It only chooses which lines are worth reporting.
    """
    code = _LITERAL.sub(lambda found: _blank(found[0]) if found["comment"] else re.sub(r"\S", "_", found[0]), code)
    parts, done = [], 0
    while found := _DECLARATION.search(code, done):
        end = _declaration_end(code, found.start())
        parts += [code[done : found.start()], _blank(code[found.start() : end])]
        done = end
    return "".join([*parts, code[done:]])


def _declaration_end(code: str, start: int) -> int:
    depth, last = 0, ""
    for at in range(start, len(code)):
        letter = code[at]
        depth += (letter in "{[(") - (letter in "}])")
        ends_line = letter == "\n" and code[at - 1] != "\n" and last not in "=|&,<"
        if depth <= 0 and (letter == ";" or (ends_line and not _DECLARATION_GOES_ON.match(code, at, at + 200))):
            return at
        last = last if letter.isspace() else letter
    return len(code)


def _tries(code: str) -> Iterator[tuple[int, int, int]]:
    """Where each `try` block opens, where its `catch` begins, and where that closes."""
    opened: list[tuple[str, int, int]] = []
    closed = -1
    for found in re.finditer(r"\b(try)\s*+\{|\b(catch)\s*+(?:\([^()]*+\)\s*+)?\{|[{}]", code):
        if found[0] != "}":
            opened.append((found[1] or found[2] or "", found.start(), closed))
        elif opened:
            kind, start, tried = opened.pop()
            closed = start if kind == "try" else -1
            if kind == "catch" and tried >= 0:
                yield tried, start, found.start()


@dataclass(eq=False)
class _File:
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
    def of(cls, path: str, added: dict[int, bytes], content: bytes | None) -> "_File":
        if content is None or len(content) > MAX_FILE_BYTES:
            return cls(path, added, refusal="the file is missing or too large")
        lines = content.split(b"\n")
        if any(lines[number - 1 : number] != [line] for number, line in added.items()):
            return cls(path, added, refusal="the diff differs from the submitted file")
        return cls(path, added, _plain(content.decode(errors="replace")))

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
            return {_units(self.text): [0]}
        found = defaultdict(list)
        for script in _INLINE.finditer(_units(self.text)):
            found[script[1]].append(script.start(1))
        return found

    @cached_property
    def starts(self) -> list[int]:
        return _line_starts(_units(self.text))

    @cached_property
    def code(self) -> str:
        letters = list(_blank(_units(self.text)))
        for text, offsets in self.scripts.items():
            for offset in offsets:
                letters[offset : offset + len(text)] = _bare(text)
        return "".join(letters)

    @cached_property
    def code_lines(self) -> set[int]:
        return {number for number, line in enumerate(self.code.split("\n"), 1) if not _NO_CODE.fullmatch(line)}

    def line_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset)

    def mark(self, line: int, column: int, state: int, certain: bool) -> None:
        marks = self.marks[line]
        marks[column] = marks.get(column, _MISSED) | (state if certain else state & _UNSURE)


_Wanted = dict[int, list[tuple[_File, bool]]]
"""For each of a map's sources that is a changed file, which it may be and whether that is certain."""


@dataclass
class _Code:
    """Every load of one script."""

    loads: list[Script]

    @property
    def script(self) -> Script:
        return self.loads[0]

    @cached_property
    def text(self) -> str:
        return _units(self.script.text)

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
                state = (_RAN if by_block else _UNSURE) if count else (_MISSED if load.whole else _UNSURE)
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


def _is_served_at(file: _File, name: tuple[str, ...]) -> bool:
    if not file.is_page:
        return _ends_alike(file.name, name)
    # Stricter, because pages often share a script, and every folder has its index.html.
    *folders, last = name or ("",)
    names = [(*folders, last), (*folders, f"{last}.html"), (*filter(None, name), "index.html")]
    return any(file.name[-len(one) :] == one and _SERVED_FROM.issuperset(file.name[: -len(one)]) for one in names)


def _credit_as_served(code: _Code, files: Iterable[_File]) -> bool:
    """Whether the script is, letter for letter, a changed file or a script in a changed page."""
    text, name = _plain(code.text), name_of(code.script.url)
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
            for word in _WORD.finditer(file.code, offset, offset + len(text)):
                line = file.line_at(word.start())
                file.mark(line, word.start() - file.starts[line - 1], states[word.start() - offset], certain)
    return True


def _credit_through_map(code: _Code, files: Sequence[_File]) -> None:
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
        elif _WORD.match(code.text, at):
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
    starts, last = [*_line_starts(text), len(text) + 1], None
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


def _sources_among(source_map: SourceMap, files: Sequence[_File]) -> _Wanted:
    namesakes, wanted = defaultdict(list), {}
    for file in files:
        namesakes[file.name[-1:]].append(file)
    for index, (name, content) in enumerate(source_map.sources):
        candidates = namesakes.get(name[-1:], [])
        text = _plain(content) if content is not None and candidates else None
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


def _after_caught_errors(file: _File) -> bytearray:
    """Flags the lines that V8 counts although an error may have skipped them on its way to a `catch`."""
    seen, flags = bytearray(len(file.starts) + 1), bytearray(len(file.starts) + 1)
    for line, marks in file.marks.items():
        seen[line] = ord("y" if any(marks.values()) else "n")
    for opens, catches, closes in _tries(file.code):
        handler = file.line_at(catches)
        states = seen[handler : file.line_at(closes) + 1]
        if (b"y" in states or b"n" not in states) and (first := _WORD.search(file.code, opens + len("try"), catches)):
            second = file.line_at(first.start()) + 1
            flags[second:handler] = b"\1" * (handler - second)
    return flags


def _judge(file: _File, gap: str, absent: str) -> FileReach:
    ran, partly, not_run, unknown = [], [], [], defaultdict(list)
    is_script = file.loaded or file.is_page or file.path.lower().endswith(_SCRIPTS)
    skippable = _after_caught_errors(file) if file.loaded else bytearray()
    markup = _INLINE.sub(lambda found: _blank(found[0]), file.text).split("\n") if file.is_page else None
    for number, added in sorted(file.added.items()):
        states = [state for _, state in sorted(file.marks.get(number, {}).items())]
        # A build scatters a line's words, so only its first is trusted to say that the line was reached.
        reached = _RAN in (states[:1] if file.built else states)
        if file.refusal or not is_script:
            if added.strip():
                unknown[file.refusal if is_script else _NOT_JAVASCRIPT].append(number)
        elif number not in file.code_lines:
            if markup and markup[number - 1].strip(" \t>"):
                unknown[_NOT_JAVASCRIPT].append(number)
        elif not (file.loaded and states):
            unknown[file.doubt or ("the build dropped or merged it" if file.built else absent)].append(number)
        elif reached and skippable[number]:
            unknown["a caught error may have skipped it"].append(number)
        elif reached:
            ran.append(number)
            if min(states) != _RAN:
                partly.append(number)
        elif gap or file.doubt or any(states) or number in file.glued:
            unknown[gap or file.doubt or _UNCOUNTED].append(number)
        else:
            not_run.append(number)
    return FileReach(
        path=spell(file.path),
        ran=tuple(ran),
        partly=tuple(partly),
        not_run=tuple(not_run),
        unknown=tuple(Unknown(reason=reason, lines=tuple(lines)) for reason, lines in unknown.items()),
    )
