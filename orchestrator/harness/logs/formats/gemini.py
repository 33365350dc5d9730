"""Gemini CLI's stream-json."""

from orchestrator.gateway.fields import Json, part, text
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.values import summed, tokens, with_cache_inside

_NO_STATUS = "Gemini CLI leaves out a command's exit status, so failures and recoveries are undercounted."


class Gemini(Reader):
    format = "gemini"

    @staticmethod
    def recognises(event: Json) -> bool:
        return (event.get("type") == "init" and "session_id" in event) or ("tool_id" in event and "type" in event)

    def take(self, kind: str, event: Json) -> None:
        log, stats = self.log, part(event, "stats")
        if kind == "init":
            log.model, log.session, log.has_ended = text(event, "model"), text(event, "session_id"), False
        elif kind == "message":
            log.say(text(event, "content"), "user" if event.get("role") == "user" else "agent", joins="delta" in event)
        elif kind == "tool_use":
            log.call(self.id_in(event, "tool_id"), text(event, "tool_name"), event.get("parameters"))
            if event.get("tool_name") == "run_shell_command" and _NO_STATUS not in log.trouble.others:
                log.trouble.others.append(_NO_STATUS)
        elif kind == "tool_result":
            said = text(event, "output") or text(part(event, "error"), "message") or ""
            log.result(self.id_in(event, "tool_id"), said, event.get("status") == "error" or None)
        elif kind == "error":
            log.say(text(event, "message"), "system")
        elif kind == "result":
            given, output = tokens(stats, "input_tokens"), tokens(stats, "output_tokens")
            # Thinking is counted only in the total. Each launch counts from 0.
            output = None if output is None else max(output, (tokens(stats, "total_tokens") or 0) - (given or 0))
            launch = with_cache_inside(given, tokens(stats, "cached"), output)
            log.has_ended, log.total = True, summed(filter(None, [log.total, launch]))
        else:
            self.skip(kind)
