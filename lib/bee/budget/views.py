"""Text that is one whole of a known kind, a diff or a JSON document, which a command of its own shows best."""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO, cast

from msgspec import Struct

from bee.stream.context import Context
from bee.stream.entries import Item


def _as_diff(context: Context) -> Iterator[Item]:
    from bee.diffs.summarize import summarize_diff

    return summarize_diff(context)


def _as_json(context: Context) -> Iterator[Item]:
    from bee.documents.summarize import summarize_json

    return summarize_json(context)


class _View(Struct):
    summarize: Callable[[Context], Iterator[Item]]
    start: bytes
    # Larger text would keep the cut waiting for many seconds.
    most_bytes: int


_VIEWS = (
    _View(
        _as_diff,
        rb"(?:commit [0-9a-f]{7}|From [0-9a-f]{40} |[0-9a-f]{7,40} )(?s:.*?)\ndiff --(?:git|cc) |diff -|Only in .*: "
        rb"|(?:Index: .*\n=+\r?\n)?--- .*\n\+\+\+ .*\n@@ ",
        64 << 20,
    ),
    # JSON lines are no document: each stays whole.
    _View(_as_json, rb'(?!.*[}\]]\s*\n[{\[])(?:\{\s*"|\[\s*["\[{\d-])', 16 << 20),
)
_SNIFFED_BYTES = 1 << 16


def _plain(data: bytes) -> bytes:
    return re.sub(rb"\x1b\[[0-9;]*m", b"", data)


class WholeText:
    """Keeps a text on disk for as long as it may be one of those."""

    def __init__(self) -> None:
        self._view: _View | None = None
        self._file: BinaryIO | None = None
        self._head = b""

    def add(self, data: bytes) -> None:
        if len(self._head) < _SNIFFED_BYTES:
            self._head += data
            if len(self._head) >= _SNIFFED_BYTES:
                self._sniff()
        elif self._file and self._view:
            self._write(data)

    def _sniff(self) -> None:
        start = _plain(self._head[: 16 * _SNIFFED_BYTES]).lstrip()
        self._view = next((view for view in _VIEWS if re.match(view.start, start)), None)
        if self._view:
            import tempfile

            self._file = cast(BinaryIO, tempfile.SpooledTemporaryFile(1 << 20))  # noqa: SIM115 - `items` closes it
            self._write(self._head)
        self._head = self._head[:_SNIFFED_BYTES]

    def _write(self, data: bytes) -> None:
        assert self._file and self._view
        try:
            self._file.write(data)
            if self._file.tell() > self._view.most_bytes:
                self._view = None
        except OSError:
            self._view = None

    def items(self, root: str) -> Iterator[Item]:
        """What that command writes, its summary last; nothing if the text is of no such kind."""
        if len(self._head) < _SNIFFED_BYTES:
            self._sniff()
        if self._file:
            with self._file as file:
                if self._view:
                    file.seek(0)
                    yield from self._view.summarize(Context(root, stdin=file))
