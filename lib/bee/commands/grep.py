from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import whole_number
from bee.commands._workspace import CONFINE, NO_IGNORE, OFFSET, TYPE, file_text
from bee.stream.entries import Item
from bee.stream.problems import UsageError
from bee.workspace.records import GrepSummary
from bee.workspace.search.grep import grep


class _Options(Options):
    pattern = argument("PATTERN", "a regular expression, matched within each line")
    paths = argument("PATH", "files and folders (default: the workspace), or -").repeated()
    regexp = (
        option("--regexp", "a pattern in place of PATTERN; any of several may match", "PATTERN", file_text)
        .repeated()
        .also("-e")
    )
    word_regexp = switch("--word-regexp", "match only whole words").also("-w")
    invert_match = switch("--invert-match", "give the lines that do not match").also("-v")
    only_matching = switch("--only-matching", "give each match by itself, without its line").also("-o")
    ignore_case = switch("--ignore-case", "match in any letter case").also("-i")
    fixed_strings = switch("--fixed-strings", "the pattern is plain text").also("-F")
    glob = option("--glob", "only these files; a leading ! excludes", "GLOB").repeated().also("-g")
    type = TYPE
    context = (
        option("--context", "lines to add on both sides of a match", "N", whole_number(0, 1000)).or_else(0).also("-C")
    )
    before = option("--before", "lines to add before a match", "N", whole_number(0, 1000)).also("-B")
    after = option("--after", "lines to add after a match", "N", whole_number(0, 1000)).also("-A")
    files_with_matches = switch("--files-with-matches", "only each file's first match").also("-l")
    count = switch("--count", "only an `entry` for each file, with its `matches`").also("-c")
    line_number = switch("--line-number", "accepted out of habit: lines are always numbered").also("-n")
    recursive = switch("--recursive", "accepted out of habit: folders are always searched").also("-r")
    offset = OFFSET
    no_ignore = NO_IGNORE
    confine = CONFINE


def _run(run: Run, options: _Options) -> Iterator[Item]:
    first = [] if options.pattern is None else [options.pattern]
    if not (first or options.regexp):
        raise UsageError("give a PATTERN, or -e PATTERN; see bee-grep --help")
    return grep(
        run.context,
        options.regexp or file_text(first[0]),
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
    headline="Search files, and show the first match of each before the rest",
    description="""\
Gives a `match` record for each matching line. Each file's first match comes
first, so a budget shows every file before it shows one twice. In a folder it
skips binary files, links and what git ignores, and the summary names them. It
reads standard input only for `-`. Patterns are Python's, and one that takes too
long is stopped.""",
    examples=("bee-grep 'def \\w+' shop --glob '*.py'", "bee-grep -i -F 'price_of(' -C 2 --budget 4000 --as text"),
    exits={0: "the search was complete, with or without a match", 5: "a path is unreadable, or the pattern timed out"},
    options=_Options,
    run=_run,
)
