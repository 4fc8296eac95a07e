"""Noticing the alarms and the odd lines of a long text.

Each kind of line is looked at once, and a page that has only kinds that are known to be dull needs no further look.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from bee.text.alarms import CERTAIN, alarm_in, lines_with, shape_of, suspect_lines, zeros_in
from bee.text.page import Page
from bee.text.steps import STEP_SIGNS, has_step_sign
from bee.text.terminal import as_drawn

_REMEMBERED_SHAPES = 30_000
_REMEMBERED_BYTES = 1 << 20
# How many lines of one shape are noticed, if they are certain errors.
_ALIKE = 30
_SAID_ENOUGH = 100
# A line is odd if its kind is this rare, and nearly all around it are of one that is common.
_RARE, _COMMON, _AROUND, _COMMON_SHARE = 3, 20, 10, 0.7
# A text with more new suspects than this is full of them. Each page then gets a few looks, at the strongest.
_THOROUGH, _FEW = 5000, 60
_STRONG_WORDS = (b"error:", b"ERROR", b"FAIL", b"fatal", b"FATAL", b"panic")


class Sightings(Struct):
    """By their index among a page's lines. An alarm comes with whether it is certain and new."""

    alarms: list[tuple[int, bool]]
    odd: list[int]
    has_step_sign: bool


class Watch:
    def __init__(self) -> None:
        self._dull: set[bytes] = set()
        self._suspect: set[bytes] = set()
        self._kind_bytes = 0
        self._shapes: Counter[int] = Counter()
        self._certain: set[int] = set()
        self._looks = self._odd_lines = 0

    def is_dull(self, page: Page) -> bool:
        return self._dull.issuperset(page.kinds)

    def sightings(self, page: Page) -> Sightings:
        self._forget_if_full()
        if new := [kind for kind in page.kinds if kind not in self._dull and kind not in self._suspect]:
            self._learn(new, page.examples_of(new))
        suspects = page.indexes_of(self._suspect.intersection(page.kinds))
        odd = list(islice(_odd_lines(page, new), max(_THOROUGH - self._odd_lines, _RARE)))
        self._odd_lines += len(odd)
        lines = page.lines_at(suspects)
        alarms = list(self._alarms(zip(suspects, lines, strict=True)))
        self._retire([kind for kind in self._suspect.intersection(page.kinds) if len(page.kinds[kind]) > _RARE], page)
        return Sightings(alarms, odd, has_step_sign(b"\n".join(lines)))

    def _retire(self, kinds: list[bytes], page: Page) -> None:
        """A suspect that has come very often with no 0 in it has nothing worse to say."""
        for kind, line in zip(kinds, page.examples_of(kinds), strict=True):
            if self._shapes[shape_of(line)] > _SAID_ENOUGH and not any(zeros_in(line)) and not has_step_sign(line):
                self._suspect.remove(kind)
                self._dull.add(kind)

    def _forget_if_full(self) -> None:
        if self._kind_bytes > _REMEMBERED_BYTES:
            self._dull, self._suspect, self._kind_bytes = set(), set(), 0
        if len(self._shapes) > _REMEMBERED_SHAPES:
            self._shapes = Counter(dict(self._shapes.most_common(_REMEMBERED_SHAPES // 2)))
            self._certain &= self._shapes.keys()

    def _learn(self, kinds: list[bytes], examples: list[bytes]) -> None:
        said = b"\n".join(examples)
        suspects = {said[start:end] for start, end in (*suspect_lines(said), *lines_with(STEP_SIGNS, said))}
        for kind, line in zip(kinds, examples, strict=True):
            (self._suspect if line in suspects else self._dull).add(kind)
        self._kind_bytes += sum(map(len, kinds)) + 49 * len(kinds)

    def _alarms(self, suspects: Iterable[tuple[int, bytes]]) -> Iterator[tuple[int, bool]]:
        is_full = self._looks > _THOROUGH
        for index, line, shape in islice(self._adding(suspects, is_full), _FEW if is_full else None):
            self._looks += 1
            if alarm := alarm_in(as_drawn(line.decode(errors="replace"))[0]):
                self._certain.update([shape] * (alarm[0] == CERTAIN))
                yield index, alarm[0] == CERTAIN and self._shapes[shape] <= _RARE

    def _adding(self, suspects: Iterable[tuple[int, bytes]], strong_only: bool) -> Iterator[tuple[int, bytes, int]]:
        """The suspects whose shape has not come too often, with that shape."""
        for index, line in suspects:
            if not strong_only or any(map(line.__contains__, _STRONG_WORDS)):
                self._shapes[shape := shape_of(line)] += 1
                if self._shapes[shape] <= (_ALIKE if shape in self._certain else _RARE):
                    yield index, line, shape


def _odd_lines(page: Page, new: list[bytes]) -> Iterator[int]:
    """Lines of a new kind that stand alone among many that are alike."""
    kinds, lines = page.kinds, page.line_count
    if new and len(kinds) * _COMMON // 4 <= lines:
        common = set(page.indexes_of(kind for kind, indexes in kinds.items() if len(indexes) >= _COMMON))
        for index in page.indexes_of(kind for kind in new if len(kinds[kind]) <= _RARE and kind.strip()):
            around = range(max(index - _AROUND, 0), min(index + _AROUND + 1, lines))
            if len(common.intersection(around)) >= _COMMON_SHARE * len(around):
                yield index
