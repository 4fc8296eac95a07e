"""`go test`, plain and with -v, and gotestsum. Each package is a run."""

import re
from itertools import takewhile

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._go import CRASH, crash_length
from bee.console.tools._go_failures import LOGGED, MOST_HELD, RACE_DETECTED, GoFailure, report

_NAME = r"(?:Test|Example|Fuzz|Benchmark)\S*+"
_SECONDS = r"\(-?\d+\.\d+(?:s| seconds)\)"
_OUTCOME = rf"(?P<indent>\s*+)--- (?P<word>FAIL|PASS|SKIP): (?P<name>{_NAME})(?: \(re-run \d+\))?(?: {_SECONDS})?$"
_PACKAGE = r"(?P<word>ok|FAIL)\s++(?P<package>\S++)\s++(?:\d+\.\d+s|\(cached\)|\[(?P<stage>build|setup) failed\])"
_PROGRESS = rf"=== [A-Z]+ |\s*--- [A-Z]+: |(?:PASS|FAIL)$|{_PACKAGE}"
_SUMMARY = r"=== (?:FAIL: |SKIP: |Failed$|Errors$)|DONE \d"
# How far to look for the line that explains the one at hand.
_NEAR, _FAR = 100, 2000
_MOST_NAMES = 20_000


def _first_ahead(lines: Lines, pattern: str, most: int) -> str:
    ahead = takewhile(lambda text: text is not None, map(lines.peek, range(most)))
    return next((text for text in ahead if text and re.match(pattern, text)), "")


class GoTest(Reader):
    name = "go test"
    routine = (r"\?\s+\S+\s+\[no test files\]", r"\s+\S+\s+coverage: \d", r"coverage: \d", r"∅  \S", r"EMPTY \S+$")

    def __init__(self) -> None:
        super().__init__()
        # With -v a test's lines come before its outcome, and `_current` is the test that is printing.
        self._started: dict[str, GoFailure] = {}
        self._current = ""
        self._failed: list[GoFailure] = []
        self._is_open = self._lacks_totals = self._has_summary = False
        # gotestsum's summary tells these again.
        self._told: set[str] = set()
        self._last_rerun = self._no_test_before = 0

    def _open(self) -> None:
        if not self._is_open:
            self._is_open = True
            self.running(sure=True)

    def _hold(self, failure: GoFailure) -> None:
        self._open()
        if len(self._failed) >= MOST_HELD:
            self._report()
        self._failed.append(failure)

    def _report(self, package: str = "") -> None:
        report(self, self._failed, package)
        if len(self._told) < _MOST_NAMES:
            self._told.update(failure.name for failure in self._failed)
        self._failed = []

    @rule(rf"=== (?P<word>RUN|CONT|NAME|PAUSE) ++(?P<name>{_NAME})$")
    def progress(self, found: re.Match[str], lines: Lines) -> None:
        self._open()
        self._current = found["name"]
        if found["word"] != "RUN":
            return
        # Most lines are starts and passes, which are far quicker to take together.
        for text in [lines.text, *lines.take_while(rf"=== RUN ++{_NAME}$|\s*--- PASS: \S")]:
            mark, _, name = text.split()[:3]
            self._current = name if mark == "===" else ""
            if not self._current:
                self._started.pop(name, None)
            elif len(self._started) < _MOST_NAMES:
                self._started[name] = GoFailure(name, Block(lines.taken[-1], lines.taken[-1], []))
        if not self._current:
            lines.take_while(rf"{text[: text.index('-')]}(?!\s*--- [A-Z]+: )\s", blanks=True)

    @rule(LOGGED)
    def logged(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if self._current not in self._started:
            return NOT_MINE
        indent = lines.text[: -len(lines.text.lstrip())]
        self._started[self._current].add([lines.text, *lines.take_while(rf"{indent}\s", blanks=True)], lines.block())
        return None

    @rule(r"[^\s:]+\.go:\d+: ")
    def printed_by_log(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """The log package can put the place first, as a compiler does."""
        if not self._is_open and lines.number < self._no_test_before:
            return NOT_MINE
        if not self._is_open and not re.match(r"PASS|\s*---", ahead := _first_ahead(lines, _PROGRESS, _NEAR)):
            self._no_test_before = 0 if ahead else lines.number + _NEAR // 2
            return NOT_MINE
        self._open()
        if self._current in self._started:
            self._started[self._current].add([lines.text], lines.block())
        return None

    @rule(_OUTCOME)
    def outcome(self, found: re.Match[str], lines: Lines) -> None:
        name, self._current = found["name"], ""
        test = self._started.pop(name, None)
        output = lines.take_while(rf"{found['indent']}(?!\s*--- [A-Z]+: )\s", blanks=True)
        if found["word"] != "FAIL":
            self._open()
            return
        if name.startswith("Example") and lines.peek() == "got:":
            output += lines.take_until(rf"{_PROGRESS}|FAIL ")
        elif not output and not (test and test.output) and not found["indent"]:
            output = [text for text in lines.before(5) if not text[:1].isspace()]
        last = self._failed[-1] if self._failed else None
        if last and (last.name == name if found["indent"] else not last.name and RACE_DETECTED in "".join(output)):
            # A fuzz test names itself again for its input, and a race is printed before the test that it fails.
            test, last.name = self._failed.pop(), name
        test = test or GoFailure(name, Block(lines.number, lines.number, []))
        test.add(output, lines.block())
        self._hold(test)

    @rule(r"\s++[^\s:]+\.go:\d+:(?: |$)")
    def logged_after_subtests(self, _found: re.Match[str], lines: Lines) -> bool | None:
        indent = lines.text[: -len(lines.text.lstrip())]
        name = "/".join(self._failed[-1].name.split("/")[: len(indent) // 4]) if self._failed else ""
        parent = next((it for it in reversed(self._failed) if name and it.name == name), None)
        if parent is None or lines.before(1):
            return NOT_MINE
        parent.add([lines.text, *lines.take_while(rf"{indent}(?!\s*--- [A-Z]+: )\s", blanks=True)], lines.block())
        return None

    @rule(CRASH)
    def crashed(self, _found: re.Match[str], lines: Lines) -> bool | None:
        follows_failure = bool(self._failed) and not lines.before(1)
        if not (length := crash_length(lines.text, lines.peek)):
            return NOT_MINE
        output = [lines.text, *lines.take(length)]
        text = "\n".join(output)
        is_race = lines.text.startswith("WARNING")
        after = _first_ahead(lines, _PROGRESS, _NEAR)
        if not after.startswith(("FAIL", "--- FAIL")) and not (self._is_open and "testing.tRunner" in text):
            # A test that passes may print a crash too, such as that of a program which it ran.
            return NOT_MINE
        running = re.search(rf"running tests:\s+({_NAME})", text)
        if follows_failure and "testing.tRunner.func" in text and not running:
            self._failed[-1].add(output, lines.block())
        elif is_race and self._current in self._started:
            self._started[self._current].add(output, lines.block())
        else:
            name = running[1] if running else "" if is_race else self._current
            self._started.pop(name, None)
            self._hold(GoFailure(name, lines.block(), output))
        return None

    @rule(r"(?P<word>PASS|FAIL)$")
    def verdict(self, found: re.Match[str], lines: Lines) -> bool | None:
        if re.match(_PACKAGE, _first_ahead(lines, _PROGRESS, _NEAR)) and self._is_open:
            lines.take_while(r"exit status \d+$|coverage: ")
        elif self._is_open:
            # A test program that was run without the go command.
            self._end("", found["word"] == "PASS", [])
        elif not self._lacks_totals:
            return NOT_MINE
        return None

    @rule(_PACKAGE)
    def package(self, found: re.Match[str], lines: Lines) -> None:
        if found["stage"]:
            self._lacks_totals = True
            self.end(ok=False)
        else:
            self._end(found["package"], found["word"] == "ok", lines.before(5))

    def _end(self, package: str, ok: bool, above: list[str]) -> None:
        if not ok and not self._failed:
            # The program left early, or TestMain failed it.
            test = self._started.get(self._current) or GoFailure("", self.lines.above(0))
            test.add(above, self.lines.above(len(above)))
            self._hold(test)
        self._report(package)
        self._started, self._current, self._is_open, self._lacks_totals = {}, "", False, True
        # Only gotestsum counts tests, and `finish` says so if it never did.
        self.end(ok=ok)

    @rule(r"[✓✖]  [\w./-]++ \((?:cached|\d[\d.hmµ]*s)\)")
    @rule(rf"(?:PASS|FAIL|SKIP) \S+\.(?:Test|Example|Fuzz)\S* (?:\(re-run \d+\) )?{_SECONDS}$")
    def gotestsum_progress(self, _found: re.Match[str], _lines: Lines) -> None:
        self._open()

    @rule(r"=== (?:Failed|Skipped|Errors)$")
    def summary(self, _found: re.Match[str], lines: Lines) -> None:
        if not self._has_summary:
            self._report()
        self._has_summary = True
        if lines.text == "=== Skipped":
            lines.take_until(r"=== (?:Failed|Errors)$|DONE \d")

    @rule(r"=== FAIL: (?P<package>\S++) (?P<name>\S*+) (?:\(re-run (?P<rerun>\d+)\) )?\((?:-?\d+\.\d+s|unknown)\)$")
    def summary_entry(self, found: re.Match[str], lines: Lines) -> None:
        output = lines.take_until(_SUMMARY)
        self._last_rerun = max(self._last_rerun, int(found["rerun"] or 0))
        if found["name"] not in self._told and not found["rerun"]:
            self._hold(GoFailure(found["name"], lines.block(), output, found["package"]))

    @rule(r"DONE (?:(?P<runs>\d+) runs, )?(?P<tests>\d+) tests?(?:, \d+ [a-z]+)*+ in \d")
    def done(self, found: re.Match[str], lines: Lines) -> None:
        counts = {word: int(number) for number, word in re.findall(r"\b(\d+) (skipped|failure|error)", lines.text)}
        failed, skipped, runs = counts.get("failure", 0), counts.get("skipped", 0), int(found["runs"] or 1)
        if failed and not self._has_summary and " runs, " in _first_ahead(lines, r"DONE \d", _FAR):
            return
        passed = max(int(found["tests"]) - failed - skipped, 0)
        if self._has_summary and self._last_rerun < runs - 1 and not self._told:
            # Nothing failed in the last round of --rerun-fails.
            failed = 0
            for failure in self._failed:
                failure.flaky = True
        self._report()
        self.totals(passed, failed, skipped, ok="error" not in counts)
        self._started, self._told, self._last_rerun = {}, set(), 0
        self._is_open = self._lacks_totals = self._has_summary = False

    def finish(self) -> None:
        self._report()
        if self._lacks_totals and not self._is_open:
            self.totals(None, None)


READER = GoTest
