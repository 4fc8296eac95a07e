from collections.abc import Iterator

from bee.analysis.records import RunsSummary
from bee.budget.output import DEFAULT_BUDGET
from bee.cli.definition import SPELLED_BUDGETS, Action, Command, Run, Spelling
from bee.cli.flags import argument
from bee.cli.options import Options
from bee.stream.entries import Item


class _ShowOptions(Options):
    id = argument("ID", "the runId that bee-analyze --save-run gave").required()


def _list(run: Run, _options: Options) -> Iterator[Item]:
    from bee.analysis.runs import list_runs

    return list_runs(run.context)


def _show(run: Run, options: _ShowOptions) -> Iterator[Item]:
    from bee.analysis.runs import show_run

    return show_run(run.context, options.id)


COMMAND = Command(
    summary=RunsSummary,
    purpose="code",
    headline="Read the runs that bee-analyze saved, without analyzing again",
    description="""\
Exit 0 means only that the run could be read, even in a pipe. The field
`analysisExitCode` says how the analysis ended. An `integrity` of "verified"
means that the stored bytes are unaltered, not that the code is.

Long spelling: bee code runs list|show.""",
    examples=("bee-runs list --limit 5 --as text", "bee-runs show 3f9c0a1b7d24 | bee-truncate"),
    exits={0: "it was read, whatever the analysis found", 5: "no such run, or its bytes were altered"},
    options=Options,
    actions=(
        Action("list", "the saved runs, newest first", Options, _list),
        Action("show", "one run's diagnostics", _ShowOptions, _show),
    ),
    spelling=Spelling(DEFAULT_BUDGET, SPELLED_BUDGETS),
)
