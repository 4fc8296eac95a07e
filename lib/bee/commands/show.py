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
Prints the JSON lines of another Bee command in the form that --as names, which
is text by default. Nothing is cut unless you give --budget or --limit. With
plain text, --partial or concatenated streams, Bee cannot notice that an earlier
program died.""",
    examples=("bee-trx report.xml | bee-show", "bee-trx report.xml | bee-show --as markdown"),
    exits={0: "no earlier Bee command had findings", 1: "an earlier command in the pipe had findings"},
    form="text",
    options=_Options,
    run=_run,
)
