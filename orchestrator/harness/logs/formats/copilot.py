"""GitHub Copilot CLI's JSON output."""

from orchestrator.gateway.fields import Json, part, text
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.transcript import Usage
from orchestrator.harness.logs.values import exit_code, tokens


class Copilot(Reader):
    format = "copilot"
    silent = ("session.", "assistant.turn_", "subagent.", "system.", "skill.", "hook.", "permission.", "abort")

    @staticmethod
    def recognises(event: Json) -> bool:
        return "parentId" in event and "data" in event

    def take(self, kind: str, event: Json) -> None:
        log, data = self.log, part(event, "data")
        log.thread = text(data, "parentToolCallId") or ""
        if kind == "user.message":
            log.say(text(data, "content"), "user")
        elif kind == "assistant.message":
            log.begin(key=text(data, "messageId"), model=text(data, "model"))
            log.used(Usage(output=tokens(data, "outputTokens")))
            log.say(text(data, "reasoningText"), is_reasoning=True)
            log.say(text(data, "content"))
        elif kind == "tool.execution_start":
            log.call(self.id_in(data, "toolCallId"), text(data, "toolName"), data.get("arguments"))
        elif kind == "tool.execution_complete":
            said = text(part(data, "result"), "content") or text(part(data, "error"), "message") or ""
            code = exit_code(part(data, "shellExecution"), "exitCode")
            log.result(
                self.id_in(data, "toolCallId"), said, data.get("success") is False or None, code, ends_step=False
            )
        elif kind == "session.error":
            log.say(text(data, "message"), "system")
        elif kind == "result":
            log.has_ended, log.session = True, text(event, "sessionId")
        elif not event.get("ephemeral"):
            self.skip(kind)
