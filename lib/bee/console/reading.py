"""One log, read: its findings, and an excerpt of the lines that no reader took."""

from array import array
from bisect import bisect
from collections import deque
from collections.abc import Iterator, Sequence

from bee.console.account import Account, Evidence
from bee.console.registry import users_readers
from bee.console.scanner import Scanner
from bee.findings.pipeline import Rank
from bee.findings.records import FindingRecord
from bee.stream.context import Context
from bee.stream.entries import TextChunk
from bee.stream.problems import BeeError
from bee.text.excerpt import Excerpt, Known, Line

# The readers speak for a log if they know this share of its lines, and it ends no later than this after the last.
_RECOGNISED_SHARE = 0.05
_ROUTINE_SHARE = 0.5
_TRAILING_LINES, _TRAILING_SHARE = 30, 0.25


class Reading:
    """`context` gives the root, and takes the faults of the user's readers."""

    def __init__(
        self, context: Context, excerpt: Excerpt, named_readers: Sequence[str] = (), most_findings: int | None = None
    ) -> None:
        self.account, self.excerpt = Account(context.reported_path), excerpt
        self._scanner = Scanner(self.account, users_readers(context, named_readers))
        self._most_findings = most_findings
        self._is_finished = False
        # Text waits here until the scanner has settled which of its lines are taken.
        self._waiting: deque[tuple[int, TextChunk, int, bool]] = deque()
        # From each of these lines on, the position among a stream's JSON lines; odd ones count up.
        self._starts, self._positions = array("q"), array("q")

    def add(self, position: int, chunk: TextChunk, is_text: bool = True) -> None:
        if self._is_finished:
            if is_text:
                self.excerpt.add_chunk(position, chunk)
            return
        if not self._starts or self._position_of(chunk.first_line) != position:
            self._starts.append(chunk.first_line)
            self._positions.append(position)
        settled = self._scanner.settled
        self._waiting.append((position, chunk, self._scanner.feed(chunk), is_text))
        if self._scanner.settled != settled:
            self._pass_on(self._scanner.settled)
        if self._most_findings and self.account.told > self._most_findings:
            self.finish()
            self.account.faults = [BeeError("many-findings", "only the start was read; bee-log reads it all")]

    def _position_of(self, number: int) -> int:
        at = max(bisect(self._starts, number) - 1, 0)
        return self._positions[at] + 2 * (number - self._starts[at]) * (self._positions[at] % 2)

    def finish(self) -> None:
        if not self._is_finished:
            self._is_finished = True
            self._scanner.finish()
            self._pass_on(None)

    def _pass_on(self, settled: int | None) -> None:
        account, claimed = self.account, self._scanner.claimed
        since = account.open_since()
        runs = [*account.run_spans, *([range(since, 1 << 62)] if since else [])]
        known, end = Known(set(claimed), runs), 0
        while self._waiting and (settled is None or self._waiting[0][2] <= settled):
            position, chunk, end, is_text = self._waiting.popleft()
            if is_text:
                self.excerpt.add_chunk(position, chunk, known)
        # A reader may still look a little way back.
        claimed -= {number for number in claimed if number < end - 100}
        account.recognised_lines += sum(len(span) for span in account.run_spans if span.stop <= end)
        account.run_spans = [span for span in account.run_spans if span.stop > end]

    def is_explained(self, upstream_failed: bool) -> bool:
        """Whether the findings and totals say all that the log does, so that its other lines need no room."""
        account, lines = self.account, self.account.counts.lines
        if account.faults or account.has_unexplained or (upstream_failed and not account.failures):
            return False
        if account.routine_lines >= _ROUTINE_SHARE * lines:
            return True
        is_known = account.has_known_tool and account.recognised_lines >= _RECOGNISED_SHARE * lines
        ends_soon = lines - account.last_recognised <= max(_TRAILING_LINES, _TRAILING_SHARE * lines)
        return (account.has_verdict or is_known) and ends_soon

    def findings(self) -> Iterator[tuple[Rank, FindingRecord, bool]]:
        """Each with its rank, and whether it leads its cause. Beside a failure, a warning is minor. Once."""
        least_minor = Rank.WARNING if self.account.failures else Rank.NOISE
        for rank, record in self.account.findings.ranked():
            leads = not record.minor
            record.minor |= rank >= least_minor
            yield rank, record, leads

    def other_lines(self, upstream_failed: bool) -> list[Line]:
        """The lines that no reader took and that may matter, the most wanted first."""
        return self._ranked(self.account.unexplained_lines, [], upstream_failed)

    def telling_lines(self, records: Sequence[object], upstream_failed: bool) -> list[Line]:
        """The totals, the lines that tell these findings, those that no reader took, and the rest of the findings'."""
        account = self.account
        spans = [getattr(record, "log_lines", None) for record in records]
        evidence = [account.evidence[span] for span in spans if span in account.evidence]
        telling = [line for lines, _ in evidence for line in lines]
        rest = [line for _, lines in evidence for line in lines] if account.failures else []
        return self._ranked([*account.totals_lines[-3:], *telling, *account.unexplained_lines], rest, upstream_failed)

    def _ranked(self, first: Evidence, last: Evidence, upstream_failed: bool) -> list[Line]:
        before, after = (
            [self.excerpt.line_at(self._position_of(number), number, text) for number, text in lines]
            for lines in (first, last)
        )
        return self.excerpt.ranked(before, after, brief=self.is_explained(upstream_failed), untaken=True)
