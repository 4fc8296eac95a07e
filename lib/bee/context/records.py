"""What bee-estimate and bee-audit write."""

from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from bee.stream.records import Count, InputFile, Level, LineNumber, Record
from bee.stream.summary import Summary
from bee.stream.units import counted


class Estimate(Record, tag="estimate"):
    """The size of one input. `dense` text is of a kind for which the default rule gives too few tokens."""

    path: str
    bytes: Count
    utf16_units: Count
    tokens: Count
    dense: bool = False
    against: bool = False

    plural = "estimates"
    preformatted = True

    def describe(self) -> str:
        return f"{self.tokens:>11,} {self.utf16_units:>13,}  {self.path}{' (dense)' * self.dense}"

    def as_text(self, previous: Record | None) -> str:
        if isinstance(previous, Estimate) and previous.against == self.against:
            return self.describe()
        return f"{'tokens':>11} {'UTF-16 units':>13}  {'against' if self.against else 'input'}\n{self.describe()}"


class EstimateCounts(Struct):
    files: Count = 0
    bytes: Count = 0
    binary: Count = 0


class Comparison(Struct, rename="camel"):
    """The second selection. `difference` is its tokens less those of the first, for one call."""

    counts: EstimateCounts
    utf16_units: Count | None
    tokens: Count | None
    difference: int | None


class EstimateSummary(Summary):
    """`tokens` is one call's input, counted by `method`. `fits` is null without a window, or if input is missing."""

    command: str = "bee-estimate"
    counts: EstimateCounts = msgspec.field(default_factory=EstimateCounts)
    utf16_units: Count | None = None
    tokens: Count | None = None
    method: str | None = None
    calls: Count | None = None
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    total_tokens: Count | None = None
    window: Count | None = None
    fits: bool | None = None
    against: Comparison | UnsetType = UNSET
    estimated_cost: float | UnsetType = UNSET
    currency: str | UnsetType = UNSET

    records = (Estimate,)

    def describe(self) -> str:
        if self.tokens is None:
            return "nothing measured"
        about = "about " * (self.method or "").startswith("estimate")
        answer = f"{about}{self.tokens:,} tokens in {counted(self.counts.files, 'input')}"
        if self.fits is not None:
            answer += f"; {'fits' if self.fits else 'does not fit'} {self.window:,}"
        return "\n".join([answer, *self._details()])

    def _details(self) -> list[str]:
        skipped = f"; skipped {counted(self.counts.binary, 'binary file')}" if self.counts.binary else ""
        lines = [f"method: {self.method}{skipped}"]
        if self.calls and self.total_tokens != self.tokens:
            parts = f"{self.input_tokens:,} in + {self.output_tokens:,} out = {self.total_tokens:,} tokens"
            lines.append(f"{counted(self.calls, 'call')}: {parts}")
        if self.against and self.against.difference is not None:
            lines.append(f"against: {self.against.tokens:,} tokens ({self.against.difference:+,})")
        if self.estimated_cost is not UNSET:
            lines.append(f"estimated cost: {self.estimated_cost:,.4f} {self.currency}")
        return lines


class Place(Struct, rename="camel", omit_defaults=True):
    path: str
    line: LineNumber
    end_line: LineNumber
    similarity: float | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" + ("" if self.similarity is None else f" ({self.similarity:.0%} alike)")


class Finding(Record, tag="finding"):
    """A block of the source that also stands in `otherCount` places, the first hundred of which are `others`."""

    path: str
    line: LineNumber
    end_line: LineNumber
    characters: Count
    match: Literal["exact", "near"]
    others: list[Place]
    other_count: Count
    similarity: float | None = None

    plural = "findings"
    shortenable = ("others",)

    def describe(self) -> str:
        shown = self.others[:3]
        more = f" and {self.other_count - len(shown)} more" if self.other_count > len(shown) else ""
        relation = "also at" if self.match == "exact" else "much like"
        return f"{self.characters:,} characters {relation} {', '.join(map(str, shown))}{more}"

    def severity(self) -> Level:
        return "warning"


ReferenceKind = Literal["path", "link", "import", "make-target", "script", "glob"]
_LACKS: dict[ReferenceKind, str] = {
    "path": "{} does not exist",
    "link": "the link to {} leads nowhere",
    "import": "the import @{} leads nowhere",
    "make-target": "no makefile has the target {}",
    "script": "no package.json has the script {}",
    "glob": "the glob {} matches no file",
}


class StaleReference(Record, tag="stale-reference"):
    """Something that an instruction names and the project lacks. `sameName` is the one path that ends alike."""

    path: str
    line: LineNumber
    end_line: LineNumber
    kind: ReferenceKind
    reference: str
    same_name: str | None = None

    plural = "staleReferences"

    def describe(self) -> str:
        return _LACKS[self.kind].format(self.reference) + (f"; there is {self.same_name}" if self.same_name else "")

    def severity(self) -> Level:
        return "warning"


class Section(Record, tag="section"):
    """From one heading of the source to the next. Its three sizes add up to all of its normalised text."""

    path: str
    line: LineNumber
    end_line: LineNumber
    body_characters: Count
    heading_characters: Count
    boundary_characters: Count
    heading: str | None = None

    plural = "sections"
    shortenable = ("heading",)

    def describe(self) -> str:
        under = "before the first heading" if self.heading is None else f'under "{self.heading}"'
        return f"{self.body_characters:,} characters {under}"


class AuditCounts(Struct, rename="camel"):
    """`blocks` and `sections` are the source's, and `repeatedCharacters` those of it that have a finding."""

    files: Count = 0
    blocks: Count = 0
    sections: Count = 0
    repeated_characters: Count = 0
    # With --stale: those that could be checked, and those of them that lead nowhere.
    references: Count | UnsetType = UNSET
    stale_references: Count | UnsetType = UNSET


class AuditSummary(Summary):
    """A finding is a candidate: a match does not prove that a rule is safe to delete."""

    command: str = "bee-audit"
    counts: AuditCounts = msgspec.field(default_factory=AuditCounts)
    total_findings: Count | None = None

    records = (Finding, StaleReference, Section, InputFile)

    def describe(self) -> str:
        counts, parts = self.counts, []
        if counts.references is not UNSET:
            parts.append(f"{counts.stale_references} stale of {counted(counts.references, 'reference')}")
        if self.total_findings is not None:
            size = f", {counts.repeated_characters:,} characters" if self.total_findings else ""
            parts.append(f"{counted(self.total_findings, 'finding')}{size}")
        return "; ".join([*parts, f"{counted(counts.files, 'file')} read"]) if parts else "nothing compared"
