"""Vitest's default, verbose, dot and tree reporters."""

import re

from msgspec.structs import replace

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._javascript import failure, tally
from bee.findings.result import Result

_FAIL = r" FAIL  (?:.*? )??(?P<file>\S+\.\w+)(?::\d+:\d+)?(?: > (?P<name>.+)| \[ .+ \])$"
_AFTER_ERROR = r"⎯⎯| FAIL  | Test Files  "
_HELD = 100


class Vitest(Reader):
    name = "vitest"
    routine = (r" (?:  )*[✓↓] \S", r"std(?:out|err) \| \S", r" {12}\s+· ")

    def __init__(self) -> None:
        super().__init__()
        self._is_running = self._in_suites = False
        # Failures as they went by. They are told in full at the end, unless the run is killed.
        self._glimpsed: list[tuple[Result, Block]] = []

    @rule(r" (?:RUN|DEV)  v\d+\.\d+\.\d\S* \S")
    def start(self, _found: re.Match[str], _lines: Lines) -> None:
        self.finish()
        self.begin()
        self._is_running = True

    def finish(self) -> None:
        for result, block in self._glimpsed:
            self.test(result, block)
        self._glimpsed = []

    @rule(r" +(?:× |❯ (?=\S+ > ))(?P<name>.+?)(?: \d+ms)?$")
    @rule(r" ❯ .* \(\d+ tests?(?: \| [^()]*)?\)(?P<name>)")
    def progress(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not self._is_running:
            return NOT_MINE
        said = "\n".join(line.lstrip(" →") for line in lines.take_while(r" +→ "))
        if found["name"] and len(self._glimpsed) < _HELD:
            self._glimpsed.append((Result(found["name"], message=said), lines.block()))
        return None

    @rule(r"⎯+ Failed (?P<what>Suites|Tests) \d+ ⎯+$")
    def section(self, found: re.Match[str], _lines: Lines) -> None:
        self._in_suites, self._glimpsed = found["what"] == "Suites", []

    @rule(_FAIL)
    def failed(self, found: re.Match[str], lines: Lines) -> None:
        """Tests that failed with the same error stand together above it."""
        self.running()
        headings = [found, *filter(None, (re.match(_FAIL, line) for line in lines.take_while(_FAIL)))]
        error = failure("", lines.take_until(_AFTER_ERROR))
        # Values of different types get no diff, though their labels keep its signs.
        error.message = re.sub(r"(?m)^[-+] (?=(?:Expected|Received):$)", "", error.message)
        lines.take_while(r"⎯+\[\d+/\d+\]⎯")
        block = lines.block()
        for heading in headings:
            if heading["name"] and not self._in_suites:
                self.test(replace(error, name=heading["name"], file=heading["file"], runner="jest"), block)
            else:
                self.run_error(replace(error, name=self.name, file=heading["file"]), block)

    @rule(r"⎯+ Unhandled Errors ⎯+$")
    def warning(self, _found: re.Match[str], lines: Lines) -> None:
        lines.take_while(r"Vitest caught |This might cause ", blanks=True)

    @rule(r"⎯+ (?P<what>(?:Unhandled|Uncaught|Startup|Collect|Unknown) \w+(?: \w+)?) ⎯+$")
    def outside_tests(self, found: re.Match[str], lines: Lines) -> None:
        is_fatal = found["what"] == "Startup Error"
        body = lines.take_while(r".") if is_fatal else lines.take_until(rf"{_AFTER_ERROR}|This error originated in ")
        error = failure(self.name, body)
        if (lines.peek() or "").startswith("This error originated in "):
            lines.take_while(r"This error|The latest test|- (?:The|If the|cancel) ")
        lines.take_while(r"⎯+$")
        if found["what"] in ("Unhandled Rejection", "Uncaught Exception"):
            self.exception(error)
        else:
            self.run_error(error)
        if is_fatal:
            self.totals(None, None, ok=False)
            self._is_running = False

    @rule(r" Test Files  (?:\d|no tests)")
    @rule(r"      Tests  \d+ (?:failed|passed).* \(\d+\)$")
    def summary(self, _found: re.Match[str], lines: Lines) -> bool | None:
        counts = [lines.text, *lines.take_while(r"      Tests  ")][-1]
        if not counts.startswith("      Tests  "):
            return NOT_MINE
        tests = tally(counts)
        rest = lines.take_while(r"Type Errors  |     Errors  |   Start at  |   Duration  ")
        is_ok = "failed" not in lines.text and not any(re.search(r"Errors  \d", line) for line in rest)
        skipped = tests.get("skipped", 0) + tests.get("todo", 0)
        self.totals(tests.get("passed", 0), tests.get("failed", 0), skipped, ok=is_ok)
        if _leaves_some_out(counts) or _leaves_some_out(lines.text):
            self.stopped_early()
        self._is_running, self._in_suites, self._glimpsed = False, False, []
        return None

    @rule(r"No test files found, exiting with code (?P<code>\d)$")
    def no_tests(self, found: re.Match[str], lines: Lines) -> None:
        if found["code"] != "0":
            self.run_error(Result(self.name, message=lines.text))
        self.totals(None, None, ok=found["code"] == "0")
        self._is_running = False


def _leaves_some_out(counts: str) -> bool:
    """As in `1 failed | 2 passed (5)`."""
    total = re.search(r"\((\d{1,9})\)$", counts)
    return bool(total and "failed" in counts and sum(tally(counts).values()) < int(total[1]))


READER = Vitest
