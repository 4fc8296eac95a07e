from io import BytesIO

import msgspec

from bee.cli.definition import Command, Flag, Run, Verbatim
from bee.cli.values import whole_number
from bee.hook.cuts import CLIENTS
from bee.hook.records import HookSummary
from bee.stream.problems import BeeError


def _run(run: Run) -> Verbatim:
    from bee.hook.light import answer_to, condensed

    options, data = run.options, run.context.take_stdin().read()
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
    flags=(
        Flag("CLIENT", f"one of {', '.join(CLIENTS)}", choices=CLIENTS),
        Flag("--command", "the line that printed the input", "TEXT"),
        Flag("--exit-code", "how it ended (default: unknown)", "N", whole_number()),
    ),
    unbounded=True,
    run=_run,
)
