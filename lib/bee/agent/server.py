"""Serving a toolbox over the Model Context Protocol, on standard input and output."""

from typing import Any

from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from bee import __version__
from bee.agent.toolbox import TOOL_NAMES
from bee.tools.manager import Tool, ToolCall, ToolManager

_INSTRUCTIONS = (
    "Every result fits a budget and ends with a verdict: exit 0 is good news, 1 findings, 4 a wrong call, "
    "5 an incomplete answer that is never a success. A `cut:` line counts what was left out; recall brings it back."
)


def _listed(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=True) if tool.read_only else None
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=dict(tool.parameters), annotations=hints
    )


async def serve(tools: ToolManager) -> None:
    """Until the client closes standard input. Then the sessions that it started are ended."""

    async def list_tools(_context: Any, _page: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[*map(_listed, tools.definitions())])

    async def call_tool(_context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        # One of Bee's that is turned off gets an answer instead, which tells the model so.
        if call.name not in TOOL_NAMES:
            raise MCPError(types.INVALID_PARAMS, f"no tool {call.name[:64]!r}")
        result = await tools.execute(ToolCall("", call.name, call.arguments or {}))
        content = types.TextContent(type="text", text=result.content)
        return types.CallToolResult(content=[content], is_error=result.error is not None)

    server = Server(
        "bee", version=__version__, instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with tools, stdio_server() as (requests, answers):
        await server.run(requests, answers, server.create_initialization_options())
