from io import BytesIO

import msgspec

from bee.cli.definition import Command, Run, Verbatim
from bee.cli.flags import argument, option
from bee.cli.options import Options
from bee.cli.values import one_of, whole_number
from bee.hook.cuts import CLIENTS
from bee.hook.records import HookSummary
from bee.stream.problems import BeeError


class _Options(Options):
    client = argument("CLIENT", f"one of {', '.join(CLIENTS)}", one_of(*CLIENTS)).required()
    command = option("--command", "the shell command that printed the input", "TEXT")
    exit_code = option("--exit-code", "that command's exit code (default: unknown)", "N", whole_number())


def _run(run: Run, options: _Options) -> Verbatim:
    from bee.hook.light import answer_to
    from bee.hook.rules import condensed

    data = run.context.take_stdin().read()
    if options.command is not None:
        text = condensed(options.client, options.command, BytesIO(data), options.exit_code)
        return Verbatim([data if text is None else text.encode()])
    try:
        return Verbatim([answer_to(options.client, msgspec.json.decode(data, type=dict)).encode()])
    except (msgspec.DecodeError, KeyError) as error:
        raise BeeError(
            "unsupported", f"this is no event of {options.client} ({error}); for output, add --command"
        ) from None


COMMAND = Command(
    summary=HookSummary,
    purpose="agents",
    headline="Condense a command's output when a coding agent's hook calls",
    description="""\
The clients that bee-setup has set up call this command. It reads a client's
event from standard input, and answers in that client's protocol. To see what
the hook would do with some output, pipe the output in and give --command.

Small output passes unchanged. So does a file, a search or a diff, unless the
client would cut it. A test run or build is condensed if it has over 4,000
units, or over BEE_HOOK_BUDGET. BEE_HOOK=off turns the hook off.""",
    examples=("pytest 2>&1 | bee-hook claude --command pytest --exit-code 1", "bee-hook codex < event.json"),
    exits={0: "it answered, whatever the command's exit code", 5: "the input is no event"},
    unbounded=True,
    options=_Options,
    run=_run,
)
