"""What bee-lcov writes."""

from bisect import bisect_right
from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from bee.stream.forms import bar
from bee.stream.records import Count, Level, LineNumber, Record
from bee.stream.summary import Check, Summary
from bee.stream.units import counted

Percent = Annotated[float, Meta(ge=0, le=100)]
# A count that a JSON number cannot hold exactly is a string of digits.
Hits = Count | str
Reason = Literal["not-in-report", "ambiguous", "binary", "not-in-diff"]


class Measure(Struct, omit_defaults=True, frozen=True, gc=False):
    """`unknown`: the report has no such measure. `not-applicable`: it declares zero.

    With `exact: false`, `covered` counts only what is certain.
    """

    state: Literal["known", "unknown", "not-applicable"]
    total: Count | None
    covered: Count | None
    percent: Percent | None
    exact: bool = True

    def fraction(self) -> str:
        if self.state != "known":
            return "?" if self.state == "unknown" else "-"
        return f"{'' if self.exact else '~'}{self.covered}/{self.total}"

    def describe(self) -> str:
        return self.state if self.percent is None else f"{self.percent:g}% ({self.fraction()})"


UNKNOWN = Measure("unknown", None, None, None)
NOT_APPLICABLE = Measure("not-applicable", 0, 0, None)


class Totals(Struct, frozen=True):
    total: Count
    covered: Count


class LineDatum(Struct, omit_defaults=True, gc=False):
    """`hits` is null for a line that ran, in a format that does not say how often."""

    line: LineNumber
    hits: Hits | None


class BranchDatum(Struct, omit_defaults=True, gc=False):
    """One branch with its `hits` or, where branches have no identity, a line's `total` and `covered`."""

    line: LineNumber | None
    block: str | None = None
    branch: str | None = None
    hits: Hits | None = None
    total: Count | None = None
    covered: Count | None = None


class CoverageRecord(Record, tag="coverage", kw_only=True):
    """One source file. `line` is its first uncovered line.

    `declaredLines` holds the report's own totals for a file that it gives without line data.
    """

    path: str
    line: LineNumber | None = None
    lines: Measure
    branches: Measure
    statements: Measure | None = None
    uncovered: list[tuple[LineNumber, LineNumber]] = []
    partial: list[LineNumber] = []
    declared_lines: Totals | None = None
    line_data: list[LineDatum] | None = None
    branch_data: list[BranchDatum] | None = None

    plural = "files"
    shortenable = ("uncovered", "partial", "lineData", "branchData")
    preformatted = True

    def describe(self) -> str:
        return "; ".join([f"lines {self.lines.fraction()}", *self._gaps()])

    def severity(self) -> Level | None:
        return "warning" if self.uncovered or self.partial else None

    def as_text(self, previous: Record | None) -> str:
        lines = self.lines
        share = "" if lines.percent is None else f"{bar(lines.percent / 100)} {lines.percent:>5g}%"
        row = f"{share:<17} {lines.fraction():>9} {self.branches.fraction():>9}  {self.path}"
        heading = "" if previous else f"{'lines':>27} {'branches':>9}  file: uncovered\n"
        gaps = "; ".join(self._gaps()).removeprefix("uncovered ")
        return f"{heading}{row}{gaps and ': '}{gaps}"

    def _gaps(self) -> list[str]:
        ranges = [str(first) if first == last else f"{first}-{last}" for first, last in self.uncovered]
        partial = [str(line) for line in self.partial if not self._never_ran(line)]
        gaps = [f"{name} {','.join(parts)}" for name, parts in (("uncovered", ranges), ("partial", partial)) if parts]
        if self.declared_lines:
            gaps.append(f"no line data, declares {self.declared_lines.covered}/{self.declared_lines.total}")
        return gaps

    def _never_ran(self, line: int) -> bool:
        after = bisect_right(self.uncovered, line, key=lambda lines: lines[0])
        return after > 0 and line <= self.uncovered[after - 1][1]


class Unmeasured(Record, tag="unmeasured"):
    """A changed file whose coverage is not known. It is minor if it is not source code.

    `line` is its first changed line, and `candidates` are the report's paths that it might be.
    """

    path: str
    reason: Reason
    line: LineNumber | None = None
    candidates: list[str] = []

    plural = "unmeasured"
    shortenable = ("candidates",)

    def describe(self) -> str:
        if self.reason == "ambiguous":
            return f"changed, but its match is ambiguous: {', '.join(self.candidates)}"
        why = {"binary": "the diff calls it binary", "not-in-diff": "the diff does not show its lines"}
        return f"changed, but {why.get(self.reason, 'not in the report')}"

    def severity(self) -> Level:
        return "warning"


class Threshold(Struct):
    """`met` is null if the report cannot tell."""

    measure: Literal["lines", "branches"]
    percent: Percent
    met: bool | None


class CoverageCounts(Struct, rename="camel"):
    """`files` counts those with line data. `changedFiles` and `unmeasured` come with a diff."""

    files: Count = 0
    changed_files: Count | UnsetType = UNSET
    unmeasured: Count | UnsetType = UNSET


class CoverageSummary(Summary):
    """The measures over all files. `sourceRevision` and `sourceSnapshot` are the caller's word, never verified."""

    command: str = "bee-lcov"
    counts: CoverageCounts = msgspec.field(default_factory=CoverageCounts)
    lines: Measure = UNKNOWN
    branches: Measure = UNKNOWN
    statements: Measure | UnsetType = UNSET
    thresholds: list[Threshold] | UnsetType = UNSET
    source_roots: list[str] | UnsetType = UNSET
    source_revision: str | None = None
    source_snapshot: str | None = None
    source_binding: Literal["not-established"] = "not-established"
    checked_source: Literal["not-read"] = "not-read"
    qa_acceptance: Literal["not-assessed"] = "not-assessed"

    records = (CoverageRecord, Unmeasured)

    def describe(self) -> str:
        measures = {"lines": self.lines, "branches": self.branches, "statements": self.statements}
        missed: dict[str, str] = {
            it.measure: f" below {it.percent:g}%" for it in self.thresholds or () if it.met is False
        }
        parts = [f"{name} {it.describe()}{missed.get(name, '')}" for name, it in measures.items() if it]
        changed = self.counts.changed_files
        files = counted(self.counts.files, "file") if changed is UNSET else counted(changed, "changed file")
        return f"{', '.join(parts)} in {files}"

    def rows(self) -> list[Check]:
        return [Check("coverage", self.describe(), any(not it.met for it in self.thresholds or ()))]
