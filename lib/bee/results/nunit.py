"""NUnit 2 and 3."""

from bee.files.xml import Attributes, Closer, Opener
from bee.findings.records import Outcome
from bee.findings.result import Result
from bee.results.report import ReportReader, counter, seconds_of, start_tag_with

_OUTCOMES: dict[str, Outcome] = {
    **dict.fromkeys(("passed", "success", "warning"), "passed"),
    **dict.fromkeys(("failed", "failure", "error", "notrunnable", "cancelled"), "failed"),
    **dict.fromkeys(("skipped", "ignored", "inconclusive", "explicit"), "skipped"),
}


def _outcome(attributes: Attributes) -> Outcome:
    if "result" in attributes:
        return _OUTCOMES.get(attributes["result"].partition("(")[0].partition(":")[0].strip().lower(), "unknown")
    if attributes.get("executed", "").strip().lower() == "false":
        return "skipped"
    successes: dict[str, Outcome] = {"true": "passed", "false": "failed"}
    return successes.get(attributes.get("success", "").strip().lower(), "unknown")


class NunitReader(ReportReader):
    routine = start_tag_with(b"test-case", b'result="Passed"') + b"/>"

    def takes_in_bulk(self, run: bytes) -> bool:
        return self.count_as_passed(run, b"<test-case ")

    def elements(self) -> dict[str, Opener]:
        # The case or suite that a message would belong to; None for a case that is only counted.
        self._open: list[Result | None] = []
        self._in_assertions = False
        self._declared = 0
        return {
            "test-run": self._suite,
            "test-results": self._suite,
            "test-suite": self._suite,
            "test-case": self._case,
            "assertions": self._assertions,
            "message": self.text_into(self._described, "message"),
            "stack-trace": self.text_into(self._described, "trace"),
        }

    def _described(self) -> Result | None:
        return None if self._in_assertions else self._open[-1]

    def _assertions(self, _attributes: Attributes) -> Closer:
        # They repeat what the failure has said.
        described = self._open[-1]
        self._in_assertions = bool(described and described.message)
        return lambda: setattr(self, "_in_assertions", False)

    def _suite(self, attributes: Attributes) -> Closer:
        report = self.report
        if not self._open:
            self._declared = counter(attributes, "failed") or counter(attributes, "failures", "errors", "invalid")
        suite = Result(attributes.get("fullname") or attributes.get("name", ""), _outcome(attributes))
        self._open.append(suite)
        failed_before, errors_before = report.tally["failed"], len(report.errors)
        label, site = attributes.get("label", "").lower(), attributes.get("site", "").lower()

        def end() -> None:
            self._open.pop()
            if suite.outcome != "failed" and label != "invalid":
                return
            explained = report.tally["failed"] > failed_before or len(report.errors) > errors_before
            if not explained or site == "teardown" or "TearDown :" in suite.message:
                suite.message = suite.message or "the suite failed, though none of its tests did"
                report.errors.append(suite)
                self.doubt("run-error", "a suite failed apart from its tests; see the run-error record")
            elif label == "cancelled":
                self.doubt("aborted", "the run was cancelled; run the tests again")
            elif site == "setup" and suite.trace:
                # The cases repeat a set-up's message, but only the suite has its trace.
                report.suite_traces[suite.name] = suite.trace

        return end

    def _case(self, attributes: Attributes) -> Closer:
        get, outcome = attributes.get, _outcome(attributes)
        result = None
        if outcome != "passed" or self.keep_passed or get("name") in self.watched:
            full_name = get("fullname") or get("name", "")
            qualifier, _, method = full_name.partition("(")[0].rpartition(".")
            result = Result(
                get("name", ""), outcome, get("classname") or qualifier, get("label") or get("result", ""),
                get("id", ""), seconds_of(get("duration") or get("time")), runner="dotnet",
                method=get("methodname") or method,
            )  # fmt: skip
        self._open.append(result)
        return self._end_case

    def _end_case(self) -> None:
        result = self._open.pop()
        if result is None:
            self.report.tally["passed"] += 1
        else:
            self.add(result)

    def conclude(self, whole: bool) -> None:
        if whole:
            self.compare_failures(self._declared, self.report.tally["failed"])
