from collections.abc import Iterator

from bee.budget.output import DEFAULT_BUDGET
from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option, switch
from bee.cli.options import PLAIN, Options
from bee.cli.values import number, one_of, whole_number
from bee.commands._workspace import CONFINE
from bee.stream.entries import Item
from bee.workspace.running.commands import DEFAULT_TIMEOUT, SHELLS, exec_command
from bee.workspace.running.records import ExecSummary


class _Options(Options):
    command = argument("COMMAND", "what to run").several()
    working_dir = option("--working-dir", "where to run it (default: the workspace)", "DIR").or_else(".")
    timeout = option("--timeout", "end it after S seconds (default: 60; 0: never)", "S", number()).or_else(
        DEFAULT_TIMEOUT
    )
    yield_time_ms = option("--yield-time-ms", "return after N ms, and leave the command running", "N", whole_number())
    shell = option("--shell", f"one of {', '.join(SHELLS)} (default: bash, else sh)", "SHELL", one_of(*SHELLS))
    login = switch("--login", "run it in a login shell")
    confine = CONFINE
    plain = PLAIN


def _run(run: Run, options: _Options) -> Iterator[Item]:
    run.use_readers(unless=options.plain)
    return exec_command(
        run.context,
        options.command[0] if len(options.command) == 1 else options.command,
        working_dir=options.working_dir,
        timeout=options.timeout,
        yield_time_ms=options.yield_time_ms,
        shell=options.shell,
        login=options.login,
        confine=options.confine,
        rehearse=run.output.require_room_for,
        caller=run.caller,
    )


COMMAND = Command(
    summary=ExecSummary,
    purpose="workspace",
    headline="Run a command, and fit its output into a budget",
    description=f"""\
Write the command after --. One word is a line for bash, and several are a
program and its arguments. Its standard output and error are merged, and cut to
a budget of {DEFAULT_BUDGET:,} that keeps every distinct failure first. bee-recall has the
rest. The summary's `producerExitCode` is the command's own exit code.

With --yield-time-ms, a command that is still running becomes a session, which
bee-stdin can talk to. Otherwise it gets no standard input. The allow and deny
rules in bee.toml apply.""",
    examples=("bee-exec --timeout 300 -- pytest -q", "bee-exec --yield-time-ms 500 --timeout 0 -- python3 -i"),
    exits={
        0: "the command exited 0",
        1: "the command failed",
        5: "it timed out, is still running, is denied or could not start",
    },
    budget=DEFAULT_BUDGET,
    options=_Options,
    run=_run,
)
