"""One log, read: its findings, and an excerpt of the lines that no reader took."""

from array import array
from bisect import bisect
from collections import deque
from collections.abc import Iterator, Sequence

from bee.console.account import Account, Evidence
from bee.console.events import GRAVE, Events
from bee.console.records import Event, EventLevel
from bee.console.registry import users_readers
from bee.console.scanner import Scanner
from bee.findings.pipeline import Rank
from bee.findings.records import FindingRecord
from bee.stream.context import Context
from bee.stream.entries import TextChunk
from bee.stream.problems import BeeError
from bee.text.excerpt import Excerpt, Known
from bee.text.line import Line
from bee.text.worth import ranked

# The readers speak for a log if they know this share of its lines, and it ends no later than this after the last.
_RECOGNISED_SHARE = 0.05
_ROUTINE_SHARE = 0.5
_TRAILING_LINES = 10
# What a command that succeeded prints of failures is a quotation, unless it makes up this share of the lines.
_UNQUOTED_SHARE = 0.3
_END_BYTES = 1 << 20


class Reading:
    """`context` gives the root, and takes the faults of the user's readers.

    With `most_work`, the middle of a log is not read once about so many findings, or as much work, have come.
    """

    def __init__(
        self, context: Context, excerpt: Excerpt, named_readers: Sequence[str] = (), most_work: int | None = None
    ) -> None:
        self.account, self.excerpt = Account(context.reported_path), excerpt
        self._scanner = Scanner(self.account, users_readers(context, named_readers))
        self._events = Events()
        self._most_work = most_work
        # Once that is spent, the newest text waits here, so that the end is read too.
        self._end: deque[tuple[int, TextChunk, bool]] | None = None
        self._end_bytes = 0
        self._has_skipped = False
        self._is_finished = self.is_service = False
        # Text waits here until the scanner has settled which of its lines are taken.
        self._waiting: deque[tuple[int, TextChunk, int, bool]] = deque()
        # From each of these lines on, the position among a stream's JSON lines; odd ones count up.
        self._starts, self._positions = array("q"), array("q")

    def add(self, position: int, chunk: TextChunk, is_text: bool = True) -> None:
        if self._end is not None:
            self._keep_for_the_end(self._end, position, chunk, is_text)
            return
        if not self._starts or self._position_of(chunk.first_line) != position:
            self._starts.append(chunk.first_line)
            self._positions.append(position)
        pages = self._scanner.pages
        self._waiting.append((position, chunk, self._scanner.feed(chunk), is_text))
        if self._scanner.pages != pages:
            self._pass_on(self._scanner.settled)
        if self._most_work and self.account.told + self._scanner.sieve.lines_tried // 3 > self._most_work:
            self._end = deque()

    def _keep_for_the_end(
        self, end: deque[tuple[int, TextChunk, bool]], position: int, chunk: TextChunk, is_text: bool
    ) -> None:
        end.append((position, chunk, is_text))
        self._end_bytes += len(chunk.data)
        while self._end_bytes - len(end[0][1].data) > _END_BYTES:
            if not self._has_skipped:
                self._has_skipped = True
                self._scanner.flush()
                self._pass_on(None)
            position, chunk, is_text = end.popleft()
            self._end_bytes -= len(chunk.data)
            if is_text:
                self.excerpt.add_chunk(position, chunk)

    def _position_of(self, number: int) -> int:
        at = max(bisect(self._starts, number) - 1, 0)
        return self._positions[at] + 2 * (number - self._starts[at]) * (self._positions[at] % 2)

    def finish(self) -> None:
        if not self._is_finished:
            end, self._is_finished, self._end, self._most_work = self._end, True, None, None
            for kept in end or ():
                self.add(*kept)
            self._scanner.finish()
            self._pass_on(None)
            self._count_events()
            if self._has_skipped:
                self.account.faults = [
                    BeeError("not-all-read", "only the start and the end were read; bee-log reads it all")
                ]

    def _count_events(self) -> None:
        """Where tests ran, their runner has the last word on what was logged."""
        account, events = self.account, self._events
        self.is_service = events.fill(account.counts.lines) and not account.has_verdict
        if not account.has_verdict:
            account.failures += events.lines_at(*GRAVE)
            account.counts.errors += events.lines_at(*GRAVE)
            account.counts.causes += events.causes()
        if self.is_service:
            account.counts.warnings += events.lines_at("warning")
            account.tools["service log"] = None

    def _event_findings(self, least: EventLevel) -> Iterator[tuple[Rank, Event, bool]]:
        """Of a log that is not a service's, only the errors."""
        if not self.account.has_verdict:
            events = self._events.records(least if self.is_service or least == "fatal" else "error")
            yield from ((Rank.ASIDE, event, True) for event in events)

    def _pass_on(self, settled: int | None) -> None:
        account, claimed = self.account, self._scanner.claimed
        since = account.open_since()
        runs = [*account.run_spans, *([range(since, 1 << 62)] if since else [])]
        known, end, passed = Known(set(claimed), runs, self._scanner.pages_read), 0, []
        self._scanner.pages_read = []
        while self._waiting and (settled is None or self._waiting[0][2] <= settled):
            position, chunk, end, is_text = self._waiting.popleft()
            passed.append(chunk)
            if is_text:
                self.excerpt.add_chunk(position, chunk, known)
        for chunk in _joined(passed) if self._scanner.sieve.has_service_lines else ():
            self._events.add(known.page_of(chunk), known, account.above_traces)
        account.above_traces = {number for number in account.above_traces if number >= end}
        # A reader may still look a little way back.
        claimed -= {number for number in claimed if number < end - 100}
        account.recognised_lines += sum(len(span) for span in account.run_spans if span.stop <= end)
        account.run_spans = [span for span in account.run_spans if span.stop > end]

    def is_explained(self, *, succeeded: bool | None) -> bool:
        """Whether the findings and totals say all that the log does, so that its other lines need no room.

        `succeeded` tells of the command that printed the log, and is None if nobody knows.
        """
        account, lines = self.account, self.account.counts.lines
        if (
            account.faults
            or account.has_unexplained
            or self.excerpt.steps.failed()
            or (succeeded is False and not account.failures)
            or self.only_quotes(succeeded)
            # The runner was asked for something else, such as a list of the tests.
            or (account.counts.passed == 0 and not account.failures)
        ):
            return False
        is_routine = account.routine_lines >= _ROUTINE_SHARE * lines
        is_known = account.has_known_tool and account.recognised_lines >= _RECOGNISED_SHARE * lines
        ends_soon = lines - account.last_recognised <= _TRAILING_LINES
        return self.is_service or ((account.has_verdict or is_known or is_routine) and ends_soon)

    def only_quotes(self, succeeded: bool | None) -> bool:
        """Whether this is a file, a search or a history that has some tool's failures in it."""
        account = self.account
        is_little = account.recognised_lines + account.routine_lines < _UNQUOTED_SHARE * account.counts.lines
        return bool(succeeded and account.failures and is_little and not self.is_service)

    def is_uneventful(self) -> bool:
        """Whether these are lines with times, such as measurements, of which none warns or fails."""
        return self.is_service and not (self.account.told or self._events.has_news())

    def findings(self, least: EventLevel = "debug") -> Iterator[tuple[Rank, FindingRecord | Event, bool]]:
        """Each with its rank, and whether it leads its cause. Beside a failure, a warning is minor. Once."""
        least_minor = Rank.WARNING if self.account.failures else Rank.NOISE
        events = self._event_findings(least)
        for rank, record in self.account.findings.ranked():
            leads = not record.minor
            record.minor |= rank >= least_minor
            yield from events if record.minor else ()
            yield rank, record, leads
        yield from events

    def other_lines(self, succeeded: bool | None) -> list[Line]:
        """The lines that no reader took and that may matter, the most wanted first."""
        return self._ranked(self.account.unexplained_lines, [], succeeded)

    def last_line_of_service(self) -> list[Line]:
        """It tells how things stand now, which an event's example does not."""
        return [line for line in self.excerpt.tail()[:1] if self.is_service and self._events.covers(line.text)]

    def telling_lines(self, records: Sequence[object], succeeded: bool | None) -> list[Line]:
        """The totals, the lines that tell these findings, those that no reader took, and the rest of the findings'."""
        account = self.account
        evidence = self._evidence(records)
        telling = [line for lines, _ in evidence for line in lines]
        rest = [line for _, lines in evidence for line in lines] if account.failures else []
        return self._ranked([*account.totals_lines[-3:], *telling, *account.unexplained_lines], rest, succeeded)

    def lines_in_place(self, records: Sequence[object], succeeded: bool | None) -> list[Line]:
        """All lines by their worth, to which it adds that a reader knows one to tell a failure."""
        told = [line for lines, _ in self._evidence(records) for line in lines] if self.account.failures else []
        spans = [range(first, last + 1) for first, last in self.account.evidence] if told else [range(1 << 62)]

        def is_routine(line: Line) -> bool:
            """What a runner shows indented under a test that did not fail."""
            is_logged = line.taken and line.in_run and line.words()[:1].isspace()
            return is_logged and all(line.number not in span for span in spans)

        return ranked(self.excerpt, told=self._lines(told), is_said=is_routine, succeeded=succeeded)

    def _evidence(self, records: Sequence[object]) -> list[tuple[Evidence, Evidence]]:
        evidence = []
        for record in records:
            span = getattr(record, "log_lines", None) or (0, 0)
            if not isinstance(record, Event):
                evidence.append(self.account.evidence.get(span, ([], [])))
            elif record.example and not record.shortened:
                evidence.append(([(span[0], record.example)], []))
        return evidence

    def _lines(self, evidence: Evidence) -> list[Line]:
        return [self.excerpt.line_at(self._position_of(number), number, text) for number, text in evidence]

    def _ranked(self, first: Evidence, last: Evidence, succeeded: bool | None) -> list[Line]:
        lines, brief = (self._lines(first), self._lines(last)), self.is_explained(succeeded=succeeded)
        return ranked(self.excerpt, *lines, brief=brief, is_said=self._is_said, succeeded=succeeded)

    def _is_said(self, line: Line) -> bool:
        return line.taken or (self.is_service and self._events.covers(line.text))


def _joined(chunks: list[TextChunk]) -> Iterator[TextChunk]:
    """JSON lines come one by one."""
    parts: list[bytes] = []
    first = following = 0
    for chunk in chunks:
        if parts and chunk.first_line != following:
            yield TextChunk(b"".join(parts), first)
            parts = []
        first = first if parts else chunk.first_line
        parts.append(chunk.data)
        following = chunk.first_line + chunk.line_count() - (not chunk.data.endswith(b"\n"))
    if parts:
        yield TextChunk(b"".join(parts), first)
