"""What bee-compare writes, beside the findings themselves."""

from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from bee.coverage.records import Measure
from bee.findings.records import Diagnostic, ExceptionRecord, RunError, TestRecord
from bee.stream.records import Count, Level, LineNumber, Record
from bee.stream.summary import Check, Summary
from bee.stream.units import counted

Kind = Literal["test", "diagnostic", "exception", "run-error", "event", "coverage"]
GoneReason = Literal["absent", "skipped", "not-named", "not-checked"]
FailOn = Literal["any", "new"]

_WHY_GONE: dict[GoneReason, str] = {
    "absent": "gone",
    "skipped": "skipped, not fixed",
    "not-named": "gone from the failures, but not seen to pass",
    "not-checked": "gone, but not checked this time",
}


class _EarlierFinding(Record, kw_only=True):
    """`name` is a test's name or a diagnostic's rule, and `message` the first line of what it said."""

    kind: Kind
    name: str | None = None
    class_name: str | None = msgspec.field(default=None, name="class")
    path: str | None = None
    message: str | None = None
    cause_size: Count | None = None

    shortenable = ("message",)

    def is_repeat(self) -> bool:
        return self.minor

    def is_for_people(self) -> bool:
        return not self.minor

    def place(self) -> str:
        return ""

    def shortening_note(self) -> str:
        return ""

    def section(self) -> str:
        return type(self).__name__

    def _what(self) -> str:
        others = f" and {self.cause_size - 1} more" if self.cause_size and self.cause_size > 1 else ""
        if self.kind == "test":
            return f"{self.name}{others}" + (f" (was: {self.message})" if self.message else "")
        title = " ".join(filter(None, [self.name or self.kind, self.path and f"in {self.path}"]))
        return f"{title}{others}" + (f": {self.message}" if self.message else "")


class Fixed(_EarlierFinding, tag="fixed", kw_only=True):
    """A finding of the earlier run that is fixed. The first of each cause leads, with `causeSize`.

    A test is `inferred` if the run names no passes, and only its totals show that the test passed.
    """

    inferred: bool = False

    plural = "fixed"

    def describe(self) -> str:
        return f"fixed{', by the totals' * self.inferred}: {self._what()}"


class Gone(_EarlierFinding, tag="gone", kw_only=True):
    """A finding of the earlier run that is neither there nor known to be fixed. The first of each cause leads."""

    reason: GoneReason

    plural = "gone"

    def describe(self) -> str:
        return f"{_WHY_GONE[self.reason]}: {self._what()}"


class Flaky(Record, tag="flaky", kw_only=True):
    """A test that `failed` in some of its `runs` and passed in the others. `sameCode` is true, or null if unknown."""

    name: str
    class_name: str | None = msgspec.field(default=None, name="class")
    runs: Count
    failed: Count
    same_code: bool | None

    plural = "flaky"

    def describe(self) -> str:
        name = ".".join(
            filter(None, [None if self.name.startswith(self.class_name or "") else self.class_name, self.name])
        )
        how_often = f"{name} failed {self.failed} of {self.runs} runs"
        if self.same_code:
            return f"flaky: {how_often} of the same code"
        return f"perhaps flaky: {how_often}; whether the code was the same is unknown"

    def section(self) -> str:
        return "Flaky"

    def severity(self) -> Level:
        return "warning"


class CoverageLoss(Record, tag="coverage-loss", kw_only=True):
    """The lines of a file that no test runs, and that ran or were not there before. `line` is the first.

    With `exact: false`, the file has changed, and its lines were told apart by their pattern alone.
    """

    path: str
    line: LineNumber
    lost: list[tuple[LineNumber, LineNumber]]
    lines: Measure
    previous_lines: Measure
    exact: bool = True

    plural = "coverageLosses"
    shortenable = ("lost",)

    def describe(self) -> str:
        ranges = ",".join(str(first) if first == last else f"{first}-{last}" for first, last in self.lost)
        measures = f"{self.previous_lines.fraction()} to {self.lines.fraction()}"
        return f"lost coverage: {'' if self.exact else 'probably '}{ranges} (lines {measures})"

    def section(self) -> str:
        return "New"

    def severity(self) -> Level:
        return "warning"


class Totals(Struct, frozen=True, gc=False):
    """A run's tests, as its reports or its runners count them."""

    passed: Count = 0
    failed: Count = 0
    skipped: Count = 0

    @property
    def executed(self) -> int:
        return self.passed + self.failed


class CompareCounts(Struct):
    """`new` includes the files that lost coverage, and `known` those that `changed`.

    `flaky` counts only the tests whose code is known to have been the same.
    """

    new: Count = 0
    fixed: Count = 0
    known: Count = 0
    gone: Count = 0
    changed: Count | UnsetType = UNSET
    flaky: Count | UnsetType = UNSET

    def describe(self) -> str:
        parts = [f"{self.new} new" if self.new else "nothing new"]
        parts += [f"{self.fixed} fixed"] * bool(self.fixed)
        parts += [f"{self.known} known" + f" ({self.changed} changed)" * bool(self.changed)] * bool(self.known)
        return ", ".join(parts + [f"{self.gone} gone"] * bool(self.gone) + [f"{self.flaky} flaky"] * bool(self.flaky))


class CompareSummary(Summary):
    """`tests` and `checks` are about the new run. It is `unexplained` if it failed in a way that no finding tells.

    `logRecall` is the id under which bee-recall has a log that came down the pipe.
    """

    command: str = "bee-compare"
    counts: CompareCounts = msgspec.field(default_factory=CompareCounts)
    tests: Totals | None = None
    checks: list[Check] = []
    unexplained: bool = False
    log_recall: str | UnsetType = UNSET

    records = (RunError, TestRecord, ExceptionRecord, Diagnostic, CoverageLoss, Flaky, Fixed, Gone)

    def headline(self) -> str:
        if self.status != "complete" or (self.unexplained and not self.counts.new):
            # What was not seen may be new.
            return self.counts.describe().replace("nothing new", "no verdict on what is new")
        return self.counts.describe()

    def describe(self) -> str:
        passed = f"; {counted(self.tests.passed, 'test')} passed" if self.tests else ""
        passed += "".join(f"; {it.result}" for it in self.checks if it.name == "coverage")
        return self.headline() + passed + f"\nthe whole log: bee-recall {self.log_recall}" * bool(self.log_recall)

    def rows(self) -> list[Check]:
        return self.checks
