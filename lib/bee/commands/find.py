from collections.abc import Iterator
from typing import Literal

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import one_of
from bee.commands._workspace import CONFINE, NO_IGNORE, OFFSET, TYPE
from bee.stream.entries import Item
from bee.workspace.records import FindSummary
from bee.workspace.search.listing import find_files

_ORDERS: tuple[Literal["path", "modified"], ...] = ("path", "modified")


class _Options(Options):
    glob = argument("GLOB", "which files (default: all)").or_else("")
    path = argument("PATH", "the folder to search (default: the workspace)").or_else(".")
    query = option("--query", "only paths that hold each of these words, in any case", "WORDS")
    type = TYPE
    include_dirs = switch("--include-dirs", "give folders too")
    sort = option("--sort", "path, or modified for the newest first", "ORDER", one_of(*_ORDERS)).or_else("path")
    offset = OFFSET
    no_ignore = NO_IGNORE
    confine = CONFINE


def _run(run: Run, options: _Options) -> Iterator[Item]:
    return find_files(
        run.context,
        [options.glob],
        options.path,
        query=options.query,
        file_type=",".join(options.type),
        include_dirs=options.include_dirs,
        sort=options.sort,
        offset=options.offset,
        honour_ignore=not options.no_ignore,
        confine=options.confine,
    )


COMMAND = Command(
    summary=FindSummary,
    purpose="workspace",
    headline="Find files by glob, name or type, except those that git ignores",
    description="""\
Gives an `entry` record for each file and link. A glob is written as in
.gitignore, and may have {a,b}: without a slash it matches a name at any depth,
and with a leading ! it excludes. The summary names what git ignores.""",
    examples=("bee-find 'src/**/*.{py,md}'", "bee-find --query 'cart test' --sort modified --limit 5"),
    exits={0: "the search was complete, with or without a result", 5: "a folder is missing or unreadable"},
    options=_Options,
    run=_run,
)
