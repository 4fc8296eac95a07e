"""pytest, with xdist, pytest-cov, pytest-timeout, instafail and sugar.

Failures wait until the run ends, since their node ids come last. `-q` prints no start, and `-qq` no totals either.
"""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._pytest_failures import Failures, FailureSection, SummaryLine, failure_in
from bee.console.tools._python import TRACEBACK, comes
from bee.findings.result import Result

_START = r"=+ test session starts =+$|Test session starts \(platform: "
_OUTCOME = r"(?:failed|passed|skipped|deselected|xfailed|xpassed|(?:pytest-)?warnings?|errors?|rerun|subtests \w+)"
_FIGURES = (
    rf"(?:no tests ran|\d+ {_OUTCOME}|(?:no|[\d/]+) tests? collected(?: \(\d+ deselected\))?)(?:, \d+ [a-z -]+)*"
    r" in \d+\.\d+(?:s| seconds)(?: \([\w:, ]+\))?"
)
_TOTALS = rf"(?:=+ )?({_FIGURES})(?: =+)?$"
_PERCENT = r"\[ *(\d+%|\d+/\d+)\]$"
_LETTERS = r"[.sxXFERuy,-]"
_QUIET_PROGRESS = rf"(?=.{{40}})({_LETTERS}++) +{_PERCENT}"
_PARTS = r"=+ (ERRORS|FAILURES|XFAILURES|X?PASSES|RERUNS|(?:short|rerun) test summary info) =+$"
_TITLE = r"[_―]++ (?!_ |coverage: |summary _)(.+) [_―]+$"
_CAPTURED = r"-+ Captured .* -+$"
_CRASH_LINE = r"((?:[A-Za-z]:)?[^\s:]++):(\d+): (.+)"
_ENDS_SECTION = (
    rf"{_TITLE}|=+ \S.* =+$|!+ .* !+$|{_TOTALS}|-+ (?:generated \w+ |coverage: ).* -+$|Results \(\d"
    rf"| ?\S+\.py(?: [.sxXFE✓⨯]+(?: .*\d%.*)?$|::\S.* [A-Z]{{5,7}}\b)|{_QUIET_PROGRESS}"
)
_NODE_ID = r"[^\s:\[]++(?:::[^\s\[]++(?:\[.*?\](?:@\S+)?)?)?"


class Pytest(Reader):
    name = "pytest"
    routine = (
        r"[^\s:]++::\S.* (?:PASSED|SKIPPED|XFAIL|XPASS)\b",
        rf"\S+\.py {_LETTERS}+ +\[ *\d+%\]$",
        r"(?:\[gw\d+\] \[ *\d+%\] )?(?:PASSED|SKIPPED|XFAIL) \S",
    )

    def __init__(self) -> None:
        super().__init__()
        self._reset()

    def _reset(self) -> None:
        self._failed, self._errors = Failures(), Failures()
        self._part = ""
        self._is_empty = self._has_seen_trace = self._has_stopped = False
        self._has_banner = self._is_running = self._has_failed = self._is_captured = self._is_through = False

    def _run_on(self, *, sure: bool = False) -> None:
        self._is_running = True
        self.running(sure=sure)

    def _report_failures(self) -> None:
        for failures in (self._errors, self._failed):
            for result, block in failures.paired():
                self.test(result, block)

    def _end(self, passed: int | None, failed: int | None, skipped: int | None = None) -> None:
        self._report_failures()
        self.totals(passed, failed, skipped, ok=not self._has_failed)
        if self._has_stopped:
            self.stopped_early()
        self._reset()

    def finish(self) -> None:
        if self._is_through and self._has_failed and not self._has_banner:
            self._end(None, None)
        else:
            self._report_failures()
            self._reset()

    @rule(_START)
    def start(self, _found: re.Match[str], lines: Lines) -> None:
        if self._is_captured and (self._has_banner or self._has_failed or comes(lines, r"rootdir: .*pytest-of-", 5)):
            # A test ran pytest itself.
            lines.take_until(_TOTALS)
            lines.take()
            return
        self.finish()
        self.begin()
        self._has_banner = self._is_running = True
        lines.take_while(r"platform \w+ -- |(?:rootdir|configfile|cachedir|plugins|testpaths): ")

    @rule(r"(?:collecting \.\.\. )?collected 0 items|\d+ workers? \[0 items\]")
    def nothing_collected(self, _found: re.Match[str], _lines: Lines) -> bool:
        self._is_empty = self._has_banner
        return NOT_MINE

    @rule(r"-+ live log \w+ -+$|bringing up nodes\.\.\.$")
    def sign_of_life(self, _found: re.Match[str], _lines: Lines) -> None:
        self._run_on()

    @rule(_QUIET_PROGRESS)
    def quiet_progress(self, found: re.Match[str], lines: Lines) -> None:
        if self._has_banner or self._is_captured:
            return
        if self._part:
            self.finish()
        self._run_on(sure=True)
        self._has_failed |= "F" in found[1] or "E" in found[1]
        done, _, whole = found[2].partition("/")
        self._is_through = done in ("100%", whole)
        if (
            self._is_through
            and not self._has_failed
            and not comes(lines, _TOTALS, unless=f"{_START}|{_QUIET_PROGRESS}")
        ):
            self._end(None, None)

    @rule(r"(?P<id>[^\s:]++::\S.*?) (?P<word>FAILED|ERROR)(?: +\[ *[\d%/]+\]| +[\d.]+[mu]?s)?$")
    @rule(r"\[gw\d+\] (?:\[ *[\d%/]+\] )?(?P<word>FAILED|ERROR) (?P<id>\S+::.+)")
    def verbose_progress(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not self._is_running and ".py::" not in found["id"]:
            return NOT_MINE
        if not self._is_captured:
            self._has_failed = True
            self._kind(found["word"]).progress.append(SummaryLine(found["id"].partition(" <- ")[0], "", lines.block()))
        return None

    def _kind(self, word: str) -> Failures:
        return self._errors if word.startswith("ERROR") else self._failed

    @rule(_PARTS)
    def part(self, found: re.Match[str], lines: Lines) -> bool | None:
        following = lines.peek() or ""
        if not (self._is_running or "summary" in found[1] or re.match(f"{_TITLE}|E  |{_CRASH_LINE}", following)):
            return NOT_MINE
        self._run_on()
        self._part, self._is_captured, self._is_through = found[1], False, True
        self._has_failed |= found[1] in ("ERRORS", "FAILURES")
        if found[1] in ("FAILURES", "XFAILURES") and not re.match(_TITLE, following):
            self._crash_lines(lines, found[1] == "FAILURES")
        return None

    def _crash_lines(self, lines: Lines, is_failure: bool) -> None:
        """`--tb=line`. Since pytest 9 the whole message and the captured output stand above each."""
        lines.block()
        while True:
            above = "\n".join(lines.take_until(rf"{_ENDS_SECTION}|(?=/|[A-Za-z]:|\S+\.py:){_CRASH_LINE}"))
            if not (crash := re.match(_CRASH_LINE, lines.peek() or "")):
                return
            lines.take()
            whole = re.search(rf"(?m)^E   (?:AssertionError: )?({re.escape(crash[3])}(?:\n .*)*)", above)
            result = Result(message=whole[1] if whole else crash[3], trace=f"{crash[1]}:{crash[2]}:")
            if is_failure:
                self._failed.sections.append(FailureSection("", result, lines.block()))

    @rule(_TITLE)
    def section(self, found: re.Match[str], lines: Lines) -> bool | None:
        is_failure = self._part in ("ERRORS", "FAILURES")
        if not is_failure and self._part and "summary" not in self._part:
            self._is_captured = False
            lines.take_until(f"{_ENDS_SECTION}|{_CAPTURED}")
            return None
        # instafail and sugar print a section at once, and `tail` may have cut the heading off.
        if (self._is_captured or not is_failure) and not _is_trace(lines, is_failure, found[1]):
            return NOT_MINE
        body = lines.take_until(f"{_ENDS_SECTION}|{_CAPTURED}")
        self._run_on()
        self._has_failed, self._is_captured = True, False
        kind = self._failed if lines.text.startswith("―") else self._kind(found[1])
        kind.sections.append(FailureSection(found[1], failure_in(body), lines.block()))
        return None

    @rule(r"E   +\S")
    def fragment(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """The end of a section whose title is cut off."""
        is_first, self._has_seen_trace = not self._has_seen_trace, True
        if self._is_running or not is_first or not comes(lines, f"{_PARTS}|{_TOTALS}", unless=_START):
            return NOT_MINE
        before, is_error = lines.take_before(50), comes(lines, r"=+ FAILURES =", unless=_TOTALS)
        body = [*before, lines.text, *lines.take_until(f"{_ENDS_SECTION}|{_CAPTURED}")]
        self._run_on()
        self._part, self._has_failed = "FAILURES", True
        (self._errors if is_error else self._failed).fragment = FailureSection("", failure_in(body), lines.block())
        return None

    @rule(_CAPTURED)
    def captured(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """A traceback that a failed test logged is left to its own reader: it may be the cause of a bare status 500."""
        if not (self._is_running or self._part):
            return NOT_MINE
        self._is_captured = bool(self._part)
        is_failure = self._part in ("ERRORS", "FAILURES", "")
        if is_failure or self._has_banner or comes(lines, f"{_PARTS}|{_TOTALS}"):
            ends = re.compile(f"{_START}|{_TITLE}|{_PARTS}|{_TOTALS}" if self._part else _ENDS_SECTION).match
            lines.take_until(lambda text: ends(text) or _ends_output(text, is_failure))
        return None

    @rule(r"=+ (?:warnings summary(?: \(final\))?|slowest (?:\d+ )?(?:test )?durations) =+$")
    def remarks(self, _found: re.Match[str], lines: Lines) -> None:
        self._is_captured = False
        if comes(lines, r"-- Docs: ", unless=_ENDS_SECTION):
            lines.take_until(r"-- Docs: ")
        lines.take_while(r"-- Docs: |\d+\.\d+s (?:call|setup|teardown) |\(\d+ durations < ", blanks=True)

    @rule(rf"(FAILED|ERROR|SUBFAIL(?:ED)?(?:[\[(].*?[\])])?) ({_NODE_ID})(?: - (.*))?$")
    def summary_line(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not (self._part.startswith("short") or (not self._is_running and ".py::" in found[2])):
            return NOT_MINE
        node_id, message = found[2], found[3] or ""
        if (
            "[" in node_id
            and message.count("]") > message.count("[")
            and (rest := re.match(r"(.*?\])(?: - |$)", message))
        ):
            # The dash was in a parameter.
            node_id, message = f"{node_id} - {rest[1]}", message[rest.end() :]
        message = "\n".join([message, *lines.take_while(r"\s|assert ", blanks=True)])
        self._has_failed = True
        self._kind(found[1]).summary.append(SummaryLine(node_id, message, lines.block()))
        return None

    @rule(_TOTALS)
    def figures(self, found: re.Match[str], lines: Lines) -> None:
        is_of_inner_run = self._has_banner and self._is_captured and not lines.text.startswith("=")
        if not is_of_inner_run:
            self._count(found[1].partition(" in ")[0])

    @rule(r"Results \(\d+\.\d+s(?: \(.*\))?\):$")
    def figures_of_sugar(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not self._has_banner:
            return NOT_MINE
        self._count(", ".join(line for line in lines.take_while(r" +(?:\d+ \w+$|- )") if "- " not in line))
        return None

    def _count(self, said: str) -> None:
        figures = {word: int(number) for number, word in re.findall(r"\b(\d+) ((?:subtests )?[a-z]+)", said)}
        failed = sum(figures.get(word, 0) for word in ("failed", "error", "errors", "subtests failed"))
        passed, skipped = figures.get("passed", 0), figures.get("skipped", 0) + figures.get("xfailed", 0)
        is_empty = self._is_empty or not (passed or skipped or figures.keys() & {"xpassed", "test", "tests"})
        if is_empty and not (failed or self._has_failed):
            self._has_failed = True
            self.run_error(
                Result(self.name, message=f"no tests ran: {said}" if figures else "no tests ran"), self.lines.above(0)
            )
        self._end(passed, failed, skipped)

    def _fail(self, result: Result) -> None:
        self._has_failed |= self._is_running
        result.name = self.name
        self.run_error(result)

    @rule(r"!+ (?:_pytest\.outcomes\.|xdist\.dsession\.)?(.+?) !+$")
    def stopped(self, found: re.Match[str], lines: Lines) -> bool | None:
        if re.match(r"(?:Interrupted: )?(?:stopping after \d|\d+ errors? during collection)", found[1]):
            self._is_through = self._has_failed = self._has_stopped = True
        elif re.match(r"KeyboardInterrupt|Exit: |Interrupted: |session-timeout", found[1]):
            place = lines.take_while(r"\S+:\d+: KeyboardInterrupt|\(to show a full traceback")
            self._run_on()
            self._fail(Result(message=found[1], trace="\n".join(place[:1])))
        else:
            return NOT_MINE
        return None

    @rule(r"INTERNALERROR> ?(.*)")
    def internal_error(self, _found: re.Match[str], lines: Lines) -> None:
        said = [lines.text, *lines.take_while("INTERNALERROR>")]
        self._fail(Result(trace="\n".join(line[len("INTERNALERROR> ") :] for line in said)))

    @rule(r"\w+ while loading conftest '.*'\.$")
    def conftest_error(self, _found: re.Match[str], lines: Lines) -> None:
        trace = lines.take_while(r"\s|E |\S.*:\d+: in |During handling|The above exc", blanks=True)
        self._fail(Result(trace="\n".join(trace or [lines.text])))

    @rule(r"ERROR: usage: .*\[file_or_dir\]")
    def usage_error(self, _found: re.Match[str], lines: Lines) -> None:
        said = lines.take_while(r"\S.*: error: |  \w+: ") or [lines.text]
        self._fail(Result(message=said[0].partition(": error: ")[2] or said[0]))

    @rule(r"ERROR: ((?:file (?:or directory )?|module or package )not found: .*|not found: \S+::.*)")
    @rule(r"ERROR: ((?:found no collectors|Wrong expression passed|Unknown config option|Missing required plugins).*)")
    @rule(r"FAIL (Required test coverage of .*)")
    def run_failure(self, found: re.Match[str], _lines: Lines) -> None:
        self._fail(Result(message=found[1]))

    @rule(r"~+ Stack of MainThread \(\d+\) ~+$")
    def timeout(self, _found: re.Match[str], lines: Lines) -> None:
        self._fail(Result(message="Timeout: a test took too long", trace="\n".join(lines.take_while(r"\s"))))


def _is_trace(lines: Lines, is_expected: bool, title: str) -> bool:
    """Other tools underline titles in the same way, and so may a test's own output."""
    if is_expected and re.match(r"ERROR |\[doctest\] |[\w./]*(?i:test)", title):
        return True
    return comes(lines, r"E   |\S+\.py:\d+: (?:in \S+|\w+)$", 300, unless=f"{_ENDS_SECTION}|{_CAPTURED}")


def _ends_output(text: str, is_failure: bool) -> bool:
    if text.endswith(TRACEBACK):
        return is_failure
    return (
        re.match(r"=+ (?:warnings summary|slowest|tests coverage)|!+ .* !+$|-+ coverage: |FAIL Required", text)
        is not None
    )


READER = Pytest
