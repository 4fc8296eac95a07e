"""The context for a request: previewed, or delivered and logged."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from bee.store.frame import framed
from bee.store.index import card_of
from bee.store.interface import Store, attempts, oldest_first
from bee.store.items import checked_name
from bee.store.opening import open_store
from bee.store.records import (
    DEFAULT_CONTEXT_BUDGET,
    Backend,
    BudgetSummary,
    ContextRecord,
    DeliveredItem,
    DeliverSummary,
    DeliveryRecord,
    ItemRecord,
    SelectionCounts,
    tokens_in,
)
from bee.store.scope import as_utf8, scope_of
from bee.store.selection import Decision, SelectedItems, not_applying, select
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.units import clip

_LOGGED_QUERY_UNITS = 2000


# Is given the context record, and the function that logs it once it has reached the agent whole.
Defer = Callable[[ContextRecord, Callable[[], None]], object]


def preview_context(
    context: Context,
    query: str,
    *,
    paths: Sequence[str] = (),
    context_budget: int = DEFAULT_CONTEXT_BUDGET,
    session: str | None = None,
    again: bool = False,
    by_item: bool = False,
    backend: Backend | None = None,
) -> Iterator[Item]:
    """The rules that do not fit, with `by_item` all other items too, and a BudgetSummary. It changes nothing."""
    with open_store(context, backend) as opened:
        scope = scope_of(context, opened.folder, paths)
        selection = select(opened.store, query, scope, context_budget, _delivered(opened.store, session, again))
        others = not_applying(opened.store.cards(), selection, scope) if by_item else []
    yield from _findings(selection)
    if by_item:
        yield from (_record(decision) for decision in selection.applying if decision.selected)
        left_out = [decision for decision in selection.applying if not (decision.selected or _is_finding(decision))]
        yield from (_record(decision, minor=True) for decision in left_out + others)
    yield from _finish(context, BudgetSummary, selection, context_budget)


def deliver_context(
    context: Context,
    query: str,
    *,
    paths: Sequence[str] = (),
    context_budget: int = DEFAULT_CONTEXT_BUDGET,
    session: str | None = None,
    again: bool = False,
    backend: Backend | None = None,
    defer: Defer | None = None,
) -> Iterator[Item]:
    """A context record, the rules that do not fit, and a DeliverSummary.

    Without `defer`, the delivery is logged when the caller asks for what follows the context record.
    """
    with open_store(context, backend) as opened:
        scope = scope_of(context, opened.folder, paths)
        delivered = _delivered(opened.store, session, again)
        for _ in attempts():
            selection = select(opened.store, query, scope, context_budget, delivered)
            if (text := _text_of(opened.store, selection)) is not None:
                break
    record = ContextRecord(text or "")

    def log() -> None:
        with open_store(context, opened.store.backend) as reopened:
            reopened.store.log([_delivery(query, scope.paths, session, selection)])

    yield record
    if not opened.store.is_writable():
        context.warn("not-logged", "the store is read-only here, so this delivery is not logged and may be repeated")
    elif defer:
        defer(record, log)
    else:
        log()
    yield from _findings(selection)
    yield from _finish(context, DeliverSummary, selection, context_budget)


def _delivered(store: Store, session: str | None, again: bool) -> dict[str, str]:
    """The version of each item that the conversation saw last."""
    if session is not None:
        checked_name(session, "a session's id")
    if session is None or again:
        return {}
    return {item.id: item.fingerprint for past in oldest_first(store.deliveries(session)) for item in past.items}


def _text_of(store: Store, selection: SelectedItems) -> str | None:
    """None if an item has changed since it was selected, for then the figures would not be this text's."""
    cards = selection.selected()
    items = store.get([card.id for card in cards])
    if any(card.id not in items or card_of(items[card.id], card.length) != card for card in cards):
        return None
    return framed((card.kind, card.id, card.globs, items[card.id].text) for card in cards)


def _delivery(query: str, paths: list[str], session: str | None, selection: SelectedItems) -> DeliveryRecord:
    from datetime import UTC, datetime

    return DeliveryRecord(
        id=f"d-{os.urandom(8).hex()}",
        time=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
        query=clip(as_utf8(query), _LOGGED_QUERY_UNITS),
        utf16_units=selection.utf16_units,
        tokens=tokens_in(selection.utf16_units),
        items=[DeliveredItem(card.id, card.fingerprint) for card in selection.selected()],
        session=session,
        paths=paths,
    )


def _is_finding(decision: Decision) -> bool:
    return decision.card.kind == "rule" and decision.reason == "over-budget"


def _findings(selection: SelectedItems) -> Iterator[ItemRecord]:
    return map(_record, filter(_is_finding, selection.applying))


def _record(decision: Decision, minor: bool = False) -> ItemRecord:
    card = decision.card
    score = float(f"{decision.score:.3g}") if decision.score else None
    return ItemRecord(
        card.id, card.kind, card.utf16_units, tokens_in(card.utf16_units), decision.selected, decision.reason,
        decision.glob, score, minor=minor,
    )  # fmt: skip


def _finish(
    context: Context, summary: type[BudgetSummary], selection: SelectedItems, context_budget: int
) -> Iterator[Item]:
    tally = Counter((it.card.kind, "selected" if it.selected else it.reason) for it in selection.applying)
    counts = SelectionCounts(
        rules=tally["rule", "selected"],
        memories=tally["memory", "selected"],
        rules_over_budget=tally["rule", "over-budget"],
        memories_over_budget=tally["memory", "over-budget"],
        already_delivered=tally["rule", "already-delivered"] + tally["memory", "already-delivered"],
    )
    figures = summary(
        counts=counts,
        utf16_units=selection.utf16_units,
        tokens=tokens_in(selection.utf16_units),
        item_units=selection.item_units,
        heading_units=selection.heading_units,
        framing_units=selection.framing_units,
        context_budget=context_budget,
    )
    return context.finish(figures, findings=counts.rules_over_budget > 0)
