"""The order in which few failures show many bugs.

One wrong value fails dozens of assertions, each at a place of its own, and nothing proves that they are one cause. So
they stay apart, and each next place in the order goes to the failure that is least like those before it.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from bee.findings.records import Diagnostic, FindingRecord

# No budget shows more than this many, so the rest keep the order in which they came.
_ARRANGED = 100
# An exception that shares this much with an earlier one waits its turn among the assertions.
_ALIKE = 0.5
_MESSAGE_READ = 200
_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\dA-Za-z_]+"


class Leader(Struct):
    record: FindingRecord
    size: int
    # An exception names its own place, so it is surely a cause of its own.
    raised: bool


def _words(record: FindingRecord) -> set[str]:
    named = f"{getattr(record, 'class_name', None) or ''} {getattr(record, 'name', None) or ''}"
    words = {word.lower() for word in re.findall(_WORD, f"{named} {(record.message or '')[:_MESSAGE_READ]}")}
    return words | {f"in {record.path}", f"of {getattr(record, 'rule', None)}"}


class _Likeness:
    """The share of words that two failures have in common. A word that most of them have says little."""

    def __init__(self, leaders: Sequence[Leader]) -> None:
        self._words = [_words(leader.record) for leader in leaders]
        counts = Counter(word for words in self._words for word in words)
        self._weights = {word: math.log(1 + len(leaders) / max(count, 2)) for word, count in counts.items()}
        self._totals = [math.fsum(map(self._weights.__getitem__, words)) for words in self._words]

    def between(self, one: int, other: int) -> float:
        shared = math.fsum(map(self._weights.__getitem__, self._words[one] & self._words[other]))
        return shared / (self._totals[one] + self._totals[other] - shared)


def for_coverage(leaders: Sequence[Leader]) -> list[Leader]:
    """Exceptions, the largest first, and the first of each rule; then always the one least like those given."""
    # A compiler's first error explains more than its commonest, so diagnostics keep their order.
    leaders = sorted(leaders, key=lambda it: (not it.raised, 0 if isinstance(it.record, Diagnostic) else -it.size))
    rules = [getattr(leader.record, "rule", None) for leader in leaders]
    first_of_rule = {rules.index(rule) for rule in rules if rule}
    if len(leaders) < 3:
        return leaders
    likeness, waiting = _Likeness(leaders), dict.fromkeys(range(len(leaders)), (0.0, 0))
    order: list[int] = []

    def like_those_given(at: int) -> float:
        """Each that waits remembers how like it is to the likest so far, and with how many it was compared."""
        like, compared = waiting[at]
        for given in order[compared:]:
            like = max(like, likeness.between(given, at))
        waiting[at] = like, len(order)
        return like

    def least_like() -> int:
        """Likeness only grows, so one that is known to be no better needs no new comparison."""
        best, least = 0, math.inf
        for at, (known, _) in waiting.items():
            if known < least and (like := like_those_given(at)) < least:
                best, least = at, like
        return best

    while waiting and len(order) < _ARRANGED:
        distinct = (
            at for at in waiting if at in first_of_rule or (leaders[at].raised and like_those_given(at) < _ALIKE)
        )
        chosen = next(distinct, None)
        if chosen is None:
            chosen = least_like()
        del waiting[chosen]
        order.append(chosen)
    return [leaders[index] for index in (*order, *waiting)]
