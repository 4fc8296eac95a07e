from collections.abc import Iterator
from typing import get_args

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option
from bee.cli.options import Options
from bee.cli.values import first_moment, last_moment, one_of, or_time_of_day
from bee.console.records import EventLevel, LogSummary
from bee.stream.entries import Item


class _Options(Options):
    file = argument("FILE", "the log, or a stream (default: standard input)").or_else("-")
    reader = option("--reader", "also use the patterns in this file (repeatable)", "FILE").repeated()
    level = option(
        "--level", "only events this grave: fatal, error, warning or info", "LEVEL", one_of(*get_args(EventLevel))
    ).or_else("debug")
    diff = option(
        "--diff", "keep only diagnostics on lines that this unified diff adds or changes (- is standard input)", "FILE"
    )
    since = option(
        "--since", "only lines from then on, such as 2026-03-04T10:15 or 10:15", "TIME", or_time_of_day(first_moment)
    )
    until = option(
        "--until", "only lines up to then; a date includes its whole day", "TIME", or_time_of_day(last_moment)
    )


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.console.summarize import summarize_log

    return summarize_log(
        run.context,
        options.file,
        readers=options.reader or (),
        save=not options.no_save,
        level=options.level,
        since=options.since,
        until=options.until,
        diff=options.diff,
    )


COMMAND = Command(
    summary=LogSummary,
    purpose="reports",
    headline="Every distinct failure in what a tool printed",
    description="""\
Reads the output of test runners, compilers and linters, and the traces in any
log. Tools are recognised by content, several in one log, through colour and
the prefixes of CI and Docker. The first finding of each cause leads, and its
repeats are minor. A service's lines (plain, logfmt or JSON) that differ only in
ids, numbers and times are one event, gravest and rarest first. Other lines that
may matter follow as text.

Text cannot tell how its program ended, so exit 0 says only that no failure was
seen. To gate, start with bee-exec: bee-log reads all that the command printed,
whatever bee-exec cut, and carries its verdict.

Your own readers are TOML files in the project's bee-readers folder, or in the
readers folder beside your bee.toml.""",
    examples=("pytest 2>&1 | bee-log --as text", "bee-exec -- make | bee-log | bee-pack"),
    exits={
        0: "no failure was seen; there may be warnings",
        1: "a failed test, an error or an uncaught exception",
        5: "a run starts and never ends, or the log cannot be read",
    },
    options=_Options,
    run=_run,
)
