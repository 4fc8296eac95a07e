"""read_file: exact lines, a page at a time."""

import os
import re
from collections.abc import Iterator, Sequence

from bee.stream.context import Context, open_regular
from bee.stream.entries import Item, entry_of
from bee.stream.forms import Room
from bee.stream.inputs import Input
from bee.stream.problems import BudgetTooSmall, Issue, UsageError
from bee.stream.records import USEFUL_START, Source
from bee.stream.summary import Receipt
from bee.stream.units import clip, counted
from bee.workspace.paths import SNIFFED, binary_file, locate
from bee.workspace.records import Place, ReadCounts, ReadSummary

_RECORD_CHARACTERS = 1 << 18
_TO_THE_END = 2**62
# A place as Bee prints it, or as a compiler does, with a column.
PLACE = r"(?s)(.+?):(\d{1,18})(?:(-)(\d{0,18})|:\d+)?:?"
_UNBOUNDED = Room()

# A path, and its first and last line unless all are meant.
FilePart = tuple[str, tuple[int, int] | None]


def parts_named(context: Context, places: Sequence[str], lines: tuple[int, int] | None) -> list[FilePart]:
    """Each place is a path, or a path with its own lines."""
    return list(dict.fromkeys(_path_and_lines(context, place, lines) for place in places))


def read_files(context: Context, parts: Sequence[FilePart], *, confine: bool = False) -> Iterator[Item]:
    sizes: dict[str, ReadCounts] = {}
    for path, own_lines in parts:
        with context.tolerating_faults():
            yield from _lines_of(context, path, own_lines, 1, confine, _UNBOUNDED, read := ReadSummary())
            if read.counts.lines is not None:
                sizes[context.inputs[-1].path] = read.counts
    context.inputs = list({it.path: it for it in context.inputs}.values())
    totals = ReadCounts(
        sum(it.lines or 0 for it in sizes.values()), sum(it.bytes or 0 for it in sizes.values()), len(sizes)
    )
    yield from context.finish(ReadSummary(counts=totals))


def _path_and_lines(context: Context, place: str, lines: tuple[int, int] | None) -> FilePart:
    found = re.fullmatch(PLACE, place)
    if found is None or os.path.lexists(locate(context, place)):
        return place, lines
    first = int(found[2])
    last = int(found[4] or _TO_THE_END) if found[3] else first
    if lines:
        raise UsageError(f"{place} names its lines, so leave out the range")
    if not 1 <= first <= last:
        raise UsageError(f"{place}: expected lines such as 10-20, 10- or 10, counted from 1")
    return found[1], (first, last)


def read_file(
    context: Context,
    path: str,
    *,
    lines: tuple[int, int] | None = None,
    column: int = 1,
    confine: bool = False,
    room: Room = _UNBOUNDED,
) -> Iterator[Item]:
    """The `lines` of a file, the first of them from `column` on.

    Each record is a page that fills the `room`. The summary's `next` is where the first starts that it does not take.
    """
    summary = ReadSummary()
    yield from _lines_of(context, path, lines, column, confine, room, summary)
    yield context.close(summary)


def _lines_of(
    context: Context,
    path: str,
    lines: tuple[int, int] | None,
    column: int,
    confine: bool,
    room: Room,
    summary: ReadSummary,
) -> Iterator[Source]:
    absolute = locate(context, path, confine)
    first, last = lines or (1, _TO_THE_END)
    with open_regular(context, absolute) as file:
        source = Input(file, context.display_path(absolute), context.encoding, context.max_bytes, absolute)
        start = source.peek_text(SNIFFED)
        if "\0" in start or start.startswith("%PDF-"):
            raise binary_file(source.path)
        selection = _Selection(context, source, first, last, column)
        pages = _Pages(context, source, Place(first, column if column > 1 else None), room)
        with context.tolerating_faults():
            yield from pages.of(selection.texts())
            summary.counts = ReadCounts(selection.line_count, source.size)
            summary.next = pages.next or (Place(last + 1) if last < selection.line_count else None)
            context.list_input(source)
            if first > max(selection.line_count, 1):
                message = f"the file has only {counted(selection.line_count, 'line')}"
                context.warn("past-the-end", message, source.path)


class _Selection:
    """The text of some lines, in pieces of bounded size. It reads on to the end, to count and hash the file."""

    def __init__(self, context: Context, source: Input, first: int, last: int, column: int) -> None:
        self._chunks = source.text_chunks(_RECORD_CHARACTERS, context.fail)
        self._first, self._last, self._to_skip = first, last, column - 1
        self.line_count = 0

    def texts(self) -> Iterator[str]:
        line = 1
        for text in self._chunks:
            ends = text.count("\n")
            if line + ends >= self._first and line <= self._last:
                yield self._from_column(text[_after(text, self._first - line) : _after(text, self._last - line + 1)])
            line += ends
            self.line_count = line - text.endswith("\n")

    def _from_column(self, text: str) -> str:
        skipped = min(self._to_skip, len(text.partition("\n")[0])) if self._to_skip else 0
        self._to_skip = self._to_skip - skipped if skipped == len(text) else 0
        return text[skipped:]


def _after(text: str, line_ends: int) -> int:
    """The position behind so many line ends, or the end."""
    if line_ends <= 0:
        return 0
    parts = text.split("\n", line_ends) if line_ends <= len(text) else []
    return len(text) - len(parts[-1]) if len(parts) > line_ends else len(text)


class _Pages:
    """Divides text into records, and notes in `next` where the first that will not be printed starts."""

    def __init__(self, context: Context, source: Input, start: Place, room: Room) -> None:
        self.next: Place | None = None
        self._context, self._source, self._place, self._room = context, source, start, room
        self._size = min(room.units or _RECORD_CHARACTERS, _RECORD_CHARACTERS)
        self._left = room.records

    def of(self, texts: Iterator[str]) -> Iterator[Source]:
        pending, start = "", 0
        for text in texts:
            pending, start = pending[start:] + text, 0
            while len(pending) - start > self._size:
                yield (page := self._take(pending[start : start + self._size + 1]))
                start += len(page.text)
        while start < len(pending):
            yield (page := self._take(pending[start : start + self._size + 1]))
            start += len(page.text)

    def _take(self, text: str) -> Source:
        page = self._fitting(text)
        if self._left is not None:
            self.next = self._place if self._left == 0 else self.next
            self._left -= 1
        if page.text.endswith("\n"):
            self._place = Place(page.end_line + 1)
        else:
            self._place = Place(page.line, (page.column or 1) + len(page.text))
        return page

    def _fitting(self, text: str) -> Source:
        page = self._page(text, self._size)
        form, units = self._room.form, self._room.units
        if units is None:
            return page
        closing = entry_of(self._longest_summary())
        frame = form.measure([entry_of(self._page("", 0)), closing])
        while (needed := form.measure([entry_of(page), closing])) > units:
            if len(page.text) <= USEFUL_START:
                if self._left == 1:
                    raise BudgetTooSmall(needed + len(str(needed)))
                break
            share = (units - frame) / (needed - frame)
            page = self._page(text, max(min(int(len(page.text) * share), len(page.text) - 1), USEFUL_START))
        return page

    def _page(self, text: str, size: int) -> Source:
        if len(text) > size:
            text = text[: text.rfind("\n", 0, size) + 1] or clip(text, size) or text[:size]
        line = self._place.line
        return Source(self._source.path, line, line + text.count("\n", 0, -1), text, column=self._place.column)

    def _longest_summary(self) -> ReadSummary:
        many = 10**10
        summary = self._context.close(ReadSummary(counts=ReadCounts(many, many), next=Place(many, many)))
        summary.raw_sha256 = "0" * 64
        if not (summary.issues or self._source.exhausted):
            # The rest of the file may yet turn out to be undecodable, or to be changing.
            summary.status, summary.issues = "incomplete", [Issue("undecodable", "m" * 70, self._source.path)]
        summary.output = Receipt(self._room.units, 1, 99999, {"source": 99999}, 0, "0" * 12)
        return summary
