from collections.abc import Iterator

from bee.analysis.records import SarifSummary
from bee.cli.definition import Command, Flag, Run
from bee.stream.entries import Item


def _run(run: Run) -> Iterator[Item]:
    from bee.analysis.sarif import summarize_sarif

    return summarize_sarif(run.context, run.options.files, diff=run.options.diff)


COMMAND = Command(
    summary=SarifSummary,
    purpose="reports",
    headline="The first finding of every rule in SARIF 2.1 logs",
    description="""\
Streams logs of any size into diagnostics. The first of each rule leads, errors
first; its repeats follow as minor. Suppressed results are only counted. A
folder is searched for logs. It runs nothing and opens no source file.""",
    examples=("bee-sarif build.sarif --as text", "ruff check --output-format sarif | bee-sarif | bee-pack"),
    exits={
        0: "no diagnostics",
        1: "at least one diagnostic that is not suppressed",
        5: "a log is missing, cut off or unsupported, or its analyzer failed",
    },
    flags=(
        Flag("FILE|DIR", "logs, or folders to search (default: standard input)", count="*", dest="files"),
        Flag(
            "--diff",
            "keep only diagnostics on lines that this unified diff adds or changes (- is standard input)",
            "FILE",
        ),
    ),
    run=_run,
)
