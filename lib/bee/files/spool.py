"""Values that must wait for their turn, kept on disk once they are many."""

from collections.abc import Iterator
from typing import IO, Any, Generic, TypeVar

import msgspec

T = TypeVar("T")

_BATCH = 2000


class Spool(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        self._kind: Any = kind
        self._latest: list[T] = []
        self._sizes: list[int] = []
        self._file: IO[bytes] | None = None

    def append(self, value: T) -> None:
        self._latest.append(value)
        if len(self._latest) == _BATCH:
            if self._file is None:
                import tempfile

                self._file = tempfile.TemporaryFile()  # noqa: SIM115 - `drain` closes it
            self._sizes.append(self._file.write(msgspec.json.encode(self._latest)))
            self._latest = []

    def drain(self) -> Iterator[T]:
        """The values in order, once."""
        if self._file:
            decode = msgspec.json.Decoder(list[self._kind]).decode  # type: ignore[name-defined]
            with self._file:
                self._file.seek(0)
                for size in self._sizes:
                    yield from decode(self._file.read(size))
        yield from self._latest
