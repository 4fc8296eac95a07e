"""What the items of a Codex rollout put into the context."""

import re
from contextlib import suppress
from typing import Any

from bee.stream.entries import decode
from bee.usage.contents import (
    Call,
    Contents,
    Execution,
    as_written,
    call_of,
    entries_of,
    fields_of,
    label,
    shell_command,
    text_in,
)
from bee.usage.records import Source

# What Codex puts before a command's or a script's output.
_HEADER = r"(?:(?:Chunk ID:|Wall time|Exit code:|Process |Original token count:|Script ).*\n)+(?:Output:\n)?"
_VOLATILE_LINES = r"(?m)^(?:Chunk ID:|Wall time).*\n"
_VOLATILE_FIELDS = r'"(?:chunk_id|wall_time_seconds|duration_seconds)": ?[^,}]*'
_EXIT_CODE = r"(?m)^(?:Exit code:|Process exited with code) (-?\d{1,9})$"
_CUTS = (r"…\d+ (?:tokens|chars) truncated…", r"\[\.\.\. omitted \d+ of \d+ lines \.\.\.\]")
_CLIENTS_OWN = r"# AGENTS\.md instructions|<(?:environment_context|user_instructions|skill|turn_aborted)>"
_SCRIPT_TOOL = "exec"
# These return the output of commands that another call, or a script, has started.
_RELAYING_TOOLS = (_SCRIPT_TOOL, "wait", "write_stdin")
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`)"""
# Other strings and comments are matched too, so that nothing inside them is.
_COMMAND_IN_SCRIPT = rf"""(?s)(?:\b(?:cmd|command)|"cmd"|"command")\s*[:=]\s*({_STRING})|{_STRING}|//[^\n]*"""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


class CodexContents:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        # Commands whose end has been logged, and whose output the model has yet to get.
        self._ended: dict[str, Execution] = {}
        self._has_events = False
        self._base_instructions: str | None = None
        self._kept_passages: dict[int, tuple[Source, int]] = {}

    def forget_inherited(self) -> None:
        self._contents.outputs.clear()
        self._contents.passages = dict(self._kept_passages)

    def note(self, line: dict[str, Any], number: int) -> None:
        """Some providers number their calls afresh in each turn, so the line's number is the key of its pieces."""
        time, kind, payload = line.get("timestamp"), line.get("type"), fields_of(line.get("payload"))
        self._contents.move_to(time if isinstance(time, str) else None, number)
        if kind == "event_msg":
            self._event(payload)
        elif kind == "session_meta" and self._base_instructions is None:
            self._base_instructions = text_in(payload.get("base_instructions"))
            self._contents.passage(number, "instructions", self._base_instructions)
            self._contents.has_system_prompt = bool(self._base_instructions)
            self._kept_passages = dict(self._contents.passages)
        elif kind == "compacted":
            self._contents.passage(number, "model", text_in(payload.get("message")))
        elif kind == "response_item" or "payload" not in line:
            self._item(payload or line, number)

    def _event(self, event: dict[str, object]) -> None:
        item = fields_of(event.get("item")) if event.get("type") == "item_completed" else event
        command, code = shell_command(item.get("command")), item.get("exit_code")
        if item.get("type") in ("CommandExecution", "exec_command_end") and command:
            ended = Execution(
                command, text_in(item.get("aggregated_output")), code if type(code) is int else None, False
            )
            self._has_events = True
            self._ended[str(item.get("call_id") or item.get("id"))] = ended

    def _item(self, item: dict[str, object], number: int) -> None:
        kind, call_id = str(item.get("type")), str(item.get("call_id") or item.get("id"))
        if kind == "message":
            self._message(item, number)
        elif kind == "reasoning":
            self._contents.passage(number, "model", text_in(item.get("content") or item.get("summary")))
        elif kind == "additional_tools":
            self._contents.passage(number, "instructions", as_written(item.get("tools")))
        elif kind.endswith("_output"):
            text = text_in(item["output"]) if "output" in item else as_written(item.get("tools", []))
            self._contents.output(number, call_id, text, _steady(text), self._ran(call_id, text))
        elif kind.endswith("_call"):
            self._contents.call(number, call_id, _call(item, kind))
            if kind == "web_search_call":
                # Its results are never logged.
                self._contents.output(number, call_id, "")

    def _message(self, item: dict[str, object], number: int) -> None:
        kinds = fields_of(item.get("internal_chat_message_metadata_passthrough")).get("content_item_kinds")
        for index, block in enumerate(entries_of(item.get("content"))):
            text = text_in(block)
            is_clients = re.match(_CLIENTS_OWN, text)
            if isinstance(kinds, list) and index < len(kinds) and kinds[index] != "unknown":
                is_clients = None if str(kinds[index]).startswith("user.") else kinds[index]
            source: Source = "user" if item.get("role") == "user" and not is_clients else "instructions"
            # Some models get the base instructions as a message.
            if text != self._base_instructions:
                self._contents.passage((number, index), "model" if item.get("role") == "assistant" else source, text)

    def _ran(self, call_id: str, text: str) -> list[Execution]:
        call = self._contents.waiting.get(call_id) or Call("unknown")
        if call.tool in _RELAYING_TOOLS:
            ran = [self._ended.pop(it) for it in list(self._ended) if it not in self._contents.waiting]
        else:
            ran = [self._ended.pop(call_id)] if call_id in self._ended else []
        if not ran and call.command and (execution := _execution_in(text, call.command)):
            ran = [execution]
        elif not (ran or self._has_events) and call.command and text.startswith("Script completed"):
            # The script printed the output alone.
            ran = [Execution(call.command, text.partition("Output:\n")[2], None, False)]
        if ran and any(re.search(cut, text) for cut in _CUTS):
            max(ran, key=lambda it: len(it.output)).is_cut = True
        return ran


def _steady(text: str) -> str:
    header = re.match(_HEADER, text)
    end = header.end() if header else 0
    return re.sub(_VOLATILE_LINES, "", text[:end]) + re.sub(_VOLATILE_FIELDS, "", text[end:])


def _call(item: dict[str, object], kind: str) -> Call:
    arguments = item.get("arguments", item.get("input", item.get("action")))
    if "arguments" in item and isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = decode(arguments.encode())
    name = item.get("name") or kind.removesuffix("_call")
    call = call_of(
        name if item.get("namespace") in (None, "", "functions") else f"{item['namespace']}.{name}", arguments
    )
    if call.tool == _SCRIPT_TOOL and isinstance(arguments, str):
        commands = commands_in_script(arguments)
        call.command = commands[0] if len(commands) == 1 else None
        call.target = label("; ".join(label(it) or "" for it in commands)) or None
    return call


def commands_in_script(script: str) -> list[str]:
    """The commands that JavaScript spells out. They name its output where the log has no event for them."""
    if not re.search(r"\btools\.(?:exec_command|shell_command|shell)\b", script):
        return []
    literals = filter(None, re.findall(_COMMAND_IN_SCRIPT, script))
    return [re.sub(r"(?s)\\(.)", lambda it: _ESCAPES.get(it[1], it[1]), literal[1:-1]) for literal in literals]


def _execution_in(text: str, command: str) -> Execution | None:
    """From what the model got, in a log without events. Nothing, if that does not say how the command ended."""
    header = re.match(_HEADER, text)
    body = text[header.end() :] if header else text
    if header and (code := re.search(_EXIT_CODE, header[0])):
        return Execution(command, body, int(code[1]), False)
    if body.startswith('{"'):
        with suppress(ValueError, RecursionError):
            result = fields_of(decode(body.encode()))
            exit_code = result.get("exit_code", fields_of(result.get("metadata")).get("exit_code"))
            if type(exit_code) is int:
                return Execution(command, text_in(result.get("output")), exit_code, False)
    return None
