"""`python -m doctest`, which prints no totals unless it is asked to."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._python import failed_example
from bee.findings.result import Result


class Doctest(Reader):
    name = "doctest"

    @rule(r'File ".*", line (?:\d+|\?), in (\S+)$')
    def example(self, found: re.Match[str], lines: Lines) -> bool | None:
        if lines.peek() != "Failed example:":
            return NOT_MINE
        said = lines.take_while(r"    |Failed example:|Expected|Got|Exception raised:|Differences ", blanks=True)
        # A report that is cut off ends before the outcome.
        result = failed_example("\n".join([lines.text, *said])) or Result(message=" ".join(map(str.strip, said)))
        result.name = found[1]
        self.test(result)
        return None


READER = Doctest
