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
        "--level", "the lowest level shown: fatal, error, warning or info", "LEVEL", one_of(*get_args(EventLevel))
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
Reads the output of test runners, compilers and linters, and the stack traces in
any log. It recognises the tools by itself, even through colour and the prefixes
of CI and Docker. Each distinct failure comes first, and a budget drops its
repeats. In a service's log (plain, logfmt or JSON), similar lines become one
event, and the most severe come first. Other lines that may matter follow as
text.

Text does not say how its program ended, so exit 0 means only that no failure
was seen. Put bee-exec in front to get the program's exit code too. bee-log then
reads all that was printed, even what bee-exec cut.

To teach it another tool, put a TOML file of patterns in the project's
bee-readers folder, or in the readers folder beside your bee.toml.""",
    examples=("pytest 2>&1 | bee-log --as text", "bee-exec -- make | bee-log | bee-pack"),
    exits={
        0: "no failure was seen; there may be warnings",
        1: "a failed test, an error or an uncaught exception",
        5: "a run starts and never ends, or the log cannot be read",
    },
    options=_Options,
    run=_run,
)
