"""Which of a submission's changed lines ran in the browser. What cannot be shown either way is unknown."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from orchestrator.browser.coverage import Coverage, Script
from orchestrator.grading.reach.added import added_lines
from orchestrator.grading.reach.credit import INLINE, RAN, ChangedFile, Code, credit_as_served, credit_through_map
from orchestrator.grading.reach.lexing import WORD, blanked, try_blocks
from orchestrator.grading.reach.records import FileReach, Reach, Unknown
from orchestrator.grading.reach.sourcemap import BadMap
from orchestrator.tree.entries import spell

_SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte")
_NOT_JAVASCRIPT = "not JavaScript"
_UNCOUNTED = "the counts do not settle it"


def reach(coverages: Sequence[Coverage], diff: bytes, read: Callable[[str], bytes | None]) -> Reach:
    files = [ChangedFile.of(path, added, read(path)) for path, added in added_lines(diff).items()]
    readable = [file for file in files if not file.refusal]
    loads: dict[tuple[str, str, str, bytes | None], list[Script]] = defaultdict(list)
    for coverage in coverages:
        for script in coverage.scripts:
            loads[script.url, script.text, script.map_url, script.map].append(script)
    bad_map, unmapped = "", False
    for same in loads.values():
        code = Code(same)
        served = credit_as_served(code, readable)
        unmapped |= not (served or code.script.map_url)
        try:
            credit_through_map(code, readable)
        except BadMap as error:
            bad_map = bad_map or str(error)
    gap = next((gap for coverage in coverages for gap in coverage.gaps), "")
    absent = gap or bad_map or ("never loaded, or built with no source map" if unmapped else "never loaded")
    return Reach(
        # A map that cannot be read may hold a second copy of a built file.
        files=tuple(_judge(file, gap or (bad_map if file.built else ""), absent) for file in files),
        whole_diff=not re.search(rb"^\[orchestrate: ", diff, re.MULTILINE),
    )


def _after_caught_errors(file: ChangedFile) -> bytearray:
    """Flags the lines that V8 counts although an error may have skipped them on its way to a `catch`."""
    seen, flags = bytearray(len(file.starts) + 1), bytearray(len(file.starts) + 1)
    for line, marks in file.marks.items():
        seen[line] = ord("y" if any(marks.values()) else "n")
    for opens, catches, closes in try_blocks(file.code):
        handler = file.line_at(catches)
        states = seen[handler : file.line_at(closes) + 1]
        if (b"y" in states or b"n" not in states) and (first := WORD.search(file.code, opens + len("try"), catches)):
            second = file.line_at(first.start()) + 1
            flags[second:handler] = b"\1" * (handler - second)
    return flags


def _judge(file: ChangedFile, gap: str, absent: str) -> FileReach:
    ran, partly, not_run, unknown = [], [], [], defaultdict(list)
    is_script = file.loaded or file.is_page or file.path.lower().endswith(_SCRIPTS)
    skippable = _after_caught_errors(file) if file.loaded else bytearray()
    markup = INLINE.sub(lambda found: blanked(found[0]), file.text).split("\n") if file.is_page else None
    for number, added in sorted(file.added.items()):
        states = [state for _, state in sorted(file.marks.get(number, {}).items())]
        # A build scatters a line's words, so only its first is trusted to say that the line was reached.
        reached = RAN in (states[:1] if file.built else states)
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
            if min(states) != RAN:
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
