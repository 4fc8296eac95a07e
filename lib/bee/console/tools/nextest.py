"""cargo-nextest."""

import re
import textwrap

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._python import comes
from bee.console.tools._rust import failed_test
from bee.findings.result import Result

_STATUS = (
    r" *+(?:TRY \d+ )?(?P<word>[A-Z][A-Z+-]++)(?: [A-Z]+| [\d/-]+)? \[[ >\d.s]{9,}+\] (?:\([^)]*+\) )?"
    r" *+(?P<binary>\S++) ++(?P<name>\S.*)"
)
_START = r" ++Starting \d+ tests? across \d+ binar"
_SUMMARY = r" ++Summary \[ *[\d.]+s\] [\d/]+ tests? run: (?P<passed>\d+) passed"
_OUTPUT = r"(?:---|────) (?:TRY \d+ )?(?:STDOUT|STDERR|OUTPUT)|  (?:stdout|stderr|output) ───"
_AFTER_OUTPUT = rf"{_STATUS}|{_SUMMARY}| *Cancell?ing due to|[─-]{{12}}$|error: test run failed$"
_PASSED = ("PASS", "LEAK", "FLAKY")
_GOING_ON = ("START", "SLOW", "SKIP", "RETRY", "DELAY", "TERMINATING", "TRMNTG", "SETUP")
_MOST_HELD = 2000


class Nextest(Reader):
    name = "nextest"

    def __init__(self) -> None:
        super().__init__()
        self._is_open = self._is_repeating = False
        # A failure waits for the summary: a retry may pass, and its output may come only there.
        self._failed: dict[tuple[str, str], tuple[Result, Block]] = {}
        # With --no-capture, the output comes between a test's start and its status.
        self._printed: list[str] = []

    @rule(_START)
    def start(self, _found: re.Match[str], _lines: Lines) -> None:
        self.finish()
        self._is_open = True
        self.begin()

    @rule(_STATUS)
    def status(self, found: re.Match[str], lines: Lines) -> bool | None:
        word, key = found["word"], (found["binary"], found["name"])
        if not self._is_open and word != "FAIL":
            return NOT_MINE
        has_output = re.match(_OUTPUT, lines.peek() or lines.peek(1) or "")
        if has_output and self._is_repeating and word in _PASSED:
            output = _take_last_output(lines)
        else:
            output = lines.take_until(_AFTER_OUTPUT) if has_output or word == "START" else []
        block = lines.block()
        if word in _PASSED:
            self._failed.pop(key, None)
        elif word not in _GOING_ON and (output or key not in self._failed):
            own = "\n".join(text for text in output or self._printed if not re.match(_OUTPUT, text))
            result = failed_test(found["name"], textwrap.dedent(own).split("\n"))
            result.class_name, result.runner, result.rerun = found["binary"], "nextest", ""
            if word != "FAIL":
                result.reported_outcome, result.message = word, result.message or word
            if len(self._failed) < _MOST_HELD:
                self._failed[key] = result, block
        self._printed = output if word == "START" else []
        return None

    @rule(_SUMMARY)
    def summary(self, found: re.Match[str], lines: Lines) -> None:
        counts = [(int(number), word) for number, word in re.findall(r", (\d+) ([a-z ]+)", lines.text)]
        skipped = sum(number for number, word in counts if word == "skipped")
        failed = sum(number for number, word in counts if word.startswith(("failed", "timed out", "exec failed")))
        self.totals(int(found["passed"]), failed, skipped, ok="/" not in found.group())
        totals, self._is_open, self._is_repeating = self.reports.pop(), True, True
        while again := re.match(_STATUS, lines.peek() or ""):
            lines.take()
            self.status(again, lines)
        self.finish()
        self.reports.append(totals)
        if "/" in found.group():
            self.stopped_early()

    def finish(self) -> None:
        for result, block in self._failed.values():
            self.test(result, block)
        self._failed, self._is_open, self._is_repeating = {}, False, False


def _take_last_output(lines: Lines) -> list[str]:
    """Below the summary nothing marks the end of the last test's output, and the next command's may follow."""
    if (lines.peek() or lines.peek(1) or "").startswith("  "):
        return lines.take_while(rf"$|{_OUTPUT}|(?!{_AFTER_OUTPUT})    ")
    if comes(lines, _STATUS, unless=rf"{_START}|{_SUMMARY}"):
        return lines.take_until(_AFTER_OUTPUT)
    return lines.take_until("test result: ") + lines.take() if comes(lines, "test result: ok", unless=_START) else []


READER = Nextest
