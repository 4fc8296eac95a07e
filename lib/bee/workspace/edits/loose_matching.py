"""Finding lines in a file although they were copied carelessly, and the nearest ones if they are not there."""

import heapq
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice, repeat

from bee.stream.records import Source
from bee.stream.units import abridged
from bee.workspace.changes.textfile import without_end
from bee.workspace.edits.occurrences import occurrences

_PLAIN = {
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),
    **dict.fromkeys(range(0x2018, 0x201C), "'"),
    **dict.fromkeys(range(0x201C, 0x2020), '"'),
    **dict.fromkeys([0xA0, *range(0x2002, 0x200B), 0x202F, 0x205F, 0x3000], " "),
}
_TYPOGRAPHIC = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
MOST_LISTED = 10
_FEW_PLACES = 64
_SHOWN_LINES = 12
_SHOWN_CHARACTERS = 2000
_COMPARED_CHARACTERS = 300


def folded(text: str) -> str:
    """With plain dashes, quotes and spaces. Every character keeps its position."""
    return text if text.isascii() else _TYPOGRAPHIC.sub(lambda found: _PLAIN[ord(found[0])], text)


TYPOGRAPHY = "typographic quotes, dashes and spaces"
# What each pass overlooks, and the form in which it compares lines.
_PASSES: dict[str, Callable[[str], str]] = {
    "": without_end,
    "trailing whitespace": str.rstrip,
    "indentation": str.strip,
    TYPOGRAPHY: lambda line: folded(line).strip(),
}


class _Index:
    """A file as one pass sees it: a character for each line, which is NUL for those that nobody seeks."""

    def __init__(self, lines: Iterable[str], vocabulary: Iterable[str]) -> None:
        self.codes = {line: chr(number) for number, line in enumerate(dict.fromkeys(vocabulary), 1)}
        self.text = "".join(map(self.codes.get, lines, repeat("\0")))
        self.places: dict[str, list[int]] = {code: [] for code in self.codes.values()}
        for found in re.finditer("[^\0]", self.text):
            self.places[found[0]].append(found.start())

    def find(self, wanted: Iterable[str], start: int) -> Iterator[int]:
        sought = "".join(self.codes[line] for line in wanted)
        rarest = min(range(len(sought)), key=lambda offset: len(self.places[sought[offset]]))
        places = self.places[sought[rarest]]
        first = bisect_left(places, start + rarest)
        if len(places) - first > _FEW_PLACES:
            return occurrences(self.text, sought, places[first] - rarest)
        return (at - rarest for at in places[first:] if self.text.startswith(sought, at - rarest))


class LineFinder:
    """`vocabulary` has every line that will be sought."""

    def __init__(self, lines: Sequence[str], vocabulary: Iterable[str]) -> None:
        self._lines, self._vocabulary = lines, set(vocabulary)
        self._indexes: dict[str, _Index] = {}

    def find(
        self, sought: Sequence[str], start: int = 0, *, at_end: bool = False, most: int = MOST_LISTED + 1
    ) -> tuple[list[int], str]:
        """Where the strictest pass that finds the lines finds them first, and what that pass overlooks."""
        if at_end:
            start = max(start, len(self._lines) - len(sought))
        for overlooked, form in _PASSES.items():
            if hits := list(islice(self._index(overlooked).find(map(form, sought), start), most)):
                return hits, overlooked
        return [], ""

    def fits(self, sought: Sequence[str], at: int, overlooked: str) -> bool:
        form = _PASSES[overlooked]
        return at >= 0 and [*map(form, self._lines[at : at + len(sought)])] == [*map(form, sought)]

    def _index(self, overlooked: str) -> _Index:
        if overlooked not in self._indexes:
            form = _PASSES[overlooked]
            self._indexes[overlooked] = _Index(map(form, self._lines), map(form, self._vocabulary))
        return self._indexes[overlooked]

    def nearest(self, path: str, sought: Sequence[str]) -> list[Source]:
        """The stretch that is most like the sought lines, with its focus on the first that differs."""
        index = self._index("indentation")
        wanted = [line.strip() for line in sought]
        votes: Counter[int] = Counter()
        for offset, line in enumerate(wanted[:200]):
            # A line that stands everywhere, such as a closing brace, says little about the place.
            found = index.places[index.codes[line]] if line else []
            for place in found[:200]:
                votes[place - offset] += len(line) * 1000 // len(found)
        longest = max(range(len(wanted)), key=lambda offset: len(wanted[offset]))
        if not index.places[index.codes[wanted[longest]]]:
            for place, likeness in _most_alike(wanted[longest], self._lines):
                votes[place - longest] += int(min(len(wanted[longest]), _COMPARED_CHARACTERS) * 1000 * likeness)
        if not votes:
            return []
        start = max(votes.most_common(1)[0][0], 0)
        differing = (at for at, line in enumerate(wanted) if not index.text.startswith(index.codes[line], start + at))
        return excerpt(path, self._lines, start, start + len(wanted), start + next(differing, 0))


def _most_alike(wanted: str, lines: Sequence[str]) -> list[tuple[int, float]]:
    wanted = wanted[:_COMPARED_CHARACTERS]
    pieces = {wanted[at : at + 3] for at in range(0, max(len(wanted) - 2, 1), max(len(wanted) // 24, 1))}
    any_piece = re.compile("|".join(map(re.escape, sorted(pieces))))

    def start_of(at: int) -> str:
        return lines[at].strip()[:_COMPARED_CHARACTERS]

    candidates = heapq.nlargest(20, range(len(lines)), key=lambda at: len(set(any_piece.findall(start_of(at)))))
    scored = [(at, SequenceMatcher(None, wanted, start_of(at), autojunk=False).ratio()) for at in candidates]
    return [(at, likeness) for at, likeness in scored if likeness > 0.3]


def excerpt(path: str, lines: Sequence[str], start: int, end: int, focus: int) -> list[Source]:
    """Some of `lines[start:end]` around `focus`, all counted from 0."""
    focus = min(focus, len(lines) - 1)
    start = max(min(start, focus), focus - _SHOWN_LINES // 2)
    end = min(max(end, focus + 1), len(lines), start + _SHOWN_LINES)
    text = "".join(lines[start:end])
    if len(text) > _SHOWN_CHARACTERS:
        start, end, text = focus, focus + 1, abridged(lines[focus], _SHOWN_CHARACTERS)
    cut_short = len(text) < len(lines[focus])
    return [Source(path, start + 1, end, text, focus + 1, shortened=["text"] * cut_short)]


def listed(numbers: Sequence[int], *, are_all: bool = True) -> str:
    distinct = list(dict.fromkeys(numbers))
    count = f" {len(distinct) - MOST_LISTED}" if are_all else ""
    more = f" and{count} more" if len(distinct) > MOST_LISTED else ""
    return f"line{'s' * (len(distinct) > 1)} {', '.join(map(str, distinct[:MOST_LISTED]))}{more}"
