"""SHA-256 that costs a reader little time."""

import hashlib
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from threading import Thread

_WORTH_A_THREAD = 1 << 21
# What it takes to hold one, and to join it to the others.
_BYTES_A_CHUNK = 128


class OverlappedHash:
    """Gathers chunks and hashes them on another core, while the caller parses the next ones.

    `keep` is given the same bytes there, in their order, and must not raise.
    """

    def __init__(self, keep: Callable[[bytes], object] = len) -> None:
        self.has_spare_core = True
        self._hash, self._keep = hashlib.sha256(), keep
        self._gathered: list[bytes] = []
        self._gathered_size = 0
        self._busy: Thread | None = None

    def update(self, data: bytes) -> None:
        self._gathered.append(data)
        self._gathered_size += len(data) + _BYTES_A_CHUNK
        if not self.has_spare_core:
            self._take_in(self.next_batch())
        elif self._gathered_size >= _WORTH_A_THREAD:
            from threading import Thread

            busy = Thread(target=self._take_in, args=[self.next_batch()])
            busy.start()
            self._busy = busy

    def hexdigest(self) -> str:
        self._take_in(self.next_batch())
        return self._hash.hexdigest()

    def next_batch(self) -> list[bytes]:
        """Takes away what has been gathered, once all before it is hashed."""
        batch, self._gathered, self._gathered_size = self._gathered, [], 0
        if self._busy:
            self._busy.join()
            self._busy = None
        return batch

    def _take_in(self, batch: list[bytes]) -> None:
        if data := b"".join(batch):
            self._hash.update(data)
            self._keep(data)
