"""Counting diagnostics on their way into the findings pipeline."""

from collections.abc import Iterator

from bee.analysis.records import DiagnosticCounts
from bee.findings.pipeline import Findings
from bee.findings.records import Diagnostic


class Diagnostics:
    def __init__(self) -> None:
        self.counts = DiagnosticCounts()
        self._findings = Findings()

    def add(self, diagnostic: Diagnostic) -> None:
        counts, level = self.counts, diagnostic.level
        self._findings.add_diagnostic(diagnostic)
        counts.diagnostics += 1
        counts.errors += level == "error"
        counts.warnings += level == "warning"
        counts.notes += level in ("note", "none")
        counts.rules = len(self._findings.rule_sizes)

    def records(self) -> Iterator[Diagnostic]:
        """The first of each cause and then the repeats, errors first in both. Once."""
        return (record for record in self._findings.records() if isinstance(record, Diagnostic))
