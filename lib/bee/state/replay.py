"""Reading a saved stream again."""

from collections.abc import Iterator
from typing import BinaryIO

from bee.state.cuts import SavedCut, load_cut
from bee.stream.context import Context
from bee.stream.entries import Entry, TextChunk
from bee.stream.inputs import Input
from bee.stream.problems import BeeError
from bee.stream.reading import StreamReader
from bee.stream.records import Text

_BLOCK_BYTES = 1 << 18


class _FileSlice:
    """A file from where it stands up to `end`."""

    def __init__(self, file: BinaryIO, end: int) -> None:
        self._file, self._end = file, end

    def read(self, size: int, /) -> bytes:
        return self._file.read(min(size, self._end - self._file.tell()))

    def read_lines(self) -> bytes:
        data = self.read(_BLOCK_BYTES)
        return data + self._file.readline(self._end - self._file.tell())


def saved_items(cut: SavedCut, stream: str) -> Iterator[tuple[int, int, Entry | TextChunk]]:
    """Each item with the position that the cut gave it, and its line in the saved stream."""
    position, number = 0, 1
    with open(stream, "rb") as file:
        for start, end, first_line in [*cut.raw_parts, (1 << 62, 0, 0)]:
            for item in StreamReader(Context(partial=True), Input(_FileSlice(file, start), stream, cut.encoding)):
                if isinstance(item, TextChunk):
                    yield position, item.first_line, item
                    number = item.first_line + item.line_count()
                else:
                    yield position + 1, number, item
                    position, number = position + 2, number + 1
            number = first_line
            while end and (data := _FileSlice(file, end).read_lines()):
                chunk = TextChunk(data, number)
                yield position, number, chunk
                number += chunk.line_count()


def whole_text(recall: str) -> Iterator[TextChunk]:
    """The last text that went into a cut, as it was before any cut. Raises at once if that is no longer there."""
    cut, stream = load_cut(recall)
    if cut.raw_parts or not cut.earlier:
        return _texts(cut, stream)
    if len(cut.earlier) > 1:
        raise BeeError("cut-upstream", "several texts were cut together; read each before the cut")
    return whole_text(cut.earlier[0])


def _texts(cut: SavedCut, stream: str) -> Iterator[TextChunk]:
    for _, number, item in saved_items(cut, stream):
        if isinstance(item, TextChunk):
            yield item
        elif isinstance(item.value, Text):
            yield TextChunk(f"{item.value.text}\n".encode() * (item.value.repeats or 1), item.value.line)
        elif item.value is None:
            yield TextChunk(item.line + b"\n", number)
