"""What the readers have reported of one log: its runs, its totals and its findings."""

from collections.abc import Callable

from bee.console.evidence import telling_lines
from bee.console.lines import Block, clean
from bee.console.reader import Begun, Ended, Reader, Report, StoppedEarly, Told
from bee.console.records import LogCounts
from bee.files.spool import Spool
from bee.findings.pipeline import RANK_OF_LEVEL, Findings, Rank
from bee.findings.records import Diagnostic
from bee.findings.result import Result
from bee.stream.problems import BeeError

# An echo this close to the last one belongs to the same failure, as those of nested makes do.
_ECHO_DISTANCE = 12
_KEPT = 20

Evidence = list[tuple[int, str]]


class _Run:
    def __init__(self, tool: str, line: int, sure: bool, failures_before: int) -> None:
        self.tool, self.line, self.sure, self.failures_before = tool, line, sure, failures_before
        # What other readers found meanwhile, which counts only if the run does not pass.
        self.aside = Spool(Told)


class Account:
    def __init__(self, relative: Callable[[str], str]) -> None:
        self.findings = Findings(relative)
        self.counts = LogCounts()
        self.tools: dict[str, None] = {}
        self.faults: list[BeeError] = []
        # How many findings there are, and how many of them fail the run.
        self.told = self.failures = 0
        # By a leading record's `logLines`: the lines that tell it and, for the first few, all its lines.
        self.evidence: dict[tuple[int, int], tuple[Evidence, Evidence]] = {}
        # The lines with the totals, and those above an echo that nothing explains.
        self.totals_lines: Evidence = []
        self.unexplained_lines: Evidence = []
        self.has_unexplained = self.has_verdict = self.has_known_tool = self.stopped_early = False
        self.recognised_lines = self.routine_lines = self.last_recognised = 0
        # Lines with a trace right below them, until the text has passed them.
        self.above_traces: set[int] = set()
        # The spans of the test runs that have ended.
        self.run_spans: list[range] = []
        # With a diff: which diagnostics to keep, and the readers that have found an error elsewhere.
        self.keeps: Callable[[Diagnostic], bool] | None = None
        self._failed_elsewhere: set[type[Reader]] = set()
        self._relative = relative
        self._runs: dict[tuple[str, type[Reader]], _Run] = {}
        self._has_totals = False
        self._last_echo = (-_ECHO_DISTANCE, 0)

    def open_since(self) -> int | None:
        """The first line of the earliest run that has not ended."""
        return min((run.line for run in self._runs.values()), default=None)

    def count_claimed(self, lines: int, last: int) -> None:
        self.recognised_lines += lines
        self.last_recognised = max(self.last_recognised, last)

    def count_routine(self, lines: int, last: int) -> None:
        self.routine_lines += lines
        self.last_recognised = max(self.last_recognised, last)

    def fault(self, error: BeeError) -> None:
        if len(self.faults) < _KEPT:
            self.faults.append(error)

    def take(self, report: Report, lane: str, reader: Reader) -> None:
        key = lane, type(reader)
        if reader.name and (not isinstance(report, Begun) or report.sure):
            self.tools[reader.name] = None
            self.has_known_tool |= not reader.is_fallback
        if isinstance(report, Told) and report.kind == "exception" and report.above:
            self.above_traces.update(number for number, _ in report.above.lines)
        if isinstance(report, Begun):
            self._begin(key, reader.name, report)
        elif isinstance(report, StoppedEarly):
            self.stopped_early = True
        elif isinstance(report, Ended):
            self._end(self._runs.pop(key, None), reader.name, report)
        elif self.keeps and self._is_outside_diff(report, type(reader), self.keeps):
            pass
        elif report.kind != "test" and (report.echo or key not in self._runs) and (run := self._run_around(lane)):
            run.aside.append(report)
        else:
            self._add(report)

    def _is_outside_diff(self, told: Told, reader: type[Reader], keeps: Callable[[Diagnostic], bool]) -> bool:
        """A tool's count of such errors goes with them. The word of make or npm that a step failed stays."""
        if told.diagnostic is None:
            return told.echo and reader in self._failed_elsewhere
        told.diagnostic.path = told.diagnostic.path and self._relative(told.diagnostic.path)
        if keeps(told.diagnostic):
            return False
        if told.fails:
            self._failed_elsewhere.add(reader)
        return True

    def _run_around(self, lane: str) -> _Run | None:
        return next((run for own in (lane, "") for (at, _), run in reversed(self._runs.items()) if at == own), None)

    def _begin(self, key: tuple[str, type[Reader]], tool: str, begun: Begun) -> None:
        if key in self._runs and begun.anew:
            self._abandon(self._runs.pop(key))
        run = self._runs.get(key) or self._runs.setdefault(key, _Run(tool, begun.line, False, self.failures))
        run.sure |= begun.sure

    def _abandon(self, run: _Run) -> None:
        for told in run.aside.drain():
            self._add(told)
        if run.sure:
            self.counts.passed = self.counts.failed = self.counts.skipped = None
            self._has_totals = True
            message = f"the {run.tool} run at line {run.line} never ends; it was killed, or the log is cut off"
            self.fault(BeeError("unfinished-run", message))

    def _end(self, run: _Run | None, tool: str, ended: Ended) -> None:
        has_own_failure = self.failures > (run.failures_before if run else 0)
        for told in run.aside.drain() if run else ():
            # Where the start is a guess, a known tool's error may have come before the run.
            is_noise = ended.ok and bool(run and (run.sure or told.is_fallback))
            self._add(told, Rank.NOISE if is_noise else Rank.ASIDE if has_own_failure else None)
        if not ended.ok and self.failures == (run.failures_before if run else 0):
            said = " ".join(" ".join(clean(text.encode())[1].strip("=- ").split()) for _, text in ended.block.lines[:3])
            self._add(Told("run-error", ended.block, Result(tool, message=said or "the run failed")))
            self.has_unexplained = True
        if ended.has_tests:
            self._count(ended)
        self.has_verdict = True
        self.totals_lines = [*self.totals_lines, *(line for line in ended.block.lines if line[1].strip())][-_KEPT:]
        if run:
            self.run_spans.append(range(run.line, ended.block.last + 1))

    def _count(self, ended: Ended) -> None:
        """One run without a figure makes the sum unknown."""
        skipped = ended.skipped or (None if ended.passed is None else 0)
        for name, number in (("passed", ended.passed), ("failed", ended.failed), ("skipped", skipped)):
            before = getattr(self.counts, name) if self._has_totals else 0
            setattr(self.counts, name, None if before is None or number is None else before + number)
        self._has_totals = True

    def _add(self, told: Told, rank: Rank | None = None) -> None:
        """`rank` is for what was found during another tool's run."""
        lines = told.block.first, told.block.last
        is_noise = rank == Rank.NOISE
        own_rank = self._rank_of(told, is_noise)
        rank = own_rank if rank is None else max(rank, own_rank)
        if told.diagnostic:
            diagnostic = told.diagnostic
            diagnostic.path, diagnostic.log_lines = diagnostic.path and self._relative(diagnostic.path), lines
            self.counts.errors += diagnostic.level == "error" and not is_noise
            self.counts.warnings += diagnostic.level != "error" and not is_noise
            leader = self.findings.add_diagnostic(diagnostic, rank)
        else:
            assert told.result
            findings = self.findings
            add = {"test": findings.add_test, "exception": findings.add_exception, "run-error": findings.add_run_error}
            leader = add[told.kind](told.result, rank, lines)
            self.counts.exceptions += told.kind == "exception" and not is_noise
            self.counts.errors += told.kind == "run-error" and rank != Rank.NOISE
        self.told += 1
        self.failures += told.fails and rank != Rank.NOISE
        if leader and rank != Rank.NOISE:
            whole = told.block.lines if len(self.evidence) < 2 * _KEPT else []
            self.evidence[lines] = telling_lines(leader, told.block), whole

    def _rank_of(self, told: Told, is_noise: bool) -> Rank:
        if told.echo and not is_noise:
            return self._rank_of_echo(told.block, told.above)
        if told.diagnostic and not told.fails:
            return RANK_OF_LEVEL[told.diagnostic.level]
        if told.diagnostic and (told.follows or told.diagnostic.level != "error"):
            return Rank.ASIDE
        if not told.fails:
            return Rank.WARNING
        return Rank.RUN_ERROR if told.kind == "run-error" and not told.is_fallback else Rank.FAILURE

    def _rank_of_echo(self, block: Block, above: Block | None) -> Rank:
        """It is a finding only if no other tells what failed. The lines above it may."""
        line, failures = self._last_echo
        is_new = self.failures > failures
        is_explained = is_new or (self.failures > 0 and block.first - line <= _ECHO_DISTANCE)
        self._last_echo = block.last, self.failures + (not is_explained)
        if above and not is_new and len(self.unexplained_lines) < 2 * _KEPT:
            # With `make -k`, a second step may have failed right after the first.
            self.unexplained_lines += above.lines[::-1][: 2 if is_explained else None]
        self.has_verdict |= is_explained
        self.has_unexplained |= not is_explained
        return Rank.NOISE if is_explained else Rank.ASIDE

    def finish(self, lines: int) -> None:
        for run in self._runs.values():
            self._abandon(run)
        self._runs.clear()
        self.counts.lines, self.counts.causes = lines, self.findings.failure_causes()
