import gc
from importlib.util import find_spec

from bee.agent.records import McpSummary
from bee.cli.definition import Command, Run, Verbatim
from bee.cli.options import NO_BUDGET, Options
from bee.commands._agent import NO_CONFINE, TOOLS
from bee.stream.problems import UsageError, missing_extra
from bee.stream.units import units

# Claude Code cuts an error at 10,000 characters, Codex an answer at 12,000 bytes, and opencode at 2,000 lines.
_UNCUT_BYTES = 9800
_LEAST_BYTES_A_LINE = 5


class _Options(Options):
    tools = TOOLS
    no_confine = NO_CONFINE


def _size_for_clients(text: str) -> int:
    return max(len(text.encode()), _LEAST_BYTES_A_LINE * text.count("\n"))


def _run(run: Run, options: _Options) -> Verbatim:
    if options.chain or options.budget == NO_BUDGET:
        raise UsageError("the server follows no stream, and every answer has a budget")
    gc.disable()
    import asyncio

    from bee.agent.toolbox import Toolbox, names_in

    tools = Toolbox(
        workspace=run.context.root,
        tool_names=names_in(options.tools),
        confine=not options.no_confine,
        budget=options.budget or _UNCUT_BYTES,
        size=units if options.budget else _size_for_clients,
        form=options.form or "text",
        encoding=options.encoding,
    )
    if find_spec("mcp") is None:
        raise missing_extra("mcp")
    from pydantic import BaseModel

    # The SDK declares hundreds of models, of which a session uses a dozen. Each is then built at its first use.
    BaseModel.model_config["defer_build"] = True
    from bee.agent.server import serve

    gc.freeze()
    gc.enable()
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
Here --budget bounds each answer and --as gives its form (default: text).
Without --budget an answer has at most {_UNCUT_BYTES:,} bytes, which Claude Code, Codex,
Gemini CLI and opencode pass on whole. It needs the mcp extra.

Read-only: read_file, list_dir, find_files, grep, list_exec_sessions, tests,
coverage, log, json, diff, outline, graph, pack, estimate, recall. The graph
keeps its index in .bee/. Others: write_file, edit_file, apply_patch, exec,
write_stdin. A command that exec runs is not confined.""",
    examples=("bee-mcp --workspace ~/shop", "bee-mcp --tools edit_file,apply_patch --budget 8000"),
    exits={0: "the client closed the connection", 5: "the server could not start"},
    unbounded=True,
    options=_Options,
    run=_run,
)
