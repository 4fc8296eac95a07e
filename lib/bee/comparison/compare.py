"""bee-compare: named runs, or one run and the project's last of that name."""

import os
import time
from collections.abc import Iterator, Sequence

from msgspec import UNSET

from bee.comparison.difference import Difference
from bee.comparison.flakiness import Outcomes, flaky_tests
from bee.comparison.reading import read_run
from bee.comparison.records import CompareSummary, FailOn
from bee.comparison.run import Baseline
from bee.results.report import WatchedTests
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Item, parse_entry
from bee.stream.problems import FINDINGS, UsageError
from bee.stream.summary import Rehearsal, Summary, no_rehearsal
from bee.stream.units import counted

_EVERY_TEST = WatchedTests(None)


def compare_runs(
    context: Context, paths: Sequence[str], *, fail_on: FailOn = "any", same_code: bool = False, save: bool = True
) -> Iterator[Item]:
    """The last run against the one before it. Those before that only show which tests are flaky.

    With one path, the new run is standard input. `same_code` is the caller's word that no edit lies between the runs.
    """
    if not paths:
        raise UsageError("name the OLD run and the NEW, or give --last NAME")
    *older, newest = paths if len(paths) > 1 else [*paths, "-"]
    if sum(path in STDIN_NAMES for path in (*older, newest)) > 1:
        raise UsageError("standard input is used twice; name a file for the other run")
    code, seeks_flaky = "same" if same_code else None, same_code or len(older) > 1
    baseline, runs = Baseline(), []
    for path in older:
        run = read_run(context, path, set(), _EVERY_TEST if seeks_flaky else WatchedTests())
        baseline = Baseline.of(run)
        runs += [Outcomes.of(run, code)] if seeks_flaky else []
    comparison = _Comparison(context, baseline, runs, newest, seeks_flaky, save)
    yield from comparison.items(Outcomes.of(comparison.run, code) if seeks_flaky else None, 1, fail_on)
    yield from context.finish(comparison.summary, findings=comparison.fails)


def compare_with_last(
    context: Context,
    name: str,
    path: str = "-",
    *,
    fail_on: FailOn = "any",
    save: bool = True,
    rehearse: Rehearsal = no_rehearsal,
) -> Iterator[Item]:
    """The run against what is known under that name, which it then adds to, unless it is incomplete."""
    from bee.comparison import history
    from bee.comparison.code_state import code_state

    if not name.strip():
        raise UsageError("--last needs a name, such as tests")
    # The tests have run before their report was written, and run while a pipe is read.
    began = os.stat(path).st_mtime_ns if os.path.exists(path) and path not in STDIN_NAMES else time.time_ns()
    issues_before, past = context.issue_count, history.RunHistory()
    with context.tolerating_faults():
        past = history.load(context.root, name)
        if past.baseline is None:
            context.warn("no-previous-run", f"no previous run of {name} in this project, so everything is new")
    comparison = _Comparison(context, past.baseline or Baseline(), past.runs, path, True, save)
    outcomes = Outcomes.of(comparison.run, code_state(context.root, began) if comparison.run.shows("tests") else None)
    yield from comparison.items(outcomes, 2, fail_on)
    if context.issue_count > issues_before:
        context.warn("not-kept", "an incomplete run is not kept")
    else:
        # Kept and not shown, its failures would be known before anyone has seen them.
        rehearse(context.close(comparison.summary, findings=comparison.fails))
        with context.tolerating_faults():
            history.keep(context.root, name, comparison.difference.next_baseline(), outcomes)
    yield from context.finish(comparison.summary, findings=comparison.fails)


class _Comparison:
    def __init__(
        self, context: Context, baseline: Baseline, runs: list[Outcomes], path: str, seeks_flaky: bool, save: bool
    ) -> None:
        self._context, self._baseline, self._runs = context, baseline, runs
        failed = baseline.failed_tests()
        watched = _EVERY_TEST if seeks_flaky else WatchedTests(name for _, name in failed)
        run = self.run = read_run(context, path, failed, watched, is_new=True, save=save and path in STDIN_NAMES)
        del failed, watched
        totals = [baseline.totals, *(it.totals for it in runs)]
        self.difference = Difference(baseline, run, max((it.executed for it in totals if it), default=0))
        self.summary = CompareSummary(
            counts=self.difference.counts(), tests=run.totals, checks=self.difference.checks()
        )
        self.fails = False

    def items(self, outcomes: Outcomes | None, least_turns: int, fail_on: FailOn) -> Iterator[Item]:
        """All but the summary, which is filled in."""
        run, summary = self.run, self.summary
        moved = self.difference.moved_tests() if outcomes else set()
        flaky = list(flaky_tests([*self._runs, outcomes], moved, least_turns)) if outcomes else []
        summary.counts.flaky = sum(bool(it.same_code) for it in flaky) or UNSET
        self._check_likeness()
        self._judge(fail_on)
        yield from self.difference.records(flaky)
        yield from filter(None, map(parse_entry, run.others.drain()))
        for entry in run.summaries:
            assert isinstance(entry.value, Summary)
            # A later command would take up the verdict that this one has excused.
            if self.fails or entry.value.exit_code != FINDINGS:
                yield entry
        if summary.unexplained or run.obstacles or not run.is_whole:
            yield from run.texts
        if run.log_recall and (summary.unexplained or summary.counts.new or not run.is_whole):
            summary.log_recall = run.log_recall

    def _check_likeness(self) -> None:
        """A run that checks less has less to fail."""
        context, run, before = self._context, self.run, self._baseline
        if not run.is_whole:
            return
        missing = [subject for subject in before.subjects if not run.shows(subject)]
        message = f"the new run shows no {' and no '.join(missing)}, and the earlier one did"
        if run.has_failed and ("tests" in missing or missing == before.subjects != []):
            run.obstacles.append(message)
        elif missing and missing == before.subjects:
            context.issue("not-comparable", f"{message}; compare runs of one kind")
        elif missing:
            context.warn("not-compared", message)
        if before.coverage and run.coverage and not self.difference.has_common_files:
            context.issue(
                "not-comparable", "the coverage reports have no file in common; write both from the same root"
            )
        if before.totals and run.totals and (fewer := before.totals.executed - run.totals.executed) > 0:
            context.warn("fewer-tests", f"{counted(fewer, 'test')} fewer ran than before")

    def _judge(self, fail_on: FailOn) -> None:
        run, summary = self.run, self.summary
        reasons = run.unexplained + (run.obstacles if fail_on == "new" and not summary.counts.new else [])
        summary.unexplained = bool(reasons)
        for reason in reasons if run.is_whole else ():
            self._context.warn(
                "unexplained-failure", reason + ", which no finding explains" * (reason in run.unexplained)
            )
        self.fails = bool(summary.counts.new or reasons or (fail_on == "any" and run.has_failed))
