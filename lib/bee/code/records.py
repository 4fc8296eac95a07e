"""What bee-outline, bee-graph and bee-pack write."""

from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from bee.code.sources.roles import rank_of
from bee.stream.records import Count, Fields, LineNumber, Record, Source, Standing
from bee.stream.summary import Summary
from bee.stream.units import counted

SymbolKind = Literal[
    "namespace", "class", "struct", "record", "interface", "trait", "enum", "impl", "type", "function", "method",
    "constructor", "macro", "property", "field", "event", "variant", "constant", "variable",
]  # fmt: skip
RelationKind = Literal["call", "reference", "import"]
Resolution = Literal["resolved", "name-only", "external"]
Freshness = Literal["fresh", "stale"]

COLUMNS = ("id", "kind", "name", "path", "line", "endLine", "signature", "parent")
_SIGNATURE = COLUMNS.index("signature")


def _standing(path: str, kind: SymbolKind, name: str) -> Standing:
    """A public type or function says most of its file."""
    return Standing(path, rank_of(path), (kind in ("variable", "constant", "namespace")) + name.startswith("_"))


class Symbol(Record, tag="symbol"):
    """One declaration. `parent` is the id of the one that it belongs to; members are minor."""

    id: str
    kind: SymbolKind
    name: str
    path: str
    line: LineNumber
    end_line: LineNumber
    signature: str | None = None
    parent: str | None = None

    plural = "symbols"
    shortenable = ("signature",)
    dispensable = ("signature",)
    preformatted = True

    def describe(self) -> str:
        return self.signature or f"{self.kind} {self.name}"

    def standing(self) -> Standing:
        return _standing(self.path, self.kind, self.name)

    def as_text(self, previous: Record | None) -> str:
        lines = f"{self.line}-{self.end_line}" if self.end_line > self.line else str(self.line)
        if self.minor and isinstance(previous, Symbol) and previous.path == self.path:
            return f"  {lines}: {self.describe()}"
        return f"{self.path}:{lines}: {self.describe()}"


class SymbolRow(Record, tag="symbol-row"):
    """A symbol as `values` in the order of the summary's `columns`. Its `idPrefix` precedes `id` and `parent`."""

    values: tuple[str, SymbolKind, str, str, LineNumber, LineNumber, str | None, str | None]

    plural = "symbolRows"
    preformatted = True

    def describe(self) -> str:
        return "\t".join("" if value is None else str(value) for value in self.values).rstrip()

    def standing(self) -> Standing:
        _, kind, name, path, *_ = self.values
        return _standing(path, kind, name)

    @classmethod
    def by_name(cls, fields: Fields) -> Fields:
        return fields | dict(zip(COLUMNS, fields["values"], strict=True))

    @classmethod
    def shorten(cls, fields: Fields, cap: int) -> Fields:
        values = list(fields["values"])
        changes = Symbol.shorten({"signature": values[_SIGNATURE]}, cap)
        if not (changes and values[_SIGNATURE]):
            return {}
        values[_SIGNATURE] = changes["signature"]
        return {"values": values}


class Relation(Record, tag="relation"):
    """One use, at `path` and `line`, inside the declaration or file `from`, of the one called `to`.

    `resolution` is `resolved` (through scopes and imports), `name-only` (the name fits, and nothing rules
    it out) or `external` (declared outside the root). `name` is the use as written and `text` its line.
    `depth` is given from 2.
    """

    kind: RelationKind
    path: str
    line: LineNumber
    origin: str = msgspec.field(name="from")
    resolution: Resolution
    to: str | None = None
    name: str | None = None
    depth: LineNumber = 1
    text: str | None = None

    plural = "relations"
    shortenable = ("text", "name")
    dispensable = ("text",)

    def describe(self) -> str:
        origin = self.origin.removeprefix(self.path).removeprefix("#")
        to = self.name or "" if self.to is None else self.to.removeprefix(f"{self.path}#")
        verb = {"call": "calls", "reference": "uses", "import": "imports"}[self.kind]
        notes = [self.resolution] * (self.resolution != "resolved") + [f"depth {self.depth}"] * (self.depth > 1)
        said = f"{origin} {verb} {to}".lstrip() + (f" ({', '.join(notes)})" if notes else "")
        return f"{said}\n    {self.text}" if self.text else said


class AffectedTest(Record, tag="affected"):
    """A test that can reach a change, `via` these declarations and files, of which the last is changed.

    It is `guessed` if no path is resolved all the way. A test that has no `via` is itself changed.
    """

    name: str
    path: str
    line: LineNumber
    end_line: LineNumber
    via: list[str] = []
    guessed: bool = False

    plural = "affected"
    dispensable = ("via",)

    def describe(self) -> str:
        if not self.via:
            return self.name if "via" in self.shortened else f"{self.name} is changed"
        return f"{self.name} {'may reach' if self.guessed else 'reaches'} {' > '.join(self.via)}"

    def shortening_note(self) -> str:
        return ""


class OutlineCounts(Struct, rename="camel"):
    files: Count = 0
    symbols: Count = 0
    syntax_errors: Count = 0
    unsupported: Count = 0


class OutlineSummary(Summary):
    """Files are parsed as they are now, so the answer is always fresh. `columns` and `idPrefix` come with rows."""

    command: str = "bee-outline"
    counts: OutlineCounts = msgspec.field(default_factory=OutlineCounts)
    freshness: Literal["fresh"] = "fresh"
    columns: list[str] | UnsetType = UNSET
    id_prefix: str | UnsetType = UNSET

    records = (Symbol, SymbolRow)

    def describe(self) -> str:
        counts = self.counts
        parts = [f"{counted(counts.symbols, 'symbol')} in {counted(counts.files, 'file')}"]
        parts += [f"{counts.syntax_errors} with syntax errors"] * bool(counts.syntax_errors)
        parts += [f"{counts.unsupported} unsupported"] * bool(counts.unsupported)
        legend = f"\ncolumns: {' '.join(self.columns)}; id prefix: {self.id_prefix}" if self.columns else ""
        return ", ".join(parts) + legend


class GraphCounts(Struct, rename="camel"):
    """`changed` files differed from the stored graph when the command began. A query adds its relations.

    `affected` adds how many of the project's `tests` are.
    """

    files: Count = 0
    symbols: Count = 0
    changed: Count = 0
    relations: Count | UnsetType = UNSET
    resolved: Count | UnsetType = UNSET
    name_only: Count | UnsetType = UNSET
    external: Count | UnsetType = UNSET
    tests: Count | UnsetType = UNSET
    affected: Count | UnsetType = UNSET


class GraphSummary(Summary):
    """`target` is the id or path that a query was taken to mean."""

    command: str = "bee-graph"
    counts: GraphCounts = msgspec.field(default_factory=GraphCounts)
    freshness: Freshness | None = None
    target: str | None = None

    records = (Relation, Symbol, AffectedTest)

    def describe(self) -> str:
        counts = self.counts
        if self.freshness is None:
            return "no graph"
        if counts.tests is not UNSET:
            doubt = "" if self.status == "complete" else "; cannot tell which others, so run them all"
            return f"{counts.affected} of {counted(counts.tests, 'test')} can reach the change{doubt}"
        if counts.relations is UNSET:
            size = f"{counted(counts.symbols, 'symbol')} in {counted(counts.files, 'file')}"
            return f"{size}, {counts.changed} changed; {self.freshness}"
        kinds = {"resolved": counts.resolved, "name-only": counts.name_only, "external": counts.external}
        found = ", ".join(f"{number} {kind}" for kind, number in kinds.items() if number)
        return f"{found or 'no relations'}; {self.freshness}"


class PackCounts(Struct):
    """Of the `places` that were asked for, the `unresolved` and the `forbidden` got no source."""

    places: Count = 0
    sources: Count = 0
    lines: Count = 0
    unresolved: Count = 0
    forbidden: Count = 0


class PackSummary(Summary):
    """It carries the worst verdict upstream, but cannot see the exit code of the program there."""

    command: str = "bee-pack"
    counts: PackCounts = msgspec.field(default_factory=PackCounts)
    producer_exit_code: None = None

    records = (Source,)

    def describe(self) -> str:
        counts = self.counts
        parts = [f"{counted(counts.lines, 'line')} for {counted(counts.places, 'place')}"]
        parts += [f"{counts.unresolved} unresolved"] * bool(counts.unresolved)
        parts += [f"{counts.forbidden} forbidden"] * bool(counts.forbidden)
        return ", ".join(parts)
