"""Applies a patch to a tree, wherever it was made and however it was saved."""

import hashlib
import io
import re
import tempfile
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from orchestrator.errors import BadInput
from orchestrator.formats import as_utf8, read_bytes, size_in_words
from orchestrator.tree.diff import FILE, LINK, PROGRAM, Git, GitCommandError, commit, repository
from orchestrator.tree.entries import Blobs, Entry, Tree, spell, with_folders
from orchestrator.tree.folders import MAX_DEPTH, Room
from orchestrator.tree.saved import has_only_crlf, with_lf

MAX_PATCH_BYTES = 128 << 20
MAX_PATCHED_FILES = 20_000
MAX_PATCHED_BYTES = 512 << 20
_HOW = "Make it with `git diff --binary --output=FILE`, with paths relative to the app's folder."
_FIRST_HEADER = re.compile(rb"(?m)^(?:diff |--- ).*")
# Every line of a hunk starts with a sign, so only the pair of --- and +++ could be mistaken for one.
_HEADERS = re.compile(rb"(?m)^(?:(?:diff|rename|copy) .*|--- .*\n\+\+\+ .*(?=\n@@ -))")
_NAMES = re.compile(rb'(?m)^--- "?([^\t\n]*+).*\n\+\+\+ "?([^\t\n]*+).*(?=\n@@ -)')
_HUNK = re.compile(rb"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
_NOT_CARRIED = re.compile(rb"(?m)^(Only in .*: .*|Binary files .* differ)")
_RESULTS = re.compile(rb"(?m)^index [0-9a-f]+\.\.(?!0{7})([0-9a-f]{7})")


def apply_patch(patch: Path, before: Tree, blobs: Blobs) -> dict[str, Entry]:
    saved = read_bytes(patch, MAX_PATCH_BYTES, "Grade the folder itself, with --workspace.")
    text = as_utf8(saved, patch)
    # Git ends its own header lines with LF, so CRLF there means that the whole patch was converted.
    if (header := _FIRST_HEADER.search(text)) and header[0].endswith(b"\r"):
        text = with_lf(text)
    was_converted = text != saved
    if not text.strip():
        return dict(before)
    _check_headers(patch, text)
    if b"\\" in text and not any("\\" in path for path in before):
        text = _HEADERS.sub(lambda found: _with_slashes(found[0]), text)
    with repository(blobs) as git:
        git.update_environment(GIT_ALLOC_LIMIT=str(MAX_PATCHED_BYTES))
        after = _applied(git, patch, text if text.endswith(b"\n") else text + b"\n", before, blobs)
    if was_converted:
        _check_accents(patch, text, [entry for path, entry in after.items() if before.get(path) != entry], blobs)
    return with_folders(after)


def _check_headers(patch: Path, text: bytes) -> None:
    if lacking := _NOT_CARRIED.search(text):
        said = lacking[0][:200].decode(errors="replace").strip()
        raise BadInput(f'{patch}: it lacks the content of a file, and says "{said}". {_HOW}')
    if max(text.count(b"\ndiff "), text.count(b"\n+++ ")) > MAX_PATCHED_FILES:
        raise BadInput(f"{patch}: changes over {MAX_PATCHED_FILES:,} files. Grade the folder itself, with --workspace.")


def _with_slashes(header: bytes) -> bytes:
    """Between quotes, git writes a backslash twice, and a single one starts an escape."""
    parts = re.split(rb'("(?:[^"\\\n]|\\.)*+")', header)
    return b"".join(part.replace(b"\\\\" if at % 2 else b"\\", b"/") for at, part in enumerate(parts))


def _apply(git: Git, text: bytes, *flags: str) -> bytes:
    with tempfile.TemporaryFile() as source:
        source.write(text)
        source.seek(0)
        output: bytes = git.apply("--whitespace=nowarn", *flags, istream=source, stdout_as_string=False)
    return output


def _prefixes(text: bytes) -> int:
    """1 if its paths start with a/ and b/, or with the names of two folders that were compared."""
    if re.search(rb"(?m)^diff --git ", text):
        return int(not re.search(rb"(?m)^diff --git (.{1,4096}) \1$", text))
    tops = [(old.partition(b"/"), new.partition(b"/")) for old, new in _NAMES.findall(text)]
    if pairs := [(old, new) for old, new in tops if old[0] and new[0]]:
        return int(all(old[1] and new[1] and old[0] != new[0] for old, new in pairs))
    return int(all(old[0] in (b"", b"a") and new[0] in (b"", b"b") for old, new in tops))


def _level(git: Git, patch: Path, text: bytes, before: Tree) -> int:
    """How many leading folders to drop. The paths alone decide, so a hunk that fails is tried on no other file."""
    first = _prefixes(text)
    listed = (_apply(git, text, "--numstat", "-z", f"-p{first}", *way) for way in ((), ("--reverse",)))
    paths = {spell(record.split(b"\t", 2)[-1]) for records in listed for record in records.split(b"\0") if record}
    if any(path.count("/") > MAX_DEPTH for path in paths):
        raise BadInput(f"{patch}: names a file over {MAX_DEPTH} folders deep. Flatten its folders.")
    folders = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    shared = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, folders)]
    if not shared or shared[0] in before:
        return first
    only_adds = _apply(git, text, "--summary", f"-p{first}").count(b" create ") >= len(paths)
    for count in range(1, len(shared) + 1):
        inner = [path.split("/", count)[-1] for path in paths]
        if not only_adds and any(path in before for path in inner):
            return first + count
        if only_adds and any("/" in path and path.partition("/")[0] in before for path in inner):
            raise BadInput(
                f"{patch}: it only adds files, so {'/'.join(shared[:count])}/ may be a new folder or the app's own. "
                "Make it in the app's folder with --relative, or use --workspace."
            )
    return first


def _check_counts(patch: Path, text: bytes) -> None:
    """Git drops the lines that a hunk has beyond its header's count."""
    old = new = 0
    has_ended = False
    for number, line in enumerate(lines := io.BytesIO(text), 1):
        if old > 0 or new > 0:
            old, new = old - (line[0] not in b"+\\"), new - (line[0] not in b"-\\")
        elif header := _HUNK.match(line):
            old, new, has_ended = int(header[1] or 1), int(header[2] or 1), True
        elif has_ended and line[0] not in b" \\\r\n":
            has_ended = False
            is_next_file = line.startswith(b"--- ") and text.startswith(b"+++ ", lines.tell())
            # A mail from format-patch ends with a signature.
            if line[0] in b"+-" and not is_next_file and line.rstrip(b"\r\n") != b"-- ":
                raise BadInput(f"{patch}:{number}: the hunk is longer than its @@ line says. {_HOW}")


def _applied(git: Git, patch: Path, text: bytes, before: Tree, blobs: Blobs) -> dict[str, Entry]:
    failures = []
    try:
        level = _level(git, patch, text, before)
        for number, (base, lines) in enumerate(_line_ends(before, text, blobs)):
            commit(git, blobs, **{(branch := f"before-{number}"): base})
            git.read_tree(branch)
            try:
                _apply(git, lines, "--cached", f"-p{level}")
            except GitCommandError as error:
                failures.append(error)
            else:
                _check_counts(patch, text)
                return _with_changes(git, patch, branch, before, base, blobs)
    except GitCommandError as error:
        failures.append(error)
    reason = failures[0].stderr.strip().removeprefix("stderr: ").strip("'")
    if "over limit" in reason:
        raise _too_large(patch)
    raise BadInput(f"{patch}: does not apply to the task's app: {reason[:2000]}\n{_HOW}") from failures[0]


def _line_ends(before: Tree, text: bytes, blobs: Blobs) -> Iterator[tuple[Tree, bytes]]:
    """The tree and the patch as they are, and then with LF in both. With autocrlf, only one of them has CRLF."""
    yield before, text
    plain = dict(before)
    for path, entry in before.items():
        if entry.kind == "file" and b"\r\n" in (content := blobs.read(entry)) and b"\0" not in content:
            plain[path] = blobs.add(with_lf(content), entry.mode)
    if plain != before or b"\r\n" in text:
        yield plain, with_lf(text)


def _with_changes(git: Git, patch: Path, branch: str, before: Tree, base: Tree, blobs: Blobs) -> dict[str, Entry]:
    """`base` is what the patch was applied to. A file gets back the line ends that it has in `before`."""
    after, room, names = dict(before), MAX_PATCHED_BYTES, 0
    fields = git.diff_index("--cached", "--no-renames", "-z", branch, stdout_as_string=False).split(b"\0")
    for record, name in zip(fields[0::2], fields[1::2], strict=False):
        _, octal, _, blob, status = record.decode().split()
        path, mode = spell(name), int(octal, 8)
        if status == "D":
            del after[path]
            continue
        if mode not in (LINK, PROGRAM, FILE):
            raise BadInput(f"{patch}: makes {path} a submodule. Add its files to the patch instead.")
        content = git.get_object_data(blob)[3]
        if (room := room - len(content)) < 0:
            raise _too_large(patch)
        names += len(path) + len(content) * (mode == LINK)
        Room().check(patch, names=names)
        if base.get(path) != before.get(path) and has_only_crlf(blobs.read(before[path])):
            content = content.replace(b"\n", b"\r\n")
        after[path] = Entry(kind="link", target=spell(content)) if mode == LINK else blobs.add(content, mode & 0o777)
    return after


def _too_large(patch: Path) -> BadInput:
    return BadInput(f"{patch}: makes over {size_in_words(MAX_PATCHED_BYTES)} of files. Leave the large ones out.")


def _check_accents(patch: Path, text: bytes, written: list[Entry], blobs: Blobs) -> None:
    """PowerShell's > reads git's output in the console's code page. Git's own hashes show whether that did harm."""
    if text.isascii():
        return
    made = set()
    for content in (blobs.read(entry) for entry in written if entry.kind == "file"):
        for form in (content, with_lf(content), with_lf(content).replace(b"\n", b"\r\n")):
            made.add(hashlib.sha1(b"blob %d\0%b" % (len(form), form), usedforsecurity=False).hexdigest()[:7].encode())
    for section in re.split(rb"(?m)^(?=diff --git )", text):
        promised = _RESULTS.search(section)
        if promised and promised[1] not in made and re.search(rb"(?m)^\+.*[\x80-\xff]", section):
            raise BadInput(
                f"{patch}: its accents were changed after git wrote it, as PowerShell's > changes them. {_HOW}"
            )
