"""Writing a store out whole, and reading that back. An export is an ordinary stream, closed by its summary."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from bee.state.folders import refuse_newer
from bee.store.interface import oldest_first
from bee.store.items import StoredItem, checked, checked_name
from bee.store.manage import count_kinds
from bee.store.opening import open_store
from bee.store.records import Backend, DeliveryRecord, StoreSummary
from bee.stream.context import Context
from bee.stream.entries import Item, decode
from bee.stream.inputs import Input
from bee.stream.problems import BeeError, UsageError

FORMAT_VERSION = 1
_MOST_UNITS = 2**53
_AGAIN = "nothing was imported from it; export again"


class Export(Struct):
    items: list[StoredItem] = []
    deliveries: list[DeliveryRecord] = []


def export_store(context: Context, *, backend: Backend | None = None) -> Iterator[Item]:
    """Every item and delivery. Equal stores give equal bytes, on either back end."""
    with open_store(context, backend) as opened:
        items = sorted(opened.store.items(), key=StoredItem.order)
        deliveries = oldest_first(opened.store.deliveries())
    yield from (item.record() for item in items)
    yield from deliveries
    counts = count_kinds(items)
    counts.deliveries = len(deliveries)
    yield from context.finish(StoreSummary(counts=counts, action="export", format_version=FORMAT_VERSION))


def read_export(source: Input, partial: bool) -> Export:
    """All of an export, or BeeError. With `partial`, one that has lost whole lines is taken as it is."""
    values = list(_values(source))
    # The version comes last, and a newer one explains whatever else is wrong.
    for _, value in values:
        if value.get("type") == "summary" and isinstance(value.get("formatVersion"), int):
            refuse_newer(value["formatVersion"], FORMAT_VERSION, source.path)
    export, unclosed = Export(), Export()
    for line, value in values:
        try:
            if value.get("type") == "summary":
                _check_summary(value, unclosed, partial)
                unclosed = Export()
            else:
                _add_record(value, export, unclosed)
        except (ValueError, UsageError) as error:
            raise source.fault("invalid-export", f"{error}; {_AGAIN}", line) from None
    if not partial and (not values or values[-1][1].get("type") != "summary"):
        raise source.fault("cut-off", f"it has no closing summary, so {_AGAIN}, or pass --partial")
    return export


def _values(source: Input) -> Iterator[tuple[int, dict[str, Any]]]:
    """The records and summaries, of JSON lines or of a `--json` document, each with its line."""
    text = source.text()
    # jq spreads a document over lines.
    spread = text.lstrip().partition("\n")[0].strip() == "{"
    for number, line in enumerate([text] if spread else text.split("\n"), 1):
        if line.strip():
            value = _object(source, line, number)
            if value.get("type") == "summary":
                for array in (value.get("items"), value.get("deliveries")):
                    records = array if isinstance(array, list) else []
                    yield from ((number, record if isinstance(record, dict) else {}) for record in records)
            yield number, value


def _object(source: Input, text: str, line: int) -> dict[str, Any]:
    try:
        value = decode(text.encode())
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        message = f"not a line of an export, so {_AGAIN}, or name another --format"
        raise BeeError("invalid-export", message, source.path, line)
    return value


def _add_record(value: dict[str, Any], *exports: Export) -> None:
    if value.get("shortened"):
        raise ValueError("a budget has shortened this record")
    if value.get("type") == "item":
        item = checked(msgspec.convert(value, StoredItem))
        for export in exports:
            export.items.append(item)
    elif value.get("type") == "delivery":
        delivery = msgspec.convert(value, DeliveryRecord)
        checked_name(delivery.id, "an id")
        if max(delivery.utf16_units, delivery.tokens) > _MOST_UNITS:
            raise ValueError("the size of this delivery is impossible")
        for export in exports:
            export.deliveries.append(delivery)
    else:
        raise ValueError("this is neither an item nor a delivery")


def _check_summary(value: dict[str, Any], before: Export, partial: bool) -> None:
    if value.get("status") != "complete" or value.get("exitCode") != 0:
        raise ValueError(f"{value.get('command')} did not complete")
    if partial:
        return
    summary = msgspec.convert(value, StoreSummary)
    if (summary.command, summary.action, summary.format_version) != ("bee-store", "export", FORMAT_VERSION):
        raise ValueError("this summary does not close an export, and --partial is not given")
    counts = count_kinds(before.items)
    counts.deliveries = len(before.deliveries)
    if counts != summary.counts:
        raise ValueError("the records are not those that the summary counts, and --partial is not given")
