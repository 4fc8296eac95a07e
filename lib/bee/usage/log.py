"""What is remembered of one thread's log, and what the readers of JSON lines share."""

import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta, Struct

from bee.files.tree import is_inside
from bee.stream.entries import decode, encode
from bee.stream.problems import BeeError
from bee.usage.contents import Contents, Execution, Outcome
from bee.usage.ledger import Ledger, Spend, tokens_of
from bee.usage.period import Period, day_of
from bee.usage.records import Harness, History, LatestResponse, RateLimit, Response
from bee.usage.unknown import spent_figures

Amount = Annotated[int, Meta(ge=0, le=10**15)]
_TIMESTAMP = rb'"timestamp": ?"([^"]+)"'


def text_or_none(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


class Interest(Struct, frozen=True):
    """What is wanted of the logs besides their usage."""

    period: Period | None = None
    contents: bool = False
    # Takes the harness, a command's execution, and the size of what the model got.
    replay: Callable[[str, Execution, int], Outcome] | None = None
    # The ids of the threads to read, where a file holds many. None is all of them.
    threads: frozenset[str | None] | None = None


class AgentLog:
    """A subclass knows one harness."""

    harness: ClassVar[Harness]
    # Whether a request keeps its mark when it is copied into another thread's log.
    has_shared_marks: ClassVar[bool] = False
    # Past thirty attributes in its dictionary, CPython finds each of an object's more slowly.
    __slots__ = ("__dict__", "contents", "day_of", "ended_at", "period")

    def __init__(self, path: str, interest: Interest) -> None:
        self.path = path
        self.id: str | None = None
        self.parent_id: str | None = None
        self.agent_id: str | None = None
        self.is_subagent = False
        self.cwd: str | None = None
        self.started_at: str | None = None
        self.ended_at: str | None = None
        self.model: str | None = None
        # The thread's own requests. Those that another log holds too are later taken out.
        self.ledger = Ledger()
        self.responses: list[Spend] = []
        self.last_response: Spend | None = None
        self.history, self.response = History(), Response()
        self.context_tokens: int | None = None
        self.context_estimated = False
        self.window: int | None = None
        self.rate_limits: dict[str, RateLimit] = {}
        self.compactions = 0
        self.has_usage = False
        self.lower_bound = False
        self.holds_other_threads = False
        self.unknown_records = 0
        self.damaged_lines = 0
        self.faults: dict[str, BeeError] = {}
        self.period = interest.period
        self.day_of = interest.period.day_of if interest.period else day_of
        replay = partial(interest.replay, self.harness) if interest.replay else None
        self.contents = Contents(path, interest.period, replay) if interest.contents else None

    def worked_in(self, root: str) -> bool:
        cwd = self.cwd or ""
        return os.path.isabs(cwd) and "\0" not in cwd and is_inside(root, os.path.realpath(cwd))

    def fault(self, code: str, message: str, line: int | None = None) -> None:
        """Only the first of each kind is kept."""
        if code not in self.faults:
            self.faults[code] = BeeError(code, message, self.path, line)

    def note(self, error: BeeError) -> None:
        self.faults.setdefault(error.issue.code, error)

    def _unknown_record(self, fields: object, number: int | None) -> None:
        if spent_figures(fields):
            self._unknown_usage(number)
        else:
            self.unknown_records += 1

    def _unknown_usage(self, number: int | None) -> None:
        self.fault("unknown-usage", "usage of an unknown shape is not counted; a newer Bee may read it", number)

    def _sum_responses(self, last_row: int | None, row_in_context: int | None) -> None:
        """For a harness that logs the usage of each response, and no counter."""
        self.responses = self.ledger.spends()
        self.has_usage = bool(self.responses)
        if last_row is not None:
            self.last_response = self.ledger.spend_of(last_row)
            self.response.latest = LatestResponse(None, tokens_of([self.last_response]))
        if row_in_context is not None:
            self.context_tokens = tokens_of([self.ledger.spend_of(row_in_context)]).total
            self.context_estimated = False


class LineLog(AgentLog):
    """Takes a log's lines in blocks."""

    decoder: ClassVar["msgspec.json.Decoder[Any]"]
    __slots__ = ("_next_line",)

    def __init__(self, path: str, interest: Interest) -> None:
        super().__init__(path, interest)
        self._next_line = 1

    @property
    def is_identified(self) -> bool:
        """Whether enough has been read to say whose log this is."""
        raise NotImplementedError

    def feed(self, lines: list[bytes]) -> None:
        self._take(enumerate(lines, self._next_line))
        self._next_line += len(lines)
        if self.period:
            stamps = (found[1] for line in reversed(lines) if (found := re.search(_TIMESTAMP, line)))
            self.ended_at = next(stamps, b"").decode(errors="replace") or self.ended_at

    def finish(self) -> None:
        raise NotImplementedError

    def _take(self, lines: Iterable[tuple[int, bytes]]) -> None:
        raise NotImplementedError

    def _is_usage_record(self, fields: dict[str, Any]) -> bool:
        raise NotImplementedError

    def _fields(self, number: int, line: bytes) -> dict[str, Any]:
        """All of a line whose shape has been checked."""
        try:
            return dict(decode(line))
        except (ValueError, RecursionError):
            self._damaged(number, line)
            return {}

    def _salvage(self, number: int, line: bytes) -> None:
        """A second look at a line that does not have the expected shape."""
        if line.isspace():
            return
        try:
            fields = decode(line)
            mended = encode(fields)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            self._damaged(number, line)
            return
        try:
            self.decoder.decode(mended)
        except msgspec.ValidationError:
            if self._is_usage_record(fields):
                self._unknown_usage(number)
            else:
                self._unknown_record(fields, number)
        else:
            self._take([(number, mended)])

    def _damaged(self, number: int, line: bytes) -> None:
        self.damaged_lines += 1
        if b"}\r{" in line:
            self.fault("damaged-line", "its lines end in a lone CR; convert them with `tr '\\r' '\\n'`", number)
        elif line.endswith(b"\n"):
            self.fault("damaged-line", "not a JSON object; the figures leave out every such line", number)
        else:
            self.fault("torn-line", "the last line is cut off; run again once the agent has written it", number)

    def _unknown(self, number: int, line: bytes) -> None:
        may_hold_usage = b"oken" in line or b"sage" in line
        self._unknown_record(self._fields(number, line) if may_hold_usage else None, number)
