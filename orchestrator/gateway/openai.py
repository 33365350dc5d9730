"""What OpenAI's two protocols share."""

from collections.abc import Mapping
from urllib.parse import urlencode

from orchestrator.gateway.calls import Tokens
from orchestrator.gateway.fields import Json, count, is_count, objects, part, text
from orchestrator.gateway.protocol import Blame, Reading, Route, blame_by_status

SEARCHING = "A model that searches the web is not allowed: this trial has no network."
# Parts of the error codes that mean the request was at fault, such as invalid_prompt and image_too_large.
_REQUEST_ERRORS = ("invalid", "context_length", "image", "policy", "content_filter", "unsupported")
_BLAME_BY_CODE: dict[str, Blame] = {
    "insufficient_quota": "account",
    "billing_hard_limit_reached": "account",
    "credit_balance_exhausted": "account",
    "organization_spend_limit_exceeded": "account",
    "organization_usage_limit_exceeded": "account",
    "project_spend_limit_exceeded": "account",
    "data_residency_mismatch": "setup",
    "invalid_api_key": "account",
    "model_not_found": "setup",
}


def searches(request: Json) -> bool:
    return any(word in str(request.get("model")) for word in ("-search", "deep-research", ":online"))


def is_remote(address: object) -> bool:
    return bool(address) and not str(address).startswith("data:")


def tokens_in(reply: Json, input_name: str, output_name: str) -> Tokens | None:
    usage = part(reply, "usage")
    if not (is_count(usage.get(input_name)) and is_count(usage.get(output_name))):
        return None
    inputs, outputs = part(usage, f"{input_name}_details"), part(usage, f"{output_name}_details")
    return Tokens(
        input=usage[input_name],
        cached=count(inputs, "cached_tokens"),
        cache_written=count(inputs, "cache_write_tokens"),
        # Some compatible servers count reasoning only in the total.
        output=max(usage[output_name], count(usage, "total_tokens") - usage[input_name]),
        reasoning=count(outputs, "reasoning_tokens"),
        tier=text(reply, "service_tier"),
        audio_input=count(inputs, "audio_tokens"),
        audio_output=count(outputs, "audio_tokens"),
        unlisted="a 12-hour cache" if count(part(inputs, "cache_write_tokens_details"), "ttl_12h_tokens") else None,
    )


class OpenAI:
    paths: tuple[str, ...]
    key_header = "authorization"
    key_prefix = "Bearer "
    version = ""
    efforts: tuple[str, ...] = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
    private_headers = frozenset({"openai-organization", "openai-project"})

    def route(self, path: str, query: Mapping[str, str]) -> Route | None:
        # Azure needs this one.
        version = f"?{urlencode({'api-version': query['api-version']})}" if "api-version" in query else ""
        return Route(path.removeprefix("/v1") + version) if path in self.paths else None

    def model(self, route: Route, request: Json) -> str | None:
        return text(request, "model")

    def effort(self, request: Json) -> str | None:
        updates = [item for item in objects(request.get("input")) if item.get("type") == "configuration_update"]
        latest = filter(None, (text(part(holder, "reasoning"), "effort") for holder in reversed([request, *updates])))
        return next(latest, None) or text(request, "reasoning_effort")

    def blame(self, status: int, error: Json) -> Blame:
        # A request above the account's tokens a minute is also a 429, and no wait helps it.
        if status == 429 and str(error.get("message")).startswith("Request too large"):
            return "request"
        named = _BLAME_BY_CODE.get(str(error.get("code"))) or _BLAME_BY_CODE.get(str(error.get("type")))
        return named or blame_by_status(status)

    def error(self, status: int, message: str) -> Json:
        return {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": "orchestrate"}}

    def _read_error(self, error: Json, reading: Reading) -> None:
        code = error.get("code") or error.get("type")
        # Compatible servers give an HTTP status as the code.
        status = count(error, "code") or (400 if any(word in str(code) for word in _REQUEST_ERRORS) else 500)
        reading.fail(self.blame(status, error), code, error.get("message"))
