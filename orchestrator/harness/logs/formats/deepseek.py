"""The session files of DeepSeek's harness."""

from orchestrator.gateway.fields import Json, objects, part, text
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.transcript import Usage
from orchestrator.harness.logs.values import tokens, words


class DeepSeek(Reader):
    format = "deepseek"
    # Chunks repeat what the message holds.
    silent = (
        "assistant/chunk",
        "agent/",
        "approval/",
        "permission/",
        "request/",
        "sandbox/",
        "session/",
        "step/",
        "todo/",
    )

    @staticmethod
    def recognises(event: Json) -> bool:
        return "seq" in event and "/" in (text(event, "type") or "")

    def take(self, kind: str, event: Json) -> None:
        log, data = self.log, part(event, "data")
        message, usage = part(data, "message"), part(data, "usage")
        if kind == "session":
            log.session = text(event, "id")
        elif kind == "user/message":
            log.say(words(data.get("content")), "user")
        elif kind == "assistant/message":
            log.begin(key=text(message, "id"), model=text(part(message, "source"), "model"))
            given = tokens(usage, "inputTokens", "cacheWriteTokens")
            log.used(Usage(given, tokens(usage, "cacheReadTokens"), tokens(usage, "outputTokens")))
            log.say(words(message.get("content"), "reasoning"), is_reasoning=True)
            log.say(words(message.get("content")))
        elif kind == "tool/call":
            log.call(self.id_in(data, "callId"), text(data, "name"), data.get("arguments"))
        elif kind == "tool/result":
            for block in objects(message.get("content")):
                said, failed = words(block.get("content")), block.get("isError") is True or None
                log.result(self.id_in(block, "toolCallId"), said, failed, ends_step=False)
        elif kind in ("turn/start", "turn/end"):
            log.has_ended = kind == "turn/end"
        else:
            self.skip(kind)
