"""What the readers of Python's tools share: looking ahead, exception groups, and doctest's way to tell a failure."""

import re
import textwrap

from bee.console.lines import Lines
from bee.findings.result import Result

TRACEBACK = "Traceback (most recent call last):"
_GROUP_MEMBER = r"(?m)^ *(?:\+-)?\+-+(?: (?:\d+|\.\.\.) -+)?$"


def comes(lines: Lines, pattern: str, most: int = 5000, *, unless: str = "(?!)") -> bool:
    """Whether a line that matches comes, before any that matches `unless`."""
    wanted, barred = re.compile(pattern).match, re.compile(unless).match
    for offset in range(most):
        if (text := lines.peek(offset)) is None:
            break
        if wanted(text) or barred(text):
            return bool(wanted(text))
    return False


def members_of(trace: str) -> list[str]:
    """A plain traceback for each exception in a group, which itself says only how many there are."""
    if "+-+-" not in trace:
        return [trace]
    outer, *parts = (re.sub(r"(?m)^ *[|+](?: |$)", "", part).strip() for part in re.split(_GROUP_MEMBER, trace))
    frames = outer[: max(outer.rfind("\n"), 0)]
    members = [part for part in parts if part and not re.search(r"\(\d+ sub-exceptions?\)$|^and \d+ more ex", part)]
    # One that was never raised has no frames of its own.
    return [member if TRACEBACK in member else f"{frames}\n{member}" for member in members] or [trace]


def doctest_failure(text: str, path: str, line: str) -> Result:
    """`text` is what doctest says below the example."""
    if TRACEBACK in text and not text.startswith("Expected"):
        trace = textwrap.dedent(text[text.rfind("\n", 0, text.index(TRACEBACK)) + 1 :])
        return Result(trace=trace, file=path, line=line)
    said = re.sub(r"(?m)^(Expected|Got) nothing$", r"\1: nothing", text.strip())
    return Result(message=re.sub(r"(?m)^(Expected|Got):\n +", r"\1: ", said), file=path, line=line)


def failed_example(text: str) -> Result | None:
    """The first in a report of doctest's own."""
    found = re.search(r'(?m)^File "(.+)", line (\d+|\?), in .*\nFailed example:\n(?:    .*\n)+', text)
    return found and doctest_failure(re.split(r"(?m)^[-*]{70}$", text[found.end() :])[0], found[1], found[2])
