"""The order of hunks, which decides what any budget shows: something of each file before the rest of any."""

from collections.abc import Iterator

from msgspec import Struct

from bee.diffs.records import HunkRecord
from bee.diffs.relevance import is_auxiliary
from bee.files.spool import Spool

# An auxiliary file's hunks have the rank after these.
_LEADING, _FURTHER, _REPEATED, _MINOR = range(0, 8, 2)
_HELD_UNITS = 1 << 19
# A few hundred hunks can be as large as the diff, so the spools count their size: the text, and about this much more.
_SPOOLED_UNITS, _RECORD_UNITS = 1 << 18, 500
_REMEMBERED_CHANGES = 50_000


class _RankedHunk(Struct):
    record: HunkRecord
    # Of its changed lines.
    size: int
    rank: int


class HunkOrder:
    def __init__(self) -> None:
        self._queues = [Spool(HunkRecord, _SPOOLED_UNITS) for _ in range(_MINOR + 2)]
        self._seen: set[int] = set()
        # Hunks of the current file.
        self._held: list[_RankedHunk] = []
        self._held_units = 0
        self._has_lead = False

    def add(self, record: HunkRecord, removed: str, added: str) -> None:
        change = hash((removed, added))
        rank = _MINOR if record.minor else _REPEATED if change in self._seen else _FURTHER
        if rank == _FURTHER and len(self._seen) < _REMEMBERED_CHANGES:
            self._seen.add(change)
        self._held.append(_RankedHunk(record, len(removed) + len(added), rank))
        self._held_units += len(record.text) + len(record.path)
        if self._held_units > _HELD_UNITS:
            self._queue_held()

    def end_file(self) -> None:
        self._queue_held()
        self._has_lead = False

    def drain(self) -> Iterator[HunkRecord]:
        for queue in self._queues:
            yield from queue.drain()

    def _queue_held(self) -> None:
        # A file leads with its largest change, for its first is too often one of imports.
        lead = max((it for it in self._held if it.rank == _FURTHER), key=lambda it: it.size, default=None)
        if lead and not self._has_lead:
            lead.rank, self._has_lead = _LEADING, True
        is_later = bool(self._held) and is_auxiliary(self._held[0].record.path)
        for held in self._held:
            self._queues[held.rank + is_later].append(held.record, len(held.record.text) + _RECORD_UNITS)
        self._held, self._held_units = [], 0
