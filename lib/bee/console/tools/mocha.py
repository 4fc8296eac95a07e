"""Mocha's reporters that end with `N passing`: spec, dot, list, progress and min."""

import re
import textwrap

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Ended, Reader, rule
from bee.console.tools._javascript import FRAME, failure, tally

_HEADING = r"  (?P<number>\d{1,9})\)(?: (?P<title>.*))?$"
_LONGEST_TITLE = 30
_BLANKS_IN_MESSAGE = 2


class Mocha(Reader):
    """The totals come first, and are held until the failures that they announce have been read."""

    name = "mocha"

    def __init__(self) -> None:
        super().__init__()
        self._ending: Ended | None = None
        self._listed = 0

    @rule(r"(?:  )+(?P<mark>[✔✓√]) (?!.*\(\d+\.\d+ms\)(?: # .*)?$)\S")
    def passed(self, found: re.Match[str], lines: Lines) -> None:
        # Many tools print ticks. Only Mocha starts with two empty lines above its first suite's title.
        above = lines.before(len(found[0]) // 2 + 1)
        is_start = above[:2] == ["", ""] and all(line.startswith("  ") for line in above[2:])
        self.running(sure=is_start and len(above) > 2 and found["mark"] == "✔")

    @rule(r"  \d+ passing \(\d+m?[smhd]\)$")
    def summary(self, _found: re.Match[str], lines: Lines) -> None:
        self.finish()
        self.running()
        counts = tally(" ".join([lines.text, *lines.take_while(r"  \d+ (?:pending|failing)$")]))
        failed = counts.get("failing", 0)
        self._ending, self._listed = (
            Ended(lines.block(), counts["passing"], failed, counts.get("pending"), not failed),
            0,
        )
        if not failed:
            self.finish()

    def finish(self) -> None:
        if self._ending:
            self.reports.append(self._ending)
        self._ending = None

    @rule(_HEADING)
    def failed(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not self._ending or int(found["number"]) <= self._listed:
            return NOT_MINE
        self._listed = int(found["number"])
        titles = _titles(found["title"] or "", lines)
        length = _length_of_error(lines, self._listed)
        result = failure(" > ".join(titles), lines.take(length) if length else [])
        result.message = _with_one_diff(result.message.removeprefix("Uncaught "))
        is_hook = re.match(r'"(?:before|after) (?:all|each)" hook', titles[-1] if titles else "")
        result.runner = "" if is_hook else "jest"
        self.test(result)
        if self._listed == self._ending.failed:
            self.finish()
        return None

    @rule(r"Error: No test files found(?::|$)")
    def no_tests(self, _found: re.Match[str], lines: Lines) -> None:
        self.run_error(failure(self.name, [lines.text.removeprefix("Error: ")]))


def _titles(first: str, lines: Lines) -> list[str]:
    """Each is indented further than its suite's, and the last ends with a colon."""
    titles = [first]
    while len(titles) < _LONGEST_TITLE and (line := lines.peek()) is not None:
        is_deeper = line.startswith(" " * (5 + 2 * len(titles)))
        if titles[-1].endswith(":") and not is_deeper:
            break
        titles += lines.take()
    titles[-1] = titles[-1].removesuffix(":")
    return [title.strip() for title in titles if title.strip()]


def _length_of_error(lines: Lines, number: int) -> int:
    """A message may have empty and unindented lines, so it runs to its last frame or the next heading."""
    count = blanks = 0
    was_frame = False
    while (line := lines.peek(count)) is not None:
        blanks = 0 if line else blanks + 1
        heading = re.match(_HEADING, line)
        if (heading and int(heading["number"]) > number) or (blanks and was_frame) or blanks > _BLANKS_IN_MESSAGE:
            break
        was_frame = re.match(FRAME, line) is not None
        count += 1
    return count


def _with_one_diff(message: str) -> str:
    """Node's assertions have a diff of their own, to which Mocha adds one with the signs the other way round."""
    legend = re.search(r"(?m)^ *\+ expected - actual$", message)
    if not legend:
        return message
    own, diff = message[: legend.start()], textwrap.dedent(message[legend.start() :])
    if re.search(r"(?m)^\+ actual - expected|^\S.* !== ", own):
        return own.strip()
    if "\nshould loosely deep-equal\n" in own:
        own = own.partition("\n")[0] + "\n"
    return own + diff


READER = Mocha
