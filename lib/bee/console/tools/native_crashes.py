"""Failed C assertions, uncaught C++ exceptions, a damaged heap, and the reports of the sanitizers."""

import re

from bee.console.lines import Lines
from bee.console.reader import Reader, rule
from bee.console.tools._native import AFTER_REPORT, ASSERTIONS, CORRUPTION, SANITIZER, UNCAUGHT, UNDEFINED, crashes_in
from bee.findings.result import Result

# Other programs' lines end a report that lacks its summary.
_OF_REPORT = (
    r"\s|==\d+==|0x[0-9a-f]+ is |(?:READ|WRITE) of size|(?:Direct|Indirect) leak|Address 0x|HINT: |Thread T\d"
    r"|.* (?:by thread T\d+.*|here|at):$|\w+Sanitizer can not provide|Objects leaked|Uninitialized"
)


class NativeCrashes(Reader):
    name = "c"
    is_fallback = True

    @rule(ASSERTIONS[0])
    @rule(ASSERTIONS[1])
    @rule(ASSERTIONS[2])
    @rule(UNCAUGHT)
    @rule(CORRUPTION)
    def aborted(self, _found: re.Match[str], lines: Lines) -> None:
        self._report("c", [lines.text, *lines.take_while(r"  what\(\):")])

    @rule(UNDEFINED)
    def undefined_behaviour(self, _found: re.Match[str], lines: Lines) -> None:
        report = [lines.text, *lines.take_while(r"\s+#\d+ ")]
        lines.take_while(
            r"SUMMARY: UndefinedBehaviorSanitizer|0x[0-9a-f]+: note: | (?: ?[0-9a-f]{2} )+| +\^", blanks=True
        )
        self._report("sanitizer", report)

    @rule(SANITIZER)
    def sanitizer(self, _found: re.Match[str], lines: Lines) -> None:
        while re.fullmatch(r"={18,}|\w+Sanitizer:DEADLYSIGNAL", "".join(lines.before(1))):
            lines.take_before(1)
        report = [lines.text, *lines.take_while(_OF_REPORT, blanks=True), *lines.take_while(AFTER_REPORT, blanks=True)]
        self._report("sanitizer", report)

    @rule(r"ThreadSanitizer: reported \d+ warnings$")
    def count(self, _found: re.Match[str], lines: Lines) -> None:
        self.name = "sanitizer"
        self.run_error(Result(self.name, message=lines.text), echo=True)

    def _report(self, name: str, report: list[str]) -> None:
        self.name, block = name, self.lines.block()
        for _, result in crashes_in(report):
            self.exception(result, block)


READER = NativeCrashes
