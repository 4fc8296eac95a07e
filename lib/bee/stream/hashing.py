"""SHA-256 that costs a reader little time."""

import hashlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from threading import Thread

_WORTH_A_THREAD = 1 << 21


class OverlappedHash:
    """Gathers chunks and hashes them on another core, while the caller parses the next ones."""

    def __init__(self) -> None:
        self.has_spare_core = True
        self._hash = hashlib.sha256()
        self._gathered: list[bytes] = []
        self._gathered_size = 0
        self._busy: Thread | None = None

    def update(self, data: bytes) -> None:
        self._gathered.append(data)
        self._gathered_size += len(data)
        if not self.has_spare_core:
            self._hash.update(self._next_batch())
        elif self._gathered_size >= _WORTH_A_THREAD:
            from threading import Thread

            self._busy = Thread(target=self._hash.update, args=[self._next_batch()])
            self._busy.start()

    def hexdigest(self) -> str:
        self._hash.update(self._next_batch())
        return self._hash.hexdigest()

    def _next_batch(self) -> bytes:
        """What has been gathered, once all before it is hashed."""
        batch = b"".join(self._gathered)
        self._gathered, self._gathered_size = [], 0
        if self._busy:
            self._busy.join()
            self._busy = None
        return batch
