"""The lines that a diff adds."""

import codecs
import re

_HUNK = re.compile(rb"@@ -\d+(?:,\d+)? \+(\d{1,9})(?:,(\d{1,9}))? @@")


def added_lines(diff: bytes) -> dict[str, dict[int, bytes]]:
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
