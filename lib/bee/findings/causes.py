"""Grouping by cause, in memory that does not follow the number of failures."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from bee.files.spool import Spool
from bee.findings.order import Leader, for_coverage
from bee.findings.records import FindingRecord
from bee.stream.hashing import sha256

# So many leaders of a rank are held for ordering. After that, as many again that are the first of their family.
_HELD = 300


class Cause(Struct, gc=False):
    """`rank` is that of its gravest finding, and the lowest leads."""

    rank: int
    size: int = 0


class _Waiting(Struct, array_like=True):
    key: int
    record: FindingRecord


@lru_cache(maxsize=256)
def key_of(fingerprint: str) -> int:
    return int.from_bytes(sha256(fingerprint.encode(errors="replace")).digest()[:8])


class Causes:
    """Holds the leaders that have a chance of an early place. The other records wait on disk."""

    def __init__(self) -> None:
        self._causes: dict[int, Cause] = {}
        self._held: defaultdict[int, dict[int, Leader]] = defaultdict(dict)
        self._families: Counter[tuple[int, str]] = Counter()
        self._late: defaultdict[int, Spool[_Waiting]] = defaultdict(lambda: Spool(_Waiting))
        self._repeats: defaultdict[int, Spool[_Waiting]] = defaultdict(lambda: Spool(_Waiting))

    def would_lead(self, key: int, rank: int) -> bool:
        return key not in self._causes or rank < self._causes[key].rank

    def count(self, ranks: range) -> int:
        return sum(cause.rank in ranks for cause in self._causes.values())

    def add(self, record: FindingRecord, key: int, rank: int, family: str, raised: bool = False) -> bool:
        """True if the record is held as a leader. `family` is equal for failures that are much alike."""
        record.cause = f"{key >> 32:08x}"
        leads = self.would_lead(key, rank)
        cause = self._causes.setdefault(key, Cause(rank))
        cause.size += 1
        if not leads:
            self._add_repeat(record, key, rank)
            return False
        if former := self._held[cause.rank].pop(key, None):
            self._add_repeat(former.record, key, cause.rank)
        cause.rank = rank
        held = self._held[rank]
        is_first = len(held) < _HELD * (3 if raised else 2) and not self._families[rank, family]
        if len(held) >= _HELD and not is_first:
            self._late[rank].append(_Waiting(key, record))
            return False
        self._families[rank, family] += 1
        held[key] = Leader(record, 0, raised)
        return True

    def _add_repeat(self, record: FindingRecord, key: int, rank: int) -> None:
        record.minor = True
        self._repeats[rank].append(_Waiting(key, record))

    def leaders(self, ranks: range) -> Iterator[tuple[int, FindingRecord]]:
        """The first record of each cause with its rank, the gravest first. Once."""
        for rank in ranks:
            for key, leader in self._held[rank].items():
                leader.size = leader.record.cause_size = self._causes[key].size
            yield from ((rank, leader.record) for leader in for_coverage(list(self._held[rank].values())))
            for late in self._late[rank].drain():
                if self._causes[late.key].rank == rank:
                    late.record.cause_size = self._causes[late.key].size
                    yield rank, late.record
                else:
                    self._add_repeat(late.record, late.key, rank)

    def repeats(self, ranks: range) -> Iterator[tuple[int, FindingRecord]]:
        """After the leaders: the others, as far as possible those of one cause together. Once."""
        for rank in ranks:
            for batch in self._repeats[rank].batches():
                batch.sort(key=lambda it: (-self._causes[it.key].size, it.key))
                yield from ((rank, it.record) for it in batch)
