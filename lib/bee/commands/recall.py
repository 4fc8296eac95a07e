from collections.abc import Iterator

from bee.budget.recall import exact_bytes, recall_stream
from bee.cli.definition import Command, Run, Verbatim
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import line_range
from bee.stream.entries import Item
from bee.stream.summary import RecallSummary


class _Options(Options):
    id = argument("ID", "the id from a `cut:` line, or from `output.recall`").required()
    omitted = switch("--omitted", "only what was left out or shortened")
    match = option("--match", "only the lines and records that match", "REGEX")
    range = option("--range", "only these lines of the saved stream", "A-B", line_range)


def _run(run: Run, options: _Options) -> Iterator[Item] | Verbatim:
    selects = options.omitted or options.match is not None or options.range
    if not (selects or run.output.is_bounded or options.form):
        return Verbatim(*exact_bytes(options.id))
    run.output.paging = True
    return recall_stream(
        run.context,
        options.id,
        omitted=options.omitted,
        match=options.match,
        lines=options.range,
        page=run.output.bounds.budget,
    )


COMMAND = Command(
    summary=RecallSummary,
    purpose="streams",
    headline="Bring back what a budget cut",
    description="""\
When a command leaves something out, it saves all of its output and prints an
id. With only that id, bee-recall prints the saved bytes exactly. With a
selection, a form or a budget, it prints records and a summary.

Under a budget it shortens nothing, and gives a new id for the next page. Call
it with that id and --omitted until `recall` is null. Saved output stays for 24
hours, in BEE_CACHE_DIR or your cache folder.""",
    examples=(
        "bee-recall 3f9c01ab77d2 --omitted --budget 4000",
        "bee-recall 3f9c01ab77d2 --match 'KeyError' --range 100-900",
    ),
    exits={
        0: "the saved stream had no findings",
        1: "the saved stream had findings",
        4: "invalid usage, or no record fits on the page",
        5: "the id has expired, or the saved stream was incomplete",
    },
    options=_Options,
    run=_run,
)
