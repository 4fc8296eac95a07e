from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument
from bee.cli.options import Options
from bee.code.pack import pack
from bee.code.records import PackSummary
from bee.stream.entries import Item


class _Options(Options):
    places = argument("PLACE", "PATH[:LINE[-LINE]] or a symbol id (default: a stream on standard input)").repeated()


def _run(run: Run, options: _Options) -> Iterator[Item]:
    return pack(run.context, options.places)


COMMAND = Command(
    summary=PackSummary,
    purpose="code",
    headline="Add the source code around each finding",
    description="""\
Passes on the records of another command, such as bee-log. After each distinct
finding it adds the smallest declaration around that line, or some nearby lines
if there is none or it is huge. No line is given twice, and a budget keeps every
finding before any source. A path from another machine, or a bare file name,
works if exactly one file fits. Files outside the root or ignored by git are
counted, and not opened.

You can also name places. PATH is the whole file, PATH:LINE the declaration
around that line, PATH:A-B exactly those lines, and an id from bee-outline that
symbol.

The exit code is the highest among the summaries that came in. With plain text
or --partial, Bee cannot notice that an earlier program died.""",
    examples=(
        "bee-trx report.xml | bee-pack | bee-truncate",
        "bee-pack shop/cart.py:19 'shop/prices.py#price_of' --as text",
    ),
    exits={
        0: "no earlier Bee command had findings",
        1: "an earlier Bee command had findings",
        5: "the input was incomplete, or a named place does not exist",
    },
    options=_Options,
    run=_run,
)
