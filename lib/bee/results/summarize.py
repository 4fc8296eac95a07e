"""One answer over any number of test reports."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from msgspec import UNSET

from bee.files.discovery import ReportSearch
from bee.results.formats import looks_like_report, named_like_report, read_report
from bee.results.records import Outcome, TestCounts, TestSummary, Verdict
from bee.results.report import Report, Result
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.units import counted


def _search(
    context: Context,
    wanted: str | None,
    keep_passed: bool,
    watched: Collection[str],
    newer_than: str | None = None,
) -> ReportSearch[Report]:
    return ReportSearch(
        context,
        "test report",
        lambda source: read_report(context, source, wanted, keep_passed, watched),
        looks_like_report,
        named_like_report,
        newer_than,
    )


def _failures_in(context: Context, baseline: str) -> set[tuple[str, str]]:
    reports = _search(context, None, False, ()).over([baseline])
    return {(it.class_name, it.name) for report in reports for it in report.results if it.outcome == "failed"}


def summarize_tests(
    context: Context,
    paths: Sequence[str],
    *,
    report_format: str | None = None,
    include_passed: bool = False,
    full: bool = False,
    newer_than: str | None = None,
    baseline: str | None = None,
) -> Iterator[Item]:
    """Run-level errors, the first failure of each cause, the minor records, and a TestSummary."""
    issues_before = context.issue_count
    known = None if baseline is None else _failures_in(context, baseline)
    search = _search(context, report_format, include_passed, {name for _, name in known or ()}, newer_than)
    reports = list(search.over(paths))
    summary = TestSummary(parser_status="complete" if context.issue_count == issues_before else "incomplete")
    tally: Counter[Outcome] = sum((report.tally for report in reports), Counter())
    _raise_doubts(context, reports, tally)
    results = [result for report in reports for result in report.results]
    shown = [result for result in results if result.outcome != "passed" or result.flaky or include_passed]
    errors = [error for report in reports for error in report.errors]
    counts = summary.counts = TestCounts(
        tally.total(), tally["passed"], tally["failed"], tally["skipped"], unknown=tally["unknown"] or UNSET,
        flaky=sum(result.flaky for result in results) or UNSET, stale=search.stale or UNSET,
    )  # fmt: skip
    if known is not None:
        counts.new, counts.fixed = 0, len(_fixed(known, results))
    if shown or errors:
        yield from _records(context, shown, errors, full, known, counts)
    summary.excluded_passed = counts.passed - sum(result.outcome == "passed" for result in shown)
    summary.test_verdict = _verdict(tally, context.issue_count > issues_before)
    yield from context.finish(summary, findings=summary.test_verdict != "passed")


def _records(
    context: Context,
    results: list[Result],
    errors: list[Result],
    full: bool,
    known: set[tuple[str, str]] | None,
    counts: TestCounts,
) -> Iterator[Item]:
    from bee.results.causes import Causes

    causes = Causes(context.reported_path, full, known)
    for result in results:
        causes.add(result)
    counts.causes = causes.count
    counts.new = UNSET if known is None else causes.new_count
    told = set()
    for record in map(causes.run_error, errors):
        record.minor = record.message in told
        told.add(record.message)
        yield record
    yield from causes.records()


def _raise_doubts(context: Context, reports: list[Report], tally: Counter[Outcome]) -> None:
    for report in reports:
        for doubt in report.doubts:
            context.issue(doubt.code, doubt.message, doubt.path)
        for warning in report.warnings:
            context.warn(warning.code, warning.message, warning.path)
    if tally["unknown"]:
        what = counted(tally["unknown"], "result")
        context.issue("unknown-outcome", f"{what} neither passed, failed nor skipped; run the tests again")


def _fixed(known: set[tuple[str, str]], results: list[Result]) -> set[tuple[str, str]]:
    """A test that is gone or skipped is not fixed."""
    passed = {(it.class_name, it.name) for it in results if it.outcome == "passed"}
    return (known & passed) - {(it.class_name, it.name) for it in results if it.outcome != "passed"}


def _verdict(tally: Counter[Outcome], doubtful: bool) -> Verdict:
    if tally["failed"]:
        return "failed"
    if doubtful:
        return "incomplete"
    return "passed" if tally["passed"] else "no-tests"
