"""What a back end must do. It keeps and finds; every decision, and every order, is made above it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from bee.store.index import Card
from bee.store.items import StoredItem
from bee.store.records import Backend, DeliveryRecord
from bee.stream.problems import BeeError

_MOST_ATTEMPTS = 200


class Swap(Struct, gc=False):
    """Put `new` in the place of `old`, provided that `old` is still what is stored. None is no item."""

    id: str
    old: StoredItem | None
    new: StoredItem | None


class Found(Struct):
    """The cards under some keys, and BM25's figures: how often each term is in each memory, and the totals."""

    cards: list[Card]
    counts: dict[str, list[tuple[str, int]]]
    memories: int
    total_length: int


class Store(Protocol):
    backend: Backend
    # The name that keeps a project apart from the others in the same database.
    project: str | None

    def get(self, ids: Sequence[str]) -> dict[str, StoredItem]:
        """Those of the items that exist."""

    def items(self) -> list[StoredItem]: ...

    def sources(self) -> dict[str, list[str]]:
        """The ids that came from each imported file."""

    def swap(self, swaps: Sequence[Swap]) -> bool:
        """Make each swap that can be made, whole and durably. False if another writer got ahead of any."""

    def cards(self) -> list[Card]: ...

    def find(self, scope_keys: Sequence[str], terms: Sequence[str]) -> Found: ...

    def is_writable(self) -> bool: ...

    def log(self, deliveries: Sequence[DeliveryRecord]) -> None:
        """A delivery that is there already is left as it is."""

    def deliveries(self, session: str | None = None) -> list[DeliveryRecord]: ...


def attempts() -> Iterator[int]:
    """For a loop that reads, decides, and starts over if another writer got in between."""
    yield from range(_MOST_ATTEMPTS)
    raise BeeError("changed", "other commands keep changing these items; run again when they are done")


def oldest_first(deliveries: Iterable[DeliveryRecord]) -> list[DeliveryRecord]:
    return sorted(deliveries, key=lambda delivery: (delivery.time, delivery.id))


def not_initialised(detail: str) -> BeeError:
    return BeeError("not-initialised", f"{detail}; run bee init")
