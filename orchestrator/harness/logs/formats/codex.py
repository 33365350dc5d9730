"""`codex exec --json`."""

from orchestrator.gateway.fields import Json, part, text
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.values import exit_code, summed, tokens, with_cache_inside, words

_NOT_ARGUMENTS = ("id", "type", "status", "aggregated_output", "exit_code", "result", "error")


class Codex(Reader):
    format = "codex"
    _launches = 0

    @staticmethod
    def recognises(event: Json) -> bool:
        return event.get("type") in ("thread.started", "item.started", "item.completed")

    def take(self, kind: str, event: Json) -> None:
        log, usage = self.log, part(event, "usage")
        if kind == "thread.started":
            log.session = text(event, "thread_id")
            self._launches += 1
        elif kind == "turn.started":
            log.has_ended = False
        elif kind in ("item.started", "item.updated", "item.completed"):
            self._item(part(event, "item"), is_complete=kind == "item.completed")
        elif kind in ("turn.completed", "turn.failed"):
            # A running total, also across a resume.
            counts = (tokens(usage, key) for key in ("input_tokens", "cached_input_tokens", "output_tokens"))
            log.has_ended, log.total = True, summed([with_cache_inside(*counts)]) or log.total
            log.say(text(part(event, "error"), "message"), "system")
        elif kind == "error":
            log.say(text(event, "message"), "system")
        else:
            self.skip(kind)

    def _item(self, item: Json, is_complete: bool) -> None:
        log, kind = self.log, text(item, "type")
        if kind in ("agent_message", "reasoning"):
            log.say(text(item, "text") if is_complete else None, is_reasoning=kind == "reasoning")
        elif kind == "error":
            log.say(text(item, "message"), "system")
        elif kind not in ("todo_list", None):
            # Each launch numbers its items from 0.
            id = self.id_in(item, "id") + f"-{self._launches}" * (self._launches > 1)
            if kind == "mcp_tool_call":
                log.call(id, f"mcp__{text(item, 'server')}__{text(item, 'tool')}", item.get("arguments"))
            else:
                log.call(id, kind, {key: value for key, value in item.items() if key not in _NOT_ARGUMENTS})
            if is_complete:
                said = text(item, "aggregated_output") or words(part(item, "result").get("content"))
                failed = item.get("status") in ("failed", "declined")
                log.result(id, said or text(part(item, "error"), "message") or "", failed, exit_code(item, "exit_code"))
