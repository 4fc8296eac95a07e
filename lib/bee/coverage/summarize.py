"""One answer over any number of coverage reports."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET

from bee.coverage.formats import looks_like_report, named_like_report, read_report
from bee.coverage.measures import Measured, combined, inexact
from bee.coverage.model import FileCoverage
from bee.coverage.records import NOT_APPLICABLE, UNKNOWN, CoverageCounts, CoverageSummary
from bee.coverage.report import add_file
from bee.coverage.selection import PathFilter, Selection, changed_lines
from bee.coverage.thresholds import Judge
from bee.files.discovery import ReportSearch
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Item
from bee.stream.problems import UsageError
from bee.stream.units import counted

_LISTED_ROOTS = 5


def summarize_coverage(
    context: Context,
    paths: Sequence[str],
    *,
    report_format: str | None = None,
    detail: bool = False,
    strict: bool = False,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    newer_than: str | None = None,
    diff: str | None = None,
    fail_under: float | None = None,
    fail_under_branches: float | None = None,
    source_revision: str | None = None,
    source_snapshot: str | None = None,
) -> Iterator[Item]:
    """A record for each source file, most uncovered lines first, and a CoverageSummary."""
    if diff in STDIN_NAMES and any(path in STDIN_NAMES for path in paths or ["-"]):
        raise UsageError("standard input is used twice; name a file for the report or for --diff")
    wanted = PathFilter(include, exclude)
    summary = CoverageSummary(source_revision=source_revision, source_snapshot=source_snapshot)
    issues_before = context.issue_count
    files = _read_all(context, paths, report_format, detail, strict, newer_than, summary)
    has_lines = any(file.lines and file.lines.counts()[1] for file in files)
    if diff is not None:
        selection = changed_lines(context, diff, files, wanted)
    else:
        selection = Selection([file for file in files if wanted.admits(file.path)] if wanted else files)
        if files and not selection.files:
            context.warn("no-match", "--include and --exclude leave no file; check them against the report's paths")
    measured = sorted(map(Measured.of, selection.files), key=Measured.rank)
    _add_up(context, summary, measured, selection, has_lines)
    judge = Judge(context, summary, measured, selection, has_lines)
    thresholds = judge.lines(fail_under) + judge.branches(fail_under_branches)
    for threshold in thresholds if context.issue_count > issues_before else ():
        # What could not be read may have tipped it.
        threshold.met = None
    summary.thresholds = thresholds or UNSET
    for minor in (False, True):
        yield from (it.record(detail) for it in measured if it.is_minor() == minor)
        yield from (record for record in selection.unmeasured if record.minor == minor)
    yield from context.finish(summary, findings=any(threshold.met is False for threshold in thresholds))


def _read_all(
    context: Context,
    paths: Sequence[str],
    wanted: str | None,
    detail: bool,
    strict: bool,
    newer_than: str | None,
    summary: CoverageSummary,
) -> list[FileCoverage]:
    files: dict[str, FileCoverage] = {}
    roots: dict[str, None] = {}
    search = ReportSearch(
        context,
        "coverage report",
        lambda source: read_report(context, source, wanted, detail),
        lambda source: looks_like_report(source, wanted),
        named_like_report,
        newer_than,
    )
    for report in search.over(paths):
        report.tell(context, strict)
        roots |= dict.fromkeys(report.origin.source_roots)
        for file in report.files.values():
            add_file(files, file)
    summary.source_roots = list(roots)[:_LISTED_ROOTS] or UNSET
    if len(roots) > _LISTED_ROOTS:
        context.warn("many-roots", f"sourceRoots lists {_LISTED_ROOTS} of {len(roots)} source roots")
    return list(files.values())


def _add_up(
    context: Context, summary: CoverageSummary, measured: list[Measured], selection: Selection, has_lines: bool
) -> None:
    summary.counts = CoverageCounts(sum(it.lines.state == "known" for it in measured))
    summary.lines = combined(it.lines for it in measured)
    summary.branches = combined(it.branches for it in measured)
    if statements := [it.statements for it in measured if it.statements]:
        summary.statements = combined(statements)
    if selection.changed_files is not None:
        summary.counts.changed_files, summary.counts.unmeasured = selection.changed_files, len(selection.unmeasured)
        _settle_empty_change(summary, measured, selection, has_lines)
    if any(it.file.lacks_lines for it in measured):
        summary.lines = inexact(summary.lines)
    if any(it.file.lacks_branches for it in measured):
        summary.branches = inexact(summary.branches)
    if doubtful := [it.file.path for it in measured if it.doubtful_branches or it.file.lacks_branches]:
        message = f"the branches of {counted(len(doubtful), 'file')} cannot be counted or merged exactly"
        context.warn("inexact-branches", f"{message}; only those surely taken count as covered", doubtful[0])


def _settle_empty_change(
    summary: CoverageSummary, measured: list[Measured], selection: Selection, has_lines: bool
) -> None:
    """A change with nothing to cover is not-applicable, but only if nothing of it may have been missed."""
    is_clear = has_lines and selection.is_whole and all(record.minor for record in selection.unmeasured)
    if summary.lines.state != "known":
        summary.lines = NOT_APPLICABLE if is_clear else UNKNOWN
    if summary.branches.state != "known":
        summary.branches = NOT_APPLICABLE if is_clear and not any(it.misses_branches() for it in measured) else UNKNOWN
