"""Sharing a budget among files, for records that list what files hold."""

import heapq
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from bee.budget.offers import Pool, RecordOffer
from bee.stream.entries import Entry
from bee.stream.forms import Form
from bee.stream.records import Record, Standing
from bee.stream.units import units

_OTHER_FILES = "*"
# The receipt's list of files gets this part of what the summary leaves.
_LIST_SHARE = 0.25
_SUMMARY_UNITS = 600


def standing_of(entry: Entry) -> Standing | None:
    return entry.value.standing() if isinstance(entry.value, Record) else None


class FilePool(Pool):
    """Files take turns, so each has its best record before any has a second. Those of a file come together."""

    contiguous = True

    def __init__(self, form: Form, budget: int) -> None:
        super().__init__(form, budget, None, may_shorten=True)
        self._room = 2 * budget
        # The rank of every file that has a record here.
        self._files: dict[str, int] = {}
        self._turns: Counter[str] = Counter()
        self._latest: list[tuple[Standing, int, Entry]] = []
        # The worst first, by negated turn, rank of file and position. None after `_refused` has a chance.
        self._kept: list[tuple[tuple[int, int, int], RecordOffer]] = []
        self._refused: tuple[int, int, int] | None = None

    def __iter__(self) -> Iterator[RecordOffer]:
        return (offer for _, offer in sorted(self._kept, key=lambda it: it[0], reverse=True))

    def add(self, position: int, entry: Entry) -> None:
        self.offered += 1
        standing = standing_of(entry) or Standing("", 0, 0)
        if self._latest and (standing.path != self._latest[0][0].path or len(self._latest) > self._room):
            self.end_file()
        self._latest.append((standing, position, entry))

    def end_file(self) -> None:
        latest, self._latest = self._latest, []
        for (path, file_rank, _), position, entry in sorted(latest, key=lambda it: it[0].rank_in_file):
            self._files[path] = file_rank
            self._turns[path] += bool(path)
            key = -self._turns[path], -file_rank, -position
            if self._refused and key < self._refused:
                break
            offer = RecordOffer(position, entry, self._form, self._most)
            if 2 * offer.least_cost() > self._room:
                self.cheapest_unfit = offer
                continue
            heapq.heappush(self._kept, (key, offer))
            self._total += offer.least_cost()
            while self._total > self._room:
                self._refused, offer = heapq.heappop(self._kept)
                self._total -= offer.least_cost()
                self.overflowed = True

    def files_without(self, printed: set[str]) -> list[str]:
        """The most important first."""
        return sorted((it for it in self._files if it and it not in printed), key=self._files.__getitem__)


def listed_within(budget: int, files: Counter[str]) -> dict[str, int]:
    """Numbers of files by path. The last are counted by folder, as far up as it takes for the list to fit."""
    room = (budget - _SUMMARY_UNITS) * _LIST_SHARE
    if room < 0 or not files:
        return {}
    if _length(files) <= room:
        return dict(files)
    for depth in range(max(path.count("/") for path in files), -1, -1):
        if (folded := _length(_folded(files, 0, depth))) <= room:
            break
    named = bisect(list(accumulate(_length({path: count}) for path, count in files.items())), room - folded)
    return dict(_folded(files, named, depth))


def _folded(files: Counter[str], named: int, depth: int) -> Counter[str]:
    listed: Counter[str] = Counter()
    for at, (path, count) in enumerate(files.items()):
        folder = "".join(f"{name}/" for name in path.split("/")[:-1][:depth])
        listed[path if at < named else folder or _OTHER_FILES] += count
    return listed


def _length(listed: dict[str, int]) -> int:
    return sum(units(name) + len(str(count)) + 4 for name, count in listed.items())
