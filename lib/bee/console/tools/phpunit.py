"""PHPUnit: its default output, and TestDox."""

import re
import textwrap

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._php import thrown
from bee.findings.result import Result

_PROGRESS = r"[.EFSIRWDN]++"
_LIST = r"There (?:was|were) \d+ ([\w ]+?)s?:$|\d+ tests? triggered \d+ ([\w ]+?)s?:$"
_VERDICT = r"(?:ERRORS|FAILURES|WARNINGS|OK, but .*)!$"
_PASSED = r"OK \((\d+) tests?, \d+ assertions?\)$"
_END_OF_LIST = rf"{_LIST}|{_VERDICT}|{_PASSED}|No tests executed!$"
_TITLE = r"([\w\\]+)::(\w+(?: with data set (?:#\d+|\".*?\"(?=$| ?\()))?|.+)"
_FRAME = r"\S.*\.phpt?:\d+$"
_CANNOT_START = (
    r"Cannot open |Test (?:file|directory) \".*\" not found|Unknown option|unrecognized option|Could not (?:read|load) "
    r"|Error in bootstrap script|An error occurred inside PHPUnit|Class .* (?:could not|cannot) be found"
)


def _result(name: str, class_name: str, body: list[str]) -> Result:
    text = "\n".join(body).strip("\n")
    if result := thrown(text):
        result.name, result.class_name, result.runner = name, class_name, "phpunit"
        return result
    messages: list[str] = []
    frames: list[str] = []
    for part in re.split(r"\n+Caused by\n", text):
        rows = part.split("\n")
        messages.append("\n".join(row for row in rows if not re.match(_FRAME, row)).strip())
        # The last cause is where it began.
        frames[:0] = [row for row in rows if re.match(_FRAME, row)]
    trace = "\n".join([*frames, *(f"Caused by: {message}" for message in messages[1:][-1:])])
    return Result(name, class_name=class_name, message=messages[0], trace=trace, runner="phpunit")


class PhpUnit(Reader):
    name = "phpunit"
    routine = (r"Time: \d.*, Memory: ", r"(?:Runtime|Configuration|Random Seed): +\S")

    def __init__(self) -> None:
        super().__init__()
        self._major = 0
        self._is_running = self._is_repeating = self._has_fatal_warning = False
        self._list, self._number, self._class = "", 0, ""

    @rule(r"PHPUnit (\d+)\.\d\S* (?:by Sebastian Bergmann|#\w+)")
    def banner(self, found: re.Match[str], lines: Lines) -> None:
        self._major, self._is_running, self._is_repeating = int(found[1]), True, False
        following = lines.peek(1) or ""
        if re.match(_CANNOT_START, following):
            said = lines.take(2)[1:] + lines.take_while(r"\S|$" if "inside" in following else r"\S")[:8]
            self.run_error(Result(self.name, message="\n".join(filter(None, said))))
            self._is_running = False
        elif re.match(rf"{_PROGRESS}(?:$| +\d|PHP )|Runtime: ", following) or re.match(" [✔✘] ", lines.peek(2) or ""):
            self.begin()
        else:
            # It may be the answer to --version.
            self.running()

    @rule(rf"{_PROGRESS} +\d+ / \d+ \( *\d+%\)$|\.[.EFSIRWDN]*+$")
    def progress(self, _found: re.Match[str], _lines: Lines) -> bool | None:
        if not self._is_running:
            return NOT_MINE
        self.running(sure=True)
        return None

    @rule(_LIST)
    def list_heading(self, found: re.Match[str], lines: Lines) -> bool | None:
        first = lines.peek(1) or ""
        if lines.peek() or not re.match(r"1\) " if self._is_running else rf"1\) {_TITLE}", first):
            return NOT_MINE
        self._list, self._number = found[1] or found[2], 0
        self.running(sure=True)
        return None

    @rule(r"(\d+)\) (.+)")
    def entry(self, found: re.Match[str], lines: Lines) -> bool | None:
        title = re.match(_TITLE, found[2])
        is_in_list = self._list and int(found[1]) == self._number + 1
        # The log may be only the end of the output.
        if not is_in_list and (self._list or not title or not re.fullmatch(r"[\w\\]+Test::test.*", title[0])):
            return NOT_MINE
        self._number = int(found[1])
        body = lines.take_until(rf"{self._number + 1}\) |{_END_OF_LIST}")
        while body and body[-1] in ("", "--"):
            body.pop()
        result = _result(title[2], title[1], body) if title else _result(found[2], "", body)
        if self._list == "error" and not re.match(r"[\w\\]+(?::|$)", result.message):
            # A warning of PHP's, which PHPUnit has thrown.
            result.kind = "Error"
        if self._list in ("", "error", "failure", "PHPUnit error"):
            if not self._is_repeating:
                self.test(result)
        elif "warning" in self._list or "risky" in self._list:
            self._warn(found[2], result)
        return None

    def _warn(self, title: str, result: Result) -> None:
        place = re.fullmatch(r"(\S.*\.phpt?):(\d+)", title if re.match(_FRAME, title) else result.trace.split("\n")[0])
        said = result.message.partition("\n\nTriggered ")[0] or title
        self._has_fatal_warning |= self._major >= 10 and self._list.startswith("PHPUnit")
        self.diagnostic("warning", said, *(place.groups() if place else ()), fails=self._has_fatal_warning)

    @rule(r" ✘ (.+)")
    def testdox_failure(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not re.match("   [│┐]", lines.peek() or ""):
            return NOT_MINE
        heading = next((row for row in reversed(lines.before(60)) if re.match(r"\S", row)), "")
        named = re.search(r"\(([\w\\]+)\)$", heading)
        self._class = (named[1] if named else heading) or self._class
        body = [row[5:].replace("·", " ") for row in lines.take_while("   [│┐├┊╵┴]")]
        if not self._is_repeating:
            result = _result(
                re.sub(r"(?<! ) ++\[?[\d.]+ ms\]?$", "", found[1]),
                self._class,
                textwrap.dedent("\n".join(body)).split("\n"),
            )
            # TestDox names a test in words, which select nothing.
            result.runner = "testdox"
            self.test(result)
        return None

    @rule(r"Summary of non-successful tests:$")
    def testdox_summary(self, _found: re.Match[str], _lines: Lines) -> None:
        self._is_repeating = True

    @rule(_PASSED)
    def passed(self, found: re.Match[str], _lines: Lines) -> None:
        self._end(int(found[1]), 0, 0, ok=True)

    @rule(r"Tests: \d+, Assertions: \d+(?:, [\w ]+: \d+)*\.$")
    def figures(self, _found: re.Match[str], lines: Lines) -> None:
        figures = {name: int(number) for name, number in re.findall(r"(?:^|, )(\w[\w ]*): (\d+)", lines.text)}
        verdict = "".join(lines.before(1))
        if re.match(_VERDICT, verdict):
            lines.take_before(1)
        failed = figures.get("Errors", 0) + figures.get("Failures", 0)
        skipped = figures.get("Skipped", 0) + figures.get("Incomplete", 0)
        ok = verdict not in ("ERRORS!", "FAILURES!") and not self._has_fatal_warning
        self._end(max(figures["Tests"] - failed - skipped, 0), failed, skipped, ok=ok)

    @rule(r"No tests executed!$")
    def no_tests(self, _found: re.Match[str], lines: Lines) -> None:
        self.run_error(Result(self.name, message=lines.text))
        self._end(0, 0, 0, ok=False)

    def _end(self, passed: int, failed: int, skipped: int, *, ok: bool) -> None:
        self.totals(passed, failed, skipped, ok=ok)
        self._list, self._is_running, self._is_repeating, self._has_fatal_warning = "", False, False, False


READER = PhpUnit
