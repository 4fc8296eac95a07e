"""The tools that a model may be offered: the workspace's ten, the readers, and recall."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from bee.stream.forms import Form
from bee.stream.problems import BeeError, UsageError
from bee.stream.units import units
from bee.tools.builtin import BUILTIN_TOOLS
from bee.tools.calls import Arguments, ToolRun
from bee.tools.commands import BUDGET, SWITCH, TEXT, Argument, CommandCall, whole
from bee.tools.manager import ToolCall, ToolManager, ToolResult
from bee.tools.readers import READER_TOOLS


def _selection(arguments: Arguments, _run: ToolRun) -> Arguments:
    selects = not arguments.keys().isdisjoint({"match", "line", "end_line"})
    lines = f"{arguments.get('line', 1)}-{arguments.get('end_line', '')}"
    return {"omitted": arguments.get("omitted", not selects), "match": arguments.get("match", []), "range": lines}


_RECALL = CommandCall(
    "recall",
    Argument("id", required=True),
    Argument("omitted", schema=SWITCH | {"description": "false gives what was shown too"}),
    Argument("match", schema=TEXT | {"description": "a regex"}),
    Argument("line", schema=whole(1)),
    Argument("end_line", schema=whole(1)),
    BUDGET,
    adapt=_selection,
).tool(
    "recall", "Bring back what a result left out, by the id after bee-recall. Each page names the next.", read_only=True
)
_TOOLS = (*BUILTIN_TOOLS, *READER_TOOLS, _RECALL)
TOOL_NAMES = tuple(tool.name for tool in _TOOLS)


class Toolbox(ToolManager):
    """A manager of every tool, which recalls only the cuts that it made: the cache holds other projects' too."""

    def __init__(self, *, size: Callable[[str], int] = units, **settings: Any) -> None:
        """`size` is what the budget counts."""
        # A scope of its own keeps other callers' command sessions out of reach.
        super().__init__(scope=os.environ.get("BEE_SCOPE") or os.urandom(8).hex(), **settings)
        self._size = size
        self._issued: set[str] = set()
        for tool in _TOOLS:
            self.register(replace(tool, check=self._require_issued) if tool is _RECALL else tool)

    def _new_form(self) -> Form:
        form = super()._new_form()
        form.size = self._size
        return form

    async def execute_many(self, calls: Iterable[ToolCall], **settings: Any) -> list[ToolResult]:
        results = await super().execute_many(calls, **settings)
        self._issued.update(result.recall for result in results if result.recall)
        return results

    def _require_issued(self, arguments: Arguments, _run: ToolRun) -> None:
        if arguments["id"] not in self._issued:
            raise BeeError("unknown-recall", "no result here had that id; call the tool again")


def names_in(listing: str | None) -> list[str]:
    """The tools that `--tools` means. A list that names no read-only tool adds to them."""
    read_only = [tool.name for tool in _TOOLS if tool.read_only]
    meanings = {"read-only": read_only, "all": list(TOOL_NAMES), "none": []}
    meanings |= {name: [name] for name in TOOL_NAMES}
    words = (listing or "").replace(",", " ").split()
    if unknown := [word for word in words if word not in meanings]:
        raise UsageError(f"no tool {unknown[0]!r}; there are {', '.join(meanings)}", "unknown-tool")
    names = [name for word in words for name in meanings[word]]
    return names if "none" in words or set(names) & set(read_only) else read_only + names
