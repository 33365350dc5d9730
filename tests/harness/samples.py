"""A small log in each format. Each lists files, fails a build, edits, and spends 600 + 400 cached + 100 tokens."""

import json

CALLS = [("a", "ls src", 0), ("b", "npm run build", 2), ("c", "sed -i s/a/b/ x.ts", 0)]
CHAT_USAGE = {"prompt_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 400}, "completion_tokens": 100}


def claude(version="claude_code_version"):
    yield {"type": "system", "subtype": "init", "tools": [], "model": "m", version: "1.2.3"}
    usage = {"input_tokens": 150, "cache_creation_input_tokens": 10, "cache_read_input_tokens": 100, "output_tokens": 1}
    for id, command, code in CALLS:
        for block in (
            {"type": "text", "text": "Now."},
            {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}},
        ):
            yield {"type": "assistant", "message": {"id": f"m{id}", "content": [block], "usage": usage}}
        result = {"type": "tool_result", "tool_use_id": id, "content": "out", "is_error": bool(code)}
        yield {"type": "user", "message": {"content": [result]}}
    half = {"inputTokens": 250, "cacheCreationInputTokens": 50, "cacheReadInputTokens": 200, "outputTokens": 50}
    usage = {"input_tokens": 1000, "cache_read_input_tokens": 400, "output_tokens": 100}
    yield {"type": "result", "usage": usage, "modelUsage": {"large": half, "small": half}}


def codex():
    yield {"type": "thread.started", "thread_id": "t"}
    for id, command, code in CALLS:
        item = {"id": id, "type": "command_execution", "command": command}
        yield {"type": "item.started", "item": item}
        yield {"type": "item.completed", "item": item | {"exit_code": code, "aggregated_output": "out"}}
    yield {"type": "item.completed", "item": {"id": "d", "type": "todo_list"}}
    usage = {"input_tokens": 1000, "cached_input_tokens": 400, "output_tokens": 100, "reasoning_output_tokens": 30}
    yield {"type": "turn.completed", "usage": usage}


def cursor():
    yield {"type": "system", "subtype": "init", "permissionMode": "default"}
    for id, command, code in CALLS:
        call = {"args": {"command": command}}
        yield {"type": "tool_call", "subtype": "started", "call_id": id, "tool_call": {"shellToolCall": call}}
        call = call | {"result": {"failure" if code else "success": {"exitCode": code}}}
        yield {"type": "tool_call", "subtype": "completed", "call_id": id, "tool_call": {"shellToolCall": call}}
    yield {
        "type": "result",
        "usage": {"inputTokens": 500, "cacheWriteTokens": 100, "cacheReadTokens": 400, "outputTokens": 100},
    }


def copilot():
    for (id, command, code), spent in zip(CALLS, (20, 30, 50), strict=True):
        yield {"type": "assistant.message", "parentId": "", "data": {"messageId": id, "outputTokens": spent}}
        yield {
            "type": "tool.execution_start",
            "data": {"toolCallId": id, "toolName": "bash", "arguments": {"command": command}},
        }
        said = {"content": f"<shellId: 0 completed with exit code {code}>"}
        yield {"type": "tool.execution_complete", "data": {"toolCallId": id, "success": True, "result": said}}
    yield {"type": "result", "exitCode": 0}


def gemini():
    yield {"type": "init", "session_id": "s"}
    for id, command, code in CALLS:
        yield {"type": "tool_use", "tool_id": id, "tool_name": "run_shell_command", "parameters": {"command": command}}
        yield {"type": "tool_result", "tool_id": id, "status": "error" if code else "success"}
    yield {"type": "result", "stats": {"total_tokens": 1100, "input_tokens": 1000, "cached": 400, "output_tokens": 70}}


def opencode():
    for (id, command, code), share in zip(CALLS, (2, 3, 5), strict=True):
        state = {"status": "completed", "input": {"command": command}, "metadata": {"exit": code}}
        tokens = {
            "input": 50 * share,
            "output": 7 * share,
            "reasoning": 3 * share,
            "cache": {"read": 40 * share, "write": 10 * share},
        }
        yield {"type": "step_start", "sessionID": "s"}
        yield {"type": "tool_use", "part": {"tool": "bash", "callID": id, "state": state}}
        yield {"type": "step_finish", "part": {"reason": "stop" if id == "c" else "tool-calls", "tokens": tokens}}


def deepseek():
    for (id, command, code), share in zip(CALLS, (2, 3, 5), strict=True):
        usage = {"inputTokens": 60 * share, "cacheReadTokens": 40 * share, "outputTokens": 10 * share}
        yield {"type": "assistant/chunk", "seq": 1, "data": {"chunk": {"type": "usage", "usage": usage}}}
        yield {"type": "assistant/message", "data": {"message": {"id": id}, "usage": usage}}
        yield {
            "type": "tool/call",
            "data": {"callId": id, "name": "bash", "arguments": json.dumps({"command": command})},
        }
        said = [{"type": "text", "text": f"[exit code: {code}]"}]
        yield {"type": "tool/result", "data": {"message": {"content": [{"toolCallId": id, "content": said}]}}}
    yield {"type": "turn/end"}


def camel():
    yield {"event": "start", "prompt": "Do it."}
    yield {"event": "model_call", "usage": {"prompt_tokens": 1000, "cached_tokens": 400, "completion_tokens": 100}}
    calls = [
        {
            "tool_call_id": id,
            "tool_name": "shell_exec",
            "args": {"command": command},
            "result": "Error: no" if code else "out",
        }
        for id, command, code in CALLS
    ]
    yield {"event": "agent_step", "response": {"info": {"tool_calls": calls, "usage": CHAT_USAGE}}}
    yield {"event": "finish"}


def messages(said, answered):
    for id, command, code in CALLS:
        call = {"id": id, "function": {"name": "bash", "arguments": json.dumps({"command": command})}}
        yield {"role": "assistant", "tool_calls": [call], **said(CHAT_USAGE if id == "a" else {})}
        yield {"role": "tool", "tool_call_id": id, **answered(code)}


LOGS = {
    "claude": list(claude()),
    "qwen": list(claude("qwen_code_version")),
    **{make.__name__: list(make()) for make in (codex, cursor, copilot, gemini, opencode, deepseek, camel)},
    "kimi": [
        *messages(lambda _: {}, lambda code: {"content": f"Command failed with exit code: {code}." if code else ""}),
        {"role": "meta"},
    ],
    "chat": [
        {"role": "start"},
        *messages(lambda usage: {"usage": usage}, lambda code: {"is_error": bool(code)}),
        {"role": "exit"},
    ],
    "mini-swe-agent": [
        *messages(
            lambda usage: {"extra": {"actions": [], "response": {"usage": usage}}},
            lambda code: {"extra": {"returncode": code}},
        ),
        {"role": "exit"},
    ],
}
TOKENS = dict.fromkeys(LOGS, (600, 400, 100)) | {"copilot": (None, None, 100), "kimi": (None, None, None)}


def as_lines(events):
    return "".join(f"{json.dumps(event)}\n" for event in events).encode()
