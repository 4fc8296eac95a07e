"""`cargo test`, and any program of Rust's test harness. Each program is a run."""

import re

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._rust import PANIC, failed_test, take_panic
from bee.findings.result import Result

_SECTION = r"---- (?P<name>.+) stdout ----$"
_RESULT = r"test result: (?P<word>ok|FAILED)\. (?P<passed>\d+) passed; (?P<failed>\d+) failed; (?P<ignored>\d+) ignored"
_MODE = r" - (?:should panic|compile(?: fail)?)"
_MOST_HELD = 5000


class CargoTest(Reader):
    name = "cargo test"
    routine = (r"test \S.* \.\.\. (?:ok$|ignored|bench:)", r" ++(?:Running (?:unittests |\S+\.rs \()|Doc-tests \S+$)")

    def __init__(self) -> None:
        super().__init__()
        self._is_open = False
        # The test that has started and not ended, where they run one at a time.
        self._current = ""
        # With --nocapture, a panic comes before its test is known to have failed.
        self._panics: dict[str, tuple[list[str], Block]] = {}
        # The failed tests that are not told yet.
        self._failed: dict[str, Block] = {}
        # The failed programs after which cargo is not known to have gone on to the others.
        self._stops = 0

    @rule(r"running \d+ tests?$")
    def start(self, _found: re.Match[str], _lines: Lines) -> None:
        self._close()
        self._is_open = True
        self.begin()

    @rule(rf"test (?P<name>\S.*?)(?:{_MODE})? \.\.\.(?: (?!ok$|ignored|bench:|error: test failed)(?P<rest>.*))?$")
    @rule(r"(?P<name>[\w:]++) --- (?P<rest>FAILED)$")
    def status(self, found: re.Match[str], lines: Lines) -> bool | None:
        rest = found["rest"] or ""
        if not self._is_open and rest != "FAILED":
            return NOT_MINE
        self._open()
        self._current = found["name"]
        if rest.startswith("FAILED"):
            self._fail(lines)
        elif re.match(PANIC, rest):
            self._keep(self._current, take_panic(lines, rest), lines)
        elif rest.startswith("Error: "):
            self._keep(self._current, [rest], lines)
        return None

    @rule(r"Error: \S")
    def returned(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """With --nocapture, the error that a test returned."""
        status = re.match(r"test (\S+) \.\.\. FAILED$", lines.peek() or "")
        if not (self._is_open and status) or status[1] in self._panics:
            return NOT_MINE
        self._keep(status[1], [lines.text], lines)
        return None

    @rule(r"(?:ok|FAILED)$")
    def late_status(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not self._current:
            return NOT_MINE
        if lines.text == "FAILED":
            self._fail(lines)
        self._current = ""
        return None

    def _open(self) -> None:
        self._is_open = True
        self.running(sure=True)

    def _fail(self, lines: Lines) -> None:
        if len(self._failed) < _MOST_HELD:
            self._failed[self._current] = lines.block()
        self._current = ""

    def _keep(self, name: str, output: list[str], lines: Lines) -> None:
        if len(self._panics) >= _MOST_HELD:
            del self._panics[next(iter(self._panics))]
        self._panics[name] = output, lines.block()

    @rule(PANIC)
    def panicked(self, found: re.Match[str], lines: Lines) -> bool | None:
        name = self._current if found["thread"] == "main" else found["thread"]
        if not self._is_open or not re.fullmatch(r"[\w:#]+", name):
            return NOT_MINE
        self._keep(name, take_panic(lines, lines.text), lines)
        if "panicked at" not in lines.text:
            self._failed[name] = lines.block()
        return None

    @rule(r"successes:$")
    def successes(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if self._is_open:
            lines.take_until(rf"failures:$|{_RESULT}")
        return self._is_open

    @rule(_SECTION)
    def section(self, found: re.Match[str], lines: Lines) -> None:
        output = lines.take_until(rf"{_SECTION}|failures:$|{_RESULT}")
        self._open()
        name = re.sub(rf"{_MODE}$", "", found["name"])
        self._failed.pop(name, None)
        self._tell_test(name, output, lines.block())

    def _tell_test(self, name: str, output: list[str], block: Block) -> None:
        if name in self._panics:
            printed, earlier = self._panics.pop(name)
            output, block = printed + output, earlier + block if output else earlier
        self.test(failed_test(name, output), block)

    @rule(r"failures:$")
    def failures(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not self._is_open:
            return NOT_MINE
        for name in map(str.strip, lines.take_while(r"    \S")):
            # With -q and --nocapture, older versions name a failed test nowhere else.
            if name in self._panics:
                self._failed.setdefault(name, self._panics[name][1])
        return None

    @rule(_RESULT)
    def result(self, found: re.Match[str], _lines: Lines) -> None:
        self._close()
        self.totals(int(found["passed"]), int(found["failed"]), int(found["ignored"]), ok=found["word"] == "ok")

    # A program that dies leaves its line unfinished.
    @rule(r"(?:[.iF]*+|test \S++ \.\.\. )error: (?:test|bench) failed, to rerun pass ")
    def died(self, _found: re.Match[str], lines: Lines) -> bool | None:
        self._stops += 1
        if not self._is_open:
            return NOT_MINE
        more = lines.take_while(r"Caused by:$|  \S|note: test exited abnormally", blanks=True)
        how = re.search(r"\(((?:signal|exit \w+): [^()]*)\)$", " ".join(more).partition(" note: ")[0])
        message = f"the test program died ({how[1]})" if how else "the test program died"
        name = lines.text.split()[1] if lines.text.startswith("test ") else self._current
        if name and name not in self._failed:
            self._tell_test(name, [message], lines.block())
        else:
            self.run_error(Result(self.name, message=f"{message}; {lines.text.partition(', ')[2]}"))
        self._close()
        self.totals(None, None, ok=False)
        return None

    @rule(r"error: (?P<count>\d{1,9}) targets? failed:$")
    def went_on(self, found: re.Match[str], lines: Lines) -> bool | None:
        """Only --no-fail-fast ends with this list. It says nothing new, if each of its programs was seen to fail."""
        unseen, self._stops = int(found["count"]) > self._stops, max(self._stops - int(found["count"]), 0)
        if unseen:
            return NOT_MINE
        lines.take_while(r"    `")
        return None

    def finish(self) -> None:
        self._close()
        if self._stops:
            self.stopped_early()

    def _close(self) -> None:
        for name, block in self._failed.items():
            self._tell_test(name, [], block)
        self._failed, self._panics, self._current, self._is_open = {}, {}, "", False


READER = CargoTest
