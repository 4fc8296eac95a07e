"""What the readers of Java's tools share."""

import re

from bee.console.lines import Lines

FRAME = r"\s+at [^\s(]*[.$][^(]*+\((?:[^():]++(?::\d+)?)?\)(?: ~?\[.*\])?$"
_OF_TRACE = rf"{FRAME}|\s+\.\.\. \d+ |\s*(?:Caused by|Suppressed|Wrapped by):|\s+(?:at |\[CIRCULAR REFERENCE)"
_LONGEST_MESSAGE = 40
_NEXT_ENTRY = r"\W?\d\d+[-/:]\d\d|Exception in thread "


def take_frames(lines: Lines) -> list[str]:
    """The rest of a trace, with its causes."""
    trace = lines.take_while(_OF_TRACE)
    while (
        trace and re.match(r"\s*(?:Caused by|Suppressed|Wrapped by):", trace[-1]) and (count := _message_lines(lines))
    ):
        trace += lines.take(count) + lines.take_while(_OF_TRACE)
    return trace


def _message_lines(lines: Lines) -> int:
    """How many further lines a cause's message has before its frames."""
    for count in range(_LONGEST_MESSAGE):
        if (text := lines.peek(count)) is None or re.match(_NEXT_ENTRY, text):
            break
        if re.match(_OF_TRACE, text):
            return count
    return 0


def compiler_message(headline: str, details: list[str]) -> tuple[str | None, str]:
    """The rule and the message, whose first line gets the detail without which javac's many errors are alike."""
    rule = re.match(r"\[([\w:.-]+)\] +", headline)
    headline = headline[rule.end() :] if rule else headline
    details = [" ".join(line.split()) for line in details if line.strip()]
    telling = [line for line in details if line.startswith(("symbol:", "symbol :", "required:", "found:", "found :"))]
    said = "; ".join(re.sub(r"^symbol ?: ", "", line) for line in telling[:2])
    if said:
        headline = f"{headline.rstrip(';')}: {said}"
    return rule[1] if rule else None, "\n".join([headline, *(line for line in details if line not in telling[:2])])
