"""The order in which a budget gives things up: minor records, length, supporting source, main records."""

import heapq
from collections.abc import Sequence

from msgspec import Struct

from bee.budget.offers import Lane, Offer
from bee.stream.records import USEFUL_START

# Plain text can fill any budget, so beside records that want the room it is sure of only this part.
_TEXT_SHARE = 0.25


class Lanes(Struct):
    main: Sequence[Lane] = ()
    supporting: Sequence[Lane] = ()
    text: Sequence[Lane] = ()
    minor: Sequence[Lane] = ()


class Plan:
    """The offers that fit into `room` units and `limit` records, and the caps on their values."""

    def __init__(self, lanes: Lanes, room: int | None, limit: int | None) -> None:
        self.chosen: dict[Lane, list[Offer]] = {}
        self._room = room
        self._slots = float("inf") if limit is None else limit
        self._left = float("inf") if room is None else room
        wanted_by_text = sum(offer.least_cost() for lane in lanes.text for offer in lane)
        reserved = min(wanted_by_text, int(max(room or 0, 0) * _TEXT_SHARE))
        self._left -= reserved
        records_whole, self.cap = self._fill(lanes.main, lanes.supporting)
        self._left += reserved
        text_whole, self.text_cap = self._fill(lanes.text)
        if records_whole and text_whole:
            self._share(lanes.minor)

    def _fill(self, lanes: Sequence[Lane], supporting: Sequence[Lane] = ()) -> tuple[bool, int | None]:
        """Take offers at their shortest, then lengthen them. Gives whether nothing was lost, and the cap."""
        left = self._left
        complete = self._share(lanes) and (not supporting or (self._has_all(lanes) and self._share(supporting)))
        if self._room is None:
            return complete, None
        offers = [offer for lane in (*lanes, *supporting) for offer in self.chosen.get(lane, ())]
        cap = _widest_cap(offers, int(left))
        self._left = left - _cost(offers, cap)
        return complete and cap is None, cap

    def _has_all(self, lanes: Sequence[Lane]) -> bool:
        return all(len(self.chosen.get(lane, ())) == lane.offered for lane in lanes)

    def _share(self, lanes: Sequence[Lane]) -> bool:
        """Let the lane that has had least take its next offer. True if none had to do without."""
        complete = not any(lane.overflowed for lane in lanes)
        turns = [(0, index, iter(lane)) for index, lane in enumerate(lanes)]
        taken: set[Offer] = set()
        while turns:
            used, index, offers = heapq.heappop(turns)
            lane = lanes[index]
            for offer in offers:
                cost = 1 if self._room is None else offer.least_cost()
                if cost <= self._left and (offer.joins in taken if offer.joins else self._slots > 0):
                    self._left -= cost
                    self._slots -= not offer.joins
                    taken.add(offer)
                    self.chosen.setdefault(lane, []).append(offer)
                    heapq.heappush(turns, (used + cost, index, offers))
                    break
                # What could not fit even alone is no reason to do without minor records.
                complete = complete and self._room is not None and cost > self._room
                if lane.contiguous and cost > self._left:
                    break
        return complete


def _cost(offers: list[Offer], cap: int | None) -> int:
    return sum(offer.cost(cap) for offer in offers)


def _widest_cap(offers: list[Offer], room: int) -> int | None:
    if not offers or _cost(offers, None) <= room:
        return None
    fits, too_wide = USEFUL_START, room + 1
    while too_wide - fits > max(fits // 64, 1):
        middle = int((fits * too_wide) ** 0.5) + 1 if too_wide > 2 * fits else (fits + too_wide) // 2
        if _cost(offers, middle) <= room:
            fits = middle
        else:
            too_wide = middle
    return fits
