"""Paths in a Compose app's folder. They are looked up in its tree, so no link is followed and no disk is read."""

import posixpath
from dataclasses import dataclass

from orchestrator.compose.problems import Broken, Lacking
from orchestrator.errors import BadInput
from orchestrator.formats import decode_text
from orchestrator.tree.entries import Entry, parents, spell
from orchestrator.tree.folders import Files

MAX_TEXT_BYTES = 128 << 10
_MAX_PATH = 4096
_FOLDER = Entry(kind="folder", mode=0o755)


@dataclass(frozen=True)
class Workspace:
    files: Files
    workdir: str

    def inside(self, path: str, where: str) -> str:
        """As the tree spells it. The folder itself is the empty path."""
        whole = posixpath.normpath(posixpath.join(self.workdir, path))
        if len(whole) > _MAX_PATH:
            raise Broken(f"{where}: a path is longer than {_MAX_PATH:,} characters")
        if path.startswith("~") or not f"{whole}/".startswith(f"{self.workdir}/"):
            what = "the engine's socket" if whole.endswith(".sock") else "a path of the host"
            raise Broken(f"{where}: {path} is {what}, which is refused. Use a path inside {self.workdir}")
        name = spell(whole[len(self.workdir) + 1 :])
        if link := next((one for one in (*parents(name), name) if self.kind(one) == "link"), None):
            raise Lacking(f"{where}: {link} is a link, and links are not followed. Name what it points to")
        return name

    def kind(self, name: str) -> str | None:
        entry = self.files.tree.get(name) if name else _FOLDER
        return entry.kind if entry else None

    def text(self, name: str) -> str | None:
        if self.kind(name) != "file":
            return None
        if (entry := self.files.tree[name]).size > MAX_TEXT_BYTES:
            raise Broken(f"{name} is larger than {MAX_TEXT_BYTES >> 10} KB")
        try:
            return decode_text(self.files.blobs.read(entry), name)
        except BadInput as error:
            raise Broken(str(error).rstrip(".")) from error

    def folder(self, name: str) -> Files:
        prefix = f"{name}/" if name else ""
        inner = {path.removeprefix(prefix): one for path, one in self.files.tree.items() if path.startswith(prefix)}
        return Files(inner, self.files.blobs)
