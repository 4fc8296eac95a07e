"""One source file, and which of its lines to show for a place."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from bee.code.declarations.nesting import Declaration, declarations_in
from bee.code.sources.files import MAX_PARSED_BYTES, SourceFile
from bee.code.sources.languages import Language
from bee.code.syntax.parsing import parse
from bee.stream.records import Source
from bee.stream.units import clip

Span = tuple[int, int]

# A declaration beyond either is huge, and gives way to a window.
_MOST_LINES = 150
_MOST_BYTES = 12_000
_WINDOW_MARGIN = 10
# Decorators of more lines, such as the parameters of a test, are given after what they decorate.
_MOST_DECORATOR_LINES = 8
_LONG_LINE_UNITS = 2000


def _has_long_decorators(it: Declaration) -> bool:
    return it.line - it.first_line > _MOST_DECORATOR_LINES


class Listing:
    def __init__(self, file: SourceFile, language: Language | None) -> None:
        self.file = file
        self._language = language
        lengths = [len(line) + 1 for line in file.code.split(b"\n")]
        self.line_count = len(lengths) - (lengths[-1] == 1)
        self._offsets = [0, *accumulate(lengths)]

    @cached_property
    def _parsed(self) -> tuple[list[Declaration], list[Span]]:
        if self._language is None or len(self.file.code) > MAX_PARSED_BYTES:
            return [], [(1, self.line_count)]
        parsed = parse(self._language, self.file.code)
        return [it.declaration for it in declarations_in(parsed)], parsed.damaged + parsed.unexpanded

    @property
    def declarations(self) -> list[Declaration]:
        return self._parsed[0]

    def unread_line_with(self, name: str) -> int | None:
        """The first line that has this name and was not parsed, and so may declare it."""
        find = re.compile(rb"(?<![\w$])" + re.escape(name.encode(errors="replace")) + rb"(?![\w$])").search
        for first, last in self._parsed[1]:
            if found := find(self.file.code, self._offsets[first - 1], self._offsets[min(last, self.line_count)]):
                return bisect_right(self._offsets, found.start())
        return None

    @cached_property
    def _innermost(self) -> dict[int, Declaration]:
        """The smallest declaration around each line."""
        by_line = {}
        for it in sorted(self.declarations, key=lambda it: it.first_line - it.end_line):
            if it.kind != "namespace":
                by_line.update(dict.fromkeys(range(it.first_line, it.end_line + 1), it))
        return by_line

    def around(self, line: int) -> Span:
        """The smallest declaration around a line or, if there is none or it is huge, a window."""
        it = self._innermost.get(line)
        first, last = (it.first_line, min(it.end_line, self.line_count)) if it else (1, self.line_count)
        if it and not self.is_huge((first, last)):
            return first, last
        if it and _has_long_decorators(it) and not first < line < it.line:
            # A test runner places a test at its first decorator.
            first, line = it.line, max(line, it.line)
            if not self.is_huge((first, last)):
                return first, last
        for margin in range(_WINDOW_MARGIN, -1, -1):
            window = max(first, line - margin), min(last, line + margin)
            if not self.is_huge(window):
                break
        return window

    def around_all(self, first: int, last: int) -> Span:
        """Every line of a range, with what is around its two ends."""
        (start, end), (other_start, other_end) = self.around(first), self.around(last)
        return min(start, other_start), max(end, other_end)

    def long_decorators(self, span: Span, focus: int | None) -> Span | None:
        """Those with which the span begins, unless the place is among them."""
        it = self._innermost.get(span[0])
        if it and it.first_line == span[0] and it.end_line <= span[1] and _has_long_decorators(it):
            return None if focus and it.first_line < focus < it.line else (it.first_line, it.line - 1)
        return None

    def is_huge(self, span: Span) -> bool:
        first, last = span
        return last - first >= _MOST_LINES or self._offsets[last] - self._offsets[first - 1] > _MOST_BYTES

    def source(self, span: Span, focus: int | None) -> Source:
        first, last = span
        text = self.file.code[self._offsets[first - 1] : self._offsets[last]].decode()
        focus = focus if focus and first <= focus <= last else None
        source = Source(self.file.path, first, last, text, focus, raw_sha256=self.file.raw_sha256)
        if focus and first == last and self.is_huge(span):
            # Minified code, which no budget could cut between lines.
            source.text, source.shortened = clip(text, _LONG_LINE_UNITS), ["text"]
        return source
