"""The words of an edit and of a test. Where the graph sees nothing, or everything, they tell what each is about."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from bee.diffs.declarations import indent_of
from bee.store.terms import terms_of_item

# Stems, each with how plainly it belongs, up to 1.
Bag = dict[str, float]

_KEYWORDS = """
and as assert async await bool break case catch class const continue def do elif else err error except expect expected
false fmt for from func function get got if import in int is it let new nil none not null of on or private public raise
return self should static str string test tests the this throw to true try undefined var void want while with
"""
_COMMON = frozenset(terms_of_item(_KEYWORDS))
_LONGEST_TEXT = 6000
_LINES_BEFORE, _LINES_AFTER, _LINES_GUARDED = 2, 3, 7


@lru_cache(1024)
def stems(text: str) -> frozenset[str]:
    """Of words, of their parts, and of names in snake case as a whole."""
    text = text[:_LONGEST_TEXT]
    joined = " ".join(it.replace("_", "") for it in re.findall(r"\w+", text) if "_" in it)
    return frozenset(it for it in terms_of_item(f"{text} {joined}") if len(it) > 1) - _COMMON


def bag_of(weighted: Iterable[tuple[str, float]]) -> Bag:
    bag: Bag = {}
    for text, weight in sorted(weighted, key=lambda it: it[1]):
        bag |= dict.fromkeys(stems(text), weight)
    return bag


def as_written(wanted: list[str], text: str) -> list[str]:
    """For each of these stems, the shortest word of the text that has it."""
    words = sorted({*re.findall(r"\w+", text), *re.findall(r"[A-Z]?[a-z]+", text)}, key=lambda it: (len(it), it))
    return list(dict.fromkeys(next((it for it in words if stem in stems(it)), stem) for stem in wanted))


def tokens(text: str) -> set[str]:
    """Names and numbers as they are written, if they are long enough to be no coincidence."""
    found = re.findall(r"\d[\d.]+\d|\w{3,}", text[:_LONGEST_TEXT])
    return {it for it in found if stems(it)}


def changed_tokens(change: str) -> set[str]:
    """Those that stand on only one side of it."""
    removed, added = (tokens("\n".join(it[1:] for it in change.split("\n") if it[:1] == mark)) for mark in "-+")
    return removed ^ added


def surroundings(lines: list[str], first: int, last: int) -> str:
    """Of `lines[first:last + 1]`: the lines nearby, the conditions that they stand under, and what they guard."""
    near = lines[max(first - _LINES_BEFORE, 0) : last + 1 + _LINES_AFTER]
    own = indent = indent_of("".join(lines[first : first + 1]))
    for line in reversed(lines[1:first]):
        if line.strip() and indent_of(line) < indent:
            near.append(line)
            indent = indent_of(line)
    for line in lines[last + 1 : last + 1 + _LINES_GUARDED]:
        if line.strip() and indent_of(line) <= own:
            break
        near.append(line)
    return "\n".join(near)


class Rarity:
    """From 0 for a word that all these bags have, to 1 for one that none has."""

    def __init__(self, bags: list[Bag]) -> None:
        self._having, self._total = Counter(word for bag in bags for word in bag), len(bags) + 2

    def of(self, word: str) -> float:
        return math.log(self._total / (self._having[word] + 1)) / math.log(self._total)


def likeness(one: Bag, other: Bag) -> float:
    return math.fsum(one[word] * other[word] for word in one.keys() & other.keys())
