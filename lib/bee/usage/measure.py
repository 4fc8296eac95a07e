"""One answer over any number of agent logs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Literal, get_args

import msgspec

from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError, UsageError
from bee.stream.records import Record
from bee.stream.units import counted
from bee.usage.attribution import attributions, context_shares
from bee.usage.claude import ClaudeLog
from bee.usage.contents import ToolOutput
from bee.usage.ledger import Spend, tokens_of
from bee.usage.log import AgentLog, Interest
from bee.usage.period import OUTSIDE, UNDATED, Period, in_utc, moment_of
from bee.usage.records import (
    Breakdown,
    Consumed,
    ContextFill,
    Grouping,
    Harness,
    RolloutCounts,
    RolloutSummary,
    Source,
    Thread,
    UsageStream,
)
from bee.usage.replay import Condense, replayed, replays
from bee.usage.selection import LogSearch, start_of

if TYPE_CHECKING:
    from bee.usage.pricing import PriceList

_Spent = dict[AgentLog, list[Spend]]


def measure_usage(
    context: Context,
    paths: Sequence[str],
    *,
    harness: str | None = None,
    session: str | None = None,
    latest: bool = False,
    by: Grouping | Literal["tool", "source"] | None = None,
    profile: str | None = None,
    prices: bool = False,
    since: datetime | None = None,
    until: datetime | None = None,
    replay: Condense | None = None,
) -> Iterator[Item]:
    """A Thread for each log, largest first, the breakdown that was asked for, and a RolloutSummary."""
    if latest and session is not None:
        raise UsageError("--latest and --session each select a thread; give one of them")
    period, price_list = _period(since, until), _price_list(context, profile, prices)
    issues = context.issue_count
    outcome_of = partial(replayed, replay, context.root) if replay else None
    interest = Interest(period, bool(replay) or by in ("tool", "source"), outcome_of)
    logs = LogSearch(context, _harness(harness), interest).find(paths, session, latest)
    some_unread = context.issue_count > issues
    _count_once(logs)
    _reconcile(context, logs, period)
    spent = _within(context, logs, period) if period else {log: log.ledger.spends() for log in logs}
    _tell(context, spent)
    if price_list:
        price_list.check(spend.model for spends in spent.values() for spend in spends)
    threads = [_thread(log, spends, price_list) for log, spends in spent.items()]
    threads.sort(key=lambda thread: -thread.consumed.total if thread.consumed else 1)
    summary = _summary(spent, threads, price_list, some_unread, is_empty_period=bool(logs and not spent))
    if period:
        summary.since, summary.until = _as_text(period.since), _as_text(period.until)
    parts: list[Record] = []
    if replay:
        changed, summary.replay = replays(_tool_outputs(logs))
        parts += changed
    if by == "tool":
        parts += attributions(_tool_outputs(logs))
    elif by == "source":
        parts += context_shares(_passages(logs))
        _warn_of_missing_prompts(context, spent)
    elif by:
        parts += _breakdown(spent, by, price_list)
    # Under a budget, a long list of threads must not crowd out what was asked for.
    yield from [*parts, *threads] if len(threads) > 1 else [*threads, *parts]
    yield from context.finish(summary)


def _harness(name: str | None) -> str | None:
    known = None if name is None else name.lower().removesuffix("-code").removesuffix("-cli")
    if known is not None and known not in get_args(Harness):
        choices = ", ".join(get_args(Harness))
        raise BeeError("unsupported-harness", f"cannot read logs of {name!r}; --harness is one of {choices}")
    return known


def _period(since: datetime | None, until: datetime | None) -> Period | None:
    try:
        period = Period(since and in_utc(since), until and in_utc(until))
    except OverflowError:
        raise UsageError("--since or --until is outside the calendar") from None
    if period.since and period.until and period.since > period.until:
        raise UsageError("--since is later than --until; swap them")
    return period if since or until else None


def _as_text(moment: datetime | None) -> str | msgspec.UnsetType:
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z") if moment else msgspec.UNSET


def _price_list(context: Context, profile: str | None, by_model: bool) -> "PriceList | None":
    if profile is None and not by_model:
        return None
    from bee.usage.pricing import PriceList

    return PriceList(context, profile, by_model)


def _scope(log: AgentLog) -> object:
    """Within what a mark names one request."""
    return log.harness if log.has_shared_marks else log.id or log


def _by_precedence(logs: list[AgentLog]) -> list[AgentLog]:
    return sorted(logs, key=lambda log: (log.is_subagent, start_of(log), log.path))


def _count_once(logs: list[AgentLog]) -> None:
    """A request that several logs hold stays with the one that made it."""
    scopes = Counter(map(_scope, logs))
    sharing = [log for log in _by_precedence(logs) if scopes[_scope(log)] > 1]
    best: dict[object, dict[int, tuple[AgentLog, int]]] = {}
    for log in sharing:
        kept = best.setdefault(_scope(log), {})
        for row, key in enumerate(log.ledger.marks):
            holder, held = kept.setdefault(key, (log, row))
            if holder is not log and log.ledger.standing(row) > holder.ledger.standing(held):
                kept[key] = log, row
    for log in sharing:
        kept = best[_scope(log)]
        log.ledger.keep([kept[key][0] is log for key in log.ledger.marks])


def _reconcile(context: Context, logs: list[AgentLog], period: Period | None) -> None:
    for log, missing in ClaudeLog.reconcile([log for log in logs if isinstance(log, ClaudeLog)]):
        if _may_reach_into(log, period):
            message = f"the client counted {missing:,} more tokens than these logs hold; give the project's folder"
            context.warn("more-usage", f"{message}, which has those of sub-agents and compactions", log.path)


def _may_reach_into(log: AgentLog, period: Period | None) -> bool:
    return period is None or period.overlaps(moment_of(log.started_at), moment_of(log.ended_at))


def _within(context: Context, logs: list[AgentLog], period: Period) -> _Spent:
    """The threads that spent something in the period, or may have."""
    spent = {}
    for log in logs:
        is_near = _may_reach_into(log, period)
        if is_near and any(spend.day == UNDATED for spend in log.ledger.spends()):
            context.warn("no-times", "requests without a time are left out of the period", log.path)
            log.lower_bound = True
        spends = [spend for spend in log.ledger.spends() if spend.day not in (OUTSIDE, UNDATED)]
        log.responses = [spend for spend in log.responses if spend.day not in (OUTSIDE, UNDATED)]
        if spends or log.faults or (is_near and _is_lower_bound(log)):
            spent[log] = spends
    return spent


def _tool_outputs(logs: list[AgentLog]) -> list[ToolOutput]:
    first: dict[object, ToolOutput] = {}
    for log in _by_precedence(logs):
        for output in log.contents.outputs if log.contents else ():
            first.setdefault((_scope(log), output.mark), output)
    return list(first.values())


def _passages(logs: list[AgentLog]) -> Iterable[tuple[Source, int]]:
    held = ((log, log.contents.passages) for log in logs if log.contents)
    return {(_scope(log), mark): passage for log, passages in held for mark, passage in passages.items()}.values()


def _warn_of_missing_prompts(context: Context, logs: Iterable[AgentLog]) -> None:
    if lacking := [log for log in logs if log.contents and not log.contents.has_system_prompt]:
        message = f"the system prompt of {counted(len(lacking), 'thread')} is not logged, so instructions took more"
        context.warn("no-system-prompt", message)


def _tell(context: Context, logs: _Spent) -> None:
    for log in logs:
        for fault in log.faults.values():
            context.fail(fault)
        if log.holds_other_threads:
            message = "it also has lines of another thread; if logs were joined, give each as a file of its own"
            context.warn("other-thread", message, log.path)
    if silent := [log for log in logs if not (log.has_usage or log.faults)]:
        message = f"no usage in {counted(len(silent), 'log')}: it is unknown, not zero"
        context.warn("no-usage", message, silent[0].path if len(silent) == 1 else None)


def _is_lower_bound(log: AgentLog) -> bool:
    return log.lower_bound or bool(log.faults) or not log.has_usage


def _consumed(spends: Sequence[Spend], lower_bound: bool, fallback: UsageStream = "history") -> Consumed:
    from_history = sum(it.origin == "snapshot" for it in spends)
    stream: UsageStream = "response" if not from_history else "history" if from_history == len(spends) else "mixed"
    figures = msgspec.structs.asdict(tokens_of(spends))
    return Consumed(**figures, stream=stream if spends else fallback, lower_bound=lower_bound)


def _fill(log: AgentLog, prices: "PriceList | None") -> ContextFill | None:
    if log.context_tokens is None:
        return None
    profile = prices.profile_of(log.model) if prices else None
    window = log.window or (profile.window if profile else None)
    percent = round(100 * log.context_tokens / window, 1) if window else None
    return ContextFill(log.context_tokens, window, percent, log.context_estimated)


def _thread(log: AgentLog, spends: list[Spend], prices: "PriceList | None") -> Thread:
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
        context=_fill(log, prices),
        usage=tokens_of(log.responses) if log.responses else None,
        request_count=sum(it.requests for it in log.responses) or None,
        last_request_usage=tokens_of([log.last_response]) if log.last_response else None,
        history=log.history,
        response=log.response,
        cost=None,
        estimated_cost=prices.cost(spends) if prices and log.has_usage else None,
        parent_id=log.parent_id,
        agent_id=log.agent_id,
        compactions=log.compactions,
        rate_limits=log.rate_limits,
    )


def _breakdown(logs: _Spent, by: Grouping, prices: "PriceList | None") -> list[Breakdown]:
    """Days in their order; turns and models largest first."""
    groups: dict[tuple[AgentLog | None, str | None], list[Spend]] = {}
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
            prices.cost(spends) if prices else None,
        )
        for (log, key), spends in groups.items()
    ]
    if by == "day":
        return sorted(records, key=lambda it: it.key or "")
    return sorted(records, key=lambda it: -it.consumed.total)


def _summary(
    logs: _Spent, threads: list[Thread], prices: "PriceList | None", some_unread: bool, is_empty_period: bool
) -> RolloutSummary:
    known = [thread.consumed for thread in threads if thread.consumed]
    unknown_records, damaged_lines = sum(log.unknown_records for log in logs), sum(log.damaged_lines for log in logs)
    summary = RolloutSummary(counts=RolloutCounts(len(logs), len(logs) - len(known), unknown_records, damaged_lines))
    spends = [spend for own in logs.values() for spend in own]
    if known or is_empty_period:
        is_lower_bound = some_unread or any(map(_is_lower_bound, logs))
        summary.consumed = _consumed(spends, is_lower_bound, known[0].stream if known else "response")
    if prices and prices.has_prices:
        summary.estimated_cost, summary.currency = prices.cost(spends) if summary.consumed else None, prices.currency
    return summary
