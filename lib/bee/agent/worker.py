"""Handing a task and a pack to a model, and telling its answer as a candidate."""

import asyncio
import os
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

from bee.agent.proposal import check_patch
from bee.agent.records import Candidate, WorkerCounts, WorkerSummary
from bee.agent.runtime import Runtime, RuntimeArguments, RuntimeResult
from bee.budget.output import render
from bee.context.counters import APPROXIMATE, counter_for
from bee.state.config import Config, Profile
from bee.stream.context import Context
from bee.stream.entries import Entry, Item
from bee.stream.problems import FINDINGS, BeeError, UsageError
from bee.stream.reading import StreamReader
from bee.stream.summary import Rehearsal, Summary, no_rehearsal

_ON_PATCHES = (
    " Propose a change as one patch between `*** Begin Patch` and `*** End Patch`, or as a unified diff."
    " Source is shown with line numbers, which are not part of it."
)
# For the issue that may follow the answer.
_SPARE_UNITS = 200


def work(
    context: Context, task: str, profile_name: str, *, rehearse: Rehearsal = no_rehearsal, **settings: Any
) -> Iterator[Item]:
    """The summaries of the pack on standard input, a Candidate, and a WorkerSummary.

    `settings` are those RuntimeArguments that a profile does not give.
    """
    if not task.strip():
        raise UsageError("the task is empty")
    config = Config(context)
    profile = config.profile(profile_name)
    counter = counter_for(config, profile_name, APPROXIMATE)
    arguments = replace(_arguments(context, profile_name, profile), count_tokens=counter.count, **settings)
    pack = yield from _read_pack(context)
    if context.exit_code > FINDINGS and not context.partial:
        raise BeeError("incomplete-input", "the input is incomplete, so nothing was sent; --partial sends it as it is")
    rehearse(WorkerSummary(method=counter.method), _SPARE_UNITS)
    summary = WorkerSummary(method=counter.method)
    with context.tolerating_faults():
        prompt = f"{task}\n\nInput:\n{pack}" if pack else task
        result = asyncio.run(_ask(arguments, prompt, profile.output_tokens or 0, summary))
        candidate = _candidate(context, arguments.model, result, summary)
        if candidate:
            yield candidate
            yield context.close(summary, findings=bool(candidate.patch and not candidate.patch.applies))
            return
    yield context.close(summary)


def _arguments(context: Context, name: str, profile: Profile) -> RuntimeArguments:
    if not profile.model:
        raise UsageError(f"the profile {name!r} names no model; add one to [profiles.{name}] in bee.toml")
    if profile.window is None:
        context.warn("no-window", f"the profile {name!r} has no window, so the input's size was not checked")
    key = profile.api_key or os.environ.get(profile.api_key_env or "")
    if profile.api_key_env and not key:
        raise BeeError("no-key", f"{profile.api_key_env} is not set; put the profile's key there")
    return RuntimeArguments(
        model=profile.model,
        api_key=key,
        base_url=profile.base_url,
        workspace=context.root,
        instructions=RuntimeArguments.instructions + _ON_PATCHES,
        window=profile.window,
        output_tokens=profile.output_tokens or RuntimeArguments.output_tokens,
    )


def _read_pack(context: Context) -> Generator[Item, None, str]:
    """Passes the summaries on, and returns the text form, which costs a model least."""
    if context.stdin_is_device():
        return ""
    with context.open("-") as source:
        items = list(StreamReader(context, source))
    yield from (item for item in items if isinstance(item, Entry) and isinstance(item.value, Summary))
    return render(items, "text")[0]


async def _ask(arguments: RuntimeArguments, prompt: str, reserve: int, summary: WorkerSummary) -> RuntimeResult:
    async with Runtime(arguments) as runtime:
        size = summary.input_tokens = runtime.input_tokens(prompt)
        if arguments.window is not None and size + reserve > arguments.window:
            summary.stop_reason = "window"
            sizes = f"{size} tokens of input and {reserve} of output pass the window of {arguments.window}"
            raise BeeError(
                "window", f"{sizes}, so nothing was sent; cut the input with bee-truncate, or pass fewer --tools"
            )
        return await runtime.run(prompt)


def _candidate(context: Context, model: str, result: RuntimeResult, summary: WorkerSummary) -> Candidate | None:
    summary.counts = WorkerCounts(result.turns, len(result.tool_results))
    summary.stop_reason, summary.usage = result.stop_reason, result.usage
    if result.error:
        context.issue(result.stop_reason, result.error)
    if result.turns and result.usage is None:
        context.warn("no-usage", "the server did not report its usage for every reply")
    if not result.content.strip():
        return None
    # The start of a patch can apply, though the rest never came.
    patch = None if result.error else check_patch(context.root, result.content)
    input_sha256 = context.inputs[0].raw_sha256 if context.inputs else None
    return Candidate(result.content, model, result.stop_reason, input_sha256, result.usage, patch)
