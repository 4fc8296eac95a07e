"""Counting a Gemini CLI session: JSON lines, or the one JSON document that older clients wrote."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct

from bee.usage.contents import Contents, Execution, as_written, call_of, entries_of, fields_of, text_in
from bee.usage.log import Amount, Interest, LineLog, text_or_none
from bee.usage.records import Source
from bee.usage.unknown import spent_figures

_NOTICES = ("info", "warning", "error")
# The client answers a compaction's summary in the model's name.
_AFTER_COMPACTION = "Got it. Thanks for the additional context!"
_CLIENTS_OWN: dict[str, Source] = {
    "<session_context>": "instructions",
    "<hook_context>": "instructions",
    "<state_snapshot>": "model",
}
_WORKSPACE = r"\*\*Workspace Directories:\*\*\n +- (.+)"
_PROCESS_GROUP = r"\nProcess Group PGID: \d+"
_EXIT_CODE = r"\nExit Code: (-?\d{1,9})\n(?:.*\n){0,3}.*\Z"
_CUT = "Output too large. Showing"


class _GeminiTokens(Struct):
    """`cached` lies inside `input`. `thoughts` and `tool`, the prompt of the API's own tools, are beside the others."""

    input: Amount
    output: Amount
    cached: Amount = 0
    thoughts: Amount = 0
    tool: Amount = 0
    total: Amount = 0


class GeminiLog(LineLog):
    """A message is written again whenever it changes, and counts once. One that was rewound was spent all the same."""

    harness = "gemini"
    decoder = msgspec.json.Decoder(dict[str, Any])

    def __init__(self, path: str, interest: Interest) -> None:
        super().__init__(path, interest)
        self._project_hash: object = None
        self._seen: set[str] = set()
        self._answered_calls: set[tuple[str, str]] = set()
        self._rows: dict[str, int] = {}
        self._without_usage: set[str] = set()
        self._turns = 0
        self._in_context: int | None = None

    @property
    def is_identified(self) -> bool:
        return bool(self._seen)

    def worked_in(self, root: str) -> bool:
        root_hash = hashlib.sha256(root.encode(errors="surrogateescape")).hexdigest()
        return self._project_hash == root_hash or super().worked_in(root)

    def _is_usage_record(self, fields: dict[str, Any]) -> bool:
        return "tokens" in fields

    def _take(self, lines: Iterable[tuple[int, bytes]]) -> None:
        for number, data in lines:
            try:
                record = self.decoder.decode(data)
            except (ValueError, RecursionError):
                self._salvage(number, data)
            else:
                self.take_record(record, number)

    def take_record(self, record: dict[str, Any], number: int | None) -> None:
        if "projectHash" in record:
            self._describe(record)
        elif "$patch" in record:
            # Whatever rewrote the history may have asked the model, and such requests are not logged.
            self.lower_bound |= "removeIds" in fields_of(record["$patch"])
        elif record.get("type") in ("user", "gemini") and "id" in record:
            self._message(record, number)
        elif not ("$set" in record or "$rewindTo" in record or record.get("type") in _NOTICES):
            self._unknown_record(record, number)
        for message in entries_of(fields_of(record.get("$set", record)).get("messages")):
            self.take_record(message, number)

    def _describe(self, record: dict[str, Any]) -> None:
        session = text_or_none(record.get("sessionId"))
        if self.id:
            self.holds_other_threads |= session != self.id
            return
        self.id, self._project_hash = session, record["projectHash"]
        self.started_at = text_or_none(record.get("startTime"))
        self.is_subagent = record.get("kind") == "subagent"
        folders = record.get("directories")
        self.cwd = text_or_none(folders[0]) if isinstance(folders, list) and folders else None
        if self.is_subagent:
            # Only its folder names the session that it belongs to.
            folder = re.search(r"(?:^|/)([0-9a-f-]{36})/[^/]+$", self.path)
            self.parent_id = folder[1] if folder else None

    def _message(self, message: dict[str, Any], number: int | None) -> None:
        key, time, text = str(message["id"]), text_or_none(message.get("timestamp")), text_in(message.get("content"))
        is_new, self.ended_at = key not in self._seen, time or self.ended_at
        self._seen.add(key)
        source: Source = next((it for tag, it in _CLIENTS_OWN.items() if text.lstrip().startswith(tag)), "user")
        if message["type"] == "gemini":
            source = "model"
            self._response(message, key, time, number)
            if is_new and text == _AFTER_COMPACTION and not message.get("tokens"):
                self.compactions, self.lower_bound, self._in_context = self.compactions + 1, True, None
        elif source == "user":
            self._turns += is_new and bool(text)
        elif self.cwd is None and (folder := re.search(_WORKSPACE, text)):
            self.cwd = folder[1]
        if self.contents:
            self.contents.move_to(time, number)
            thoughts = "".join(text_in(it.get("description")) for it in entries_of(message.get("thoughts")))
            self.contents.passage(key, source, text + thoughts)
            for call in entries_of(message.get("toolCalls")):
                self._tool_call(self.contents, (key, str(call.get("id"))), call)

    def _response(self, message: dict[str, Any], key: str, time: str | None, number: int | None) -> None:
        model = text_or_none(message.get("model"))
        if message.get("tokens") is None:
            if spent_figures(message | {"content": None, "toolCalls": None}):
                self._unknown_usage(number)
            elif model:
                self._without_usage.add(key)
            return
        try:
            spent = msgspec.convert(message["tokens"], _GeminiTokens)
        except msgspec.ValidationError:
            self._unknown_usage(number)
            return
        input_tokens, output = spent.input + spent.tool, spent.output + spent.thoughts
        if spent.cached > input_tokens or spent.total > input_tokens + output:
            self._unknown_usage(number)
            return
        self.response.observations += 1
        if key not in self._rows:
            self._in_context = self._rows[key] = len(self.ledger)
            self.model = model or self.model
            label = str(self._turns) if self._turns else None, model, self.day_of(time)
            self.ledger.add(hash(key), (*label, "response"), (input_tokens, spent.cached, 0, output, spent.thoughts))

    def _tool_call(self, contents: Contents, key: tuple[str, str], logged: dict[str, object]) -> None:
        if key in self._answered_calls:
            return
        contents.call(key, key, call := call_of(logged.get("name"), logged.get("args")))
        if (result := logged.get("result")) is None:
            return
        self._answered_calls.add(key)
        text, ran = "".join(map(_text_of_part, entries_of(result))) or text_in(result), []
        if call.tool == "run_shell_command" and call.command and logged.get("status") == "success":
            code, shown = re.search(_EXIT_CODE, text[-400:]), logged.get("resultDisplay")
            output = shown if isinstance(shown, str) and shown else text
            ran = [Execution(call.command, output, int(code[1]) if code else 0, text.startswith(_CUT))]
        contents.output(key, key, text, re.sub(_PROCESS_GROUP, "", text), ran)

    def finish(self) -> None:
        if self.id is None and not self.faults:
            self.fault("no-thread-id", "no line names the session; give the log from its first line")
        self.lower_bound |= bool(self._without_usage - self._rows.keys())
        self._sum_responses(len(self.ledger) - 1 if self._rows else None, self._in_context)
        for held in (self._rows, self._seen, self._answered_calls):
            held.clear()


def _text_of_part(part: dict[str, object]) -> str:
    response = fields_of(fields_of(part.get("functionResponse")).get("response"))
    return as_written(response.get("output") or response.get("error") or text_in(part))
