"""The blocks in which a single reply holds an edit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_START = re.compile(r"<{7} (WRITE|REPLACE|DELETE) +(\S.*)")
_MIDDLE, _END = "=" * 7, ">" * 7 + " END"


class Misfit(Exception):
    """An edit that cannot be made. The message is for the model."""


@dataclass(frozen=True)
class Block:
    verb: str
    path: str
    text: str = ""
    is_closed: bool = True

    def __str__(self) -> str:
        return f"{'<' * 7} {self.verb} {self.path}\n{self.text}{_END}\n"

    def halves(self) -> tuple[str, str]:
        old, middle, new = f"\n{self.text}".partition(f"\n{_MIDDLE}\n")
        if not middle:
            raise Misfit(f"The block has no line of {_MIDDLE}.")
        return f"{old}\n"[1:], new


def blocks_in(reply: str) -> Iterator[Block]:
    start, lines = None, list[str]()
    for line in reply.replace("\r\n", "\n").split("\n"):
        if found := _START.fullmatch(line.rstrip()):
            if start:
                yield Block(start[1], start[2], is_closed=False)
            start, lines = found, []
        elif start and line.rstrip() == _END:
            yield Block(start[1], start[2], "".join(lines))
            start = None
        else:
            lines.append(f"{line}\n")
    if start:
        yield Block(start[1], start[2], is_closed=False)


def lines_replaced(content: bytes, old: str, new: str) -> bytes:
    """`old` must begin where a line does."""
    if not old:
        raise Misfit("The block names no lines to replace.")
    mark = b"\xef\xbb\xbf" if content.startswith(b"\xef\xbb\xbf") else b""
    start = b"\r\n" if b"\r\n" in content else b"\n"
    result = replaced(start + content.removeprefix(mark), f"\n{old}", f"\n{new}")
    return mark + result.removeprefix(b"\r").removeprefix(b"\n")


def replaced(content: bytes, old: str, new: str) -> bytes:
    """Models write plain line breaks, so the file's own are kept, as is a missing one at its end."""
    before, after = old.encode(errors="replace"), new.encode(errors="replace")
    ending = b"\r\n" if b"\r\n" in content else b"\n"
    if ending == b"\r\n" and (b"\n" not in before or before not in content):
        before, after = (text.replace(b"\r\n", b"\n").replace(b"\n", ending) for text in (before, after))
    if before not in content and not content.endswith(b"\n") and (content + ending).endswith(before):
        return replaced(content + ending, old, new).removesuffix(ending)
    first = content.find(before)
    if not before or first < 0:
        raise Misfit("The text to replace is not in the file.")
    if content.find(before, first + 1) >= 0:
        raise Misfit("The text to replace is in the file more than once. Give more of what surrounds it.")
    return content.replace(before, after)
