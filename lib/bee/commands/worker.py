from collections.abc import Iterator

from bee.agent.records import WorkerSummary
from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option
from bee.cli.options import Options
from bee.cli.values import whole_number
from bee.commands._agent import APPROVE, CALL_BUDGET, NO_CONFINE, TOOLS
from bee.stream.entries import Item


class _Options(Options):
    task = argument("TASK", "what the model is to do").required()
    profile = option("--profile", "the model, its window and its server, from bee.toml", "NAME").required()
    tools = TOOLS
    approve = APPROVE
    no_confine = NO_CONFINE
    max_turns = option("--max-turns", "the most requests (default: 20)", "N", whole_number(1))
    max_tokens = option(
        "--max-tokens", "the most tokens of all requests and replies (default: 1000000)", "N", whole_number(1)
    )
    call_budget = CALL_BUDGET


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.agent.toolbox import names_in
    from bee.agent.worker import work
    from bee.tools.batch import approver

    if options.approve:
        run.stop_progress()
    caps = {name: getattr(options, name) for name in ("max_turns", "max_tokens", "call_budget")}
    return work(
        run.context,
        options.task,
        options.profile,
        rehearse=run.output.require_room_for,
        tool_names=names_in(options.tools),
        approve=None if options.approve is None else approver(options.approve),
        confine=not options.no_confine,
        **{name: cap for name, cap in caps.items() if cap},
    )


COMMAND = Command(
    summary=WorkerSummary,
    purpose="agents",
    headline="Send a task and a piped stream to a model",
    description="""\
Sends TASK and standard input to a model, and prints its answer as a `candidate`
record. Nobody has verified that answer. A patch in it is checked, but never
applied. Nothing is sent if the input is incomplete or does not fit the
profile's window. If standard input is a terminal or /dev/null, only the task is
sent.

The server and the key come from the profile in your own bee.toml, or from
OPENAI_BASE_URL and OPENAI_API_KEY. It needs the openai extra.""",
    examples=("bee-trx report.xml | bee-pack | bee-worker --profile local 'Fix these'",),
    exits={
        0: "the model finished, and any patch would apply",
        1: "the patch would not apply, or an earlier Bee command had findings",
        5: "the input was refused, a cap was reached, or the server failed",
    },
    options=_Options,
    run=_run,
)
