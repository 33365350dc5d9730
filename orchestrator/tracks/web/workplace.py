"""The agent's container, from its first command to the submission."""

import asyncio
import posixpath
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from orchestrator.bundle.records import Facts, Submission
from orchestrator.errors import BadInput
from orchestrator.gateway.server import Gateway
from orchestrator.harness.assignment import INPUTS, Assignment
from orchestrator.harness.launch import run_agent
from orchestrator.sandbox.container import Sandbox
from orchestrator.sandbox.transfer import read_tree, write_tree
from orchestrator.task.samples import Sample, choose_sample
from orchestrator.tracks.web import service
from orchestrator.tracks.web.camera import Camera
from orchestrator.tracks.web.prompt import write_prompt
from orchestrator.tracks.web.server import Server
from orchestrator.tracks.web.site import Site
from orchestrator.tree import diff
from orchestrator.tree.archive import Unreadable
from orchestrator.tree.entries import Changes, Entry, LeftOut, Tree, parents, spell, unspell
from orchestrator.tree.folders import Files, Snapshot, read_folder
from orchestrator.trial.plan import HandedIn
from orchestrator.trial.track import Trial

MAX_LISTED = 1000
# Room for the archive's own headers.
_FRAMING_BYTES = 160 << 20


@dataclass
class WebWorkplace:
    trial: Trial
    site: Site
    sandbox: Sandbox
    original: Tree
    handed_in: Snapshot | None = None

    @classmethod
    async def enter(cls, trial: Trial, site: Site, sandbox: Sandbox) -> "WebWorkplace":
        return cls(trial, site, sandbox, await site.read_original(sandbox, trial.worker.blobs))

    async def work(self, gateway: Gateway | None) -> Facts:
        inputs, system, app, limits = self.trial.inputs, self.trial.plan.system, self.site.app, self.site.limits
        assert inputs.harness and system
        visible = inputs.task.visible
        attachments = Files({name: visible.tree[name] for name in inputs.task.attachments}, visible.blobs)
        handed = inputs.parts.get("files")
        for folder, files in ((INPUTS, attachments), (app.workdir, handed)):
            if files and files.tree:
                await write_tree(self.sandbox, folder, files)
        assignment = Assignment(
            inputs.harness,
            write_prompt(inputs.task, app, limits, system.mode),
            app.workdir,
            limits,
            self.trial.bundle.agent,
            command=system.command or "",
            effort=system.effort,
            source=Files({**self.original, **(handed.tree if handed else {})}, self.trial.worker.blobs),
            attachments=attachments,
        )
        server = Server(self.sandbox, app, limits)
        commands = service.AppService(server, Camera(self.trial.worker.browser, inputs.task.spec.viewport))
        try:
            async with self.sandbox.listen(commands, service.SOCKET):
                facts = await run_agent(self.sandbox, assignment, gateway)
        finally:
            self.sandbox.halt()
            await server.close()
        return facts | Facts(conditions={"network": "none", "hosted_tools": "refused"})

    async def take(self, handed_in: HandedIn) -> None:
        path, blobs, ignored = Path(handed_in.path), self.trial.worker.blobs, self.site.app.ignored
        if handed_in.kind == "workspace":
            taken = read_folder(path, blobs, ignored)
            _check_is_the_app(path, taken.tree, self.original)
        elif handed_in.kind == "sample":
            taken = _without_ignored(
                _laid_over(self.original, choose_sample(self.trial.inputs.task, handed_in.path)), self.site
            )
        elif diff.git_is_installed():
            taken = _without_ignored(await asyncio.to_thread(diff.apply_patch, path, self.original, blobs), self.site)
        else:
            raise BadInput("--patch needs git. Install it, or use --workspace.")
        tree = {name: _in_original_mode(entry, self.original.get(name)) for name, entry in taken.tree.items()}
        self.handed_in = Snapshot(tree, taken.left_out)

    async def collect(self) -> Submission:
        bundle, blobs, limit = self.trial.bundle, self.trial.worker.blobs, self.site.limits.submission
        try:
            after = self.handed_in or await self._snapshot()
            changes = Changes.between(self.original, after.tree)
            if sum(entry.size for entry in changes.written.values()) > limit << 20:
                raise Unreadable(f"its changes are larger than {limit} MB")
        except Unreadable as error:
            return Submission(refused=str(error)[:500])
        bundle.diff.parent.mkdir(exist_ok=True)
        await asyncio.to_thread(blobs.copy_to, bundle.blobs, changes.written)
        await asyncio.to_thread(diff.write_diff, bundle.diff, self.original, changes, blobs)
        return Submission(changes=changes, left_out=tuple(after.left_out[:MAX_LISTED]))

    async def _snapshot(self) -> Snapshot:
        await self.sandbox.restart()
        room = (
            sum(entry.size for entry in self.original.values()) + (self.site.limits.submission << 20) + _FRAMING_BYTES
        )
        return await read_tree(
            self.sandbox, self.site.app.workdir, self.site.app.ignored, self.trial.worker.blobs, room
        )


def _laid_over(original: Tree, sample: Sample) -> Tree:
    deleted = {spell(posixpath.normpath(path)) for path in sample.spec.deletes}
    kept = {path: entry for path, entry in original.items() if deleted.isdisjoint((path, *parents(path)))}
    return {**kept, **sample.files.tree}


def _in_original_mode(entry: Entry, original: Entry | None) -> Entry:
    """A folder on the host and a patch know only whether a file is a program."""
    same = original and original.kind == entry.kind and original.mode & 0o100 == entry.mode & 0o100
    return entry.model_copy(update={"mode": original.mode}) if original and same else entry


def _without_ignored(tree: Tree, site: Site) -> Snapshot:
    snapshot, ignored = Snapshot(), site.app.ignored
    for path, entry in sorted(tree.items()):
        parent = path.rpartition("/")[0]
        if parent and (parent not in snapshot.tree or snapshot.tree[parent].kind != "folder"):
            continue
        if ignored(unspell(path), entry.kind == "folder"):
            snapshot.left_out.append(LeftOut(path=path, reason="ignored"))
        else:
            snapshot.tree[path] = entry
    return snapshot


def _check_is_the_app(path: Path, tree: Tree, original: Tree) -> None:
    """Naming the folder above the app would delete the app, and give a zero that looks real."""
    files = {name for name, entry in original.items() if entry.kind == "file"}
    inner = Counter(name.partition("/")[0] for name in tree if name.partition("/")[2] in files)
    if inner and not files & tree.keys():
        raise BadInput(
            f"--workspace: {path} holds none of the app's files. Did you mean {path / inner.most_common()[0][0]}?"
        )
