"""The level at which a program logged an exception."""

import re

_LEVEL = (
    r"\b(?:(?P<warning>WARN(?:ING)?|WRN)|(?P<lower>INFO?|NOTICE|DEBUG|DBG|TRACE|VRB|FINE(?:R|ST)?)|ERR(?:OR)?|SEVERE|FATAL|FTL)\b"
    r"|^[\d:.TZ -]*+\[?(?:(?P<own>warn|info|dbug|trce)|fail|crit|error)[:\]]"
    r"|(?i:\b(?:level|severity)\W{1,3}(?:(?P<field>warn|info|debug)|err|fatal|panic))"
)
_TELLS_OF_FAILURE = r"(?i)fail|err|except|\bnot\b|n't|cannot|unable|retr|ignor|caught|time[d ]*out|fall|skip|trace"


def is_harmless(entry: str, *, is_above: bool = False) -> bool | None:
    """Whether the level is below error; None if the line is not the exception's log entry."""
    found = re.search(_LEVEL, entry[:200])
    if not found:
        return None
    # An exception that is simply printed stands below whatever was logged last.
    if is_above and found["lower"] and not re.search(_TELLS_OF_FAILURE, entry[found.end() :]):
        return None
    return found.lastgroup is not None
