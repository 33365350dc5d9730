"""An agent's Dockerfile, checked and written out again.

The engine itself fetches what FROM, COPY --from and ADD name, past the proxy. So it gets only our own rendering: one
instruction a line, with each image as an id. However differently it would have read the original, it never sees it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from orchestrator.compose.problems import Broken, Lacking
from orchestrator.compose.variables import Expander

_AS_WRITTEN = "ARG CMD ENTRYPOINT ENV EXPOSE HEALTHCHECK SHELL STOPSIGNAL USER VOLUME WORKDIR"
# A label could pose as ours.
_DROPPED = ("LABEL", "MAINTAINER")
_FLAG = re.compile(r"--([a-z-]+)(?:=([\w.,:/@=${}+-]*))?[ \t]+")
_ARCHIVE = re.compile(r"[\w.][\w./*-]*\.(tar|tgz|tar\.\w+)[ \t]+[\w./-]+", re.ASCII)
_HEREDOC = re.compile(r"""<<-?[ \t]?["']?([A-Za-z_][\w.-]*)""")
_MAX_STAGES = 50
# What BuildKit knows. Any other flag is a mistake.
_FLAGS = {
    "FROM": "platform",
    "RUN": "device mount network security",
    "COPY": "chmod chown exclude from link parents",
    "ADD": "checksum chmod chown exclude keep-git-dir link unpack",
}


@dataclass(frozen=True)
class Line:
    """`image`, once it is known, goes between the two texts."""

    start: str
    image: str | None = None
    end: str = ""


@dataclass(frozen=True)
class Recipe:
    lines: Sequence[Line]

    @property
    def images(self) -> list[str]:
        return list(dict.fromkeys(line.image for line in self.lines if line.image))

    def rendered(self, ids: Mapping[str, str], opening: Sequence[str]) -> str:
        """`opening` begins each stage."""
        texts = []
        for line in self.lines:
            texts.append(f"{line.start}{ids[line.image] if line.image else ''}{line.end}")
            texts += opening if line.start.startswith("FROM ") else ()
        return "\n".join(texts) + "\n"


@dataclass
class _Stage:
    name: str
    lines: list[Line] = field(default_factory=list)
    needs: set[int] = field(default_factory=set)


def read_recipe(text: str, arguments: Mapping[str, str], file: str, target: str | None = None) -> Recipe:
    if re.search(r"(?im)^#[ \t]*escape[ \t]*=[ \t]*`", text[:1000]):
        raise Lacking(f"{file}: the escape directive is not supported here. Use backslashes")
    reader, parts = _Reader(arguments, text), []
    for number, line in enumerate([*text.split("\n"), "\0"], 1):
        if line.strip() and not line.lstrip().startswith("#"):
            parts.append(line.replace("\0", "").rstrip(" \t").removesuffix("\\"))
            if not line.rstrip(" \t").endswith("\\"):
                reader.read("".join(parts).strip().rstrip("\\ \t\r"), f"{file}:{number}")
                parts = []
    if (last := reader.stage_named(target) if target else len(reader.stages) - 1) is None or last < 0:
        raise Broken(f"{file}: there is no stage {target}" if target else f"{file}: there is no FROM line")
    # BuildKit skips the stages that the last does not need, and the classic builder would run them.
    needed = {last}
    for index in range(last, -1, -1):
        needed |= reader.stages[index].needs if index in needed else set()
    return Recipe([*reader.preamble, *(line for index in sorted(needed) for line in reader.stages[index].lines)])


class _Reader:
    def __init__(self, arguments: Mapping[str, str], text: str) -> None:
        self.preamble: list[Line] = []
        self.stages: list[_Stage] = []
        self._given, self._all_lines = arguments, {line.strip() for line in text.split("\n")}
        self._known: dict[str, str] = {}
        self._expand = Expander().expand

    def stage_named(self, name: str) -> int | None:
        return next((index for index, one in enumerate(self.stages) if name and one.name == name.lower()), None)

    def read(self, instruction: str, where: str) -> None:
        if not instruction.strip():
            return
        word, *others = instruction.split(None, 1)
        verb, rest = word.upper(), "".join(others)
        if verb in ("RUN", "COPY", "ADD") and not self._all_lines.isdisjoint(_HEREDOC.findall(rest)):
            raise Lacking(f"{where}: a here-document is not supported here. Put it in a file, and COPY that")
        if not self.stages and verb != "FROM":
            if verb != "ARG":
                raise Broken(f"{where}: only ARG can come before FROM")
            for name, value in re.findall(r"""(\w+)(?:=["']?([^\s"']*))?""", rest):
                self._known[name] = self._given.get(name, self._expand(value, self._known, where))
            self.preamble.append(Line(f"ARG {rest}"))
        elif verb in _FLAGS:
            handle = {"FROM": self._from, "RUN": self._run, "COPY": self._copy, "ADD": self._add}[verb]
            line = handle(*_flags(verb, rest, where), where)
            self.stages[-1].lines.append(line)
        elif verb in _AS_WRITTEN.split():
            self.stages[-1].lines.append(Line(f"{verb} {rest}"))
        elif verb == "ONBUILD":
            raise Lacking(f"{where}: ONBUILD is not supported here. Write the instruction where it should run")
        elif verb not in _DROPPED:
            raise Broken(f"{where}: {word[:40]} is not an instruction")

    def _from(self, flags: list[tuple[str, str]], rest: str, where: str) -> Line:
        words = rest.split()
        if not (len(words) == 1 or (len(words) == 3 and words[1].lower() == "as")) or len(self.stages) >= _MAX_STAGES:
            raise Broken(f"{where}: FROM takes an image, then AS and a name if you like, up to {_MAX_STAGES} times")
        base, naming = self._expand(words[0].strip("\"'"), self._known, where), f" AS stage{len(self.stages)}"
        earlier = self.stage_named(base)
        self.stages.append(_Stage("".join(words[2:]).lower(), needs=set() if earlier is None else {earlier}))
        if earlier is not None:
            return Line(f"FROM stage{earlier}{naming}")
        return Line(f"FROM scratch{naming}") if base == "scratch" else Line("FROM ", base or "?", naming)

    def _run(self, flags: list[tuple[str, str]], rest: str, where: str) -> Line:
        for name, value in flags:
            if (name, value) in (("network", "host"), ("security", "insecure")):
                raise Broken(f"{where}: --{name}={value} is refused. Remove it")
            # A cache only saves time.
            if name != "network" and not (name == "mount" and "type=cache" in value.split(",")):
                raise Lacking(f"{where}: RUN --{name} is not supported here. Do without it")
        return Line(f"RUN {rest}")

    def _copy(self, flags: list[tuple[str, str]], rest: str, where: str) -> Line:
        given = dict(flags)
        if other := given.keys() - {"from", "chown", "link"}:
            raise Lacking(f"{where}: the flag --{min(other)} is not supported here. Use a RUN step after it")
        end = f" --chown={given['chown']}" if "chown" in given else ""
        if not (source := self._expand(given.get("from", ""), self._known, where)):
            return Line(f"COPY{end} {rest}")
        for index, stage in enumerate(self.stages[:-1]):
            if source.lower() in (stage.name, str(index)):
                self.stages[-1].needs.add(index)
                return Line(f"COPY --from=stage{index}{end} {rest}")
        return Line("COPY --from=", source, f"{end} {rest}")

    def _add(self, flags: list[tuple[str, str]], rest: str, where: str) -> Line:
        if "://" in rest or rest.startswith("git@"):
            raise Broken(f"{where}: ADD from an address is refused. Only the package registries can be reached")
        # COPY does the same with any other file, and cannot fetch.
        copy = self._copy(flags, rest, where)
        return Line(f"ADD{copy.start.removeprefix('COPY')}") if len(rest) < 500 and _ARCHIVE.fullmatch(rest) else copy


def _flags(verb: str, rest: str, where: str) -> tuple[list[tuple[str, str]], str]:
    flags, at = [], 0
    while found := _FLAG.match(rest, at):
        if found[1] not in _FLAGS[verb].split():
            raise Broken(f"{where}: {verb} has no flag --{found[1]}. Remove it")
        flags.append((found[1], found[2] or ""))
        at = found.end()
    if not (rest := rest[at:]):
        raise Broken(f"{where}: the instruction is not complete")
    if rest[0] == "-" or not "!" <= rest[0] <= "~":
        raise Lacking(f"{where}: {rest[:30]!r} cannot be read here. Write flags without quotes, and ./ before a path")
    return flags, rest
