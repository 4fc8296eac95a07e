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
    command = option("--command", "the line that printed the input", "TEXT")
    exit_code = option("--exit-code", "how it ended (default: unknown)", "N", whole_number())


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
    headline="Answer a coding agent's hook: condense what its model reads",
    description="""\
Reads a client's event from standard input, and prints the answer in that
client's protocol. bee-setup has the clients call it. With --command it reads
a command's output instead, and prints what the hook would make of it.

Small output passes as it is. So does a file, a search or a diff, for as long
as the client passes it whole. A test or build run is condensed from 4,000
units, or BEE_HOOK_BUDGET. BEE_HOOK=off turns the hook off.""",
    examples=("pytest 2>&1 | bee-hook claude --command pytest --exit-code 1", "bee-hook codex < event.json"),
    exits={0: "it answered, whatever the command's exit code", 5: "the input is no event"},
    unbounded=True,
    options=_Options,
    run=_run,
)
