from collections.abc import Iterator
from typing import get_args

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import one_of
from bee.comparison.records import CompareSummary, FailOn
from bee.stream.entries import Item
from bee.stream.problems import UsageError


class _Options(Options):
    runs = argument("RUN", "the runs, oldest first: OLD NEW").repeated()
    last = option("--last", "compare with this project's last run of that name, and keep this one", "NAME")
    fail_on = option(
        "--fail-on", "any (default), or new to fail only on new findings", "WHAT", one_of(*get_args(FailOn))
    ).or_else("any")
    same_code = switch("--same-code", "say that the named runs are all of the same code")


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.comparison.compare import compare_runs, compare_with_last

    fail_on, save = options.fail_on, not options.no_save
    if options.last is None:
        return compare_runs(run.context, options.runs, fail_on=fail_on, same_code=options.same_code, save=save)
    if len(options.runs) > 1 or options.same_code:
        raise UsageError("--last takes only the new run, and finds out itself whether the code is the same")
    return compare_with_last(
        run.context, options.last, *options.runs, fail_on=fail_on, save=save, rehearse=run.output.require_room_for
    )


COMMAND = Command(
    summary=CompareSummary,
    purpose="reports",
    headline="What is new, fixed and flaky since an earlier run",
    description="""\
Compares a NEW run with an OLD one. A run is a test report, a log, SARIF, a
coverage report, a folder of reports, a saved stream or the id of a saved run.
If you name only one, the new run is standard input. New findings come first,
then fixed ones, then the known ones that both runs have. A test is fixed only
if it now passes, and a diagnostic stays known when its line moves.

With more than two runs, or with --last, it also finds flaky tests, which both
passed and failed with the same code. Put any budget after bee-compare, not
before it.""",
    examples=(
        "bee-compare main.xml branch.xml --fail-on new --as text",
        "bee-exec -- pytest | bee compare --last tests",
    ),
    exits={
        0: "no failure or, with --fail-on new, only known ones",
        1: "a new finding, a known failure, or a failure that no finding explains",
        5: "a run is missing, cut or aborted, or the two cannot be compared",
    },
    options=_Options,
    run=_run,
)
