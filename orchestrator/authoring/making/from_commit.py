"""An app and its edit, from a commit and its first parent. Only git's objects are read."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from orchestrator.authoring.making.from_folder import ROOM
from orchestrator.authoring.making.leaving import sift
from orchestrator.authoring.making.material import Edit, File, Material, some
from orchestrator.authoring.making.messages import request_from
from orchestrator.errors import BadInput
from orchestrator.tree.diff import git_is_installed

if TYPE_CHECKING:
    import git

_LFS_POINTER = b"version https://git-lfs."


def from_commit(folder: Path, revision: str) -> Material:
    if not git_is_installed():
        raise BadInput("--commit needs git. Install it, or leave out --commit to take the folder as it stands.")
    import git

    try:
        with git.Repo(folder.resolve(), search_parent_directories=True, expand_vars=False) as repository:
            # Inside a git hook, the variables would name another repository.
            repository.git.update_environment(GIT_DIR=str(repository.git_dir), GIT_NO_REPLACE_OBJECTS="1")
            return _material(repository, folder, revision)
    except (git.InvalidGitRepositoryError, git.NoSuchPathError):
        raise BadInput(f"{folder}: not a folder of a git repository. Fix --from, or leave out --commit.") from None
    except (git.GitError, ValueError) as error:
        reason = str(getattr(error, "stderr", "") or error).strip()
        raise BadInput(f"{folder}: git cannot read {revision}. Try a full, fresh clone. ({reason})") from error


def _material(repository: "git.Repo", folder: Path, revision: str) -> Material:
    commit = _commit(repository, folder, revision)
    top = Path(repository.working_tree_dir or folder).resolve()
    prefix = "".join(f"{part}/" for part in folder.resolve().relative_to(top).parts)
    found, submodules = _files(repository, commit.parents[0], prefix)
    if not found:
        raise BadInput(f"{folder}: had no files before {revision}, so there is no app to edit. Choose a later commit.")
    (before, left_out), (after, left_after) = sift(found), sift(_files(repository, commit, prefix)[0])
    if before == after:
        raise BadInput(f"{folder}: {revision} changes nothing there that a task would hold. Choose another commit.")
    warnings = []
    if len(commit.parents) > 1:
        warnings.append(f"{revision} is a merge. The app is its first parent, and the sample is all that it merged.")
    if submodules:
        warnings.append(f"Submodules are left out: {some(submodules)}. Copy into app/ those that it needs.")
    pointers = sorted({path for path, file in (*before.items(), *after.items()) if file.data.startswith(_LFS_POINTER)})
    if pointers:
        warnings.append(f"These are Git LFS pointers: {some(pointers)}. Copy the real files over them.")
    edit = Edit("commit", after, f"From commit {commit.hexsha}. List under fails any criterion that it misses.")
    request = _request(repository, commit)
    return Material(before, edit, request, left_out=left_after | left_out, warnings=tuple(warnings))


def _commit(repository: "git.Repo", folder: Path, revision: str) -> "git.Commit":
    def resolved(name: str) -> str:
        flags = ("--verify", "--quiet", "--end-of-options")
        status, found, complaint = repository.git.rev_parse(
            *flags, name, with_extended_output=True, with_exceptions=False
        )
        if status > 1 and complaint:
            raise ValueError(complaint)
        return "" if status else str(found)

    found = resolved(revision)
    if not (name := resolved(f"{found}^{{commit}}") if found.isalnum() else ""):
        raise BadInput(f'{folder}: there is no commit "{revision}". Name one that `git log` lists, or fetch it first.')
    commit = repository.commit(name)
    if not commit.parents:
        raise BadInput(f"{folder}: {revision} is the first commit, so no app came before it. Choose a later one.")
    if not resolved(f"{commit.parents[0].hexsha}^{{commit}}"):
        raise BadInput(
            f"{folder}: this shallow clone lacks the parent of {revision}. Run `git fetch --deepen 1` there."
        )
    return commit


def _files(repository: "git.Repo", commit: "git.Commit", prefix: str) -> tuple[dict[str, File], list[str]]:
    """The files under the prefix, and its submodules."""
    found, submodules, size = {}, [], 0
    for details, name in _listing(repository, commit, prefix):
        mode, kind, blob, length = details.split()
        path = name.removeprefix(prefix)
        if {"", ".", ".."} & set(path.split("/")):
            raise ValueError(f"it holds the path {path!r}, which no checkout could")
        if kind == "commit":
            submodules.append(path)
        else:
            found[path], size = (mode, blob), size + int(length)
        ROOM.check(Path(repository.working_dir, prefix), len(found) + len(submodules), size)
    kinds: dict[str, Literal["link", "program"]] = {"120000": "link", "100755": "program"}
    return {
        path: File(repository.odb.stream(bytes.fromhex(blob)).read(), kinds.get(mode, "plain"))
        for path, (mode, blob) in found.items()
    }, submodules


def _listing(repository: "git.Repo", commit: "git.Commit", prefix: str) -> Iterator[tuple[str, str]]:
    """As it comes, since a small repository can list files without end."""
    inside = ["--", f":(literal){prefix}"] if prefix else []
    process = repository.git.ls_tree("-r", "-l", "-z", "--full-tree", commit.hexsha, *inside, as_process=True)
    rest = b""
    while chunk := process.stdout.read(1 << 16):
        *records, rest = (rest + chunk).split(b"\0")
        for record in records:
            details, _, name = os.fsdecode(record).partition("\t")
            yield details, name
    process.wait()


def _request(repository: "git.Repo", commit: "git.Commit") -> str:
    names = [name or "" for person in (commit.author, commit.committer) for name in (person.name, person.email)]
    remotes = repository.git.config("--get-regexp", r"^remote\..*\.url$", with_exceptions=False).splitlines()
    message = commit.message if isinstance(commit.message, str) else commit.message.decode(errors="replace")
    return request_from(message, names, [line.partition(" ")[2] for line in remotes])
