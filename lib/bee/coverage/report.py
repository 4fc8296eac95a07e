"""One report as it is read: its files, and what is wrong or odd in it."""

import os
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from bee.coverage.model import FileCoverage, Origin
from bee.coverage.tally import LineTally
from bee.files.paths import is_absolute, key_of
from bee.stream.context import Context
from bee.stream.inputs import Input
from bee.stream.units import clip

# A fault makes the answer incomplete, a doubt does so under --strict, and an oddity never.
Gravity = Literal["fault", "doubt", "oddity"]
# Covered and total, as the report declares them or as they were counted.
Declared = tuple[int | None, int | None]

# What compilers give code that has no place in the source.
HIDDEN_LINE = 0xFEEFEE
# Line numbers, and counts of what is on one line, are below this.
SMALL = 2**31
_COUNT = r"(-?)\+?([0-9]{1,400})(?:\.([0-9]{0,400}))?(?:[eE]\+?([0-9]{1,3}))?"


class Unsound(Exception):
    """An observation that cannot be true or cannot be read. Its arguments are a code and what is wrong."""


def count_of(text: str | None) -> int:
    """A count of any size, also one written as 3.0 or 3.7e+19."""
    if text and text.isascii() and text.isdigit() and len(text) < 400:
        return int(text)
    found = re.fullmatch(_COUNT, (text or "").strip())
    if found is None:
        raise Unsound("malformed", f"{clip(text, 40)!r} is not a count" if text else "a number is missing")
    fraction = found[3] or ""
    count, rest = divmod(int(found[2] + fraction) * 10 ** int(found[4] or 0), 10 ** len(fraction))
    if found[1] and count + rest:
        raise Unsound("negative-count", f"the count {clip(found[0], 40)} is negative, so a counter overflowed")
    if rest:
        raise Unsound("malformed", f"{clip(found[0], 40)} is not a whole number")
    return int(count)


def small_count_of(text: str | None, noun: str = "a count of what is on one line") -> int:
    number = count_of(text)
    if number >= SMALL:
        raise Unsound("malformed", f"{clip(str(number), 40)} is too large for {noun}")
    return number


def line_number_of(text: str | None) -> int:
    if text and len(text) < 10 and text.isascii() and text.isdigit():
        return int(text)
    return small_count_of(text, "a line number")


class CoverageReport:
    """With `counting`, hit counts are kept; otherwise only whether there was a hit."""

    def __init__(self, context: Context, source: Input, counting: bool) -> None:
        self.source, self.counting = source, counting
        self.origin = Origin("", source.location and os.path.dirname(os.path.realpath(source.location)))
        self.files: dict[str, FileCoverage] = {}
        self.reported_path: Callable[[str], str] = lru_cache(maxsize=64)(context.reported_path)
        self._notes: dict[tuple[Gravity, str], tuple[str, int | None, int]] = {}

    def new_file(self, path: str) -> FileCoverage:
        reported = self.reported_path(path)
        return FileCoverage(reported, [self.origin], is_from_root=reported != path and is_absolute(path))

    def add(self, file: FileCoverage) -> None:
        add_file(self.files, file)

    def tally(self, lines: list[int], hits: list[int], line: int | None = None) -> LineTally:
        """A tally of those that are lines of the source."""
        if not all(lines) or (sum(lines) >= HIDDEN_LINE and HIDDEN_LINE in lines):
            if 0 in lines:
                self.note("oddity", "line-zero", "line 0 is no line of the source and was left out", line)
            real = [index for index, number in enumerate(lines) if number not in (0, HIDDEN_LINE)]
            lines, hits = [lines[index] for index in real], [hits[index] for index in real]
        return LineTally(lines, hits, self.counting)

    def note(self, gravity: Gravity, code: str, message: str, line: int | None = None) -> None:
        """Only the first of each code is spelled out."""
        message, line, times = self._notes.get((gravity, code), (message, line, 0))
        self._notes[gravity, code] = message, line, times + 1

    def refuse(self, error: Unsound, line: int | None, where: str = "") -> None:
        code, what = error.args
        self.note("fault", code, f"{where}{where and ': '}{what}; write the report again", line)

    def is_possible(self, where: str, noun: str, declared: Declared, line: int | None = None) -> bool:
        covered, total = declared
        if covered is None or total is None or covered <= total:
            return True
        self.refuse(Unsound("impossible-totals", f"{covered} of {total} {noun} cannot be covered"), line, where)
        return False

    def compare(
        self, where: str, noun: str, declared: Declared, counted: tuple[int, int], line: int | None = None
    ) -> None:
        """Hold totals that the report declares against what its details give."""
        if declared == counted or not self.is_possible(where, noun, declared, line):
            return
        if any(said not in (None, found) for said, found in zip(declared, counted, strict=True)):
            covered, total = ("?" if said is None else said for said in declared)
            message = f"{where} declares {covered} of {total} {noun} covered but lists {counted[0]} of {counted[1]}"
            self.note("doubt", "totals-differ", f"{message}, which is what counts", line)

    def note_no_line_data(self, file: FileCoverage, line: int | None) -> None:
        file.lacks_lines = True
        self.note("doubt", "no-line-data", f"{file.path} does not say which lines ran; export line data", line)

    def note_ambiguous(self, file: FileCoverage, container: str, line: int | None) -> None:
        file.is_ambiguous = True
        message = f"{file.path} is in more than one {container}, so different files are merged; write full paths"
        self.note("doubt", "ambiguous-path", message, line)

    def counted(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The covered and the total lines of all files so far, and the same of their branches."""
        lines = [file.lines.counts() for file in self.files.values() if file.lines]
        branches = [totals for file in self.files.values() if (totals := file.branch_totals())]
        return (
            (sum(it[0] for it in lines), sum(it[1] for it in lines)),
            (sum(it[0] for it in branches), sum(it[2] for it in branches)),
        )

    def tell(self, context: Context, strict: bool, only_faults: bool = False) -> None:
        for (gravity, code), (message, line, times) in self._notes.items():
            if only_faults and gravity != "fault":
                continue
            say = context.issue if gravity == "fault" or (strict and gravity == "doubt") else context.warn
            say(code, message + (f" (and {times - 1} more)" if times > 1 else ""), self.source.path, line)


def add_file(files: dict[str, FileCoverage], file: FileCoverage) -> None:
    known = files.setdefault(key_of(file.path), file)
    if known is not file:
        known.merge(file)
