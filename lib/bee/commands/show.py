from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument
from bee.cli.options import Options
from bee.stream.entries import Item
from bee.stream.reading import pass_through
from bee.stream.summary import ShowSummary


class _Options(Options):
    file = argument("FILE", "the stream (default: standard input)").or_else("-")


def _run(run: Run, options: _Options) -> Iterator[Item]:
    run.save_input_for_recall()
    return pass_through(run.context, options.file, ShowSummary())


COMMAND = Command(
    summary=ShowSummary,
    purpose="streams",
    headline="Show any stream as text, Markdown or annotations",
    description="""\
Text is the default form. Nothing is cut unless you give --budget or --limit.
Concatenated streams, --partial and plain text cannot vouch for the program
upstream.""",
    examples=("bee-trx report.xml | bee-show", "bee-trx report.xml | bee-show --as markdown"),
    exits={0: "no summary upstream had findings", 1: "a summary upstream had findings"},
    form="text",
    options=_Options,
    run=_run,
)
