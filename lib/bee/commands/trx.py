from collections.abc import Iterator

from bee.budget.output import DEFAULT_BUDGET
from bee.cli.definition import SPELLED_BUDGETS, Command, Run, Spelling
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import one_of
from bee.results.formats import FORMATS
from bee.results.records import TestSummary
from bee.results.summarize import summarize_tests
from bee.stream.entries import Item


class _Options(Options):
    files = argument("FILE|DIR", "reports, or folders to search (default: standard input)").repeated()
    include_passed = switch("--include-passed", "add a record for each passed test")
    full = switch("--full", "give every message and stack whole")
    newer_than = option("--newer-than", "leave out reports that are not newer than this file", "FILE")
    baseline = option("--baseline", "mark failures that this report lacks as new, and count the fixed", "REPORT")
    format = option("--format", f"one of {', '.join(FORMATS)} (default: by content)", "FORMAT", one_of(*FORMATS))


def _run(run: Run, options: _Options) -> Iterator[Item]:
    return summarize_tests(
        run.context,
        options.files,
        report_format=options.format,
        include_passed=options.include_passed,
        full=options.full,
        newer_than=options.newer_than,
        baseline=options.baseline,
    )


COMMAND = Command(
    summary=TestSummary,
    purpose="reports",
    headline="Every distinct failure in TRX, JUnit, NUnit and xUnit reports",
    description="""\
Groups failed tests by cause, which is mainly the place in your own code and the
kind of error. The first test of each cause comes first, and a budget drops its
repeats and the skipped tests. A folder is searched for reports. It runs no
tests and opens no attachment, and it cannot know the runner's exit code.

Long spelling: bee test summarize FILE.""",
    examples=(
        "bee-trx report.xml | bee-truncate --budget 2048",
        "bee-trx TestResults --newer-than .started --baseline main.trx --as text",
    ),
    exits={
        0: "at least one test passed and none failed",
        1: "a test failed, or none was executed",
        5: "a report is missing, cut off or unsupported, or the run was aborted",
    },
    spelling=Spelling(DEFAULT_BUDGET, SPELLED_BUDGETS),
    options=_Options,
    run=_run,
)
