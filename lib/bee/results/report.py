"""What a reader of any format makes of one report."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from bee.files.spool import Spool
from bee.files.xml import ATTRIBUTE, Attributes, Closer, Opener, XmlReader
from bee.findings.records import Outcome
from bee.findings.result import Result
from bee.stream.inputs import Input
from bee.stream.problems import Issue

# In a run of passed results of any format: a name, and what only an XML parser reads rightly in one.
_NAME = r' (?:n|testN)ame="([^"]*+)"'
_ODD = ("&#", "\ufdd0", "\t", "\n", "\r")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}


class WatchedTests:
    """The names of the tests whose passes are wanted one by one. None stands for all."""

    def __init__(self, names: Iterable[str] | None = ()) -> None:
        self._names = None if names is None else set(names)
        self.wants_all = names is None

    def __contains__(self, name: str | None) -> bool:
        return self._names is None or name in self._names

    def may_be_in(self, run: bytes) -> bool:
        if not self._names:
            return self.wants_all
        names = attribute_values(re.findall(_NAME, run.decode()))
        return names is None or not self._names.isdisjoint(names)


def attribute_values(written: Iterable[str]) -> list[str] | None:
    """None if one of them needs the parser."""
    values = "\0".join(written)
    if any(odd in values for odd in _ODD):
        return None
    for entity, character in _ENTITIES.items():
        values = values.replace(entity, character)
    return values.split("\0")


class ResultsReport:
    def __init__(self) -> None:
        self.tally: Counter[Outcome] = Counter()
        self.kept = Spool(Result)
        # The class and then the name of each watched pass that is not among the `kept`.
        self.passes: list[str] = []
        self.errors: list[Result] = []
        # Why the run, though read in full, cannot be taken as finished.
        self.doubts: list[Issue] = []
        self.warnings: list[Issue] = []
        # What a report tells only after the results that it concerns: the tests that passed on a
        # retry, and the trace of a suite whose set-up failed.
        self.retried: set[tuple[str, str]] = set()
        self.suite_traces: dict[str, str] = {}

    def results(self) -> Iterator[Result]:
        """Once."""
        for result in self.kept.drain():
            if result.outcome == "failed" and (result.class_name, result.name) in self.retried:
                result.flaky = True
            traces = (trace for suite, trace in self.suite_traces.items() if result.class_name.startswith(suite))
            result.trace = result.trace or next(traces, "")
            yield result


class ReportReader(XmlReader):
    """Passed results are only counted, unless all are wanted or their name is in `watched`."""

    def __init__(self, source: Input, report: ResultsReport, keep_passed: bool, watched: WatchedTests) -> None:
        super().__init__(source)
        self.report = report
        self.keep_passed, self.watched = keep_passed, watched
        self.openers = self.elements()

    def elements(self) -> dict[str, Opener]:
        raise NotImplementedError

    def conclude(self, whole: bool) -> None:
        """Called after parsing, whether or not the document was `whole`."""

    def count_as_passed(self, run: bytes, start_tag: bytes) -> bool:
        if self.keep_passed or self.watched.may_be_in(run):
            return False
        self.report.tally["passed"] += run.count(start_tag)
        return True

    def add(self, result: Result) -> None:
        self.report.tally[result.outcome] += 1
        if result.outcome != "passed" or result.flaky or self.keep_passed or result.name in self.watched:
            self.report.kept.append(result)

    def doubt(self, code: str, message: str) -> None:
        self.report.doubts.append(Issue(code, message, self.source.path))

    def compare_failures(self, declared: int, explained: int) -> None:
        """Counters are often wrong, but failures that no result shows must not pass."""
        if declared <= explained:
            return
        message = f"its counters declare {declared} failed, its results show {explained}"
        if self.report.tally["failed"]:
            self.report.warnings.append(Issue("counters-differ", message, self.source.path))
        elif not self.report.doubts:
            self.doubt("unexplained-failure", f"{message}; see the runner's own output")

    def text_into(self, target: Callable[[], Result | None], field: str) -> Opener:
        """An opener that adds its element's text to a field of the result at hand, if there is one."""

        def opener(_attributes: Attributes) -> Closer | None:
            result = target()
            if result is None:
                return None
            return self.capture(lambda text: setattr(result, field, joined(getattr(result, field), text)))

        return opener


def start_tag_with(name: bytes, attribute: bytes) -> bytes:
    """For a `routine`: a start tag that has this attribute and value, up to its closing bracket."""
    return rb"%s(?:(?! %s)%s)*+ %s(?:%s)*+ *+" % (name, attribute, ATTRIBUTE, attribute, ATTRIBUTE)


def joined(earlier: str, later: str) -> str:
    if not later.strip() or later == earlier:
        return earlier
    return f"{earlier}\n{later}" if earlier else later


def counter(attributes: Attributes, *names: str) -> int:
    """The sum of the named counters; one that is absent or unreadable is zero."""
    values = (attributes.get(name, "").strip().partition(".")[0].replace(",", "") for name in names)
    return sum(int(value[:18]) for value in values if value.isdecimal())


def seconds_of(text: str | None) -> float | None:
    """Seconds as any locale writes them: 1,250.5 and 1.250,5 and 0,25."""
    if not text:
        return None
    if "," in text:
        decimal_comma = text.count(",") == 1 and text.rfind(",") > text.rfind(".")
        text = text.replace(".", "").replace(",", ".") if decimal_comma else text.replace(",", "")
    try:
        seconds = float(text if text.isascii() and " " not in text else re.sub(r"\s", "", text))
    except ValueError:
        return None
    return seconds if 0 <= seconds < 1e15 and math.isfinite(seconds) else None
