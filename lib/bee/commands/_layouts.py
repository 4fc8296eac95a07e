"""The `--json` documents of bee-outline and of `bee graph`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate

from bee.budget.output import Bounds, Output
from bee.code.records import COLUMNS, AffectedTest, Relation, Symbol
from bee.stream.entries import Item, encode
from bee.stream.forms import Form
from bee.stream.records import Fields
from bee.stream.units import units

_TOKEN_UNITS = 3
_OTHER_PATHS = "*"
# The share of a document's budget that `omittedByPath` may take.
_PATHS_SHARE = 8


def outline_layout(document: Fields) -> Fields:
    """Rows go into `result` as plain arrays, and the document says how much of the answer it holds."""
    rows, symbols = document.pop("symbolRows"), document["symbols"]
    shortened = sum(len(record.get("shortened", ())) for record in rows + symbols)
    if document.pop("columns", None):
        values = [row["values"] for row in rows]
        if not symbols:
            del document["symbols"]
    else:
        values = [[symbol.get(name) for name in COLUMNS] for symbol in symbols]
    document["result"] = {"columns": COLUMNS, "idPrefix": document.pop("idPrefix", ""), "rows": values}
    is_cut = shortened or (document["output"] or {}).get("omittedItems")
    completeness = "incomplete" if document["status"] != "complete" else "cut" if is_cut else "complete"
    return document | {"omittedMetadata": shortened, "completeness": completeness}


class GraphLayout:
    """Adds `omittedByPath` and `legacyComplete` to the receipt, which is there even if nothing was cut."""

    def __init__(self, budget: int | str | None) -> None:
        self._produced: Counter[str] = Counter()
        self._legacy_complete = True
        self._budget = budget

    def within_tokens(self, answer: Iterable[Item], tokens: int | None, *, save: bool) -> Iterator[Item]:
        """The answer with as many of its first records as fit the tokens. The rest is a cut like any other."""
        items = list(answer)
        records = [item for item in items if isinstance(item, Relation | Symbol | AffectedTest)]
        self._produced.update(record.path for record in records)
        sizes = accumulate(units(encode(record).decode()) + 1 for record in records)
        fitting = len(records) if tokens is None else sum(size <= tokens * _TOKEN_UNITS for size in sizes)
        self._legacy_complete = fitting == len(records)
        if self._legacy_complete:
            yield from items
            return
        cut = Output(Form(), Bounds(limit=fitting, save=save))
        cut.write(items, lambda _: None)
        yield from cut.printed

    def __call__(self, document: Fields) -> Fields:
        printed = document["relations"] + document["symbols"] + document["affected"]
        uncut: Fields = {"budget": None, "returnedItems": len(printed), "omittedItems": 0, "omittedByType": {}}
        receipt = document["output"] or uncut | {"shortenedItems": 0, "recall": None}
        omitted = self._produced - Counter(record["path"] for record in printed)
        added = {"omittedByPath": self._bounded(omitted), "legacyComplete": self._legacy_complete}
        return document | {"output": receipt | added}

    def _bounded(self, omitted: Counter[str]) -> dict[str, int]:
        """The paths that lost most, and the others together."""
        room = self._budget // _PATHS_SHARE if isinstance(self._budget, int) else float("inf")
        listed: Counter[str] = Counter()
        for path, number in omitted.most_common():
            room -= len(encode({path: number}))
            listed[path if room >= 0 else _OTHER_PATHS] += number
        return dict(listed)
