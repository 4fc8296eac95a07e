"""What stands above a trace's frames: the exception, and the level at which a program logged it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from bee.console.lines import Lines

_LEVEL = (
    r"\b(?:(?P<warning>WARN(?:ING)?|WRN)|(?P<lower>INFO?|NOTICE|DEBUG|DBG|TRACE|VRB|FINE(?:R|ST)?)|ERR(?:OR)?|SEVERE|FATAL|FTL)\b"
    r"|^[\d:.TZ -]*+\[?(?:(?P<own>warn|info|dbug|trce)|fail|crit|error)[:\]]"
    r"|(?i:\b(?:level|severity)\W{1,3}(?:(?P<field>warn|info|debug)|err|fatal|panic))"
)
_TELLS_OF_FAILURE = r"(?i)fail|err|except|\bnot\b|n't|cannot|unable|retr|ignor|caught|time[d ]*out|fall|skip|trace"


class Heading(NamedTuple):
    """The exception is named on line `at` of those `above` its frames, after `prefix`. `said` starts at its name."""

    above: list[str]
    at: int
    prefix: str
    said: list[str]


def heading_of(
    lines: Lines, frame: str, most: int, start: Callable[[list[str]], tuple[int, int] | None]
) -> Heading | None:
    """For a trace's first frame. `start` finds the name's line and column in up to `most` lines."""
    above = lines.before(1)
    above = above if not above or re.match(frame, above[0]) else lines.before(most)
    if not (found := start(above)):
        return None
    at, column = found
    return Heading(above, at, above[at][:column], [above[at][column:], *above[at + 1 :]])


def is_harmless(entry: str, *, is_above: bool = False) -> bool | None:
    """Whether the level is below error; None if the line is not the exception's log entry."""
    found = re.search(_LEVEL, entry[:200])
    if not found:
        return None
    # An exception that is simply printed stands below whatever was logged last.
    if is_above and found["lower"] and not re.search(_TELLS_OF_FAILURE, entry[found.end() :]):
        return None
    return found.lastgroup is not None
