from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option
from bee.cli.options import Options
from bee.cli.values import line_range, whole_number
from bee.commands._workspace import CONFINE
from bee.stream.entries import Item
from bee.workspace.reading import read_files
from bee.workspace.records import ReadSummary


class _Options(Options):
    path = argument("PATH", "files, each whole or as PATH:A-B, PATH:A- or PATH:A").several()
    range = option("--range", "only these lines: A-B, A- or A", "A-B", line_range)
    column = option("--column", "start the first line at this character", "N", whole_number(1)).or_else(1)
    confine = CONFINE


def _run(run: Run, options: _Options) -> Iterator[Item]:
    # Behind another stream, the room is not this command's to divide into pages.
    output = None if options.chain else run.output
    return read_files(
        run.context, options.path, lines=options.range, column=options.column, confine=options.confine, output=output
    )


COMMAND = Command(
    summary=ReadSummary,
    purpose="workspace",
    headline="Exact lines of files, and where to go on",
    description="""\
Gives `source` records. Under a budget it prints the one page that fits, and
the summary's `next` has the line, and in a very long line the column, at which
to go on. `rawSha256` is the whole file's hash, for --if-sha256. Several files
share a budget evenly, and bee-recall has the rest of each.""",
    examples=(
        "bee-read shop/cart.py:10-20 shop/prices.py",
        "bee-read app.min.js --range 1- --column 15001 --budget 16000",
    ),
    exits={0: "the lines were read", 5: "a file is missing, binary, undecodable or out of bounds"},
    options=_Options,
    run=_run,
)
