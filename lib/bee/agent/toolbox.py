"""The tools that a model may be offered: the workspace's ten, the readers, and recall."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from bee.agent.readers import BUDGET, lower_budget, reader_tools
from bee.budget.recall import recall_stream
from bee.stream.entries import Item
from bee.stream.problems import BeeError, UsageError
from bee.workspace.builtin import BUILTIN_TOOLS
from bee.workspace.manager import Tool, ToolCall, ToolManager, ToolResult
from bee.workspace.tools import Arguments, ToolRun

_LINE = {"type": "integer", "minimum": 1}
_RECALL_PARAMETERS = {
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "omitted": {"type": "boolean", "description": "false gives what was shown too"},
        "match": {"type": "string", "description": "a regex"},
        "line": _LINE,
        "end_line": _LINE,
        "budget": BUDGET,
    },
    "required": ["id"],
    "additionalProperties": False,
}


class Toolbox(ToolManager):
    """A manager of every tool, which recalls only the cuts that it made: the cache holds other projects' too."""

    def __init__(self, **settings: Any) -> None:
        # A scope of its own keeps other callers' command sessions out of reach.
        super().__init__(scope=os.environ.get("BEE_SCOPE") or os.urandom(8).hex(), **settings)
        self._issued: set[str] = set()
        description = "Bring back what a result left out, by the id after bee-recall. Each page names the next."
        recall = Tool("recall", description, _RECALL_PARAMETERS, self._recall, read_only=True)
        for tool in (*BUILTIN_TOOLS, *reader_tools(), recall):
            self.register(tool)

    async def execute_many(self, calls: Iterable[ToolCall], **settings: Any) -> list[ToolResult]:
        results = await super().execute_many(calls, **settings)
        self._issued.update(result.recall for result in results if result.recall)
        return results

    def _recall(self, arguments: Arguments, run: ToolRun) -> Iterator[Item]:
        if arguments["id"] not in self._issued:
            raise BeeError("unknown-recall", "no result here had that id; call the tool again")
        lower_budget(arguments, run)
        run.output.paging = True
        selects = not arguments.keys().isdisjoint({"match", "line", "end_line"})
        return recall_stream(
            run.context,
            arguments["id"],
            omitted=arguments.get("omitted", not selects),
            match=arguments.get("match"),
            lines=(arguments.get("line", 1), arguments.get("end_line", 2**62)),
            page=run.output.bounds.budget,
        )


def names_in(listing: str | None) -> list[str]:
    """The tools that `--tools` means. A list that names no read-only tool adds to them."""
    tools = Toolbox().definitions()
    read_only = [tool.name for tool in tools if tool.read_only]
    meanings = {"read-only": read_only, "all": [tool.name for tool in tools], "none": []}
    meanings |= {tool.name: [tool.name] for tool in tools}
    words = (listing or "").replace(",", " ").split()
    if unknown := [word for word in words if word not in meanings]:
        raise UsageError(f"no tool {unknown[0]!r}; there are {', '.join(meanings)}", "unknown-tool")
    names = [name for word in words for name in meanings[word]]
    return names if "none" in words or set(names) & set(read_only) else read_only + names
