"""What the lines of a Claude Code transcript put into the context."""

import re
from collections.abc import Hashable
from typing import Any

from bee.usage.contents import Contents, Execution, as_written, call_of, entries_of, fields_of, text_in
from bee.usage.records import Source

_EXIT_CODE = r"(?:Error: )?Exit code (-?\d{1,9})\n?"
_CUT = r"\n\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\."
# What the client writes under the user's name.
_WRAPPED: dict[str, Source] = {
    "<system-reminder>": "instructions",
    "<task-notification>": "toolOutput",
    "<local-command-stdout>": "toolOutput",
    "<bash-stdout>": "toolOutput",
}


def note_line(contents: Contents, line: dict[str, Any]) -> None:
    message, attachment = fields_of(line.get("message")), fields_of(line.get("attachment"))
    key = str(message.get("id") or line.get("uuid") or line.get("timestamp"))
    if line.get("type") == "api-request-shape" or attachment.get("type") == "prompt_snapshot":
        # Both repeat the system prompt and the tools, which a context holds once.
        shape = fields_of(line.get("shape"))
        tools = "".join(map(as_written, entries_of(shape.get("tools"))))
        prompt = text_in(shape.get("system") or attachment.get("systemPrompt"))
        contents.passage(id(contents), "instructions", prompt + tools)
        contents.has_system_prompt |= bool(prompt)
    elif attachment:
        source: Source = "user" if attachment.get("type") in ("queued_command", "file") else "instructions"
        _text(contents, key, source, text_in(line.get("rendered") or attachment.get("content")))
    content = message.get("content")
    for block in entries_of([{"text": content}] if isinstance(content, str) else content):
        if block.get("type") == "tool_use":
            contents.call(str(block.get("id")), block.get("id"), call_of(block.get("name"), block.get("input")))
        elif block.get("type") == "tool_result":
            _result(contents, block, line.get("toolUseResult"))
        else:
            _text(contents, key, _author(line), text_in(block.get("text") or block.get("thinking")))


def _author(line: dict[str, Any]) -> Source:
    if line.get("type") == "assistant" or line.get("isCompactSummary"):
        return "model"
    return "instructions" if line.get("isMeta") else "user"


def _text(contents: Contents, key: Hashable, source: Source, text: str) -> None:
    if source == "user":
        source = next((it for tag, it in _WRAPPED.items() if text.startswith(tag)), source)
    contents.passage((key, text), source, text)


def _result(contents: Contents, block: dict[str, object], details: object) -> None:
    call_id, text = str(block.get("tool_use_id")), text_in(block.get("content"))
    call, ran = contents.waiting.get(call_id), []
    failure, streams = re.match(_EXIT_CODE, text) if block.get("is_error") else None, fields_of(details)
    # An error without an exit code is a refusal or a timeout.
    has_ended = failure or not (block.get("is_error") or streams.get("backgroundTaskId"))
    if call and call.tool == "Bash" and call.command and has_ended:
        printed = "\n".join(filter(None, (text_in(streams.get("stdout")), text_in(streams.get("stderr")))))
        output = text[failure.end() :] if failure else printed or text
        is_cut = text.startswith("<persisted-output>") or bool(re.search(_CUT, text))
        ran = [Execution(call.command, output, int(failure[1]) if failure else 0, is_cut)]
    contents.output(call_id, call_id, text, ran=ran)
