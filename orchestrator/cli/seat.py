"""`seat`: the judges' tools as shell commands. It imports little, since it starts anew for every call."""

import base64
import contextlib
import hashlib
import re
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from orchestrator.cli.terminal import Terminal, safe
from orchestrator.errors import BadInput
from orchestrator.grading.seats.address import SeatClosed, ask, pictures_folder, seats_folder

ROLES = ("evaluator", "adversary", "arbiter")
_DATA_TAG = re.compile(r"</?data-\w+>")
_HOW = """\
Use a tool with: orchestrate seat TICKET TOOL [VALUE ...] [NAME=VALUE ...]
Bare values go to the tool's first argument. With a lone -, its arguments are read from stdin as YAML or JSON:
  orchestrate seat TICKET act fresh=true 'click: {role: button, name: Add}' 'expect: {text: Added}'
  orchestrate seat TICKET TOOL - < arguments.yaml
Pictures are saved to files, whose paths are printed."""


def sit(arguments: Namespace, terminal: Terminal) -> bool:
    name, _, case = (arguments.where or "").partition(".")
    verb, words = arguments.verb, arguments.words
    if not verb and not case:
        return _show_seats(name, terminal)
    if case:
        text = _stdin() if "-" in words else None
        call = {"do": "call", "tool": verb, "words": [word for word in words if word != "-"], "text": text}
        reply = ask(name, {"ticket": arguments.where} | ({"do": "brief"} if verb in (None, "brief") else call))
    elif verb not in ("next", "mcp") or len(words) != 1 or words[0] not in ROLES:
        raise BadInput(f"Write: orchestrate seat {name} next ROLE, or mcp ROLE. The roles are {', '.join(ROLES)}.")
    elif verb == "mcp":
        from orchestrator.cli.mcp_seat import serve

        return serve(name, words[0])
    else:
        reply = ask(name, {"do": "next", "role": words[0], "wait": arguments.wait})
    reply["pictures"] = [_saved(name, picture) for picture in reply.get("pictures", ())]
    if terminal.as_json:
        terminal.json(reply)
    else:
        if "instructions" in reply:
            reply["text"] = _without_repeats(reply, pictures_folder(name) / reply["role"], arguments.short)
        _show(reply, arguments.short, terminal)
    return bool(reply.get("ticket")) and not reply.get("is_error")


def _stdin() -> str:
    from orchestrator.formats import decode_text

    return decode_text(sys.stdin.buffer.read(), "stdin")


def _show_seats(name: str, terminal: Terminal) -> bool:
    seats = [ask(name, {"do": "status"})] if name else []
    for path in () if name else sorted(seats_folder().glob("*.sock")):
        with contextlib.suppress(SeatClosed):
            seats.append(ask(path.stem, {"do": "status"}))
    if terminal.as_json:
        terminal.json({"seats": seats})
        return True
    for seat in seats:
        terminal.line(safe(seat["seat"], "bold"), f"  {len(seat['cases'])} open cases")
        terminal.table(
            ("", "", ""), [(one["role"], one["criterion"], one["ticket"] or "waiting") for one in seat["cases"]]
        )
    if not seats:
        terminal.line("No seat is open. Start a run with --judge external.")
    return True


def _saved(seat: str, picture: dict[str, str]) -> str:
    """Not the bundle's own file, whose path would name the system and lead to the hidden criteria."""
    data = base64.b64decode(picture["data"])
    path = pictures_folder(seat) / f"{hashlib.sha256(data).hexdigest()[:10]}.{picture['media_type'].partition('/')[2]}"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return str(path)


def _without_repeats(case: dict[str, Any], last: Path, is_short: bool) -> str:
    """The cases of one submission share most of their brief. Judges may share a role, so the earlier one is named."""
    ticket, _, earlier = (last.read_text(encoding="utf-8") if is_short and last.exists() else "").partition("\n")
    brief, before = case["text"], _DATA_TAG.sub("", earlier).split("\n\n## ")
    last.parent.mkdir(exist_ok=True)
    last.write_text(f"{case['ticket']}\n{brief}", encoding="utf-8")
    return "\n\n## ".join(
        part.partition("\n")[0] + f"\n\nAs in the case {ticket}. If that was not yours, use brief."
        if len(part) > 400 and _DATA_TAG.sub("", part) in before
        else part
        for part in brief.split("\n\n## ")
    )


def _signature(schema: dict[str, Any]) -> str:
    if "properties" in schema:
        fields = (
            f"{name}{'' if name in schema.get('required', ()) else '?'}: {_signature(one)}"
            for name, one in schema["properties"].items()
        )
        return f"{{{', '.join(fields)}}}"
    return f"[{_signature(schema['items'])}]" if "items" in schema else "|".join(schema.get("enum") or [schema["type"]])


def _show(reply: dict[str, Any], is_short: bool, terminal: Terminal) -> None:
    if "instructions" in reply and not is_short:
        terminal.line(reply["instructions"], "\n# Tools\n\n", _HOW, "\n")
        for tool in reply["tools"]:
            terminal.line(safe(tool["name"], "bold"), f" {_signature(tool['arguments'])}\n  {tool['description']}")
        terminal.line("\n# The case\n")
    terminal.line(reply["text"])
    for path in reply["pictures"]:
        terminal.line(f"Picture: {path}")
    if "instructions" in reply:
        terminal.line("\n", safe(f"Ticket: {reply['ticket']}", "bold"), f" ({reply['role']})")
