from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option
from bee.cli.options import Options
from bee.documents.records import JsonSummary
from bee.stream.entries import Item


class _Options(Options):
    file = argument("FILE", "the document (default: standard input)").or_else("-")
    at = option("--at", "show only this part, such as /items/0; in a key, / is ~1 and ~ is ~0", "POINTER").or_else("")


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.documents.summarize import summarize_json

    return summarize_json(run.context, options.file, at=options.at)


COMMAND = Command(
    summary=JsonSummary,
    purpose="reports",
    headline="The structure of a JSON document, and as much of it as fits",
    description="""\
Reads a document of any size. It first shows the keys, the true lengths, what
the items of an array have in common, and the items that stand out. Long strings
and ordinary items follow. A marker such as <4000 items at /items> gives the
JSON Pointer of a part, and --at shows that part. Numbers stay as written. JSON
lines and concatenated documents are read as one array.""",
    examples=("npm view react --json | bee-json --as text --budget 2000", "bee json answer.json --at /items/1500"),
    exits={
        0: "the document is whole",
        5: "it is damaged or cut off, or has nothing at the pointer",
    },
    options=_Options,
    run=_run,
)
