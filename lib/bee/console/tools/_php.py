"""An exception as PHP turns it into text: the first of a chain, its trace, and then each `Next` one."""

import re

from bee.findings.result import Result

_PLACED = r"(?s)(.*) in (\S[^\n]*?):(\d+)\nStack trace:\n(.*)"


def thrown(text: str) -> Result | None:
    """The chain's first exception, which is where it began."""
    first, *later = re.split(r"\n\nNext (?=[\w\\]+[: ])", text)
    found = re.match(_PLACED, first)
    if not found:
        return None
    wrappers = [f"then {it[1]}" for it in (re.match(_PLACED, text) for text in later) if it]
    frames = [line for line in found[4].split("\n") if line.startswith("#") and "{main}" not in line]
    trace = "\n".join([f"{found[2]}:{found[3]}", *frames])
    return Result(message="\n".join([found[1], *wrappers[-1:]]), trace=trace, file=found[2], line=found[3])
