"""Hits by line or by branch, in columns: a large report has millions of each."""

import struct
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from operator import add, not_, or_
from typing import Any, Generic, Self, TypeVar

K = TypeVar("K")

_ZERO_TO_ONE = bytes([1] + [0] * 255)


class HitColumns(Generic[K]):
    """Distinct keys and their hits. Without `counting` it keeps only whether each was hit, in a byte."""

    __slots__ = ("_counts", "_hits", "_keys", "_waiting", "_waiting_size")

    def __init__(self, keys: list[K], hits: list[int], counting: bool) -> None:
        self._waiting: list[Self] = []
        self._waiting_size = 0
        if len(set(keys)) < len(keys):
            keys, hits = _folded(zip(keys, hits, strict=True))
        self._store(keys, hits, counting)

    def _store(self, keys: list[K], hits: list[int], counting: bool) -> None:
        self._keys = self._pack(keys)
        self._store_hits(hits if counting else struct.pack(f"{len(hits)}?", *hits))

    def _store_hits(self, hits: list[int] | bytes) -> None:
        self._hits, self._counts = hits, (len(hits) - hits.count(0), len(hits))

    def _pack(self, keys: list[K]) -> Any:
        raise NotImplementedError

    def _unpacked(self) -> Sequence[K]:
        raise NotImplementedError

    def merge(self, other: Self) -> None:
        other._settle()
        if other._keys == self._keys:
            mine, theirs = self._hits, other._hits
            self._store_hits(list(map(add, mine, theirs)) if type(mine) is list else bytes(map(or_, mine, theirs)))
            return
        # Folding waits until as much has come as there is, or a file that comes in many pieces would take n² steps.
        self._waiting.append(other)
        self._waiting_size += len(other._hits)
        if self._waiting_size > len(self._hits):
            self._settle()

    def _settle(self) -> None:
        if self._waiting:
            parts: list[HitColumns[K]] = [self, *self._waiting]
            self._waiting, self._waiting_size = [], 0
            self._store(*_folded(chain.from_iterable(part.items() for part in parts)), type(self._hits) is list)

    def counts(self) -> tuple[int, int]:
        """How many keys were hit, and how many there are."""
        self._settle()
        return self._counts

    def items(self) -> Iterator[tuple[K, int]]:
        self._settle()
        return zip(self._unpacked(), self._hits, strict=True)

    def missed(self) -> Iterator[K]:
        self._settle()
        hits = self._hits
        return compress(self._unpacked(), hits.translate(_ZERO_TO_ONE) if isinstance(hits, bytes) else map(not_, hits))

    def is_like(self, other: Self) -> bool:
        """Whether it has the same keys."""
        self._settle()
        other._settle()
        return self._keys == other._keys or set(self._unpacked()) == set(other._unpacked())

    def fingerprint(self) -> int:
        """The same for tallies with the same keys, of which the same were missed."""
        missed = frozenset(self.missed())
        return hash((frozenset(self._unpacked()), missed))

    def keep(self, chosen: Iterable[bool]) -> None:
        """Drop the keys for which `chosen`, in the order of `items`, is false."""
        self._store(*_folded(compress(self.items(), chosen)), type(self._hits) is list)


def _folded(pairs: Iterable[tuple[K, int]]) -> tuple[list[K], list[int]]:
    sums: dict[K, int] = {}
    for key, hits in pairs:
        sums[key] = sums.get(key, 0) + hits
    return list(sums), list(sums.values())


class LineTally(HitColumns[int]):
    __slots__ = ()

    def _pack(self, keys: list[int]) -> "array[int]":
        return array("I", keys)

    def _unpacked(self) -> Sequence[int]:
        keys: Sequence[int] = self._keys
        return keys


class BranchTally(HitColumns[bytes]):
    """A key is `line,block,branch`, as LCOV writes it."""

    __slots__ = ()

    def _pack(self, keys: list[bytes]) -> bytes:
        return b"\n".join(keys)

    def _unpacked(self) -> list[bytes]:
        return self._keys.split(b"\n") if self._keys else []


def line_of(branch: bytes) -> int:
    return int(branch.partition(b",")[0])
