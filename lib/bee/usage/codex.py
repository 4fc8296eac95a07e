"""Counting a Codex rollout."""

from array import array
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import UNSET, Raw

from bee.usage.codex_contents import CodexContents
from bee.usage.codex_lines import (
    PLAIN_EVENTS,
    PLAIN_TYPES,
    CodexLine,
    CodexUsage,
    Info,
    Payload,
    rate_limits_in,
    running_total_in,
    uuid7_time,
)
from bee.usage.log import Interest, LineLog, text_or_none
from bee.usage.records import LatestResponse
from bee.usage.snapshots import RunningCounter, fingerprint

_NO_PAYLOAD = Payload()
_NULL_BYTES = len(b"null")
_BARE_TYPES = (None, "message", "reasoning", "function_call", "function_call_output", "local_shell_call")


def _nested(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


class CodexLog(LineLog):
    """Snapshots count until the thread's first usage record, and records from there on."""

    harness = "codex"
    decoder = msgspec.json.Decoder(CodexLine)
    __slots__ = (
        "_context_from_record", "_copies_parent", "_counter", "_fingerprints", "_has_meta", "_inheriting", "_items",
        "_latest_info", "_latest_record", "_limits", "_marked", "_records", "_snapshot_rows",
        "_snapshots_since_records", "_turn", "_turns", "forked_from",
    )  # fmt: skip

    def __init__(self, path: str, interest: Interest) -> None:
        super().__init__(path, interest)
        self._items = CodexContents(self.contents) if self.contents else None
        self.forked_from: str | None = None
        # The fingerprint of every snapshot that moved the counter. The last of them are the ledger's first rows.
        self._fingerprints = array("q")
        self._snapshot_rows = 0
        self._has_meta = False
        self._turn: str | None = None
        self._turns = 0
        self._counter = RunningCounter()
        self._records: set[int] = set()
        self._snapshots_since_records = 0
        self._latest_info: Info | None = None
        self._latest_record: Payload | None = None
        self._context_from_record = False
        self._limits = Raw()
        # A fork inherits until its own first turn. `_marked` is whether its turns can tell where that is.
        self._inheriting = self._marked = self._copies_parent = False

    @property
    def is_identified(self) -> bool:
        return self._has_meta

    @property
    def needs_parent(self) -> bool:
        return self._inheriting and self._copies_parent and self._snapshot_rows > 0

    def _take(self, lines: Iterable[tuple[int, bytes]]) -> None:
        decode_line, items = self.decoder.decode, self._items
        for number, data in lines:
            try:
                line = decode_line(data)
            except (ValueError, RecursionError):
                self._salvage(number, data)
                continue
            kind = line.type
            if items and not (line.payload and (line.payload.usage or line.payload.info)):
                items.note(self._fields(number, data), number)
            if kind == "response_item":
                continue
            payload = line.payload or _NO_PAYLOAD
            if kind == "event_msg":
                if payload.type == "token_count":
                    self._snapshot(payload, line.timestamp, number, data)
                elif payload.type not in PLAIN_EVENTS:
                    self._event(payload, number, data)
            elif kind == "token_usage_record":
                self._record(payload, line.timestamp, number)
            else:
                self._other(line, payload, number, data)

    def _is_usage_record(self, fields: dict[str, Any]) -> bool:
        return fields.get("type") == "token_usage_record" or _nested(fields, "payload", "type") == "token_count"

    def _payload(self, number: int, data: bytes) -> dict[str, Any]:
        """In logs without an envelope, the whole line."""
        fields = self._fields(number, data)
        return dict(fields.get("payload") or fields)

    def _event(self, payload: Payload, number: int, data: bytes) -> None:
        if payload.type not in ("task_started", "turn_started"):
            self._unknown(number, data)
            return
        self._turn = payload.turn_id or self._turn
        if self._inheriting and (started := uuid7_time(payload.turn_id)) and (born := uuid7_time(self.id)):
            self._marked = True
            self._forget_inherited()
            self._inheriting = started < born

    def _forget_inherited(self) -> None:
        self.ledger.truncate(0)
        self._snapshot_rows = 0
        self.compactions, self.lower_bound = 0, False
        if self._items and self._marked:
            self._items.forget_inherited()

    def _other(self, line: CodexLine, payload: Payload, number: int, data: bytes) -> None:
        if line.type == "turn_context":
            self.model = payload.model or self.model
            self._turns += 1
            if payload.turn_id or not self._turn or self._turn.isdigit():
                self._turn = payload.turn_id or str(self._turns)
        elif line.type == "compacted":
            self.compactions += 1
            # The request that made it may be in no snapshot.
            self.lower_bound |= not self._records
        elif line.type == "session_meta" or (line.type is None and not self._has_meta and b'"instructions"' in data):
            if not self._has_meta:
                self._meta(self._payload(number, data), line.timestamp)
            elif self.parent_id is None:
                self.holds_other_threads |= self._payload(number, data).get("id") != self.id
        elif line.payload is None and line.type in _BARE_TYPES and b'_tokens"' not in data:
            # Before there was an envelope, items stood bare.
            pass
        elif line.type not in PLAIN_TYPES:
            self._unknown(number, data)

    def _meta(self, meta: dict[str, Any], timestamp: str | None) -> None:
        self._has_meta = True
        self.id, self.cwd = text_or_none(meta.get("id")), text_or_none(meta.get("cwd"))
        self.started_at = text_or_none(meta.get("timestamp")) or timestamp
        self.forked_from = text_or_none(meta.get("forked_from_id"))
        spawner = _nested(meta, "source", "subagent", "thread_spawn", "parent_thread_id")
        self.parent_id = text_or_none(spawner) or text_or_none(meta.get("parent_thread_id")) or self.forked_from
        self.is_subagent = _nested(meta, "source", "subagent") is not None
        self._inheriting, self._copies_parent = bool(self.forked_from), not meta.get("history_base")

    def _snapshot(self, payload: Payload, time: str | None, number: int, data: bytes) -> None:
        info = payload.info
        if len(payload.rate_limits) > _NULL_BYTES:
            self._limits = payload.rate_limits
        if info is None:
            self._counter.restart()
            return
        if info is UNSET:
            if self._payload(number, data).keys() - {"type", "rate_limits"}:
                self._unknown_usage(number)
            return
        now, last = info.total_token_usage, info.last_token_usage
        if now.cached_input_tokens > now.input_tokens or (last and last.cached_input_tokens > last.input_tokens):
            self._unknown_usage(number)
            return
        self.history.observations += 1
        self._latest_info, self._context_from_record = info, False
        if self._records:
            self._snapshots_since_records += now.input_tokens > self._counter.value.input_tokens
            self._counter.value = now
        elif spent := self._counter.advance(now, last):
            if last is None and self.forked_from and not self._copies_parent and self.history.observations == 1:
                # The counter continues the parent's from a value that this log does not hold.
                self.lower_bound = True
                return
            self._fingerprints.append(mark := fingerprint(now))
            self._snapshot_rows += 1
            self.ledger.add(
                hash((time, mark)), (self._turn, self.model, self.day_of(time), "snapshot"), spent.figures()
            )

    def _record(self, payload: Payload, time: str | None, number: int) -> None:
        spent, key = payload.usage, payload.response_id
        if spent is None or key is None or spent.cached_input_tokens > spent.input_tokens:
            self._unknown_usage(number)
            return
        if payload.thread_id != self.id and payload.thread_id and self.id:
            self.holds_other_threads |= self.parent_id is None
            return
        self.response.observations += 1
        if (mark := hash(key)) in self._records:
            return
        turn, self.model = payload.turn_id or self._turn, payload.model or self.model
        if not self._records:
            self._first_record(spent, turn)
        self._records.add(mark)
        self.ledger.add(mark, (turn, self.model, self.day_of(time), "response"), spent.figures())
        self._latest_record, self._context_from_record = payload, True

    def _first_record(self, spent: CodexUsage, turn: str | None) -> None:
        if self._inheriting:
            self._forget_inherited()
            self._inheriting = False
        if self._snapshot_rows:
            # A record precedes its snapshot; if one did not, the request is still only one.
            previous = self.ledger.spend_of(self._snapshot_rows - 1)
            same_figures = (previous.input, previous.output) == (spent.input_tokens, spent.output_tokens)
            if same_figures and previous.turn in (turn, None):
                self._snapshot_rows -= 1
                self._fingerprints.pop()
                self.ledger.truncate(self._snapshot_rows)

    def finish(self) -> None:
        if self.id is None and not self.faults:
            self.fault("no-thread-id", "no session_meta names the thread; give the log from its first line")
        if self._inheriting and self._marked:
            self._forget_inherited()
        if self._records:
            self.responses = [it for it in self.ledger.spends() if it.origin == "response"]
            self.last_response = self.ledger.spend_of(len(self.ledger) - 1)
        self.has_usage = bool(self._records or self._latest_info)
        # An older client has continued the thread, and wrote no records.
        self.lower_bound |= self._snapshots_since_records > len(self._records)
        self._records.clear()
        self._counter.restart()
        self.rate_limits = rate_limits_in(self._limits)
        self._note_latest()

    def _note_latest(self) -> None:
        if info := self._latest_info:
            self.history.latest = latest = info.as_logged()
            self.window = info.model_context_window
            self.context_tokens = latest.last.total if latest.last else None
            self.context_estimated = latest.basis in ("context_estimate", "context_window_synthesis")
        if (record := self._latest_record) and record.usage:
            latest_response = LatestResponse(running_total_in(record.thread_token_usage), record.usage.as_logged())
            self.response.latest = latest_response
            if self._context_from_record:
                self.context_tokens, self.context_estimated = latest_response.last.total, False

    def settle_with(self, parents: list["CodexLog"]) -> None:
        """Leave out what the parent's logs show to be inherited, where this one cannot tell."""
        if self.needs_parent and not parents:
            message = f"a fork that does not mark its own work; also give the log of {self.forked_from}"
            self.fault("parent-needed", message)
            self.ledger.truncate(0)
            self.has_usage = False
        elif self.needs_parent or not self._copies_parent:
            inherited = set().union(*(parent._fingerprints for parent in parents))
            marks = self._fingerprints[len(self._fingerprints) - self._snapshot_rows :]
            self.ledger.keep([mark not in inherited for mark in marks] + [True] * (len(self.ledger) - len(marks)))
