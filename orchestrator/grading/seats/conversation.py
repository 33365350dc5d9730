"""A model's conversation about a case, through pydantic-ai."""

from collections.abc import Awaitable, Callable

from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    SystemPromptPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from orchestrator.gateway.schemas import schema_of
from orchestrator.grading.seats.case import Case, Message

Ask = Callable[[list[ModelMessage], ModelRequestParameters], Awaitable[ModelResponse | str]]
"""Text stands for a reply that could not be read, and says why."""


def _content(message: Message) -> str | list[str | BinaryContent]:
    pictures = [BinaryContent(picture.data, media_type=picture.media_type) for picture in message.pictures]
    return [message.text, *pictures] if pictures else message.text


def _offer(case: Case) -> ModelRequestParameters:
    tools = [
        ToolDefinition(
            name=tool.name, description=tool.description, parameters_json_schema=schema_of(tool.arguments), strict=False
        )
        for tool in case.offered
    ]
    return ModelRequestParameters(function_tools=tools)


async def converse(case: Case, ask: Ask, is_spent: Callable[[], bool] = lambda: False) -> None:
    history: list[ModelMessage] = []
    parts: list[ModelRequestPart] = [SystemPromptPart(case.instructions), UserPromptPart(_content(await case.open()))]
    while not case.is_closed:
        if not case.is_pressed and is_spent() and case.can_conclude():
            parts.append(UserPromptPart(case.press().text))
        reply = await ask([*history, ModelRequest(parts)], _offer(case))
        case.heard(None if isinstance(reply, str) else reply.text or (reply.provider_details or {}).get("refusal"))
        if isinstance(reply, str) or not (reply.tool_calls or reply.text):
            problem = reply if isinstance(reply, str) else f"The reply was empty ({reply.finish_reason})."
            parts.append(UserPromptPart(case.ask_again(problem).text))
            continue
        history += [ModelRequest(parts), reply]
        parts = await _answers(case, reply.tool_calls) or [
            UserPromptPart(case.ask_again("The reply was prose, with no tool call.").text)
        ]


async def _answers(case: Case, calls: list[ToolCallPart]) -> list[ModelRequestPart]:
    concluding = {tool.name for tool in case.tools if tool.concludes}
    conclusions = {(call.tool_name, str(call.args)) for call in calls if call.tool_name in concluding}
    answers: list[ModelRequestPart] = []
    for call in calls:
        answer = await case.call(call.tool_name, call.args or {}, has_rival=len(conclusions) > 1)
        answers.append(ToolReturnPart(call.tool_name, _content(answer), call.tool_call_id))
    return answers
