"""ATIF, as we and Harbor write it: the head of the document, and then each of its steps."""

from orchestrator.gateway.fields import Json, objects, part, text
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.values import chat_usage, summed, words


class Atif(Reader):
    format = "atif"
    kind_key = "source"

    @staticmethod
    def recognises(event: Json) -> bool:
        return "step_id" in event and "source" in event

    def take(self, kind: str, event: Json) -> None:
        log, agent = self.log, part(event, "agent")
        log.thread = text(part(event, "extra"), "subagent_of") or ""
        if agent:
            log.agent, log.version, log.model = (text(agent, key) for key in ("name", "version", "model_name"))
            totals = {key.removeprefix("total_"): value for key, value in part(event, "final_metrics").items()}
            log.session, log.total, log.has_ended = text(event, "session_id"), summed([chat_usage(totals)]), True
        elif kind in ("system", "user"):
            log.say(words(event.get("message")), "system" if kind == "system" else "user")
        elif kind == "agent":
            log.begin(model=text(event, "model_name"))
            log.used(chat_usage(part(event, "metrics")))
            log.say(text(event, "reasoning_content"), is_reasoning=True)
            log.say(words(event.get("message")))
            for call in objects(event.get("tool_calls")):
                log.call(self.id_in(call, "tool_call_id"), text(call, "function_name"), call.get("arguments"))
            for result in objects(part(event, "observation").get("results")):
                failed = part(result, "extra").get("failed") is True
                log.result(self.id_in(result, "source_call_id"), words(result.get("content")), failed)
        else:
            self.skip(kind)
