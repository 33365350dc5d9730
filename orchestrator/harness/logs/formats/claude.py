"""Claude Code's stream-json, and Qwen Code's, which has the same events and counts tokens otherwise."""

from orchestrator.gateway.fields import Json, objects, part, text
from orchestrator.harness.logs.formats.reader import Reader
from orchestrator.harness.logs.transcript import Usage
from orchestrator.harness.logs.values import summed, tokens, with_cache_inside, words


class Claude(Reader):
    format = "claude"
    silent = ("system", "rate_limit_event", "stream_event", "tool_progress", "tool_use_summary", "auth_status")

    @staticmethod
    def recognises(event: Json) -> bool:
        return "claude_code_version" in event or (
            event.get("type") == "assistant" and "usage" in part(event, "message")
        )

    def take(self, kind: str, event: Json) -> None:
        log, message = self.log, part(event, "message")
        log.thread = text(event, "parent_tool_use_id") or ""
        if kind == "system" and event.get("subtype") == "init":
            log.version = text(event, "claude_code_version") or text(event, "qwen_code_version")
            log.model, log.session = text(event, "model"), text(event, "session_id")
        elif kind == "assistant":
            self._assistant(message)
        elif kind == "user":
            for block in objects(message.get("content")):
                if block.get("type") == "tool_result":
                    log.result(
                        self.id_in(block, "tool_use_id"), words(block.get("content")), block.get("is_error") is True
                    )
            log.say(words(message.get("content")), "user")
        elif kind == "result":
            log.has_ended, log.total = True, self.total(event) or log.total
        else:
            self.skip(kind)

    def _assistant(self, message: Json) -> None:
        log, content = self.log, message.get("content")
        # One reply comes as an event for each of its blocks, all with the same id and usage.
        log.begin(key=text(message, "id"), model=text(message, "model"))
        log.used(self.usage(part(message, "usage")))
        log.say(words(content, "thinking"), is_reasoning=True)
        log.say(words(content))
        for block in objects(content):
            if block.get("type") == "tool_use":
                log.call(self.id_in(block, "id"), text(block, "name"), block.get("input"))
        log.has_ended = False

    def usage(self, usage: Json) -> Usage:
        # The output here is a placeholder, and behind other providers so is the input.
        given, cached = (
            tokens(usage, "input_tokens", "cache_creation_input_tokens"),
            tokens(usage, "cache_read_input_tokens"),
        )
        return Usage(given, cached or 0) if given or cached else Usage()

    def total(self, result: Json) -> Usage | None:
        # This one runs on from result to result, and covers sub-agents and side calls. `usage` does neither.
        return summed(
            Usage(
                tokens(model, "inputTokens", "cacheCreationInputTokens"),
                tokens(model, "cacheReadInputTokens"),
                tokens(model, "outputTokens"),
            )
            for model in objects(list(part(result, "modelUsage").values()))
        )


class Qwen(Claude):
    format = "qwen"

    @staticmethod
    def recognises(event: Json) -> bool:
        return "qwen_code_version" in event

    def usage(self, usage: Json) -> Usage:
        keys = ("input_tokens", "cache_read_input_tokens", "output_tokens")
        return with_cache_inside(*(tokens(usage, key) for key in keys))

    def total(self, result: Json) -> Usage | None:
        return summed([self.usage(part(result, "usage"))])
