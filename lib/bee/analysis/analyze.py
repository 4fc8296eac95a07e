"""Running an analyzer, and saving the run."""

import importlib
import os
from collections.abc import Iterator

from bee.analysis.diagnostics import Diagnostics
from bee.analysis.records import AnalyzeSummary, Diagnostic
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import FINDINGS, INCOMPLETE, OK, BeeError, UsageError, unreadable

# Each is a module here, with `analyze(job)`.
ENGINES = ("roslyn", "ruff")


def analyze(
    context: Context, engine: str, target: str | None = None, *, save_run: bool = False, timeout: float | None = None
) -> Iterator[Item]:
    """The diagnostics as bee-sarif orders them, and an AnalyzeSummary. The target is the root by default."""
    if engine not in ENGINES:
        raise UsageError(f"the engine must be {' or '.join(ENGINES)}")
    target = context.root if target is None else os.path.realpath(target)
    before, issues_before = context.close(AnalyzeSummary()), context.issue_count
    summary = AnalyzeSummary(engine=engine, target=context.display_path(target))
    records = _run(context, engine, target, timeout, summary)
    if save_run:
        from bee.analysis.runs import Analysis, save

        # What a chained upstream said is no part of this run.
        after = context.close(AnalyzeSummary())
        analysis = Analysis(
            engine=engine,
            target=context.display_path(target),
            exit_code=INCOMPLETE if context.issue_count > issues_before else FINDINGS if records else OK,
            counts=summary.counts,
            issues=after.issues[len(before.issues) :],
            warnings=after.warnings[len(before.warnings) :],
        )
        with context.tolerating_faults():
            summary.run_id = save(context.root, analysis, records)
    yield from records
    yield from context.finish(summary, findings=bool(records))


def _run(
    context: Context, engine: str, target: str, timeout: float | None, summary: AnalyzeSummary
) -> list[Diagnostic]:
    import tempfile

    from bee.analysis.engine import EngineRun

    with tempfile.TemporaryDirectory(prefix="bee-") as scratch:
        job = EngineRun(context, target, os.path.realpath(scratch), timeout)
        with context.tolerating_faults():
            try:
                os.stat(target)
            except OSError as error:
                raise unreadable(error, summary.target) from None
            try:
                importlib.import_module(f"bee.analysis.{engine}").analyze(job)
            except OSError as error:
                raise BeeError("tool-failed", f"{engine} could not be run: {error}") from None
    found = Diagnostics()
    # Analyzers work in parallel, so their own order changes from run to run.
    for diagnostic in sorted(job.diagnostics, key=_place):
        found.add(diagnostic)
    found.counts.suppressed = job.suppressed
    summary.counts, summary.producer_exit_code = found.counts, job.exit_code
    return list(found.records())


def _place(it: Diagnostic) -> tuple[str, int, int, str, str, str]:
    return it.path or "", it.line or 0, it.column or 0, it.rule or "", it.message, it.level
