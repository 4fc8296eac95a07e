"""Jest's default and verbose reporters."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._javascript import Reported, failure, tally
from bee.findings.result import Result

_BODY = r" {4}"
_LONGEST_TITLE = 10
_TYPE_ERROR = r"\s*(\S.*?)(?::(\d+):(\d+) -|\((\d+),(\d+)\):) error (TS\d+): (.+)"


class Jest(Reader):
    name = "jest"
    routine = (r" › \d+ snapshots? (?:written|updated|removed|obsolete)",)

    def __init__(self) -> None:
        super().__init__()
        self._file = ""
        self._reported = Reported()
        self._is_repeating = False

    @rule(r" ?(?:PASS|FAIL) (?!.* > )(?:.* )?(?P<file>\S+\.(?:[cm]?[jt]sx?|vue|coffee))(?: \(\d[^()]*\))?$")
    def test_file(self, found: re.Match[str], lines: Lines) -> None:
        self.running(sure=True)
        self._file = found["file"].removeprefix("./")
        # With --verbose, a tree of its tests.
        lines.take_while(r"  +(?![●\s]|console\.\w+)")

    @rule(r"  (?:● Console|console\.[a-z]+(?: \S+:\d+)?)$")
    @rule(r" ?RETRY \d+$")
    def logged(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not lines.take_while(_BODY, blanks=True):
            return NOT_MINE
        self.running()
        return None

    @rule(r"  ● (?P<title>\S.*)")
    def failed(self, found: re.Match[str], lines: Lines) -> bool | None:
        # A title may have line breaks.
        breaks = next((at for at in range(_LONGEST_TITLE if self._file else 1) if lines.peek(at) == ""), None)
        if breaks is None:
            return NOT_MINE
        title = "\n".join([found["title"], *(lines.take(breaks) if breaks else [])])
        if not (body := lines.take_while(_BODY, blanks=True)):
            return NOT_MINE
        self.running()
        key = f"{self._file} {title}"
        if self._is_repeating and key in self._reported:
            return None
        self._reported.add(key)
        if title == "Test suite failed to run":
            self._failed_to_run(body, lines)
        else:
            result = self._failure(title.replace(" › ", " > "), body)
            result.runner = "jest"
            self.test(result)
        return None

    def _failure(self, name: str, body: list[str]) -> Result:
        # A page of advice precedes a syntax error.
        result = failure(name, body[body.index("    Details:") + 1 :] if _is_advice(body) else body)
        # What is no Error, such as a timeout, is given again as its own cause, with the frames that declared the test.
        if result.message.startswith("thrown: "):
            result.trace = re.sub(r"(?m)^(?:Caused by: thrown: |    at (?:\w+\.)?describe\b).*\n?", "", result.trace)
        result.file = self._file
        return result

    def _failed_to_run(self, body: list[str], lines: Lines) -> None:
        block = lines.block()
        type_errors = [found for line in body if (found := re.match(_TYPE_ERROR, line))]
        for found in type_errors:
            path, line, column, code, message = filter(None, found.groups())
            self.diagnostic("error", message, path, line, column, code, block=block)
        if not type_errors:
            self.run_error(self._failure(self.name, body), block)

    @rule(r"Summary of all failing tests$")
    def repetition(self, _found: re.Match[str], _lines: Lines) -> None:
        self._is_repeating = True

    @rule(r" › \d+ snapshots? failed")
    @rule(r"Snapshot Summary$")
    def snapshots(self, _found: re.Match[str], _lines: Lines) -> None:
        """Each that failed is a failed test."""

    @rule(r"Test Suites: +\d.* total$")
    @rule(r"Tests: {7}\d.* total$")
    def summary(self, found: re.Match[str], lines: Lines) -> bool | None:
        counts = [lines.text, *lines.take_while(r"Tests: ")][-1]
        if not counts.startswith("Tests: "):
            return NOT_MINE
        tests = tally(counts)
        lines.take_while(r"Snapshots: +\d|Time: +\d")
        # On a terminal, Jest redraws its totals while it runs.
        if re.search(r"\d of \d+ total", found[0]) and not _is_last(lines):
            self.running(sure=True)
            return None
        skipped = tests.get("skipped", 0) + tests.get("todo", 0)
        lines.take_while(r"Ran all test suites")
        self.totals(tests.get("passed", 0), tests.get("failed", 0), skipped, ok="failed" not in lines.text)
        # "3 of 4" leaves out the files that were skipped, and those that never ran.
        files = re.search(r"(?<!\d)(\d{1,9}) of (\d{1,9}) total", found[0])
        if files and int(files[1]) + tally(found[0]).get("skipped", 0) < int(files[2]):
            self.stopped_early()
        self._file, self._reported, self._is_repeating = "", Reported(), False
        return None

    @rule(r"Jest: (?P<said>(?:\S.* coverage threshold for |Coverage (?:data )?for |Uncovered count for ).+)")
    @rule(r"(?P<said>No tests found, exiting with code \d)$")
    def unmet(self, found: re.Match[str], _lines: Lines) -> None:
        if not found["said"].endswith("code 0"):
            self.run_error(Result(self.name, message=found["said"]))

    @rule(r" *●  (?P<said>(?:process\.exit called with|Cannot log after tests are done).*)")
    def stopped(self, found: re.Match[str], lines: Lines) -> None:
        self.run_error(failure(self.name, [found["said"], *lines.take_while(_BODY, blanks=True)]))

    @rule(r"● (?P<said>Validation Error|Unrecognized CLI Parameters?|Multiple configurations found):$")
    def misconfigured(self, found: re.Match[str], lines: Lines) -> None:
        said = "\n".join(lines.take_while(r"  (?!Configuration Doc|CLI Options Doc)", blanks=True)).strip()
        self.run_error(Result(self.name, message=f"{found['said']}: {said}"))


def _is_advice(body: list[str]) -> bool:
    return "    Jest encountered an unexpected token" in body[:2] and "    Details:" in body


def _is_last(lines: Lines) -> bool:
    """With --silent there is no closing line, but then no more of the run follows either."""
    following = "\n".join(lines.peek(offset) or "" for offset in range(4))
    return "Ran all test suites" in following or not re.search(
        r"(?m)^ ?(?:RUNS|PASS|FAIL) |^Test Suites: |█", following
    )


READER = Jest
