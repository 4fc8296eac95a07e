"""bee-log: findings from a file, a pipe or the stream of bee-exec."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import UNSET

from bee.console.period import Moment, TimeWindow
from bee.console.reading import Reading
from bee.console.records import EventLevel, LogSummary
from bee.state.cuts import SavedCut, StreamSaver
from bee.state.uncut import uncut
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Entry, Item, TextChunk
from bee.stream.reading import StreamReader
from bee.stream.summary import Summary
from bee.text.excerpt import Excerpt
from bee.text.passages import as_records

if TYPE_CHECKING:
    from bee.findings.changed_lines import ChangedLines

# About how much of the text that no reader took is printed.
_TEXT_UNITS = 3000
_LARGEST_GAP = 1000


def summarize_log(
    context: Context,
    path: str = "-",
    *,
    readers: Sequence[str] = (),
    save: bool = True,
    level: EventLevel = "debug",
    since: Moment | None = None,
    until: Moment | None = None,
    diff: str | None = None,
) -> Iterator[Item]:
    """What came before in the stream, the findings, other text that matters, and a LogSummary.

    `readers` names files of patterns beside the user's own. With `save`, a log from a pipe is kept for bee-recall.
    Events below `level` are left out, and lines outside `since` and `until` are not read. With `diff`, only the
    diagnostics on its changed lines are findings.
    """
    log = ConsoleLog(
        context, save and path in STDIN_NAMES, readers, TimeWindow(since, until) if since or until else None
    )
    try:
        if diff is not None:
            from bee.findings.changed_lines import ChangedLines

            log.keep_only(ChangedLines(context, diff, [path]))
        with context.open(path) as source:
            for item in uncut(context, StreamReader(context, source, foreign_json=False)):
                yield from log.take(item)
        yield from log.answer(level)
    finally:
        log.saver.discard()


class ConsoleLog:
    """All the text of a stream, as one log."""

    def __init__(
        self, context: Context, save: bool, readers: Sequence[str] = (), period: TimeWindow | None = None
    ) -> None:
        self.saver = StreamSaver()
        if not save:
            self.saver.discard()
        self._context, self._period = context, period
        self._reading = Reading(context, Excerpt(_TEXT_UNITS, sequential=False), readers)
        self._lines = 0
        self._succeeded: bool | None = None
        self._changed: ChangedLines | None = None

    def keep_only(self, changed: "ChangedLines") -> None:
        self._changed, self._reading.account.keeps = changed, changed.keeps

    def take(self, item: Entry | TextChunk) -> Iterator[Item]:
        if isinstance(item, TextChunk):
            self._read(item)
            return
        if isinstance(item.value, Summary):
            self._succeeded = self._succeeded is not False and item.value.has_succeeded()
        yield item

    def _read(self, chunk: TextChunk) -> None:
        """Lines keep their numbers, unless an earlier text has used them."""
        data = b"\n" * min(chunk.first_line - self._lines - 1, _LARGEST_GAP) + chunk.data
        if not self._lines and b"\n" not in data.removesuffix(b"\n"):
            # A log whose only line ends are carriage returns.
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self.saver.write(data)
        data = self._period.select(data) if self._period else data
        chunk = TextChunk(data, self._lines + 1, chunk.counted_lines if data is chunk.data else None)
        self._reading.add(0, chunk)
        self._lines += chunk.line_count() - (not data.endswith(b"\n"))

    def answer(self, level: EventLevel) -> Iterator[Item]:
        reading, context, account = self._reading, self._context, self._reading.account
        reading.finish()
        if self._changed:
            account.counts.outside_diff = self._changed.left_out
            self._changed.warn_of_errors()
        for fault in account.faults:
            context.fail(fault)
        if self._period and not self._period.has_seen_time:
            context.issue("no-times", "no line has a time that Bee knows; leave out --since and --until")
        yield from (record for _, record, _ in reading.findings(level))
        texts = as_records(reading.other_lines(self._succeeded), _TEXT_UNITS)
        yield from texts
        summary = LogSummary(
            counts=account.counts, tools=list(account.tools), stopped_early=account.stopped_early or UNSET
        )
        context.close(summary, findings=account.failures > 0)
        if sum(text.end_line - text.line + 1 for text in texts if not text.shortened) < account.counts.lines:
            summary.log_recall = self.saver.save(
                SavedCut(exit_code=summary.exit_code, raw_parts=[(0, self.saver.size, 1)])
            )
        yield summary
