from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option
from bee.cli.options import Options
from bee.impact.records import SuspectSummary
from bee.stream.entries import Item


class _Options(Options):
    file = argument("FILE", "a stream of findings (default: standard input)").or_else("-")
    diff = option("--diff", "the change, or - (default: the working tree against HEAD)", "FILE")


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.impact.suspects import suspect

    return suspect(run.context, options.file, diff=options.diff)


COMMAND = Command(
    summary=SuspectSummary,
    purpose="code",
    headline="Which part of your change may explain the failures",
    description="""\
Passes on the failures from bee-log or bee-trx, and adds those of your edits
that may explain them, most likely first. It judges by stack frames, by the
words in tests and messages, and by the calls that lead from a failed test to an
edit. It runs nothing, so this is a ranking and not a proof. An edit that is not
listed may still be at fault.

The exit code is the highest among the summaries that came in.""",
    examples=(
        "pytest | bee-log | bee-suspect --as text --budget 3000",
        "bee-trx report.xml | bee-suspect --diff pull.diff | bee-pack",
    ),
    exits={
        0: "no earlier Bee command had findings",
        1: "an earlier Bee command had findings",
        5: "the input was incomplete, or the change cannot be read",
    },
    options=_Options,
    run=_run,
)
