"""What bee-sarif, bee-analyze and bee-runs write."""

from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from bee.findings.records import Diagnostic as Diagnostic
from bee.findings.records import SarifLevel as SarifLevel
from bee.stream.problems import Issue
from bee.stream.records import Count, Record
from bee.stream.summary import Check, ExitCode, Summary
from bee.stream.units import counted

Integrity = Literal["verified", "altered"]


class DiagnosticCounts(Struct, rename="camel"):
    """`diagnostics` leaves out the `suppressed` and those `outsideDiff`. `notes` includes the level `none`."""

    diagnostics: Count = 0
    errors: Count = 0
    warnings: Count = 0
    notes: Count = 0
    rules: Count = 0
    suppressed: Count = 0
    outside_diff: Count | UnsetType = UNSET

    def describe(self) -> str:
        levels = {"error": self.errors, "warning": self.warnings, "note": self.notes}
        found = ", ".join(counted(number, level) for level, number in levels.items() if number)
        found = f"{found} from {counted(self.rules, 'rule')}" if found else "no diagnostics"
        found += f", {self.outside_diff} outside the diff" if self.outside_diff else ""
        return found + (f", {self.suppressed} suppressed" if self.suppressed else "")


class SarifSummary(Summary):
    """Exit 1 means at least one diagnostic, of any level."""

    command: str = "bee-sarif"
    counts: DiagnosticCounts = msgspec.field(default_factory=DiagnosticCounts)

    records = (Diagnostic,)

    def describe(self) -> str:
        return self.counts.describe()

    def rows(self) -> list[Check]:
        return [Check("lint", self.describe(), self.counts.diagnostics > 0)]


class AnalyzeSummary(Summary):
    """`producerExitCode` is the analyzer's own, and `runId` is null unless the run was saved."""

    command: str = "bee-analyze"
    counts: DiagnosticCounts = msgspec.field(default_factory=DiagnosticCounts)
    engine: str | None = None
    target: str | None = None
    producer_exit_code: int | None = None
    run_id: str | None = None

    records = (Diagnostic,)

    def describe(self) -> str:
        answer = f"{self.engine}: {self.counts.describe()}" if self.engine else "nothing analyzed"
        return answer + (f"; saved as {self.run_id}" if self.run_id else "")

    def rows(self) -> list[Check]:
        return [Check("lint", self.describe(), self.counts.diagnostics > 0)]


class SavedRun(Record, tag="run"):
    """A run that bee-analyze saved. Of one whose bytes were `altered`, nothing else is told."""

    run_id: str
    integrity: Integrity
    saved_at: str | None = None
    engine: str | None = None
    target: str | None = None
    analysis_exit_code: ExitCode | None = None
    counts: DiagnosticCounts | None = None

    plural = "runs"

    def describe(self) -> str:
        if self.counts is None:
            return f"{self.run_id}  altered"
        outcome = f"{self.counts.describe()}; analysis exit {self.analysis_exit_code}"
        return f"{self.run_id}  {self.saved_at}  {self.engine} {self.target}: {outcome}"


class RunsCounts(Struct):
    """All but `runs` come with `show`, and are those of the saved analysis."""

    runs: Count = 0
    diagnostics: Count | UnsetType = UNSET
    errors: Count | UnsetType = UNSET
    warnings: Count | UnsetType = UNSET
    notes: Count | UnsetType = UNSET
    rules: Count | UnsetType = UNSET
    suppressed: Count | UnsetType = UNSET


class RunsSummary(Summary):
    """`exitCode` is about reading, and `analysisExitCode` about the analysis that `show` gives.

    `integrity` vouches for the stored bytes, not for the code as it is now.
    """

    command: str = "bee-runs"
    counts: RunsCounts = msgspec.field(default_factory=RunsCounts)
    integrity: Integrity | None = None
    run_id: str | None = None
    analysis_exit_code: ExitCode | None = None
    saved_at: str | UnsetType = UNSET
    engine: str | UnsetType = UNSET
    target: str | UnsetType = UNSET
    analysis_issues: list[Issue] | UnsetType = UNSET
    analysis_warnings: list[Issue] | UnsetType = UNSET

    records = (SavedRun, Diagnostic)

    def describe(self) -> str:
        if self.analysis_exit_code is None:
            return counted(self.counts.runs, "saved run")
        counts = msgspec.convert(msgspec.to_builtins(self.counts), DiagnosticCounts)
        answer = f"{self.engine} at {self.saved_at}: {counts.describe()}; analysis exit {self.analysis_exit_code}"
        notes = [f"analysis warning: {warning}" for warning in self.analysis_warnings or ()]
        return "\n".join([answer, *notes, *(f"analysis issue: {issue}" for issue in self.analysis_issues or ())])

    def rows(self) -> list[Check]:
        is_shown = self.analysis_exit_code is not None
        return [Check("lint", self.describe().partition("\n")[0], bool(self.analysis_exit_code))] * is_shown
