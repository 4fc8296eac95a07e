"""--fail-under and --fail-under-branches. A threshold is met only where the report proves it."""

from typing import Literal

from bee.coverage.measures import Measured
from bee.coverage.records import CoverageSummary, Measure, Threshold
from bee.coverage.selection import SelectedFiles
from bee.stream.context import Context
from bee.stream.units import counted


def _reaches(covered: int, total: int, percent: float) -> bool:
    from fractions import Fraction

    # The percentage as it was typed: 7 of 10 reaches 70, and 2 of 3 does not reach 66.67.
    return covered * 100 >= Fraction(str(percent)) * total


class Judge:
    """Gives a list of one Threshold, or of none where none was asked for. What cannot be judged is an issue."""

    def __init__(
        self,
        context: Context,
        summary: CoverageSummary,
        measured: list[Measured],
        selection: SelectedFiles,
        has_lines: bool,
    ) -> None:
        self._context, self._summary, self._measured, self._selection = context, summary, measured, selection
        self._has_lines = has_lines

    def lines(self, percent: float | None) -> list[Threshold]:
        if percent is None:
            return []
        lacking = [it.file.path for it in self._measured if it.file.lacks_lines]
        return [Threshold("lines", percent, self._judge("lines", self._summary.lines, percent, lacking))]

    def branches(self, percent: float | None) -> list[Threshold]:
        if percent is None:
            return []
        branches = self._summary.branches
        lacking = [it.file.path for it in self._measured if it.misses_branches()]
        met = self._judge("branches", branches, percent, lacking)
        at_most = (branches.covered or 0) + sum(it.doubtful_branches for it in self._measured)
        if met is False and _reaches(at_most, branches.total or 0, percent):
            message = f"from {branches.covered} to {at_most} of {branches.total} branches are covered"
            self._context.issue("inexact-branches", f"{message}, so the threshold is open; merge LCOV reports instead")
            met = None
        if met and not branches.total and self._selection.changed_files is None:
            self._context.warn("no-branches", "the report declares no branches; check that they were measured")
        return [Threshold("branches", percent, met)]

    def _judge(
        self, name: Literal["lines", "branches"], measure: Measure, percent: float, lacking: list[str]
    ) -> bool | None:
        context, selection = self._context, self._selection
        unmeasured = [record for record in selection.unmeasured if not record.minor]
        if absent := [record.path for record in unmeasured if record.reason != "ambiguous"]:
            remedy = "measure or --exclude each"
            if any(record.reason == "not-in-diff" for record in unmeasured):
                remedy += ", and have the diff show new files (diff -N, git diff --no-renames)"
            context.issue(
                "unmeasured", f"nothing is known of {counted(len(absent), 'changed file')}; {remedy}", absent[0]
            )
        elif unmeasured or not selection.is_whole:
            pass  # It has its issue already.
        elif not self._has_lines or (selection.changed_files is None and not self._summary.lines.total):
            context.issue(
                "no-lines", "there are no lines to hold against the threshold; check the report and the globs"
            )
        elif measure.state == "unknown":
            context.issue("unknown-measure", f"the report does not measure {name}; have its writer do so")
        elif lacking:
            message = f"the {name} of {counted(len(lacking), 'file')} are not known; measure or --exclude each"
            context.issue("unknown-measure", message, lacking[0])
        else:
            return self._compare(name, measure.covered or 0, measure.total or 0, percent)
        return None

    def _compare(self, name: Literal["lines", "branches"], covered: int, total: int, percent: float) -> bool | None:
        """It must also be met if the files behind an ambiguous path are counted apart."""
        if not _reaches(covered, total, percent):
            return False
        files = [it.file for it in self._measured if it.file.is_ambiguous]
        hidden = {file.path: count for file in files if (count := file.hidden_misses()[name == "branches"])}
        if _reaches(covered, total + sum(hidden.values()), percent):
            return True
        message = (
            f"the threshold for {name} is met only if this path stands for one file; write full paths, or --exclude it"
        )
        self._context.issue("ambiguous-path", message, max(hidden, key=hidden.__getitem__))
        return None
