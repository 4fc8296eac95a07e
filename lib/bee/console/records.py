"""What bee-log writes."""

from typing import Literal

import msgspec
from msgspec import Struct

from bee.findings.records import Diagnostic, ExceptionRecord, RunError, TestRecord
from bee.stream.records import Count, Fields, Level, LineNumber, Record, Text
from bee.stream.summary import Check, Summary
from bee.stream.units import clip, counted

EventLevel = Literal["fatal", "error", "warning", "info", "debug"]

_SEVERITIES: dict[EventLevel | None, Level] = {"fatal": "error", "error": "error", "warning": "warning"}
_LEAST_MESSAGE = 160


class Event(Record, tag="event"):
    """Lines of a service's log that differ only in ids, numbers and times. `level` is null if they have none.

    `example` is the first of them, and `message` what it says. `logLines` has the numbers of the first and the last.
    """

    level: EventLevel | None
    message: str
    count: Count
    example: str | None = None
    log_lines: tuple[LineNumber, LineNumber] | None = None
    new: bool = False
    known: bool = False

    plural = "events"
    shortenable = ("example",)
    dispensable = ("example",)

    def describe(self) -> str:
        first, last = self.log_lines or (0, 0)
        where = f"{self.count} times, lines {first}-{last}" if self.count > 1 else f"line {first}"
        where = "new, " * self.new + "known, " * self.known + where
        return f"{self.level}: {self.message} ({where})" if self.level else f"{self.message} ({where})"

    def section(self) -> str:
        return "New" if self.new else "Known" * self.known

    def shortening_note(self) -> str:
        return ""

    def severity(self) -> Level | None:
        return _SEVERITIES.get(self.level)

    @classmethod
    def shorten(cls, fields: Fields, cap: int) -> Fields:
        start = clip(fields["message"], max(cap, _LEAST_MESSAGE))
        return super().shorten(fields, cap) | (
            {"message": f"{start}…"} if len(start) + 1 < len(fields["message"]) else {}
        )


class LogCounts(Struct, rename="camel"):
    """`passed`, `failed` and `skipped` are the runners' own totals, and null unless every run gave them.

    `errors` counts error diagnostics, run errors and a service's error lines; `warnings` the other diagnostics and its
    warning lines. `causes` counts the distinct failures of all kinds. `outsideDiff` comes with a diff.
    """

    lines: Count = 0
    passed: Count | None = None
    failed: Count | None = None
    skipped: Count | None = None
    errors: Count = 0
    warnings: Count = 0
    exceptions: Count = 0
    causes: Count = 0
    outside_diff: Count | msgspec.UnsetType = msgspec.UNSET

    def describe(self, tools: list[str], is_sure: bool) -> str:
        parts = [f"{self.failed} failed"] if self.failed else []
        parts += [f"{self.passed} passed"] if self.passed is not None else []
        parts += [f"{self.skipped} skipped"] if self.skipped else []
        found = {"error": self.errors, "exception": self.exceptions, "warning": self.warnings}
        parts += [counted(number, noun) for noun, number in found.items() if number]
        parts += [f"{self.outside_diff} outside the diff"] if self.outside_diff else []
        verdict = (
            counted(self.causes, "distinct failure") if self.causes else "no failure seen" if is_sure else "no verdict"
        )
        return f"{', '.join(tools)}{': ' * bool(tools)}{', '.join(parts)}{'; ' * bool(parts)}{verdict}"


class LogSummary(Summary):
    """Exit 0 says only that no failure was seen. `tools` names those whose output was recognised.

    `logRecall` is the id under which bee-recall has the whole log, if that came down a pipe and could be saved.
    `stoppedEarly` is there if a runner gave up at a failure, and may have left tests out.
    """

    command: str = "bee-log"
    counts: LogCounts = msgspec.field(default_factory=LogCounts)
    tools: list[str] = []
    log_recall: str | None = None
    stopped_early: bool | msgspec.UnsetType = msgspec.UNSET

    records = (RunError, TestRecord, ExceptionRecord, Diagnostic, Event, Text)

    def describe(self) -> str:
        answer = self.counts.describe(self.tools, is_sure=self.status == "complete")
        if not self.counts.causes and self.exit_code == 1:
            answer += ", but a command upstream failed"
        return answer + (f"\nthe whole log: bee-recall {self.log_recall}" if self.log_recall else "")

    def rows(self) -> list[Check]:
        return [Check("log", self.counts.describe(self.tools, self.status == "complete"), self.counts.causes > 0)]
