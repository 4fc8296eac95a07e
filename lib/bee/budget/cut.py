"""Cutting one stream to a budget, with a receipt."""

from collections import Counter
from typing import TYPE_CHECKING

import msgspec
from msgspec import UNSET

from bee.budget.choice import Choice, place_finding, place_record, place_text
from bee.budget.offers import Lane, Pool, RecordOffer
from bee.budget.passages import LineOffer, TextLane
from bee.budget.plan import Lanes, Plan
from bee.budget.turns import FilePool, listed_within, standing_of
from bee.state.cuts import ID_LENGTH, SavedCut, StreamSaver
from bee.stream.entries import Batch, Entry, TextChunk, entry_of, revised
from bee.stream.forms import Form, TextForm
from bee.stream.problems import BudgetTooSmall
from bee.stream.records import Source, Text
from bee.stream.summary import Receipt, Summary
from bee.stream.units import clip

if TYPE_CHECKING:
    from bee.budget.stream_text import StreamText

_MAIN, _SUPPORTING, _MINOR = _RANKS = range(3)
_ADJUSTMENTS = 6
_TERSE_MESSAGE_UNITS = 100


class Cut:
    """Takes a stream's items one by one, and then gives the entries to print.

    With `paging`, records are printed whole or left for the next page. With `root`, text that does not fit goes to the
    readers: a form for people then shows their findings, and a JSON form the lines that those came from.
    """

    def __init__(self, form: Form, budget: int | None, limit: int | None, paging: bool, root: str | None) -> None:
        self._form, self._budget, self._limit, self._paging = form, budget, limit, paging
        self._root = root
        self._position = 0
        self._produced: Counter[str] = Counter()
        self._summaries: list[tuple[int, Entry]] = []
        # By stream, for several may be concatenated.
        self._pools: dict[tuple[int, int], Pool] = {}
        self._has_findings = False
        self._texts: dict[int, StreamText] = {}
        self._has_records = False
        # What the readers found, and their totals, which come first in a plan and last in print.
        self._derived: list[Pool] = []
        self._totals: list[Pool] = []
        self._text_lanes: list[TextLane] = []
        self._earlier: list[Receipt] = []

    def add(self, item: Entry | TextChunk | Batch) -> None:
        if isinstance(item, Batch):
            self._add_batch(item)
            return
        # Text has the even positions between the JSON lines, which have the odd ones.
        if isinstance(item, TextChunk):
            if self._budget is not None:
                self._text(self._position, self._budget).add_chunk(self._position, item)
                return
            for record in item.records():
                self._add_record(self._position, entry_of(record))
            return
        position, self._position = self._position + 1, self._position + 2
        if isinstance(item.value, Summary):
            self._add_summary(position, item, item.value)
        elif isinstance(item.value, Text) and self._budget is not None:
            self._text(position, self._budget).add_record(position, item.value)
        else:
            self._add_record(position, item)
            self._has_records |= item.value is not None
            if item.value is None and self._budget is not None and self._root and item.number:
                self._text(position, self._budget).add_chunk(
                    position, TextChunk(item.line + b"\n", item.number, 1), False
                )

    def _add_batch(self, batch: Batch) -> None:
        """The same as adding each record, but those that have no chance are only counted."""
        main = self._pools.get((len(self._summaries), _MAIN))
        pool = self._pools.get((len(self._summaries), _MINOR)) if batch.minor else main
        # No plan prints a minor record while a main one has to do without.
        is_crowded_out = batch.minor and main and main.overflowed and not self._paging
        hopeless = 0 if is_crowded_out else pool.hopeless_length if pool else float("inf")
        hopeful = {index: line for index, line in enumerate(batch.lines() if hopeless else ()) if len(line) < hopeless}
        for index, entry in zip(hopeful, batch.entries(hopeful.values()), strict=True):
            self._add_record(self._position + 2 * index + 1, entry)
        self._produced[batch.kind] += batch.count - len(hopeful)
        if pool:
            pool.offered += batch.count - len(hopeful)
        self._position += 2 * batch.count
        self._has_records = True

    def _add_record(self, position: int, entry: Entry) -> None:
        self._produced[entry.kind] += 1
        key = len(self._summaries), self._rank(entry)
        if key not in self._pools:
            may_shorten = not (entry.minor or self._paging)
            if may_shorten and self._budget and standing_of(entry):
                self._pools[key] = FilePool(self._form, self._budget)
            else:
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

    def _text(self, position: int, budget: int) -> "StreamText":
        stream = len(self._summaries)
        if stream not in self._texts:
            from bee.budget.stream_text import StreamText

            self._texts[stream] = StreamText(position, budget, self._paging, self._root)
        return self._texts[stream]

    def _add_summary(self, position: int, entry: Entry, summary: Summary) -> None:
        if text := self._texts.get(len(self._summaries)):
            text.close(summary)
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

    def finish(self, saver: StreamSaver, saved: SavedCut) -> list[Entry]:
        """What to print. The last item added must have been a summary."""
        choice = self._select(None) if self._budget is None else self._fit(self._budget)
        recall = None
        earlier = [receipt.recall for receipt in self._earlier if receipt.recall]
        if choice.loses_something or len(earlier) > 1:
            kept = choice.saved
            saved.whole, saved.whole_lines, saved.shortened = kept.whole, kept.whole_lines, kept.shortened
            saved.earlier = earlier
            recall = saver.save(saved)
        elif earlier:
            recall = earlier[0]
        return self._entries(choice, self._budget, recall)

    def _fit(self, budget: int) -> Choice:
        for text in self._texts.values():
            text.flush()
        for pool in self._file_pools():
            pool.end_file()
        if self._might_all_fit():
            self._lay_out_text(budget)
            if self._size(everything := self._select(None), budget) <= budget:
                return everything
        self._choose_from_text(budget)
        # Costs are estimates and the receipt's size depends on the choice, so measure and adjust.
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
            choice = self._select(room)
            size = self._size(choice, budget)
            if size <= budget and size >= best_size:
                if size == best_size and choice.placed:
                    return choice
                best, best_size = choice, size
            room += budget - size if size <= budget else (budget - size) * len(tried)
            if len(tried) >= _ADJUSTMENTS and size <= budget:
                break
        if self._paging and not best.placed and best.loses_something and self._limit != 0:
            page = self._first_page()
            if self._size(page, budget) > budget:
                raise BudgetTooSmall(self._budget_for(page))
            return page
        return best

    def _lay_out_text(self, budget: int) -> None:
        self._text_lanes = [
            TextLane(text.excerpt, self._form, budget, not self._paging, text.lines)
            for text in self._texts.values()
            if text.excerpt.line_count
        ]

    def _choose_from_text(self, budget: int) -> None:
        # Records that came with the text already tell its findings.
        shows_findings = isinstance(self._form, TextForm) and not self._has_records
        for stream, text in self._texts.items():
            findings = text.read(shows_findings, self._form.most_repeats)
            self._produced += text.found
            if text.is_explained and not self._has_records:
                # Of a runner's JSON lines, only those that tell a finding are of use.
                self._pools = {key: pool for key, pool in self._pools.items() if key[0] != stream}
            if not text.has_records and (foreign := text.foreign_lines()) and (stream, _MAIN) not in self._pools:
                self._pools[stream, _MAIN] = self._pool_of(foreign)
            for minor in (False, True):
                if entries := [(text.position, entry) for entry in findings if entry.minor == minor]:
                    self._derived.append(pool := self._pool_of(entries, may_shorten=not minor))
                    self._pools[-1 - stream, _MINOR if minor else _MAIN] = pool
            if shows_findings and (totals := text.totals()):
                self._totals.append(self._pool_of([(self._summaries[stream][0], totals)]))
        self._lay_out_text(budget)

    def _pool_of(self, entries: list[tuple[int, Entry]], may_shorten: bool = False) -> Pool:
        pool = Pool(self._form, self._budget, self._limit, may_shorten)
        for position, entry in entries:
            pool.add(position, entry)
        return pool

    def _might_all_fit(self) -> bool:
        if any(pool.overflowed or pool.cheapest_unfit for pool in self._pools.values()):
            return False
        return all(text.excerpt.is_all_in_head for text in self._texts.values())

    def _first_page(self) -> Choice:
        """The smallest page that advances."""
        options: list[tuple[Lane, RecordOffer | LineOffer]] = [
            (pool, offer) for pool in self._pools.values() for offer in (*pool, pool.cheapest_unfit) if offer
        ]
        options += [(lane, next(iter(lane))) for lane in self._text_lanes]
        plan = Plan(Lanes(), None, None)
        if options:
            lane, offer = min(options, key=lambda option: option[1].least_cost())
            plan.chosen[lane] = [offer]
        return self._choice_of(plan)

    def _budget_for(self, choice: Choice) -> int:
        needed = self._size(choice, 1)
        while self._size(choice, needed) > needed:
            needed += 1
        return needed

    def _size(self, choice: Choice, budget: int) -> int:
        recall = "0" * ID_LENGTH if choice.loses_something or any(r.recall for r in self._earlier) else None
        return self._form.measure(self._entries(choice, budget, recall))

    def _select(self, room: int | None) -> Choice:
        keys = sorted(self._pools)
        main, supporting, minor = ([self._pools[key] for key in keys if key[1] == rank] for rank in _RANKS)
        return self._choice_of(Plan(Lanes(self._totals + main, supporting, self._text_lanes, minor), room, self._limit))

    def _choice_of(self, plan: Plan) -> Choice:
        choice = Choice()
        choice.omitted = self._produced.copy()
        for chosen, offers in plan.chosen.items():
            place = place_finding if chosen in self._derived or chosen in self._totals else place_record
            for offer in offers:
                if isinstance(offer, RecordOffer):
                    place(choice, offer, plan.caps.get(offer))
        for lane in self._text_lanes:
            lines = [offer for offer in plan.chosen.get(lane, ()) if isinstance(offer, LineOffer)]
            place_text(choice, lane.excerpt, lane.without_tiny_gaps(lines), plan.caps.get(lines[0]) if lines else None)
        return choice

    def _entries(self, choice: Choice, budget: int | None, recall: str | None) -> list[Entry]:
        omitted, lines = choice.omitted.copy(), choice.omitted_lines
        for earlier in self._earlier:
            omitted.update(earlier.omitted_by_type)
            lines += earlier.omitted_lines or 0
        if lines:
            # A second cut can split one text record into more than it leaves out.
            omitted["text"] = max(omitted["text"], 1)
        omitted = +omitted
        still_shortened = min(sum(earlier.shortened_items for earlier in self._earlier), choice.shortened_before)
        shortened = choice.shortened + still_shortened
        by_type = dict(sorted(omitted.items()))
        receipt = Receipt(budget, len(choice.placed), omitted.total(), by_type, shortened, recall, lines or UNSET)
        receipt.omitted_files = self._omitted_files(choice) or UNSET
        *summaries, (_, last) = self._summaries
        placed = choice.placed + [((position, 0), entry) for position, entry in summaries]
        entries = [entry for _, entry in sorted(placed, key=lambda pair: pair[0])]
        return [*entries, revised(last, last.fields() | {"output": msgspec.to_builtins(receipt)})]

    def _file_pools(self) -> list[FilePool]:
        return [pool for pool in self._pools.values() if isinstance(pool, FilePool)]

    def _omitted_files(self, choice: Choice) -> dict[str, int]:
        files: Counter[str] = Counter()
        for pool in self._file_pools():
            files.update(pool.files_without({it.path for _, entry in choice.placed if (it := standing_of(entry))}))
        for earlier in self._earlier:
            files.update(earlier.omitted_files or {})
        return dict(files) if self._budget is None else listed_within(self._budget, files)


def _terse(entry: Entry) -> Entry:
    """A summary with one issue, shortened, and the others counted."""
    fields = entry.fields()
    for name, kept in (("issues", 1), ("warnings", 0)):
        listed, counter = fields.get(name, []), f"omitted{name.title()}"
        if len(listed) > kept:
            fields[counter] = fields.get(counter, 0) + len(listed) - kept
        fields[name] = [issue | {"message": clip(issue["message"], _TERSE_MESSAGE_UNITS)} for issue in listed[:kept]]
    return revised(entry, fields)
