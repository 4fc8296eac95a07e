"""The pretty format of bats. Its TAP is read by `tap`."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._javascript import tally
from bee.console.tools._tap_details import BATS_STACK, from_bats

# Each result is drawn over the test's name and its number.
_DRAWN_OVER = r"(?:   \S.*\d/\d+)?"


class Bats(Reader):
    name = "bats"

    @rule(r"   \S.*\d/\d+ [✓-] ")
    def passed(self, _found: re.Match[str], _lines: Lines) -> None:
        self.running(sure=True)

    @rule(rf"{_DRAWN_OVER} ✗ (?P<name>.+?)(?: \[\d+\])?$")
    def failed(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not re.match(f"   (?:{BATS_STACK}|tags: )", lines.peek() or "") and not lines.ends_within(0):
            return NOT_MINE
        self.running(sure=True)
        self.test(from_bats(found["name"], lines.take_while(r"   (?!.*\d/\d+(?: [✓✗-] |$))", blanks=True)))
        return None

    @rule(r"\d+ tests?, \d+ failures?(?:, \d+ (?:skipped|timed out|not run))*(?: in \d+ seconds?)?$")
    def summary(self, _found: re.Match[str], lines: Lines) -> bool | None:
        counts = tally(re.sub(r"(test|failure)s", r"\1", lines.text))
        failed, skipped = counts["failure"] + counts.get("timed", 0), counts.get("skipped", 0)
        self.totals(counts["test"] - failed - skipped - counts.get("not", 0), failed, skipped, ok="not" not in counts)
        return None


READER = Bats
