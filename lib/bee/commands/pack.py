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
    headline="Follow each finding with the declaration where it happened",
    description="""\
Passes a stream on, and follows each main record that has a place with the
smallest declaration around it, or a window of lines if there is none or it is
huge. No line is given twice. A budget keeps every finding before any source.
Paths from another machine and bare file names resolve if exactly one file
fits. Files outside the root or ignored by git are counted, and not opened.

Named places: PATH is the whole file, PATH:LINE the declaration around that
line, PATH:A-B exactly those lines, and an id from bee-outline that symbol.

The exit code is the highest among the summaries that came in. Plain text and
--partial cannot vouch for the program upstream.""",
    examples=(
        "bee-trx report.xml | bee-pack | bee-truncate",
        "bee-pack shop/cart.py:19 'shop/prices.py#price_of' --as text",
    ),
    exits={
        0: "no summary upstream had findings",
        1: "a summary upstream had findings",
        5: "the upstream was incomplete, or a named place does not exist",
    },
    options=_Options,
    run=_run,
)
