"""What a tool call does and whether it failed, by the same rules for every harness."""

import re
import shlex

from orchestrator.gateway.fields import Json, objects, text
from orchestrator.harness.workflow.programs import Kind as Kind
from orchestrator.harness.workflow.programs import changes, kind_of_script

# Names are in lower case, with nothing but their letters.
_SHELLS = ("bash", "shell", "commandexecution", "execcommand", "runshellcommand", "shellexec", "localshell")
_TOOLS: dict[Kind, str] = {
    "inspect": """read readfile readmanyfiles readimage readmediafile view viewimage grep grepsearch rg glob ls list
        listdirectory searchfilecontent semsearch codesearch notebookread lsp""",
    "write": """write writefile edit editfile multiedit notebookedit create replace delete filechange applypatch patch
        strreplace strreplaceeditor strreplacebasededittool strreplacefile shellwritecontenttofile""",
    "verify": "readlints",
}
_PATH_KEYS = ("path", "file_path", "filePath")
_KINDS = {name: kind for kind, names in _TOOLS.items() for name in names.split()}
# How harnesses with no field for it give the status: on one of the last lines, or at the very start.
_STATUS = re.compile(r"(?:(?:^\[?|with |, )exit|exited with) code:? (\d{1,3})\b", re.IGNORECASE | re.MULTILINE)


def _plain(tool: str) -> str:
    return re.sub("[^a-z]", "", tool.lower())


def command_in(tool: str, arguments: Json) -> str:
    """The script, if this is a call of a shell."""
    command = (arguments.get("command") or arguments.get("cmd")) if _plain(tool) in _SHELLS else None
    if isinstance(command, list):
        return shlex.join(word for word in command if isinstance(word, str))
    return command if isinstance(command, str) else ""


def kind_of(tool: str, arguments: Json) -> Kind:
    if command := command_in(tool, arguments):
        return kind_of_script(command)
    kind = _KINDS.get(_plain(tool), "verify" if "browser" in _plain(tool) else "other")
    if kind != "write" or arguments.get("command") == "view":
        return "inspect" if kind == "write" else kind
    paths = [text(holder, key) for holder in (arguments, *objects(arguments.get("changes"))) for key in _PATH_KEYS]
    return "write" if not any(paths) or changes(filter(None, paths)) else "other"


def status_in(result: str) -> int | None:
    """A command's exit status, from a harness that gives it only in words."""
    ending = "\n".join(result[-400:].splitlines()[-4:])
    found = _STATUS.match(result) or next(reversed(list(_STATUS.finditer(ending))), None)
    return int(found[1]) if found else None
