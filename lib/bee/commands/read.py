from collections.abc import Iterator

from bee.budget.output import Output
from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option
from bee.cli.options import Options
from bee.cli.values import line_range, whole_number
from bee.commands._workspace import CONFINE
from bee.stream.entries import Item
from bee.stream.forms import Room
from bee.stream.problems import UsageError
from bee.workspace.reading import parts_named, read_file, read_files
from bee.workspace.records import ReadSummary


class _Options(Options):
    path = argument("PATH", "files, each whole or as PATH:A-B, PATH:A- or PATH:A").several()
    range = option("--range", "only these lines: A-B, A- or A", "A-B", line_range)
    column = option("--column", "start the first line at this character", "N", whole_number(1)).or_else(1)
    confine = CONFINE


def _run(run: Run, options: _Options) -> Iterator[Item]:
    parts = parts_named(run.context, options.path, options.range)
    if len(parts) > 1 and options.column > 1:
        raise UsageError("--column is for one file")
    if len(parts) > 1:
        return read_files(run.context, parts, confine=options.confine)
    # Behind another stream, the room is not this command's to divide into pages.
    room = Room() if options.chain else _one_page(run.output)
    path, lines = parts[0]
    return read_file(run.context, path, lines=lines, column=options.column, confine=options.confine, room=room)


def _one_page(output: Output) -> Room:
    """Under a budget only the first page is printed: a file is of little use with holes in it."""
    bounds = output.bounds
    if bounds.budget:
        bounds.limit, output.paging = 0 if bounds.limit == 0 else 1, True
    return Room(output.form, bounds.budget, bounds.limit)


COMMAND = Command(
    summary=ReadSummary,
    purpose="workspace",
    headline="Read exact lines of files, a page at a time",
    description="""\
Gives the lines as `source` records. Under a budget it prints as much as fits,
and the summary's `next` has the line and column to continue at. Several files
share the budget evenly, and bee-recall has the rest of each. `rawSha256` is the
whole file's hash, which you can give to bee-edit --if-sha256.""",
    examples=(
        "bee-read shop/cart.py:10-20 shop/prices.py",
        "bee-read app.min.js --range 1- --column 15001 --budget 16000",
    ),
    exits={0: "the lines were read", 5: "a file is missing, binary, undecodable or out of bounds"},
    options=_Options,
    run=_run,
)
