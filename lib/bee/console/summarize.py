"""bee-log: findings from a file, a pipe or the stream of bee-exec."""

from collections.abc import Iterator, Sequence

from bee.console.period import Moment, Period
from bee.console.reading import Reading
from bee.console.records import EventLevel, LogSummary
from bee.files.spool import Spool
from bee.state.cuts import SavedCut, StreamSaver
from bee.state.replay import whole_text
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Entry, Item, TextChunk, revised
from bee.stream.problems import BeeError
from bee.stream.reading import StreamReader
from bee.stream.records import Text
from bee.stream.summary import Summary
from bee.text.excerpt import Excerpt
from bee.text.passages import as_records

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
) -> Iterator[Item]:
    """What came before in the stream, the findings, other text that matters, and a LogSummary.

    `readers` names files of patterns beside the user's own. With `save`, a log from a pipe is kept for bee-recall.
    Events below `level` are left out, and lines outside `since` and `until` are not read.
    """
    log = _Log(
        context,
        Reading(context, Excerpt(_TEXT_UNITS, sequential=False), readers),
        save and path in STDIN_NAMES,
        Period(since, until) if since or until else None,
    )
    try:
        with context.open(path) as source:
            for item in StreamReader(context, source, foreign_json=False):
                yield from log.take(item)
        log.read_records()
        yield from log.answer(level)
    finally:
        log.saver.discard()


class _Log:
    """All the text of a stream, as one log."""

    def __init__(self, context: Context, reading: Reading, save: bool, period: Period | None) -> None:
        self.saver = StreamSaver()
        if not save:
            self.saver.discard()
        self._context, self._reading, self._period = context, reading, period
        # Text records wait for their summary, which says whether a cut has left some out.
        self._records = Spool(Text)
        self._lines = 0
        self._has_failed = False

    def take(self, item: Entry | TextChunk) -> Iterator[Item]:
        if isinstance(item, TextChunk):
            self.read_records()
            self._read(item)
        elif isinstance(item.value, Text):
            self._records.append(item.value)
        elif isinstance(item.value, Summary):
            yield self._reach_through(item, item.value)
        else:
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

    def read_records(self) -> None:
        for record in self._records.drain():
            for repeats in _in_portions(record.repeats or 1, len(record.text) + 1, self._context.max_bytes):
                self._read(TextChunk(f"{record.text}\n".encode() * repeats, 1))
        self._records = Spool(Text)

    def _reach_through(self, entry: Entry, summary: Summary) -> Entry:
        receipt = summary.output
        self._has_failed |= summary.worst_exit_code() > 0
        if receipt is None or not (receipt.omitted_lines or (receipt.shortened_items and self._records.count)):
            self.read_records()
            return entry
        try:
            if receipt.recall is None:
                raise BeeError(
                    "cut-upstream", f"{summary.command} cut the text and did not save it; give it --budget none"
                )
            chunks = whole_text(receipt.recall)
        except BeeError as error:
            self._context.fail(error)
            self.read_records()
            return entry
        self._records, data = Spool(Text), b"\n"
        for chunk in chunks:
            self._read(TextChunk(data := chunk.data, 1))
        if not data.endswith(b"\n"):
            self._read(TextChunk(b"\n", 1))
        # The cut is undone, unless it left out records too.
        return entry if receipt.omitted_by_type.keys() - {"text"} else revised(entry, entry.fields() | {"output": None})

    def answer(self, level: EventLevel) -> Iterator[Item]:
        reading, context, account = self._reading, self._context, self._reading.account
        reading.finish()
        for fault in account.faults:
            context.fail(fault)
        if self._period and not self._period.has_seen_time:
            context.issue("no-times", "no line has a time that Bee knows; leave out --since and --until")
        yield from (record for _, record, _ in reading.findings(level))
        texts = as_records(reading.other_lines(self._has_failed), _TEXT_UNITS)
        yield from texts
        summary = LogSummary(counts=account.counts, tools=list(account.tools))
        context.close(summary, findings=account.failures > 0)
        if sum(text.end_line - text.line + 1 for text in texts if not text.shortened) < account.counts.lines:
            summary.log_recall = self.saver.save(
                SavedCut(exit_code=summary.exit_code, raw_parts=[(0, self.saver.size, 1)])
            )
        yield summary


def _in_portions(repeats: int, size: int, most_bytes: int) -> Iterator[int]:
    if repeats * size > most_bytes:
        raise BeeError("too-large", f"a repeated line stands for more than {most_bytes} bytes; raise --max-bytes")
    portion = max((1 << 18) // size, 1)
    return (min(portion, repeats - start) for start in range(0, repeats, portion))
