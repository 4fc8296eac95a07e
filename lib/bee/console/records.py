"""What bee-log writes."""

import msgspec
from msgspec import Struct

from bee.findings.records import Diagnostic, ExceptionRecord, RunError, TestRecord
from bee.stream.records import Count, Text
from bee.stream.summary import Summary
from bee.stream.units import counted


class LogCounts(Struct):
    """`passed`, `failed` and `skipped` are the runners' own totals, and null unless every run gave them.

    `errors` counts error diagnostics and run errors, and `warnings` the other diagnostics. `causes` counts the
    distinct failures of all kinds.
    """

    lines: Count = 0
    passed: Count | None = None
    failed: Count | None = None
    skipped: Count | None = None
    errors: Count = 0
    warnings: Count = 0
    exceptions: Count = 0
    causes: Count = 0

    def describe(self, tools: list[str], is_sure: bool) -> str:
        parts = [f"{self.failed} failed"] if self.failed else []
        parts += [f"{self.passed} passed"] if self.passed is not None else []
        parts += [f"{self.skipped} skipped"] if self.skipped else []
        found = {"error": self.errors, "exception": self.exceptions, "warning": self.warnings}
        parts += [counted(number, noun) for noun, number in found.items() if number]
        verdict = (
            counted(self.causes, "distinct failure") if self.causes else "no failure seen" if is_sure else "no verdict"
        )
        return f"{', '.join(tools)}{': ' * bool(tools)}{', '.join(parts)}{'; ' * bool(parts)}{verdict}"


class LogSummary(Summary):
    """Exit 0 says only that no failure was seen. `tools` names those whose output was recognised.

    `logRecall` is the id under which bee-recall has the whole log, if that came down a pipe and could be saved.
    """

    command: str = "bee-log"
    counts: LogCounts = msgspec.field(default_factory=LogCounts)
    tools: list[str] = []
    log_recall: str | None = None

    records = (RunError, TestRecord, ExceptionRecord, Diagnostic, Text)

    def describe(self) -> str:
        answer = self.counts.describe(self.tools, is_sure=self.status == "complete")
        if not self.counts.causes and self.exit_code == 1:
            answer += ", but a command upstream failed"
        return answer + (f"\nthe whole log: bee-recall {self.log_recall}" if self.log_recall else "")
