"""A diff's lines, a block at a time."""

from collections.abc import Iterable, Iterator

from bee.stream.forms import without_colour
from bee.stream.inputs import Input

_BLOCK_BYTES = 1 << 18


def plain_blocks(source: Input) -> Iterator[str]:
    """Without colour and CRLF. One diff holds files of any encoding, so what is undecodable is replaced."""
    if "\r" in (start := source.peek_text()) and "\n" not in start:
        raise source.fault("unsupported", "the diff's lines end in CR alone; save it with LF or CRLF")
    for block in source.line_blocks(_BLOCK_BYTES, on_undecodable=lambda _: None):
        yield without_colour(block.decode()).replace("\r\n", "\n")


class DiffLines:
    """Lines without their line feeds. `marks` has the first character of each, so that a hunk is counted in bulk."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self.marks = ""
        self.at = 0
        self.blocks_read = 0
        self._blocks = iter(blocks)
        self._lines: list[str] = []
        self._passed = 0
        self._lacks_line_feed = False

    @property
    def number(self) -> int:
        """Of the last line that was taken."""
        return self._passed + self.at

    def is_unended(self) -> bool:
        """Whether the last line that was taken lacks its line feed."""
        return self._lacks_line_feed and self.peek() is None

    def peek(self, ahead: int = 0) -> str | None:
        while self.at + ahead >= len(self._lines):
            if (block := next(self._blocks, None)) is None:
                return None
            self._add(block)
        return self._lines[self.at + ahead]

    def starts(self, prefix: str | tuple[str, ...], ahead: int = 0) -> bool:
        return (self.peek(ahead) or "").startswith(prefix)

    def take(self) -> str:
        """The line that was peeked at, without its CR."""
        self.at += 1
        return self._lines[self.at - 1].removesuffix("\r")

    def take_many(self, count: int) -> list[str]:
        """Lines that have a mark, as they are."""
        self.at += count
        return self._lines[self.at - count : self.at]

    def skip_blank(self) -> None:
        while (line := self.peek()) is not None and not line.strip():
            self.at += 1

    def _add(self, block: str) -> None:
        lines = block.split("\n")
        self._lacks_line_feed = bool(lines[-1])
        if not lines[-1]:
            lines.pop()
        self._passed, self._lines, self.at = self.number, self._lines[self.at :] + lines, 0
        # Editors strip the space of an empty line of context.
        self.marks = "".join([line[0] if line and line != "\r" else " " for line in self._lines])
        self.blocks_read += 1
