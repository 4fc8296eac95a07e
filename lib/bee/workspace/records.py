"""What the workspace tools write."""

from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from bee.stream.records import Count, Level, LineNumber, Record, Source
from bee.stream.summary import Summary
from bee.stream.units import counted
from bee.workspace.running import records  # noqa: F401 - the catalog finds a subject's classes through this module

Kind = Literal["file", "folder", "link", "other"]
Action = Literal["added", "updated", "deleted", "moved", "unchanged"]
SkipReason = Literal["binary", "link", "special", "ignored"]

# Enough of a hash for --if-sha256, and what the text form shows of one.
SHORT_HASH = 12


class PathEntry(Record, tag="entry"):
    """A file, a folder or a link. `target` is where a link leads, and `ignored` means by git."""

    path: str
    kind: Kind
    bytes: Count | None = None
    target: str | None = None
    ignored: bool = False
    matches: Count | None = None

    plural = "entries"
    preformatted = True

    def describe(self) -> str:
        notes = {
            f"-> {self.target}": self.target is not None,
            counted(self.bytes or 0, "byte"): self.bytes is not None,
            counted(self.matches or 0, "match", "matches"): self.matches is not None,
            "(special)": self.kind == "other",
            "(ignored)": self.ignored,
        }
        return "  ".join(note for note, applies in notes.items() if applies)

    def as_text(self, previous: Record | None) -> str:
        return f"{self.path}{'/' * (self.kind == 'folder')}  {self.describe()}".removesuffix("  ")


class Match(Record, tag="match"):
    """A line that matches. Each file's first leads, with the file's `matches` if there are more; those are minor.

    Of a very long line, `text` is the part around the match, and starts at `column` (from 1).
    """

    path: str
    line: LineNumber
    text: str
    column: LineNumber | None = None
    matches: Count | None = None
    before: list[str] = []
    after: list[str] = []

    plural = "matches"
    shortenable = ("after",)
    dispensable = ("before",)
    preformatted = True

    def describe(self) -> str:
        more = f"  [1 of {self.matches}]" if self.matches else ""
        return (f"[from column {self.column}] " if self.column else "") + self.text + more

    def as_text(self, previous: Record | None) -> str:
        if not (self.before or self.after):
            return super().as_text(previous)
        follows = isinstance(previous, Match) and previous.path == self.path and previous.line < self.line
        shown = previous.line + len(previous.after) if isinstance(previous, Match) and follows else 0
        before = enumerate(self.before, self.line - len(self.before))
        after = enumerate(self.after, self.line + 1)
        return "\n".join(
            [
                *(f"  {number}|{text}" for number, text in before if number > shown),
                super().as_text(previous),
                *(f"  {number}|{text}" for number, text in after if number > shown),
            ]
        )

    def severity(self) -> Level:
        return "notice"


class Change(Record, tag="change"):
    """What happened to one file. `line` to `endLine` spans what is new in it, and `rawSha256` is its hash now."""

    path: str
    action: Action
    moved_from: str | None = None
    line: LineNumber | None = None
    end_line: LineNumber | None = None
    added_lines: Count = 0
    removed_lines: Count = 0
    raw_sha256: str | None = None

    plural = "changes"

    def describe(self) -> str:
        parts = [f"moved from {self.moved_from}" if self.moved_from else self.action]
        parts += [f"+{self.added_lines} -{self.removed_lines}"] if self.added_lines or self.removed_lines else []
        return ", ".join(parts + ([f"sha256 {self.raw_sha256[:SHORT_HASH]}"] if self.raw_sha256 else []))


class Place(Struct, omit_defaults=True):
    line: LineNumber
    column: LineNumber | None = None


class ReadCounts(Struct):
    """The size of the whole file or, if several were named, of the `files` that were read."""

    lines: Count | None = None
    bytes: Count | None = None
    files: Count | UnsetType = UNSET


class ReadSummary(Summary):
    """`next` is where to go on, or null at the end of the file and for several files."""

    command: str = "bee-read"
    counts: ReadCounts = msgspec.field(default_factory=ReadCounts)
    next: Place | None = None

    records = (Source,)

    def describe(self) -> str:
        if self.counts.lines is None:
            return "not read"
        if self.counts.files is not UNSET:
            return f"{counted(self.counts.lines, 'line')} in {counted(self.counts.files, 'file')}"
        whole = f"{counted(self.counts.lines, 'line')}, sha256 {(self.raw_sha256 or '')[:SHORT_HASH]}"
        if self.next is None:
            return whole
        return f"{whole}; go on at line {self.next.line}" + (f", column {self.next.column}" if self.next.column else "")


class ChangeCounts(Struct, rename="camel"):
    files: Count = 0
    added_lines: Count = 0
    removed_lines: Count = 0
    replacements: Count | UnsetType = UNSET


class ChangeSummary(Summary):
    counts: ChangeCounts = msgspec.field(default_factory=ChangeCounts)
    dry_run: bool = False

    records = (Change, Source)

    def describe(self) -> str:
        counts = self.counts
        if not counts.files:
            return "nothing changed"
        replaced = f", {counted(counts.replacements, 'replacement')}" if counts.replacements else ""
        return f"{'would change' if self.dry_run else 'changed'} {counted(counts.files, 'file')}{replaced}"


class WriteSummary(ChangeSummary):
    """`counts.files` is 0 if the file had this content already."""

    command: str = "bee-write"


class EditSummary(ChangeSummary):
    """After a refusal nothing has changed, and `source` records show the nearest lines."""

    command: str = "bee-edit"


class PatchSummary(ChangeSummary):
    """After a refusal nothing has changed, and `source` records show the nearest lines."""

    command: str = "bee-patch"


class Skipped(Struct):
    """How many paths were passed over for one reason, and the first few."""

    reason: SkipReason
    count: Count = 0
    paths: list[str] = []

    def __str__(self) -> str:
        more = f" and {self.count - len(self.paths)} more" if self.count > len(self.paths) else ""
        return f"skipped ({self.reason}): {', '.join(self.paths)}{more}"


class EntryCounts(Struct):
    entries: Count = 0


class _EntrySummary(Summary):
    counts: EntryCounts = msgspec.field(default_factory=EntryCounts)
    skipped: list[Skipped] = []

    records = (PathEntry,)

    def describe(self) -> str:
        return "\n".join([counted(self.counts.entries, "entry", "entries"), *map(str, self.skipped)])


class ListSummary(_EntrySummary):
    """`skipped` names the ignored folders that a recursive listing did not enter."""

    command: str = "bee-ls"


class FindSummary(_EntrySummary):
    """`skipped` names what git ignores."""

    command: str = "bee-find"


class GrepCounts(Struct):
    """Matching lines (with -o, matches), the files that hold them, and the files that were searched."""

    matches: Count = 0
    files: Count = 0
    searched: Count = 0


class GrepSummary(Summary):
    """`skipped` names what was not searched."""

    command: str = "bee-grep"
    counts: GrepCounts = msgspec.field(default_factory=GrepCounts)
    skipped: list[Skipped] = []

    records = (Match, PathEntry)

    def describe(self) -> str:
        counts = self.counts
        found = f"{counted(counts.matches, 'match', 'matches')} in {counts.files} of {counted(counts.searched, 'file')}"
        return "\n".join([found, *map(str, self.skipped)])
