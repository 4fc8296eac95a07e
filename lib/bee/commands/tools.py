from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import option, switch
from bee.cli.options import Options
from bee.commands._agent import APPROVE, CALL_BUDGET
from bee.commands._workspace import CONFINE
from bee.stream.entries import Item
from bee.tools.records import ToolsSummary


class _Options(Options):
    list = switch("--list", "print the tools' definitions")
    tools = option("--tools", "only these may be called (default: all ten)", "NAME,...")
    approve = APPROVE
    call_budget = CALL_BUDGET
    confine = CONFINE


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.tools.batch import answer_calls, approver, list_tools
    from bee.tools.manager import ToolManager

    manager = ToolManager(
        workspace=run.context.root,
        tool_names=None if options.tools is None else options.tools.replace(",", " ").split(),
        approve=None if options.approve is None else approver(options.approve),
        confine=options.confine,
        budget=options.call_budget,
        encoding=options.encoding,
    )
    manager.register_builtin_tools()
    if options.list:
        return list_tools(run.context, manager)
    return answer_calls(run.context, manager, rehearse=run.output.require_room_for, flush=run.flush)


COMMAND = Command(
    summary=ToolsSummary,
    purpose="agents",
    headline="Run tool calls that come as JSON lines",
    description="""\
Each line of standard input is a call: {"id":...,"name":...,"arguments":{...}}.
Each gets a `tool-result` record, in order and as soon as it is done.
Consecutive reads run at the same time, and a write or a command runs alone.
Sessions end when the input does.""",
    examples=(
        "bee-tools --list --as text",
        "bee-tools --tools read_file,grep,edit_file --approve ask < calls.jsonl",
    ),
    exits={
        0: "every call did its work",
        1: "a command that was run failed",
        5: "a call was damaged, refused or failed, or a session was left",
    },
    options=_Options,
    run=_run,
)
