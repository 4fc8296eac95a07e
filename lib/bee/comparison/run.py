"""What a comparison needs to know of one run."""

import hashlib
import sys
from typing import Literal

from msgspec import Struct

from bee.comparison.coverage import FileLines
from bee.comparison.records import Kind, Totals
from bee.console.records import Event
from bee.files.spool import Spool
from bee.findings.diagnosis import masked
from bee.findings.records import Diagnostic, FindingRecord, TestRecord
from bee.stream.entries import Entry
from bee.stream.records import Text
from bee.stream.summary import Check
from bee.stream.units import clip

Told = FindingRecord | Event
# The check that gave a finding.
Origin = Literal["tests", "lint", "log"]

# No record of a repeat has more.
MESSAGE_UNITS = 200
DIGEST_BYTES = 8


def digest_of(class_name: str, name: str) -> bytes:
    return hashlib.blake2b(f"{class_name}\0{name}".encode(errors="replace"), digest_size=DIGEST_BYTES).digest()


class BriefFinding(Struct, gc=False, array_like=True):
    """A record without its details. `name` is a test's name or a rule, and `group` a test's class or a level."""

    kind: Kind
    origin: Origin
    name: str
    group: str
    path: str
    line: int
    column: int
    message: str
    # Whether the message goes on.
    is_clipped: bool
    cause: str
    # For a test: the totals of the run in which it failed.
    among: Totals | None = None
    # How many runs have not shown it since, and how many tests the largest of them executed.
    unseen: int = 0
    unseen_among: int = 0

    @classmethod
    def of(cls, record: Told) -> "BriefFinding":
        name = group = ""
        if isinstance(record, TestRecord):
            name, group = record.name, record.class_name or ""
        elif isinstance(record, Diagnostic | Event):
            name, group = getattr(record, "rule", None) or "", record.level or ""
        kind: Kind = record.__struct_config__.tag  # type: ignore[assignment]
        origin: Origin = "log"
        if not record.log_lines and kind in ("test", "run-error", "diagnostic"):
            origin = "lint" if kind == "diagnostic" else "tests"
        message = clip(record.message or "", MESSAGE_UNITS)
        return cls(
            kind, origin, name, sys.intern(group), sys.intern(getattr(record, "path", None) or ""),
            getattr(record, "line", None) or 0, getattr(record, "column", None) or 0, sys.intern(message),
            message != (record.message or "") or "message" in record.shortened,
            sys.intern(getattr(record, "cause", None) or masked(message)),
        )  # fmt: skip

    def headline(self) -> str:
        return self.message.partition("\n")[0]

    def digest(self) -> bytes:
        return digest_of(self.group, self.name)


class ComparedRun:
    def __init__(self) -> None:
        self.findings: list[BriefFinding] = []
        # The record of each finding, in the same order.
        self.records: Spool[Told] = Spool(Told)  # type: ignore[arg-type]
        self.coverage: dict[str, FileLines] = {}
        # What was checked, and with what result.
        self.checks: dict[str, Check] = {}
        self.totals: Totals | None = None
        # Digests. Unless the run `names_all`, a test that is in neither may have passed or been skipped.
        self.passed: set[bytes] = set()
        self.skipped: set[bytes] = set()
        self.names_all = True
        self.names_skipped = True
        self.has_failed = False
        self.is_whole = True
        # Why the findings may not be all that went wrong.
        self.unexplained: list[str] = []
        # Why a failure that is known may still hide new ones.
        self.obstacles: list[str] = []
        self.has_read_text = False
        # Whether it is text in which no tool was recognised, and that no command vouches for.
        self.is_unknown_text = False
        # What a stream brought besides its findings: summaries, other records, and text that no reader took.
        self.summaries: list[Entry] = []
        self.others: Spool[bytes] = Spool(bytes)
        self.texts: list[Text] = []
        self.log_recall: str | None = None

    def subjects(self) -> set[str]:
        """What a later run must show in order to be compared with it."""
        return {*self.checks} - {"log"} | {"tests"} if self.totals else {*self.checks}

    def shows(self, subject: str) -> bool:
        if subject == "tests":
            return self.totals is not None or any(it.kind == "test" for it in self.findings)
        if subject == "log":
            return self.has_read_text or bool(self.checks.keys() - {"coverage"})
        return subject in self.checks or (subject == "lint" and "log" in self.checks and not self.is_unknown_text)

    def is_sound(self) -> bool:
        """Whether it went to its end, so that what it does not show is not there."""
        return self.is_whole and not (self.unexplained or self.obstacles)


class Baseline(Struct):
    """What a new run is compared with."""

    findings: list[BriefFinding] = []
    coverage: dict[str, FileLines] = {}
    subjects: list[str] = []
    totals: Totals | None = None

    @classmethod
    def of(cls, run: ComparedRun) -> "Baseline":
        for finding in run.findings:
            finding.among = finding.among or run.totals
        return cls(run.findings, run.coverage, sorted(run.subjects()), run.totals)

    def failed_tests(self) -> set[tuple[str, str]]:
        return {(it.group, it.name) for it in self.findings if it.kind == "test"}
