from collections.abc import Iterator

from bee.budget.output import DEFAULT_BUDGET
from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option, switch
from bee.cli.options import PLAIN, Options
from bee.cli.values import whole_number
from bee.commands._workspace import file_text
from bee.stream.entries import Item
from bee.workspace.running.commands import DEFAULT_WAIT_MS, DEFAULT_YIELD_MS, write_stdin
from bee.workspace.running.records import StdinSummary


class _Options(Options):
    id = argument("ID", "`sessionId` from bee-exec's summary").required()
    chars = option("--chars", "send this text as it is; Ctrl-C alone interrupts", "TEXT").or_else("")
    enter = switch("--enter", "send a line feed after it")
    close_stdin = switch("--close-stdin", "then close the command's standard input")
    terminate = switch("--terminate", "end it: SIGTERM, and SIGKILL two seconds later")
    yield_time_ms = option("--yield-time-ms", "wait this long for output (default: 1000)", "N", whole_number()).or_else(
        DEFAULT_YIELD_MS
    )
    wait_for = option("--wait-for", "wait until the new output matches", "REGEX", file_text)
    wait_timeout_ms = option(
        "--wait-timeout-ms", "wait at most this long for a match (default: 10000)", "N", whole_number()
    ).or_else(DEFAULT_WAIT_MS)
    plain = PLAIN


def _run(run: Run, options: _Options) -> Iterator[Item]:
    run.use_readers(unless=options.plain)
    return write_stdin(
        run.context,
        options.id,
        options.chars + "\n" * options.enter,
        close_stdin=options.close_stdin,
        terminate=options.terminate,
        yield_time_ms=options.yield_time_ms,
        wait_for=options.wait_for,
        wait_timeout_ms=options.wait_timeout_ms,
        rehearse=run.output.require_room_for,
        caller=run.caller,
    )


COMMAND = Command(
    summary=StdinSummary,
    purpose="workspace",
    headline="Talk to a command that bee-exec left running, or end it",
    description=f"""\
Sends input to a session, and prints the output that is new since the last call,
within a budget of {DEFAULT_BUDGET:,}. If the command has ended, it gives the exit code and
removes the session. --wait-for searches all new output, even what the budget
cuts.""",
    examples=(
        "bee-stdin s3f9c01a --chars 'print(6 * 7)' --enter --wait-for '>>> '",
        "bee-stdin s3f9c01a --terminate",
    ),
    exits={
        0: "the command has exited 0",
        1: "the command has failed",
        5: "it is still running, it timed out, or there is no such session",
    },
    budget=DEFAULT_BUDGET,
    options=_Options,
    run=_run,
)
