"""Finding a source's blocks in other text, through an index of the source alone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from bee.context.markdown import Paragraph
from bee.context.records import Finding, Place

LEAST_CHARACTERS = 64
LEAST_SIMILARITY = 0.6
_LISTED_PLACES = 100
# These bound the work for one block, however many of the source's are like it.
_INDEX_ENTRIES = 200
_CANDIDATES = 8
_LEAST_KNOWN_PAIRS = 0.2
# Chinese and Japanese put no spaces between words.
_WORD = r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+"
_INVISIBLE = r"[\xad\u200c\u200d\u2060\ufeff]"
_ASCII_WORDS = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256))

Pair = tuple[str, str]


class _Places:
    def __init__(self) -> None:
        self.listed: list[Place] = []
        self.count = 0

    def add(self, place: Place) -> None:
        self.count += 1
        if len(self.listed) < _LISTED_PLACES:
            self.listed.append(place)
        elif (place.similarity or 0) > (self.listed[-1].similarity or 0):
            self.listed[-1] = place
        else:
            return
        if place.similarity:
            self.listed.sort(key=lambda it: -(it.similarity or 0))


class _Passage(Struct, eq=False):
    """A block of the source or one of its list items, with its words and pairs of words."""

    text: Paragraph
    within: Paragraph
    features: set[str | Pair]


# A passage of the source, the text that is like it, and their similarity.
_Match = tuple[_Passage, Paragraph, float]


def _words(text: str) -> list[str]:
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return re.findall(_WORD, re.sub(_INVISIBLE, "", unicodedata.normalize("NFKC", text)).casefold())


def _passages(block: Paragraph) -> list[Paragraph]:
    return [it for it in (block, *block.list_items()) if len(it.text) >= LEAST_CHARACTERS] if block.items else [block]


class _NearIndex:
    def __init__(self, blocks: list[Paragraph]) -> None:
        self._by_pair: dict[Pair, list[_Passage]] = {}
        for block in blocks:
            for text in _passages(block):
                words = _words(text.text)
                pairs = set(pairwise(words))
                passage = _Passage(text, block, {*words, *pairs})
                for pair in pairs:
                    self._by_pair.setdefault(pair, []).append(passage)

    def like(self, text: Paragraph, before: int | None) -> Iterator[tuple[_Passage, float]]:
        """The source's passages that are like `text`, of those that end before that line."""
        words = _words(text.text)
        known = list(filter(self._by_pair.__contains__, pairwise(words)))
        if len(known) < _LEAST_KNOWN_PAIRS * len(words):
            return
        hits: Counter[_Passage] = Counter()
        room = _INDEX_ENTRIES + len(known)
        for passages in sorted(map(self._by_pair.__getitem__, dict.fromkeys(known)), key=len):
            hits.update(passages[:room])
            if (room := room - len(passages)) <= 0:
                break
        features = {*words, *pairwise(words)}
        candidates = [it for it, _ in hits.most_common() if before is None or it.text.end_line < before]
        for passage in candidates[:_CANDIDATES]:
            similarity = 2 * len(features & passage.features) / (len(features) + len(passage.features))
            if similarity >= LEAST_SIMILARITY:
                yield passage, similarity


def _overlap(one: Paragraph, other: Paragraph) -> bool:
    return one.line <= other.end_line and other.line <= one.end_line


def _told_once(matches: list[_Match], block: Paragraph) -> list[_Match]:
    """A list and its items would tell one likeness twice: the telling that covers most stands."""
    of_blocks: list[_Match] = []
    of_items: list[_Match] = []
    for match in sorted(matches, key=lambda it: -it[2] * min(len(it[0].text.text), len(it[1].text))):
        passage, text, _ = match
        is_whole = passage.text is passage.within or text is block
        rivals = of_blocks + of_items if is_whole else of_blocks
        if not any(_overlap(ours.text, passage.text) and _overlap(theirs, text) for ours, theirs, _ in rivals):
            (of_blocks if is_whole else of_items).append(match)
    return of_blocks + of_items


class RepeatFinder:
    """Is shown the other files' blocks one by one, and remembers only where the source's were found."""

    def __init__(self, path: str, blocks: list[Paragraph], near: bool) -> None:
        self._path = path
        self._blocks = [block for block in blocks if len(block.text) >= LEAST_CHARACTERS]
        self._first = {block.text: block for block in reversed(self._blocks)}
        self._exact: dict[str, _Places] = {}
        self._index = _NearIndex(self._blocks) if near else None
        self._near: dict[_Passage, _Places] = {}
        self._repeats: set[int] = set()

    def compare_with_itself(self) -> None:
        """Text that the source has several times is one finding, at its first place."""
        for block in self._blocks:
            if self._first[block.text] is not block:
                self._repeats.add(block.line)
                self._add_exact(self._path, block)
            elif self._index:
                self._compare_nearly(self._index, self._path, block, itself=True)

    def compare(self, path: str, block: Paragraph) -> None:
        if block.text in self._first:
            self._add_exact(path, block)
        if self._index and len(block.text) >= LEAST_CHARACTERS:
            self._compare_nearly(self._index, path, block, itself=False)

    def _add_exact(self, path: str, block: Paragraph) -> None:
        self._exact.setdefault(block.text, _Places()).add(Place(path, block.line, block.end_line))

    def _compare_nearly(self, index: _NearIndex, path: str, block: Paragraph, itself: bool) -> None:
        matches = [
            (passage, text, similarity)
            for text in _passages(block)
            for passage, similarity in index.like(text, text.line if itself else None)
            if (passage.within.line not in self._repeats if itself else passage.within.text != block.text)
        ]
        for passage, text, similarity in _told_once(matches, block):
            place = Place(path, text.line, text.end_line, round(similarity, 2))
            self._near.setdefault(passage, _Places()).add(place)

    def findings(self) -> list[Finding]:
        """Largest first."""
        found = [(it, self._exact[it.text]) for it in self._blocks if it.text in self._exact]
        found = [(block, places) for block, places in found if block.line not in self._repeats]
        found += [(passage.text, places) for passage, places in self._near.items()]
        findings = []
        for block, places in sorted(found, key=lambda it: (-len(it[0].text), it[0].line)):
            similarity = places.listed[0].similarity
            findings.append(
                Finding(
                    self._path, block.line, block.end_line, len(block.text), "near" if similarity else "exact",
                    places.listed, places.count, similarity,
                )
            )  # fmt: skip
        return findings
