"""Shortening a failure's message so that its wrong value stays.

Runners wrap the two values in a preamble, a legend and unchanged lines. Those go first. What is left shares the room,
and two long values that start alike are shown from where they differ.
"""

import os
import re
from collections import Counter
from functools import lru_cache

from bee.stream.units import clip, units

_LINES_READ = 400
_LINE_READ = 4000
_CHANGED_LINES = 3
# A headline this short does not say enough alone.
_SHORT_HEADLINE = 32
_LEAD_IN = 8

CAUSED_BY = "caused by "
_ASSERTION_NAME = (
    r"^(?:[\w$]+(?:[.\\]|::))*(?:Assert\w*(?:Error|Exception)|ComparisonFailure|Expectation\w+)(?: \[\w+\])?: +(?=\S)"
    r"|^Error: (?=expect\()"
)
_PACKAGE = r"^(?:[a-z][\w$]*\.){2,}(?=[A-Z][\w$]*(?::|$))|^System\.(?:\w+\.)*(?=\w+Exception\b)"
_LEGEND = r"(?:([-+])+ ?((?i:expected|actual|received|snapshot))(?: [-+] \d+$| |$))"
_FILLER = (
    r"\?[ ^+\-]*$|[\^~↑↓ -]+(?:\(pos \d+\))?$|@@|Use -v+ to get|(?:Full d|D)iff(?: ?:|erence:)?$"
    r"|\.\.\.(?:Full output truncated.*)?$|\(compared using \S+\)$|Omitting \d+ identical|Error Trace:|Test: +\S+$"
    r"|\.\.\. (?:Lines skipped|Skipped lines)|Multiple Failures \(\d+ failures?\)$"
    r"|First differing element \d+:|Diff is \d+ characters long|Snapshot name: |Require stack:$"
    r"|If this is a long-running test|Add a timeout value to this test"
    r"|\+ (?:where|and) <(?:[^<>]* at 0x\w+>+ = |function|bound method|built-in|class|module)"
)
_PREAMBLE = (
    r"expect\(\w*(?:\.\w+\(\))?\)[.\w]+\(.*\)(?: //.*)?$|Expected values to be [\w -]+:$"
    r"|Expected equality of these values:$"
    r"|Failed asserting that two \w+ are \w+\.$|assertion (?:`left \S+ right` failed|failed: `\(left \S+ right\)`)$"
    r"|Assert\.\w+\(\) Failure(?:: \w+ differ)?$|Failure/Error:|(?:Error: +)?Not equal:$|Differing items:$"
    r"|(?:Assert\w+|MultipleFailuresError):$"
    r"|(?:\S+|unknown file): Failure$|Assert\.That\(.*\)$|(?:Expected s|S)tring length.* Strings differ at index \d+\.$"
)
_LABEL = (
    r"(?i:expected|received|actual|but was|but|got|want(?:ed)?|have|left|right|obtained|which is|to equal|to be)"
    r"(?: [a-z]+){0,3} ?:(?: |$)|At index \d+ diff:|\$(?:got|expected)\S* = "
)
_VERSUS = (
    r" (?:[!=]==?|is identical to|matches expected|but (?:was|got|received):?|to (?:deeply |strictly )?(?:equal|be)) ?"
    r"| should (?:not )?loosely deep-equal |[,;]? (?=(?i:got|want|actual|expected)\b[:= ])"
)
_ELIDED = r"\.\.\.|…|\[\d+ chars\]|\{ Object \(|\[ Array\("


def without_middle(text: str, cap: int) -> str:
    """The start and the end: a test's own name follows those of its groups, and precedes its arguments."""
    if units(text) <= cap:
        return text
    start = clip(text, cap // 2)
    end = text[len(clip(text, units(text) - cap // 2 + 1)) :]
    return f"{start}…{end if units(end) < cap else ''}"


def innermost_groups(name: str, cap: int) -> str:
    """A test's name with as many of the groups around it as fit into `cap` units."""
    groups = name.split(" > ")
    while len(groups) > 1 and units(" > ".join(groups)) > cap:
        del groups[0]
    shorter = " > ".join(groups)
    return name if len(shorter) + 4 >= len(name) else f"… > {shorter}"


def _ended(text: str, cap: int) -> str:
    return text if units(text) <= cap else clip(text, cap - 1).rstrip() + "…"


@lru_cache(maxsize=512)
def essentials(message: str, place: str = "") -> tuple[str, ...]:
    """The headline and the lines with the values. `place` is the record's own, as `name:line:`."""
    said, _, root = message.rpartition(f"\n{CAUSED_BY}")
    if said and "\n" not in root:
        return (*_essentials(said, place), CAUSED_BY + re.sub(_PACKAGE, "", root))
    return _essentials(message, place)


def _essentials(message: str, place: str) -> tuple[str, ...]:
    lines = [" ".join(line[:_LINE_READ].split()) for line in message.split("\n", _LINES_READ)[:_LINES_READ]]
    lines = _entry_at(place, [line for line in lines if line and not re.match(_FILLER, line)])
    if not lines:
        return (" ".join(message.split()),)
    lines[0] = re.sub(r'^failed on \w+ with "(.*?)"?$', r"\1", lines[0])
    lines = [re.sub(_PACKAGE, "", re.sub(_ASSERTION_NAME, "", line)) for line in lines]
    said = [line for line in lines if not re.match(_PREAMBLE, line)] or lines
    values = _labelled(said) or _sides(said)
    if not values:
        return _opening(said)
    is_value = said[0] in values[0] or said[0][0] in "+-" or re.match(_LABEL, said[0])
    headline = "" if is_value or not re.search(r"\w", said[0]) else said[0]
    if re.search(_VERSUS, headline) and not re.search(_ELIDED, headline):
        # It has both values, unless they are objects that it only names.
        sides = {_bare(side) for side in re.split(_VERSUS, headline.removeprefix("assert ").removeprefix("expected "))}
        values = [] if all(_bare(value) in sides for value in values) else values
    elif re.search(_ELIDED, headline) and len(headline) > 2 * _SHORT_HEADLINE:
        headline = ""
    if len(values) == 2 and values[0].partition(" ")[2] == values[1].partition(" ")[2] != "":
        values[1] += " (they differ in white space or in what is not shown)"
    return tuple(filter(None, [headline, *values]))


def _entry_at(place: str, lines: list[str]) -> list[str]:
    """Where a test goes on after a failure, each line that it logs starts with its place."""
    start = next((index for index, line in enumerate(lines) if place and line.startswith(place)), None)
    if start is None:
        return lines
    entry = [lines[start].removeprefix(place).strip()]
    for line in lines[start + 1 :]:
        if re.match(r"\S+\.\w+:\d+:", line):
            break
        entry.append(line)
    return [line for line in entry if line] or lines


def _bare(value: str) -> str:
    return re.sub(r"[\"' ,]", "", re.sub(rf"^(?:{_LABEL}|[-+] ?)", "", value))


def _labelled(lines: list[str]) -> list[str]:
    values: list[str] = []
    for index, line in enumerate(lines):
        if line.startswith("Which is:"):
            # GoogleTest gives each expression, and under it the value unless it is a literal.
            return re.sub(r"\nWhich is:", " is", "\n".join(lines[:4])).replace("\n", "\nversus ", 1).split("\n")[:2]
        if re.match(_LABEL, line) and len(values) < 3:
            values.append(" ".join(lines[index : index + 1 + line.endswith(":")]))
    return values


def _sides(lines: list[str]) -> list[str]:
    """The two sides of a diff: whole if they are short, and else their first changed lines."""
    legends = [at for at, line in enumerate(lines) if re.fullmatch(f"{_LEGEND}+", line)]
    names = {sign: f"{name.lower()}:" for at in legends for sign, name in re.findall(_LEGEND, lines[at])}
    diff = (
        lines[legends[-1] + 1 :] if legends else [line for line in lines if not line.startswith(("+ where", "+ and"))]
    )
    sides = []
    for sign in dict.fromkeys([*(line[0] for line in diff if line[0] in "+-"), *names]):
        changed = [line[1:].strip() for line in diff if line[0] == sign]
        whole = " ".join(line.removeprefix(sign).strip() for line in diff if line[0] == sign or line[0] not in "+-")
        side = whole if legends and len(whole) <= 2 * _SHORT_HEADLINE else " ".join(changed[:_CHANGED_LINES])
        sides += [f"{names.get(sign, sign)} {side}"] if side else []
    return sides


def _opening(lines: list[str]) -> tuple[str, ...]:
    headline, *rest = dict.fromkeys(line.removeprefix("+ ") for line in lines)
    if rest and (len(headline) < _SHORT_HEADLINE or headline.endswith((":", "[", "{", "("))):
        return (" ".join([headline, *rest[:20]]),)
    # A message of the test's own may stand above the runner's.
    return (headline, *[line for line in rest[:1] if line.startswith(("assert ", "Failed asserting", "Expected "))])


def gist(message: str, cap: int, place: str = "") -> str:
    """The message in one line of at most `cap` units."""
    parts = list(essentials(message, place))
    if units(line := " ".join(parts)) <= cap:
        return line
    parts = [_without_template_arguments(part) if "::" in part else part for part in parts]
    if len(parts) == 1 and (versus := re.compile(_VERSUS).search(parts[0], _LEAD_IN)):
        parts = [parts[0][: versus.start()], parts[0][versus.start() :].strip()]
    share = _share([units(part) + 1 for part in parts], cap + 1) - 1
    if len(parts) > 1:
        parts[-2:] = _from_difference(parts[-2], parts[-1], share)
    return " ".join(_ended(part, share) for part in parts)


def kind_of_difference(message: str) -> str:
    """Equal where two values differ in the same way: under the same key, or by the same sorts of characters."""
    if key := re.search(r"""(?m)^\s*[-+]\s+["']?([A-Za-z_]\w*)["']?: """, message[:_LINE_READ]):
        return key[1]
    parts = essentials(message)
    parts = (
        tuple(re.split(_VERSUS, parts[0].removeprefix("assert ").removeprefix("expected "), maxsplit=1))
        if len(parts) == 1
        else parts
    )
    if len(parts) < 2:
        return ""
    one, other = (Counter(_bare(part)) for part in parts[-2:])
    sorts = (
        {"0" if it.isdigit() else "a" if it.isalpha() else it for it in extra} for extra in (one - other, other - one)
    )
    # Letters and digits come and go with each case's data.
    return " ".join("".join(sorted(extra - {"0", "a", "."})[:3]) for extra in sorts)


def _without_template_arguments(text: str) -> str:
    text = re.sub(r" \[with .*?\](?=[’'\s]|$)| \{aka [^{}]*\}", "", text)
    for _ in range(8):
        text = re.sub(r"(?<=\w)<(?:[^<>]|<…>){24,}>", "<…>", text)
    return text


def _share(lengths: list[int], room: int) -> int:
    """The most that any one may take, if the short ones leave their rest to the long."""
    for taken, length in enumerate(sorted(lengths)):
        share = room // (len(lengths) - taken)
        if length > share:
            return share
        room -= length
    return max(lengths)


def _from_difference(one: str, other: str, share: int) -> list[str]:
    starts = [re.search(r"""["'<\[{(]|(?<=^[-+] ).|(?<=: ).""", text) for text in (one, other)]
    if not (starts[0] and starts[1]):
        return [one, other]
    offsets = [start.start() for start in starts if start]
    alike = len(os.path.commonprefix([one[offsets[0] :], other[offsets[1] :]]))  # noqa: RUF071 - not paths
    if alike < 2 * _LEAD_IN or max(offsets) + alike < share - _LEAD_IN:
        return [one, other]
    return [
        f"{clip(text[:offset], share // 3)}…{text[len(clip(text, units(text[: offset + alike - _LEAD_IN]))) :]}"
        for text, offset in zip((one, other), offsets, strict=True)
    ]


def condensed(message: str, cap: int, place: str = "") -> str:
    """As many of the message's lines as fit into `cap` units, provided that the values are among them."""
    if units(message) <= cap:
        return message
    start = clip(message, cap)
    flat = " ".join(start.split())
    if all(part in flat for part in essentials(message, place)):
        return start.rpartition("\n")[0].rstrip() if _ends_after_values(start, message, place) else start
    return start if essentials(message, place) == (message[:_LINE_READ],) else gist(message, cap, place)


def _ends_after_values(start: str, message: str, place: str) -> bool:
    whole_lines = " ".join(start.rpartition("\n")[0].split())
    return all(part in whole_lines for part in essentials(message, place))
