"""SHA-256 that costs a reader little time."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hashlib import _Hash
    from threading import Thread

_WORTH_OPENSSL = 1 << 18
_WORTH_A_THREAD = 1 << 21
# What it takes to hold one, and to join it to the others.
_BYTES_A_CHUNK = 128


def sha256(data: bytes) -> "_Hash":
    """hashlib is far quicker on much data, but loads OpenSSL, which takes longer than hashing a little without it."""
    return _constructor(len(data) < _WORTH_OPENSSL)(data)


@cache
def _constructor(is_pythons_own: bool) -> "Callable[[bytes], _Hash]":
    try:
        module = import_module(("_sha2" if sys.version_info >= (3, 12) else "_sha256") if is_pythons_own else "hashlib")
    except ImportError:
        # Python can be built without its own.
        module = import_module("hashlib")
    return module.sha256  # type: ignore[no-any-return]


class OverlappedHash:
    """Gathers chunks and hashes them on another core, while the caller parses the next ones.

    `keep` is given the same bytes there, in their order, and must not raise.
    """

    def __init__(self, keep: Callable[[bytes], object] = len) -> None:
        self.has_spare_core = True
        self._hash: _Hash | None = None
        self._keep = keep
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
        self._take_in(self.next_batch(), is_last=True)
        return (self._hash or sha256(b"")).hexdigest()

    def next_batch(self) -> list[bytes]:
        """Takes away what has been gathered, once all before it is hashed."""
        batch, self._gathered, self._gathered_size = self._gathered, [], 0
        if self._busy:
            self._busy.join()
            self._busy = None
        return batch

    def _take_in(self, batch: list[bytes], is_last: bool = False) -> None:
        if data := b"".join(batch):
            if self._hash:
                self._hash.update(data)
            else:
                self._hash = sha256(data) if is_last else _constructor(False)(data)
            self._keep(data)
