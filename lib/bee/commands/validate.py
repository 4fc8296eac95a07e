from collections.abc import Iterator

from bee.cli.definition import Command, Run, Verbatim
from bee.cli.flags import argument, option
from bee.cli.options import Options
from bee.stream.entries import Item
from bee.stream.summary import ValidateSummary
from bee.stream.validation import schema_text, validate_streams


class _Options(Options):
    files = argument("FILE", "streams (default: standard input)").repeated()
    schema = option("--schema", "print the schema of a record type, of `summary`, or of a command's summary", "NAME")


def _run(run: Run, options: _Options) -> Iterator[Item] | Verbatim:
    if options.schema is not None:
        return Verbatim([schema_text(options.schema)])
    return validate_streams(run.context, options.files)


COMMAND = Command(
    summary=ValidateSummary,
    purpose="streams",
    headline="Check streams against the published schemas",
    description="""\
Gives a `violation` record, with the line and the field, wherever a stream
breaks its schema. The exit code of a valid stream is passed on, so exit 1 can
also mean failed tests. Read `counts.invalid` to tell the two apart.""",
    examples=("bee-trx report.xml | bee-validate", "bee-validate --schema test"),
    exits={0: "every line is valid", 1: "a line is invalid, or an earlier Bee command had findings"},
    options=_Options,
    run=_run,
)
