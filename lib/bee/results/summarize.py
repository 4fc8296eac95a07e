"""One answer over any number of test reports."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import UNSET, Struct

from bee.files.discovery import ReportSearch
from bee.findings.records import Outcome
from bee.results.formats import looks_like_report, named_like_report, read_report
from bee.results.records import TestCounts, TestSummary, Verdict
from bee.results.report import ResultsReport, WatchedTests
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.units import counted

if TYPE_CHECKING:
    from bee.findings.pipeline import Findings


class Earlier(Struct):
    """The class and name of the tests that failed before, and who is told of each pass that is `watched`."""

    failures: Container[tuple[str, str]]
    watched: WatchedTests
    on_pass: Callable[[str, str], object]


def _search(
    context: Context,
    wanted: str | None,
    keep_passed: bool,
    watched: WatchedTests,
    newer_than: str | None = None,
) -> ReportSearch[ResultsReport]:
    return ReportSearch(
        context,
        "test report",
        lambda source: read_report(context, source, wanted, keep_passed, watched),
        looks_like_report,
        named_like_report,
        newer_than,
    )


def _failures_in(context: Context, baseline: str) -> set[tuple[str, str]]:
    reports = _search(context, None, False, WatchedTests()).over([baseline])
    return {(it.class_name, it.name) for report in reports for it in report.results() if it.outcome == "failed"}


def summarize_tests(
    context: Context,
    paths: Sequence[str],
    *,
    report_format: str | None = None,
    include_passed: bool = False,
    full: bool = False,
    newer_than: str | None = None,
    baseline: str | None = None,
    earlier: Earlier | None = None,
) -> Iterator[Item]:
    """Run-level errors, the first failure of each cause, the minor records, and a TestSummary."""
    issues_before = context.issue_count
    known = None if baseline is None else _failures_in(context, baseline)
    passing: set[tuple[str, str]] = set()
    if known is not None:
        earlier = Earlier(known, WatchedTests(name for _, name in known), lambda *identity: passing.add(identity))
    search = _search(context, report_format, include_passed, earlier.watched if earlier else WatchedTests(), newer_than)
    results = _Results(context, full, include_passed, earlier)
    reports = [results.take(report) for report in search.over(paths)]
    summary = TestSummary(parser_status="complete" if context.issue_count == issues_before else "incomplete")
    tally: Counter[Outcome] = sum((report.tally for report in reports), Counter())
    _raise_doubts(context, reports, tally)
    counts = summary.counts = TestCounts(
        tally.total(), tally["passed"], tally["failed"], tally["skipped"], unknown=tally["unknown"] or UNSET,
        flaky=results.flaky or UNSET, stale=search.stale or UNSET,
    )  # fmt: skip
    if known is not None:
        counts.new, counts.fixed = results.new, len(passing & known - results.not_passing)
    if findings := results.findings:
        counts.causes, counts.unsure = findings.test_causes, findings.assertions if findings.assertions > 1 else UNSET
        yield from findings.records()
    summary.excluded_passed = counts.passed - results.passed_shown
    summary.test_verdict = _verdict(tally, context.issue_count > issues_before)
    yield from context.finish(summary, findings=summary.test_verdict != "passed")


class _Results:
    """Passes results on to the findings, those that did not fail `earlier` first."""

    def __init__(self, context: Context, full: bool, include_passed: bool, earlier: Earlier | None) -> None:
        self.flaky = self.new = self.passed_shown = 0
        # Of the known failures. A test that is gone or skipped is not fixed.
        self.not_passing: set[tuple[str, str]] = set()
        self.findings: Findings | None = None
        self._context, self._full, self._include_passed, self._earlier = context, full, include_passed, earlier

    def take(self, report: ResultsReport) -> ResultsReport:
        if self._earlier:
            passes, report.passes = iter(report.passes), []
            for class_name, name in zip(passes, passes, strict=True):
                self._earlier.on_pass(class_name, name)
        if not (report.kept.count or report.errors):
            return report
        # A green run need not load any of this.
        from bee.findings.pipeline import Findings, Rank

        findings = self.findings = self.findings or Findings(self._context.reported_path, self._full)
        for error in report.errors:
            findings.add_run_error(error)
        for result in report.results():
            identity, passed = (result.class_name, result.name), result.outcome == "passed"
            is_known = self._earlier is None or identity in self._earlier.failures
            if self._earlier and passed:
                self._earlier.on_pass(*identity)
            elif self._earlier and is_known:
                self.not_passing.add(identity)
            self.flaky += result.flaky
            self.new += not is_known and result.outcome == "failed"
            if not passed or result.flaky or self._include_passed:
                self.passed_shown += passed
                findings.add_test(result, Rank.FAILURE if is_known else Rank.NEW)
        return report


def _raise_doubts(context: Context, reports: list[ResultsReport], tally: Counter[Outcome]) -> None:
    for report in reports:
        for doubt in report.doubts:
            context.issue(doubt.code, doubt.message, doubt.path)
        for warning in report.warnings:
            context.warn(warning.code, warning.message, warning.path)
    if tally["unknown"]:
        what = counted(tally["unknown"], "result")
        context.issue("unknown-outcome", f"{what} neither passed, failed nor skipped; run the tests again")


def _verdict(tally: Counter[Outcome], doubtful: bool) -> Verdict:
    if tally["failed"]:
        return "failed"
    if doubtful:
        return "incomplete"
    return "passed" if tally["passed"] else "no-tests"
