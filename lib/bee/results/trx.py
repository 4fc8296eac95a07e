"""Visual Studio's TRX."""

import re
import sys

from bee.files.xml import SOUND_TEXT, Attributes, Closer, Opener, sound_attributes
from bee.findings.records import Outcome
from bee.findings.result import Result
from bee.results.report import ReportReader, counter
from bee.stream.problems import Issue

_RESULT_ELEMENTS = (
    "unittestresult", "testresultaggregation", "webtestresult", "generictestresult", "manualtestresult",
    "loadtestresult", "testresult",
)  # fmt: skip
_OUTCOMES: dict[str, Outcome] = {
    "passed": "passed",
    **dict.fromkeys(("failed", "error", "timeout", "aborted", "notrunnable"), "failed"),
    **dict.fromkeys(("notexecuted", "inconclusive", "warning", "completed"), "skipped"),
}
_FAILURE_COUNTERS = ("failed", "error", "timeout", "aborted", "notRunnable")
_UNFINISHED_COUNTERS = ("passedButRunAborted", "disconnected", "inProgress", "pending")
_HARMLESS = ("completed", "passed", "warning", "inconclusive", "notexecuted")
# xUnit and the testing platform repeat ordinary failures as run-level errors.
_ECHO = r"\[FAIL\]\s*$|^Exit code indicates failure: '2'"
_CRASH = r"(?i)\b(?:crashed|aborted|exited unexpectedly)\b"
_TIME_SPAN = r"\s*(?:(\d{1,9})\.)?(\d{1,9}):(\d\d?):(\d\d?(?:[.,]\d+)?)\s*"
# The attributes stand as vstest and the testing platform write them.
_OUTPUT = rb"\s*+<Output>\s*+<StdOut>%s</StdOut>\s*+</Output>\s*+" % SOUND_TEXT
_PASSED = rb'UnitTestResult%s outcome="Passed"%s *+(?:/>|>%s</UnitTestResult>)' % (
    sound_attributes("executionId testId testName computerName duration startTime endTime testType"),
    sound_attributes("testListId relativeResultsDirectory"),
    _OUTPUT,
)
_ENTRY = rb"TestEntry%s *+/>" % sound_attributes("testId executionId testListId")
_DEFINITION = rb"UnitTest%s>(?:\s*+<(?:Execution%s|TestMethod%s) *+/>)*+\s*+</UnitTest>" % (
    sound_attributes("name storage id"),
    sound_attributes("id"),
    sound_attributes("codeBase adapterTypeName className name"),
)


def _seconds(time_span: str) -> float | None:
    parts = re.fullmatch(_TIME_SPAN, time_span)
    if parts is None:
        return None
    days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in parts.groups("0"))
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds


class _OpenResult:
    """A result whose element has not ended yet."""

    __slots__ = ("attributes", "failed_child", "has_children", "outcome", "result")

    def __init__(self, attributes: Attributes, outcome: Outcome) -> None:
        self.attributes, self.outcome = attributes, outcome
        self.result: Result | None = None
        self.has_children = self.failed_child = False


class TrxReader(ReportReader):
    routine = b"|".join([_PASSED, _ENTRY, _DEFINITION])
    is_routine_sound = True

    def takes_in_bulk(self, run: bytes) -> bool:
        if b"<UnitTest " in run:
            defined = re.findall(r' id="([^"]*)"', run.decode().lower())
            if not (self._results_read and self._wanted.isdisjoint(defined)):
                return False
        return not self._open and self.count_as_passed(run, b"<UnitTestResult ")

    def elements(self) -> dict[str, Opener]:
        self._open: list[_OpenResult] = []
        self._run_info: Result | None = None
        self._summary_outcome: str | None = None
        self._counters: Attributes = {}
        self._parents = self._failed_parents = 0
        self._results_read = self._in_error_info = False
        # Class names stand in the definitions, which may come before or after the results.
        self._waiting: list[tuple[str, Result]] = []
        self._wanted: set[str] = set()
        self._definitions: dict[str, tuple[str, str]] = {}
        self._defined_id = ""
        return dict.fromkeys(_RESULT_ELEMENTS, self._result) | {
            "testrun": self._run,
            "results": self._results,
            "message": self.text_into(self._described, "message"),
            "stacktrace": self.text_into(self._described, "trace"),
            "text": self.text_into(lambda: self._run_info, "message"),
            "exception": self.text_into(lambda: self._run_info, "trace"),
            "unittest": self._definition,
            "testmethod": self._method,
            "resultsummary": self._summary,
            "counters": self._take_counters,
            "runinfo": self._info,
            "errorinfo": self._error_info,
        }

    def _run(self, attributes: Attributes) -> None:
        if not attributes.get("id", "").strip():
            raise self.source.fault("unsupported", "its TestRun has no id, so no test runner wrote it as TRX")

    def _results(self, _attributes: Attributes) -> Closer:
        return lambda: setattr(self, "_results_read", True)

    def _result(self, attributes: Attributes) -> Closer:
        # The writer leaves out an enum's first value, which is Error.
        outcome = _OUTCOMES.get(attributes.get("outcome", "error").strip().lower(), "unknown")
        self._open.append(_OpenResult(attributes, outcome))
        return self._end_result

    def _end_result(self) -> None:
        ended = self._open.pop()
        outcome = ended.outcome
        if self._open:
            parent = self._open[-1]
            parent.has_children = True
            parent.failed_child |= ended.failed_child or outcome in ("failed", "unknown")
        if ended.has_children and (ended.failed_child or outcome in ("passed", "skipped")):
            self._parents += 1
            self._failed_parents += outcome == "failed"
        elif outcome == "passed" and not (self.keep_passed or ended.attributes.get("testName") in self.watched):
            self.report.tally["passed"] += 1
        else:
            self._wanted.add(test_id := ended.attributes.get("testId", "").lower())
            self._waiting.append((test_id, self._result_of(ended)))

    def _result_of(self, entry: _OpenResult) -> Result:
        if entry.result is None:
            get = entry.attributes.get
            entry.result = Result(
                get("testName", ""), entry.outcome, reported_outcome=get("outcome", "Error"), runner="dotnet",
                execution_id=get("executionId", ""), seconds=_seconds(get("duration", "")),
            )  # fmt: skip
        return entry.result

    def _described(self) -> Result | None:
        return self._result_of(self._open[-1]) if self._open and self._in_error_info else self._run_info

    def _error_info(self, _attributes: Attributes) -> Closer:
        self._in_error_info = True
        return lambda: setattr(self, "_in_error_info", False)

    def _definition(self, attributes: Attributes) -> None:
        self._defined_id = attributes.get("id", "")

    def _method(self, attributes: Attributes) -> None:
        test_id = self._defined_id.lower()
        if test_id in self._wanted or not self._results_read:
            class_name = attributes.get("className", "").partition(", ")[0]
            self._definitions[test_id] = sys.intern(class_name), attributes.get("name", "")

    def _summary(self, attributes: Attributes) -> None:
        self._summary_outcome = attributes.get("outcome", "Error").strip()

    def _take_counters(self, attributes: Attributes) -> None:
        if not self._open:
            self._counters = attributes

    def _info(self, attributes: Attributes) -> Closer | None:
        outcome = attributes.get("outcome", "Error").strip()
        if outcome.lower() in _HARMLESS:
            return None
        info = self._run_info = Result(reported_outcome=outcome)

        def end() -> None:
            self._run_info = None
            info.message = info.message or f"the run reported {outcome}"
            self.report.errors.append(info)

        return end

    def conclude(self, whole: bool) -> None:
        for test_id, result in self._waiting:
            result.class_name, result.method = self._definitions.get(test_id, ("", ""))
            self.add(result)
        report, failed = self.report, self.report.tally["failed"]
        if failed:
            report.errors = [error for error in report.errors if not re.search(_ECHO, error.message.strip())]
        if not whole:
            return
        outcome = (self._summary_outcome or "").lower()
        if self._summary_outcome is None:
            self.doubt("aborted", "it has no ResultSummary, so the run may not have ended; run the tests again")
        elif (outcome not in _HARMLESS and not (failed and outcome == "failed")) or counter(
            self._counters, *_UNFINISHED_COUNTERS
        ):
            self.doubt(
                "aborted",
                f"the run ended as {self._summary_outcome}, which its results do not explain; {self._advice()}",
            )
        elif any(not failed or re.search(_CRASH, error.message) for error in report.errors):
            self.doubt("run-error", f"the run itself failed; {self._advice()}")
        self.compare_failures(counter(self._counters, *_FAILURE_COUNTERS), failed + self._failed_parents)
        executed, listed = counter(self._counters, "executed"), report.tally.total() + self._parents
        if executed > listed:
            message = f"its counters declare {executed} executed, and it lists {listed}"
            report.warnings.append(Issue("counters-differ", message, self.source.path))

    def _advice(self) -> str:
        return "see the run-error record" if self.report.errors else "see the runner's own output"
