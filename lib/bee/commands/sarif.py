from collections.abc import Iterator

from bee.analysis.records import SarifSummary
from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option
from bee.cli.options import Options
from bee.stream.entries import Item


class _Options(Options):
    files = argument("FILE|DIR", "logs, or folders to search (default: standard input)").repeated()
    diff = option(
        "--diff", "keep only diagnostics on lines that this unified diff adds or changes (- is standard input)", "FILE"
    )


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.analysis.sarif import summarize_sarif

    return summarize_sarif(run.context, options.files, diff=options.diff)


COMMAND = Command(
    summary=SarifSummary,
    purpose="reports",
    headline="Every distinct finding in an analyzer's SARIF 2.1 logs",
    description="""\
Reads logs of any size, and gives their results as diagnostics. Errors come
first, and every rule appears once before any appears twice. Suppressed results
are only counted. A folder is searched for logs. It runs nothing and opens no
source file.""",
    examples=("bee-sarif build.sarif --as text", "ruff check --output-format sarif | bee-sarif | bee-pack"),
    exits={
        0: "no diagnostics",
        1: "at least one diagnostic that is not suppressed",
        5: "a log is missing, cut off or unsupported, or its analyzer failed",
    },
    options=_Options,
    run=_run,
)
