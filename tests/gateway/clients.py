"""Calling a gateway in any protocol: by hand, or through the official SDKs."""

import json

from aiohttp import web

from tests.support.wires import WIRES

MODELS = {
    "openai-responses": ("openai", "gpt-5.5"),
    "openai-chat": ("openai-chat", "gpt-5.5"),
    "anthropic-messages": ("anthropic", "claude-sonnet-5-5"),
    "gemini": ("gemini", "gemini-3.8-flash"),
}
RESPONSES, CHAT, MESSAGES, GEMINI = MODELS
HELLO = [{"role": "user", "content": "Hello"}]


def in_pieces(data, chance):
    cuts = sorted(chance.sample(range(len(data) + 1), chance.randint(0, min(30, len(data)))))
    return [data[start:end] for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True)]


def events_of(asked, answer="Done."):
    wire = WIRES[asked.protocol]
    return wire.stream(asked, wire.whole(asked, answer, 1))


def event_stream(*events):
    """A 200 reply. An event is its text, or an object to send as its data."""
    text = "".join(event if isinstance(event, str) else f"data: {json.dumps(event)}\n\n" for event in events)
    return web.Response(text=text, content_type="text/event-stream")


class Line:
    def __init__(self, gateway, session, url):
        self.gateway, self.session, self.url = gateway, session, url
        self.meter, self.token, self.model, self.protocol = (
            gateway.meter,
            gateway.token,
            gateway.model,
            gateway.protocol.name,
        )

    def request(self, streamed):
        if self.protocol == GEMINI:
            method = "streamGenerateContent?alt=sse" if streamed else "generateContent"
            return f"/v1beta/models/{self.model}:{method}", {"contents": [{"parts": [{"text": "Hello"}]}]}
        path = {RESPONSES: "/v1/responses", CHAT: "/v1/chat/completions", MESSAGES: "/v1/messages"}[self.protocol]
        return path, {
            "model": self.model,
            "stream": streamed,
            "input" if self.protocol == RESPONSES else "messages": HELLO,
        }

    async def post(self, fields=None, *, streamed=True, path=None, headers=None, query=None):
        usual, body = self.request(streamed)
        headers = {"authorization": f"Bearer {self.token}"} if headers is None else headers
        data = json.dumps(body | (fields or {}))
        async with self.session.post(self.url + (path or usual), data=data, headers=headers, params=query) as response:
            return response.status, await response.read()

    def sdk(self):
        if self.protocol == GEMINI:
            from google import genai

            return genai.Client(api_key=self.token, vertexai=False, http_options={"base_url": self.url})
        if self.protocol == MESSAGES:
            from anthropic import AsyncAnthropic

            return AsyncAnthropic(api_key=self.token, base_url=self.url, max_retries=0)
        from openai import AsyncOpenAI

        return AsyncOpenAI(api_key=self.token, base_url=f"{self.url}/v1", max_retries=0)

    def judge(self):
        """A pydantic-ai model on top of the SDK."""
        if self.protocol == GEMINI:
            from pydantic_ai.models.google import GoogleModel
            from pydantic_ai.providers.google import GoogleProvider

            return GoogleModel(self.model, provider=GoogleProvider(client=self.sdk()))
        if self.protocol == MESSAGES:
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            return AnthropicModel(self.model, provider=AnthropicProvider(anthropic_client=self.sdk()))
        from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
        from pydantic_ai.providers.openai import OpenAIProvider

        kind = OpenAIChatModel if self.protocol == CHAT else OpenAIResponsesModel
        return kind(self.model, provider=OpenAIProvider(openai_client=self.sdk()))
