"""What is known of one source file, and how two observations of it merge."""

from bisect import bisect_left

from msgspec import Struct

from bee.coverage.records import Totals
from bee.coverage.tally import BranchTally, LineTally, line_of

# A Go block's first line and column, and its last.
Block = tuple[int, int, int, int]
# Of a line's branches: how many were surely taken, how many at most, and how many there are.
BranchCounts = tuple[int, int, int]


class Origin(Struct):
    """The report that a file comes from, and what that says of all its files."""

    format: str
    # The folder that holds the report, if it is a file.
    folder: str | None
    source_roots: list[str] = []
    measures_branches: bool = False


class FileCoverage(Struct):
    """A tally that is None was not measured; an empty one was declared to be zero."""

    path: str
    origins: list[Origin]
    lines: LineTally | None = None
    # Branches come with an identity, by which they merge exactly, or as counts for each line.
    branches: BranchTally | None = None
    branch_counts: dict[int, BranchCounts] | None = None
    # Each block's statements, and whether it ran.
    blocks: dict[Block, tuple[int, bool]] | None = None
    # The report says that there are lines, but not which of them ran.
    lacks_lines: bool = False
    declared_lines: Totals | None = None
    # Not even the number of branches is certain.
    lacks_branches: bool = False
    has_hit_counts: bool = True
    # The path may stand for more than one file.
    is_ambiguous: bool = False
    # The lines and the branches that the merged entries missed, each on its own; None if there was only one.
    missed_apart: tuple[int, int] | None = None
    includes_source_root: bool = False
    # The path is known to start at the root. Otherwise it starts wherever the report's tool ran.
    is_from_root: bool = False
    # How the report named it, if it has another name now.
    written_path: str | None = None

    def move_to(self, path: str) -> None:
        self.written_path, self.path = self.written_path or self.path, path
        self.is_from_root = self.includes_source_root = True

    def missed(self) -> tuple[int, int]:
        """How many lines did not run, and how many branches may not have been taken."""
        covered, lines = self.lines.counts() if self.lines else (0, 0)
        taken, _, branches = self.branch_totals() or (0, 0, 0)
        return lines - covered, branches - taken

    def hidden_misses(self) -> tuple[int, int]:
        """How many more than `missed` there are at most, if different files were merged."""
        if not (self.is_ambiguous and self.missed_apart):
            return 0, 0
        lines, branches = self.missed()
        return max(self.missed_apart[0] - lines, 0), max(self.missed_apart[1] - branches, 0)

    def merge(self, other: "FileCoverage") -> None:
        mine, theirs = self.missed_apart or self.missed(), other.missed_apart or other.missed()
        self.missed_apart = mine[0] + theirs[0], mine[1] + theirs[1]
        self._merge_branches(other)
        if self.lines and other.lines:
            self.lines.merge(other.lines)
        self.lines = self.lines or other.lines
        if other.blocks is not None:
            blocks = self.blocks = self.blocks or {}
            for block, (statements, ran) in other.blocks.items():
                blocks[block] = statements, ran or (block in blocks and blocks[block][1])
        if other.origins[0] is not self.origins[-1]:
            self.origins = self.origins + other.origins
        self.declared_lines = self.declared_lines or other.declared_lines
        self.lacks_lines |= other.lacks_lines
        self.lacks_branches |= other.lacks_branches
        self.has_hit_counts &= other.has_hit_counts
        self.is_ambiguous |= other.is_ambiguous
        self.includes_source_root |= other.includes_source_root
        self.is_from_root |= other.is_from_root
        self.written_path = self.written_path or other.written_path

    def _merge_branches(self, other: "FileCoverage") -> None:
        # One format's names for branches mean nothing in another's.
        alike = self.origins[0].format == other.origins[0].format
        if alike and self.branches and other.branches:
            self.branches.merge(other.branches)
        elif alike and other.branches:
            self.branches = other.branches
        elif other.branches or other.branch_counts is not None:
            other.forget_branch_identity()
            self.branch_counts = self.branch_counts or {}
            for line, counts in (other.branch_counts or {}).items():
                self.count_branches(line, counts)

    def count_branches(self, line: int, counts: BranchCounts) -> None:
        if self.branch_counts is None:
            self.branch_counts = {}
        if known := self.branch_counts.get(line):
            total = max(known[2], counts[2])
            self.lacks_branches |= known[2] != counts[2]
            counts = max(known[0], counts[0]), min(known[1] + counts[1], total), total
        self.branch_counts[line] = counts

    def forget_branch_identity(self) -> None:
        if self.branches is None:
            return
        by_line: dict[int, tuple[int, int]] = {}
        for branch, hits in self.branches.items():
            taken, total = by_line.get(line_of(branch), (0, 0))
            by_line[line_of(branch)] = taken + (hits > 0), total + 1
        self.branches, self.branch_counts = None, self.branch_counts or {}
        for line, (taken, total) in by_line.items():
            self.count_branches(line, (taken, taken, total))

    def branch_totals(self) -> BranchCounts | None:
        if self.branch_counts:
            self.forget_branch_identity()
            surely, at_most, total = map(sum, zip(*self.branch_counts.values(), strict=True))
            return surely, at_most, total
        if self.branches:
            taken, total = self.branches.counts()
            return taken, taken, total
        return None if self.branch_counts is None else (0, 0, 0)

    def restrict_to(self, lines: set[int]) -> None:
        if self.lines:
            self.lines.keep([line in lines for line, _ in self.lines.items()])
        if self.branches:
            self.branches.keep([line_of(branch) in lines for branch, _ in self.branches.items()])
        if self.branch_counts:
            self.branch_counts = {line: counts for line, counts in self.branch_counts.items() if line in lines}
        if self.blocks:
            ordered = sorted(lines)
            self.blocks = {
                block: seen
                for block, seen in self.blocks.items()
                if bisect_left(ordered, block[0]) < bisect_left(ordered, block[2] + 1)
            }
