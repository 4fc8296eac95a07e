"""What one plan prints, and what it leaves out."""

from collections import Counter
from typing import TYPE_CHECKING

from bee.budget.offers import RecordOffer
from bee.budget.passages import LineOffer, items_produced, passages_of
from bee.state.cuts import SavedCut, mark_of
from bee.stream.entries import Entry, entry_of
from bee.stream.records import Record, Text

if TYPE_CHECKING:
    from bee.text.excerpt import Excerpt


class Choice:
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


def place_record(choice: Choice, offer: RecordOffer, cap: int | None) -> None:
    entry = offer.entry(cap)
    record = entry.value
    choice.placed.append(((offer.position, record.line if isinstance(record, Text) else 0), entry))
    choice.omitted[entry.kind] -= 1
    if entry is not offer.original:
        choice.shortened += 1
        choice.saved.shortened.append(mark_of(entry.line))
    elif isinstance(record, Text):
        choice.saved.whole_lines.append((offer.position, record.line, record.end_line))
    else:
        choice.saved.whole.append(offer.position)
        choice.shortened_before += isinstance(record, Record) and bool(record.shortened)


def place_finding(choice: Choice, offer: RecordOffer, cap: int | None) -> None:
    """It is not in the saved stream, where a recall finds its lines."""
    entry = offer.entry(cap)
    choice.placed.append(((offer.position, -1), entry))
    choice.omitted[entry.kind] -= 1
    choice.shortened += entry is not offer.original


def place_text(choice: Choice, excerpt: "Excerpt", offers: list[LineOffer], cap: int | None) -> None:
    passages = passages_of(offers, cap)
    for passage in passages:
        choice.placed.append(((passage.position, passage.record.line), entry_of(passage.record)))
        choice.saved.whole_lines += passage.whole_lines
        choice.shortened += passage.is_shortened
        choice.shortened_before += bool(passage.record.shortened) and not passage.is_shortened
    omitted_lines = excerpt.line_count - sum(offer.line.repeats for offer in offers)
    if omitted_lines:
        choice.omitted_lines += omitted_lines
        choice.omitted["text"] += items_produced(excerpt, passages) - len(passages)
