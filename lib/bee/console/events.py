"""A service's log as events: lines that differ only in ids, numbers and times are one.

Only the first line of a new wording is parsed, and lines are counted in bulk by their shape, in which every hexadecimal
digit is 0. That is many times quicker than a tree of templates, such as Drain's, which visits every word of every line.
Quicker still, a harmless event is counted by its kind of line, once that kind has often stood for it and for no other.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import chain
from typing import get_args

from msgspec import Struct

from bee.console.lines import LONGEST_LINE
from bee.console.records import Event, EventLevel
from bee.console.service_lines import read_entry
from bee.stream.forms import without_colour
from bee.stream.units import abridged, clip
from bee.text.alarms import CERTAIN, alarm_in
from bee.text.excerpt import Known
from bee.text.page import Kinds, Page, with_telling_numbers, wording_of

GRAVITY: dict[EventLevel | None, int] = {level: rank for rank, level in enumerate(get_args(EventLevel))}
GRAVITY[None] = GRAVITY["info"]

GRAVE: tuple[EventLevel, ...] = ("fatal", "error")

_ZEROS = bytes.maketrans(b"123456789abcdef", b"0" * 15)
_ID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|\b[a-f]{8,}\b|(?<![^\W_])[^\W\d_]*+\d[^\W_]*+"
_STATUS = r'(?:" |status(?:Code)?\W{1,3})([45])\d\d\b'
_TELLING_DIGIT = rb'(?:" |status(?:Code)?\W{1,3}|"level": ?)\d'
_MESSAGE_UNITS = 1000
# So many events are held for each level. The lines of further ones are counted as one.
_MOST_EVENTS = 4000
_WHOLE_EXAMPLES = 100
_REMEMBERED_BYTES = 1 << 22
# A kind of line must be this long, and have come so often, to be counted without a look.
_TELLING_LENGTH, _TRUSTED_FROM = 12, 10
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
        self._forget()

    def _forget(self) -> None:
        self._known_bytes = 0
        self._by_kind: dict[bytes, _Tally | None] = {}
        self._by_shape: dict[bytes, _Tally | None] = {}
        self._by_wording: dict[bytes, _Tally | None] = {}
        # Of a kind that is not yet trusted: its event so far and in how many lines, or None if it has had several.
        self._on_trial: dict[bytes, tuple[_Tally | None, int] | None] = {}

    def add(self, page: Page, known: Known, above_traces: Container[int]) -> None:
        """Lines that a reader took, and those of a test run, are no events."""
        if self._known_bytes > _REMEMBERED_BYTES:
            self._forget()
        kinds, first = page.kinds, page.first
        if gone := {number - first for number in known.numbers_in(range(first, first + page.line_count))}:
            kinds = {
                kind: left for kind, indexes in kinds.items() if (left := [it for it in indexes if it not in gone])
            }
        others: Kinds = {}
        for kind, indexes in kinds.items():
            if kind not in self._by_kind:
                others[kind] = indexes
            elif tally := self._by_kind[kind]:
                tally.count += len(indexes)
                if tally.last < first + indexes[-1]:
                    tally.last = first + indexes[-1]
        if others:
            self._count_by_shape(page, others, above_traces)

    def _count_by_shape(self, page: Page, kinds: Kinds, above_traces: Container[int]) -> None:
        indexes = sorted(chain.from_iterable(kinds.values()))
        lines = page.lines_at(indexes)
        shapes = with_telling_numbers(b"\n".join(lines), page.marks).translate(_ZEROS).split(b"\n")
        shape_at, last_of = dict(zip(indexes, shapes, strict=True)), dict(zip(shapes, indexes, strict=True))
        if not last_of.keys() <= self._by_shape.keys():
            for at, line, shape in zip(indexes, lines, shapes, strict=True):
                if shape not in self._by_shape:
                    self._by_shape[shape] = self._tally_by_wording(line, page.first + at, above_traces)
                    self._known_bytes += len(shape) + 100
        for shape, count in Counter(shapes).items():
            if tally := self._by_shape[shape]:
                tally.count += count
                tally.last = max(tally.last, page.first + last_of[shape])
        for kind, own in kinds.items():
            if trial := self._on_trial.get(kind, (self._by_shape[shape_at[own[0]]], 0)):
                self._try_kind(kind, *trial, [self._by_shape[shape_at[at]] for at in own])

    def _tally_by_wording(self, line: bytes, number: int, above_traces: Container[int]) -> _Tally | None:
        wording = b"".join([wording_of(line), *re.findall(_TELLING_DIGIT, line)])
        if wording not in self._by_wording:
            self._by_wording[wording] = self._tally_for(line, number, number in above_traces)
            self._known_bytes += len(wording) + 100
        return self._by_wording[wording]

    def _try_kind(self, kind: bytes, tally: _Tally | None, lines: int, met: list[_Tally | None]) -> None:
        """Words lose letters in a kind, so two errors that differ in a word are always told apart by their shapes."""
        self._known_bytes += (len(kind) + 150) * (not lines)
        if any(it is not tally for it in met):
            self._on_trial[kind] = None
        elif lines + len(met) < _TRUSTED_FROM:
            self._on_trial[kind] = tally, lines + len(met)
        elif len(kind) < _TELLING_LENGTH or (tally and _rank_of(tally) <= GRAVITY["warning"]):
            self._on_trial[kind] = None
        else:
            self._by_kind[kind] = tally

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
