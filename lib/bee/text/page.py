"""Some thousand lines, sorted by kind once for all who look at them.

A long log says the same few things with other numbers. A line's kind is what is left without digits and the letters of
hexadecimal ids, which one pass over the bytes gives. Whoever knows a kind need not look at its lines again.
"""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain, count, pairwise

from bee.text.alarms import without_ids

# What stands before a number whose first digit tells how things went: a numeric level, and an HTTP status.
_LEVEL = b'"level":'
_MARKS = (_LEVEL, b'" ', b"status=", b'"status":', b'"statusCode":')
_LETTERS = bytes.maketrans(b"123456", b"UVWXYZ")
_SAMPLE_BYTES = 1 << 10
# Fewer than one line in so many are picked out quicker than all are split.
_FEW_OF = 20
# Numbers that exist already need not be made for each line, and freed.
_INDEXES = list(range(1 << 12))
# Split into words, a line takes many times its own memory.
_LONGEST_WORDED = 1 << 14
_MANY_KINDS = 400
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_BEFORE_A_WORD = re.compile(rb"(?:\x1b|\^\[|\\u000b)\[[0:;?]*[A-Za-z]|[IWEF](?=0000 00:)")
_ALPHANUMERIC = bytes(byte for byte in range(128) if chr(byte).isalnum())
_WORDS_ONLY = bytes(byte if byte in _ALPHANUMERIC else 32 for byte in range(256))

Kinds = dict[bytes, Sequence[int]]


class Page:
    """Whole lines, of which the first has the number `first`."""

    def __init__(self, first: int, data: bytes) -> None:
        self.first, self.data = first, data if data.endswith(b"\n") or not data else data + b"\n"
        # Once the kinds are known: the marks that it has.
        self.marks: Collection[bytes] = _MARKS

    @cached_property
    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")[:-1]

    @cached_property
    def line_count(self) -> int:
        return sum(map(len, self.kinds.values()))

    @cached_property
    def _lengths(self) -> list[int]:
        return list(map(len, io.BytesIO(self.data)))

    def lines_at(self, indexes: Sequence[int]) -> list[bytes]:
        if len(indexes) * _FEW_OF > self.line_count:
            return list(map(self.lines.__getitem__, indexes))
        lines, start = {}, 0
        for last, at in pairwise([0, *sorted(indexes)]):
            start += sum(self._lengths[last:at])
            lines[at] = self.data[start : start + self._lengths[at] - 1]
        return list(map(lines.__getitem__, indexes))

    @cached_property
    def kinds(self) -> Kinds:
        """The indexes of each kind's lines."""
        # Searching the kinds for a mark is much quicker than searching the lines, and the first few foretell the rest.
        expected = _marks_in(without_ids(self.data[:_SAMPLE_BYTES]))
        told = with_telling_numbers(self.data, expected)
        kinds = _by_kind(told)
        self.marks = marks = expected | _marks_in(b"".join(kinds))
        if (retold := with_telling_numbers(told, marks - expected)) != told:
            kinds = _by_kind(retold)
        return _joined_by_wording(kinds, retold) if len(kinds) > _MANY_KINDS else kinds

    def indexes_of(self, kinds: Iterable[bytes]) -> list[int]:
        return sorted(chain.from_iterable(map(self.kinds.__getitem__, kinds)))

    def examples_of(self, kinds: Iterable[bytes]) -> list[bytes]:
        return self.lines_at([self.kinds[kind][-1] for kind in kinds])


def _by_kind(data: bytes) -> Kinds:
    left = without_ids(data)
    first = left[: left.find(b"\n", 0, _SAMPLE_BYTES) + 1]
    if first and left.endswith(first * 2) and left == first * (lines := len(left) // len(first)):
        return {first: range(lines)}
    indexes = defaultdict(list)
    for index, kind in zip(chain(_INDEXES, count(len(_INDEXES))), io.BytesIO(left), strict=False):
        indexes[kind].append(index)
    return dict(indexes)


def _joined_by_wording(kinds: Kinds, data: bytes) -> Kinds:
    """Ids with other letters make each line a kind of its own. If that explains most kinds, go by wording."""
    lines, alike = zeroed(data).split(b"\n"), defaultdict(list)
    single = [kind for kind, indexes in kinds.items() if len(indexes) == 1 and ord("0") in lines[indexes[0]]]
    for kind in single if 2 * len(single) > len(kinds) else ():
        alike[wording_of(lines[kinds[kind][0]])].append(kind)
    if 2 * (sum(map(len, alike.values())) - len(alike)) > len(kinds):
        for wording, members in alike.items():
            # No kind has a digit, so this is none of them.
            kinds[b"0" + wording] = [kinds.pop(kind)[0] for kind in members]
    return kinds


def _marks_in(kinds: bytes) -> set[bytes]:
    return {mark for mark in _MARKS if without_ids(mark) in kinds}


def with_telling_numbers(data: bytes, marks: Collection[bytes] = _MARKS) -> bytes:
    """With a letter for the first digit of a numeric level and of an HTTP error, so that it outlasts the digits."""
    for mark in marks:
        if mark == _LEVEL:
            data = re.sub(rb'"level": ?([1-6])0', lambda found: _LEVEL + found[1].translate(_LETTERS) + b" ", data)
        else:
            data = data.replace(mark + b"4", mark + b"X ").replace(mark + b"5", mark + b"Z ")
    return data


def zeroed(data: bytes) -> bytes:
    return data.translate(_ZEROS)


def with_words_apart(data: bytes) -> bytes:
    """A word after a colour code, and glog's letter for the level, touch a digit and are no ids. Digits must be 0."""
    return _BEFORE_A_WORD.sub(lambda found: found[0] + b" ", data)


def wording_of(line: bytes) -> bytes:
    """Equal for lines that differ only in words with a digit in them. It knows more ids than a kind, and is slower."""
    if len(line) > _LONGEST_WORDED:
        return line
    words = with_words_apart(zeroed(line)).translate(_WORDS_ONLY).split()
    return b" ".join([*filter(bytes.isalpha, words), line.translate(None, _ALPHANUMERIC)])
