from collections.abc import Iterator

from bee.cli.definition import Command, Run, Spelling
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import number, one_of
from bee.coverage.formats import FORMATS
from bee.coverage.records import CoverageSummary
from bee.coverage.summarize import summarize_coverage
from bee.stream.entries import Item


class _Options(Options):
    files = argument("FILE|DIR", "reports, or folders to search (default: standard input)").repeated()
    diff = option("--diff", "count only lines that this unified diff adds or changes (- is standard input)", "FILE")
    fail_under = option("--fail-under", "exit 1 if line coverage is below PCT percent", "PCT", number(0, 100))
    fail_under_branches = option(
        "--fail-under-branches", "exit 1 if branch coverage is below PCT percent", "PCT", number(0, 100)
    )
    include = option("--include", "count only files that match (repeatable)", "GLOB").repeated()
    exclude = option("--exclude", "leave out files that match (repeatable)", "GLOB").repeated()
    newer_than = option("--newer-than", "leave out reports that are not newer than this file", "FILE")
    detail = switch("--detail", "add every line's and branch's hits")
    strict = switch("--strict", "exit 5 if declared totals differ from the lines")
    format = option("--format", f"one of {', '.join(FORMATS)} (default: by content)", "FORMAT", one_of(*FORMATS))
    source_revision = option("--source-revision", "put this revision into the summary, unchecked", "TEXT")
    source_snapshot = option("--source-snapshot", "put this snapshot id into the summary, unchecked", "TEXT")


def _run(run: Run, options: _Options) -> Iterator[Item]:
    return summarize_coverage(
        run.context,
        options.files,
        report_format=options.format,
        detail=options.detail,
        strict=options.strict,
        include=options.include,
        exclude=options.exclude,
        newer_than=options.newer_than,
        diff=options.diff,
        fail_under=options.fail_under,
        fail_under_branches=options.fail_under_branches,
        source_revision=options.source_revision,
        source_snapshot=options.source_snapshot,
    )


def _as_import(options: _Options) -> None:
    options.detail = options.strict = True


COMMAND = Command(
    summary=CoverageSummary,
    purpose="reports",
    headline="Uncovered lines from LCOV, Cobertura, JaCoCo and other reports",
    description="""\
Reads LCOV, Cobertura, OpenCover, JaCoCo, Clover, Istanbul's JSON and Go
profiles. It gives each source file's uncovered lines, starting with the files
that have most. A folder is searched for reports, and several reports are
merged. It opens no source file and runs no test, so it cannot know whether the
report still fits the code.

Long spelling: bee code coverage import FILE, which implies --detail --strict.""",
    examples=(
        "bee-lcov coverage.info --as text",
        "git diff main | bee-lcov coverage.xml --diff - --fail-under 90",
    ),
    exits={
        0: "the report was understood, and any threshold is met",
        1: "coverage is below a threshold",
        5: "a report or the diff is missing or damaged, or a threshold is undecidable",
    },
    spelling=Spelling(prepare=_as_import),
    options=_Options,
    run=_run,
)
