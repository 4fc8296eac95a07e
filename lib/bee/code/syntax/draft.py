"""A text as it is written, beside the text that the grammar is given in its place."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from bee.code.sources.languages import Language, parser_of

if TYPE_CHECKING:
    from tree_sitter import Node

Span = tuple[int, int]

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Substitution(Struct, frozen=True):
    """The grammar reads `text` for these bytes, and blanks where that is shorter. No line is added or lost."""

    start: int
    end: int
    text: bytes = b""


def blanked(text: bytes) -> bytes:
    return text.translate(_BLANKS)


class Draft:
    """Both texts have one length: where an edit inserts something, the written one gets spaces."""

    def __init__(self, language: Language, written: bytes, spelled: bytes | None = None) -> None:
        self.language, self.written, self.spelled = language, written, spelled or written

    def edited(self, edits: Iterable[Substitution]) -> "Draft":
        written, spelled, done = [], [], 0
        for edit in sorted(edits, key=lambda it: (it.start, it.end)):
            if edit.start >= done:
                rest = blanked(self.spelled[edit.start + len(edit.text) : edit.end])
                spelled += [self.spelled[done : edit.start], edit.text, rest]
                written += [self.written[done : edit.end], b" " * (edit.start + len(edit.text) - edit.end)]
                done = edit.end
        if not spelled:
            return self
        return Draft(
            self.language, b"".join([*written, self.written[done:]]), b"".join([*spelled, self.spelled[done:]])
        )

    @cached_property
    def root(self) -> "Node":
        if self.spelled is self.written:
            return parser_of(self.language).parse(self.written).root_node
        # A tree reads its nodes' text from the buffer that it was parsed from, so they get the text as written.
        buffer = bytearray(self.spelled)
        root = parser_of(self.language).parse(buffer).root_node
        buffer[:] = self.written
        return root

    @cached_property
    def errors(self) -> list["Node"]:
        return list(errors_in(self.root))

    @property
    def harm(self) -> int:
        """How badly it parses: by the number of errors, and the lines that they cover."""
        return sum(3 + it.end_point[0] - it.start_point[0] for it in self.errors)

    def lines_with_errors(self) -> Iterator[Span]:
        """In bytes, with two lines on either side, for an error is often noticed late."""
        code, done = self.spelled, 0
        for error in self.errors:
            start, end = error.byte_range
            for _ in range(3):
                start, end = max(code.rfind(b"\n", 0, start), 0), code.find(b"\n", end + 1) % (len(code) + 1)
            if end > done:
                yield max(start, done), end
                done = end

    def blanks(self) -> Iterator[Span]:
        """The written text that the grammar never saw."""
        if self.spelled is not self.written:
            for gap in re.finditer(rb"\s{2,}", self.spelled):
                if self.written[gap.start() : gap.end()].strip():
                    yield gap.span()


def errors_in(root: "Node") -> Iterator["Node"]:
    """The outermost nodes that are errors or are missing, in the order of the text."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error]
        pending += reversed(inner)
        if not inner:
            yield node
