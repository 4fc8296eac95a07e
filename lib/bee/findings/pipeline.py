"""What every reader of failures feeds."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import lru_cache

from bee.files.spool import Spool
from bee.findings.causes import Causes, key_of
from bee.findings.diagnosis import Diagnosis, masked
from bee.findings.records import Diagnostic, ExceptionRecord, FindingRecord, RunError, TestRecord
from bee.findings.rerun import rerun_selector
from bee.findings.result import Result
from bee.stream.units import MARKER_UNITS

_PLAIN_OUTCOMES = ("passed", "failed", "skipped", "pass", "fail", "skip", "success", "failure", "notexecuted")

LogLines = tuple[int, int] | None


class Rank(IntEnum):
    """The order of the records."""

    RUN_ERROR = 0
    NEW = 1
    FAILURE = 2
    # Printed by a run that failed, though by none of its failures.
    ASIDE = 3
    WARNING = 4
    NOTE = 5
    # Says only that something failed, or was printed by a run that passed.
    NOISE = 6


RANK_OF_LEVEL = {"error": Rank.FAILURE, "warning": Rank.WARNING, "note": Rank.NOTE, "none": Rank.NOTE}


class Findings:
    """Each `add_` method gives the record if it may be among the first, and else None."""

    def __init__(self, relative: Callable[[str], str] = str, full: bool = False) -> None:
        # How many causes have a failed test, and how many of those rest on an assertion.
        self.test_causes = self.assertions = 0
        self.rule_sizes: Counter[str] = Counter()
        self._relative, self._full = lru_cache(maxsize=1024)(relative), full
        self._causes = Causes()
        self._unknown_only: set[int] = set()
        self._flaky, self._skipped, self._passed = (Spool(TestRecord) for _ in range(3))

    def failure_causes(self) -> int:
        return self._causes.count(range(Rank.WARNING))

    def add_test(self, result: Result, rank: Rank = Rank.FAILURE, log_lines: LogLines = None) -> FindingRecord | None:
        record = _test_record(result)
        if result.outcome in ("passed", "skipped"):
            record.minor = True
            if result.message or result.trace:
                self._describe(record, Diagnosis(result, self._relative), leads=False)
            others = self._passed if result.outcome == "passed" else self._skipped
            (self._flaky if record.flaky else others).append(record)
            return None
        diagnosis = Diagnosis(result, self._relative)
        key = key_of(diagnosis.fingerprint)
        self._count(key, result, diagnosis)
        record.new = rank == Rank.NEW
        if self._causes.would_lead(key, rank):
            record.rerun = result.rerun or rerun_selector(result, diagnosis.trace)
        return self._add(record, diagnosis, key, rank, log_lines)

    def _count(self, key: int, result: Result, diagnosis: Diagnosis) -> None:
        is_first = self._causes.would_lead(key, len(Rank))
        if result.outcome != "failed":
            if is_first:
                self._unknown_only.add(key)
        elif is_first or key in self._unknown_only:
            self._unknown_only.discard(key)
            self.test_causes += 1
            self.assertions += not diagnosis.raised

    def add_run_error(
        self, result: Result, rank: Rank = Rank.RUN_ERROR, log_lines: LogLines = None
    ) -> FindingRecord | None:
        diagnosis = Diagnosis(result, self._relative)
        key = key_of(f"run {diagnosis.message}")
        return self._add(RunError("", result.name or None), diagnosis, key, rank, log_lines)

    def add_exception(
        self, result: Result, rank: Rank = Rank.FAILURE, log_lines: LogLines = None
    ) -> FindingRecord | None:
        diagnosis = Diagnosis(result, self._relative, raised=True)
        return self._add(ExceptionRecord(""), diagnosis, key_of(f"raised {diagnosis.fingerprint}"), rank, log_lines)

    def add_diagnostic(self, record: Diagnostic, rank: Rank | None = None) -> FindingRecord | None:
        """Its cause is its rule and the names in its message: two missing names are two causes."""
        headline = masked(record.message.partition("\n")[0])
        self.rule_sizes[_rule_of(record)] += 1
        rank = RANK_OF_LEVEL[record.level] if rank is None else rank
        family = record.rule or re.sub(r"[‘'\"`].*", "", headline)
        return record if self._causes.add(record, key_of(f"{record.rule} {headline}"), rank, family) else None

    def _add(
        self,
        record: TestRecord | RunError | ExceptionRecord,
        diagnosis: Diagnosis,
        key: int,
        rank: Rank,
        log_lines: LogLines,
    ) -> FindingRecord | None:
        self._describe(record, diagnosis, self._causes.would_lead(key, rank))
        record.log_lines = log_lines
        family = f"{record.path} {diagnosis.kind}"
        return record if self._causes.add(record, key, rank, family, diagnosis.raised) else None

    def _describe(self, record: TestRecord | RunError | ExceptionRecord, diagnosis: Diagnosis, leads: bool) -> None:
        message = diagnosis.message if self._full else diagnosis.bounded_message(leads)
        stack = diagnosis.stack if self._full else diagnosis.bounded_stack() if leads else ""
        is_whole = not leads or diagnosis.loses_nothing(message, stack)
        if not is_whole and len(diagnosis.stack) <= len(stack) + MARKER_UNITS:
            stack, is_whole = diagnosis.stack, True
        if message:
            record.message = message
        record.stack, record.path, record.line = stack or None, diagnosis.path, diagnosis.line
        record.shortened = ["message"] * (message != diagnosis.message)
        record.shortened += ["stack"] * (not is_whole)

    def ranked(self) -> Iterator[tuple[Rank, FindingRecord]]:
        """The first of each cause, then the repeats, then the tests that did not fail. Once."""
        sizes = dict(self.rule_sizes)
        for ranks in (range(Rank.NOISE), range(Rank.NOISE, len(Rank))):
            yield from self._in_ranks(ranks, sizes)
        for others in (self._flaky, self._skipped, self._passed):
            yield from ((Rank.NOISE, record) for record in others.drain())

    def _in_ranks(self, ranks: range, sizes: dict[str, int]) -> Iterator[tuple[Rank, FindingRecord]]:
        for rank, record in self._causes.leaders(ranks):
            if isinstance(record, Diagnostic) and (size := sizes.pop(_rule_of(record), 1)) > 1:
                record.rule_size = size
            if record.cause_size == 1 and not isinstance(record, TestRecord):
                record.cause_size = None
            yield Rank(rank), record
        for rank, record in self._causes.repeats(ranks):
            # One that a graver finding displaced came with all that a leader has.
            if isinstance(record, TestRecord) and record.rerun:
                record.rerun, record.stack = None, record.stack if self._full else None
                record.shortened = [name for name in record.shortened if name != "stack"]
            yield Rank(rank), record

    def records(self) -> Iterator[FindingRecord]:
        return (record for _, record in self.ranked())


def _rule_of(record: Diagnostic) -> str:
    """Without a rule, only the same message is a repeat."""
    return f"rule {record.rule}" if record.rule else masked(record.message.partition("\n")[0])


def _test_record(result: Result) -> TestRecord:
    record = TestRecord(result.name, result.outcome, result.class_name or None, flaky=result.flaky)
    record.execution_id = result.execution_id or None
    if result.reported_outcome.strip().lower() not in ("", *_PLAIN_OUTCOMES):
        record.reported_outcome = result.reported_outcome
    if result.seconds is not None:
        milliseconds = round(result.seconds * 1000, 3)
        record.duration_ms = int(milliseconds) if milliseconds.is_integer() else milliseconds
    return record
