"""An excerpt as a lane of offers, and the chosen lines as `text` records."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from bee.stream.entries import entry_of
from bee.stream.forms import Form
from bee.stream.records import USEFUL_START, Text
from bee.text.line import Line, shortened_line
from bee.text.passages import runs_of, text_record

if TYPE_CHECKING:
    from bee.text.excerpt import Excerpt

_LONG_LINE = 400
_GAP_MARKER = len("[from line 1000000000]")


class LineOffer:
    def __init__(self, line: Line, joins: "LineOffer | None", lane: "TextLane") -> None:
        self.line = line
        self.position = line.position
        self.joins = joins
        self._lane = lane
        self._costs: dict[str, int] = {}
        self._bare = line.bare()

    def text(self, cap: int | None) -> str:
        least = self._lane.least_cap
        if cap is None or least is None:
            return self.line.text
        return self._bare if 2 * len(self._bare) <= least else shortened_line(self._bare, max(cap, least))

    def cost(self, cap: int | None) -> int:
        text = self.text(cap)
        if text not in self._costs:
            self._costs[text] = self._lane.cost_of(self.line, text, alone=not self.joins)
        return self._costs[text]

    def least_cost(self) -> int:
        return self.cost(USEFUL_START)


class TextLane:
    contiguous = True

    def __init__(self, excerpt: "Excerpt", form: Form, budget: int, may_shorten: bool, lines: list[Line]) -> None:
        self.excerpt = excerpt
        self.least_cap = min(max(budget // 8, USEFUL_START), _LONG_LINE) if may_shorten else None
        self._form = form
        self._frame = form.cost(entry_of(Text(1, 1, "")))
        self._offers = list(self._priced(_enough(lines, budget)))
        self._tiny = {line.key: line for line in lines if len(line.text) < _GAP_MARKER and line.repeats == 1}
        self.offered = len(self._offers)
        self.overflowed = self.offered < len(lines)

    def __iter__(self) -> Iterator[LineOffer]:
        return iter(self._offers)

    def without_tiny_gaps(self, offers: list[LineOffer]) -> list[LineOffer]:
        """With the lines between them that are shorter than the marker of their gap."""
        filled = list(offers)
        for before, after in pairwise(sorted((offer.line for offer in offers), key=lambda line: line.key)):
            numbers = range(before.last + 1, after.number)
            if (
                before.position == after.position
                and len(numbers) <= _GAP_MARKER
                and before.repeats == after.repeats == 1
            ):
                gap = [line for number in numbers if (line := self._tiny.get((after.position, number)))]
                if len(gap) == len(numbers) and sum(len(line.text) + 1 for line in gap) <= len(
                    f"[from line {after.number}]\n"
                ):
                    filled += (LineOffer(line, None, self) for line in gap)
        return filled

    def cost_of(self, line: Line, text: str, alone: bool) -> int:
        if alone:
            return self._form.cost(entry_of(text_record([line], [text])))
        return max(self._form.cost(entry_of(Text(1, 1, f"\n{text}"))) - self._frame, 1)

    def _priced(self, lines: Iterable[Line]) -> Iterator[LineOffer]:
        earlier: dict[tuple[int, int], LineOffer] = {}
        for line in lines:
            beside = earlier.get((line.position, line.number - 1)) or earlier.get((line.position, line.number + 1))
            offer = LineOffer(line, beside if line.repeats == 1 else None, self)
            if line.repeats == 1:
                earlier[line.key] = offer
            yield offer


def _enough(lines: list[Line], budget: int) -> Iterator[Line]:
    for line in lines:
        yield line
        # A CI runner's time stamp may go.
        if (budget := budget - max(min(len(line.text), USEFUL_START) - 30, 0) // 2 - 1) < 0:
            return


class Passage:
    """Chosen lines that follow one another."""

    def __init__(self, offers: list[LineOffer], cap: int | None) -> None:
        lines, texts = [offer.line for offer in offers], [offer.text(cap) for offer in offers]
        self.position = lines[0].position
        self.record = text_record(lines, texts)
        whole = [line for line, text in zip(lines, texts, strict=True) if text == line.text and not line.altered]
        self.is_shortened = len(whole) < len(lines)
        self.whole_lines = (
            [(self.position, line.number, line.last) for line in whole]
            if self.is_shortened
            else [(self.position, self.record.line, self.record.end_line)]
        )


def passages_of(offers: Iterable[LineOffer], cap: int | None) -> list[Passage]:
    by_line = {offer.line.key: offer for offer in offers}
    runs = runs_of(offer.line for offer in by_line.values())
    return [Passage([by_line[line.key] for line in run], cap) for run in runs]


def items_produced(excerpt: "Excerpt", passages: list[Passage]) -> int:
    """The text's records: those that came as such and, of raw text, each passage and each gap."""
    produced = excerpt.record_count
    following = {position: first for position, (first, _) in excerpt.raw_spans.items()}
    for passage in passages:
        if passage.position in following:
            produced += 1 + (passage.record.line > following[passage.position])
            following[passage.position] = passage.record.end_line + 1
    return produced + sum(following[position] <= last for position, (_, last) in excerpt.raw_spans.items())
