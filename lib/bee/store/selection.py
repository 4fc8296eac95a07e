"""Which items a request gets, in what order, and why the others are left out."""

import math
from collections.abc import Mapping, Sequence

from msgspec import Struct

from bee.store.frame import CLOSING, HEADINGS, ITEM_CLOSING, OPENING, item_opening
from bee.store.index import Card
from bee.store.interface import Found, Store
from bee.store.records import Kind, Reason
from bee.store.scope import EVERYWHERE, RequestScope
from bee.store.terms import terms_of_query
from bee.stream.units import units

# BM25's usual constants: how fast repeats stop counting, and how much length counts against a memory.
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75
_LEAST_MARKERS = len(item_opening("", ()) + ITEM_CLOSING)


class Decision(Struct, gc=False):
    card: Card
    reason: Reason
    glob: str | None = None
    score: float = 0.0
    selected: bool = False


class SelectedItems(Struct):
    """`applying` holds the items that apply to the request, in order, whether or not they are selected."""

    applying: list[Decision]
    item_units: int = 0
    heading_units: int = 0
    framing_units: int = 0

    @property
    def utf16_units(self) -> int:
        return self.item_units + self.heading_units + self.framing_units

    def selected(self) -> list[Card]:
        return [decision.card for decision in self.applying if decision.selected]


def _scores(found: Found) -> dict[str, float]:
    """BM25, with the inverse frequency that stays positive for a term that most memories have."""
    lengths = {card.id: card.length for card in found.cards}
    fixed = _SATURATION * (1 - _LENGTH_WEIGHT)
    per_term = _SATURATION * _LENGTH_WEIGHT * found.memories / max(found.total_length, 1)
    scores: dict[str, float] = {}
    # In the same order on every back end, for the sums to be the same to the last bit.
    for _, postings in sorted(found.counts.items()):
        without = max(found.memories - len(postings), 0)
        weight = math.log(1 + (without + 0.5) / (len(postings) + 0.5)) * (_SATURATION + 1)
        for item_id, count in postings:
            scores[item_id] = scores.get(item_id, 0.0) + weight * count / (count + fixed + per_term * lengths[item_id])
    return scores


def _applying(found: Found, scope: RequestScope) -> list[Decision]:
    scores = _scores(found)
    applying = []
    for card in found.cards:
        glob = scope.first_match(card.globs) if card.globs else None
        if card.globs and glob is None:
            continue
        everywhere = glob is None or glob in EVERYWHERE
        score = scores.get(card.id, 0.0)
        if score:
            applying.append(Decision(card, "relevant", glob, score))
        elif not everywhere:
            applying.append(Decision(card, "path-matches", glob))
        elif card.kind == "rule":
            applying.append(Decision(card, "always"))
    applying.sort(key=_order)
    return applying


def _order(decision: Decision) -> tuple[bool, float, int, str, int, str]:
    card = decision.card
    return card.kind != "rule", -decision.score, -card.priority, card.source, card.position, card.id


def _by_claim(applying: list[Decision], scope: RequestScope) -> list[Decision]:
    """The order in which items get room: among rules of one priority, the closest to a path first."""
    rules = [decision for decision in applying if decision.card.kind == "rule"]
    return sorted(rules, key=lambda it: (-it.card.priority, scope.distance(it.card.globs))) + applying[len(rules) :]


def _fit(applying: list[Decision], scope: RequestScope, budget: int, delivered: Mapping[str, str]) -> SelectedItems:
    """An item goes in whole or not at all, and one that does not fit does not block those after it."""
    selection, room = SelectedItems(applying), budget
    headed: set[Kind] = set()
    for decision in _by_claim(applying, scope):
        card = decision.card
        if delivered.get(card.id) == card.fingerprint:
            decision.reason = "already-delivered"
            continue
        if card.utf16_units + _LEAST_MARKERS <= room:
            heading = 0 if card.kind in headed else len(HEADINGS[card.kind])
            framing = units(item_opening(card.id, card.globs) + ITEM_CLOSING + ("" if headed else OPENING + CLOSING))
            if card.utf16_units + heading + framing <= room:
                decision.selected = True
                headed.add(card.kind)
                selection.item_units += card.utf16_units
                selection.heading_units += heading
                selection.framing_units += framing
                room = budget - selection.utf16_units
                continue
        decision.reason = "over-budget"
    return selection


def select(store: Store, query: str, scope: RequestScope, budget: int, delivered: Mapping[str, str]) -> SelectedItems:
    """`delivered` has the fingerprint of each item that the conversation has already."""
    return _fit(_applying(store.find(scope.keys(), terms_of_query(query)), scope), scope, budget, delivered)


def not_applying(cards: Sequence[Card], selection: SelectedItems, scope: RequestScope) -> list[Decision]:
    """Why each of the other items has nothing to do with the request."""

    def reason(card: Card) -> Reason:
        if not card.enabled:
            return "disabled"
        return "no-path-matches" if card.globs and not scope.first_match(card.globs) else "not-relevant"

    applying = {decision.card.id for decision in selection.applying}
    return sorted((Decision(card, reason(card)) for card in cards if card.id not in applying), key=_order)
