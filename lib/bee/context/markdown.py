"""Markdown as an audit sees it: blocks between blank lines and ATX headings, which a code fence suspends."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from bee.stream.inputs import Input

_HEADING = re.compile(r" {0,3}#{1,6}(?:[ \t](.*)|$)")
_ITEM = re.compile(r"[ \t]*(?:[-*+]|[0-9]{1,9}[.)])[ \t]+")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_MAY_OPEN = frozenset("#`~-*+0123456789")
_CODE_INDENT = 4


class Paragraph(Struct, gc=False):
    line: int
    end_line: int
    text: str
    # The lines, counted from its first as 0, on which list items start.
    items: tuple[int, ...] = ()

    def list_items(self) -> Iterator["Paragraph"]:
        lines = self.text.split("\n")
        for start, end in zip(self.items, [*self.items[1:], len(lines)], strict=False):
            if end - start < len(lines):
                yield Paragraph(self.line + start, self.line + end - 1, "\n".join(lines[start:end]))


class Heading(Struct, gc=False):
    line: int
    title: str
    characters: int


def lines_of(source: Input) -> Iterator[str]:
    """Each line without its end; after a final line end, one more that is empty."""
    last = ""
    for data in source.line_blocks():
        *whole, last = data.decode().replace("\r\n", "\n").replace("\r", "\n").split("\n")
        yield from whole
    yield last


def _indent(line: str, content: str) -> int:
    return len(line[: len(line) - len(content)].expandtabs(_CODE_INDENT))


def _title(text: str | None) -> str:
    title = (text or "").strip()
    bare = title.rstrip("#")
    return bare.rstrip() if not bare or bare[-1] in " \t" else title


class _Scanner:
    def __init__(self) -> None:
        self.fence = ""
        # Where the content of each open list item starts. A fence is indented from there.
        self.margins: list[int] = []

    def is_code(self, line: str, content: str) -> bool:
        """For a line that follows an open fence."""
        if not content:
            return True
        depth = _indent(line, content) - (self.margins[-1] if self.margins else 0)
        if content.startswith(self.fence) and depth < _CODE_INDENT and not content.rstrip().strip(self.fence[0]):
            self.fence = ""
            return True
        if depth < 0:
            self.fence = ""
        return depth >= 0

    def opens_item(self, line: str, content: str) -> bool:
        """For a line of text, which may also open a fence."""
        indent, margins = _indent(line, content), self.margins
        while margins and indent < margins[-1]:
            margins.pop()
        if content[0] not in _MAY_OPEN or indent - (margins[-1] if margins else 0) >= _CODE_INDENT:
            return False
        if item := _ITEM.match(line):
            content = line[item.end() :]
            margins.append(_indent(line, content))
        if fence := _FENCE.match(content):
            self.fence = fence[0]
        return bool(item)


def parts_of(lines: Iterable[str]) -> Iterator[Paragraph | Heading]:
    scanner = _Scanner()
    held: list[str] = []
    items: list[int] = []
    number = 0
    for number, written in enumerate(lines, 1):
        # A reader cannot tell a no-break space from another, so it separates as they do.
        line = written.replace("\xa0", " ")
        content = line.lstrip(" \t")
        if scanner.fence and scanner.is_code(line, content):
            held.append(written)
            continue
        heading = _HEADING.match(line) if content.startswith("#") else None
        if content and (scanner.margins or content[0] in _MAY_OPEN) and scanner.opens_item(line, content):
            items.append(len(held))
        if content and not heading:
            held.append(written)
            continue
        if held:
            yield _block(number - len(held), held, items)
            held, items = [], []
        if heading:
            yield Heading(number, _title(heading[1]), len(line))
    if held:
        yield _block(number + 1 - len(held), held, items)


def _block(first: int, lines: list[str], items: list[int]) -> Paragraph:
    # A fence that is never closed holds the blank lines after it.
    while not lines[-1].strip(" \t\xa0"):
        lines.pop()
    return Paragraph(first, first + len(lines) - 1, "\n".join(lines), tuple(items))
