"""Counting opencode's sessions: all those of its database, or the one that `opencode export` prints."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from bee.stream.entries import decode
from bee.stream.problems import BeeError
from bee.usage.contents import Contents, Execution, call_of, entries_of, fields_of, text_in
from bee.usage.ledger import Figures
from bee.usage.log import AgentLog, Amount, Interest, text_or_none
from bee.usage.records import Source
from bee.usage.unknown import spent_figures

if TYPE_CHECKING:
    import sqlite3

_PLAIN_PARTS = ("text", "reasoning", "tool", "step-start", "file", "patch", "snapshot", "agent", "subtask", "retry")
_Fields = dict[str, Any]


class _Cache(Struct):
    read: Amount = 0
    write: Amount = 0


class _OpencodeTokens(Struct):
    """The five figures lie beside each other, unless `total` shows that `output` holds the reasoning."""

    input: Amount
    output: Amount
    reasoning: Amount = 0
    cache: _Cache = msgspec.field(default_factory=_Cache)
    total: Amount | None = None

    def figures(self) -> Figures:
        input_tokens = self.input + self.cache.read + self.cache.write
        output = self.output + (0 if self.total == input_tokens + self.output else self.reasoning)
        return input_tokens, self.cache.read, self.cache.write, output, self.reasoning


def _timestamp(milliseconds: object) -> str | None:
    if not isinstance(milliseconds, int | float) or not 0 <= milliseconds < 10**14:
        return None
    return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


class OpencodeLog(AgentLog):
    """Each finished step is a request. A fork copies messages under new ids, so their time and figures name them."""

    harness = "opencode"
    has_shared_marks = True

    def __init__(self, path: str, interest: Interest, session: _Fields) -> None:
        super().__init__(path, interest)
        self.id, self.cwd = text_or_none(session.get("id")), text_or_none(session.get("directory"))
        self.parent_id = text_or_none(session.get("parentID"))
        self.is_subagent = self.parent_id is not None
        times = fields_of(session.get("time"))
        self.started_at, self.ended_at = _timestamp(times.get("created")), _timestamp(times.get("updated"))
        self._turns = 0
        self._in_context: int | None = None

    def take(self, messages: Iterable[tuple[_Fields, list[_Fields]]]) -> None:
        for message, parts in messages:
            self._message(message, parts)
        self._sum_responses(len(self.ledger) - 1 if len(self.ledger) else None, self._in_context)

    def _message(self, message: _Fields, parts: list[_Fields]) -> None:
        times = fields_of(message.get("time"))
        time, is_model = _timestamp(times.get("created")), message.get("role") == "assistant"
        # Sub-agents may start in the same millisecond, and are never forks.
        key = time or self.id, str(times.get("completed")), self.id if self.is_subagent else None
        self._turns += not is_model and any(it.get("type") == "text" and not it.get("synthetic") for it in parts)
        steps = [part.get("tokens") for part in parts if part.get("type") == "step-finish"]
        if not steps and spent_figures(message | {"summary": None}):
            steps = [message.get("tokens")]
        for index, tokens in enumerate(steps):
            self._step(hash((key, index)), message, time, tokens)
        if is_model and message.get("summary") is True:
            self.compactions, self._in_context = self.compactions + 1, None
        for index, part in enumerate(parts):
            if part.get("type") not in (*_PLAIN_PARTS, "step-finish", "compaction"):
                self._unknown_record(part, None)
            elif self.contents:
                self.contents.move_to(time, None)
                _note_part(self.contents, (key, index), part, "model" if is_model else "user")

    def _step(self, mark: int, message: _Fields, time: str | None, tokens: object) -> None:
        try:
            figures = msgspec.convert(tokens, _OpencodeTokens).figures()
        except msgspec.ValidationError:
            self._unknown_usage(None)
            return
        if not any(figures):
            # The provider reported none.
            self.lower_bound = True
            return
        self.response.observations += 1
        self.model, self._in_context = text_or_none(message.get("modelID")), len(self.ledger)
        turn = str(self._turns) if self._turns else None
        self.ledger.add(hash((mark, figures)), (turn, self.model, self.day_of(time), "response"), figures)

    def check_against(self, input_tokens: object) -> None:
        """The session's own sum of uncached input shows usage that is kept where this reader does not look."""
        counted = sum(it.input - it.cached - it.written for it in self.responses)
        if isinstance(input_tokens, int) and input_tokens > counted:
            self._unknown_usage(None)


def _note_part(contents: Contents, key: object, part: _Fields, author: Source) -> None:
    if part.get("type") in ("text", "reasoning") and not part.get("ignored"):
        is_clients = author == "user" and part.get("synthetic")
        contents.passage(key, "instructions" if is_clients else author, text_in(part.get("text")))
    elif part.get("type") == "tool":
        state = fields_of(part.get("state"))
        contents.call(key, key, call := call_of(part.get("tool"), state.get("input")))
        if state.get("status") in ("completed", "error"):
            text, details, ran = (
                text_in(state.get("output") or state.get("error")),
                fields_of(state.get("metadata")),
                [],
            )
            if call.tool == "bash" and call.command and type(code := details.get("exit")) is int:
                output = max(text, text_in(details.get("output")), key=len)
                # The flag stays set when a plugin replaces the text.
                is_cut = bool(details.get("truncated")) and "truncated..." in text
                ran = [Execution(call.command, output, code, is_cut)]
            contents.output(key, key, text, ran=ran)


def exported_session(path: str, interest: Interest, document: _Fields) -> OpencodeLog:
    session = fields_of(document.get("info"))
    log = OpencodeLog(path, interest, session)
    log.take((fields_of(it.get("info")), entries_of(it.get("parts"))) for it in entries_of(document.get("messages")))
    log.check_against(fields_of(session.get("tokens")).get("input"))
    return log


def stored_sessions(location: str, path: str, interest: Interest, head_only: bool) -> list[AgentLog]:
    """The database is only read, as it is at one moment, so opencode may go on writing."""
    import sqlite3

    from bee.state.database import read_only

    logs: list[AgentLog] = []
    try:
        with read_only(location) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda data: data.decode(errors="replace")
            database.execute("BEGIN")
            for row in map(dict, database.execute("SELECT * FROM session ORDER BY id").fetchall()):
                times = {"created": row.get("time_created"), "updated": row.get("time_updated")}
                log = OpencodeLog(path, interest, row | {"parentID": row.get("parent_id"), "time": times})
                if interest.threads is not None and log.id not in interest.threads:
                    continue
                if not head_only:
                    log.take(_stored_messages(database, log))
                    log.check_against(row.get("tokens_input"))
                logs.append(log)
    except sqlite3.DatabaseError as error:
        if str(error).startswith("no such "):
            raise BeeError("unsupported", f"not a database of opencode's that Bee knows: {error}", path) from None
        raise BeeError("database-error", f"{error}; check the file and its permissions", path) from None
    return logs


def _stored_messages(database: "sqlite3.Connection", log: OpencodeLog) -> Iterator[tuple[_Fields, list[_Fields]]]:
    def decoded(data: object) -> _Fields:
        try:
            fields = decode(data if isinstance(data, bytes) else str(data).encode())
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            log.damaged_lines += 1
            log.fault("damaged-line", f"a row of {log.id} is not a JSON object; the figures leave out every such row")
        return fields_of(fields)

    messages = "SELECT id, CAST(data AS BLOB) FROM message WHERE session_id = ? ORDER BY time_created, id"
    parts = "SELECT CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id"
    for message_id, data in database.execute(messages, [log.id]):
        yield decoded(data), [decoded(part) for (part,) in database.execute(parts, [message_id])]
