"""The lines of a long text that have a chance of being printed."""

from collections import Counter, deque
from collections.abc import Collection, Container, Iterator, Sequence
from itertools import groupby, islice

from msgspec import Struct

from bee.stream.entries import TextChunk
from bee.stream.records import Text
from bee.text.alarms import CERTAIN, alarm_in, shape_of, suspect_lines, without_digits, without_ids
from bee.text.line import Line, shortened_line
from bee.text.steps import Steps
from bee.text.terminal import as_drawn, drawn_over

_FOLDED_FROM = 3
LINES_BEFORE, LINES_AFTER = 3, 12
_LINES_OF_STEP = 80
_REMEMBERED_SHAPES = 50_000
# Each kind of stretch may take this much memory at the start of a text, and as much at its end.
_SHELF_UNITS = 150_000
# How many lines of one shape are remembered, if they are certain errors and differ.
_ALIKE = 30
# A line is odd if its shape is this rare, and nearly all around it have one that is common.
_RARE, _COMMON, _AROUND, _COMMON_SHARE = 3, 20, 10, 0.7
# Past so many stretches, each chunk gets only a few more: such a text is all alarms.
_THOROUGH, _FEW = 10_000, 40


class Known(Struct, frozen=True):
    """What the readers know of a text: the lines that they took, and the spans of its test runs."""

    taken: Collection[int] = frozenset()
    runs: Sequence[range] = ()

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
        # How often each shape of line that is suspect or odd has come.
        self.shapes: Counter[int] = Counter()
        self._budget, self._sequential, self._head_room = budget, sequential, budget
        self._recent: deque[_Piece] = deque()
        self._recent_bytes = 0
        self._grave, self._other, self._odd, self._ends = (_Shelf(_SHELF_UNITS + budget) for _ in range(4))
        self._certain: set[int] = set()
        self._stretches = 0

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
        data, first = piece.chunk.data, piece.chunk.first_line
        if len(self.shapes) > _REMEMBERED_SHAPES:
            self.shapes = Counter(dict(self.shapes.most_common(_REMEMBERED_SHAPES // 2)))
            self._certain &= self.shapes.keys()
        kinds = without_digits(data)
        counts = Counter(kinds)
        stretches = _Stretches(self, piece)
        wanted = self._alarms(piece, b"\n".join(counts))
        for index, shelf in islice(wanted, None if self._stretches < _THOROUGH else _FEW):
            self._stretches += 1
            shelf.add(stretches.around(index, LINES_BEFORE, LINES_AFTER))
        for index in _odd_lines(kinds, counts):
            self.shapes[shape := shape_of(stretches.raw[index])] += 1
            if self.shapes[shape] <= _RARE + 1 and len(self.odd) < _REMEMBERED_SHAPES:
                self.odd.add((piece.position, first + index))
                self._odd.add(stretches.around(index, 1, 1))
        for number in self.steps.read(data, first):
            self._ends.add(stretches.around(number - first, _LINES_OF_STEP, 0))
            if number - first < _LINES_OF_STEP:
                self._ends.add(list(islice(self._backwards(skip=1), _LINES_OF_STEP)))

    def _alarms(self, piece: _Piece, distinct: bytes) -> Iterator[tuple[int, _Shelf]]:
        """The index of each line that adds an alarm, and where it belongs."""
        data, index, counted_to = piece.chunk.data, 0, 0
        for start, end in suspect_lines(data, distinct):
            self.shapes[shape := shape_of(raw := data[start:end])] += 1
            count = self.shapes[shape]
            if count > _RARE and (count > _ALIKE or shape not in self._certain):
                continue
            index, counted_to = index + data.count(b"\n", counted_to, start), start
            alarm = alarm_in(as_drawn(raw.decode(errors="replace"))[0])
            if alarm and alarm[0] == CERTAIN:
                self._certain.add(shape)
                number = piece.chunk.first_line + index
                is_known = number in piece.known.taken or piece.known.is_in_run(number)
                yield index, self._other if is_known or count > _RARE else self._grave
            elif alarm:
                yield index, self._other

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

    def __init__(self, excerpt: Excerpt, piece: _Piece) -> None:
        self._excerpt, self._piece = excerpt, piece
        self._raw: list[bytes] = []
        self._made: set[int] = set()

    @property
    def raw(self) -> list[bytes]:
        self._raw = self._raw or self._piece.chunk.data.removesuffix(b"\n").split(b"\n")
        return self._raw

    def around(self, index: int, before: int, after: int) -> list[Line]:
        raw, piece, lines = self.raw, self._piece, []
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


def _odd_lines(kinds: list[bytes], counts: Counter[bytes]) -> list[int]:
    """The indexes of the lines that stand alone among many that are alike."""
    by_shape: Counter[bytes] = Counter()
    shapes = without_ids(b"\n".join(counts)).split(b"\n")
    if len(set(shapes)) * _COMMON // 4 > len(kinds):
        return []
    for shape, count in zip(shapes, counts.values(), strict=True):
        by_shape[shape] += count
    sizes = dict(zip(counts, map(by_shape.__getitem__, shapes), strict=True))
    rare = {kind for kind, size in sizes.items() if size <= _RARE and kind.strip()}
    odd = []
    for index in [index for index, kind in enumerate(kinds) if kind in rare] if rare else ():
        around = kinds[max(index - _AROUND, 0) : index + _AROUND + 1]
        odd += [index] * (sum(sizes[kind] >= _COMMON for kind in around) >= _COMMON_SHARE * len(around))
    return odd


def _piece_of(position: int, record: Text) -> _Piece:
    chunk = TextChunk(record.text.encode() + b"\n", record.line)
    return _Piece(position, chunk, record.repeats or 1, bool(record.shortened), column=record.column)
