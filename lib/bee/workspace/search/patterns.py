"""Finding the lines of a block of text that match a pattern."""

import re
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from bee.stream.problems import BeeError, UsageError
from bee.text.patterns import compile_pattern
from bee.workspace.search.literals import plain_texts, required_literals

if TYPE_CHECKING:
    import regex

# For one block of lines.
_TIMEOUT_SECONDS = 2.0
# Without regard to case these equal i, k and s, which lowering bytes cannot know.
_UNUSUAL_CASES = tuple(letter.encode() for letter in "\u0130\u0131\u212a\u017f")
# A pattern with none of this finds in a whole text what it finds in each line, and does not run past one.
_NEEDS_ONE_LINE = r"\\[^\WbBdSw]|\[\^|\[:|\((?:\?[^:]|\*)|[\x00-\n]"

# A line's index in its block, its text, and where in it the match starts.
Hit = tuple[int, str, int]


class LineMatcher:
    def __init__(self, patterns: Sequence[str], fixed_strings: bool, ignore_case: bool, whole_words: bool) -> None:
        if any("\n" in pattern for pattern in patterns):
            raise UsageError("a pattern matches within one line; leave the line break out")
        if not fixed_strings and all(pattern.startswith("(?i)") for pattern in patterns):
            patterns, ignore_case = [pattern[4:] for pattern in patterns], True
        # Of two texts that start alike, -o gives the longer.
        self._sources = [re.escape(it) for it in sorted(patterns, key=len, reverse=True)] if fixed_strings else patterns
        self._ignore_case, self._whole_words = ignore_case, whole_words
        required = [required_literals(source) for source in self._sources]
        texts = list(dict.fromkeys(text for it in required for text in it)) if all(required) else []
        if any((ignore_case and not text.isascii()) or re.search("[\r\ud800-\udfff\ufffd]", text) for text in texts):
            texts = []
        self._literals = [(text.lower() if ignore_case else text).encode() for text in texts]
        self._is_plain = bool(texts and not whole_words and all(map(plain_texts, self._sources)))
        # How much text to give it at once. Plain texts cannot time out, and it is quicker to read most files whole.
        self.block_bytes = 256 << 10 if self._is_plain else 96 << 10
        self._in_whole_text = not any(re.search(_NEEDS_ONE_LINE, source) for source in self._sources)
        self._compiled: regex.Pattern[str] | None = None
        self._deadline = 0.0
        if not self._is_plain:
            self._pattern()

    def _pattern(self) -> "regex.Pattern[str]":
        if self._compiled is None:
            # Each alone first, so that an error names the position in what the user wrote.
            for source in self._sources:
                compile_pattern(source)
            # In `(?|`, every branch counts its groups from 1.
            branches = "|".join(f"(?:{source})" for source in self._sources)
            source = f"(?|{branches})" if len(self._sources) > 1 else self._sources[0]
            source = rf"(?<!\w)(?:{source})(?!\w)" if self._whole_words else source
            self._compiled = compile_pattern(f"(?m{'i' * self._ignore_case}){source}")
        return self._compiled

    def misses(self, block: bytes) -> list[Hit]:
        """The lines without a match."""
        matching = {index for index, _, _ in self.hits(block)}
        return [(index, line, 0) for index, line in enumerate(_text_of(block).split("\n")) if index not in matching]

    def parts(self, block: bytes) -> list[Hit]:
        """Each match that is not empty, as if it were its line."""
        hits, find = self.hits(block), self._pattern().finditer
        try:
            return [(at, it[0], 0) for at, line, _ in hits for it in find(line, timeout=_TIMEOUT_SECONDS) if it[0]]
        except TimeoutError:
            raise _too_slow() from None

    def hits(self, block: bytes) -> list[Hit]:
        """The block is whole lines of UTF-8, which may be damaged."""
        try:
            if not self._literals or (self._ignore_case and _has_unusual_case(block)):
                self._deadline = time.process_time() + _TIMEOUT_SECONDS
                text = _text_of(block)
                return list(self._in_text(text) if self._in_whole_text else self._in_lines(text))
            found = _lines_with(block, _finder(block.lower() if self._ignore_case else block, self._literals))
            if self._is_plain or not found:
                return found
            self._deadline = time.process_time() + _TIMEOUT_SECONDS
            return [(index, line, column) for index, line, _ in found if (column := self._search(line)) >= 0]
        except TimeoutError:
            raise _too_slow() from None

    def _search(self, text: str, start: int = 0) -> int:
        # The library counts processor time, so a busy machine causes no timeout.
        left = self._deadline - time.process_time()
        if left <= 0:
            raise TimeoutError
        found = self._pattern().search(text, start, timeout=left)
        return found.start() if found else -1

    def _in_text(self, text: str) -> Iterator[Hit]:
        index, end = 0, -1
        while end < len(text) and (at := self._search(text, end + 1)) >= 0:
            start = text.rfind("\n", 0, at) + 1
            index += text.count("\n", max(end, 0), start)
            end = text.find("\n", at) % (len(text) + 1)
            yield index, text[start:end], at - start

    def _in_lines(self, text: str) -> Iterator[Hit]:
        search = self._pattern().search
        for index, line in enumerate(text.split("\n")):
            if found := search(line, timeout=_TIMEOUT_SECONDS):
                yield index, line, found.start()
            # Asking for the time costs more than most lines do.
            if not index % 8 and time.process_time() > self._deadline:
                raise TimeoutError


def _text_of(block: bytes) -> str:
    return block.decode(errors="replace").replace("\r\n", "\n").removesuffix("\n")


def _too_slow() -> BeeError:
    return BeeError("pattern-timeout", "the pattern took too long; avoid nested repetition")


def _has_unusual_case(block: bytes) -> bool:
    return not block.isascii() and any(letter in block for letter in _UNUSUAL_CASES)


def _lines_with(block: bytes, find: Callable[[int], int]) -> list[Hit]:
    hits, index, end = [], 0, 0
    while (at := find(end)) >= 0:
        start = block.rfind(b"\n", 0, at) + 1
        index += block.count(b"\n", end, start)
        if (end := block.find(b"\n", at)) >= 0:
            line = block[start:end].decode("utf-8", "replace").removesuffix("\r")
        else:
            line, end = block[start:].decode("utf-8", "replace"), len(block)
        hits.append((index, line, at - start if line.isascii() else len(block[start:at].decode("utf-8", "replace"))))
    return hits


def _finder(block: bytes, literals: list[bytes]) -> Callable[[int], int]:
    """Gives the first place of any literal from a line's end on, or -1."""
    if len(literals) == 1:
        return partial(block.find, literals[0])
    places = sorted([at for literal in literals for at in _first_in_each_line(block, literal)])
    return lambda start: places[bisect_left(places, start)] if places and start <= places[-1] else -1


def _first_in_each_line(block: bytes, literal: bytes) -> list[int]:
    places = []
    at = block.find(literal)
    while at >= 0:
        places.append(at)
        end = block.find(b"\n", at)
        at = block.find(literal, end) if end >= 0 else -1
    return places
