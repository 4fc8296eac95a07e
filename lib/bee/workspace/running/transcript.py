"""A command's output on its way into a stream."""

import codecs
from collections.abc import Iterator

from bee.stream.entries import TextChunk
from bee.stream.forms import without_colour
from bee.text.patterns import compile_pattern, search_within_time
from bee.workspace.running.mailbox import whole_characters
from bee.workspace.running.records import OutputCounts

_BLOCK_BYTES = 1 << 18
_REMEMBERED_CHARACTERS = 1 << 13


class Transcript:
    """Makes chunks of bounded size, which do not depend on how the output happened to arrive."""

    def __init__(self, counts: OutputCounts) -> None:
        self._counts = counts
        self._pending = bytearray()

    def add(self, data: bytes) -> Iterator[TextChunk]:
        self._counts.bytes += len(data)
        self._pending += data
        # Twice, so that the last piece of a very long line is no short one that could pass for all of it.
        while len(self._pending) >= 2 * _BLOCK_BYTES:
            block = bytes(self._pending[:_BLOCK_BYTES])
            yield self._chunk(block[: block.rfind(b"\n") + 1 or whole_characters(block, _BLOCK_BYTES)])

    def finish(self) -> Iterator[TextChunk]:
        if rest := bytes(self._pending):
            yield self._chunk(rest)
            self._counts.lines += not rest.endswith(b"\n")

    def _chunk(self, data: bytes) -> TextChunk:
        del self._pending[: len(data)]
        chunk = TextChunk(data, self._counts.lines + 1)
        self._counts.lines += data.count(b"\n")
        return chunk


class Lookout:
    """Watches all the output for a pattern, also where a match arrives in pieces."""

    def __init__(self, pattern: str) -> None:
        compile_pattern(pattern)
        self.seen = False
        self._pattern = compile_pattern(f"(?m){pattern}")
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._recent = ""

    def add(self, data: bytes) -> None:
        if not self.seen:
            text = without_colour(self._recent + self._decoder.decode(data)).replace("\r\n", "\n")
            self.seen = search_within_time(self._pattern, text) is not None
            start = max(len(text) - _REMEMBERED_CHARACTERS, 0)
            self._recent = text[text.rfind("\n", max(start - _REMEMBERED_CHARACTERS, 0), start) + 1 or start :]
