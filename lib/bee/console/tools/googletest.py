"""GoogleTest and GoogleMock, also with --gtest_brief."""

import re

from msgspec.structs import replace

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._googletest import BANNER, FAILURE, RUN, VERDICT, failed_test, failure_in, named
from bee.console.tools._native import crashes_in
from bee.findings.result import Result

_NEXT_PART = rf"{BANNER}|\[ RUN "
_CLOSING = r"\[  (?:PASSED |FAILED |SKIPPED) \] | ?\d+ FAILED TEST|  YOU HAVE \d+ DISABLED"
# What a shell or make says of a program that crashed.
_SIGNAL = (
    r"(?:\S+: line \d+: +\d+ |g?make\S*: \*\*\* \[.*\] )?"
    r"((?:Segmentation fault|Aborted|Abort trap|Bus error|Illegal instruction|Floating point exception|Trace/\w+ trap))"
)
_LONGEST_OUTPUT = 5000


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
        # The test whose verdict was not in sight, and the first failed check that no verdict has followed yet.
        self._unfinished: tuple[str, Block] | None = None
        self._check: tuple[Result, Block] | None = None

    @rule(r"Running main\(\) from \S*g(?:test|mock)_main\.cc$")
    def main(self, _found: re.Match[str], lines: Lines) -> None:
        """All that --gtest_brief says of its start. A list of the tests, or the help, is no run."""
        if not re.match(r"\S+\.(?:$|  # )|This program contains", lines.peek() or ""):
            self._release(has_died=True)
            self.begin()
            self._has_begun = True

    @rule(r"\[={10}\] Running \d+ tests? from \d+ test ")
    def start(self, _found: re.Match[str], _lines: Lines) -> None:
        if not self._has_begun:
            self._release(has_died=True)
            self.begin()
        self._has_begun = False

    @rule(RUN)
    def one_test(self, found: re.Match[str], lines: Lines) -> None:
        self._release(has_died=False)
        output, verdict = _output_ahead(lines)
        if not verdict:
            if len(output) == _LONGEST_OUTPUT or not self._crashed(found["name"], output, lines):
                self._unfinished = found["name"], lines.block()
            return
        lines.take(len(output))
        if verdict["verdict"] == "FAILED":
            self.test(failed_test(verdict, output))
        elif any("WARNING: ThreadSanitizer" in text for text in output):
            # The test passes, and the program fails when it ends.
            block = lines.block()
            for _, crash in crashes_in(output):
                self.exception(crash, block)

    def _crashed(self, name: str, output: list[str], lines: Lines) -> bool:
        """Only a sign of a crash ends the run. Without one it was killed, or the verdict is far below."""
        if crashes := list(crashes_in(output)):
            end, result = crashes[-1][0].stop, crashes[-1][1]
            result.reported_outcome = "aborted"
        elif signals := [(at, it[1]) for at, text in enumerate(output) if (it := re.match(_SIGNAL, text))]:
            end, result = signals[0][0] + 1, Result(message=f"the program died in this test: {signals[0][1]}")
            if check := failure_in(output[: end - 1]):
                result = replace(check, message=f"{check.message}\nthen {result.message}")
        else:
            return False
        lines.take(end)
        self.test(replace(result, name=name, rerun=name))
        self.totals(None, None, ok=False)
        return True

    @rule(FAILURE)
    def failed_check(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """With --gtest_brief, in a very long output, or in a suite's or the program's set-up or teardown."""
        output, verdict = _output_ahead(lines)
        result = failure_in([lines.text, *output])
        if not result or not (verdict or result.message):
            return NOT_MINE
        lines.take(len(output))
        self._check = self._check or (result, lines.block())
        if verdict:
            self.lone_verdict(verdict, lines)
        return None

    @rule(VERDICT)
    def lone_verdict(self, found: re.Match[str], _lines: Lines) -> None:
        if found["verdict"] == "FAILED":
            (check, block), self._check = self._check or (Result(), None), None
            self.test(named(check, found), block)
        self._release(has_died=False)

    def _release(self, has_died: bool) -> None:
        """What still waits for a test's verdict gets none."""
        if has_died and self._unfinished:
            name, block = self._unfinished
            check, block = self._check or (Result(outcome="unknown", message="the program ended in this test"), block)
            self.test(replace(check, name=name, rerun=name), block)
        elif self._check:
            self.run_error(replace(self._check[0], name=self.name), self._check[1])
        self._unfinished = self._check = None

    def finish(self) -> None:
        self._release(has_died=True)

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
        self._release(has_died=False)
        self.totals(
            passed, counts.get("FAILED", int(found["ran"]) - passed - skipped), skipped, ok="FAILED" not in counts
        )
        return None


READER = GoogleTest
