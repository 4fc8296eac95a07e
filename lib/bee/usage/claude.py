"""Counting a Claude Code transcript."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

import msgspec
from msgspec import Struct

from bee.usage.claude_contents import note_line
from bee.usage.ledger import UNKNOWN, Label, tokens_of
from bee.usage.log import Amount, Interest, LineLog, text_or_none
from bee.usage.unknown import spent_figures

# Types that hold no usage, or only a copy of a sub-agent's.
_PLAIN_TYPES = frozenset(
    """system summary progress file-history-snapshot queue-operation permission-mode last-prompt custom-title
    ai-title agent-name tag pr-link api-request-blob api-request-route api-request-shape atis-latch
    call-started mode tools-used""".split()  # noqa: SIM905
)


class _OutputDetails(Struct, gc=False):
    thinking_tokens: Amount | None = None


class _Figures(Struct, gc=False):
    input_tokens: Amount
    output_tokens: Amount | None = None
    cache_creation_input_tokens: Amount | None = None
    cache_read_input_tokens: Amount | None = None
    output_tokens_details: _OutputDetails | None = None


class _Iteration(_Figures, gc=False):
    type: str | None = None
    model: str | None = None


class _MessageUsage(_Figures, gc=False):
    iterations: list[_Iteration] | None = None


class _ClaudeMessage(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    usage: _MessageUsage | None = None


class _Line(Struct, gc=False, rename="camel"):
    type: str | None = None
    subtype: str | None = None
    timestamp: str | None = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    message: _ClaudeMessage | None = None


class _ModelTotal(Struct, rename="camel"):
    input_tokens: Amount
    output_tokens: Amount
    cache_read_input_tokens: Amount = 0
    cache_creation_input_tokens: Amount = 0


class _CostState(Struct, rename="camel"):
    """The client's own running total, over sub-agents too. A fork continues it, with the same `start_time`."""

    model_usage: dict[str, _ModelTotal]
    start_time: int | None = None

    @property
    def total(self) -> int:
        return sum(sum(msgspec.structs.astuple(spent)) for spent in self.model_usage.values())


class ClaudeLog(LineLog):
    """A response spans lines with one message id, and counts once."""

    harness = "claude"
    has_shared_marks = True
    decoder = msgspec.json.Decoder(_Line)
    __slots__ = (
        "_asked_models", "_compaction_calls", "_cost_state", "_identified", "_in_context", "_last_row", "_previous",
        "_rows", "_turn", "_turns",
    )  # fmt: skip

    def __init__(self, path: str, interest: Interest) -> None:
        super().__init__(path, interest)
        self._cost_state: _CostState | None = None
        self._asked_models: dict[str | None, str | None] = {}
        self._compaction_calls = 0
        self._rows: dict[int, int] = {}
        self._previous: tuple[_ClaudeMessage, bool | None] | None = None
        self._last_row: int | None = None
        self._turn: str | None = None
        self._turns = 0
        self._identified = False
        self._in_context: int | None = None

    @property
    def is_identified(self) -> bool:
        return self._identified

    def _take(self, lines: Iterable[tuple[int, bytes]]) -> None:
        decode_line, contents = self.decoder.decode, self.contents
        for number, data in lines:
            try:
                line = decode_line(data)
            except (ValueError, RecursionError):
                self._salvage(number, data)
                continue
            if not self._identified:
                self._identify(line, self._fields(number, data))
            if line.type == "assistant":
                self._assistant(line, number, data)
            elif line.type == "user":
                if b'"tool_result"' not in data:
                    self._prompt(line)
            elif line.subtype == "compact_boundary":
                self._compaction(self._fields(number, data).get("compactMetadata"))
            elif line.type in ("attachment", "api-request"):
                if b'"model_call"' in data or b'okens"' in data:
                    self._aside(line, number, self._fields(number, data))
            elif line.type == "cost-state":
                self._running_total(self._fields(number, data))
            elif line.type not in _PLAIN_TYPES:
                self._unknown(number, data)
            if contents and line.type in ("user", "assistant", "attachment", "api-request-shape"):
                contents.move_to(line.timestamp, number)
                note_line(contents, self._fields(number, data))

    def _is_usage_record(self, fields: dict[str, Any]) -> bool:
        return fields.get("type") == "assistant"

    def _identify(self, line: _Line, fields: dict[str, Any]) -> None:
        self.id = self.id or text_or_none(fields.get("sessionId"))
        self.cwd = self.cwd or text_or_none(fields.get("cwd"))
        self.started_at = self.started_at or line.timestamp
        if line.type in ("user", "assistant") or line.is_sidechain:
            self._identified, self.is_subagent = True, bool(line.is_sidechain)
            self.id = text_or_none(fields.get("sessionId")) or self.id
            self.agent_id = text_or_none(fields.get("agentId"))

    def _prompt(self, line: _Line) -> None:
        if bool(line.is_sidechain) == self.is_subagent and not (line.is_meta or line.is_compact_summary):
            self._turns += 1
            self._turn = str(self._turns)

    def _compaction(self, metadata: object) -> None:
        self.compactions += 1
        left = metadata.get("postTokens") if isinstance(metadata, dict) else None
        self._in_context, self.context_estimated = None, True
        self.context_tokens = left if type(left) is int and left >= 0 else None

    def _running_total(self, fields: dict[str, Any]) -> None:
        try:
            self._cost_state = msgspec.convert(fields, _CostState)
        except msgspec.ValidationError:
            # It repeats what other lines hold, so only the check is lost.
            self.unknown_records += 1

    def _aside(self, line: _Line, number: int, fields: dict[str, Any]) -> None:
        """A `model_call` is a request outside the conversation, such as for a compaction's summary."""
        call = fields.get("attachment")
        if not (isinstance(call, dict) and call.get("type") == "model_call"):
            # Notices of finished tasks repeat a total, so it takes both directions to be a request.
            if {"input", "output"} <= set().union(*spent_figures(fields)):
                self._unknown_usage(number)
            return
        purpose, sent, came = text_or_none(call.get("source")), call.get("sent"), call.get("came")
        if isinstance(sent, dict):
            self._asked_models[purpose] = text_or_none(sent.get("model"))
        if not spent_figures(call | {"sent": None}):
            return
        came = came if isinstance(came, dict) else {}
        try:
            spent = msgspec.convert(came.get("usage"), _MessageUsage)
        except msgspec.ValidationError:
            self._unknown_usage(number)
            return
        key = text_or_none(came.get("requestId")) or text_or_none(fields.get("uuid")) or (self.path, number)
        model = text_or_none(came.get("model")) or self._asked_models.get(purpose)
        self._compaction_calls += purpose == "compact"
        self.response.observations += 1
        self.model = self.model or model
        self._last_row = self._keep(hash(key), (None, model, self.day_of(line.timestamp), "sidechain"), spent)

    def _assistant(self, line: _Line, number: int, data: bytes) -> None:
        message = line.message
        if message is None or message.usage is None:
            self.lower_bound = True
            if spent_figures(_without_content(self._fields(number, data))):
                self._unknown_usage(number)
            return
        if message.model == "<synthetic>":
            # The client's own notices pose as responses.
            return
        self.response.observations += 1
        # A response's lines follow each other, and most repeat its usage.
        if message.id and self._previous == (message, line.is_sidechain):
            return
        self._previous = message, line.is_sidechain
        key, day = message.id or self._stand_in_key(number, data), self.day_of(line.timestamp)
        label: Label = self._turn, message.model, day, "sidechain" if line.is_sidechain else "response"
        self._last_row = self._keep(hash(key), label, message.usage)
        if bool(line.is_sidechain) == self.is_subagent:
            self._in_context, self.model = self._last_row, message.model or self.model
        for index, step in enumerate(message.usage.iterations or ()):
            if step.type == "advisor_message":
                self._keep(hash((key, index)), (self._turn, step.model, day, "advisor"), step)

    def _stand_in_key(self, number: int, data: bytes) -> object:
        fields = self._fields(number, data)
        return text_or_none(fields.get("requestId")) or text_or_none(fields.get("uuid")) or (self.path, number)

    def _keep(self, key: int, label: Label, spent: _Figures) -> int:
        cached, written = spent.cache_read_input_tokens or 0, spent.cache_creation_input_tokens or 0
        output = UNKNOWN if spent.output_tokens is None else spent.output_tokens
        thinking = spent.output_tokens_details.thinking_tokens if spent.output_tokens_details else None
        reasoning = UNKNOWN if thinking is None else thinking
        figures = spent.input_tokens + cached + written, cached, written, output, reasoning
        row = self._rows.get(key)
        if row is None:
            row = self._rows[key] = len(self._rows)
            self.ledger.add(key, label, figures)
        elif (label[3] != "sidechain", output, reasoning) > self.ledger.standing(row):
            self.ledger.replace(row, label, figures)
        return row

    def finish(self) -> None:
        self._rows.clear()
        self._sum_responses(self._last_row, self._in_context)
        if any(spend.output is None for spend in self.responses):
            self.fault("unknown-usage", "a response lacks output_tokens, so only its input is counted")

    @staticmethod
    def reconcile(logs: Sequence["ClaudeLog"]) -> list[tuple["ClaudeLog", int]]:
        """Mark the sessions whose logs lack requests. Gives each whose own total is higher, and by how much."""
        starts = {log.id: log._cost_state.start_time for log in logs if log._cost_state}
        families: dict[object, list[ClaudeLog]] = {}
        for log in logs:
            families.setdefault(starts.get(log.id) or log.id or log, []).append(log)
        short = []
        for family in families.values():
            calls = sum(log._compaction_calls for log in family)
            # A fork repeats its parent's compactions, and a sub-agent has its own.
            main = max((log.compactions for log in family if not log.is_subagent), default=0)
            if calls < main + sum(log.compactions for log in family if log.is_subagent):
                for log in family:
                    log.lower_bound |= bool(log.compactions)
            total, holder = max(
                ((it._cost_state.total if it._cost_state else 0, it) for it in family), key=itemgetter(0)
            )
            missing = total - tokens_of([spend for log in family for spend in log.ledger.spends()]).total
            if missing > 0:
                holder.lower_bound = True
                short.append((holder, missing))
        return short


def _without_content(fields: dict[str, Any]) -> dict[str, Any]:
    """A tool's arguments may say anything."""
    message = fields.get("message")
    return fields | {"message": message | {"content": None}} if isinstance(message, dict) else fields
