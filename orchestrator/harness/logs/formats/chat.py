"""Messages in the shape of Chat Completions: from our own harnesses, mini-swe-agent and Kimi."""

from orchestrator.gateway.fields import Json, objects, part, text
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.transcript import Transcript
from orchestrator.harness.logs.values import chat_usage, exit_code, words


class Chat(Reader):
    format = "chat"
    kind_key = "role"

    def __init__(self, log: Transcript) -> None:
        super().__init__(log)
        self._renamed: dict[str, str] = {}

    @staticmethod
    def recognises(event: Json) -> bool:
        return event.get("role") == "start"

    def take(self, kind: str, event: Json) -> None:
        log, extra, said = self.log, part(event, "extra"), words(event.get("content"))
        if kind == "start":
            log.agent, log.version = text(event, "harness"), text(event, "version")
        elif kind in ("system", "user"):
            log.say(said, "system" if kind == "system" else "user")
        elif kind == "assistant":
            reply = part(extra, "response") or event
            log.begin(model=text(reply, "model"))
            log.used(chat_usage(part(reply, "usage")))
            log.say(text(event, "reasoning_content") or words(event.get("content"), "think"), is_reasoning=True)
            log.say(said)
            self._renamed = {}
            for call in objects(event.get("tool_calls")):
                id, function = self.id_in(call, "id"), part(call, "function")
                # Some servers number the calls of each reply from 0.
                if log.is_answered(id):
                    self._renamed[id] = f"{id[:100]}-{self.id_in({}, 'id')}"
                log.call(self._renamed.get(id, id), text(function, "name"), function.get("arguments"))
        elif kind == "tool":
            # mini-swe-agent gives -1 for its closing command.
            code = exit_code(extra, "returncode") if extra.get("exception_info") != "action was not executed" else 0
            id, failed = self.id_in(event, "tool_call_id"), event["is_error"] is True if "is_error" in event else None
            log.result(self._renamed.get(id, id), said, failed, code)
        elif kind in ("exit", "meta"):
            log.say(said if kind == "exit" else None, "system")
            log.has_ended = True
        else:
            self.skip(kind)


class Mini(Chat):
    format = "mini-swe-agent"

    @staticmethod
    def recognises(event: Json) -> bool:
        return "role" in event and bool({"actions", "exit_status"} & part(event, "extra").keys())


class Kimi(Chat):
    format = "kimi"

    @staticmethod
    def recognises(event: Json) -> bool:
        return event.get("role") in ("system", "user", "assistant", "tool") and "type" not in event
