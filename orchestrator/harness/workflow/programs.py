"""What a shell command does, from its program and arguments."""

import posixpath
import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Literal

from orchestrator.harness.workflow.shell import Command, commands_in

Kind = Literal["write", "verify", "inspect", "other"]
# A script that does several things counts as the first of these that it does.
_RANK: tuple[Kind, ...] = ("write", "verify", "inspect", "other")
_MAX_DEPTH = 5
_MAX_SCRIPT = 200_000


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_INSPECTS = _set(
    """ag awk base64 bat cat cmp column comm cut df diff du egrep env fd fgrep file find grep head hexdump identify jq
    less ls md5sum more nl od pdftotext printenv pwd readlink realpath rg sed sha256sum shasum sips sort stat strings
    tail tr tree type uname uniq wc whereis which xxd yq"""
)
_VERIFIES = _set(
    """astro biome chromium cypress django-admin eslint flask google-chrome gunicorn http-server jest lsof make mocha
    mypy nc netstat next ng nodemon nuxi nuxt pgrep playwright prettier ps psql pytest redis-cli ruff serve sqlite3 ss
    stylelint svelte-check tsc uvicorn vite vitest vue-tsc webpack"""
)
_WRITES = _set("apply_patch applypatch patch")
_CHANGE_EACH = _set("rm rmdir tee touch truncate unlink mv")
_CHANGE_LAST = _set("cp install ln rsync")
_SHELLS = _set("sh bash zsh dash")
_INTERPRETERS = re.compile(r"python[\d.]*|node|deno|tsx|ts-node|ruby|perl|php")
_PACKAGERS = _set("npm pnpm yarn bun")
_KEYWORDS = _set("if then elif else while until do ! { } fi done esac")
# Programs that run another, with those of their options that take a value.
_WRAPPERS = {
    name: _set(options)
    for name, options in {
        "builtin": "",
        "bunx": "-p --package",
        "command": "",
        "env": "-u -C",
        "exec": "",
        "nice": "-n",
        "nohup": "",
        "npx": "-p --package --prefix",
        "setsid": "",
        "sudo": "-u -g",
        "time": "",
        "timeout": "-s -k",
        "uvx": "--from --with",
        "xargs": "-I -n -P -L -d -E",
    }.items()
}
_VALUED = _set(
    """-C -c -f -p -w -F --prefix --cwd --dir --filter --workspace --file --project-name --project-directory
    --env-file --profile --progress --context --git-dir --work-tree"""
)
_SUBCOMMANDS: dict[str, dict[Kind, frozenset[str]]] = {
    "app": {"verify": _set("build start logs screenshot")},
    "git": {
        "inspect": _set("status diff log show blame grep ls-files rev-parse branch"),
        "write": _set("apply am checkout restore mv rm revert"),
    },
    "docker": {
        "verify": _set("build up start restart run exec logs ps config"),
        "inspect": _set("images inspect info version"),
    },
    "go": {"verify": _set("build run test vet")},
    "cargo": {"verify": _set("build check clippy run test")},
    "pip": {"inspect": _set("list show freeze")},
}
_SETTING_UP = _set("install i ci add remove uninstall update init create config cache approve-builds rebuild prune")
_ASKING = _set("ls list view info why outdated audit")
_SCRATCH = re.compile(
    r"^(/dev|/tmp|/private/tmp|/var/tmp|/var/folders|\$\{?TMPDIR\}?)(/|$)|\.(log|pid)$|^\$\{?(?i:te?mp|log)\w*\}?$"
    r"|(^|/)(node_modules|dist|\.next|\.nuxt|\.svelte-kit|\.vite|__pycache__)(/|$)"
)
_CODE_WRITES = re.compile(
    r"""\.write_(text|bytes)\(|\bopen\((?:[^()\n]|\([^()\n]{0,200}\)){0,200},\s*(mode=)?["'][wa]|\b(write|append)File(Sync)?\(|File\.write"""
)
_CODE_VERIFIES = re.compile(r"\b(playwright|puppeteer|assert)\b|\bfetch\(|\burlopen\(|\brequests\.|localhost:\d")
_FINDS_NOTHING = _set("grep egrep fgrep rg diff cmp test [ [[ pgrep which lsof")


def kind_of_script(script: str, depth: int = 0) -> Kind:
    commands = commands_in(script[:_MAX_SCRIPT]) if depth < _MAX_DEPTH else []
    return _first(_kind_of_command(command, depth) for command in commands)


def answers_no(script: str) -> bool:
    """Whether an exit status of 1 only means that nothing was found, or that files differ."""
    for _ in range(_MAX_DEPTH):
        commands = commands_in(script)
        name, arguments = _program(next(reversed(commands), Command()).words)
        if name not in _SHELLS or not (script := _inline(arguments, r"-\w*c") or ""):
            # The status may be that of a build or a test before it.
            return name in _FINDS_NOTHING and all(_kind_of_command(one, 0) != "verify" for one in commands)
    return False


def _first(kinds: Iterable[Kind]) -> Kind:
    return min(kinds, key=_RANK.index, default="other")


def changes(paths: Iterable[str]) -> bool:
    return any(not _SCRATCH.search(path) for path in paths)


def _kind_of_command(command: Command, depth: int) -> Kind:
    name, arguments = _program(command.words)
    kind = _kind_of_program(name, arguments, command.input, depth)
    if kind != "verify" and changes(command.outputs):
        return "write"
    # Such as a scratch file made with cat.
    return "other" if kind == "inspect" and command.input and command.outputs else kind


def _program(words: list[str]) -> tuple[str, list[str]]:
    """Past keywords, assignments and programs that only run another."""
    at, wrapper = 0, ""
    while at < len(words):
        word, name = words[at], posixpath.basename(words[at])
        if wrapper == "command" and word in ("-v", "-V"):
            return "which", []
        if wrapper and (word.startswith("-") or re.fullmatch(r"[\d.]+[smh]?", word)):
            at += word in _WRAPPERS[wrapper]
        elif name in _WRAPPERS and at + 1 < len(words):
            wrapper = name
        elif word not in _KEYWORDS and not re.match(r"\w+\+?=", word):
            return name.partition("@")[0], words[at + 1 :]
        at += 1
    return "", []


def _operands(arguments: list[str], valued: frozenset[str] = frozenset()) -> list[str]:
    pairs = pairwise(["", *arguments])
    return [word for before, word in pairs if not word.startswith("-") and before not in valued]


def _inline(arguments: list[str], option: str) -> str | None:
    return next((value for flag, value in pairwise(arguments) if re.fullmatch(option, flag)), None)


def _kind_of_program(name: str, arguments: list[str], given: str, depth: int) -> Kind:
    def inner(words: list[str]) -> Kind:
        return _kind_of_command(Command(words), depth + 1) if depth < _MAX_DEPTH else "other"

    operands = _operands(arguments)
    if arguments in (["--version"], ["-v"], ["-V"], ["--help"]):
        return "inspect"
    if name in _SHELLS or name == "eval":
        script = " ".join(arguments) if name == "eval" else _inline(arguments, r"-\w*c") or given
        return kind_of_script(script, depth + 1) if script else "verify" if any(operands) else "other"
    if name in ("sed", "perl") and any(re.match(r"-[Enprlsuz0-9]*i|--in-place", word) for word in arguments):
        return "write" if changes(operands[-1:]) else "other"
    if name in _WRITES or (name in _VERIFIES and {"--write", "--fix"} & set(arguments)):
        return "write"
    if name in _CHANGE_EACH | _CHANGE_LAST:
        # With no file named, they come from xargs or find.
        is_change = changes(operands if name in _CHANGE_EACH else operands[-1:]) or not (operands or name == "tee")
        return "write" if is_change else "other"
    if name == "find":
        start = next((at + 1 for at, word in enumerate(arguments) if word in ("-exec", "-execdir")), len(arguments))
        return "write" if "-delete" in arguments else _first(["inspect", inner(arguments[start:])])
    if name in ("curl", "wget"):
        saved = _inline(arguments, r"-\w*[oO]|--output")
        is_local = any(re.search(r"localhost|127\.0\.0\.1|0\.0\.0\.0|^\$", word) for word in operands)
        return "write" if saved and saved != "-" and changes([saved]) and not is_local else "verify"
    if _INTERPRETERS.fullmatch(name):
        return inner(arguments[1:]) if arguments[:1] == ["-m"] else _kind_of_code(arguments, given)
    return _kind_by_subcommand(name, _operands(arguments, _VALUED), inner)


def _kind_of_code(arguments: list[str], given: str) -> Kind:
    if not (code := _inline(arguments, r"-\w?[cep]|--eval") or given):
        return "verify" if _operands(arguments) else "inspect"
    return "write" if _CODE_WRITES.search(code) else "verify" if _CODE_VERIFIES.search(code) else "inspect"


def _kind_by_subcommand(name: str, words: list[str], inner: Callable[[list[str]], Kind]) -> Kind:
    name = {"docker-compose": "docker", "podman": "docker", "pip3": "pip"}.get(name, name)
    verb, *rest = (words[1:] if words[:1] == ["compose"] else words) or [""]
    if (name in _PACKAGERS and verb in ("exec", "dlx", "x")) or (name in ("uv", "poetry") and verb == "run"):
        return inner(rest)
    if name in _PACKAGERS:
        return "other" if verb in _SETTING_UP or not verb else "inspect" if verb in _ASKING else "verify"
    if name in _SUBCOMMANDS:
        return _first(kind for kind, verbs in _SUBCOMMANDS[name].items() if verb in verbs)
    if name in _VERIFIES or name in ("http.server", "py_compile", "compileall", "unittest"):
        return "verify" if verb != "install" else "other"
    if name.endswith((".sh", ".py", ".js", ".mjs")):
        return "verify"
    return "inspect" if name in _INSPECTS or name == "json.tool" else "other"
