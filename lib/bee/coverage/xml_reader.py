"""What the readers of XML coverage reports share."""

import re
from collections.abc import Sequence

import msgspec

from bee.coverage.report import CoverageReport, Unsound, count_of
from bee.files.xml import Attributes, XmlReader

# The values of an element's attributes; "" for one that it lacks.
Row = tuple[str, ...]

_decode_numbers = msgspec.json.Decoder(list[int]).decode


def plain_counts(values: Sequence[str], below: int = 10**18) -> list[int] | None:
    """The numbers, unless one needs a closer look."""
    text = ",".join(values)
    try:
        numbers = _decode_numbers(f"[{text}]")
    except ValueError:
        return None
    # The sum bounds the largest, and is quicker to find.
    is_small = sum(numbers) < below or max(numbers, default=0) < below
    return numbers if is_small and len(numbers) == len(values) and "-" not in text else None


class CoverageXmlReader(XmlReader):
    """Most elements of a report are lines. They only pile up as rows, to be converted a column at a time."""

    # Finds the row of each element in a run of the `routine`.
    routine_row: re.Pattern[str]

    def __init__(self, report: CoverageReport) -> None:
        super().__init__(report.source)
        self.report = report
        self.rows: list[Row] = []

    def takes_in_bulk(self, run: bytes) -> bool:
        self.rows += self.routine_row.findall(run.decode())
        return True

    def take_rows(self) -> list[Row]:
        rows, self.rows = self.rows, []
        return rows

    def read(self) -> None:
        whole = False
        try:
            self.parse()
            whole = True
        finally:
            self.conclude(whole)

    def conclude(self, whole: bool) -> None:
        """Keep what an unclosed element holds and, if the document is `whole`, check its totals."""
        raise NotImplementedError

    def declared(self, attributes: Attributes, name: str) -> int | None:
        try:
            return count_of(attributes[name]) if attributes.get(name) else None
        except Unsound as error:
            self.report.refuse(error, self.line, name)
            return None
