"""`opencode run --format json`."""

from orchestrator.gateway.fields import Json, part, text
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.transcript import Usage
from orchestrator.harness.logs.values import exit_code, tokens


class Opencode(Reader):
    format = "opencode"

    @staticmethod
    def recognises(event: Json) -> bool:
        return "sessionID" in event

    def take(self, kind: str, event: Json) -> None:
        log, piece = self.log, part(event, "part")
        log.session = text(event, "sessionID") or log.session
        if kind == "step_start":
            log.begin()
            log.has_ended = False
        elif kind in ("text", "reasoning"):
            log.say(text(piece, "text"), is_reasoning=kind == "reasoning")
        elif kind == "tool_use":
            id, state = self.id_in(piece, "callID"), part(piece, "state")
            log.call(id, text(piece, "tool"), state.get("input"))
            said, code = text(state, "output") or text(state, "error") or "", exit_code(part(state, "metadata"), "exit")
            log.result(id, said, state.get("status") == "error", code, ends_step=False)
        elif kind == "step_finish":
            counts = part(piece, "tokens") | part(part(piece, "tokens"), "cache")
            log.used(
                Usage(tokens(counts, "input", "write"), tokens(counts, "read"), tokens(counts, "output", "reasoning"))
            )
            log.end_step()
            log.has_ended = piece.get("reason") == "stop"
        elif kind == "error":
            log.say(text(part(part(event, "error"), "data"), "message"), "system")
            log.has_ended = True
        else:
            self.skip(kind)
