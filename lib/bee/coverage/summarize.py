"""One answer over any number of coverage reports."""

import os
from collections.abc import Iterator, Sequence

from msgspec import UNSET

from bee.coverage.formats import looks_like_report, named_like_report, other_format, read_report
from bee.coverage.measures import Measured, combined, inexact
from bee.coverage.merging import Merger
from bee.coverage.records import NOT_APPLICABLE, UNKNOWN, CoverageCounts, CoverageSummary
from bee.coverage.report import CoverageReport
from bee.coverage.selection import PathFilter, SelectedFiles, changed_lines
from bee.coverage.thresholds import Judge
from bee.files.discovery import ReportSearch
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Item
from bee.stream.inputs import Input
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
    merger, is_gate = Merger(context, strict), fail_under is not None or fail_under_branches is not None
    files = merger.merge(_reports(context, paths, report_format, detail, newer_than, is_gate), set(paths))
    _list_roots(context, summary, list(merger.source_roots))
    has_lines = any(file.lines and file.lines.counts()[1] for file in files)
    if diff is not None:
        selection = changed_lines(context, merger.checkout, diff, files, wanted)
    else:
        selection = SelectedFiles([file for file in files if wanted.admits_file(file)] if wanted else files)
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


def _reports(
    context: Context, paths: Sequence[str], wanted: str | None, detail: bool, newer_than: str | None, is_gate: bool
) -> Iterator[CoverageReport]:
    """Those that Bee can read. One in another format is never passed over in silence."""
    unread: list[tuple[str, str, str]] = []
    read_in: set[str | None] = set()

    def recognises(source: Input) -> bool:
        if not wanted and (name := other_format(source)):
            unread.append((source.path, os.path.dirname(os.path.realpath(source.location or "")), name))
            return False
        return looks_like_report(source, wanted)

    def read(source: Input) -> CoverageReport:
        report = read_report(context, source, wanted, detail)
        read_in.add(report.origin.folder)
        return report

    yield from ReportSearch(context, "coverage report", read, recognises, named_like_report, newer_than).over(paths)
    for path, folder, name in unread:
        # Beside a report that was read, it is most likely the same run again.
        say = context.issue if is_gate and folder not in read_in else context.warn
        say(
            "unread-report", f"{name} is not read; have its tool write LCOV or Cobertura too, or name the reports", path
        )


def _list_roots(context: Context, summary: CoverageSummary, roots: list[str]) -> None:
    summary.source_roots = roots[:_LISTED_ROOTS] or UNSET
    if len(roots) > _LISTED_ROOTS:
        context.warn("many-roots", f"sourceRoots lists {_LISTED_ROOTS} of {len(roots)} source roots")


def _add_up(
    context: Context, summary: CoverageSummary, measured: list[Measured], selection: SelectedFiles, has_lines: bool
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
    summary: CoverageSummary, measured: list[Measured], selection: SelectedFiles, has_lines: bool
) -> None:
    """A change with nothing to cover is not-applicable, but only if nothing of it may have been missed."""
    is_clear = has_lines and selection.is_whole and all(record.minor for record in selection.unmeasured)
    if summary.lines.state != "known":
        summary.lines = NOT_APPLICABLE if is_clear else UNKNOWN
    if summary.branches.state != "known":
        summary.branches = NOT_APPLICABLE if is_clear and not any(it.misses_branches() for it in measured) else UNKNOWN
