"""From what is known of files to their measures and records."""

import re
from collections.abc import Iterable

from msgspec import Struct

from bee.coverage.model import FileCoverage
from bee.coverage.records import NOT_APPLICABLE, UNKNOWN, BranchDatum, CoverageRecord, Hits, LineDatum, Measure
from bee.coverage.tally import line_of

_LARGEST_EXACT_NUMBER = 2**53 - 1
_BRANCH_LINES = re.compile(rb"\n([0-9]++)")


def measure(covered: int, total: int, exact: bool = True) -> Measure:
    if not total:
        return NOT_APPLICABLE if exact else UNKNOWN
    percent = round(100 * covered / total, 2)
    if 0 < covered < total:
        percent = min(max(percent, 0.01), 99.99)
    return Measure("known", total, covered, percent, exact)


def inexact(known: Measure) -> Measure:
    """The measure, where a part of what it is about is not known."""
    return measure(known.covered or 0, known.total or 0, exact=False)


def combined(measures: Iterable[Measure]) -> Measure:
    """Over those that are not unknown."""
    parts = [it for it in measures if it.state != "unknown"]
    if not parts:
        return UNKNOWN
    return measure(
        sum(it.covered or 0 for it in parts), sum(it.total or 0 for it in parts), all(it.exact for it in parts)
    )


class Measured(Struct):
    """A file and its measures. `doubtful_branches` may have been taken, but are not counted as covered."""

    file: FileCoverage
    lines: Measure
    branches: Measure
    statements: Measure | None
    doubtful_branches: int

    @classmethod
    def of(cls, file: FileCoverage) -> "Measured":
        lines = measure(*file.lines.counts()) if file.lines else UNKNOWN
        if file.lacks_lines:
            lines = inexact(lines)
        totals = file.branch_totals()
        surely, at_most, total = totals or (0, 0, 0)
        branches = measure(surely, total, surely == at_most and not file.lacks_branches) if totals else UNKNOWN
        statements = None
        if file.blocks is not None:
            blocks = file.blocks.values()
            statements = measure(sum(count for count, ran in blocks if ran), sum(count for count, _ in blocks))
        return cls(file, lines, branches, statements, at_most - surely)

    def rank(self) -> tuple[int, int, bool, str]:
        """Most uncovered lines first."""
        lines, branches = self.lines, self.branches
        return (
            (lines.covered or 0) - (lines.total or 0),
            (branches.covered or 0) - (branches.total or 0),
            not self.file.lacks_lines,
            self.file.path,
        )

    def misses_branches(self) -> bool:
        """Whether the file may have branches that no report has counted."""
        file = self.file
        has_code = bool(self.lines.total) or file.lacks_lines
        return file.lacks_branches or (has_code and not any(origin.measures_branches for origin in file.origins))

    def is_minor(self) -> bool:
        lines, branches = self.lines, self.branches
        return lines.covered == lines.total and branches.covered == branches.total and not self.file.lacks_lines

    def record(self, detail: bool) -> CoverageRecord:
        file = self.file
        uncovered = ranges_of(sorted(file.lines.missed())) if file.lines else []
        return CoverageRecord(
            path=file.path,
            line=uncovered[0][0] if uncovered else None,
            lines=self.lines,
            branches=self.branches,
            statements=self.statements,
            uncovered=uncovered,
            partial=_partial_lines(file) if self.branches.covered != self.branches.total else [],
            declared_lines=file.declared_lines,
            line_data=_line_data(file) if detail else None,
            branch_data=_branch_data(file) if detail else None,
            minor=self.is_minor(),
        )


def ranges_of(lines: list[int]) -> list[tuple[int, int]]:
    if not lines:
        return []
    ranges = []
    first = last = lines[0]
    for line in lines:
        if line > last + 1:
            ranges.append((first, last))
            first = line
        last = line
    ranges.append((first, last))
    return ranges


def _partial_lines(file: FileCoverage) -> list[int]:
    if file.branches:
        lines = set(map(int, _BRANCH_LINES.findall(b"\n" + b"\n".join(file.branches.missed()))))
    else:
        lines = {line for line, (taken, _, total) in (file.branch_counts or {}).items() if taken < total}
    # Older coverage.py puts a function's exits on line 0.
    return sorted(lines - {0})


def _shown(hits: int) -> Hits:
    return hits if hits <= _LARGEST_EXACT_NUMBER else str(hits)


def _line_data(file: FileCoverage) -> list[LineDatum]:
    lines = sorted(file.lines.items()) if file.lines else []
    return [LineDatum(line, _shown(hits) if file.has_hit_counts or not hits else None) for line, hits in lines]


def _branch_data(file: FileCoverage) -> list[BranchDatum]:
    if file.branches is None:
        counts = sorted((file.branch_counts or {}).items())
        return [BranchDatum(line or None, total=total, covered=taken) for line, (taken, _, total) in counts]
    data = []
    for key, hits in sorted(file.branches.items(), key=lambda item: line_of(item[0])):
        line, block, branch = key.decode().split(",", 2)
        data.append(BranchDatum(int(line) or None, block, branch, _shown(hits)))
    return data
