"""The order in which a budget gives things up: minor records, length, supporting source, main records."""

import heapq
from bisect import bisect
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from bee.budget.offers import Lane, Offer
from bee.stream.records import USEFUL_START

# Plain text can fill any budget, so beside records that want the room it is sure of only this part.
_TEXT_SHARE = 0.25
# Among many findings the later ones resemble the first, whose source is then worth this part of the room.
_FEW = 20
_SOURCE_SHARE = 0.4
_LEADING_SOURCES = 3
_SOURCE_CAP = 300
# The cap at which a finding first has more than one line.
_DETAILED = 240


class Lanes(Struct):
    main: Sequence[Lane] = ()
    supporting: Sequence[Lane] = ()
    text: Sequence[Lane] = ()
    minor: Sequence[Lane] = ()


class Plan:
    """The offers that fit into `room` units and `limit` records, and the caps on their values."""

    def __init__(self, lanes: Lanes, room: int | None, limit: int | None) -> None:
        self.chosen: dict[Lane, list[Offer]] = {}
        # An offer that has none here is printed whole.
        self.caps: dict[Offer, int | None] = {}
        self._room = room
        self._slots = float("inf") if limit is None else limit
        self._left = float("inf") if room is None else room
        wanted_by_text = sum(offer.least_cost() for lane in lanes.text for offer in lane)
        reserved = min(wanted_by_text, int(max(room or 0, 0) * _TEXT_SHARE))
        self._left -= reserved
        records_whole = self._fill_records(lanes.main, lanes.supporting)
        self._left += reserved
        text_whole = self._share(lanes.text) & self._lengthen(lanes.text)
        if records_whole and text_whole:
            self._share(lanes.minor, None)

    def _fill_records(self, main: Sequence[Lane], supporting: Sequence[Lane]) -> bool:
        """Take records at their shortest, then lengthen them. True if nothing was lost."""
        leading = self._leading_sources(supporting) if supporting and self._are_many(main) else []
        reserved = sum(offer.cost(_SOURCE_CAP) for _, offer in leading)
        self._left -= reserved
        complete = self._share(main)
        self._left += reserved
        self._take_sources(leading, main)
        complete = complete and (not supporting or (self._has_all(main) and self._share(supporting)))
        return self._lengthen([*main, *supporting], one_by_one=True) and complete

    def _are_many(self, lanes: Sequence[Lane]) -> bool:
        if self._room is None:
            return False
        offers = [offer for lane in lanes for offer in lane]
        return len(offers) > _FEW or _cost(offers, USEFUL_START) > self._left

    def _leading_sources(self, lanes: Sequence[Lane]) -> list[tuple[Lane, Offer]]:
        leading = list(islice(((lane, offer) for lane in lanes for offer in lane), _LEADING_SOURCES))
        while leading and _cost([offer for _, offer in leading], _SOURCE_CAP) > self._left * _SOURCE_SHARE:
            leading.pop()
        return leading

    def _take_sources(self, sources: list[tuple[Lane, Offer]], main: Sequence[Lane]) -> None:
        """Each only if the finding that it follows was taken."""
        findings = sorted(offer.position for lane in main for offer in lane)
        taken = {offer.position for lane in main for offer in self.chosen.get(lane, ())}
        for lane, offer in sources:
            at = bisect(findings, offer.position)
            if at and findings[at - 1] in taken and self._slots > 0:
                self._take(lane, offer, _SOURCE_CAP)

    def _take(self, lane: Lane, offer: Offer, cap: int | None) -> None:
        self._left -= 1 if self._room is None else offer.cost(cap)
        self._slots -= not offer.joins
        self.chosen.setdefault(lane, []).append(offer)
        self.caps[offer] = None if self._room is None else cap

    def _lengthen(self, lanes: Sequence[Lane], one_by_one: bool = False) -> bool:
        """Raise all caps together, and then those of the first records. True if all are whole."""
        offers = [offer for lane in lanes for offer in self.chosen.get(lane, ())]
        if self._room is None or not offers:
            return True
        floors = {offer: self.caps[offer] or USEFUL_START for offer in offers}
        room = int(self._left) + sum(offer.cost(floor) for offer, floor in floors.items())
        cap = _widest_cap(floors, room)
        self.caps |= {offer: cap and max(cap, floor) for offer, floor in floors.items()}
        self._left = room - sum(offer.cost(self.caps[offer]) for offer in offers)
        if one_by_one and cap is not None and cap < _DETAILED:
            self._lengthen_first(sorted(offers, key=lambda it: it.position))
        return cap is None

    def _lengthen_first(self, offers: list[Offer]) -> None:
        for offer in offers:
            extra = offer.cost(_DETAILED) - offer.cost(self.caps[offer])
            if extra > self._left:
                break
            if (self.caps[offer] or _DETAILED) < _DETAILED:
                self.caps[offer], self._left = _DETAILED, self._left - extra

    def _has_all(self, lanes: Sequence[Lane]) -> bool:
        return all(len(self.chosen.get(lane, ())) == lane.offered for lane in lanes)

    def _share(self, lanes: Sequence[Lane], cap: int | None = USEFUL_START) -> bool:
        """Let the lane that has had least take its next offer. True if none had to do without."""
        complete = not any(lane.overflowed for lane in lanes)
        turns = [(0, index, iter(lane)) for index, lane in enumerate(lanes)]
        while turns:
            used, index, offers = heapq.heappop(turns)
            lane = lanes[index]
            for offer in offers:
                if offer in self.caps:
                    continue
                cost = 1 if self._room is None else offer.cost(cap)
                if cost <= self._left and (offer.joins in self.caps if offer.joins else self._slots > 0):
                    self._take(lane, offer, cap)
                    heapq.heappush(turns, (used + cost, index, offers))
                    break
                # What could not fit even alone is no reason to do without minor records.
                complete = complete and self._room is not None and cost > self._room
                if lane.contiguous and cost > self._left:
                    break
        return complete


def _cost(offers: list[Offer], cap: int | None) -> int:
    return sum(offer.cost(cap) for offer in offers)


def _widest_cap(floors: dict[Offer, int], room: int) -> int | None:
    if _cost(list(floors), None) <= room:
        return None
    fits, too_wide = USEFUL_START, room + 1
    while too_wide - fits > max(fits // 64, 1):
        middle = int((fits * too_wide) ** 0.5) + 1 if too_wide > 2 * fits else (fits + too_wide) // 2
        if sum(offer.cost(max(middle, floor)) for offer, floor in floors.items()) <= room:
            fits = middle
        else:
            too_wide = middle
    return fits
