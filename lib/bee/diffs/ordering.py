"""The order of hunks, which decides what any budget shows: something of each file before the rest of any."""

from collections.abc import Iterator
from typing import IO

import msgspec
from msgspec import Struct

from bee.diffs.records import HunkRecord
from bee.diffs.relevance import is_auxiliary
from bee.stream.entries import encode

# An auxiliary file's hunks have the rank after these.
_LEADING, _FURTHER, _REPEATED, _MINOR = range(0, 8, 2)
_HELD_UNITS = 1 << 19
_REMEMBERED_CHANGES = 50_000


class _Queue:
    """Like a spool, but bounded by bytes: a few hundred hunks can be as large as the diff."""

    def __init__(self) -> None:
        self._latest = bytearray()
        self._file: IO[bytes] | None = None

    def append(self, hunk: HunkRecord) -> None:
        self._latest += encode(hunk) + b"\n"
        if len(self._latest) > _HELD_UNITS:
            import tempfile

            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115 - `drain` closes it
            self._file.write(self._latest)
            self._latest.clear()

    def drain(self) -> Iterator[HunkRecord]:
        decode = msgspec.json.Decoder(HunkRecord).decode
        if self._file:
            with self._file:
                self._file.seek(0)
                yield from map(decode, self._file)
        yield from map(decode, self._latest.splitlines())


class _Held(Struct):
    record: HunkRecord
    # Of its changed lines.
    size: int
    rank: int


class HunkOrder:
    def __init__(self) -> None:
        self._queues = [_Queue() for _ in range(_MINOR + 2)]
        self._seen: set[int] = set()
        # Hunks of the current file.
        self._held: list[_Held] = []
        self._held_units = 0
        self._has_lead = False

    def add(self, record: HunkRecord, removed: str, added: str) -> None:
        change = hash((removed, added))
        rank = _MINOR if record.minor else _REPEATED if change in self._seen else _FURTHER
        if rank == _FURTHER and len(self._seen) < _REMEMBERED_CHANGES:
            self._seen.add(change)
        self._held.append(_Held(record, len(removed) + len(added), rank))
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
            self._queues[held.rank + is_later].append(held.record)
        self._held, self._held_units = [], 0
