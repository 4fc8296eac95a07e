"""GoogleTest and GoogleMock, also with --gtest_brief."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._googletest import BANNER, FAILURE, RUN, VERDICT, failed_test, failure_in
from bee.console.tools._native import crashes_in
from bee.findings.result import Result

_NEXT_PART = rf"{BANNER}|\[ RUN |Running main\(\) from"
_CLOSING = r"\[  (?:PASSED |FAILED |SKIPPED) \] | ?\d+ FAILED TEST|  YOU HAVE \d+ DISABLED"
# What a shell or make says of a program that crashed.
_SIGNAL = (
    r"(?:\S+: line \d+: +\d+ |g?make\S*: \*\*\* \[.*\] )?"
    r"((?:Segmentation fault|Aborted|Abort trap|Bus error|Illegal instruction|Floating point exception|Trace/\w+ trap))"
)
_LONGEST_OUTPUT = 5000
_LINES_OF_MESSAGE = 8


def _output_ahead(lines: Lines) -> tuple[list[str], re.Match[str] | None]:
    """The lines up to the test's verdict, and that if it comes."""
    output: list[str] = []
    while len(output) < _LONGEST_OUTPUT and (text := lines.peek(len(output))) is not None:
        if verdict := re.search(VERDICT, text):
            return [*output, text[: verdict.start()]], verdict
        if re.match(_NEXT_PART, text):
            break
        output.append(text)
    return output, None


class GoogleTest(Reader):
    name = "googletest"
    routine = (r"\[(?:-{10}| DISABLED )\] ", r"Note: (?:Google Test filter|Randomizing tests|This is test shard)")

    def __init__(self) -> None:
        super().__init__()
        self._has_begun = False

    @rule(r"Running main\(\) from \S*g(?:test|mock)_main\.cc$")
    def main(self, _found: re.Match[str], lines: Lines) -> None:
        """All that --gtest_brief says of its start. A list of the tests, or the help, is no run."""
        if not re.match(r"\S+\.(?:$|  # )|This program contains", lines.peek() or ""):
            self.begin()
            self._has_begun = True

    @rule(r"\[={10}\] Running \d+ tests? from \d+ test ")
    def start(self, _found: re.Match[str], _lines: Lines) -> None:
        if not self._has_begun:
            self.begin()
        self._has_begun = False

    @rule(RUN)
    def one_test(self, found: re.Match[str], lines: Lines) -> None:
        output, verdict = _output_ahead(lines)
        if not verdict:
            self._died(found["name"], output, lines)
            return
        lines.take(len(output))
        if verdict["verdict"] == "FAILED":
            self.test(failed_test(verdict, output))
        elif any("WARNING: ThreadSanitizer" in text for text in output):
            # The test passes, and the program fails when it ends.
            block = lines.block()
            for _, crash in crashes_in(output):
                self.exception(crash, block)

    def _died(self, name: str, output: list[str], lines: Lines) -> None:
        """Only a sign of a crash ends the run. Without one it was killed, or the verdict is far below."""
        crashes = list(crashes_in(output))
        signals = [(at, it[1]) for at, text in enumerate(output) if (it := re.match(_SIGNAL, text))]
        if len(output) == _LONGEST_OUTPUT or (not crashes and not signals):
            if len(output) < _LONGEST_OUTPUT // 10 and lines.peek(len(output)) is None:
                self.test(Result(name, "unknown", message="the log ends in this test", rerun=name))
            return
        if crashes:
            end, result = crashes[-1][0].stop, crashes[-1][1]
        else:
            end, result = signals[0][0] + 1, Result(message=f"the program died in this test: {signals[0][1]}")
        lines.take(end)
        result.name = result.rerun = name
        result.reported_outcome = "aborted" if crashes else ""
        self.test(result)
        self.totals(None, None, ok=False)

    @rule(FAILURE)
    def failed_check(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """With --gtest_brief, or in a suite's or the program's set-up or teardown."""
        output, verdict = _output_ahead(lines)
        if verdict:
            lines.take(len(output))
            self.test(failed_test(verdict, [lines.text, *output]))
            return None
        if lines.peek(len(output)) is None or len(output) == _LONGEST_OUTPUT:
            output = output[:_LINES_OF_MESSAGE]
        result = failure_in([lines.text, *output])
        if not result or not result.message:
            return NOT_MINE
        lines.take(len(output))
        result.name = self.name
        self.run_error(result)
        return None

    @rule(VERDICT)
    def lone_verdict(self, found: re.Match[str], _lines: Lines) -> None:
        if found["verdict"] == "FAILED":
            self.test(failed_test(found, []))

    @rule(r"(?:[A-Za-z]:)?[^\s:]++:\d+: Skipped$")
    def skipped(self, _found: re.Match[str], _lines: Lines) -> None:
        """It is no diagnostic."""

    @rule(r"\[={10}\] (?P<ran>\d{1,9}) tests? from \d+ test \w+ ran\.")
    def ran(self, found: re.Match[str], lines: Lines) -> bool | None:
        said = "\n".join(lines.take_while(_CLOSING, blanks=True))
        if not said:
            return NOT_MINE
        counts = {word: int(count) for word, count in re.findall(r"(?m)^\[ +(\w+) +\] (\d{1,9}) tests?[.,]", said)}
        passed, skipped = counts.get("PASSED", 0), counts.get("SKIPPED", 0)
        self._has_begun = False
        self.totals(
            passed, counts.get("FAILED", int(found["ran"]) - passed - skipped), skipped, ok="FAILED" not in counts
        )
        return None


READER = GoogleTest
