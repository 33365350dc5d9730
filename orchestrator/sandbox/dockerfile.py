"""The little that we need to know about a Dockerfile: what it starts from."""

import re
from collections.abc import Mapping

from orchestrator.sandbox import labels

_FROM = re.compile(r"(?i)^\s*FROM\s+((?:--\S+\s+)*)(\S+)(?:\s+AS\s+(\S+))?\s*$")
_ARG = re.compile(r"""(?i)^\s*ARG\s+(\w+)=["']?([^\s"']*)""")


class Dockerfile:
    def __init__(self, content: bytes) -> None:
        text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")
        self._instructions: list[str] = []
        continued = False
        for line in text.replace("\r\n", "\n").split("\n"):
            if continued:
                self._instructions[-1] += "\n" + line
            else:
                self._instructions.append(line)
            if line.strip() and not line.lstrip().startswith("#"):
                continued = line.rstrip().endswith("\\")
        self._stages = self._find_stages()

    def _find_stages(self) -> dict[int, tuple[str, str, str | None]]:
        stages: dict[int, tuple[str, str, str | None]] = {}
        defaults: dict[str, str] = {}
        for index, instruction in enumerate(self._instructions):
            flat = re.sub(r"\\\s*\n", " ", instruction)
            if not stages and (argument := _ARG.match(flat)):
                defaults[argument[1]] = argument[2]
            elif found := _FROM.match(flat):
                base = re.sub(r"\$\{(\w+)\}|\$(\w+)", lambda name: defaults.get(name[1] or name[2], name[0]), found[2])
                stages[index] = (found[1], base, found[3])
        return stages

    @property
    def has_stages(self) -> bool:
        return bool(self._stages)

    @property
    def bases(self) -> list[str]:
        """The outside images that it needs."""
        inner = {"scratch", *(alias.lower() for _, _, alias in self._stages.values() if alias)}
        return list(dict.fromkeys(base for _, base, _ in self._stages.values() if base.lower() not in inner))

    def rewritten(self, bases: Mapping[str, str]) -> str:
        """With exact bases, and our label at the top of each stage so that every layer carries it."""
        lines = list(self._instructions)
        for index, (flags, base, alias) in self._stages.items():
            name = f" AS {alias}" if alias else ""
            lines[index] = f"FROM {flags}{bases.get(base, base)}{name}\nLABEL {labels.KIND}=cache"
        return "\n".join(lines)


def qualified(name: str) -> str:
    """The name with its registry, which Podman would otherwise ask for."""
    first, slash, _ = name.partition("/")
    if slash and ("." in first or ":" in first or first == "localhost"):
        return name
    return f"docker.io/{name}" if slash else f"docker.io/library/{name}"
