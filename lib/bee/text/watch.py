"""Noticing the alarms and the odd lines of a long text.

A long log says the same few things with other numbers. Each kind of line is looked at once, and a chunk that has only
kinds that are known to be dull needs no further look.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from bee.stream.entries import TextChunk
from bee.text.alarms import CERTAIN, alarm_in, shape_of, suspect_lines, with_telling_numbers, without_ids
from bee.text.steps import has_step_sign
from bee.text.terminal import as_drawn

_REMEMBERED_SHAPES = 30_000
_REMEMBERED_BYTES = 1 << 20
# How many lines of one shape are noticed, if they are certain errors.
_ALIKE = 30
# A line is odd if its kind is this rare, and nearly all around it are of one that is common.
_RARE, _COMMON, _AROUND, _COMMON_SHARE = 3, 20, 10, 0.7
# A text with more new suspects than this is full of them. Each chunk then gets a few looks, at the strongest.
_THOROUGH, _FEW = 5000, 60
_STRONG_WORDS = (b"error:", b"ERROR", b"FAIL", b"fatal", b"FATAL", b"panic")


class Sightings(Struct):
    """By their index among a chunk's `lines`. An alarm comes with whether it is certain and new."""

    lines: list[bytes]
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

    def is_dull(self, lines: Iterable[bytes]) -> bool:
        return self._dull.issuperset(map(without_ids, lines))

    def sightings(self, chunk: TextChunk) -> Sightings | None:
        data = chunk.data.removesuffix(b"\n")
        kinds = without_ids(with_telling_numbers(data)).split(b"\n")
        if self._dull.issuperset(kinds):
            return None
        lines, counts = data.split(b"\n"), Counter(kinds)
        self._forget_if_full()
        new = counts.keys() - self._dull - self._suspect
        if new:
            self._learn({kind: line for kind, line in zip(kinds, lines, strict=True) if kind in new})
        suspects = [index for index, kind in enumerate(kinds) if kind in self._suspect]
        odd = list(self._odd(kinds, counts, new))[: max(_THOROUGH - self._odd_lines, _RARE)]
        self._odd_lines += len(odd)
        return Sightings(
            lines, list(self._alarms(lines, suspects)), odd, has_step_sign(b"\n".join([lines[at] for at in suspects]))
        )

    def _forget_if_full(self) -> None:
        if self._kind_bytes > _REMEMBERED_BYTES:
            self._dull, self._suspect, self._kind_bytes = set(), set(), 0
        if len(self._shapes) > _REMEMBERED_SHAPES:
            self._shapes = Counter(dict(self._shapes.most_common(_REMEMBERED_SHAPES // 2)))
            self._certain &= self._shapes.keys()

    def _learn(self, examples: dict[bytes, bytes]) -> None:
        said = b"\n".join(examples.values())
        suspects = {said[start:end] for start, end in suspect_lines(said)}
        if has_step_sign(said):
            suspects.update(filter(has_step_sign, examples.values()))
        for kind, line in examples.items():
            (self._suspect if line in suspects else self._dull).add(kind)
        self._kind_bytes += sum(map(len, examples)) + 50 * len(examples)

    def _alarms(self, lines: list[bytes], suspects: list[int]) -> Iterator[tuple[int, bool]]:
        is_full = self._looks > _THOROUGH
        for index, shape in islice(self._adding(lines, suspects, is_full), _FEW if is_full else None):
            self._looks += 1
            if alarm := alarm_in(as_drawn(lines[index].decode(errors="replace"))[0]):
                self._certain.update([shape] * (alarm[0] == CERTAIN))
                yield index, alarm[0] == CERTAIN and self._shapes[shape] <= _RARE

    def _adding(self, lines: list[bytes], suspects: list[int], strong_only: bool) -> Iterator[tuple[int, int]]:
        """The suspects whose shape has not come too often, with that shape."""
        for index in suspects:
            if not strong_only or any(map(lines[index].__contains__, _STRONG_WORDS)):
                self._shapes[shape := shape_of(lines[index])] += 1
                if self._shapes[shape] <= (_ALIKE if shape in self._certain else _RARE):
                    yield index, shape

    def _odd(self, kinds: list[bytes], counts: Counter[bytes], new: set[bytes]) -> Iterator[int]:
        """Lines of a new kind that stand alone among many that are alike."""
        rare = {kind for kind in new if counts[kind] <= _RARE and kind.strip()}
        if rare and len(counts) * _COMMON // 4 <= len(kinds):
            for index in [index for index, kind in enumerate(kinds) if kind in rare]:
                around = kinds[max(index - _AROUND, 0) : index + _AROUND + 1]
                if sum(counts[kind] >= _COMMON for kind in around) >= _COMMON_SHARE * len(around):
                    yield index
