"""From what a tool returns or raises to a result within its budget."""

import json
from collections.abc import Iterable, Iterator

from bee.budget.output import Bounds, Output
from bee.cli.invocation import NoSummary, guarded, told
from bee.stream.entries import Item, TextChunk
from bee.stream.problems import FINDINGS, BeeError
from bee.stream.summary import Summary
from bee.stream.units import units
from bee.tools.calls import ToolCall, ToolResult, ToolRun
from bee.workspace.running.commands import RUNNING


def answer(call: ToolCall, run: ToolRun, value: object) -> ToolResult:
    """Text that fits is the content as it is. Anything else is printed as a stream."""
    if not isinstance(value, Iterator):
        text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
        data = text.encode(errors="replace")
        summary = run.context.close(Summary(call.name))
        if units(text) <= (run.output.bounds.budget or 0) and not (summary.issues or summary.warnings):
            return ToolResult(call.id, call.name, data.decode(), None, summary.exit_code, None, summary)
        items: list[Item] = [TextChunk(data, 1), summary] if data else [summary]
        value = iter(items)
    return _printed(call, run.output, guarded(value, run.context, lambda: Summary(call.name), _told))


def failure(call: ToolCall, run: ToolRun, error: Exception) -> ToolResult:
    run.context.fail(_told(error))
    output = Output(run.output.form, Bounds(run.output.bounds.budget, save=False))
    return _printed(call, output, [run.context.close(Summary(call.name[:64]))])


def _told(error: BaseException) -> BeeError:
    if isinstance(error, NoSummary):
        return BeeError("no-summary", "the tool's records end without a summary; close them with context.close")
    return told(error) if isinstance(error, BeeError | OSError) else BeeError("tool-failed", f"{error!r}")


def _printed(call: ToolCall, output: Output, items: Iterable[Item]) -> ToolResult:
    pieces: list[bytes] = []
    output.write(items, pieces.append)
    summary = output.summary
    faults = [str(issue) for issue in summary.issues if issue.code != RUNNING]
    is_only_running = summary.issues and not faults and not summary.omitted_issues
    error = None if summary.exit_code <= FINDINGS or is_only_running else faults[0] if faults else summary.status
    recall = summary.output.recall if summary.output else None
    return ToolResult(call.id, call.name, b"".join(pieces).decode(), error, summary.exit_code, recall, summary)
