"""The Test Anything Protocol, as `node --test`, tape, bats and Perl write it, and as `prove` sums it up."""

import re
from collections import Counter

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools import _tap_details as details
from bee.console.tools._javascript import failure
from bee.findings.result import Result

_POINT = r"(?P<indent>(?:    )*)(?P<failed>not )?ok(?: (?P<number>\d+))?(?: -)?(?: (?P<title>\S.*))?$"
_PLAN = r"\d\.\.(?P<count>\d+)(?: +#.*)?$"
_TOTAL = r"# (?:tests|suites|pass|fail|cancelled|skip|skipped|todo|duration_ms) +[\d.]+$"
_NO_DETAIL = r"Subtest: |Looks like |bats warning: Executed|(?:tests|pass|fail) +\d+$|  Failed test"
_PERL_PLACE = r"(.+) at ((?:(?! at ).)+?) line (\d+)(?:\.$|, )"


class Tap(Reader):
    """A run ends when it has both its plan and as many results. Under `prove`, it ends with prove's verdict."""

    name = "tap"
    routine = (r" *# Subtest: ", r" +\d\.\.\d+$", r"All tests successful\.$")

    def __init__(self) -> None:
        super().__init__()
        self._is_proving = False
        self._reset()

    def _reset(self) -> None:
        # A run is announced by a version or a plan. One that is not is whole if it starts at the first test.
        self._is_open = self._is_announced = self._is_whole = self._has_buffered = False
        self._planned: int | None = None
        self._counts: Counter[str] = Counter()
        # The indentation of the last failure, until its parent's result.
        self._failed_at = -1
        # The last comment above a result. It is tape's name for the test, whose results are its assertions.
        self._heading = ""

    def _start(self, planned: int | None) -> None:
        self._reset()
        self._is_open = self._is_announced = self._is_whole = True
        self._planned, self.name = planned, Tap.name
        self.begin()

    @rule(r"TAP version \d\d$")
    def version(self, _found: re.Match[str], _lines: Lines) -> None:
        if not self._is_proving:
            self._start(None)

    @rule(_PLAN)
    def plan(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not lines.text.startswith("1"):
            return NOT_MINE
        if self._is_proving:
            return None
        count = int(found["count"])
        is_leading = not self._is_announced and count != self._counts.total() and _starts_results(lines.peek())
        if self._planned is not None or not self._is_open or is_leading:
            self._start(count)
        self._planned = count
        if self._counts or not count:
            self._end(lines)
        return None

    @rule(_POINT)
    def point(self, found: re.Match[str], lines: Lines) -> bool | None:
        indent, is_first = found["indent"], found["number"] == "1" and not found["indent"]
        if not (self._is_open or self._is_proving or is_first or (found["failed"] and found["number"])):
            return NOT_MINE
        if not (found["number"] or found["title"] or found["failed"]) and (self._is_proving or not self._is_announced):
            return NOT_MINE
        if not self._is_proving:
            if is_first and not self._is_announced:
                self._counts.clear()
                self._is_whole = True
            self._is_open = True
            self.running()
        title, *directives = re.split(r"(?<![^ ])# *(?=(?i:skip|todo)|time[=o]|in \d+ ms)", found["title"] or "")
        is_excused = any(directive.lower().startswith(("skip", "todo")) for directive in directives)
        yaml, above = _take_yaml(lines), "".join(lines.before(1))
        if "duration_ms" in yaml and "# Subtest: " in above:
            self.name = "node --test"
        elif above.startswith("# "):
            self._heading = above[2:]
        if above.startswith("# ") and not found["failed"]:
            lines.take_before(1)
        if found["failed"] and not is_excused:
            name = re.sub(r"\\([#\\])| in \d+ms$", r"\1", title.strip()) or f"test {found['number'] or ''}".strip()
            self._failed(name, len(indent), yaml, lines)
        elif found["failed"]:
            lines.take_while(rf"{indent}#  +\S")
        if len(indent) < self._failed_at:
            self._failed_at = -1
        if not indent and not self._is_proving:
            self._has_buffered |= lines.text.endswith(" {")
            self._counts["skipped" if is_excused else "failed" if found["failed"] else "passed"] += 1
            if self._counts.total() == self._planned:
                self._end(lines)
        return None

    def _failed(self, name: str, depth: int, yaml: dict[str, str], lines: Lines) -> None:
        has_failed_child, self._failed_at = self._failed_at > depth, depth
        comments = [] if yaml else _take_comments(lines, depth)
        result = details.from_yaml(name, yaml) if yaml else details.from_comments(name, comments)
        if self._heading and "operator" in yaml and "failureType" not in yaml:
            result.name = self._heading if name.startswith("should be ") else f"{self._heading} > {name}"
        if result.rerun:
            self.name = "bats"
        if "exitCode" in yaml and result.message == "test failed":
            result = _with_output(result, lines)
        is_echo = has_failed_child and not (result.message or result.trace)
        # Under prove, a Perl test's comments come apart from its result, on standard error.
        is_told_apart = self._is_proving and not (yaml or comments)
        if lines.text.endswith(" {"):
            # Its subtests follow it, in braces.
            if not depth:
                self.run_error(Result(self.name, message=f"{name} failed"), echo=True)
        elif not (is_echo or is_told_apart or re.fullmatch(details.SUBTESTS_FAILED, result.message)):
            self.test(result)

    def _end(self, lines: Lines) -> None:
        counts, ran = self._counts, self._counts.total()
        if self._is_whole and ran != self._planned:
            self.run_error(Result(self.name, message=f"{self._planned} tests were planned, but {ran} ran"))
        if summary := lines.take_while(_TOTAL, blanks=True):
            lines.take_while(r"# ok$", blanks=True)
            self.totals(*details.node_totals(summary))
        elif ran == self._planned and not self._has_buffered:
            self.totals(counts["passed"], counts["failed"], counts["skipped"])
        else:
            self.totals(None, None)
        self._reset()

    def _stop(self, result: Result) -> None:
        self.running()
        self.run_error(result)
        if self._is_open and not self._is_proving:
            self.totals(None, None, ok=False)
            self._reset()

    @rule(r" *(?P<said>Bail out!.*)")
    @rule(r"(?P<said>Bailout called\..*)")
    @rule(r"# bats warning: (?P<said>Executed \d+ instead of expected \d+ tests)")
    def stopped(self, found: re.Match[str], _lines: Lines) -> None:
        self._stop(Result(self.name, message=" ".join(found["said"].split())))

    @rule(r"# (?P<said>Looks like (?:your test (?:exited|died)|you planned) .*|Tests were run but no plan .*)")
    def died(self, found: re.Match[str], lines: Lines) -> None:
        above = lines.before(4)
        start = next((at for at, line in enumerate(above) if re.match(_PERL_PLACE, line)), len(above))
        if place := re.match(_PERL_PLACE, "".join(lines.take_before(len(above) - start)[:1])):
            self._stop(Result(self.name, message=place[1], file=place[2], line=place[3]))
        else:
            self._stop(Result(self.name, message=found["said"]))

    @rule(rf"# {details.LATE_ERROR}")
    def after_its_test(self, _found: re.Match[str], lines: Lines) -> None:
        self.run_error(details.late_error(lines.text))

    @rule(r"# Error: (?P<said>[\d.]+% \w+ coverage does not meet .*)")
    def coverage(self, found: re.Match[str], _lines: Lines) -> None:
        self.run_error(Result(self.name, message=found["said"]))

    @rule(rf"(?P<indent> *)#  {details.PERL_FAILURE}")
    def perl_failure(self, found: re.Match[str], lines: Lines) -> None:
        self.running()
        depth = len(found["indent"])
        has_failed_child, self._failed_at = self._failed_at > depth, depth
        comments = [lines.text.lstrip(" #"), *_take_comments(lines, depth, is_started=True)]
        if not has_failed_child:
            self.test(details.from_comments(found["name"] or "a test without a name", comments))

    @rule(r" *# Looks like you failed \d")
    @rule(r"Dubious, test returned \d|Failed \d+/\d+ subtests|FAILED--Further testing stopped")
    def repetition(self, _found: re.Match[str], _lines: Lines) -> None:
        """These only count the failures."""

    @rule(r"\S+\.(?P<suffix>\w+) \.{2,}(?: ok(?: +\d+ ms.*)?| skipped: .*)?$")
    def proving(self, found: re.Match[str], lines: Lines) -> bool | None:
        if found["suffix"] != "t" and not re.match(rf"{_PLAN}|(?:not )?ok \d|TAP version|Dubious", lines.peek() or ""):
            return NOT_MINE
        self._is_proving, self.name = True, "prove"
        self.running(sure=True)
        return None

    @rule(r"(?P<file>\S+) +\(Wstat: .* Tests: \d+ Failed: (?P<failed>\d+)\)$")
    def proved_file(self, found: re.Match[str], lines: Lines) -> None:
        faults = [line.strip() for line in lines.take_while(r"  ")]
        self._counts["failed"] += int(found["failed"])
        if faults := [fault for fault in faults if fault.startswith(("Failed test", "Non-zero", "Parse errors"))]:
            is_echo = not any(fault.startswith("Non-zero wait") for fault in faults)
            self.run_error(Result("prove", message=f"{found['file']}: {'; '.join(faults)}"), echo=is_echo)

    @rule(r"Files=\d+, Tests=(?P<count>\d+), ")
    def proved(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not (verdict := lines.take_while(r"Result: (?:PASS|FAIL|NOTESTS)$")):
            return NOT_MINE
        self.name, failed = "prove", self._counts["failed"]
        self.totals(int(found["count"]) - failed, failed, ok=verdict[0] != "Result: FAIL")
        self._is_proving = False
        self._reset()
        return None


def _starts_results(line: str | None) -> bool:
    return re.match(r"(?:not )?ok 1\b", line or "") is not None


def _take_yaml(lines: Lines) -> dict[str, str]:
    if not (opening := re.fullmatch(r"( +)---", lines.peek() or "")):
        return {}
    yaml = lines.take_while(rf"{opening[1]}(?!\.\.\.$)", blanks=True)
    if "..." in (following := [(lines.peek(offset) or "").strip() for offset in range(2)]):
        lines.take(following.index("...") + 1)
    return details.fields_of(yaml[1:])


def _take_comments(lines: Lines, depth: int, is_started: bool = False) -> list[str]:
    """Mocha indents an error instead of making it a comment."""
    indent = " " * depth
    if not is_started and re.match(rf"{indent}  \S", lines.peek() or ""):
        return lines.take_while(rf"{indent}  ", blanks=True)
    first = [] if is_started or not re.match(rf"{indent}#   Failed test", lines.peek() or "") else lines.take()
    return [line[depth + 2 :] for line in first + lines.take_while(rf"{indent}#(?! (?:{_NO_DETAIL}))")]


def _with_output(result: Result, lines: Lines) -> Result:
    """A file that crashed has only `test failed`. What it printed stands in the comments above."""
    above = lines.before(60)[:-1]
    start = max((at + 1 for at, line in enumerate(above) if not line.startswith("#")), default=0)
    output = [re.sub(r"\\([#\\])", r"\1", line[2:]) for line in above[start:]]
    carets = [at for at, line in enumerate(output) if at > 1 and set(line.strip()) == {"^"}]
    if not carets:
        result.output = "\n".join(output)
        return result
    lines.take_before(len(output) - carets[-1] + 3)
    crash = failure(result.name, output[carets[-1] - 2 :])
    crash.file = result.file
    return crash


READER = Tap
