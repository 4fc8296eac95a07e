"""What bee-suspect writes."""

import msgspec
from msgspec import Struct

from bee.stream.records import Count, Fields, LineNumber, Record
from bee.stream.summary import Summary
from bee.stream.units import counted


class Suspect(Record, tag="suspect"):
    """A piece of the change that may explain failures. `rank` 1 is the likeliest; none is proven.

    `text` has its lines with their marks. `line` and `endLine` are the first and last that it changes or, if it only
    removes, the line before; a deleted or binary file has neither. It has evidence for as many `failures`, of which
    `explains` names the first, and `causes` has their ids.
    """

    rank: LineNumber
    path: str
    text: str
    failures: Count
    explains: list[str]
    why: list[str]
    line: LineNumber | None = None
    end_line: LineNumber | None = None
    declaration: str | None = None
    causes: list[str] = []

    plural = "suspects"
    shortenable = ("explains", "why")
    dispensable = ("causes",)

    def describe(self) -> str:
        where = f", in {self.declaration}" if self.declaration else ""
        if self.minor:
            return f"suspect {self.rank}{where}"
        others = f" and {self.failures - 1} more" if self.failures > 1 else ""
        first = f"suspect {self.rank}{where}, for {''.join(self.explains[:1])}{others}"
        return "\n  ".join([first, *_dedented(self.text.split("\n")), "why: " + "; ".join(self.why)])

    def section(self) -> str:
        return "Suspects"

    def shortening_note(self) -> str:
        return " [shortened: text]" if "text" in self.shortened and not self.minor else ""

    @classmethod
    def by_name(cls, fields: Fields) -> Fields:
        return fields if "line" in fields else {name: value for name, value in fields.items() if name != "path"}

    @classmethod
    def shorten(cls, fields: Fields, cap: int) -> Fields:
        from bee.diffs.shortening import shorter

        text = shorter(fields["text"], 1, 2 * cap)
        return super().shorten(fields, cap) | ({"text": text} if len(text) < len(fields["text"]) else {})


def _dedented(lines: list[str]) -> list[str]:
    if not all(line[:1] in "+- " for line in lines):
        return lines
    margin = min((len(it) - len(it[1:].lstrip()) for it in lines if it[1:].strip()), default=1)
    return [f"{line[:1]} {line[margin:]}".rstrip() for line in lines]


class SuspectCounts(Struct):
    """`edits` are the pieces of the change: its hunks, split by declaration. It is null if the change was not read.

    The `unexplained` among the `failures` have no suspect.
    """

    failures: Count = 0
    edits: Count | None = None
    suspects: Count = 0
    unexplained: Count = 0


class SuspectSummary(Summary):
    """It carries the worst verdict upstream, but cannot see the exit code of the program there."""

    command: str = "bee-suspect"
    counts: SuspectCounts = msgspec.field(default_factory=SuspectCounts)
    producer_exit_code: None = None

    records = (Suspect,)

    def describe(self) -> str:
        counts = self.counts
        if not counts.failures:
            return "no finding to explain"
        if not counts.edits:
            return "no suspect: " + ("the change was not read" if counts.edits is None else "nothing changed")
        among = f"among {counted(counts.edits, 'edit')}"
        if not counts.suspects:
            return f"no suspect {among}: no evidence was found, which clears none"
        rest = f"; none for {counts.unexplained} of {counts.failures} failures" if counts.unexplained else ""
        return f"{counted(counts.suspects, 'suspect')} {among}, a ranking and no proof{rest}"
