"""What can be relied on in a chat completion, in the shapes that servers give it."""

import re
from typing import Any

import msgspec
from msgspec import Struct

from bee.agent.records import StopReason, Usage
from bee.stream.records import Count
from bee.stream.units import clip
from bee.tools.calls import ToolCall

Message = dict[str, Any]
Fault = tuple[StopReason, str]

_QUOTED_UNITS = 300
# A server that sends one of these wants it back with the next request. It may refuse any other field.
_REASONING_FIELDS = ("reasoning", "thinking", "thought", "extra_content")
_THINKING_IN_TEXT = r"(?s)\A\s*<think>.*?(?:</think>\s*|\Z)"
# What a server with no parser for the model's calls leaves in the text.
_CALL_IN_TEXT = r"\A\s*(?:\[TOOL_CALLS\]|<\|python_tag\|>)|(?:</tool_call>|</function>|calls.end.>)\s*\Z"
_OWN_ENDS = ("stop", "eos", "eos_token", "end_turn", "stop_sequence")
_CALLING_ENDS = ("tool_calls", "function_call", "tool_use")
_FULL_WINDOW: Fault = "window", "the reply filled the server's context; send less, and set the true window"
_FORCED_ENDS: dict[str, Fault] = {
    "length": ("cut-off", "the reply was cut off; allow more output tokens"),
    "content_filter": ("cut-off", "the server's content filter stopped the reply"),
    "model_length": _FULL_WINDOW,
    "model_context_window_exceeded": _FULL_WINDOW,
    "error": ("server-error", "the server failed during the reply; try again"),
}


class _Function(Struct):
    name: str
    arguments: Any = None


class _RequestedCall(Struct):
    function: _Function
    id: str | None = None


class _ContentPart(Struct):
    type: str = "text"
    text: str | None = None
    refusal: str | None = None


class _ReplyMessage(Struct):
    content: str | list[_ContentPart] | None = None
    refusal: str | None = None
    tool_calls: list[_RequestedCall] | None = None


class _Choice(Struct):
    message: _ReplyMessage
    finish_reason: str | None = None


class _Details(Struct):
    cached_tokens: Count | None = None
    reasoning_tokens: Count | None = None


class _ReplyUsage(Struct):
    prompt_tokens: Count
    completion_tokens: Count
    total_tokens: Count | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None


class Reply(Struct):
    """`content` is the answer without the reasoning, and `message` the reply as the next request must repeat it."""

    content: str
    calls: list[ToolCall]
    message: Message
    # Why the conversation cannot go on, or has ended without an answer.
    fault: Fault | None
    usage: Usage | None


def reply_in(body: Any, position: int) -> Reply:
    """`position` makes ids for calls that have none. Raises ValueError, LookupError or TypeError."""
    choice, sent = msgspec.convert(body["choices"][0], _Choice), body["choices"][0]["message"]
    given = choice.message.content
    parts = given if isinstance(given, list) else [_ContentPart(text=given)]
    content = re.sub(_THINKING_IN_TEXT, "", "".join(part.text or "" for part in parts if part.type == "text"))
    refusal = choice.message.refusal or "".join(part.refusal or "" for part in parts)
    calls = [
        ToolCall(call.id or f"call_{position}_{index}", call.function.name, _as_text(call.function.arguments))
        for index, call in enumerate(choice.message.tool_calls or ())
    ]
    message = {"role": "assistant", "content": sent.get("content") or ""} | _reasoning_in(sent)
    if calls:
        message["tool_calls"] = [*map(_repeated, calls, sent["tool_calls"])]
    fault = _fault((choice.finish_reason or "").lower(), content, refusal, bool(calls))
    return Reply(content, calls, message, fault, _usage_in(body.get("usage")))


def _fault(ending: str, content: str, refusal: str, has_calls: bool) -> Fault | None:
    if refusal:
        return "no-answer", f"the model refused: {clip(refusal, _QUOTED_UNITS)}"
    if ending not in _OWN_ENDS + _CALLING_ENDS:
        told = f"ended with {clip(ending, _QUOTED_UNITS)!r}" if ending else "does not say how it ended"
        return _FORCED_ENDS.get(ending, ("cut-off", f"the reply {told}, so it may not be whole"))
    if has_calls:
        return None
    if ending in _CALLING_ENDS or re.search(_CALL_IN_TEXT, content):
        return "server-error", "the model called a tool, but no call arrived; check the server's parser of tool calls"
    return None if content.strip() else ("no-answer", "the model gave no answer")


def _reasoning_in(sent: Message) -> Message:
    return {name: value for name, value in sent.items() if name.startswith(_REASONING_FIELDS) and value is not None}


def _repeated(call: ToolCall, sent: Message) -> Message:
    function = {"name": call.name, "arguments": call.arguments} | _reasoning_in(sent["function"])
    return {"id": call.id, "type": "function", "function": function} | _reasoning_in(sent)


def _as_text(arguments: Any) -> str:
    return arguments if isinstance(arguments, str) else msgspec.json.encode(arguments or {}).decode()


def _usage_in(reported: Any) -> Usage | None:
    try:
        usage = msgspec.convert(reported, _ReplyUsage)
    except msgspec.ValidationError:
        return None
    # No request is free: zeros are what some servers write for "unknown".
    if not usage.prompt_tokens:
        return None
    return Usage(
        usage.prompt_tokens,
        (usage.prompt_tokens_details or _Details()).cached_tokens,
        usage.completion_tokens,
        (usage.completion_tokens_details or _Details()).reasoning_tokens,
        usage.total_tokens or usage.prompt_tokens + usage.completion_tokens,
    )
