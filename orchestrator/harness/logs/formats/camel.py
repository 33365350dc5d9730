"""CAMEL's traces. They list the tool calls at the end, apart from the model calls."""

from orchestrator.gateway.fields import Json, objects, part, text
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.values import chat_usage, summed


class Camel(Reader):
    format = "camel"
    kind_key = "event"

    @staticmethod
    def recognises(event: Json) -> bool:
        return event.get("event") in ("start", "model_call", "agent_step")

    def take(self, kind: str, event: Json) -> None:
        log, response = self.log, part(event, "response")
        if kind == "start":
            log.model = text(event, "model")
            log.say(text(event, "system_message"), "system")
            log.say(text(event, "prompt"), "user")
        elif kind == "model_call":
            log.lists_calls = False
            log.total = summed(filter(None, [log.total, chat_usage(part(event, "usage"))]))
        elif kind == "agent_step":
            log.at, log.lists_calls = None, True
            for call in objects(part(response, "info").get("tool_calls")):
                id, said = self.id_in(call, "tool_call_id"), str(call.get("result", ""))
                log.call(id, text(call, "tool_name"), call.get("args"))
                log.result(id, said, said.startswith("Error") or None)
            for message in objects(response.get("msgs")):
                log.say(text(message, "content"))
        elif kind == "finish":
            log.has_ended = True
        else:
            self.skip(kind)
