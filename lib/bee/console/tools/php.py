"""PHP's own errors and warnings, and the exceptions that a program did not catch or that it logged."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._log_entry import is_harmless
from bee.console.tools._php import thrown
from bee.findings.result import Result

# A log's date and fields, or a test runner's progress.
_LEAD = r"(?:\[[^\]]*+\] )*+(?:(?:NOTICE: )?PHP message: |[.EFSIRWDN]*?)(PHP )?"
_PLACE = r" in (\S.*?) on line (\d+)$"
_LONGEST_MESSAGE = 20


def _take_chain(lines: Lines) -> list[str]:
    """From the line after `Stack trace:`."""
    taken = lines.take_while(r"#\d+ ")
    while lines.peek() == "" and (lines.peek(1) or "").startswith("Next ") and (count := _to_trace(lines)):
        taken += lines.take(count) + lines.take_while(r"#\d+ ")
    return taken + lines.take_while(r"  thrown in ")


def _to_trace(lines: Lines) -> int:
    return next((at + 1 for at in range(_LONGEST_MESSAGE) if lines.peek(at) == "Stack trace:"), 0)


class Php(Reader):
    name = "php"
    is_fallback = True

    def __init__(self) -> None:
        super().__init__()
        self._logged: object = None

    def _is_repeat(self, is_logged: object, said: object) -> bool:
        """With `display_errors`, what went to the log is printed again without `PHP`."""
        was_logged, self._logged = self._logged, said if is_logged else None
        return not is_logged and was_logged == said

    @rule(rf"{_LEAD}Fatal error: +Uncaught (.+)")
    def uncaught(self, found: re.Match[str], lines: Lines) -> bool | None:
        count = _to_trace(lines)
        result = thrown("\n".join([found[2], *lines.take(count), *_take_chain(lines)])) if count else None
        if not result:
            return NOT_MINE
        if not self._is_repeat(found[1], result):
            self.exception(result)
        return None

    @rule(rf"{_LEAD}(Fatal error|Parse error|Recoverable fatal error|Warning|Notice|Deprecated): ++(.+){_PLACE}")
    def error(self, found: re.Match[str], lines: Lines) -> None:
        # Xdebug's trace, and the verdict of `php -l`.
        lines.take_while(r"(?:\[.*?\] )?PHP (?:Stack trace:| +\d+\. )|Errors parsing ")
        if not self._is_repeat(found[1], found.group(3, 4, 5)):
            self.diagnostic("error" if found[2].endswith("error") else "warning", *found.group(3, 4, 5))

    @rule(rf"{_LEAD}(?:Fatal error: ++Uncaught |(?<=PHP )(?:Fatal|Parse) error: ++)(.+)")
    def without_trace(self, found: re.Match[str], _lines: Lines) -> None:
        """A log that keeps only an entry's first line."""
        placed = re.match(r"(.+?) in (\S+):(\d+)(?: |$)", found[2])
        message, file, line = placed.groups() if placed else (found[2], "", "")
        self.exception(Result(message=message, file=file, line=line))

    @rule(r"Stack trace:$")
    def logged(self, _found: re.Match[str], lines: Lines) -> bool | None:
        above = "".join(lines.before(1))
        named = re.search(r"(?<![\w\\])[\w\\]*(?:Exception|Error)(?:: | in )", above[:2000])
        if not named or not (lines.peek() or "").startswith("#0 "):
            return NOT_MINE
        lines.take_before(1)
        result = thrown("\n".join([above[named.start() :], lines.text, *_take_chain(lines)]))
        if not result:
            return NOT_MINE
        self.exception(result, handled=bool(is_harmless(above[: named.start()])))
        return None


READER = Php
