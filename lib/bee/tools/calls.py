"""What a tool, a call and its result are."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bee.budget.output import Output
from bee.stream.context import Context
from bee.stream.summary import Summary
from bee.workspace.running.commands import Caller

Arguments = dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """`arguments` is a mapping, or the JSON text of one as models send it."""

    id: str
    name: str
    arguments: Mapping[str, Any] | str = field(default_factory=dict)


@dataclass(frozen=True)
class ToolResult:
    """`content` is within the budget, and `recall` is the id of what that cut.

    `error` is None if the tool did its work: also if a command failed, which `exit_code` 1 tells, or still runs.
    """

    call_id: str
    name: str
    content: str
    error: str | None
    exit_code: int
    recall: str | None
    summary: Summary = field(repr=False)


@dataclass(frozen=True)
class ToolRun:
    """One call, as its tool sees it. `context.root` is the workspace."""

    context: Context
    output: Output
    confine: bool
    caller: Caller


@dataclass(frozen=True)
class Tool:
    """`parameters` is a JSON Schema. A tool that is not `read_only` runs alone, and only with approval.

    `handler` may be async. It returns text, a value for JSON, or an iterator of records that ends with a
    summary. `check` runs before approval is asked for. Either refuses a call by raising.
    """

    name: str
    description: str
    parameters: Mapping[str, Any]
    handler: Callable[[Arguments, ToolRun], Any]
    read_only: bool = False
    check: Callable[[Arguments, ToolRun], object] | None = None
