"""One OpenAI-compatible endpoint. Nothing that it says about a failure is passed on, since that can quote the key."""

import logging
import math
from collections.abc import Sequence
from typing import Any

import httpx2
import orjson
import trio
from attrs import frozen

from protocol.limits import MAX_MESSAGE_BYTES
from world.server.language_settings import LanguageSettings

# It would log the address of every request.
logging.getLogger("httpx2").setLevel(logging.WARNING)

MOST_REPLY_TOKENS = 4096
MOST_CALLS_IN_A_REPLY = 8
SHORTEST_SECRET_CHARS = 8
"""A shorter key is a placeholder, such as `x`, and blotting it out would spoil every reply."""
_CHARS_PER_TOKEN = 3
_STATUS_WORDS = {
    400: "refused the request, perhaps as too long or for having tools",
    401: "refused the key",
    403: "refused the key",
    404: "has no such model or address",
    429: "is busy",
}


class Unavailable(Exception):
    """Its text is fit for anybody to read."""

    def __init__(
        self, what: str, retry_after_s: float = 0.0, may_have_run: bool = False, status: int | None = None
    ) -> None:
        super().__init__(f"the language model {what}")
        self.retry_after_s = retry_after_s
        self.may_have_run = may_have_run
        self.status = status


@frozen
class ToolCall:
    id: str
    name: str
    arguments: str
    """As the model wrote them, which may not be JSON."""


@frozen
class Completion:
    text: str
    calls: tuple[ToolCall, ...]
    tokens: int


def estimated_tokens(messages: Sequence[Any], tools: Sequence[Any]) -> int:
    return len(orjson.dumps([messages, tools])) // _CHARS_PER_TOKEN


class LanguageModel:
    def __init__(self, settings: LanguageSettings) -> None:
        self._settings = settings
        self._length_field = "max_tokens"
        self._tls = httpx2.create_ssl_context()

    async def complete(self, messages: Sequence[Any], tools: Sequence[Any]) -> Completion:
        """Raises `Unavailable`."""
        field = self._length_field
        request = {
            "model": self._settings.model,
            "messages": messages,
            "tools": tools,
            field: MOST_REPLY_TOKENS,
        }
        response, body = await self._post(orjson.dumps(request))
        if response.status_code == 400 and field == "max_tokens" and b"max_completion_tokens" in body:
            # Ollama and llama.cpp read the older name, and some hosted models refuse it.
            self._length_field = "max_completion_tokens"
            return await self.complete(messages, tools)
        if (status := response.status_code) != 200:
            raise Unavailable(
                f"{_STATUS_WORDS.get(status, 'failed')} (HTTP {status})",
                _retry_after_s(response),
                status=status,
            )
        try:
            return self._read(
                orjson.loads(body), estimated_tokens(messages, tools) + len(body) // _CHARS_PER_TOKEN
            )
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Unavailable("sent a malformed reply", may_have_run=True) from None

    async def _post(self, request: bytes) -> tuple[httpx2.Response, bytes]:
        settings, body = self._settings, bytearray()
        headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        headers |= {"Authorization": f"Bearer {settings.key}"} if settings.key else {}
        try:
            with trio.fail_after(settings.timeout_s):
                async with (
                    httpx2.AsyncClient(timeout=None, verify=self._tls, trust_env=False) as http,
                    http.stream(
                        "POST", settings.completions_url, headers=headers, content=request
                    ) as response,
                ):
                    async for piece in response.aiter_raw():
                        body += piece
                        if len(body) > MAX_MESSAGE_BYTES:
                            break
        except trio.TooSlowError:
            raise Unavailable(f"did not answer within {settings.timeout_s:g} s", may_have_run=True) from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            raise Unavailable(f"cannot be reached ({type(error).__name__})") from None
        return response, bytes(body)

    def _read(self, reply: Any, estimate: int) -> Completion:
        message = reply["choices"][0]["message"]
        content, used = message.get("content") or "", (reply.get("usage") or {}).get("total_tokens")
        text = content if isinstance(content, str) else " ".join(part.get("text", "") for part in content)
        calls = []
        for number, call in enumerate((message.get("tool_calls") or [])[:MOST_CALLS_IN_A_REPLY]):
            name, arguments = call["function"]["name"], call["function"].get("arguments") or "{}"
            # Some servers send an object where the format has a string, and some send no id.
            written = (
                _respelled(arguments) if isinstance(arguments, str) else orjson.dumps(arguments).decode()
            )
            calls.append(
                ToolCall(
                    str(call.get("id") or f"call_{number}"), self._scrubbed(name), self._scrubbed(written)
                )
            )
        return Completion(
            self._scrubbed(text), tuple(calls), used if type(used) is int and used > 0 else estimate
        )

    def _scrubbed(self, text: str) -> str:
        """Raises `AttributeError` for what is not text."""
        key = self._settings.key
        if len(key) < SHORTEST_SECRET_CHARS:
            return text.strip()
        return text.strip().replace(key, "[key]").replace(orjson.dumps(key).decode()[1:-1], "[key]")


def _respelled(arguments: str) -> str:
    """Without needless escapes, behind which the key would not be seen."""
    try:
        return orjson.dumps(orjson.loads(arguments)).decode()
    except orjson.JSONDecodeError:
        return arguments


def _retry_after_s(response: httpx2.Response) -> float:
    try:
        seconds = float(response.headers.get("retry-after", "0"))
    except ValueError:
        return 0.0
    return seconds if math.isfinite(seconds) else 0.0
