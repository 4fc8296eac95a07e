"""Tool calls as JSON lines, and the two ways in which a command line approves them."""

import asyncio
import io
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from typing import BinaryIO, cast

from bee.stream import signals
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.forms import inert
from bee.stream.inputs import Input
from bee.stream.problems import BeeError, UsageError
from bee.stream.summary import ExitCode, Rehearsal, no_rehearsal
from bee.tools.manager import Approve, ToolCall, ToolManager, ToolResult
from bee.tools.records import CallCounts, ToolAnswer, ToolDefinition, ToolsSummary
from bee.workspace.running.commands import RUNNING

ASK = "ask"
_TERMINAL_NAMES = ("CONIN$", "CONOUT$") if os.name == "nt" else ("/dev/tty", "/dev/tty")


def list_tools(context: Context, manager: ToolManager) -> Iterator[Item]:
    tools = manager.definitions()
    for tool in tools:
        yield ToolDefinition(tool.name, tool.description, dict(tool.parameters), tool.read_only)
    yield context.close(ToolsSummary(counts=CallCounts(len(tools))))


class _AsItComes:
    """A pipe that gives what it has, so that a caller may wait for each answer before its next call."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = cast(io.BufferedIOBase, file)

    def read(self, size: int, /) -> bytes:
        return self._file.read1(size)


def answer_calls(
    context: Context,
    manager: ToolManager,
    *,
    rehearse: Rehearsal = no_rehearsal,
    flush: Callable[[], object] = lambda: None,
) -> Iterator[Item]:
    """A result for each call on standard input. The manager is closed at the end."""
    summary = ToolsSummary(counts=CallCounts(len(manager.definitions())))
    source = Input(_AsItComes(context.take_stdin()), "-", context.encoding, context.max_bytes)
    rehearse(ToolsSummary.at_its_longest())
    findings, number = False, 0
    with asyncio.Runner() as runner:
        try:
            with context.tolerating_faults():
                for block in source.line_blocks():
                    lines = block.decode().removesuffix("\n").split("\n")
                    calls = [_parse(context, line, at) for at, line in enumerate(lines, number + 1) if line.strip()]
                    number += len(lines)
                    with signals.held():
                        for result in runner.run(manager.execute_many(filter(None, calls))):
                            findings |= result.exit_code == 1
                            yield _record(context, result, summary.counts)
                        flush()
        except KeyboardInterrupt:
            context.fail(signals.interruption())
        finally:
            unfinished = runner.run(manager.close())
    for session_id in unfinished:
        context.issue(RUNNING, f"the calls ended before session {session_id} gave its exit code; poll or terminate it")
    if not (summary.counts.calls or context.issue_count or context.partial):
        context.issue("empty-input", "no calls came: the upstream may have died; --partial accepts this")
    context.list_input(source)
    yield context.close(summary, findings=findings)


def _parse(context: Context, line: str, number: int) -> ToolCall | None:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if isinstance(fields, dict) and isinstance(fields.get("name"), str) and set(fields) <= {"id", "name", "arguments"}:
        return ToolCall(str(fields.get("id", number)), fields["name"], fields.get("arguments", {}))
    context.issue(
        "invalid-call", 'not run; a call is {"id":...,"name":"...","arguments":{...}} on one line', "-", number
    )
    return None


def _record(context: Context, result: ToolResult, counts: CallCounts) -> ToolAnswer:
    counts.calls += 1
    if result.error:
        counts.errors += 1
        context.issue("call-failed", f"call {result.call_id[:64]}: {result.error}")
    exit_code = cast(ExitCode, result.exit_code)
    return ToolAnswer(result.call_id, result.name, exit_code, result.content, result.error, result.recall)


def approver(how: str) -> Approve:
    """`ask` asks at the terminal. Anything else is a command that reads the call, and approves by exiting 0."""

    if not how.strip():
        raise UsageError("an empty command would approve everything; write --approve ask, or name one")

    def by_command(call: ToolCall) -> bool:
        line = json.dumps({"id": call.id, "name": call.name, "arguments": call.arguments}) + "\n"
        return subprocess.run(how, shell=True, input=line.encode(), stdout=subprocess.DEVNULL).returncode == 0

    def approve(call: ToolCall) -> bool:
        try:
            with signals.released():
                return _ask(call) if how == ASK else by_command(call)
        except KeyboardInterrupt:
            raise signals.interruption() from None

    return approve


def _ask(call: ToolCall) -> bool:
    question = inert(f"{call.name} {json.dumps(call.arguments, ensure_ascii=False, indent=2)}\nAllow? [y/N] ")
    try:
        with open(_TERMINAL_NAMES[0], "rb", 0) as keyboard, open(_TERMINAL_NAMES[1], "wb", 0) as screen:
            screen.write(question.encode(errors="replace"))
            return keyboard.readline().strip().lower() in (b"y", b"yes")
    except OSError:
        raise BeeError("no-terminal", "there is no terminal to ask at; pass --approve COMMAND") from None
