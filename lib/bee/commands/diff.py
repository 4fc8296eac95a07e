from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument
from bee.cli.options import Options
from bee.diffs.records import DiffSummary
from bee.stream.entries import Item


class _Options(Options):
    file = argument("FILE", "the diff (default: standard input)").or_else("-")


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.diffs.summarize import summarize_diff

    return summarize_diff(run.context, options.file)


COMMAND = Command(
    summary=DiffSummary,
    purpose="code",
    headline="Every changed file of a diff, then its hunks",
    description="""\
Reads what git diff, git show, git log -p, git format-patch and diff -u print.
Commits come first, then every file with its status and its lines added and
removed. The hunks follow, starting with the largest of each file.

A budget first drops the hunks that change only white space, or that belong to a
lock file, a generated file or a deleted file. A shortened hunk loses its
context before its changed lines.""",
    examples=("git diff main | bee-diff --as text --budget 4000", "git diff | bee-diff | bee-pack"),
    exits={
        0: "the diff was read whole",
        5: "it is empty (see --partial), cut off, damaged or not unified",
    },
    options=_Options,
    run=_run,
)
