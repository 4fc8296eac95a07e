"""Bee's own rules, each loaded and compiled only once a line has one of its `clues`."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, cached_property

import msgspec

from bee.console.reader import Handler, Reader
from bee.console.registry import load_reader

CLUES_FILE = os.path.join(os.path.dirname(__file__), "clues.json")
LINE_START = "\n"
_COMMON_LAST = "0:-()bwgymfpuhcdlrsnioate. "


class OwnRule:
    """A rule of the reader in `file`, or one of its patterns of routine lines."""

    def __init__(self, file: str, index: int, is_routine: bool) -> None:
        self._file, self._index, self.is_routine = file, index, is_routine

    @cached_property
    def reader(self) -> type[Reader]:
        return load_reader(self._file)

    @cached_property
    def handler(self) -> Handler:
        return self.reader.rules()[self._index].handler

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        patterns = self.reader.routine if self.is_routine else [rule.pattern for rule in self.reader.rules()]
        return re.compile(patterns[self._index])


class _Index:
    def __init__(self) -> None:
        with open(CLUES_FILE, "rb") as file:
            rows = msgspec.json.decode(file.read())
        self.rules = [OwnRule(*row[:3]) for row in rows]
        # The rules' numbers by their clues. Each clue is filed under its first character if it starts a line, and else
        # under a rare one, which spares searching most lines for it.
        self._anywhere: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
        self._at_start: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
        for number, (*_, clues) in enumerate(rows):
            for clue in clues:
                if clue.startswith(LINE_START):
                    self._at_start[clue[1]].setdefault(clue[1:], []).append(number)
                else:
                    self._anywhere[min(clue, key=_COMMON_LAST.find)].setdefault(clue, []).append(number)
        self._starts = {first: tuple(starts) for first, starts in self._at_start.items()}

    def hits(self, texts: Collection[str]) -> Iterator[tuple[str, list[int]]]:
        for text in texts:
            bare = text.lstrip()
            if bare.startswith(self._starts.get(bare[:1], ())):
                yield from ((text, rules) for clue, rules in self._at_start[bare[0]].items() if bare.startswith(clue))
        for rare, clues in self._anywhere.items():
            joined = "\n".join([text for text in texts if rare in text]) + "\n"
            for clue, rules in clues.items():
                at = joined.find(clue)
                while at >= 0:
                    end = joined.find("\n", at)
                    yield joined[joined.rfind("\n", 0, at) + 1 : end], rules
                    at = joined.find(clue, end)


_index = cache(_Index)


def possible_rules(texts: Collection[str]) -> dict[str, list[OwnRule]]:
    """For each of these lines that has a clue, the rules that may match it: in their order, the routine ones last.

    The lines' digits must be 0.
    """
    index, numbers = _index(), defaultdict[str, set[int]](set)
    for text, rules in index.hits(texts):
        numbers[text].update(rules)
    return {text: [index.rules[number] for number in sorted(found)] for text, found in numbers.items()}


def from_first_match(rules: list[OwnRule], text: str) -> list[OwnRule]:
    for at, rule in enumerate(rules):
        if rule.pattern.match(text):
            return rules[at:]
    return []
