"""The tools with which a judge reads source, the diff and attachments."""

import asyncio
import io
import re
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from PIL import Image

from orchestrator.browser.records import Version
from orchestrator.grading.judges import arguments
from orchestrator.grading.judges.quoting import Quoter
from orchestrator.grading.seats.case import Message, Picture, Refusal
from orchestrator.task.folder import Task
from orchestrator.tree.folders import Files

_MAX_FILE_BYTES = 8 << 20
_MAX_SEARCHED_BYTES = 64 << 20
_MAX_HITS = 500
_LONGEST_SIDE = 1568
_MAX_PIXELS = 50_000_000
# Bulk that says little, and prose, which is where an agent gives its own account.
_NOT_VOLUNTEERED = re.compile(r"(\.(md|markdown|rst|txt|lock|map|svg|snap)|-lock\.(json|yaml)|\.min\.\w+)\"?$", re.I)


def diff_lines(diff: str) -> tuple[list[str], int]:
    """The diff with its code first, and how many lines that is."""
    files = [part.rstrip("\n").split("\n") for part in re.split(r"^(?=diff --git )", diff, flags=re.MULTILINE) if part]
    code = [line for lines in files if not _NOT_VOLUNTEERED.search(lines[0]) for line in lines]
    return code + [line for lines in files if _NOT_VOLUNTEERED.search(lines[0]) for line in lines], len(code)


def as_picture(name: str, content: bytes) -> Picture | None:
    """Drawn anew, so that its format and size suit every provider."""
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP")) as image:
            if image.width * image.height > _MAX_PIXELS:
                return None
            small, file = image.convert("RGBA"), io.BytesIO()
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    small.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    Image.alpha_composite(Image.new("RGBA", small.size, "white"), small).convert("RGB").save(file, "JPEG", quality=90)
    return Picture(name, "image/jpeg", file.getvalue())


def _text_of(files: Files, path: str) -> str | None:
    entry = files.tree[path]
    content = files.blobs.read(entry) if entry.kind == "file" and entry.size <= _MAX_FILE_BYTES else b"\0"
    return None if b"\0" in content else content.decode(errors="replace")


@dataclass(frozen=True)
class Reading:
    task: Task
    source: Callable[[Version], Awaitable[Files]]
    diff_lines: list[str]
    quoter: Quoter

    async def diff(self, diff: arguments.Diff) -> Message:
        return Message(self.quoter.page(self.diff_lines or ["(no changes)"], diff.page, "diff"))

    async def read(self, read: arguments.Read) -> Message:
        visible, is_submissions = self.task.visible, read.on == "submission"
        attachments = Files({name: visible.tree[name] for name in self.task.attachments}, visible.blobs)
        files = attachments if read.on == "task" else await self.source(read.on)
        path = read.path.removeprefix("./").strip("/").removesuffix(".")
        if read.on == "task" and path == "request":
            return Message(self.quoter.page(request_lines(self.task), read.page, "read", False))
        if path not in files.tree or files.tree[path].kind == "folder":
            inside = [name for name in sorted(files.tree) if not path or name.startswith(f"{path}/")]
            if not (names := [name for name in inside if files.tree[name].kind != "folder"]):
                raise Refusal(f"There is no file or folder {path[:200]!r}. Read with no path for a list.")
            return Message(self.quoter.page(names, read.page, "read", is_submissions))
        entry = files.tree[path]
        if (text := _text_of(files, path)) is not None:
            lines = (f"{number} {line}" for number, line in enumerate(text.split("\n"), 1))
            return Message(self.quoter.page(lines, read.page, "read", is_submissions))
        # A submission's files are never decoded on the host. Its pictures are seen in the browser.
        if read.on == "task" and (picture := as_picture(f"task/{path}", files.blobs.read(entry))):
            return Message(f"The picture {path}:", (picture,))
        return Message(f"This {entry.kind} of {entry.size} bytes is not text, and cannot be shown to you.")

    async def search(self, search: arguments.Search) -> Message:
        files = await self.source(search.on)
        hits = await asyncio.to_thread(lambda: list(islice(_hits(files, search.text), _MAX_HITS)))
        return Message(self.quoter.page(hits or ["(no match)"], search.page, "search", search.on == "submission"))


def _hits(files: Files, wanted: str) -> Iterator[str]:
    searched = 0
    for path in sorted(files.tree, key=lambda path: (bool(_NOT_VOLUNTEERED.search(path)), path)):
        searched += files.tree[path].size
        if searched > _MAX_SEARCHED_BYTES:
            yield "(the rest was too large to search)"
            return
        for number, line in enumerate((_text_of(files, path) or "").split("\n"), 1):
            if (at := line.lower().find(wanted.lower())) >= 0:
                yield f"{path}:{number}: {line[max(0, at - 100) : at + 200].strip()}"


def request_lines(task: Task) -> list[str]:
    """The request comes first, so that a long history cannot push it off the first page."""
    spec = task.spec
    parts = [spec.request.strip()]
    if spec.selection:
        parts.append(str(spec.selection))
    if task.history:
        parts += [
            "The conversation before that request:",
            *(f"{one.role.title()}: {one.content}" for one in task.history),
        ]
    return "\n\n".join(parts).split("\n")
