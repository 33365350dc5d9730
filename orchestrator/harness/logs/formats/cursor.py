"""Cursor's stream-json."""

import json

from orchestrator.gateway.fields import Json, part, text
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.transcript import Usage
from orchestrator.harness.logs.values import exit_code, summed, tokens, words


class Cursor(Reader):
    format = "cursor"
    silent = ("system", "connection", "retry", "interaction_query")

    @staticmethod
    def recognises(event: Json) -> bool:
        is_start = event.get("subtype") == "init" and "permissionMode" in event and "tools" not in event
        return is_start or (event.get("type") == "tool_call" and "call_id" in event) or "model_call_id" in event

    def take(self, kind: str, event: Json) -> None:
        log, usage = self.log, part(event, "usage")
        if kind == "system" and event.get("subtype") == "init":
            log.model, log.session = text(event, "model"), text(event, "session_id")
        elif kind in ("user", "assistant"):
            log.say(words(part(event, "message").get("content")), "user" if kind == "user" else "agent")
        elif kind == "thinking":
            log.say(text(event, "text"), is_reasoning=True, joins=True)
        elif kind == "tool_call":
            self._call(event)
        elif kind == "result":
            given = tokens(usage, "inputTokens", "cacheWriteTokens")
            counted = Usage(given, tokens(usage, "cacheReadTokens"), tokens(usage, "outputTokens"))
            log.has_ended, log.total = True, summed([counted]) or log.total
        else:
            self.skip(kind)

    def _call(self, event: Json) -> None:
        id, holder = self.id_in(event, "call_id"), part(event, "tool_call")
        key = next((key for key in holder if key.endswith("ToolCall")), "")
        self.log.call(id, key.removesuffix("ToolCall"), part(holder, key).get("args"))
        if event.get("subtype") == "completed":
            result = part(part(holder, key), "result")
            outcome = part(result, "success") or part(result, "failure") or result
            said = next(
                filter(None, (text(outcome, key) for key in ("interleavedOutput", "content", "diffString"))), ""
            )
            self.log.result(id, said or json.dumps(outcome), "success" not in result, exit_code(outcome, "exitCode"))
