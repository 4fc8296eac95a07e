"""From what a tool returns or raises to a result within its budget."""

import json
from collections.abc import Iterable, Iterator

from bee.budget.output import Bounds, Output
from bee.stream.context import internal_error
from bee.stream.entries import Entry, Item, TextChunk, entry_of
from bee.stream.problems import FINDINGS, BeeError
from bee.stream.records import Record
from bee.stream.summary import Summary
from bee.stream.units import units
from bee.workspace.running.commands import RUNNING
from bee.workspace.tools import ToolCall, ToolResult, ToolRun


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
    return _printed(call, run.output, _guarded(call, run, value))


def failure(call: ToolCall, run: ToolRun, error: Exception) -> ToolResult:
    run.context.fail(_told(error))
    output = Output(run.output.form, Bounds(run.output.bounds.budget, save=False))
    return _printed(call, output, [run.context.close(Summary(call.name[:64]))])


def _told(error: Exception) -> BeeError:
    if isinstance(error, BeeError):
        return error
    return internal_error(error) if isinstance(error, OSError) else BeeError("tool-failed", f"{error!r}")


def _guarded(call: ToolCall, run: ToolRun, items: Iterator[Item]) -> Iterator[Item]:
    """What came before a fault is kept."""
    try:
        item = None
        for item in items:
            yield (item := entry_of(item) if isinstance(item, Record | Summary) else item)
        if isinstance(item, Entry) and isinstance(item.value, Summary):
            return
        run.context.issue("no-summary", "the tool's records end without a summary; close them with context.close")
    except Exception as error:
        run.context.fail(_told(error))
    yield run.context.close(Summary(call.name))


def _printed(call: ToolCall, output: Output, items: Iterable[Item]) -> ToolResult:
    pieces: list[bytes] = []
    output.write(items, pieces.append)
    summary = output.summary
    faults = [str(issue) for issue in summary.issues if issue.code != RUNNING]
    is_only_running = summary.issues and not faults and not summary.omitted_issues
    error = None if summary.exit_code <= FINDINGS or is_only_running else faults[0] if faults else summary.status
    recall = summary.output.recall if summary.output else None
    return ToolResult(call.id, call.name, b"".join(pieces).decode(), error, summary.exit_code, recall, summary)
