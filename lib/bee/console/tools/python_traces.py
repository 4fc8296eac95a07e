"""Python's tracebacks: chained ones, exception groups, and syntax errors of a script."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.findings.result import Result

_HEADER = r"Traceback \(most recent call last\):$"
_CHAINED = r"During handling of the above exception|The above exception was the direct cause"


class PythonTraces(Reader):
    name = "python"
    is_fallback = True

    @rule(_HEADER)
    def traceback(self, _found: re.Match[str], lines: Lines) -> bool | None:
        trace = [lines.text, *lines.take_while(r"\s")]
        if len(trace) == 1:
            return NOT_MINE
        trace += lines.take()
        while lines.peek() == "" and re.match(_CHAINED, lines.peek(1) or ""):
            trace += [*lines.take(4), *lines.take_while(r"\s"), *lines.take()]
        self.exception(Result(trace="\n".join(trace)))
        return None


READER = PythonTraces
