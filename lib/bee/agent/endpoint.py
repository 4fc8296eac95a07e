"""One request to an OpenAI-compatible server."""

import re
from typing import Any

from bee.agent.replies import Message, Reply, reply_in
from bee.stream.entries import decode
from bee.stream.problems import BeeError, missing_extra
from bee.stream.units import clip

_ERROR_UNITS = 300
# The client insists on a key, and a local server needs none.
_NO_KEY = "no-key"
# Only OpenAI has a code for a request that does not fit. Every other server has words of its own.
_CONTEXT_IS_FULL = (
    r"(?i)context[ _-]?(?:length|window|size|limit|overflow|is full)|max(?:imum)?[ _](?:model|prompt)[ _]len"
    r"|(?:prompt|input|conversation)(?: is| was)? too long|reduce the length of the messages|model token limit"
    r"|(?:input|prompt)[ _](?:token|length)[^.]{0,60}exceed|`inputs` (?:tokens|must have less)"
)
_RATE_LIMITED = 429


class Endpoint:
    def __init__(self, base_url: str | None, api_key: str | None, timeout: float, max_retries: int) -> None:
        try:
            from openai import AsyncOpenAI
        except ImportError:
            raise missing_extra("openai") from None
        if not (api_key or base_url):
            raise BeeError("no-server", "name a server or a key, or set OPENAI_BASE_URL or OPENAI_API_KEY")
        self._key = api_key or _NO_KEY
        self._client = AsyncOpenAI(api_key=self._key, base_url=base_url, timeout=timeout, max_retries=max_retries)
        # OpenAI's newer models refuse the old name, and many other servers ignore the new one.
        is_openai = self._client.base_url.host.endswith((".openai.com", ".azure.com"))
        self._limit_name = "max_completion_tokens" if is_openai else "max_tokens"

    async def ask(self, model: str, messages: list[Message], tools: list[Message], most_tokens: int) -> Reply:
        """Raises BeeError, with a stop reason as its code. The client retries what is worth retrying, such as a 429."""
        from openai import OpenAIError

        request: Any = {"model": model, "messages": messages, self._limit_name: most_tokens}
        try:
            response = await self._client.chat.completions.with_raw_response.create(
                **request | ({"tools": tools} if tools else {})
            )
            body = decode(response.content)
            # A gateway has often answered 200 before the server behind it fails.
            if isinstance(body, dict) and (reported := body.get("error") or body["choices"][0].get("error")):
                raise self._fault(reported)
            return reply_in(body, len(messages))
        except OpenAIError as error:
            raise self._fault(error) from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise BeeError("server-error", "the reply is no chat completion; check the server's address") from None

    def _fault(self, error: object) -> BeeError:
        said = clip(str(error).replace(self._key, "[key]"), _ERROR_UNITS)
        is_rate_limit = getattr(error, "status_code", None) == _RATE_LIMITED
        if not is_rate_limit and re.search(_CONTEXT_IS_FULL, f"{error} {getattr(error, 'body', '')}"):
            return BeeError("window", f"the server's context is full: {said}; send less, and set the true window")
        return BeeError("server-error", f"{said}; check the server, the key and the model's name")

    async def close(self) -> None:
        await self._client.close()
