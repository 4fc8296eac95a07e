"""The records that tell of something wrong."""

from typing import ClassVar, Literal, Self

import msgspec

from bee.stream.records import USEFUL_START, Count, Fields, Level, LineNumber, Record
from bee.stream.units import counted

Outcome = Literal["passed", "failed", "skipped", "unknown"]
SarifLevel = Literal["error", "warning", "note", "none"]

_SEVERITIES: dict[SarifLevel, Level] = {"error": "error", "warning": "warning"}
# Both sides of a comparison need more room than the start of a text does.
_ONE_LINE = 140


def _indented(text: str | None) -> str:
    return "".join(f"\n    {line}" if line else "\n" for line in text.split("\n")) if text else ""


def _and_more(size: int | None) -> str:
    return f" and {size - 1} more" if size and size > 1 else ""


def failed_from(failed: int, causes: int, unsure: int) -> str:
    """Assertions that fail at different places may have one bug behind them, so they are not called causes."""
    return f"{failed} failed in {causes} ways" if unsure > 1 else f"{failed} failed from {counted(causes, 'cause')}"


class _FindingBase(Record, kw_only=True):
    """At its shortest, a finding is one line: its place, its name and its wrong value."""

    # The first and last line of the log that the finding was read from.
    log_lines: tuple[LineNumber, LineNumber] | None = None
    # From a comparison. A known finding is `changed` if it says something else than its `previousMessage`.
    new: bool = False
    known: bool = False
    changed: bool = False
    previous_message: str | None = None

    dispensable: ClassVar[tuple[str, ...]] = ("stack", "rerun", "logLines")

    def is_repeat(self) -> bool:
        return self.minor and bool(getattr(self, "cause", None)) and not getattr(self, "cause_size", None)

    def is_for_people(self) -> bool:
        return not (self.known and self.is_repeat())

    def section(self) -> str:
        return "New" if self.new else "Known" * self.known

    def _standing(self) -> str:
        return "new " if self.new else "changed " if self.changed else "known " * self.known

    def _formerly(self) -> str:
        headline = (self.previous_message or "no message").partition("\n")[0]
        return f"; was: {headline}" * self.changed

    def is_one_line(self) -> bool:
        has_more = getattr(self, "stack", None) or getattr(self, "rerun", None)
        return not has_more and "\n" not in (getattr(self, "message", None) or "")

    def shortening_note(self) -> str:
        return "" if self.is_one_line() or self.known else super().shortening_note()

    def in_one_line(self) -> Self:
        fields = msgspec.to_builtins(self)
        changes = self.shorten(fields, USEFUL_START)
        kept = {name: value for name, value in (fields | changes).items() if changes.get(name, True) is not None}
        kept["logLines"], kept["shortened"] = self.log_lines, [name for name in changes if name != "logLines"]
        return msgspec.convert(kept, type(self))

    def _in_log(self) -> str:
        return " (log lines {}-{})".format(*self.log_lines) if self.log_lines else ""

    @classmethod
    def shorten(cls, fields: Fields, cap: int) -> Fields:
        from bee.findings.gist import condensed, gist, innermost_groups, without_middle

        changes = super().shorten(fields, cap)
        message, name = fields.get("message") or "", fields.get("name") or ""
        room = max(cap, _ONE_LINE)
        place = f"{(fields.get('path') or '').rpartition('/')[2]}:{fields.get('line')}:"
        shorter = gist(message, room, place) if cap <= USEFUL_START else condensed(message, room, place)
        if "\n" in (changes.get("stack") or "") and fields["stack"][len(changes["stack"])] != "\n":
            changes["stack"] = changes["stack"].rpartition("\n")[0]
        if shorter != message:
            changes["message"] = shorter
        if (shorter := without_middle(innermost_groups(name, room // 2), room)) != name:
            changes["name"] = shorter
        if cap <= USEFUL_START and fields.get("class") and fields["class"] in name:
            changes["class"] = None
        return changes


class TestRecord(_FindingBase, tag="test"):
    """One test result. The first of each `cause` leads, with `causeSize`; its repeats are minor."""

    name: str
    outcome: Outcome
    class_name: str | None = msgspec.field(default=None, name="class")
    reported_outcome: str | None = None
    execution_id: str | None = None
    duration_ms: float | None = None
    message: str | None = None
    stack: str | None = None
    path: str | None = None
    line: LineNumber | None = None
    cause: str | None = None
    cause_size: Count | None = None
    rerun: str | None = None
    flaky: bool = False

    plural = "tests"
    shortenable = ("stack", "class")

    def describe(self) -> str:
        named_in_full = not self.class_name or self.name.startswith(self.class_name)
        name = self.name if named_in_full else f"{self.class_name}.{self.name}"
        state = self._standing() + "flaky " * self.flaky + (self.reported_outcome or self.outcome)
        if self.minor:
            said = (self.message or "").partition("\n")[0]
            if self.known:
                tests = f"{self._standing().strip()}: {self.name}{_and_more(self.cause_size)}"
                return f"{said or 'no message'} ({tests}{self._formerly()})"
            return f"{state} {name}" + (f": {said}" if said and self.outcome != "failed" else "")
        headline, _, rest = (self.message or "no message").partition("\n")
        # A Go test's message starts with its place.
        headline = headline.removeprefix(f"{(self.path or '').rpartition('/')[2]}:{self.line}: ")
        others = _and_more(self.cause_size)
        if self.is_one_line():
            state = "" if state in ("failed", "error") else f"{state}: "
            return f"{headline} ({state}{self.name if self.path else name}{others})"
        rerun = f"\n  rerun: {self.rerun}" if self.rerun else ""
        return f"{headline}{_indented(rest)}\n  {state}: {name}{others}{self._in_log()}{rerun}{_indented(self.stack)}"

    def as_text(self, previous: Record | None) -> str:
        is_repeat = self.is_repeat() and not self.flaky
        if is_repeat and isinstance(previous, TestRecord) and previous.minor and previous._kin() == self._kin():
            return f"  and {self.name}"
        return super().as_text(previous)

    def caption(self) -> str:
        return self.name + _and_more(self.cause_size)

    def _kin(self) -> tuple[object, ...]:
        return self.cause, self.class_name, self.outcome, self.new

    def severity(self) -> Level | None:
        return "error" if self.outcome in ("failed", "unknown") else None


class RunError(_FindingBase, tag="run-error"):
    """A failure of the run itself, such as a crashed test host, a failed teardown or a missing program."""

    message: str
    name: str | None = None
    stack: str | None = None
    path: str | None = None
    line: LineNumber | None = None
    cause: str | None = None
    cause_size: Count | None = None

    plural = "runErrors"
    shortenable = ("stack",)

    def describe(self) -> str:
        headline, _, rest = self.message.partition("\n")
        where = f" in {self.name}{_and_more(self.cause_size)}" if self.name else _and_more(self.cause_size)
        return (
            f"{self._standing()}run error{where}: {headline}{self._formerly()}{_indented(rest)}{_indented(self.stack)}"
        )

    def severity(self) -> Level:
        return "error"


class ExceptionRecord(_FindingBase, tag="exception"):
    """An exception, a panic or a crash outside any test. The first of each `cause` leads; its repeats are minor."""

    message: str
    stack: str | None = None
    path: str | None = None
    line: LineNumber | None = None
    cause: str | None = None
    cause_size: Count | None = None

    plural = "exceptions"
    shortenable = ("stack",)

    def describe(self) -> str:
        headline, _, rest = self.message.partition("\n")
        headline = f"{self._standing().replace(' ', ': ')}{headline}{self._formerly()}"
        times = f" ({self.cause_size} times)" if self.cause_size and self.cause_size > 1 else ""
        if self.minor or self.is_one_line():
            return headline + times
        return f"{headline}{times}{self._in_log()}{_indented(rest)}{_indented(self.stack)}"

    def severity(self) -> Level:
        return "error"


class Diagnostic(_FindingBase, tag="diagnostic"):
    """One finding of a compiler or an analyzer. The first of each `cause` leads; its repeats are minor.

    The first of each `rule` has `ruleSize`, if there are more.
    """

    rule: str | None
    level: SarifLevel
    message: str
    path: str | None = None
    line: LineNumber | None = None
    end_line: LineNumber | None = None
    column: LineNumber | None = None
    rule_size: Count | None = None
    cause: str | None = None
    cause_size: Count | None = None

    plural = "diagnostics"

    def describe(self) -> str:
        headline, _, rest = self.message.partition("\n")
        # A run that was saved without causes is grouped by rule.
        others = _and_more(self.cause_size if self.cause else self.rule_size)
        more = "" if self.minor else _indented(rest)
        title = self._standing() + " ".join(filter(None, [self.level, self.rule]))
        return f"{title}: {headline}{others and f' ({others[1:]})'}{self._formerly()}{more}"

    def severity(self) -> Level:
        return _SEVERITIES.get(self.level, "notice")


FindingRecord = TestRecord | RunError | ExceptionRecord | Diagnostic
