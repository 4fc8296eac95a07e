"""One answer over any number of agent logs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

import msgspec

from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError, UsageError
from bee.stream.records import Record
from bee.stream.units import counted
from bee.usage.formats import HARNESSES
from bee.usage.ledger import Spend, tokens_of
from bee.usage.log import Log
from bee.usage.records import (
    Breakdown,
    Consumed,
    ContextFill,
    Grouping,
    RolloutCounts,
    RolloutSummary,
    Thread,
    UsageStream,
)
from bee.usage.selection import LogSearch, start_of
from bee.usage.tools import ToolOutput, attributions

if TYPE_CHECKING:
    from bee.state.config import Prices, Profile

_Spent = dict[Log, list[Spend]]


def measure_usage(
    context: Context,
    paths: Sequence[str],
    *,
    harness: str | None = None,
    session: str | None = None,
    latest: bool = False,
    by: Grouping | Literal["tool"] | None = None,
    profile: str | None = None,
) -> Iterator[Item]:
    """A Thread for each log, largest first, the breakdown that was asked for, and a RolloutSummary."""
    if latest and session is not None:
        raise UsageError("--latest and --session each select a thread; give one of them")
    settings = _profile(context, profile)
    prices = settings.prices if settings else None
    issues = context.issue_count
    logs = LogSearch(context, _harness(harness), by == "tool").find(paths, session, latest)
    some_unread = context.issue_count > issues
    _count_once(logs)
    spent = {log: log.ledger.spends() for log in logs}
    _tell(context, spent, settings)
    threads = [_thread(log, spends, settings) for log, spends in spent.items()]
    threads.sort(key=lambda thread: -thread.consumed.total if thread.consumed else 1)
    parts: list[Record] = []
    if by:
        parts += attributions(_tool_outputs(logs)) if by == "tool" else _breakdown(spent, by, prices)
    # Under a budget, a long list of threads must not crowd out what was asked for.
    yield from [*parts, *threads] if len(threads) > 1 else [*threads, *parts]
    yield from context.finish(_summary(spent, threads, prices, some_unread))


def _harness(name: str | None) -> str | None:
    known = None if name is None else name.lower().removesuffix("-code")
    if known is not None and known not in HARNESSES:
        raise BeeError("unsupported-harness", f"cannot read logs of {name!r}; --harness is {' or '.join(HARNESSES)}")
    return known


def _profile(context: Context, name: str | None) -> "Profile | None":
    if name is None:
        return None
    from bee.state.config import Config

    profile = Config(context).profile(name)
    if profile.prices is None:
        context.warn("no-prices", f"no cost is estimated; add [profiles.{name}.prices] to bee.toml")
    return profile


def _scope(log: Log) -> object:
    """Within what an id names one request: Claude's are copied between sessions, Codex's only within a thread."""
    return log.harness if log.harness == "claude" else log.id or log


def _by_precedence(logs: list[Log]) -> list[Log]:
    return sorted(logs, key=lambda log: (log.is_subagent, start_of(log), log.path))


def _count_once(logs: list[Log]) -> None:
    """A request that several logs hold stays with the one that made it."""
    scopes = Counter(map(_scope, logs))
    sharing = [log for log in _by_precedence(logs) if scopes[_scope(log)] > 1]
    best: dict[object, dict[int, tuple[Log, int]]] = {}
    for log in sharing:
        kept = best.setdefault(_scope(log), {})
        for row, key in enumerate(log.ledger.marks):
            holder, held = kept.setdefault(key, (log, row))
            if holder is not log and log.ledger.standing(row) > holder.ledger.standing(held):
                kept[key] = log, row
    for log in sharing:
        kept = best[_scope(log)]
        log.ledger.keep([kept[key][0] is log for key in log.ledger.marks])


def _tool_outputs(logs: list[Log]) -> list[ToolOutput]:
    first: dict[object, ToolOutput] = {}
    for log in _by_precedence(logs):
        for output in log.tools.outputs if log.tools else ():
            # Some providers number their calls afresh in each turn, so in Codex the line tells them apart.
            place = output.line if log.harness == "codex" else None
            first.setdefault((_scope(log), output.call_id, place), output)
    return list(first.values())


def _tell(context: Context, logs: _Spent, profile: "Profile | None") -> None:
    for log in logs:
        for fault in log.faults.values():
            context.fail(fault)
        if log.holds_other_threads:
            message = "it also has lines of another thread; if logs were joined, give each as a file of its own"
            context.warn("other-thread", message, log.path)
    if silent := [log for log in logs if not (log.has_usage or log.faults)]:
        message = f"no usage in {counted(len(silent), 'log')}: it is unknown, not zero"
        context.warn("no-usage", message, silent[0].path if len(silent) == 1 else None)
    if profile and profile.prices:
        models = {spend.model or "unknown" for spends in logs.values() for spend in spends}
        if models - {profile.model} if profile.model else len(models) > 1:
            context.warn("other-model", f"the profile's prices were applied to {', '.join(sorted(models))}")


def _is_lower_bound(log: Log) -> bool:
    return log.lower_bound or bool(log.faults) or not log.has_usage


def _consumed(spends: Sequence[Spend], lower_bound: bool, fallback: UsageStream = "history") -> Consumed:
    from_history = sum(it.origin == "snapshot" for it in spends)
    stream: UsageStream = "response" if not from_history else "history" if from_history == len(spends) else "mixed"
    figures = msgspec.structs.asdict(tokens_of(spends))
    return Consumed(**figures, stream=stream if spends else fallback, lower_bound=lower_bound)


def _cost(spends: Sequence[Spend], prices: "Prices") -> float:
    tokens = tokens_of(spends)
    written = min(sum(it.written for it in spends), tokens.uncached_input)
    priced = (
        (tokens.uncached_input - written, prices.input),
        (tokens.cached_input, prices.input if prices.cached_input is None else prices.cached_input),
        (written, prices.input if prices.cache_write is None else prices.cache_write),
        (tokens.output or 0, prices.output),
    )
    return round(sum(count * price for count, price in priced) / 1e6, 6)


def _fill(log: Log, profile: "Profile | None") -> ContextFill | None:
    if log.context_tokens is None:
        return None
    window = log.window or (profile.window if profile else None)
    percent = round(100 * log.context_tokens / window, 1) if window else None
    return ContextFill(log.context_tokens, window, percent, log.context_estimated)


def _thread(log: Log, spends: list[Spend], profile: "Profile | None") -> Thread:
    consumed = _consumed(spends, _is_lower_bound(log), "response" if log.responses else "history")
    return Thread(
        id=log.id,
        path=log.path,
        harness=log.harness,
        cwd=log.cwd,
        started_at=log.started_at,
        model=log.model,
        complete=not log.faults,
        consumed=consumed if log.has_usage else None,
        context=_fill(log, profile),
        usage=tokens_of(log.responses) if log.responses else None,
        request_count=sum(it.requests for it in log.responses) or None,
        last_request_usage=tokens_of([log.last_response]) if log.last_response else None,
        history=log.history,
        response=log.response,
        cost=None,
        estimated_cost=_cost(spends, profile.prices) if profile and profile.prices and log.has_usage else None,
        parent_id=log.parent_id,
        agent_id=log.agent_id,
        compactions=log.compactions,
        rate_limits=log.rate_limits,
    )


def _breakdown(logs: _Spent, by: Grouping, prices: "Prices | None") -> list[Breakdown]:
    """Days in their order; turns and models largest first."""
    groups: dict[tuple[Log | None, str | None], list[Spend]] = {}
    doubtful = set()
    for log, spends in logs.items():
        lower_bound = _is_lower_bound(log)
        for spend in spends:
            group = log if by == "turn" else None, getattr(spend, by)
            groups.setdefault(group, []).append(spend)
            if lower_bound:
                doubtful.add(group)
    records = [
        Breakdown(
            by,
            key,
            _consumed(spends, (log, key) in doubtful),
            sum(it.requests for it in spends),
            log.id if log else None,
            _cost(spends, prices) if prices else None,
        )
        for (log, key), spends in groups.items()
    ]
    if by == "day":
        return sorted(records, key=lambda it: it.key or "")
    return sorted(records, key=lambda it: -it.consumed.total)


def _summary(logs: _Spent, threads: list[Thread], prices: "Prices | None", some_unread: bool) -> RolloutSummary:
    known = [thread.consumed for thread in threads if thread.consumed]
    unknown_records, damaged_lines = sum(log.unknown_records for log in logs), sum(log.damaged_lines for log in logs)
    summary = RolloutSummary(counts=RolloutCounts(len(logs), len(logs) - len(known), unknown_records, damaged_lines))
    spends = [spend for own in logs.values() for spend in own]
    if known:
        summary.consumed = _consumed(spends, some_unread or any(map(_is_lower_bound, logs)), known[0].stream)
    if prices:
        summary.estimated_cost, summary.currency = _cost(spends, prices) if known else None, prices.currency
    return summary
