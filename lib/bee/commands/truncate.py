from collections.abc import Iterator

from bee.budget.output import DEFAULT_BUDGET
from bee.cli.definition import Command, Run
from bee.cli.flags import argument
from bee.cli.options import PLAIN, Options
from bee.stream.entries import Item
from bee.stream.reading import pass_through
from bee.stream.summary import TruncateSummary


class _Options(Options):
    file = argument("FILE", "the stream or text (default: standard input)").or_else("-")
    plain = PLAIN


def _run(run: Run, options: _Options) -> Iterator[Item]:
    run.save_input_for_recall()
    run.use_readers(unless=options.plain)
    return pass_through(run.context, options.file, TruncateSummary())


COMMAND = Command(
    summary=TruncateSummary,
    purpose="streams",
    headline="Cut records or plain text to a budget, and count what is left out",
    description=f"""\
The budget is {DEFAULT_BUDGET:,} UTF-16 units unless you give another. Records that add
little go first, then long values are shortened, and only then are other records
dropped. Other programs' JSON lines are kept or dropped whole. From the output
of a test run or a build, it keeps each distinct failure and the totals. From
other text it keeps the start, the end and the lines that look like errors.

The last summary's `output` counts what was cut, and has the id for bee-recall.
The exit code is the highest among the summaries that came in. With plain text,
--partial or concatenated streams, Bee cannot notice that an earlier program
died. If a build depends on the result, start the pipe with bee-exec.""",
    examples=("bee-trx report.xml | bee-truncate --budget 2048", "make 2>&1 | bee-truncate --as text"),
    exits={0: "no earlier Bee command had findings", 1: "an earlier command in the pipe had findings"},
    budget=DEFAULT_BUDGET,
    options=_Options,
    run=_run,
)
