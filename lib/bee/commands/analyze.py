from collections.abc import Iterator

from bee.analysis.analyze import ENGINES, analyze
from bee.analysis.records import AnalyzeSummary
from bee.budget.output import DEFAULT_BUDGET
from bee.cli.definition import SPELLED_BUDGETS, Command, Run, Spelling
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import number, one_of
from bee.stream.entries import Item

# For the counts and the run's id, which are not known yet.
_SPARE_UNITS = 60


class _Options(Options):
    target = argument("TARGET", "a file, folder, project or solution (default: the root)")
    engine = option("--engine", " or ".join(ENGINES), "ENGINE", one_of(*ENGINES)).required()
    save_run = switch("--save-run", "store the whole run under .bee/ for bee-runs, and give its runId")
    timeout = option("--timeout", "end the tool after this many seconds (default: never)", "S", number())


def _run(run: Run, options: _Options) -> Iterator[Item]:
    expected = AnalyzeSummary(engine=options.engine, target=options.target or ".")
    run.output.require_room_for(run.context.close(expected), _SPARE_UNITS)
    return analyze(run.context, options.engine, options.target, save_run=options.save_run, timeout=options.timeout)


COMMAND = Command(
    summary=AnalyzeSummary,
    purpose="code",
    headline="Run Roslyn or Ruff, and show every distinct finding",
    description="""\
Runs the real tool from PATH, and reports its findings as bee-sarif does.

The engine roslyn runs dotnet build on a project or a whole solution, even if it
is up to date. That executes the project's own build, with its restore and any
code that it names, so use it only on code that you trust. The engine ruff runs
ruff check with the project's rules, and fixes nothing.

Long spelling: bee code analyze.""",
    examples=("bee-analyze --engine ruff src --as text", "bee-analyze --engine roslyn Shop.sln --save-run"),
    exits={
        0: "no diagnostics",
        1: "at least one diagnostic, compiler errors included",
        5: "the tool is missing, found nothing to check, or failed in another way",
    },
    spelling=Spelling(DEFAULT_BUDGET, SPELLED_BUDGETS),
    options=_Options,
    run=_run,
)
