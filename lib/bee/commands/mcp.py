from importlib.util import find_spec

from bee.agent.records import McpSummary
from bee.budget.output import DEFAULT_BUDGET
from bee.cli.arguments import NO_BUDGET
from bee.cli.definition import Command, Run, Verbatim
from bee.commands._agent import NO_CONFINE, TOOLS
from bee.stream.problems import UsageError, missing_extra


def _run(run: Run) -> Verbatim:
    import asyncio

    from bee.agent.toolbox import Toolbox, names_in

    options = run.options
    if options.chain or options.budget == NO_BUDGET:
        raise UsageError("the server follows no stream, and every answer has a budget")
    tools = Toolbox(
        workspace=run.context.root,
        tool_names=names_in(options.tools),
        confine=not options.no_confine,
        budget=options.budget or DEFAULT_BUDGET,
        form=options.form or "text",
        encoding=options.encoding,
    )
    if find_spec("mcp") is None:
        raise missing_extra("mcp")
    from bee.agent.server import serve

    run.stop_progress()
    asyncio.run(serve(tools))
    return Verbatim([])


COMMAND = Command(
    summary=McpSummary,
    purpose="agents",
    headline="Serve Bee's tools to an agent, over MCP",
    description=f"""\
Speaks the Model Context Protocol on standard input and output. By default it
is read-only and confined to the workspace, and recalls only its own cuts.
Here --budget bounds each answer (default: {DEFAULT_BUDGET}) and --as gives its form
(default: text). It needs the mcp extra.

Read-only: read_file, list_dir, find_files, grep, list_exec_sessions, tests,
coverage, outline, graph, pack, estimate, recall. The graph keeps its index in
.bee/. Others: write_file, edit_file, apply_patch, exec, write_stdin. A command
that exec runs is not confined.""",
    examples=("bee-mcp --workspace ~/shop", "bee-mcp --tools edit_file,apply_patch --budget 8000"),
    exits={0: "the client closed the connection", 5: "the server could not start"},
    flags=(TOOLS, NO_CONFINE),
    unbounded=True,
    run=_run,
)
