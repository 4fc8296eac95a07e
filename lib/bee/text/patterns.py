"""Users' regular expressions, which must not be able to hang a command."""

import re
from typing import TYPE_CHECKING

from bee.stream.problems import BeeError, UsageError

if TYPE_CHECKING:
    import regex

_TIMEOUT_SECONDS = 2.0
# The library writes out what must be repeated, at some hundred bytes an element, and no timeout covers that.
_MOST_REPEATED = 100_000
_ELEMENT = r"(?s)\\.|\[\^?\]?(?:[^]\\]|\\.)*+\]|\(\?:|\{\s*(?P<least>\d+)\s*(?:,[\s\d]*)?\}|."


def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    import regex

    if "{" in pattern and _repeats_too_much(pattern):
        raise UsageError(f"the pattern's counts repeat over {_MOST_REPEATED:,} elements; lower them, or use + or *")
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise UsageError(f"not a regular expression: {error}") from None


def _repeats_too_much(pattern: str) -> bool:
    # The size of each open group so far, and that of the last element.
    groups, last, repeated = [0], 0, 0
    for element in re.finditer(_ELEMENT, pattern):
        if element["least"]:
            more = last * max(int(element["least"].lstrip("0")[:9] or 0) - 1, 0)
            groups[-1], last, repeated = groups[-1] + more, last + more, repeated + more
            if repeated > _MOST_REPEATED:
                return True
        elif element[0][0] == "(":
            groups.append(0)
        elif not element[0].isspace():
            last = groups.pop() if element[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return False


def search_within_time(pattern: "regex.Pattern[str]", text: str) -> "regex.Match[str] | None":
    try:
        return pattern.search(text, timeout=_TIMEOUT_SECONDS)
    except TimeoutError:
        raise BeeError("pattern-timeout", "the pattern took too long; avoid nested repetition") from None
