from collections.abc import Iterator

from bee.cli.definition import Command, Flag, Run
from bee.commands._workspace import CONFINE, NO_IGNORE, OFFSET, TYPE
from bee.stream.entries import Item
from bee.workspace.records import FindSummary
from bee.workspace.search.listing import find_files


def _run(run: Run) -> Iterator[Item]:
    options = run.options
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
    headline="Files by glob, name or type, as git sees the tree",
    description="""\
Gives an `entry` record for each file and link. A glob is written as in
.gitignore, and may have {a,b}: without a slash it matches a name at any depth,
and with a leading ! it excludes. The summary names what git ignores.""",
    examples=("bee-find 'src/**/*.{py,md}'", "bee-find --query 'cart test' --sort modified --limit 5"),
    exits={0: "the search was complete, with or without a result", 5: "a folder is missing or unreadable"},
    flags=(
        Flag("GLOB", "which files (default: all)", count="?", default=""),
        Flag("PATH", "the folder to search (default: the workspace)", count="?", default="."),
        Flag("--query", "only paths that hold each of these words, in any case", "WORDS"),
        TYPE,
        Flag("--include-dirs", "give folders too"),
        Flag("--sort", "path, or modified for the newest first", "ORDER", choices=("path", "modified"), default="path"),
        OFFSET,
        NO_IGNORE,
        CONFINE,
    ),
    run=_run,
)
