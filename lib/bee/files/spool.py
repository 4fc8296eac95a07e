"""Values that must wait for their turn, kept on disk once they are many."""

from collections.abc import Iterator
from typing import IO, Any, Generic, TypeVar

import msgspec

from bee.stream.entries import encode

T = TypeVar("T")


class Spool(Generic[T]):
    """A batch goes to disk once the sizes of its values add up to `batch_size`."""

    def __init__(self, kind: type[T], batch_size: int = 500) -> None:
        self.count = 0
        # The newest values, which can still be changed.
        self.latest: list[T] = []
        self._kind: Any = kind
        self._batch_size = self._room = batch_size
        self._sizes: list[int] = []
        self._file: IO[bytes] | None = None

    def append(self, value: T, size: int = 1) -> None:
        if self._room <= 0:
            if self._file is None:
                import tempfile

                self._file = tempfile.TemporaryFile()  # noqa: SIM115 - `batches` closes it
            self._sizes.append(self._file.write(encode(self.latest)))
            self.latest, self._room = [], self._batch_size
        self.latest.append(value)
        self._room -= size
        self.count += 1

    def batches(self) -> Iterator[list[T]]:
        """The values in order, a few hundred at a time. Once."""
        if self._file:
            decode = msgspec.json.Decoder(list[self._kind]).decode  # type: ignore[name-defined]
            with self._file:
                self._file.seek(0)
                for size in self._sizes:
                    yield decode(self._file.read(size))
        latest, self.latest, self._room = self.latest, [], self._batch_size
        yield latest

    def drain(self) -> Iterator[T]:
        for batch in self.batches():
            yield from batch
