"""Setting a store up, and reading and changing its items one by one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from bee.store.index import Card
from bee.store.interface import Store, Swap, attempts, oldest_first
from bee.store.items import StoredItem, checked, checked_name, id_from_content
from bee.store.opening import create_store, open_store, project_to_create
from bee.store.records import Backend, Change, Kind, StoreAction, StoreCounts, StoreSummary
from bee.store.scope import scope_of
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError, UsageError
from bee.stream.summary import Rehearsal, no_rehearsal

# Is shown the longest summary that a change can end in, before the change is made. It may raise.
MANY = 9_999_999


def summary_of(action: StoreAction, store: Store, counts: StoreCounts) -> StoreSummary:
    return StoreSummary(counts=counts, action=action, backend=store.backend, project=store.project or UNSET)


def count_kinds(items: Sequence[StoredItem] | Sequence[Card]) -> StoreCounts:
    rules = sum(item.kind == "rule" for item in items)
    return StoreCounts(rules=rules, memories=len(items) - rules)


def _not_found(item_id: str) -> BeeError:
    return BeeError("not-found", f"no item {item_id!r}; bee-store list gives the ids")


def _checked_ids(ids: Iterable[str]) -> list[str]:
    return [checked_name(item_id, "an id") for item_id in dict.fromkeys(ids)]


def init_store(
    context: Context, *, project: str | None = None, backend: Backend | None = None, rehearse: Rehearsal = no_rehearsal
) -> Iterator[Item]:
    """Create the store, or leave the one that exists as it is."""
    project = project_to_create(context, backend, project)
    longest = StoreSummary(counts=StoreCounts(MANY, MANY), action="init", backend="mongodb", project=project or UNSET)
    rehearse(context.close(longest))
    with create_store(context, project) as store:
        summary = summary_of("init", store, count_kinds(store.cards()))
    yield from context.finish(summary)


def add_item(
    context: Context,
    kind: Kind,
    text: str,
    *,
    item_id: str | None = None,
    globs: Sequence[str] = (),
    tags: Sequence[str] = (),
    priority: int = 0,
    enabled: bool = True,
    backend: Backend | None = None,
    rehearse: Rehearsal = no_rehearsal,
) -> Iterator[Item]:
    """Adding the very same item again changes nothing, so a call can be retried."""
    named = "unnamed" if item_id is None else item_id
    draft = checked(StoredItem(named, kind, text, tuple(globs), tuple(tags), priority, enabled))
    with open_store(context, backend) as opened:
        rehearse(context.close(summary_of("add", opened.store, StoreCounts(added=1, unchanged=1))))
        item, change = _add(opened.store, draft, keep_id=item_id is not None)
    yield item.record(change)
    counts = StoreCounts(added=int(change == "added"), unchanged=int(change == "unchanged"))
    yield from context.finish(summary_of("add", opened.store, counts))


def _add(store: Store, draft: StoredItem, keep_id: bool) -> tuple[StoredItem, Change]:
    attempt = attempts()
    while True:
        step = next(attempt)
        item = draft if keep_id else replace(draft, id=id_from_content(draft, step))
        if store.swap([Swap(item.id, None, item)]):
            return item, "added"
        if store.get([item.id]).get(item.id) == item:
            return item, "unchanged"
        if keep_id:
            raise UsageError(f"there is another item {item.id!r}; choose a new --id, or use update", "id-taken")


def update_item(
    context: Context,
    item_id: str,
    *,
    kind: Kind | None = None,
    text: str | None = None,
    globs: Sequence[str] | None = None,
    tags: Sequence[str] | None = None,
    priority: int | None = None,
    enabled: bool | None = None,
    backend: Backend | None = None,
    rehearse: Rehearsal = no_rehearsal,
) -> Iterator[Item]:
    """Change the fields that are given. Two updates of different fields at once both hold."""
    given = {"kind": kind, "text": text, "globs": globs, "tags": tags, "priority": priority, "enabled": enabled}
    fields: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if not fields:
        raise UsageError("nothing to change; give --text, --kind, --glob, --tag, --priority, --enable or --disable")
    with open_store(context, backend) as opened:
        rehearse(context.close(summary_of("update", opened.store, StoreCounts(updated=1, unchanged=1))))
        for _ in attempts():
            old = opened.store.get(_checked_ids([item_id])).get(item_id)
            if old is None:
                raise _not_found(item_id)
            new = checked(replace(old, **fields))
            if new == old or opened.store.swap([Swap(item_id, old, new)]):
                break
    yield new.record("unchanged" if new == old else "updated")
    counts = StoreCounts(updated=int(new != old), unchanged=int(new == old))
    yield from context.finish(summary_of("update", opened.store, counts))


def remove_items(
    context: Context, ids: Sequence[str], *, backend: Backend | None = None, rehearse: Rehearsal = no_rehearsal
) -> Iterator[Item]:
    """Each removed item is given whole, so that a slip can be undone."""
    with open_store(context, backend) as opened:
        store = opened.store
        removed = {item.id: item for item in _in_order(context, ids, store.get(_checked_ids(ids)))}
        summary = summary_of("remove", store, StoreCounts(removed=len(removed)))
        rehearse(context.close(summary))
        remaining = dict(removed)
        for _ in attempts():
            if store.swap([Swap(item.id, item, None) for item in remaining.values()]):
                break
            remaining = store.get(list(remaining))
            removed |= remaining
    yield from (item.record("removed") for item in removed.values())
    yield from context.finish(summary)


def _in_order(context: Context, ids: Sequence[str], found: dict[str, StoredItem]) -> list[StoredItem]:
    for item_id in ids:
        if item_id not in found:
            context.fail(_not_found(item_id))
    return [found[item_id] for item_id in dict.fromkeys(ids) if item_id in found]


def show_items(context: Context, ids: Sequence[str], *, backend: Backend | None = None) -> Iterator[Item]:
    with open_store(context, backend) as opened:
        items = _in_order(context, ids, opened.store.get(_checked_ids(ids)))
    yield from (item.record() for item in items)
    yield from context.finish(summary_of("show", opened.store, count_kinds(items)))


def list_items(
    context: Context,
    *,
    kind: Kind | None = None,
    tags: Sequence[str] = (),
    paths: Sequence[str] = (),
    backend: Backend | None = None,
) -> Iterator[Item]:
    """The items of this kind that have all the `tags`, and no globs or one that matches one of the `paths`."""
    with open_store(context, backend) as opened:
        items = [item for item in opened.store.items() if kind in (None, item.kind) and set(tags) <= set(item.tags)]
    if paths:
        scope = scope_of(context, opened.folder, paths)
        items = [item for item in items if not item.globs or scope.first_match(item.globs)]
    yield from (item.record() for item in sorted(items, key=StoredItem.order))
    yield from context.finish(summary_of("list", opened.store, count_kinds(items)))


def list_deliveries(context: Context, *, session: str | None = None, backend: Backend | None = None) -> Iterator[Item]:
    """Newest first."""
    if session is not None:
        checked_name(session, "a session's id")
    with open_store(context, backend) as opened:
        deliveries = oldest_first(opened.store.deliveries(session))
    yield from reversed(deliveries)
    yield from context.finish(summary_of("deliveries", opened.store, StoreCounts(deliveries=len(deliveries))))
