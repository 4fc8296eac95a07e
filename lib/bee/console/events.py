"""A service's log as events: lines that differ only in ids, numbers and times are one.

Lines are counted in bulk by their shape, in which every hexadecimal digit is 0. Only the first line of a new shape is
parsed. That is many times quicker than a tree of templates, such as Drain's, which visits every word of every line.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator
from typing import get_args

from msgspec import Struct

from bee.console.lines import LONGEST_LINE
from bee.console.records import Event, EventLevel
from bee.console.service_lines import read_entry
from bee.stream.entries import TextChunk
from bee.stream.forms import without_colour
from bee.stream.units import abridged, clip
from bee.text.alarms import CERTAIN, alarm_in, with_telling_numbers
from bee.text.excerpt import Known

GRAVITY: dict[EventLevel | None, int] = {level: rank for rank, level in enumerate(get_args(EventLevel))}
GRAVITY[None] = GRAVITY["info"]

GRAVE: tuple[EventLevel, ...] = ("fatal", "error")

_ZEROS = bytes.maketrans(b"123456789abcdef", b"0" * 15)
_ID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|\b[a-f]{8,}\b|(?<![^\W_])[^\W\d_]*+\d[^\W_]*+"
_STATUS = r'(?:" |status(?:Code)?\W{1,3})([45])\d\d\b'
_MESSAGE_UNITS = 1000
# So many events are held for each level. The lines of further ones are counted as one.
_MOST_EVENTS = 4000
_WHOLE_EXAMPLES = 100
_REMEMBERED_BYTES = 1 << 22
# A log is a service's if this share of its lines are events, and those without a level count only if they repeat.
_SERVICE_SHARE, _REPEATS = 0.3, 10


class _Tally(Struct):
    level: EventLevel | None
    message: str
    example: str
    is_shortened: bool
    # Whether a trace follows it, which then is the finding.
    introduces: bool
    first: int
    last: int
    count: int = 0


class Events:
    def __init__(self) -> None:
        self._tallies: dict[EventLevel | None, dict[str, _Tally]] = {level: {} for level in GRAVITY}
        self._by_shape: dict[bytes, _Tally | None] = {}
        self._shape_bytes = 0

    def add(self, chunk: TextChunk, known: Known, above_traces: Container[int]) -> None:
        """Lines that a reader took, and those of a test run, are no events."""
        data, first = chunk.data, chunk.first_line
        shapes = with_telling_numbers(data).translate(_ZEROS).split(b"\n")
        numbers = range(first, first + len(shapes))
        for number in known.numbers_in(numbers):
            shapes[number - first] = b""
        if self._shape_bytes > _REMEMBERED_BYTES:
            self._by_shape, self._shape_bytes = {}, 0
        counts, lasts = Counter(shapes), dict(zip(shapes, numbers, strict=True))
        if not counts.keys() <= self._by_shape.keys():
            for shape, line, number in zip(shapes, data.split(b"\n"), numbers, strict=True):
                if shape not in self._by_shape:
                    self._by_shape[shape] = self._tally_for(line, number, number in above_traces) if shape else None
                    self._shape_bytes += len(shape) + 100
        for shape, count in counts.items():
            if tally := self._by_shape[shape]:
                tally.count += count
                tally.last = max(tally.last, lasts[shape])

    def _tally_for(self, line: bytes, number: int, introduces: bool) -> _Tally | None:
        text = line.decode(errors="replace").rstrip("\r")
        if (entry := read_entry(text)) is None:
            return None
        level, message = entry[0], clip(entry[1], _MESSAGE_UNITS)
        tallies = self._tallies[level]
        template = "".join(re.findall(_STATUS, message)) + re.sub(r"#(?:[-.,:]?#)*", "#", re.sub(_ID, "#", message))
        if template not in tallies and len(tallies) >= _MOST_EVENTS:
            template, message = "\0", f"lines of further kinds, such as: {message}"
        if template not in tallies:
            text = without_colour(text)
            example = abridged(text, LONGEST_LINE if len(tallies) < _WHOLE_EXAMPLES else _MESSAGE_UNITS // 4)
            tallies[template] = _Tally(level, message, example, example != text, introduces, number, number)
        return tallies[template]

    def lines_at(self, *levels: EventLevel | None) -> int:
        return sum(tally.count for level in levels for tally in self._tallies[level].values())

    def kinds_at(self, *levels: EventLevel | None) -> int:
        return sum(len(self._tallies[level]) for level in levels)

    def causes(self) -> int:
        return sum(not tally.introduces for level in GRAVE for tally in self._tallies[level].values())

    def _levels(self) -> list[EventLevel | None]:
        return [
            it
            for it in GRAVITY
            if it or self.kinds_at(None) * _REPEATS <= max(self.lines_at(None), self.lines_at(*GRAVITY) // 2)
        ]

    def fill(self, lines: int) -> bool:
        """Whether a log of this many lines is a service's."""
        return self.lines_at(*self._levels()) >= max(_SERVICE_SHARE * lines, 1)

    def has_news(self) -> bool:
        """Whether any is a warning or worse."""
        return any(_rank_of(it) <= GRAVITY["warning"] for tallies in self._tallies.values() for it in tallies.values())

    def covers(self, text: str) -> bool:
        entry = read_entry(text)
        return entry is not None and (entry[0] is not None or None in self._levels())

    def records(self, least: EventLevel) -> Iterator[Event]:
        """The gravest first, and of those the rarest. Beside a warning or worse, the rest is minor."""
        tallies = [
            it for level in self._levels() if GRAVITY[level] <= GRAVITY[least] for it in self._tallies[level].values()
        ]
        ranks = {id(it): _rank_of(it) for it in tallies}
        has_grave = any(rank <= GRAVITY["warning"] for rank in ranks.values())
        for it in sorted(
            tallies, key=lambda it: (it.introduces and it.level in GRAVE, ranks[id(it)], it.count, it.first)
        ):
            minor = (has_grave and ranks[id(it)] > GRAVITY["warning"]) or (it.introduces and it.level in GRAVE)
            yield Event(
                it.level,
                it.message,
                it.count,
                it.example,
                log_lines=(it.first, it.last),
                minor=minor,
                shortened=["example"] * it.is_shortened,
            )


def _rank_of(tally: _Tally) -> int:
    """A line without a level ranks as a warning if it reads like an error."""
    if tally.level is None and (
        (alarm_in(tally.message) or [None])[0] == CERTAIN or "5" in re.findall(_STATUS, tally.message)
    ):
        return GRAVITY["warning"]
    return GRAVITY[tally.level]
