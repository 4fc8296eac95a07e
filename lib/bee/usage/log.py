"""What is remembered of one log, and what the readers of both harnesses share."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta

from bee.stream.entries import decode, encode
from bee.stream.problems import BeeError
from bee.usage.ledger import Ledger, Spend
from bee.usage.records import Harness, History, RateLimit, Response
from bee.usage.tools import ToolCalls

Amount = Annotated[int, Meta(ge=0, le=10**15)]
_USAGE_FIELD = rb'(?:[uU]sage|_tokens|Tokens)"\s*:\s*[\d{]'


def text_or_none(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


class Log:
    """Takes a log's lines in blocks. A subclass knows one harness."""

    harness: ClassVar[Harness]
    decoder: ClassVar["msgspec.json.Decoder[Any]"]

    def __init__(self, path: str, with_tools: bool = False) -> None:
        self.path = path
        self.id: str | None = None
        self.parent_id: str | None = None
        self.agent_id: str | None = None
        self.is_subagent = False
        self.cwd: str | None = None
        self.started_at: str | None = None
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
        self.tools = ToolCalls(path) if with_tools else None
        self._next_line = 1

    @property
    def is_identified(self) -> bool:
        """Whether enough has been read to say whose log this is."""
        raise NotImplementedError

    def feed(self, lines: list[bytes]) -> None:
        self._take(enumerate(lines, self._next_line))
        self._next_line += len(lines)

    def finish(self) -> None:
        raise NotImplementedError

    def fault(self, code: str, message: str, line: int | None = None) -> None:
        """Only the first of each kind is kept."""
        if code not in self.faults:
            self.faults[code] = BeeError(code, message, self.path, line)

    def note(self, error: BeeError) -> None:
        self.faults.setdefault(error.issue.code, error)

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
                self._unknown(number, line)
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
        if re.search(_USAGE_FIELD, line):
            self._unknown_usage(number)
        else:
            self.unknown_records += 1

    def _unknown_usage(self, number: int | None) -> None:
        self.fault("unknown-usage", "usage of an unknown shape is not counted; a newer Bee may read it", number)
