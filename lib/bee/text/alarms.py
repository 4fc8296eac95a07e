"""Finding the lines of plain text that look like errors."""

import re
from collections.abc import Iterator
from functools import cache

# Searched for as bytes, in lower case, which is far quicker than any pattern.
_HINTS = (
    b"err", b"fail", b"fatal", b"panic", b"except", b"traceback", b"assert", b"not ", b"undefined",
    b"denied", b"fault", b"***", b"abort", b"killed", b"timed out", b"warning", b"\ne   ", b"critical",
    b"no such", b"refused",
)  # fmt: skip
_CERTAIN = (
    r"(?i:\b(?:error|fatal|panic|exception|failure|failed)(?:\[\w+\]| [a-z]*\d+)?(?::(?!:)| at )"
    r"|\bpanicked\b|segmentation fault|undefined reference|command not found|\bassertion\b.*\bfailed"
    r"|\blevel\W{1,3}(?:error|fatal))"
    r"|\b(?:ERROR|FAIL|FAILED|FAILURE|FATAL|CRITICAL|PANIC|Traceback)\b|\bERR!|\w(?:Error|Exception)(?::|$)"
    r"|^E   |^not ok\b|: \*\*\* |^Killed"
)
_LIKELY = (
    r"(?i)(?<![\w/.-])(?:errors?|fail(?:s|ed|ing|ures?)?|fatal|exception|denied|refused|abort(?:ed)?|killed"
    r"|timed out|warning|cannot|could not|not found|no such|undefined)(?![\w/-]|\.\w)"
)
_GOOD_NEWS = r"(?i)\b(?:0|no) (?:errors?|failures?|failed|warnings?)\b|\b(?:errors?|failures?|failed)[:=] ?0\b"
_DIGITS = b"0123456789"
_INSPECTED_BYTES = 1 << 16

CERTAIN, LIKELY = 0, 1


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    return re.compile(_CERTAIN), re.compile(_LIKELY), re.compile(_GOOD_NEWS)


def alarm_in(line: str) -> tuple[int, int] | None:
    """How sure it is that the line tells of an error, and where in it that is said."""
    certain, likely, good_news = _patterns()
    line = good_news.sub(lambda found: " " * len(found[0]), line[:_INSPECTED_BYTES])
    if found := certain.search(line):
        return CERTAIN, found.start()
    if found := likely.search(line):
        return LIKELY, found.start()
    return None


def suspect_lines(data: bytes) -> Iterator[tuple[int, int]]:
    """The spans, in order, of the lines that are worth showing to `alarm_in`."""
    # A long log says the same few things with other numbers, so look at each of them once first.
    said = b"\n" + b"\n".join(set(data.translate(None, _DIGITS).split(b"\n"))).lower()
    hints = [hint for hint in _HINTS if hint in said]
    lowered = b"\n" + data.lower() if hints else b""
    starts = set()
    for hint in hints:
        at = lowered.find(hint)
        while at >= 0:
            starts.add(lowered.rfind(b"\n", 0, at + 1))
            end = lowered.find(b"\n", at + 1)
            at = lowered.find(hint, end) if end >= 0 else -1
    for start in sorted(starts):
        end = data.find(b"\n", start)
        yield start, end if end >= 0 else len(data)


def shape_of(line: bytes) -> int:
    """Equal for lines that differ only in their numbers, but not for "0 errors" and "3 errors"."""
    return hash((line.translate(None, _DIGITS), line.count(b" 0"), line.count(b"=0"), line[:2] == b"0 "))
