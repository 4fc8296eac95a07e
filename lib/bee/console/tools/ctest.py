"""CTest. A test's output follows its result with --output-on-failure, and precedes it, numbered, with -V."""

import operator
import re
from collections.abc import Iterator
from functools import reduce

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._googletest import failed_tests_in, failure_in
from bee.console.tools._native import crashes_in
from bee.findings.result import Result

_START = r" +Start +(?P<number>\d+): "
_RESULT = r" *(?:\d+/(?P<planned>\d{1,9}) +)?(?:Test|MemCheck) +#(?P<number>\d+): (?P<rest>.*(?:   Passed|\*\*\*).*)"
_TOTALS = r"\d+% tests passed(?:, (?P<failed>\d{1,9}) tests? failed)? out of (?P<all>\d{1,9})$"
_OWN_LINE = (
    r" +Start +\d+: | *(?:\d+/\d+ +)?(?:Test|MemCheck) +#\d+: |\d+% tests passed|The following tests passed:$"
    r"|Errors while running CTest$|Test project "
)
_STATUS = (
    r"(?P<name>.*?) ?(?<!\.)\.++"
    r"(?:   (?P<passed>Passed)|(?P<signal>[A-Z][A-Za-z ]*?|Exit code \w+)?\*\*\*(?P<status>.*?))"
    r"(?:(?<! ) ++(?P<seconds>\d+\.\d+) sec)?$"
)
_CLOSING = (
    r"\t *\d+ - |The following tests (?:did not run|FAILED):$|Total Test time|(?:Label|Subproject) Time Summary:$"
    r"|.* = +[\d.]+ sec(?:\*proc)? \(\d+ tests?\)$"
)
# As CTest's closing list and its reports name them.
_SIGNALS = {"SegFault": "SEGFAULT", "Illegal": "ILLEGAL", "Numerical": "NUMERICAL", "Interrupt": "INTERRUPT"}
_PLACED = r"[^\s:(]+\.\w+[:(]\d+\)?:"
# A failed check of Catch2, doctest, Boost.Test, Unity and their like.
_CHECK = rf"{_PLACED}(?:\w+:| )(?:FAIL|(?:FATAL )?ERROR|(?:fatal )?error)"
_TRACEBACK = "Traceback (most recent call last):"
_KEPT_LINES = 4000
_MOST_RUNNING = 1000

Row = tuple[str, Block]


def _add(rows: list[Row], text: str, block: Block) -> None:
    """What GoogleTest's passing tests printed is dropped, and then the middle of a long output."""
    rows.append((text, block))
    if "[       OK ] " in text:
        start = next((at for at in reversed(range(len(rows))) if rows[at][0].startswith("[ RUN ")), len(rows))
        if not any("Sanitizer" in said for said, _ in rows[start:]):
            del rows[start:]
    if len(rows) > _KEPT_LINES:
        del rows[_KEPT_LINES // 2 : -_KEPT_LINES // 4]


def _failures_in(output: list[str], died: bool) -> Iterator[tuple[range, Result]]:
    """What a test's output tells of its failure. One that is a whole suite may tell of several."""
    found = list(failed_tests_in(output))
    everything = range(len(output))
    last_run = max((at for at, text in enumerate(output) if text.startswith("[ RUN ")), default=0)
    is_in_test = bool(output) and output[last_run].startswith("[ RUN ") and not any(last_run in it for it, _ in found)
    crashes = list(crashes_in(output))
    if died or not found:
        found += crashes[-1:] if died else crashes
        if died and not crashes:
            found.append((everything[last_run:], Result(output="\n".join(output[last_run:]))))
        if died and is_in_test:
            found[-1][1].name = output[last_run].partition("] ")[2]
    if not found and (outside_tests := failure_in(output)):
        found = [(everything, outside_tests)]
    if not found and _TRACEBACK in output:
        found = [(everything, Result(trace="\n".join(output[output.index(_TRACEBACK) :])))]
    if not found:
        starts = [at for at, text in enumerate(output) if re.match(_CHECK, text)]
        starts = starts or [at for at in everything[-3:] if re.match(_PLACED, output[at])][:1] or [0]
        spans = map(range, starts, [*starts[1:], len(output)])
        found = [(span, Result(output="\n".join(output[span.start : span.stop]))) for span in spans]
    yield from found


class CTest(Reader):
    name = "ctest"
    routine = (_START, r"test \d+$")

    def __init__(self) -> None:
        super().__init__()
        # With -V, the output of each running test by its number.
        self._outputs: dict[str, list[Row]] = {}
        self._missing = ""
        self._planned = 0
        self._is_running = self._is_verbose = self._is_in_output = False

    @rule(r"Test project (?:/|[A-Za-z]:)")
    def start(self, _found: re.Match[str], lines: Lines) -> None:
        lines.take_while(r"(?:Done c|C)onstructing a list|Updating test list|Added \d+ tests|Checking test dependency")
        self._outputs.clear()
        self._is_running, self._is_verbose = True, False
        self.begin()

    @rule(r"(?P<number>\d+):(?: |$)(?P<text>.*)")
    def numbered(self, found: re.Match[str], lines: Lines) -> bool | None:
        if found["text"].startswith("Test command:") and len(self._outputs) < _MOST_RUNNING:
            self._is_verbose = True
            self._outputs[found["number"]] = []
        elif (rows := self._outputs.get(found["number"])) is None:
            return NOT_MINE
        elif found["text"].startswith("Test timeout computed"):
            rows.clear()
        else:
            _add(rows, found["text"], lines.block())
        return None

    @rule(r"Could not find executable (?P<program>.+)")
    def search(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if lines.peek() != "Looked in the following places:":
            return NOT_MINE
        lines.take_until(f"{_OWN_LINE}|Unable to find")
        self._missing = lines.text
        lines.take_while("Unable to find")
        return None

    @rule(r"(?:Failed test dependencies|Unable to find required file): ")
    def prerequisite(self, _found: re.Match[str], lines: Lines) -> bool | None:
        self._missing = lines.text
        return None if re.match(_RESULT, lines.peek() or "") else NOT_MINE

    @rule(_RESULT)
    def result(self, found: re.Match[str], lines: Lines) -> bool | None:
        # With --progress, a terminal gets the line's start twice.
        rest, number = re.split(r"Test +#\d+: ", found["rest"])[-1], found["number"]
        if "Regex=[" in rest and not rest.endswith(" sec"):
            # Each of the expressions ends its line.
            rest += " ".join(lines.take_until(rf"\] +[\d.]+ sec$|{_OWN_LINE}")) + "".join(lines.take_while(r"\] "))
        if not (status := re.match(_STATUS, rest)):
            return NOT_MINE
        self.running(sure=True)
        rows, missing = self._outputs.pop(number, []), self._missing
        self._missing, self._is_in_output, self._planned = "", False, int(found["planned"] or 0)
        if status["passed"] or status["status"].startswith(("Skipped", "Not Run (Disabled)")):
            return None
        heading, ahead = lines.block(), 0
        if not self._is_verbose:
            while (text := lines.peek()) is not None and not re.match(_OWN_LINE, text):
                _add(rows, lines.take()[0], lines.block())
            self._is_in_output = text is None
        while re.match(r"$|test \d+$", following := lines.peek(ahead) or "") and ahead < 3:
            ahead += 1
        if not ((again := re.match(_START, following)) and again["number"] == number):
            self._report(status, missing, heading, rows)
        return None

    def _report(self, status: re.Match[str], missing: str, heading: Block, rows: list[Row]) -> None:
        outcome, _, reason = status["status"].strip().partition("  ")
        died = outcome.startswith("Exception") or outcome == "Timeout"
        outcome = status["signal"] or outcome.removeprefix("Exception: ")
        failures = list(_failures_in([text for text, _ in rows], died))
        for span, result in failures:
            is_part = bool(result.name) and (len(failures) > 1 or result.name.partition(".")[2] not in status["name"])
            result.name, result.class_name = (result.name, status["name"]) if is_part else (status["name"], "")
            result.rerun = "^" + re.sub(r"[\\^$.|?*+()\[\]]", r"\\\g<0>", status["name"]) + "$"
            if not is_part and status["seconds"]:
                result.seconds = float(status["seconds"])
            if result is failures[-1][1]:
                result.reported_outcome = _SIGNALS.get(outcome, outcome)
                if outcome == "Timeout" and not result.message:
                    result.output = "" if result.output.startswith("[ RUN ") else result.output
                if missing or (reason and not result.message):
                    result.message = "\n".join(
                        filter(None, [missing or reason, *result.output.strip().split("\n")[-3:]])
                    )
            blocks = [block for _, block in rows[span.start : span.stop]]
            self.test(result, reduce(operator.add, sorted([heading, *blocks], key=lambda it: it.first)))

    @rule(r"\[={10}\] .*(?:Running|ran\.)")
    def inner_run(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """GoogleTest's own totals, in an output too long to be taken at once, must not be counted."""
        lines.take_while(r"\[  (?:PASSED|FAILED|SKIPPED)")
        return None if self._is_in_output else NOT_MINE

    @rule(r"The following tests passed:$")
    def passed(self, _found: re.Match[str], lines: Lines) -> None:
        lines.take_while(r"\t")

    @rule(_TOTALS)
    def ran(self, found: re.Match[str], lines: Lines) -> None:
        closing = lines.take_while(_CLOSING, blanks=True)
        skipped, disabled = (sum(f" ({word})" in text for text in closing) for word in ("Skipped", "Disabled"))
        failed = int(found["failed"] or 0)
        self._is_running = self._is_in_output = False
        self._outputs.clear()
        # CTest counts a skipped test as passed, and leaves a disabled one out.
        self.totals(max(int(found["all"]) - failed - skipped, 0), failed, skipped + disabled)
        if failed and int(found["all"]) + disabled < self._planned:
            self.stopped_early()

    @rule(r"No tests were found!!!$|Total Tests: \d+$")
    def none_run(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not self._is_running:
            return NOT_MINE
        self._is_running = False
        if has_failed := lines.peek() == "Errors while running CTest":
            self.run_error(Result(self.name, message=lines.text))
        self.totals(0, 0, ok=not has_failed)
        return None

    @rule(r"Errors while running CTest$")
    def errors(self, _found: re.Match[str], lines: Lines) -> None:
        self.run_error(Result(self.name, message=lines.text), echo=True)


READER = CTest
