"""Env files, and the variables in a Compose file. The host's own environment plays no part."""

import re
from collections.abc import Mapping

from orchestrator.compose.problems import Broken

MAX_VALUE_LENGTH, MAX_TOTAL_LENGTH = 64 << 10, 1 << 20
_MAX_DEPTH = 20
_USE = re.compile(r"\$(?:(\$)|([A-Za-z_]\w*)|\{)")
_BRACED = re.compile(r"(?s)([A-Za-z_]\w*)(?:(:?)([-+?])(.*))?")
_LINE = re.compile(r"""(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*(?:'([^']*)'|"((?:[^"\\]|\\.)*)"|(.*))""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "$": "$$", '"': '"', "\\": "\\"}


class Expander:
    """Counts all that it reads and gives, since a few variables or aliases can stand for any amount of text."""

    def __init__(self) -> None:
        self._total = 0

    def _count(self, text: str, where: str) -> str:
        self._total += len(text)
        if self._total > MAX_TOTAL_LENGTH:
            raise Broken(f"{where}: with variables and aliases, the values are over {MAX_TOTAL_LENGTH >> 20} MB")
        return text

    def expand(self, text: str, known: Mapping[str, str], where: str, depth: int = 0) -> str:
        parts, at = [], 0
        self._count(text, where)
        while found := _USE.search(text, at):
            before, at = text[at : found.start()], found.end()
            if found[0] == "${":
                end = _closing(text, at)
                if end is None or depth > _MAX_DEPTH or not (use := _BRACED.fullmatch(text[at:end])):
                    raise Broken(f"{where}: {text[:80]!r} is not a valid use of a variable. Write $$ for a dollar sign")
                value, at = self._chosen(use, known, where, depth), end + 1
            else:
                value = found[1] or known.get(found[2], "")
            parts += [before, self._count(value, where)]
        if len(done := "".join(parts) + text[at:]) > MAX_VALUE_LENGTH:
            raise Broken(f"{where}: a value is longer than {MAX_VALUE_LENGTH >> 10} KB")
        return done

    def _chosen(self, use: re.Match[str], known: Mapping[str, str], where: str, depth: int) -> str:
        name, colon, sign, other = use.groups()
        is_set = bool(known.get(name)) if colon else name in known
        if sign == "?" and not is_set:
            raise Broken(f"{where}: the variable {name} is required. Set it in .env")
        if sign in ("-", "+") and is_set == (sign == "+"):
            return self.expand(other, known, where, depth + 1)
        return "" if sign == "+" else known.get(name, "")

    def read_env(self, text: str, outer: Mapping[str, str], where: str) -> dict[str, str]:
        values, known = {}, dict(outer)
        for line in _LINE.finditer(self._count(text, where).replace("\0", "")):
            name, literal, quoted, bare = line.groups()
            if quoted is not None:
                bare = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), quoted)
            elif bare is not None:
                bare = re.split(r"\s#", bare, maxsplit=1)[0].strip()
            values[name] = known[name] = self.expand(bare or "", known, where) if literal is None else literal
        return values


def _closing(text: str, start: int) -> int | None:
    open_ones = 1
    for brace in re.compile(r"[{}]").finditer(text, start):
        open_ones += 1 if brace[0] == "{" else -1
        if not open_ones:
            return brace.start()
    return None
