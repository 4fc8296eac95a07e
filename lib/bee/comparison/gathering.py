"""From a stream's items to a `Run`.

A stream is a series of steps: a command or some text, and the reports that were chained after it. A report speaks for
its subject, and the text for whatever else it shows. Each bad verdict must be explained by findings, or it stands.
"""

from collections import Counter
from itertools import chain
from typing import TYPE_CHECKING

from bee.analysis.records import AnalyzeSummary, RunsSummary, SarifSummary
from bee.comparison.coverage import FileLines
from bee.comparison.records import CompareSummary, CoverageLoss, Fixed, Flaky, Gone, Totals
from bee.comparison.run import BriefFinding, ComparedRun, Told, digest_of
from bee.console.records import Event, LogSummary
from bee.coverage.records import CoverageRecord
from bee.files.spool import Spool
from bee.findings.records import Diagnostic, ExceptionRecord, TestRecord
from bee.results.records import TestSummary
from bee.stream.context import Context
from bee.stream.entries import Entry, Item, TextChunk, encode
from bee.stream.problems import FINDINGS
from bee.stream.records import InputFile, Text
from bee.stream.summary import Check, Summary
from bee.workspace.running.records import CommandSummary

if TYPE_CHECKING:
    from bee.console.summarize import ConsoleLog

# These never fail on their own account.
_FILTERS = ("bee-truncate", "bee-show", "bee-recall", "bee-pack", "bee-suspect", "bee-map")
_COMPARED = {"test", "diagnostic", "exception", "run-error", "event", "coverage"}
# From here on, a shell's exit codes mean a timeout, a missing program or a signal.
_DIED = 124
_CUT = "cut-upstream", "a budget or a limit has cut what came before; put it after bee-compare"


class _Step:
    def __init__(self, log: "ConsoleLog | None" = None, command: CommandSummary | None = None) -> None:
        self.log, self.command = log, command
        self.reports: list[Check] = []
        self.failed_tests = 0


class Gatherer:
    """With `keeps_records`, the run has all that is to be printed. With `save`, its logs are kept for bee-recall."""

    def __init__(self, context: Context, run: ComparedRun, keeps_records: bool, save: bool) -> None:
        self._context, self._run, self._keeps_records, self._save = context, run, keeps_records, save
        self._step = _Step()
        # The text since the last summary. Its records wait for the next, which tells whether a reader has seen them.
        self._log: ConsoleLog | None = None
        self._texts = Spool(Text)
        self._leading_causes: set[str | None] = set()
        # By kind of finding: how many the summaries have counted, and how many came.
        self._promised: Counter[str] = Counter()
        self._seen: Counter[str] = Counter()
        self._logged_failures = self._summaries = 0
        self._has_bad_verdict = self._is_service = self._has_unloaded_file = False

    def take(self, item: Item) -> None:
        value = item.value if isinstance(item, Entry) else item
        if isinstance(value, Told):
            self._take_finding(value)
        elif isinstance(value, TextChunk):
            list(self._the_log().take(value))
        elif isinstance(value, Text):
            self._texts.append(value)
        elif isinstance(value, CoverageRecord):
            self._run.coverage[value.path] = FileLines.of(value)
        elif isinstance(value, Summary):
            self._take_summary(value, item if isinstance(item, Entry) else None)
        elif isinstance(item, Entry) and not isinstance(value, InputFile | Fixed | Gone | Flaky | CoverageLoss):
            self._run.others.append(item.line)

    def _take_finding(self, record: Told) -> None:
        run = self._run
        if isinstance(record, TestRecord) and record.outcome in ("passed", "skipped"):
            named = run.passed if record.outcome == "passed" else run.skipped
            named.add(digest_of(record.class_name or "", record.name))
            if record.flaky and self._keeps_records:
                # It passed on a retry.
                run.others.append(encode(record))
        elif not self._is_noise(record):
            run.findings.append(finding := BriefFinding.of(record))
            self._seen[finding.kind] += 1
            # pytest runs nothing if a file cannot be loaded, and reports that file as a test.
            self._has_unloaded_file |= isinstance(record, TestRecord) and (record.rerun or "").endswith(".py")
            if self._keeps_records:
                run.records.append(record)

    def _is_noise(self, record: Told) -> bool:
        """bee-log makes all of a cause minor if it only echoes a failure, or was printed by a run that passed."""
        if isinstance(record, Event):
            return record.level not in ("error", "fatal")
        if isinstance(record, TestRecord) or (isinstance(record, Diagnostic) and record.level != "error"):
            return False
        if not record.minor or record.known:
            self._leading_causes.add(record.cause)
        return record.log_lines is not None and record.cause not in self._leading_causes

    def _the_log(self) -> "ConsoleLog":
        if self._log is None:
            from bee.console.summarize import ConsoleLog

            self._log = ConsoleLog(self._context, self._save)
        return self._log

    def _read_texts(self, *summary: Entry) -> list[Entry]:
        """Gives the summary as it stands once its cut is undone."""
        from bee.state.uncut import uncut

        texts, self._texts = (Entry(b"", "text", it) for it in self._texts.drain()), Spool(Text)
        items = uncut(self._context, chain(texts, summary))
        return [it for item in items for it in self._the_log().take(item) if isinstance(it, Entry)]

    def _take_summary(self, summary: Summary, entry: Entry | None) -> None:
        """`entry` is None for the summary of a report that is read here."""
        run, receipt = self._run, summary.output
        is_command, is_read = isinstance(summary, CommandSummary), isinstance(summary, LogSummary | CompareSummary)
        if is_read:
            run.texts += self._texts.drain()
            self._texts = Spool(Text)
        lost_lines = bool(receipt and receipt.omitted_lines and not is_read)
        if entry and (self._log or self._texts.count or is_command or (lost_lines and not self._summaries)):
            (entry,) = self._read_texts(entry)
            self._begin_step(summary if isinstance(summary, CommandSummary) else None)
        elif lost_lines and self._step.log:
            self._context.issue(*_CUT)
        if receipt and not _COMPARED.isdisjoint(receipt.omitted_by_type):
            self._context.issue(*_CUT)
        if entry:
            self._summaries += 1
            run.summaries.append(entry)
            run.names_all &= not (isinstance(summary, TestSummary) and summary.excluded_passed)
        if not is_command:
            self._take_report(summary)
        self._has_bad_verdict |= summary.exit_code == FINDINGS

    def _take_report(self, summary: Summary) -> None:
        run, checks = self._run, summary.rows()
        self._step.reports += checks
        if isinstance(summary, CompareSummary):
            self._take_comparison(summary)
            return
        for check in checks:
            self._add_check(check)
        if isinstance(summary, TestSummary):
            counts = summary.counts
            self._add_totals(Totals(counts.passed, counts.failed, counts.skipped))
            self._step.failed_tests += counts.failed
            self._promised["test"] += counts.failed
            if summary.test_verdict == "no-tests":
                run.unexplained.append("no test was executed")
        elif isinstance(summary, LogSummary):
            self._take_log_totals(summary)
            self._step.failed_tests += summary.counts.failed or 0
            self._promised["any"] += summary.counts.causes
            self._note_log(summary)
            run.is_unknown_text = not (summary.tools or self._step.command)
        elif isinstance(summary, SarifSummary | AnalyzeSummary | RunsSummary):
            self._promised["diagnostic"] += summary.counts.diagnostics or 0
            if isinstance(summary, RunsSummary) and (summary.analysis_exit_code or 0) > FINDINGS:
                self._context.issue(
                    "incomplete-run", f"the analysis of run {summary.run_id} was incomplete; run it again"
                )
        elif any(check.failed for check in checks):
            run.unexplained.append(f"{summary.command} failed: {checks[0].result}")
        elif not checks and summary.command not in _FILTERS and summary.exit_code == FINDINGS:
            run.unexplained.append(f"{summary.command} exited 1")
        if summary.exit_code == FINDINGS and not (self._has_bad_verdict or run.has_failed or run.unexplained):
            run.unexplained.append(f"{summary.command} exited 1")

    def _take_comparison(self, summary: CompareSummary) -> None:
        """It tells again what the summaries before it told, and what those that it has excused did."""
        run = self._run
        run.checks |= {it.name: Check(it.name, it.result, it.failed) for it in summary.checks}
        run.has_failed |= any(it.failed for it in summary.checks)
        run.has_read_text |= "log" in run.checks
        run.totals, run.names_all, run.names_skipped = summary.tests, False, False
        self._promised["any"] = summary.counts.known
        self._step.failed_tests = summary.tests.failed if summary.tests else 0
        if summary.unexplained:
            run.unexplained.append("an earlier comparison found a failure that no finding explains")

    def _add_check(self, check: Check) -> None:
        self._run.has_failed |= check.failed
        if known := self._run.checks.get(check.name):
            check = Check(check.name, f"{known.result}; {check.result}", known.failed or check.failed)
        self._run.checks[check.name] = check

    def _add_totals(self, more: Totals) -> None:
        before = self._run.totals or Totals()
        self._run.totals = Totals(
            before.passed + more.passed, before.failed + more.failed, before.skipped + more.skipped
        )

    def _take_log_totals(self, summary: LogSummary) -> None:
        run, counts = self._run, summary.counts
        run.names_all = run.names_skipped = False
        self._logged_failures += counts.failed or 0
        if counts.passed is not None and counts.failed is not None:
            self._add_totals(Totals(counts.passed, counts.failed, counts.skipped or 0))

    def _note_log(self, summary: LogSummary) -> None:
        run = self._run
        run.has_read_text = True
        self._is_service |= "service log" in summary.tools
        if summary.stopped_early:
            run.obstacles.append("the runner stopped early, so other tests may fail too")

    def _begin_step(self, command: CommandSummary | None) -> None:
        self._end_step()
        self._step, self._log = _Step(self._log, command), None

    def _end_step(self) -> None:
        step, run = self._step, self._run
        is_explained = self._read_log(step, step.log) if step.log else False
        if step.command is None or (code := step.command.producer_exit_code) == 0:
            return
        run.has_failed = True
        # A report that is chained after another is of some other program.
        first = next((it for it in step.reports if it.name != "coverage"), None)
        # Mocha exits with the number of its failures.
        has_died = code is None or (code >= _DIED and code != min(step.failed_tests, 255))
        if has_died or not (is_explained or (first and first.failed)):
            run.unexplained.append(step.command.describe())

    def _read_log(self, step: _Step, log: "ConsoleLog") -> bool:
        """Whether it shows a failure that none of the step's reports tells."""
        run, reported = self._run, {check.name for check in step.reports}
        told_elsewhere = {TestRecord, ExceptionRecord, Event} if "tests" in reported else set()
        told_elsewhere |= {Diagnostic} if "lint" in reported else set()
        before = len(run.findings)
        try:
            for item in log.answer("error"):
                if isinstance(item, LogSummary):
                    summary = item
                elif isinstance(item, Text):
                    run.texts.append(item)
                elif reported and isinstance(item, Diagnostic) and item.level != "error":
                    # Beside a report, a warning in the text is not what the step is about.
                    continue
                elif isinstance(item, Told) and type(item) not in told_elsewhere:
                    self._take_finding(item)
        finally:
            log.saver.discard()
        has_findings = len(run.findings) > before
        if has_findings or reported <= {"coverage"}:
            self._add_check(summary.rows()[0])
            run.is_unknown_text = not (summary.tools or step.command)
        if "tests" in reported:
            if (summary.counts.failed or 0) > step.failed_tests:
                run.unexplained.append(f"the log counts {summary.counts.failed} failed, the report {step.failed_tests}")
        elif summary.counts.lines and (has_findings or "lint" not in reported):
            self._take_log_totals(summary)
            step.failed_tests += summary.counts.failed or 0
        self._note_log(summary)
        run.log_recall = summary.log_recall or run.log_recall
        return has_findings and summary.counts.causes > 0

    def finish(self) -> None:
        run, context = self._run, self._context
        if self._texts.count:
            with context.tolerating_faults():
                self._read_texts()
        if context.partial and not (run.checks or run.findings or run.summaries):
            # A tool that finds nothing may print nothing.
            self._the_log()
        self._begin_step(None)
        self._end_step()
        self._seen["any"] = self._seen.total()
        if self._promised - self._seen and not context.issue_count:
            context.issue(
                "missing-records", "its summaries count findings that have no record; pass the stream on whole"
            )
        if (unnamed := self._logged_failures + self._promised["test"] - self._seen["test"]) > 0:
            run.unexplained.append(f"the log does not name {unnamed} of its failed tests")
        if context.upstream_summaries > self._summaries:
            run.unexplained.append("a Bee command in the text failed")
        has_crashed = self._seen["exception"] and not (run.totals or self._seen["test"] or self._is_service)
        is_unloaded = self._has_unloaded_file and not (run.obstacles or (run.totals and run.totals.passed))
        if has_crashed or is_unloaded or self._seen["run-error"]:
            run.obstacles.append("the run itself failed, which hides whatever would have followed")
        # With --partial, findings may come without any summary.
        run.has_failed |= bool(run.unexplained or self._seen["test"] or (run.findings and not run.checks))
        run.is_whole = not context.issue_count
