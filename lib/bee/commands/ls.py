from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, switch
from bee.cli.options import Options
from bee.commands._workspace import CONFINE, NO_IGNORE
from bee.stream.entries import Item
from bee.workspace.records import ListSummary
from bee.workspace.search.listing import list_dir


class _Options(Options):
    path = argument("PATH", "the folder (default: the workspace)").or_else(".")
    recursive = switch("--recursive", "list the folders within it too")
    no_ignore = NO_IGNORE
    confine = CONFINE


def _run(run: Run, options: _Options) -> Iterator[Item]:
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
Gives an `entry` record for everything in the folder, sorted by name, and labels
links and what git ignores. --recursive skips what git ignores, and a budget
then keeps the top level first. It does not enter linked folders.""",
    examples=("bee-ls shop", "bee-ls --recursive --budget 2000 --as text"),
    exits={0: "the folder was listed", 5: "a folder is missing, unreadable or out of bounds"},
    options=_Options,
    run=_run,
)
