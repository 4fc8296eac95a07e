"""Runs a model's tool calls: checked, approved, in order, and each within a budget."""

import asyncio
import copy
import inspect
import os
import re
import threading
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import groupby
from typing import Any, Self, TypeVar

from bee.budget.output import DEFAULT_BUDGET, LEAST_BUDGET, Bounds, Output, form_named
from bee.stream import signals
from bee.stream.context import Context
from bee.stream.forms import FORMS, Form
from bee.stream.problems import BeeError, UsageError
from bee.tools.answering import answer, failure
from bee.tools.builtin import BUILTIN_TOOLS
from bee.tools.calls import Arguments, Tool, ToolCall, ToolResult, ToolRun
from bee.tools.checking import checked_arguments, require_valid_schema
from bee.tools.commands import CommandCall
from bee.workspace.running.commands import Caller

__all__ = ["Approve", "Tool", "ToolCall", "ToolManager", "ToolResult", "ToolRun"]

T = TypeVar("T")
Approve = Callable[[ToolCall], bool | Awaitable[bool]]
Folder = str | os.PathLike[str]

_STOP_WAIT_SECONDS = 5


class ToolManager:
    """Holds tools, and the sessions that they start.

    `tool_names` limits what may be called. `approve` sees each call of a tool that is not read-only,
    and only True lets it run. `confine` keeps paths inside the workspace. Each result's content is
    within `budget` UTF-16 units, in this `form`. `scope` stands in for BEE_SCOPE.
    """

    def __init__(
        self,
        *,
        workspace: Folder = ".",
        tool_names: Iterable[str] | None = None,
        approve: Approve | None = None,
        confine: bool = False,
        budget: int = DEFAULT_BUDGET,
        form: str = "text",
        scope: str | None = None,
        encoding: str | None = None,
    ) -> None:
        if form not in FORMS:
            raise ValueError(f"the form must be one of {', '.join(FORMS)}")
        self._workspace, self._tool_names = os.path.abspath(workspace), _as_set(tool_names)
        self._approve, self._confine, self._budget = approve, confine, _checked_budget(budget)
        self._form, self._scope, self._encoding = form, scope, encoding
        self._tools: dict[str, Tool] = {}
        self._sessions: list[tuple[str, str | None, str]] = []
        # The calls under way, each with its signal to stop.
        self._active: dict[threading.Event, asyncio.Event] = {}
        self._is_closed = False

    def register(self, tool: Tool) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", tool.name) or tool.name in self._tools:
            raise ValueError(f"{tool.name!r} is taken, or is no name for a tool")
        if not isinstance(tool.handler, CommandCall):
            require_valid_schema(tool)
        self._tools[tool.name] = tool

    def register_builtin_tools(self) -> None:
        """Those of the ten whose names are still free."""
        for tool in BUILTIN_TOOLS:
            if tool.name not in self._tools:
                self.register(tool)

    def definitions(self, tool_names: Iterable[str] | None = None) -> list[Tool]:
        """The tools that may be called. Raises UsageError if one that was named is not registered."""
        narrower = _as_set(tool_names)
        if unknown := sorted({*(self._tool_names or ()), *(narrower or ())} - set(self._tools)):
            raise UsageError(f"no tool {unknown[0]!r}; there are {', '.join(self._tools)}", "unknown-tool")
        return list(self._callable(narrower).values())

    def _callable(self, narrower: frozenset[str] | None) -> dict[str, Tool]:
        limits = [names for names in (self._tool_names, narrower) if names is not None]
        return {name: tool for name, tool in self._tools.items() if all(name in names for names in limits)}

    async def execute(
        self,
        call: ToolCall,
        *,
        workspace: Folder | None = None,
        tool_names: Iterable[str] | None = None,
        budget: int | None = None,
    ) -> ToolResult:
        return (await self.execute_many([call], workspace=workspace, tool_names=tool_names, budget=budget))[0]

    async def execute_many(
        self,
        calls: Iterable[ToolCall],
        *,
        workspace: Folder | None = None,
        tool_names: Iterable[str] | None = None,
        budget: int | None = None,
    ) -> list[ToolResult]:
        """A result for each call, in order. Reads in a row run together, and any other call alone."""
        tools = self._callable(_as_set(tool_names))
        root = os.fspath(workspace or self._workspace)
        budget = self._budget if budget is None else _checked_budget(budget)
        results: list[ToolResult] = []
        for are_reads, group in groupby(calls, lambda call: call.name in tools and tools[call.name].read_only):
            if are_reads:
                results += await asyncio.gather(*(self._execute(call, tools, root, budget) for call in group))
            else:
                results += [await self._execute(call, tools, root, budget) for call in group]
        return results

    async def _execute(self, call: ToolCall, tools: dict[str, Tool], root: str, budget: int) -> ToolResult:
        stop = threading.Event()
        run = self._new_run(root, budget, stop)
        self._active[stop] = asyncio.Event()
        try:
            self._require_open()
            if call.name not in tools:
                what = "may not be called here" if call.name in self._tools else "is not a tool"
                raise UsageError(f"{call.name[:64]!r} {what}; there are {', '.join(tools) or 'none'}", "unknown-tool")
            if not os.path.isdir(run.context.root):
                raise BeeError("not-found", "the workspace is not a folder", root)
            tool = tools[call.name]
            arguments = checked_arguments(tool, call.arguments)
            if tool.check:
                tool.check(arguments, run)
            if not tool.read_only:
                await self._require_approval(call, arguments)
                self._require_open()
            value = await _in_thread(lambda: tool.handler(arguments, run), stop)
            value = await value if inspect.isawaitable(value) else value
            return await _in_thread(lambda: answer(call, run, value), stop)
        except Exception as error:
            return failure(call, run, error)
        finally:
            self._active.pop(stop).set()

    def _new_run(self, root: str, budget: int, stop: threading.Event) -> ToolRun:
        context = Context(root, encoding=self._encoding)
        scope = os.environ.get("BEE_SCOPE", "") if self._scope is None else self._scope
        caller = Caller(scope, os.getpid(), lambda it: self._sessions.append((context.root, scope, it)), stop.is_set)
        output = Output(self._new_form(), Bounds(budget))
        output.readers_root = context.root
        return ToolRun(context, output, self._confine, caller)

    def _new_form(self) -> Form:
        return form_named(self._form)

    def _require_open(self) -> None:
        if self._is_closed:
            raise UsageError("the tool manager is closed", "closed")
        if signals.caught():
            raise signals.interruption("this call did not run")

    async def _require_approval(self, call: ToolCall, arguments: Arguments) -> None:
        if self._approve is None:
            return
        try:
            verdict = self._approve(ToolCall(call.id, call.name, copy.deepcopy(arguments)))
            verdict = await verdict if inspect.isawaitable(verdict) else verdict
        except Exception as error:
            raise BeeError(
                "not-approved", f"approval failed, so nothing ran: {str(error) or type(error).__name__}"
            ) from None
        if verdict is not True:
            raise BeeError("not-approved", "approval was refused, so nothing ran")

    async def close(self) -> list[str]:
        """End the commands under way and the sessions that this manager started. Gives the ids of those
        whose end nobody had seen.
        """
        self._is_closed = True
        for stop, done in list(self._active.items()):
            stop.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), _STOP_WAIT_SECONDS)
        sessions, self._sessions = self._sessions, []
        ended = await asyncio.gather(*(asyncio.to_thread(_end_session, *session) for session in sessions))
        return [session[2] for session, was_there in zip(sessions, ended, strict=True) if was_there]

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: Any) -> None:
        await self.close()


async def _in_thread(work: Callable[[], T], stop: threading.Event) -> T:
    """If the call is cancelled, a command is ended and a write is let finish before that takes effect."""
    task = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        stop.set()
        await asyncio.wait([task], timeout=_STOP_WAIT_SECONDS)
        raise


def _end_session(root: str, scope: str | None, session_id: str) -> bool:
    from bee.workspace.running.sessions import Sessions

    try:
        with Sessions(root, scope).open(session_id) as session:
            session.discard()
    except BeeError:
        return False
    return True


def _as_set(names: Iterable[str] | None) -> frozenset[str] | None:
    return None if names is None else frozenset([names] if isinstance(names, str) else names)


def _checked_budget(budget: int) -> int:
    if budget < LEAST_BUDGET:
        raise ValueError(f"the budget must be at least {LEAST_BUDGET}")
    return budget
