"""A log's requests, packed so that half a million of them fit in little memory."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from bee.usage.records import Tokens

UNKNOWN = -1
# An advisor's work is spend, but part of the request that asked for it.
Origin = Literal["snapshot", "response", "sidechain", "advisor"]
# Turn, model, day and origin.
Label = tuple[str | None, str | None, str | None, Origin]
# Input, cached input, cache writes, output and reasoning.
Figures = tuple[int, int, int, int, int]
# A row is the number of its label, and its figures.
_WIDTH = 6


class Spend(Struct, gc=False):
    """The sum of some requests that share a label."""

    turn: str | None
    model: str | None
    day: str | None
    origin: Origin
    requests: int
    input: int
    cached: int
    written: int
    output: int | None
    reasoning: int | None


class Ledger:
    """A row for each request. Two rows with the same mark, a hash of its id, are one request logged twice."""

    def __init__(self) -> None:
        self.marks = array("q")
        self._cells = array("i")
        self._labels: dict[Label, int] = {}
        self._by_number: list[Label] = []
        self._spends: list[Spend] | None = None

    def __len__(self) -> int:
        return len(self.marks)

    def add(self, mark: int, label: Label, figures: Figures) -> None:
        number = self._labels.get(label)
        if number is None:
            number = self._labels[label] = len(self._by_number)
            self._by_number.append(label)
        self.marks.append(mark)
        self._spends = None
        try:
            self._cells.fromlist([number, *figures])
        except OverflowError:
            self._cells = array("q", self._cells) + array("q", [number, *figures])

    def replace(self, row: int, label: Label, figures: Figures) -> None:
        self.add(self.marks[row], label, figures)
        self._cells[row * _WIDTH : (row + 1) * _WIDTH] = self._cells[-_WIDTH:]
        self.truncate(len(self) - 1)

    def truncate(self, rows: int) -> None:
        del self.marks[rows:], self._cells[rows * _WIDTH :]
        self._spends = None

    def standing(self, row: int) -> tuple[bool, int, int]:
        """Of two sightings of a request the higher counts: the main chain's, then that with the larger output."""
        start = row * _WIDTH
        return self._by_number[self._cells[start]][3] != "sidechain", self._cells[start + 4], self._cells[start + 5]

    def keep(self, wanted: Iterable[bool]) -> None:
        marks, cells = self.marks, self._cells
        self.marks, self._cells, self._spends = marks[:0], cells[:0], None
        for row, is_wanted in enumerate(wanted):
            if is_wanted:
                self.marks.append(marks[row])
                self._cells += cells[row * _WIDTH : (row + 1) * _WIDTH]

    def spend_of(self, row: int) -> Spend:
        number, *figures = self._cells[row * _WIDTH : (row + 1) * _WIDTH]
        return self._spend(number, [1, *figures])

    def spends(self) -> list[Spend]:
        """Summed once for as long as the rows stay the same."""
        if self._spends is None:
            self._spends = self._sum_by_label()
        return self._spends

    def _sum_by_label(self) -> list[Spend]:
        sums: dict[tuple[int, bool, bool], list[int]] = {}
        rows = zip(*[iter(self._cells)] * _WIDTH, strict=True)
        for number, input_tokens, cached, written, output, reasoning in rows:
            # Rows with an unknown figure are summed apart, so that it stays negative.
            total = sums.setdefault((number, output < 0, reasoning < 0), [0, 0, 0, 0, 0, 0])
            total[0] += 1
            total[1] += input_tokens
            total[2] += cached
            total[3] += written
            total[4] += output
            total[5] += reasoning
        return [self._spend(number, total) for (number, _, _), total in sums.items()]

    def _spend(self, number: int, total: list[int]) -> Spend:
        requests, input_tokens, cached, written, output, reasoning = total
        label = self._by_number[number]
        return Spend(
            *label, 0 if label[3] == "advisor" else requests, input_tokens, cached, written,
            None if output < 0 else output, None if reasoning < 0 else reasoning,
        )  # fmt: skip


def tokens_of(spends: Sequence[Spend]) -> Tokens:
    """Their sum. Output that some lack is left out of it, and is null if that leaves none."""
    input_tokens, cached = sum(it.input for it in spends), sum(it.cached for it in spends)
    outputs = [it.output for it in spends if it.output is not None]
    reasoning = [it.reasoning for it in spends if it.reasoning is not None]
    output = sum(outputs)
    return Tokens(
        input_tokens,
        cached,
        input_tokens - cached,
        output if output or len(outputs) == len(spends) else None,
        sum(reasoning) if len(reasoning) == len(spends) else None,
        input_tokens + output,
    )
