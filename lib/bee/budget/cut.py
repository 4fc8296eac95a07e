"""Cutting one stream to a budget, with a receipt."""

from collections import Counter

import msgspec
from msgspec import UNSET

from bee.budget.offers import Lane, Pool, RecordOffer
from bee.budget.passages import LineOffer, TextLane, items_produced, passages_of
from bee.budget.plan import Lanes, Plan
from bee.state.cuts import ID_LENGTH, SavedCut, Spool, mark_of
from bee.stream.entries import Entry, TextChunk, entry_of, revised
from bee.stream.forms import Form
from bee.stream.problems import BudgetTooSmall
from bee.stream.records import Record, Source, Text
from bee.stream.summary import Receipt, Summary
from bee.stream.units import clip
from bee.text.excerpt import Excerpt

_MAIN, _SUPPORTING, _MINOR = _RANKS = range(3)
_ADJUSTMENTS = 6
_TERSE_MESSAGE_UNITS = 100


class _Selection:
    """What one plan prints, and what a receipt and a recall need to know of it."""

    def __init__(self) -> None:
        self.placed: list[tuple[tuple[int, int], Entry]] = []
        self.saved = SavedCut()
        self.omitted: Counter[str] = Counter()
        self.omitted_lines = 0
        self.shortened = 0
        self.shortened_before = 0

    @property
    def loses_something(self) -> bool:
        return bool(self.shortened or self.omitted_lines or any(n > 0 for n in self.omitted.values()))


class Cut:
    """Takes a stream's items one by one, and then gives the entries to print.

    With `paging`, records are printed whole or left for the next page.
    """

    def __init__(self, form: Form, budget: int | None, limit: int | None, paging: bool = False) -> None:
        self._form, self._budget, self._limit, self._paging = form, budget, limit, paging
        self._position = 0
        self._produced: Counter[str] = Counter()
        self._summaries: list[tuple[int, Entry]] = []
        # By stream, for several may be concatenated.
        self._pools: dict[tuple[int, int], Pool] = {}
        self._has_findings = False
        self._excerpts: dict[int, Excerpt] = {}
        self._text_lanes: list[TextLane] = []
        self._earlier: list[Receipt] = []

    def add(self, item: Entry | TextChunk) -> None:
        # Text has the even positions between the JSON lines, which have the odd ones.
        if isinstance(item, TextChunk):
            if self._budget is not None:
                self._excerpt(self._budget).add_chunk(self._position, item)
                return
            for record in item.records():
                self._add_record(self._position, entry_of(record))
            return
        position, self._position = self._position + 1, self._position + 2
        if isinstance(item.value, Summary):
            self._add_summary(position, item, item.value)
        elif isinstance(item.value, Text) and self._budget is not None:
            self._excerpt(self._budget).add_record(position, item.value)
        else:
            self._add_record(position, item)

    def _add_record(self, position: int, entry: Entry) -> None:
        self._produced[entry.kind] += 1
        key = len(self._summaries), self._rank(entry)
        if key not in self._pools:
            may_shorten = not (entry.minor or self._paging)
            self._pools[key] = Pool(self._form, self._budget, self._limit, may_shorten)
        self._pools[key].add(position, entry)

    def _rank(self, entry: Entry) -> int:
        """Source that follows other records of its stream is shown for them, so it gives way to them."""
        if entry.minor:
            return _MINOR
        if isinstance(entry.value, Source):
            return _SUPPORTING if self._has_findings and not self._paging else _MAIN
        self._has_findings = True
        return _MAIN

    def _excerpt(self, budget: int) -> Excerpt:
        stream = len(self._summaries)
        if stream not in self._excerpts:
            self._excerpts[stream] = Excerpt(budget, self._paging)
        return self._excerpts[stream]

    def _add_summary(self, position: int, entry: Entry, summary: Summary) -> None:
        # An earlier receipt moves into the last one, so that a further cut counts it once.
        if summary.output:
            self._earlier.append(summary.output)
            entry = revised(entry, entry.fields() | {"output": None})
        self._summaries.append((position, entry))
        self._has_findings = False

    def needed_for(self, summary: Entry) -> int:
        """The budget that the summaries so far and this one need, with the receipt of a cut."""
        receipt = Receipt(self._budget, 0, 99999, {"record": 99999}, 0, "0" * ID_LENGTH, 9999999)
        last = revised(summary, summary.fields() | {"output": receipt})
        return self._form.measure([*(entry for _, entry in self._summaries), last])

    def finish(self, spool: Spool, saved: SavedCut) -> list[Entry]:
        """What to print. The last item added must have been a summary."""
        if self._budget is not None:
            may_shorten = not self._paging
            self._text_lanes = [
                TextLane(text, self._form, self._budget, may_shorten) for text in self._excerpts.values()
            ]
        selection = self._select(None) if self._budget is None else self._fit(self._budget)
        recall = None
        earlier = [receipt.recall for receipt in self._earlier if receipt.recall]
        if selection.loses_something or len(earlier) > 1:
            kept = selection.saved
            saved.whole, saved.whole_lines, saved.shortened = kept.whole, kept.whole_lines, kept.shortened
            saved.earlier = earlier
            recall = spool.save(saved)
        elif earlier:
            recall = earlier[0]
        return self._entries(selection, self._budget, recall)

    def _fit(self, budget: int) -> _Selection:
        # Costs are estimates and the receipt's size depends on the choice, so measure and adjust.
        everything = self._select(None) if self._might_all_fit() else None
        if everything and self._size(everything, budget) <= budget:
            return everything
        best = self._select(-1)
        if self._size(best, budget) > budget:
            self._summaries = [(position, _terse(entry)) for position, entry in self._summaries]
        best_size = self._size(best, budget)
        if best_size > budget:
            raise BudgetTooSmall(self._budget_for(self._first_page() if self._paging else best))
        room = budget - best_size
        tried: set[int] = set()
        while room > 0 and room not in tried and (len(tried) < _ADJUSTMENTS or not best.placed):
            tried.add(room)
            selection = self._select(room)
            size = self._size(selection, budget)
            if size <= budget and size >= best_size:
                if size == best_size and selection.placed:
                    return selection
                best, best_size = selection, size
            room += budget - size if size <= budget else (budget - size) * len(tried)
            if len(tried) >= _ADJUSTMENTS and size <= budget:
                break
        if self._paging and not best.placed and best.loses_something and self._limit != 0:
            page = self._first_page()
            if self._size(page, budget) > budget:
                raise BudgetTooSmall(self._budget_for(page))
            return page
        return best

    def _might_all_fit(self) -> bool:
        if any(pool.overflowed or pool.cheapest_unfit for pool in self._pools.values()):
            return False
        return not any(lane.overflowed for lane in self._text_lanes)

    def _first_page(self) -> _Selection:
        """The smallest page that advances."""
        options: list[tuple[Lane, RecordOffer | LineOffer]] = [
            (pool, offer) for pool in self._pools.values() for offer in (*pool, pool.cheapest_unfit) if offer
        ]
        options += [(lane, next(iter(lane))) for lane in self._text_lanes]
        plan = Plan(Lanes(), None, None)
        if options:
            lane, offer = min(options, key=lambda option: option[1].least_cost())
            plan.chosen[lane] = [offer]
        return self._selection_of(plan)

    def _budget_for(self, selection: _Selection) -> int:
        needed = self._size(selection, 1)
        while self._size(selection, needed) > needed:
            needed += 1
        return needed

    def _size(self, selection: _Selection, budget: int) -> int:
        recall = "0" * ID_LENGTH if selection.loses_something or any(r.recall for r in self._earlier) else None
        return self._form.measure(self._entries(selection, budget, recall))

    def _select(self, room: int | None) -> _Selection:
        keys = sorted(self._pools)
        main, supporting, minor = ([self._pools[key] for key in keys if key[1] == rank] for rank in _RANKS)
        return self._selection_of(Plan(Lanes(main, supporting, self._text_lanes, minor), room, self._limit))

    def _selection_of(self, plan: Plan) -> _Selection:
        selection = _Selection()
        selection.omitted = self._produced.copy()
        for offers in plan.chosen.values():
            for offer in offers:
                if isinstance(offer, RecordOffer):
                    _place_record(selection, offer, plan.caps.get(offer))
        for lane in self._text_lanes:
            lines = [offer for offer in plan.chosen.get(lane, ()) if isinstance(offer, LineOffer)]
            _place_text(selection, lane.excerpt, lines, plan.caps.get(lines[0]) if lines else None)
        return selection

    def _entries(self, selection: _Selection, budget: int | None, recall: str | None) -> list[Entry]:
        omitted, lines = selection.omitted.copy(), selection.omitted_lines
        for earlier in self._earlier:
            omitted.update(earlier.omitted_by_type)
            lines += earlier.omitted_lines or 0
        if lines:
            # A second cut can split one text record into more than it leaves out.
            omitted["text"] = max(omitted["text"], 1)
        omitted = +omitted
        still_shortened = min(sum(earlier.shortened_items for earlier in self._earlier), selection.shortened_before)
        shortened = selection.shortened + still_shortened
        by_type = dict(sorted(omitted.items()))
        receipt = Receipt(budget, len(selection.placed), omitted.total(), by_type, shortened, recall, lines or UNSET)
        *summaries, (_, last) = self._summaries
        placed = selection.placed + [((position, 0), entry) for position, entry in summaries]
        entries = [entry for _, entry in sorted(placed, key=lambda pair: pair[0])]
        return [*entries, revised(last, last.fields() | {"output": msgspec.to_builtins(receipt)})]


def _place_record(selection: _Selection, offer: RecordOffer, cap: int | None) -> None:
    entry = offer.entry(cap)
    record = entry.value
    selection.placed.append(((offer.position, record.line if isinstance(record, Text) else 0), entry))
    selection.omitted[entry.kind] -= 1
    if entry is not offer.original:
        selection.shortened += 1
        selection.saved.shortened.append(mark_of(entry.line))
    elif isinstance(record, Text):
        selection.saved.whole_lines.append((offer.position, record.line, record.end_line))
    else:
        selection.saved.whole.append(offer.position)
        selection.shortened_before += isinstance(record, Record) and bool(record.shortened)


def _place_text(selection: _Selection, excerpt: Excerpt, offers: list[LineOffer], cap: int | None) -> None:
    passages = passages_of(offers, cap)
    for passage in passages:
        selection.placed.append(((passage.position, passage.record.line), entry_of(passage.record)))
        selection.saved.whole_lines += passage.whole_lines
        selection.shortened += passage.is_shortened
        selection.shortened_before += bool(passage.record.shortened) and not passage.is_shortened
    omitted_lines = excerpt.line_count - sum(offer.line.repeats for offer in offers)
    if omitted_lines:
        selection.omitted_lines += omitted_lines
        selection.omitted["text"] += items_produced(excerpt, passages) - len(passages)


def _terse(entry: Entry) -> Entry:
    """A summary with one issue, shortened, and the others counted."""
    fields = entry.fields()
    for name, kept in (("issues", 1), ("warnings", 0)):
        listed, counter = fields.get(name, []), f"omitted{name.title()}"
        if len(listed) > kept:
            fields[counter] = fields.get(counter, 0) + len(listed) - kept
        fields[name] = [issue | {"message": clip(issue["message"], _TERSE_MESSAGE_UNITS)} for issue in listed[:kept]]
    return revised(entry, fields)
