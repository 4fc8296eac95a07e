"""The line that closes every stream."""

from typing import Any, ClassVar, Literal, Protocol

import msgspec
from msgspec import UNSET, Struct, UnsetType

from bee.stream.problems import INCOMPLETE, INVALID_USAGE, OK, Issue
from bee.stream.records import Count, Record, Text, Violation

Status = Literal["complete", "incomplete", "invalid-usage"]
ExitCode = Literal[0, 1, 4, 5]

_LEAST_EXIT_CODE = {"complete": OK, "invalid-usage": INVALID_USAGE, "incomplete": INCOMPLETE}


def status_of(exit_code: int) -> Status:
    if exit_code == INVALID_USAGE:
        return "invalid-usage"
    return "incomplete" if exit_code == INCOMPLETE else "complete"


class Receipt(Struct, rename="camel"):
    """What a budget or a limit left out, and the id with which bee-recall brings it back."""

    budget: Count | None
    returned_items: Count
    omitted_items: Count
    omitted_by_type: dict[str, Count]
    shortened_items: Count
    recall: str | None
    omitted_lines: Count | UnsetType = UNSET
    omitted_files: dict[str, Count] | UnsetType = UNSET


class Check(Struct, omit_defaults=True):
    """One thing that was checked, such as `tests`. `failed` is its own verdict; the numbers come from a comparison."""

    name: str
    result: str
    failed: bool
    new: Count | None = None
    fixed: Count | None = None
    known: Count | None = None


class Summary(Struct, tag="summary", tag_field="type", rename="camel"):
    """The verdict, the totals and the issues of one command.

    Every command's summary has these fields, and adds its own.
    """

    # A subclass sets `command` as its default, and gives each field a default that means "unknown":
    # the bare subclass is what a command prints when it fails early.
    command: str = "bee"
    schema_version: int = 1
    status: Status = "complete"
    exit_code: ExitCode = 0
    issues: list[Issue] = []
    warnings: list[Issue] = []
    omitted_issues: Count | UnsetType = UNSET
    omitted_warnings: Count | UnsetType = UNSET
    counts: Any = {}
    raw_sha256: str | None = None
    output: Receipt | None = None

    # The records that the command writes: their arrays are in its JSON document even when empty.
    records: ClassVar[tuple[type[Record], ...]] = ()

    def describe(self) -> str:
        """The command's answer in a line; further lines are printed above it."""
        counts = msgspec.to_builtins(self.counts) or {}
        return ", ".join(f"{name} {value}" for name, value in counts.items())

    def rows(self) -> list[Check]:
        """What a command that judges something adds to the table of a report."""
        return []

    def headline(self) -> str:
        """What a report's heading says beside the verdict."""
        return ""

    def worst_exit_code(self) -> int:
        """Its exit code, or the higher one that its status calls for."""
        return max(self.exit_code, _LEAST_EXIT_CODE[self.status])

    def has_succeeded(self) -> bool | None:
        """Whether the program that wrote the stream's text did. A filter's exit 0 does not tell."""
        return False if self.worst_exit_code() else None if self.command in ("bee-truncate", "bee-show") else True


class Rehearsal(Protocol):
    """Raises if a summary, and `spare` units more, could not be printed.

    A subject calls it before it changes anything, so that no change is made that cannot be told.
    """

    def __call__(self, summary: Summary, spare: int = 0, /) -> object: ...


def no_rehearsal(summary: Summary, spare: int = 0, /) -> None:
    pass


class FilterCounts(Struct, rename="camel"):
    records: Count = 0
    summaries: Count = 0
    text_lines: Count = 0


class FilterSummary(Summary):
    """A filter cannot see the exit code of the program upstream, so `producerExitCode` is null."""

    counts: FilterCounts = msgspec.field(default_factory=FilterCounts)
    producer_exit_code: None = None

    records = (Text,)

    def describe(self) -> str:
        counts = self.counts
        parts = {"records": counts.records, "summaries": counts.summaries, "text lines": counts.text_lines}
        read = ", ".join(f"{name} {number}" for name, number in parts.items() if number) or "nothing read"
        return read if counts.summaries else f"{read}; upstream exit code unknown"


class TruncateSummary(FilterSummary):
    """Closes a stream that did not come with exactly one summary of its own."""

    command: str = "bee-truncate"


class ShowSummary(FilterSummary):
    """Closes a stream that did not come with exactly one summary of its own."""

    command: str = "bee-show"


class RecallSummary(Summary):
    """Closes a selection from a saved stream, with that stream's exit code."""

    command: str = "bee-recall"
    counts: FilterCounts = msgspec.field(default_factory=FilterCounts)

    records = (Text,)

    def describe(self) -> str:
        return f"records {self.counts.records}, text lines {self.counts.text_lines}"


class ValidateCounts(Struct):
    lines: Count = 0
    invalid: Count = 0


class ValidateSummary(Summary):
    """How many lines were checked against the published schemas."""

    command: str = "bee-validate"
    counts: ValidateCounts = msgspec.field(default_factory=ValidateCounts)

    records = (Violation,)

    def describe(self) -> str:
        return f"{self.counts.invalid} of {self.counts.lines} lines invalid"
