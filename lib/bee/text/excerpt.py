"""The lines of a long text that are worth keeping: its start, its end, and what looks like an error."""

import heapq
from collections import deque
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, takewhile

from msgspec import Struct

from bee.stream.entries import TextChunk
from bee.stream.forms import without_colour
from bee.stream.records import Text
from bee.stream.units import clip
from bee.text.alarms import CERTAIN, alarm_in, shape_of, suspect_lines

_FOLDED_FROM = 3
_LINES_BEFORE, _LINES_AFTER = 2, 3
_REMEMBERED_LINES = 50_000
_SOME = 20
# What is left to say beside findings that explain a text: this much of its errors, and of its end.
_BRIEF_ALARMS, _BRIEF_END = 600, 160


class Line(Struct):
    """A line, or a run of equal ones. `position` is its place among the stream's JSON lines."""

    position: int
    number: int
    text: str
    repeats: int = 1
    # Whether this cut, or an earlier one, took something from it.
    altered: bool = False
    marked: bool = False
    # Whether a reader has made a finding of it, and whether it stands within a test run.
    taken: bool = False
    in_run: bool = False

    @property
    def key(self) -> tuple[int, int]:
        return self.position, self.number

    @property
    def last(self) -> int:
        return self.number + self.repeats - 1

    def clipped(self, cap: int | None) -> str:
        if cap is None or len(start := clip(self.text, cap)) == len(self.text):
            return self.text
        # In a long line, what matters may stand far from the start.
        alarm = alarm_in(self.text)
        at = alarm[1] if alarm else 0
        if at < cap * 3 // 4:
            return start
        rest = self.text[len(clip(self.text, at - cap // 8)) :]
        return f"{clip(self.text, cap // 4)} … {clip(rest, cap * 5 // 8)}"


class Known(Struct, frozen=True):
    """What the readers know of a text: the lines that they took, and the spans of its test runs."""

    taken: Container[int] = frozenset()
    runs: Sequence[range] = ()

    def is_in_run(self, number: int) -> bool:
        return any(number in span for span in self.runs)


_UNKNOWN = Known()


class _Piece(Struct):
    position: int
    chunk: TextChunk
    repeats: int = 1
    marked: bool = False
    # Whether it starts within a very long line, which comes in pieces that all have its number.
    continued: bool = False
    known: Known = _UNKNOWN


class _Shelf:
    """Lines up to a total length."""

    def __init__(self, room: int) -> None:
        self.lines: list[Line] = []
        self.room = room

    def add(self, line: Line) -> None:
        if self.room > 0:
            self.lines.append(line)
            self.room -= min(len(line.text), 400) + 1


class Excerpt:
    """Takes text of any length, and remembers a few budgets' worth.

    When `sequential`, it keeps only the start, unaltered, as paging needs.
    """

    def __init__(self, budget: int, sequential: bool) -> None:
        self.line_count = 0
        self.record_count = 0
        # The first and last line of each stretch of text that did not come as a record, by position.
        self.raw_spans: dict[int, tuple[int, int]] = {}
        self._budget, self._sequential = budget, sequential
        self._head = _Shelf(budget)
        self._recent: deque[_Piece] = deque()
        self._recent_bytes = 0
        self._distinct, self._around, self._alike, self._likely = (_Shelf(budget) for _ in range(4))
        self._shapes: dict[int, int | None] = {}
        self._seen: set[int] = set()

    def add_chunk(self, position: int, chunk: TextChunk, known: Known = _UNKNOWN) -> None:
        lines = chunk.line_count()
        first, last = self.raw_spans.get(position, (chunk.first_line, 0))
        self.raw_spans[position] = first, chunk.first_line + lines - 1
        continued = last == chunk.first_line
        self._add(_Piece(position, chunk, continued=continued, known=known), lines - continued)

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
        if not self._sequential:
            self._find_alarms(piece)
        if self._head.room > 0:
            for line in self._lines(piece):
                self._extend_head(line)
                if self._head.room <= 0:
                    break
        self._recent.append(piece)
        self._recent_bytes += len(piece.chunk.data)
        while self._recent_bytes - len(self._recent[0].chunk.data) > 4 * self._budget:
            self._recent_bytes -= len(self._recent.popleft().chunk.data)

    def _extend_head(self, line: Line) -> None:
        last = self._head.lines[-1] if self._head.lines else None
        joins = last and (last.position, last.last + 1, last.text) == (line.position, line.number, line.text)
        if last and joins and last.repeats > 1:
            last.repeats += line.repeats
        else:
            self._head.add(line)

    def _lines(self, piece: _Piece, backwards: bool = False) -> Iterator[Line]:
        texts = piece.chunk.lines()
        number = piece.chunk.first_line + (len(texts) * piece.repeats if backwards else 0)
        for text, run in groupby(reversed(texts) if backwards else texts):
            length = len(list(run)) * piece.repeats
            for repeats in [length] if length >= _FOLDED_FROM else [1] * length:
                number -= repeats * backwards
                yield self._line(piece, number, text, repeats)
                number += repeats * (not backwards)

    def _line(self, piece: _Piece, number: int, text: str, repeats: int) -> Line:
        line = Line(piece.position, number, text, repeats, marked=piece.marked)
        if self._sequential:
            return line
        line.taken, line.in_run = number in piece.known.taken, piece.known.is_in_run(number)
        plain = without_colour(text).rstrip("\r")
        line.text = _last_drawn(plain)
        line.text = line.clipped(self._budget)
        line.altered = line.text != plain or (piece.continued and number == piece.chunk.first_line)
        return line

    def _find_alarms(self, piece: _Piece) -> None:
        if self._distinct.room <= 0:
            return
        data = piece.chunk.data
        number, counted_to = piece.chunk.first_line, 0
        for start, end in suspect_lines(data):
            raw = data[start:end]
            number, counted_to = number + data.count(b"\n", counted_to, start), start
            shelf = None if number in piece.known.taken else self._shelf_for(raw)
            if shelf is None:
                continue
            # Tests print errors on purpose, and their runner has the last word.
            shelf = self._likely if piece.known.is_in_run(number) else shelf
            repeats = _run_length(data, start, end) * piece.repeats
            shelf.add(self._line(piece, number, raw.decode(errors="replace"), repeats))
            if shelf is self._distinct and repeats == 1:
                for offset, text in _neighbours(data, start, end):
                    self._around.add(self._line(piece, number + offset, text.decode(errors="replace"), 1))

    def _shelf_for(self, raw: bytes) -> _Shelf | None:
        """Where a suspect line belongs; None if it is harmless or adds nothing."""
        shape = shape_of(raw)
        if shape in self._shapes:
            if self._shapes[shape] != CERTAIN or self._alike.room <= 0 or hash(raw) in self._seen:
                return None
            self._seen.add(hash(raw))
            return self._alike
        if len(self._shapes) > _REMEMBERED_LINES + self._budget:
            self._shapes = {known: kind for known, kind in self._shapes.items() if kind == CERTAIN}
        alarm = alarm_in(without_colour(raw.decode(errors="replace")))
        self._shapes[shape] = alarm and alarm[0]
        if alarm is None:
            return None
        if alarm[0] != CERTAIN:
            return self._likely
        self._seen.add(hash(raw))
        return self._distinct

    def ranked(
        self, first: Sequence[Line] = (), last: Sequence[Line] = (), *, brief: bool = False, untaken: bool = False
    ) -> list[Line]:
        """The remembered lines, each once, most wanted first, between `first` and `last`.

        With `untaken`, only those that no reader took. `brief` leaves only a few errors and the very end.
        """
        if self._sequential:
            return self._head.lines
        tail = _Shelf(self._budget)
        for piece in reversed(self._recent):
            for line in self._lines(piece, backwards=True):
                if tail.room <= 0:
                    break
                tail.add(line)
        if brief:
            end = takewhile(lambda line: not (line.taken or line.in_run), tail.lines)
            around = [line for line in self._around.lines if not line.taken and line.text.strip()]
            queues = [(_within(self._distinct.lines + around, _BRIEF_ALARMS), 6), (_within(end, _BRIEF_END), 3)]
        else:
            queues = [
                (self._distinct.lines + self._around.lines, 6),
                (tail.lines, 3),
                (self._head.lines, 2),
                (self._alike.lines + self._likely.lines, 1),
            ]
        queues = [([line for line in queue if not (untaken and line.taken)], weight) for queue, weight in queues]
        turns = heapq.merge(*(_turns(queue, weight) for queue, weight in queues), key=lambda turn: turn[0])
        wanted = [line for _, line in turns]
        wanted = [*first, *wanted, *last] if brief else [*first, *wanted[:_SOME], *last, *wanted[_SOME:]]
        lines = _without_overlaps(wanted)
        return list({id(lines[line.key]): lines[line.key] for line in wanted}.values())


def _piece_of(position: int, record: Text) -> _Piece:
    chunk = TextChunk(record.text.encode() + b"\n", record.line)
    return _Piece(position, chunk, record.repeats or 1, bool(record.shortened))


def _within(lines: Iterable[Line], room: int) -> list[Line]:
    """The first of them, without empty ones at the edge."""
    lines = list(lines)
    used = accumulate(min(len(line.text), room // 2 + 1) for line in lines)
    kept = [line for line, total in zip(lines, used, strict=True) if total <= room]
    while kept and not kept[-1].text.strip():
        kept.pop()
    return kept


def _turns(lines: list[Line], weight: int) -> Iterator[tuple[float, Line]]:
    used = 0
    for line in lines:
        yield used / weight, line
        used += min(len(line.text), 400) + 2


def _without_overlaps(lines: Iterable[Line]) -> dict[tuple[int, int], Line]:
    """For each line's key, the one line or run that stands for it."""
    standing: dict[tuple[int, int], Line] = {}
    current = None
    for line in sorted(lines, key=lambda line: (line.key, -line.repeats)):
        if current and current.position == line.position and line.number <= current.last:
            current.repeats = max(current.last, line.last) - current.number + 1
        else:
            current = Line(line.position, line.number, line.text, line.repeats, line.altered, line.marked)
        standing[line.key] = current
    return standing


def _last_drawn(text: str) -> str:
    """What a progress bar leaves on the screen, and any error that it drew over."""
    if "\r" not in text:
        return text
    *earlier, last = [part for part in text.split("\r") if part.strip()] or [""]
    data = "\n".join(earlier).encode()
    suspects = dict.fromkeys(data[start:end].decode() for start, end in suspect_lines(data))
    return " ".join([*filter(alarm_in, suspects), last])


def _run_length(data: bytes, start: int, end: int) -> int:
    line = data[start : end + 1]
    length = 1
    while line.endswith(b"\n") and data.startswith(line, start + length * len(line)):
        length += 1
    return length if length >= _FOLDED_FROM else 1


def _neighbours(data: bytes, start: int, end: int) -> Iterator[tuple[int, bytes]]:
    for offset in range(1, _LINES_AFTER + 1):
        if end + 1 < len(data):
            after, end = end + 1, data.find(b"\n", end + 1) % (len(data) + 1)
            yield offset, data[after:end]
    for offset in range(1, _LINES_BEFORE + 1):
        if start:
            before, start = start - 1, data.rfind(b"\n", 0, start - 1) + 1
            yield -offset, data[start:before]
