"""JUnit XML, in the dialects of pytest, Surefire, Jest, gotestsum, nextest, PHPUnit, CTest and others."""

import re
from itertools import chain

from bee.files.xml import TEXT, Attributes, Closer, Opener
from bee.findings.records import Outcome
from bee.findings.result import Result
from bee.results.report import ReportReader, attribute_values, counter, joined, seconds_of

# Any other word is an outcome that is unknown. Of `status` and `result`, the later in `_GRAVITY` holds.
_STATUSES: dict[str, Outcome] = {
    **dict.fromkeys(("", "run", "pass", "passed", "success", "successful", "ok", "completed"), "passed"),
    **dict.fromkeys(
        ("disabled", "notrun", "skipped", "skip", "ignored", "pending", "suppressed", "untested"), "skipped"
    ),
    **dict.fromkeys(("fail", "failed", "failure", "error", "errored"), "failed"),
}
_GRAVITY = ("passed", "skipped", "unknown", "failed")
_TOLERATED = "TEST_CASE tagged with !mayfail"
_RUNNER_BY_SUITE_NAME = {
    "pytest": "pytest",
    "jest tests": "jest",
    "vitest tests": "jest",
    "nextest-run": "nextest",
}
_CLASS_AND_NAME = r'<testcase (?=(?:name="[^"]*+" )?classname="([^"]*+)")(?:classname="[^"]*+" )?name="([^"]*+)"'
_OUTPUT_SEARCHED = 1 << 16


class _Suite:
    def __init__(self, attributes: Attributes, explained_before: int) -> None:
        self.name = attributes.get("name", "")
        self.declared = counter(attributes, "failures", "errors")
        self.explained_before = explained_before
        self.unexplained = 0
        self.failure: Result | None = None


def _could_not_start(case: Attributes, message: str) -> bool:
    """CTest writes such a test as skipped, and fails on it. A true skip has `SKIP_` as its reason."""
    is_ctest = case.get("status") == "notrun" and "result" not in case and case.get("name") == case.get("classname")
    return is_ctest and bool(message) and not message.startswith(("SKIP_", "Disabled"))


class JunitReader(ReportReader):
    _previous: Attributes
    # A pass, unless the next case repeats its name, as a retry does.
    routine = (
        rb"""testcase((?: (?:class)?name="[^"]*+"){2})(?: (?:time|file|line|assertions)="[^"]*+")*+ ?"""
        rb"(?:/>|>(?:\s*+<system-(?:out|err)(?: ?/>|>%s</system-(?:out|err)>))*+\s*+</testcase>)"
        rb"(?=\s*+<testcase(?!\1)[^<]*+<)" % TEXT
    )

    def takes_in_bulk(self, run: bytes) -> bool:
        taken = not self._failed_in_go and (self._name_passes(run) or self.count_as_passed(run, b"<testcase "))
        self._previous = {} if taken else self._previous
        return taken

    def _name_passes(self, run: bytes) -> bool:
        if self.keep_passed or not self.watched.wants_all:
            return False
        passes = attribute_values(chain.from_iterable(re.findall(_CLASS_AND_NAME, run.decode())))
        if passes is None or len(passes) != 2 * run.count(b"<testcase "):
            return False
        self.report.passes += passes
        self.report.tally["passed"] += len(passes) // 2
        return True

    def elements(self) -> dict[str, Opener]:
        self._suites = [_Suite({}, 0)]
        self._runner = ""
        # A case becomes a Result only when it has more to say than that it passed.
        self._case: Attributes | None = None
        self._result: Result | None = None
        self._previous = {}
        self._attempt: Result | None = None
        self._explained = 0
        self._failed_in_comments = 0
        # The result at hand, if its runner has said that it may fail.
        self._tolerated: Result | None = None
        self._failed_in_go: set[tuple[str, str]] = set()
        return {
            "testsuites": self._suite,
            "testsuite": self._suite,
            "testcase": self._start_case,
            "failure": lambda attributes: self._failure(attributes, ""),
            "error": lambda attributes: self._failure(attributes, "error"),
            "skipped": self._skipped,
            "flakyfailure": self._flaky,
            "flakyerror": self._flaky,
            "stacktrace": self.text_into(lambda: self._attempt, "trace"),
            "system-err": self._output,
            "system-out": self._output,
            "time": self._time,
            "failures": self._counter_element,
            "errors": self._counter_element,
            "property": self._property,
        }

    def _suite(self, attributes: Attributes) -> Closer:
        suite = _Suite(attributes, self._explained)
        self._runner = _RUNNER_BY_SUITE_NAME.get(suite.name, self._runner)
        self._suites.append(suite)
        return self._end_suite

    def _end_suite(self) -> None:
        suite = self._suites.pop()
        if suite.failure:
            self.add(suite.failure)
        # One suite's flaky test must not explain away another suite's counter.
        explained = self._explained - suite.explained_before
        self._suites[-1].unexplained += max(suite.declared - explained, suite.unexplained)

    def _property(self, attributes: Attributes) -> None:
        if attributes.get("name") == "go.version":
            self._runner = "go"

    def _counter_element(self, _attributes: Attributes) -> Closer | None:
        if self._case is not None:
            return None
        suite = self._suites[-1]
        return self.capture(lambda text: setattr(suite, "declared", suite.declared + counter({"": text}, "")))

    def _start_case(self, attributes: Attributes) -> Closer:
        if self._case is not None:
            # A case within a case: settle the outer one, so that neither is lost.
            self._end_case()
        self._case = attributes
        return self._end_case

    def _current(self, case: Attributes) -> Result:
        if self._result is None:
            words = [case.get(name, "").strip() for name in ("status", "result")]
            outcomes = {_STATUSES.get(word.lower(), "unknown"): word for word in words}
            outcome = max(outcomes, key=_GRAVITY.index)
            self._explained += outcome == "failed"
            self._result = Result(
                case.get("name", ""), outcome, case.get("classname") or case.get("class", ""),
                seconds=seconds_of(case.get("time")), file=case.get("file", ""), line=case.get("line", ""),
                runner=self._runner, reported_outcome=outcomes.get("unknown", ""),
            )  # fmt: skip
        return self._result

    def _end_case(self) -> None:
        case, previous = self._case, self._previous
        if case is None:
            return
        self._previous, self._case = case, None
        name = case.get("name")
        if not (
            self._result or not name or self.keep_passed or "status" in case or "result" in case
            or name == previous.get("name") or name in self.watched or self._failed_in_go
        ):  # fmt: skip
            self.report.tally["passed"] += 1
            return
        result = self._current(case)
        self._result = None
        if result.outcome == "passed" and name is None and "classname" not in case:
            self.report.errors.append(
                Result(message="a test case has no name and no result; pytest writes that when it is interrupted")
            )
            self.doubt("aborted", "a nameless test case shows that the run was cut short; run the tests again")
            return
        self._notice_retries(result, previous)
        self.add(result)

    def _notice_retries(self, result: Result, previous: Attributes) -> None:
        identity = result.class_name, result.name
        if result.runner == "pytest" and result.outcome == "passed":
            # pytest-rerunfailures writes each failed attempt as an empty case of the same name.
            if identity == (previous.get("classname"), previous.get("name")):
                result.flaky = True
        elif result.runner == "go" and result.outcome == "failed":
            self._failed_in_go.add(identity)
        elif result.outcome == "passed" and identity in self._failed_in_go:
            self.report.retried.add(identity)
        kept = self.report.kept.latest
        if result.runner == "pytest" and kept and (kept[-1].class_name, kept[-1].name) == identity and kept[-1].flaky:
            kept[-1].flaky = False

    def _failure(self, attributes: Attributes, reported: str) -> Closer:
        if self._case is not None:
            result = self._current(self._case)
        else:
            suite = self._suites[-1]
            result = suite.failure = suite.failure or Result(suite.name, "passed", runner="suite")
        if result is self._tolerated:
            self._explained += 1
            return lambda: None
        if result.outcome != "failed" or result.flaky:
            result.outcome, result.reported_outcome, result.flaky = "failed", reported, False
            result.kind = result.message = result.trace = ""
        self._explained += 1
        result.kind = result.kind or attributes.get("type", "")
        result.message = joined(result.message, attributes.get("message", ""))
        if "file" in attributes and "line" in attributes:
            result.file, result.line = attributes["file"], attributes["line"]
        return self.capture(lambda text: setattr(result, "trace", joined(result.trace, text)))

    def _skipped(self, attributes: Attributes) -> Closer | None:
        result = None if self._case is None else self._current(self._case)
        if result is None or self._case is None:
            return None
        kind, message = attributes.get("type", "").lower(), attributes.get("message", "")
        if kind == "todo" or message == _TOLERATED:
            self._tolerated, result.kind, result.trace = result, "", ""
        elif result.outcome in ("failed", "unknown"):
            return None
        elif _could_not_start(self._case, message):
            result.outcome, result.reported_outcome, result.message = "failed", "Not Run", message
            return None
        result.outcome, result.message = "skipped", message
        result.reported_outcome = "xfail" if "xfail" in kind else "todo" * (kind == "todo")
        return self.capture(lambda text: setattr(result, "message", result.message or text))

    def _flaky(self, attributes: Attributes) -> Closer | None:
        self._explained += 1
        result = None if self._case is None else self._current(self._case)
        if result is None or result.outcome != "passed" or result.flaky:
            return None
        result.flaky, result.kind, result.message = (
            True,
            attributes.get("type", ""),
            attributes.get("message", ""),
        )
        self._attempt = result
        return lambda: setattr(self, "_attempt", None)

    def _output(self, _attributes: Attributes) -> Closer | None:
        result = self._result
        if result is None or result.outcome != "failed" or ":" in result.trace:
            return None
        return self.capture(lambda text: setattr(result, "output", (result.output + text)[-_OUTPUT_SEARCHED:]))

    def _time(self, _attributes: Attributes) -> Closer | None:
        if self._case is None:
            return None
        result = self._current(self._case)
        return self.capture(lambda text: setattr(result, "seconds", seconds_of(text)))

    def comment(self, text: str) -> None:
        """Node's totals. They alone show a test that failed or timed out after its subtests had passed."""
        name, _, number = text.strip().partition(" ")
        if name in ("fail", "cancelled") and len(self.open_elements) <= 1:
            self._failed_in_comments += counter({name: number}, name)

    def conclude(self, whole: bool) -> None:
        # A failure that was cut off in the middle is a failure all the same.
        for result in (self._result, *(suite.failure for suite in self._suites)):
            if result and result.outcome == "failed":
                self.add(result)
        if whole:
            self.compare_failures(self._explained + self._suites[0].unexplained, self._explained)
            if not self.report.tally["failed"]:
                self.compare_failures(self._failed_in_comments, 0)
