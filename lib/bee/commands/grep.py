from collections.abc import Iterator

from bee.cli.definition import Command, Flag, Run
from bee.cli.values import whole_number
from bee.commands._workspace import CONFINE, NO_IGNORE, OFFSET, TYPE, file_text
from bee.stream.entries import Item
from bee.stream.problems import UsageError
from bee.workspace.records import GrepSummary
from bee.workspace.search.grep import grep


def _run(run: Run) -> Iterator[Item]:
    options = run.options
    first = [] if options.pattern is None else [options.pattern]
    if not (first or options.regexp):
        raise UsageError("give a PATTERN, or -e PATTERN; see bee-grep --help")
    return grep(
        run.context,
        options.regexp or file_text(options.pattern),
        first + options.paths if options.regexp else options.paths,
        globs=options.glob,
        file_type=",".join(options.type),
        ignore_case=options.ignore_case,
        fixed_strings=options.fixed_strings,
        word_regexp=options.word_regexp,
        invert_match=options.invert_match,
        only_matching=options.only_matching,
        output_mode="count" if options.count else "files_with_matches" if options.files_with_matches else "content",
        before=options.context if options.before is None else options.before,
        after=options.context if options.after is None else options.after,
        offset=options.offset,
        honour_ignore=not options.no_ignore,
        confine=options.confine,
    )


COMMAND = Command(
    summary=GrepSummary,
    purpose="workspace",
    headline="Lines that match, each file's first before the rest",
    description="""\
Gives a `match` record for each line. Each file's first match leads and the
others follow as minor, so a budget shows every file before it repeats one. In
a folder it skips what git ignores, binary files and links, and the summary
names them. It reads standard input only for `-`. Patterns are Python's; one
that runs away is timed out.""",
    examples=("bee-grep 'def \\w+' shop --glob '*.py'", "bee-grep -i -F 'price_of(' -C 2 --budget 4000 --as text"),
    exits={0: "the search was complete, with or without a match", 5: "a path is unreadable, or the pattern timed out"},
    flags=(
        Flag("PATTERN", "a regular expression, matched within each line", count="?"),
        Flag("PATH", "files and folders (default: the workspace), or -", count="*", dest="paths"),
        Flag(
            "--regexp",
            "a pattern in place of PATTERN; any of several may match",
            "PATTERN",
            file_text,
            count="*",
            aliases=("-e",),
        ),
        Flag("--word-regexp", "match only whole words", aliases=("-w",)),
        Flag("--invert-match", "give the lines that do not match", aliases=("-v",)),
        Flag("--only-matching", "give each match by itself, without its line", aliases=("-o",)),
        Flag("--ignore-case", "match in any letter case", aliases=("-i",)),
        Flag("--fixed-strings", "the pattern is plain text", aliases=("-F",)),
        Flag("--glob", "only these files; a leading ! excludes", "GLOB", count="*", aliases=("-g",)),
        TYPE,
        Flag("--context", "lines to add on both sides of a match", "N", whole_number(0, 1000), 0, aliases=("-C",)),
        Flag("--before", "lines to add before a match", "N", whole_number(0, 1000), aliases=("-B",)),
        Flag("--after", "lines to add after a match", "N", whole_number(0, 1000), aliases=("-A",)),
        Flag("--files-with-matches", "only each file's first match", aliases=("-l",)),
        Flag("--count", "only an `entry` for each file, with its `matches`", aliases=("-c",)),
        Flag("--line-number", "accepted out of habit: lines are always numbered", aliases=("-n",)),
        Flag("--recursive", "accepted out of habit: folders are always searched", aliases=("-r",)),
        OFFSET,
        NO_IGNORE,
        CONFINE,
    ),
    run=_run,
)
