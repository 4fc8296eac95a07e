"""What bee-trx writes."""

from typing import Literal

import msgspec
from msgspec import Struct

from bee.findings.records import RunError, TestRecord, failed_from
from bee.stream.records import Count
from bee.stream.summary import Check, Summary

Verdict = Literal["passed", "failed", "no-tests", "incomplete"]


class TestCounts(Struct):
    """Only the first five are always there. `new` and `fixed` come with a baseline.

    `unsure` counts the causes that are failed assertions, if there are several: one bug may be behind them all.
    """

    total: Count = 0
    passed: Count = 0
    failed: Count = 0
    skipped: Count = 0
    causes: Count = 0
    unsure: Count | msgspec.UnsetType = msgspec.UNSET
    unknown: Count | msgspec.UnsetType = msgspec.UNSET
    flaky: Count | msgspec.UnsetType = msgspec.UNSET
    stale: Count | msgspec.UnsetType = msgspec.UNSET
    new: Count | msgspec.UnsetType = msgspec.UNSET
    fixed: Count | msgspec.UnsetType = msgspec.UNSET


class TestSummary(Summary):
    """`parserStatus` is about the files and `testVerdict` about the run. Only `passed` exits 0."""

    command: str = "bee-trx"
    counts: TestCounts = msgspec.field(default_factory=TestCounts)
    parser_status: Literal["complete", "incomplete"] = "incomplete"
    test_verdict: Verdict = "incomplete"
    producer_exit_code: None = None
    excluded_passed: Count = 0

    records = (TestRecord, RunError)

    def _figures(self) -> str:
        counts = self.counts
        parts = [failed_from(counts.failed, counts.causes, counts.unsure or 0)] if counts.failed else []
        parts.append(f"{counts.passed} passed")
        for name in ("skipped", "unknown", "flaky", "new", "fixed"):
            parts += [f"{getattr(counts, name)} {name}"] if getattr(counts, name) else []
        return ", ".join(parts)

    def rows(self) -> list[Check]:
        verdict = "" if self.test_verdict in ("passed", "failed") else f"{self.test_verdict}: "
        return [Check("tests", verdict + self._figures(), self.test_verdict != "passed")]

    def describe(self) -> str:
        upstream = "; but a command upstream failed" if self.test_verdict == "passed" and self.exit_code else ""
        return f"{self.test_verdict}: {self._figures()}{upstream}"
