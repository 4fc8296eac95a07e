"""The lines of a long text that have a chance of being printed."""

from collections import deque
from collections.abc import Collection, Container, Iterator, Sequence
from itertools import groupby, islice

from msgspec import Struct

from bee.stream.entries import TextChunk
from bee.stream.records import Text
from bee.text.line import Line, shortened_line
from bee.text.page import Page
from bee.text.steps import Steps
from bee.text.terminal import as_drawn, drawn_over
from bee.text.watch import Watch

_FOLDED_FROM = 3
LINES_BEFORE, LINES_AFTER = 3, 12
_LINES_OF_STEP = 80
# Each kind of stretch may take this much memory at the start of a text, and as much at its end.
_SHELF_UNITS = 150_000


class Known(Struct, frozen=True):
    """What the readers know of a text: the lines that they took, and the spans of its test runs."""

    taken: Collection[int] = frozenset()
    runs: Sequence[range] = ()
    # The same text in the readers' pages, whose lines need not be sorted by kind again.
    pages: Sequence[Page] = ()

    def page_of(self, chunk: TextChunk) -> Page:
        same = (page for page in self.pages if page.first == chunk.first_line and page.data == chunk.data)
        return next(same, None) or Page(chunk.first_line, chunk.data)

    def is_in_run(self, number: int) -> bool:
        return any(number in span for span in self.runs)

    def numbers_in(self, span: range) -> Iterator[int]:
        """Those of these lines that are taken or in a run."""
        yield from (
            number
            for number in (self.taken if len(self.taken) < len(span) else span)
            if number in span and number in self.taken
        )
        for run in self.runs:
            yield from range(max(run.start, span.start), min(run.stop, span.stop))


_UNKNOWN = Known()


class _Piece(Struct):
    position: int
    chunk: TextChunk
    repeats: int = 1
    marked: bool = False
    # Whether it starts within a very long line, which comes in pieces that all have its number.
    continued: bool = False
    known: Known = _UNKNOWN
    column: int | None = None
    drawn_over: Container[int] = frozenset()


def _units_of(lines: list[Line]) -> int:
    return sum(min(len(line.text), 400) + 1 for line in lines)


class _Shelf:
    """Stretches of lines: the first that came, and the last."""

    def __init__(self, room: int) -> None:
        self._first: list[Line] = []
        self._last: deque[list[Line]] = deque()
        self._room, self._used = room, [0, 0]

    def add(self, lines: list[Line]) -> None:
        is_late = self._used[0] >= self._room
        self._used[is_late] += _size(lines)
        if not is_late:
            self._first += lines
            return
        self._last.append(lines)
        while self._used[1] > self._room and len(self._last) > 1:
            self._used[1] -= _size(self._last.popleft())

    def __iter__(self) -> Iterator[Line]:
        yield from self._first
        for lines in self._last:
            yield from lines


def _size(lines: list[Line]) -> int:
    return sum(len(line.text) + 20 for line in lines)


class Excerpt:
    """Takes text of any length in bounded memory. When `sequential`, it keeps only the start, unaltered, for paging."""

    def __init__(self, budget: int, sequential: bool) -> None:
        self.line_count = self.record_count = 0
        # The first and last line of each stretch of text that did not come as a record, by position.
        self.raw_spans: dict[int, tuple[int, int]] = {}
        self.head: list[Line] = []
        self.steps = Steps()
        self.odd: set[tuple[int, int]] = set()
        self._budget, self._sequential, self._head_room = budget, sequential, budget
        self._recent: deque[_Piece] = deque()
        self._recent_bytes = 0
        self._grave, self._other, self._odd, self._ends = (_Shelf(_SHELF_UNITS + budget) for _ in range(4))
        self._watch = Watch()

    @property
    def is_all_in_head(self) -> bool:
        return self._head_room > 0 or self._sequential

    def add_chunk(self, position: int, chunk: TextChunk, known: Known = _UNKNOWN) -> None:
        lines = chunk.line_count()
        first, last = self.raw_spans.get(position, (chunk.first_line, 0))
        self.raw_spans[position] = first, chunk.first_line + lines - 1
        piece = _Piece(position, chunk, continued=last == chunk.first_line, known=known)
        if not self._sequential:
            piece.drawn_over = drawn_over(chunk.data, chunk.first_line)
        self._add(piece, lines - piece.continued)

    def add_record(self, position: int, record: Text) -> None:
        self.record_count += 1
        piece = _piece_of(position, record)
        self._add(piece, piece.chunk.line_count() * piece.repeats)

    def lines_of(self, position: int, record: Text) -> Iterator[Line]:
        return self._lines(_piece_of(position, record))

    def line_at(self, position: int, number: int, text: str) -> Line:
        """A line of this text that someone else has remembered."""
        return self._line(_Piece(position, TextChunk(b"", number)), number, text, 1)

    def _add(self, piece: _Piece, lines: int) -> None:
        self.line_count += lines
        # Most texts are short, and need no more than this.
        was_short = self._head_room > 0
        for line in self._lines(piece) if was_short else ():
            self._extend_head(line)
            if self._head_room <= 0:
                break
        self._recent.append(piece)
        self._recent_bytes += len(piece.chunk.data)
        if self._head_room <= 0 and not self._sequential:
            self._look_through(piece)
        while self._recent_bytes - len(self._recent[0].chunk.data) > 4 * self._budget + _SHELF_UNITS // 10:
            self._recent_bytes -= len(self._recent.popleft().chunk.data)

    def _extend_head(self, line: Line) -> None:
        last = self.head[-1] if self.head else None
        joins = last and (last.position, last.last + 1, last.text) == (line.position, line.number, line.text)
        if last and joins and last.repeats > 1:
            last.repeats += line.repeats
        else:
            self.head.append(line)
            self._head_room -= _units_of([line])

    def _lines(self, piece: _Piece, backwards: bool = False) -> Iterator[Line]:
        texts = piece.chunk.lines()
        number = piece.chunk.first_line + (len(texts) * piece.repeats if backwards else 0)
        for text, run in groupby(reversed(texts) if backwards else texts):
            length = len(list(run)) * piece.repeats
            for repeats in [length] if length >= _FOLDED_FROM else [1] * length:
                number -= repeats * backwards
                if number + repeats - 1 not in piece.drawn_over:
                    yield self._line(piece, number, text, repeats)
                number += repeats * (not backwards)

    def _line(self, piece: _Piece, number: int, text: str, repeats: int) -> Line:
        line = Line(piece.position, number, text, repeats, marked=piece.marked, column=piece.column)
        if not self._sequential:
            line.taken, line.in_run = number in piece.known.taken, piece.known.is_in_run(number)
            drawn, line.altered = as_drawn(text)
            line.text = shortened_line(drawn, self._budget)
            line.altered |= line.text != drawn or (piece.continued and number == piece.chunk.first_line)
        return line

    def _look_through(self, piece: _Piece) -> None:
        known = piece.known
        page, pages = known.page_of(piece.chunk), known.pages
        # A pipe may deliver a page in many pieces.
        if (pages and page not in pages and all(map(self._watch.is_dull, pages))) or self._watch.is_dull(page):
            return
        sighted = self._watch.sightings(page)
        first, stretches = page.first, _Stretches(self, piece, page)
        for index, is_grave in sighted.alarms:
            is_known = first + index in known.taken or known.is_in_run(first + index)
            (self._grave if is_grave and not is_known else self._other).add(
                stretches.around(index, LINES_BEFORE, LINES_AFTER)
            )
        for index in sighted.odd:
            self.odd.add((piece.position, first + index))
            self._odd.add(stretches.around(index, 1, 1))
        for number in self.steps.read(piece.chunk.data, first) if sighted.has_step_sign else ():
            self._ends.add(stretches.around(number - first, _LINES_OF_STEP, 0))
            if number - first < _LINES_OF_STEP:
                self._ends.add(list(islice(self._backwards(skip=1), _LINES_OF_STEP)))

    def _backwards(self, skip: int = 0) -> Iterator[Line]:
        for piece in islice(reversed(self._recent), skip, None):
            yield from self._lines(piece, backwards=True)

    def tail(self) -> list[Line]:
        """A budget's worth, from the last line backwards."""
        lines, room = [], self._budget
        for line in self._backwards():
            lines.append(line)
            if (room := room - _units_of([line])) <= 0:
                break
        return lines

    def stretches(self) -> Iterator[Line]:
        for shelf in (self._grave, self._other, self._odd, self._ends):
            yield from shelf


class _Stretches:
    """The lines of one piece, each made once however many stretches hold it."""

    def __init__(self, excerpt: Excerpt, piece: _Piece, page: Page) -> None:
        self._excerpt, self._piece, self._page = excerpt, piece, page
        self._made: set[int] = set()

    def around(self, index: int, before: int, after: int) -> list[Line]:
        raw, piece, lines = self._page.lines, self._piece, []
        for at in range(max(index - before, 0), min(index + after + 1, len(raw))):
            if at in self._made or piece.chunk.first_line + at in piece.drawn_over:
                continue
            end = at + 1
            while end < len(raw) and raw[end] == raw[at]:
                end += 1
            length = end - at if end - at >= _FOLDED_FROM else 1
            self._made.update(range(at, at + length))
            text = raw[at].decode(errors="replace")
            lines.append(self._excerpt._line(piece, piece.chunk.first_line + at, text, length * piece.repeats))
        return lines


def _piece_of(position: int, record: Text) -> _Piece:
    chunk = TextChunk(record.text.encode() + b"\n", record.line)
    return _Piece(position, chunk, record.repeats or 1, bool(record.shortened), column=record.column)
