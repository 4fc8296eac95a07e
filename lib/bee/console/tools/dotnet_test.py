"""`dotnet test`: VSTest's console, the terminal logger, and Microsoft.Testing.Platform."""

import re
import textwrap

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, Told, rule
from bee.console.tools._dotnet import FRAME
from bee.files.spool import Spool
from bee.findings.result import Result

_RESULT = r" *(?:Passed|Failed|Skipped|[X√!]) +\S.* \[(?:< ?)?\d[\w ]*\]$|  (?:Passed|Failed|Skipped) \S"
_TOTALS = r"(Passed|Failed|Skipped)! +- Failed: +(\d+), Passed: +(\d+), Skipped: +(\d+), Total: "
_ABORTED = r"The active test run was aborted\. Reason: "
_OWN_LINE = rf"{_RESULT}|{_TOTALS}|{_ABORTED}|Test [Rr]un (?:for |\w+\.$)|\[xUnit\.net |Results File: |NUnit Adapter "
_OUTPUT = r" *(?:Standard (?:Output|Error) Messages:|Debug Traces Messages:|Standard output|Error output|Output:)$"
_MOST_ASSEMBLIES = 1000
_INNER_TRACE = r"\n *(?:-{5} Inner Stack Trace.*|--\w+Exception)(?=\n)"


def _result(title: str, body: list[str]) -> Result:
    end = next((at for at, line in enumerate(body) if re.match(_OUTPUT, line)), len(body))
    start = next((at for at in range(end) if body[at].strip() == "Stack Trace:" or re.match(FRAME, body[at])), end)
    message = re.sub(r"^\s*Error Message:\s*", "", "\n".join(body[:start]))
    # xUnit and NUnit give inner exceptions last, and the innermost is where it began.
    traces = re.split(_INNER_TRACE, "\n".join(line for line in body[start:end] if line.strip() != "Stack Trace:"))
    message, *inner = re.split(r"\n *-{4,}>? (?=[\w.]+ : )| ---> ", message)
    trace = "\n".join([*reversed(traces), *(f" ---> {it.replace(' : ', ': ', 1)}" for it in inner[-1:])])
    message = re.sub(r"^Test method \S+ threw exception:\s*", "", message)
    result = Result(title, message=re.sub(r"^([\w.]+) : ", r"\1: ", message), trace=trace, runner="dotnet")
    result.output = "\n".join(body[end + 1 :])
    if qualified := re.match(r"([\w.+`]+)\.(?=\w+(?:$|[(<]))", title):
        result.class_name, result.name = qualified[1], title[qualified.end() :]
    elif method := re.match(r"\w+(?=$| ?\()", title):
        # NUnit and MSTest name only the method, and its frame has the class.
        frame = re.search(rf"at ([\w.]+)\.{method[0]}\(", trace)
        result.class_name = frame[1] if frame else ""
    return result


class DotnetTest(Reader):
    name = "dotnet test"
    routine = (
        r"  (?:Passed|Skipped) \S",
        r"A total of \d+ test files matched|Starting test execution, please wait|VSTest version ",
    )

    def __init__(self) -> None:
        super().__init__()
        # A solution's projects run at once.
        self._open = 0
        self._assemblies: set[str] = set()
        self._has_run_tests = self._has_totals = False
        self._without_tests: Told | None = None
        # The failures that xUnit names as they happen. With `-v q` nothing more is said of them.
        self._named = Spool(Told)
        self._has_details = False

    @rule(r"Test run for \S.*\.(?:dll|exe) ?\(")
    def start(self, found: re.Match[str], _lines: Lines) -> None:
        if not self._open and found[0] in self._assemblies:
            # One command runs an assembly once, so this is the next command.
            self._report_no_tests()
            self._assemblies.clear()
        if len(self._assemblies) < _MOST_ASSEMBLIES:
            self._assemblies.add(found[0])
        self._open += 1
        self._has_totals = False
        # Not sure until the log ends, or a project that passes would make noise of another's compiler errors.
        self.running()

    @rule(r"Running tests from \S.*\.(?:dll|exe) \(")
    def platform_start(self, _found: re.Match[str], _lines: Lines) -> None:
        self._open = 1
        self.running()

    @rule(r"\[xUnit\.net [\d:.]+\](.*)")
    def xunit(self, found: re.Match[str], lines: Lines) -> None:
        if found[1].endswith(" [FAIL]"):
            self._named.append(Told("test", lines.block(), _result(found[1][:-7].strip(), [])))
        elif re.search(r"Catastrophic failure|\[FATAL ERROR\]|Cleanup Failure", found[1]):
            said = [line.partition("]")[2].strip() for line in lines.take_while(r"\[xUnit\.net [\d:.]+\] {6}")]
            self.run_error(
                Result(self.name, message="\n".join([found[1].strip(), *said[:1]]), trace="\n".join(said[1:]))
            )

    @rule(r" {0,2}(?:Failed|X) +(\S.*?)(?: \[(?:< ?)?\d[\w ]*\])?$")
    def failure(self, found: re.Match[str], lines: Lines) -> bool | None:
        has_details = (lines.peek() or "").strip() in ("Error Message:", "Stack Trace:")
        if not has_details and not (self._open and lines.text.endswith("]")):
            return NOT_MINE
        self._report(_result(found[1], lines.take_until(_OWN_LINE) if has_details else []))
        return None

    @rule(r"    \S.* error (?:TESTERROR|VSTEST1):(.*)")
    def logged_failure(self, found: re.Match[str], lines: Lines) -> None:
        first, *rest = textwrap.dedent("\n".join(lines.take_while(" {6}", blanks=True)) or found[1]).split("\n")
        named = re.match(r"(.+?) \(\d[\w ]*\): ?(.*)", first)
        self._report(_result(named[1], [named[2], *rest]) if named else _result(first, rest))

    @rule(r"failed (?:\((canceled)\) )?(\S.*) \((?:\d+[dhms] )*\d+ms\)$")
    def platform_failure(self, found: re.Match[str], lines: Lines) -> None:
        body = lines.take_while(r"  (?!(?:In|Out of) process file artifacts)", blanks=True)
        body = [line[2:] for line in body if not re.match(r"  from \S.*\(.*\|.*\)$", line)]
        result = _result(found[2], body or [found[1] or ""])
        result.message = re.sub(r"(?m)^(Expected|Actual)\n +", r"\1: ", result.message)
        self._report(result)

    @rule(r"    (\S.*) \[FAIL\]$")
    def xunit_failure(self, found: re.Match[str], lines: Lines) -> bool | None:
        """xUnit's own runner, which a test project of version 3 is."""
        body = textwrap.dedent("\n".join(lines.take_while(" {6}", blanks=True)))
        if "Stack Trace:" not in body:
            return NOT_MINE
        body = re.sub(r"(?m)^ +(\S.*)\((\d+),\d+\): (at .*)", r"  \3 in \1:line \2", body)
        self._report(_result(found[1], body.split("\n")))
        return None

    @rule(r" +[\w.]++ +Total: +(\d+), Errors: +(\d+), Failed: +(\d+), Skipped: +(\d+)(?:, Not Run: +(\d+))?, Time: ")
    def xunit_figures(self, found: re.Match[str], _lines: Lines) -> bool | None:
        # Under VSTest its totals follow.
        if self._open:
            return NOT_MINE
        total, errors, failed, skipped, not_run = map(int, found.groups("0"))
        self._end(total - failed - skipped - not_run, failed + errors, skipped + not_run, ok=True)
        return None

    def _report(self, result: Result) -> None:
        self._has_details = True
        self.test(result)

    @rule(rf"{_ABORTED}(.*)")
    def aborted(self, found: re.Match[str], lines: Lines) -> None:
        said = [found[1], *lines.take_until(rf"$|{_OWN_LINE}")]
        message = "\n".join(line for line in said if not re.match(FRAME, line))
        self.run_error(Result(self.name, message=message, trace="\n".join(said)))

    @rule(r"Test Run (?:Aborted|Canceled)(?: with error .*)?\.?$")
    def abort_verdict(self, _found: re.Match[str], lines: Lines) -> None:
        if not (lines.peek() or "").startswith("Total tests: "):
            self.run_error(Result(self.name, message=lines.text), echo=True)
            if self._open and not self._has_totals:
                self._end(None, None, None, ok=False)

    @rule(r"No test (?:is available in|matches the given testcase filter) ")
    def no_tests(self, _found: re.Match[str], lines: Lines) -> None:
        """That is usual for some projects of a solution."""
        result = Result(self.name, message=lines.text.partition(". Make sure")[0])
        self._without_tests = Told("run-error", lines.block(), result)
        if self._open:
            self._end(0, 0, 0, ok=True)

    @rule(rf" *{_TOTALS}")
    def figures(self, found: re.Match[str], _lines: Lines) -> None:
        self._end(int(found[3]), int(found[2]), int(found[4]), ok=found[1] != "Failed")

    @rule(r"Total tests: (?:\d+|Unknown)(?:$|\. Passed: )")
    @rule(r"Test summary: total: \d+, failed: ")
    @rule(r"Test run summary: \S")
    def listed_figures(self, _found: re.Match[str], lines: Lines) -> bool | None:
        above = "".join(lines.before(1))
        text = "\n".join([lines.text, *lines.take_while(r" +(?:\w+(?: time)?: |\S.*\|\w+\) )", blanks=True)])
        figures = {
            name.lower(): int(it) for name, it in re.findall(r"(?i)\b(passed|succeeded|failed|skipped): (\d+)", text)
        }
        if not figures:
            return NOT_MINE
        ok = not re.match(r"Test Run (?:Failed|Aborted|Canceled)", above) and not re.match(
            r"Test run summary: (?!Passed)", text
        )
        if above.startswith("Test Run "):
            lines.take_before(1)
        passed = figures.get("passed", figures.get("succeeded", 0))
        self._end(passed, figures.get("failed", 0), figures.get("skipped", 0), ok=ok)
        return None

    def _end(self, passed: int | None, failed: int | None, skipped: int | None, *, ok: bool) -> None:
        self._report_named()
        self.totals(passed, failed, skipped, ok=ok)
        self._has_run_tests |= bool(passed or failed)
        self._has_totals = True
        self._open = max(self._open - 1, 0)
        if self._open:
            self.running()

    def _report_named(self) -> None:
        for told in self._named.drain():
            if told.result and not self._has_details:
                self.test(told.result, told.block)
        self._named = Spool(Told)

    def finish(self) -> None:
        self._report_named()
        if self._open:
            self.running(sure=True)
        self._report_no_tests()

    def _report_no_tests(self) -> None:
        if self._without_tests and self._without_tests.result and not self._has_run_tests:
            self.run_error(self._without_tests.result, self._without_tests.block)
        self._without_tests, self._has_run_tests = None, False


READER = DotnetTest
