"""xUnit.net's own XML."""

from bee.files.xml import Attributes, Closer, Opener
from bee.findings.records import Outcome
from bee.findings.result import Result
from bee.results.report import ReportReader, counter, seconds_of, start_tag_with

_OUTCOMES: dict[str, Outcome] = {"pass": "passed", "fail": "failed", "skip": "skipped", "notrun": "skipped"}


class XunitReader(ReportReader):
    routine = start_tag_with(b"test", b'result="Pass"') + rb"(?:/>|>\s*+<traits ?/>\s*+</test>)"

    def takes_in_bulk(self, run: bytes) -> bool:
        return self.count_as_passed(run, b"<test ")

    def elements(self) -> dict[str, Opener]:
        self._current: Result | None = None
        self._declared = 0
        return {
            "assembly": self._assembly,
            "test": self._test,
            "error": self._error,
            "failure": self._failure,
            "reason": self.text_into(lambda: self._current, "message"),
            "message": self.text_into(lambda: self._current, "message"),
            "stack-trace": self.text_into(lambda: self._current, "trace"),
        }

    def _assembly(self, attributes: Attributes) -> Closer | None:
        self._declared += counter(attributes, "failed", "errors")
        before = self.report.tally.total()
        # The runner adds the totals when an assembly is done.
        if "total" in attributes or "test-framework" not in attributes:
            return None

        def end() -> None:
            listed = self.report.tally.total() - before
            self.doubt("aborted", f"an assembly stopped after {listed} tests, with no totals; run the tests again")

        return end

    def _test(self, attributes: Attributes) -> Closer:
        get = attributes.get
        outcome = _OUTCOMES.get(get("result", "").strip().lower(), "unknown")
        if outcome == "passed" and not (self.keep_passed or get("name") in self.watched):
            return self._end_test
        self._current = Result(
            get("name", ""), outcome, get("type", ""), get("result", ""), get("id", ""), seconds_of(get("time")),
            file=get("source-file", ""), line=get("source-line", ""), runner="dotnet", method=get("method", ""),
        )  # fmt: skip
        return self._end_test

    def _end_test(self) -> None:
        result, self._current = self._current, None
        if result is None:
            self.report.tally["passed"] += 1
        else:
            self.add(result)

    def _failure(self, attributes: Attributes) -> None:
        if self._current:
            self._current.kind = attributes.get("exception-type", "")

    def _error(self, attributes: Attributes) -> Closer:
        error = self._current = Result(attributes.get("name", ""))

        def end() -> None:
            self._current = None
            error.message = error.message or attributes.get("type") or "an error outside any test"
            self.report.errors.append(error)
            self.doubt("run-error", "there was an error outside any test; see the run-error record")

        return end

    def conclude(self, whole: bool) -> None:
        if whole:
            self.compare_failures(self._declared, self.report.tally["failed"] + len(self.report.errors))
