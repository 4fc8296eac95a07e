from collections.abc import Iterator

from bee.cli.definition import Command, Flag, Run
from bee.commands._workspace import CONFINE, NO_IGNORE
from bee.stream.entries import Item
from bee.workspace.records import ListSummary
from bee.workspace.search.listing import list_dir


def _run(run: Run) -> Iterator[Item]:
    options = run.options
    return list_dir(
        run.context,
        options.path,
        recursive=options.recursive,
        honour_ignore=not options.no_ignore,
        confine=options.confine,
    )


COMMAND = Command(
    summary=ListSummary,
    purpose="workspace",
    headline="What a folder holds",
    description="""\
Gives an `entry` record for everything in the folder, by name, and labels links
and what git ignores. --recursive leaves out what git ignores and marks deeper
entries as minor, so that a budget keeps the top level. It enters no link.""",
    examples=("bee-ls shop", "bee-ls --recursive --budget 2000 --as text"),
    exits={0: "the folder was listed", 5: "a folder is missing, unreadable or out of bounds"},
    flags=(
        Flag("PATH", "the folder (default: the workspace)", count="?", default="."),
        Flag("--recursive", "list the folders within it too"),
        NO_IGNORE,
        CONFINE,
    ),
    run=_run,
)
