"""Records that may be printed, and the bounded pool in which they wait."""

from bisect import insort
from collections.abc import Iterator
from typing import Protocol

from bee.stream.entries import Entry, revised
from bee.stream.forms import Form
from bee.stream.records import USEFUL_START, Record

# Past this many records that could not be printed, only those that are short as they come get a look.
_THOROUGH_LOOKS = 2000


class Offer(Protocol):
    """Something that may be printed. `cap` is the most units for any one of its values."""

    @property
    def position(self) -> int: ...

    @property
    def joins(self) -> "Offer | None":
        """For a line that adds no record of its own, the neighbour whose record it extends."""

    def cost(self, cap: int | None) -> int: ...

    def least_cost(self) -> int: ...


class Lane(Protocol):
    """Offers that share the room with other lanes, best first."""

    # Whether an offer that does not fit ends the lane.
    contiguous: bool
    # Whether offers were turned away for want of room.
    overflowed: bool
    # How many came, those turned away included.
    offered: int

    def __iter__(self) -> Iterator[Offer]: ...


def shortened(entry: Entry, cap: int, form: Form) -> Entry:
    if not isinstance(entry.value, Record) or len(entry.line) <= cap:
        return entry
    fields = entry.fields()
    changes = entry.value.shorten(fields, cap)
    if not changes:
        return entry
    names = [name for name in changes if name not in ("line", "endLine", "column")]
    kept = {name: value for name, value in (fields | changes).items() if changes.get(name, True) is not None}
    result = revised(entry, kept | {"shortened": list(dict.fromkeys(entry.value.shortened + names))})
    # The note can cost more than the cut saves.
    return result if form.cost(result) < form.cost(entry) else entry


class RecordOffer:
    joins = None

    def __init__(self, position: int, entry: Entry, form: Form, most: int | None) -> None:
        """`most` is the longest value that could be printed, or None to keep the record whole or not at all."""
        self.position = position
        self.original = entry
        self._rigid = most is None
        self._form = form
        self._entry = entry if most is None else shortened(entry, most, form)
        self.oversized = self._entry is not entry
        if self.oversized:
            self.original = Entry(b"", entry.kind, self._entry.value)
        self._costs: dict[int | None, int] = {}

    def entry(self, cap: int | None) -> Entry:
        return self._entry if cap is None or self._rigid else shortened(self._entry, cap, self._form)

    def cost(self, cap: int | None) -> int:
        if cap not in self._costs:
            self._costs[cap] = self._form.cost(self.entry(cap))
        return self._costs[cap]

    def least_cost(self) -> int:
        return self.cost(USEFUL_START)


class Pool:
    """The records of one lane that have a chance, so that memory follows the budget and not the input."""

    contiguous = False

    def __init__(self, form: Form, budget: int | None, limit: int | None, may_shorten: bool) -> None:
        self.offers: list[RecordOffer] = []
        self.overflowed = False
        self.offered = 0
        # The cheapest record that no room could hold.
        self.cheapest_unfit: RecordOffer | None = None
        self._form, self._budget, self._limit = form, budget, limit
        self._most = budget if may_shorten else None
        self._costs: list[int] = []
        self._total = 0
        self._ceiling = float("inf")
        self._refusals = 0

    def __iter__(self) -> Iterator[RecordOffer]:
        return iter(self.offers)

    @property
    def hopeless_length(self) -> float:
        """A JSON line of this many bytes or more is turned away unseen. It never grows."""
        if self._budget is None and self.overflowed:
            return 0
        return self._ceiling if self._refusals > _THOROUGH_LOOKS else float("inf")

    def add(self, position: int, entry: Entry) -> None:
        self.offered += 1
        if self._budget is None:
            if self._limit is not None and len(self.offers) >= self._limit:
                self.overflowed = True
            else:
                self.offers.append(RecordOffer(position, entry, self._form, None))
            return
        if len(entry.line) >= self.hopeless_length:
            return
        offer = RecordOffer(position, entry, self._form, self._most)
        cost = offer.least_cost()
        if cost > self._budget:
            if self.cheapest_unfit is None or cost < self.cheapest_unfit.least_cost():
                self.cheapest_unfit = offer
        elif cost >= self._ceiling:
            self.overflowed = True
            self._refusals += 1
        else:
            self.offers.append(offer)
            self._lower_ceiling(cost, self._budget)

    def _lower_ceiling(self, cost: int, budget: int) -> None:
        # A record is printed only if all earlier ones that cost no more are. Twice the budget allows
        # for documents in which a record takes less room than its line.
        insort(self._costs, cost)
        self._total += cost
        while self._total > 2 * budget:
            self._ceiling = self._costs.pop()
            self._total -= self._ceiling
