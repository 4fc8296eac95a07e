"""unittest, and the runners that print as it does: Django's and nose."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._python import TRACEBACK, failed_example, members_of
from bee.findings.result import Result

_THICK, _THIN = "=" * 70, "-" * 70
_HEADING = r"(FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: (.+)"
_RAN = r"Ran (\d+) tests? in [\d.]+s$"
_VERDICT = r"(OK|PASSED|FAILED|NO TESTS RAN)(?: \((.*)\))?$"
_FIXTURES = ("setUpClass", "tearDownClass", "setUpModule", "tearDownModule")
_OUTPUT = r"(?m)^(?:Stdout:|Stderr:|-+ >> begin captured .*)$"


def _failure_in(text: str) -> Result:
    text, *output = re.split(_OUTPUT, text, maxsplit=1)
    if example := failed_example(text):
        return example
    if TRACEBACK not in text:
        return Result(message=text, output="".join(output))
    # The loader wraps what went wrong in an ImportError of its own.
    trace = re.sub(r"\A\w+Error: Failed to (?:import|call|access) .*\n", "", text.strip("\n"))
    return Result(trace=members_of(trace)[0], output="".join(output))


def _name(result: Result, title: str) -> None:
    """Since Python 3.11 the brackets hold the method too. A subtest's values follow them."""
    found = re.match(r"(\S+) \(([\w.<>]+)\)(.*)", title)
    if not found:
        result.name, result.runner = title, "unknown"
        return
    method, owner = found[1], found[2].removesuffix(f".{found[1]}")
    result.name, result.class_name, result.runner = method + found[3], owner, "unknown"
    if owner.startswith("unittest.loader."):
        result.class_name, result.rerun = "", method if "." in method else ""
    elif method in _FIXTURES:
        result.rerun = owner
    elif not result.file:
        # A script's tests are selected without their module; a doctest, which has a file, not at all.
        result.rerun = f"{owner}.{method}".removeprefix("__main__.")


class Unittest(Reader):
    name = "unittest"
    routine = (r"(?:Found \d+ test\(s\)\.|System check identified no issues|Destroying test database for alias)",)

    def __init__(self) -> None:
        super().__init__()
        self._is_running = False
        # Failures that are no further test among those that ran: a fixture's, and a test's second.
        self._extra = 0
        self._last_test = ""

    @rule(r"Creating test database for alias '")
    @rule(r"test\w*+ \(\w+\.[\w.]++\) \.\.\.(?: (.*))?$")
    def progress(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if self._is_running and not re.search(r"\.\.\. (?:ok$|skipped|expected failure)", lines.text):
            # If the run is killed, only this line tells of the test.
            return NOT_MINE
        self._is_running = True
        self.running(sure=True)
        return None

    @rule(_HEADING)
    def failure(self, found: re.Match[str], lines: Lines) -> bool | None:
        """The rule above it is often glued to a test's own output, so only the one below is required."""
        is_success = found[1] == "UNEXPECTED SUCCESS"
        rule_at = next((at for at in (0, 1) if lines.peek(at) == _THIN), None)
        has_rule_above = "".join(lines.before(1)).endswith(_THICK)
        if not has_rule_above and (rule_at != 0 or not re.match(r"\w+ \([\w.]+\)", found[2])):
            return NOT_MINE
        if rule_at is None and not is_success:
            return NOT_MINE
        lines.take_before(has_rule_above)
        if is_success:
            result = Result(message="unexpected success")
        else:
            lines.take((rule_at or 0) + 1)
            length = _length_of_failure(lines)
            result = _failure_in("\n".join(lines.take(length)) if length else "")
        _name(result, found[2])
        test = found[2].partition(") ")[0].removesuffix(")")
        self._extra += test == self._last_test or result.name in _FIXTURES
        self._last_test = test
        self.running(sure=True)
        self.test(result)
        return None

    @rule(r"SystemCheckError: System check identified some issues:$")
    def system_check(self, _found: re.Match[str], lines: Lines) -> None:
        """Django checks the project before it runs a test, or any other command."""
        said = lines.take_while(r"[A-Z]+S:$|\S+: \(\w+\.\w+\) |\tHINT: |System check identified", blanks=True)
        errors = [line for line in said if re.match(r"\S+: \(\w+\.[CE]\d+\) ", line)]
        block = lines.block()
        for message in errors or [lines.text]:
            self.run_error(Result("django", message=message), block)
        if self._is_running:
            self._is_running = False
            self.end(ok=False)

    @rule(r"CommandError: (.+)")
    def command_error(self, found: re.Match[str], _lines: Lines) -> bool | None:
        if self._is_running:
            return NOT_MINE
        self.run_error(Result("django", message=found[1]))
        return None

    @rule(_RAN)
    def figures(self, found: re.Match[str], lines: Lines) -> bool | None:
        offset = next((at for at in range(4) if re.match(_VERDICT, lines.peek(at) or "")), None)
        if offset is None and lines.ends_within(1):
            # It is cut off before its verdict.
            self.running(sure=True)
            return None
        if offset is None:
            return NOT_MINE
        verdict = re.match(_VERDICT, lines.take(offset + 1)[-1])
        assert verdict
        lines.take_before(lines.before(1) == [_THIN])
        figures = {word: int(number) for word, number in re.findall(r"(?:^|, ?)(\w[\w ]*)=(\d+)", verdict[2] or "")}
        failed = sum(figures.get(word, 0) for word in ("failures", "errors", "unexpected successes"))
        skipped = sum(figures.get(word, 0) for word in ("skipped", "skips", "SKIP", "expected failures"))
        is_empty = found[1] == "0" and not (failed or skipped)
        if is_empty:
            self.run_error(Result(self.name, message="no tests ran"), lines.above(0))
        passed = max(int(found[1]) - failed + self._extra - skipped, 0)
        is_ok = verdict[1] in ("OK", "PASSED") and not is_empty
        # Before Python 3.4 an unexpected success was no failure.
        self.totals(passed, 0 if is_ok else failed, skipped, ok=is_ok)
        self._is_running, self._extra, self._last_test = False, 0, ""
        return None


def _length_of_failure(lines: Lines) -> int:
    """A message may hold rules of its own, as doctest's does."""
    count = 0
    while (text := lines.peek(count)) is not None:
        following = lines.peek(count + 1) or ""
        if re.match(_RAN, text) or (text in (_THICK, _THIN) and re.match(f"{_HEADING}|{_RAN}", following)):
            break
        count += 1
    return count


READER = Unittest
