"""The spec and dot reporters of `node --test`. Its TAP is read by `tap`."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Ended, Reader, rule
from bee.console.tools._javascript import Reported, failure
from bee.console.tools._tap_details import CANCELLED, LATE_ERROR, SUBTESTS_FAILED, late_error, node_totals

_DURATION = r" \(\d+\.\d+ms\)"
# Other runners have the same marks, but round their times.
_NANOSECONDS = r"\.\d{3,}ms\)"
_HEADING = r"(?P<indent>(?:  )*)(?P<mark>[✖⚠▶]) (?P<name>.+?)(?P<time> \([\d.]+ms\))?(?P<todo> # .*)?$"
_PLACE = r"test at (?P<path>.+):(?P<line>\d+):\d+$"


class NodeTest(Reader):
    """Newer versions tell the errors only in a list below the totals, so those are held until its end."""

    name = "node --test"
    routine = (r"(?:  )*▶ \S",)

    def __init__(self) -> None:
        super().__init__()
        self._reported = Reported()
        self._ending: Ended | None = None
        self._is_listing = False

    @rule(rf"(?:  )*[✔﹣] .*{_DURATION}(?: # .*)?$")
    def passed(self, _found: re.Match[str], lines: Lines) -> None:
        self._end()
        self.running(sure=re.search(_NANOSECONDS, lines.text) is not None)

    @rule(r"✖ failing tests:$")
    @rule(r"Failed tests:$")
    def failures(self, _found: re.Match[str], lines: Lines) -> bool | None:
        self._is_listing = _list_goes_on(lines)
        return None if self._is_listing else NOT_MINE

    @rule(_PLACE)
    def listed(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not (heading := re.match(_HEADING, lines.peek() or "")):
            return NOT_MINE
        lines.take()
        self._is_listing = True
        self._read(heading, lines, found["path"], found["line"])
        return None

    @rule(r"(?:  )*[✖⚠] \S")
    @rule(rf"(?:  )*▶ .*{_DURATION}$")
    def failed(self, _found: re.Match[str], lines: Lines) -> bool | None:
        heading = re.match(_HEADING, lines.text)
        if not heading or not (re.match(_DURATION, heading["time"] or "") or CANCELLED in (lines.peek() or "")):
            return NOT_MINE
        if not self._is_listing:
            self._end()
            self.running(sure=re.search(_NANOSECONDS, lines.text) is not None)
        self._read(heading, lines)
        return None

    def _read(self, heading: re.Match[str], lines: Lines, path: str = "", line: str = "") -> None:
        body = lines.take_while(rf"{heading['indent']}  (?! *[✔✖▶﹣⚠ℹ] .*ms\)| *▶ )", blanks=True)
        result, key = failure(heading["name"], body), f"{heading['name']}{heading['time']}"
        result.message = re.sub(r"^'(.*)'$", r"\1", result.message)
        is_told = self._is_listing and key in self._reported
        if body and not (heading["todo"] or is_told or re.fullmatch(SUBTESTS_FAILED, result.message)):
            self._reported.add(key)
            if CANCELLED not in result.message:
                result.file, result.line, result.runner = path, line, "jest"
            self.test(result)
        elif not body and not heading["todo"] and lines.ends_within(0) and not self._ending:
            # It is cut off before the error.
            self.running(sure=True)
        if self._is_listing and not _list_goes_on(lines):
            self.finish()

    @rule(rf"ℹ {LATE_ERROR}")
    def after_its_test(self, _found: re.Match[str], lines: Lines) -> None:
        self.run_error(late_error(lines.text))

    @rule(r"ℹ Error: (?P<said>[\d.]+% \w+ coverage does not meet .*)")
    @rule(r"(?P<said>Could not find '[^']+')$")
    def unmet(self, found: re.Match[str], _lines: Lines) -> None:
        self.run_error(failure(self.name, [found["said"]]))

    @rule(r"ℹ tests \d+$")
    def summary(self, _found: re.Match[str], lines: Lines) -> None:
        self._end()
        self.running()
        passed, failed, skipped = node_totals(lines.take_while(r"ℹ \w+ [\d.]+$"))
        self._ending = Ended(lines.block(), passed, failed, skipped, not failed)
        if not failed:
            self._end()

    def _end(self) -> None:
        if self._ending:
            self.reports.append(self._ending)
        self._ending = None

    def finish(self) -> None:
        self._end()
        self._reported, self._is_listing = Reported(), False


def _list_goes_on(lines: Lines) -> bool:
    return re.match(rf"{_PLACE}|[✖⚠] \S", lines.peek() or lines.peek(1) or "") is not None


READER = NodeTest
