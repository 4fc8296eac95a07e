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
Passes a stream on, and adds the edits that may explain its failures, likeliest
first. An edit is a hunk, split by declaration. The evidence is the frames, the
words in tests and messages, and the graph's path from a failed test to the
edit, set against the tests that passed. It runs nothing, so it is a ranking
and no proof. An edit with no evidence is no suspect, and is not cleared.

The exit code is the highest among the summaries that came in.""",
    examples=(
        "pytest | bee-log | bee-suspect --as text --budget 3000",
        "bee-trx report.xml | bee-suspect --diff pull.diff | bee-pack",
    ),
    exits={
        0: "no summary upstream had findings",
        1: "a summary upstream had findings",
        5: "the upstream was incomplete, or the change cannot be read",
    },
    options=_Options,
    run=_run,
)
