"""Finding the lines of plain text that look like errors."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

# Searched for as bytes, in lower case, which is far quicker than any pattern.
_HINTS = (
    b"err", b"fail", b"fatal", b"panic", b"except", b"traceback", b"assert", b"not ", b"undefined", b"denied",
    b"fault", b"***", b"abort", b"killed", b"timed out", b"warn", b"\ne   ", b"critical", b"no such", b"refused",
    b"unable", b"invalid", b"expected", b"missing", b"conflict", b"illegal", b"\xe2\x9c", b"\xe2\x9d\x8c",
)  # fmt: skip
_CERTAIN = (
    r"(?i:\b(?:error|fatal|panic|exception|failure|failed)(?:\[\w+\]| +[a-z]*\d+)?(?::(?!:)| at (?=\S*[\d/.]|line ))"
    r"|\[error\]|\bpanicked\b|segmentation fault|undefined reference|command not found|\bassertion\b.{0,100} failed"
    r"|\blevel\W{1,3}(?:error|fatal))"
    r"|\b(?:ERROR|FAIL|FAILED|FAILURE|FATAL|CRITICAL|PANIC|CONFLICT|Traceback)\b|\bERR!|\w(?:Error|Exception):"
    r"|(?:^\s*|: |[a-z]\.)[\w$]+(?:Error|Exception)$"
    r"|^E   |^not ok\b|make(?:\[\d+\])?: \*\*\* |^Killed|[✖✗✘✕❌]"
)
_LIKELY = (
    r"(?i)(?<![\w/.-])(?:errors?|fail(?:s|ed|ing|ures?)?|fatal|exception|denied|refused|abort(?:ed)?|killed"
    r"|timed out|cannot|could not|not (?:found|allowed|available)|no such|undefined|unable to|invalid|(?:un)?expected"
    r"|missing|conflicts?|illegal)(?![\w/-]|\.\w)"
)
_WARNING = r"(?i)(?<![\w/.-])\w*warn(?:ings?)?\b(?![/-]|\.\w)"
_GOOD_NEWS = r"(?i)\b(?:0|no) (?:errors?|failures?|failed|warnings?)\b|\b(?:errors?|failures?|failed)[:=] ?0\b"
_SPELLED_COLOUR = r"\^\[\[[0-9;]*[mK]"
_LETTERS = bytes.maketrans(b"123456", b"UVWXYZ")
_HEX = b"0123456789abcdef"
_INSPECTED_BYTES = 1 << 16

CERTAIN, LIKELY, WARNING = range(3)


@cache
def _patterns() -> list[re.Pattern[str]]:
    return list(map(re.compile, (_CERTAIN, _LIKELY, _WARNING, f"{_GOOD_NEWS}|{_SPELLED_COLOUR}")))


@lru_cache(maxsize=128)
def alarm_in(line: str) -> tuple[int, int] | None:
    """How grave the line is, and where in it that is said. What starts as a warning is no more than one."""
    certain, likely, warning, good_news = _patterns()
    line = line[:_INSPECTED_BYTES]
    lowered = b"\n" + line.encode(errors="replace").lower()
    if not any(map(lowered.__contains__, _HINTS)):
        return None
    line = good_news.sub(lambda found: " " * len(found[0]), line)
    warned = warning.search(line)
    for gravity, pattern in ((CERTAIN, certain), (LIKELY, likely)):
        if (found := pattern.search(line)) and not (warned and warned.start() < found.start()):
            return gravity, found.start()
    return (WARNING, warned.start()) if warned else None


def without_spelled_colour(text: str) -> str:
    """`gh run view --log` spells colour codes out."""
    return re.sub(_SPELLED_COLOUR, "", text) if "^[[" in text else text


def with_telling_numbers(data: bytes) -> bytes:
    """With a letter for the first digit of a numeric level and of an HTTP error, so that it outlasts the digits."""
    if b'"level":' in data:
        data = re.sub(rb'"level": ?([1-6])0', lambda found: b'"level":' + found[1].translate(_LETTERS), data)
    for before in (b'" ', b"status=", b'"status":', b'"statusCode":'):
        if before[-1:] in data and before[:1] in data:
            data = data.replace(before + b"5", before + b"Z")
    return data


def suspect_lines(data: bytes) -> Iterator[tuple[int, int]]:
    """The spans, in order, of the lines that are worth showing to `alarm_in`."""
    lowered = b"\n" + data.lower()
    starts = set()
    for hint in _HINTS:
        at = lowered.find(hint)
        while at >= 0:
            starts.add(lowered.rfind(b"\n", 0, at + 1))
            end = lowered.find(b"\n", at + 1)
            at = lowered.find(hint, end) if end >= 0 else -1
    for start in sorted(starts):
        end = data.find(b"\n", start)
        yield start, end if end >= 0 else len(data)


def without_ids(data: bytes) -> bytes:
    """Equal for lines that differ only in numbers and hexadecimal ids. Words lose letters too, and stay apart."""
    return data.translate(None, _HEX)


def shape_of(line: bytes) -> int:
    """The same for one line, but not for "0 errors" and "3 errors"."""
    return hash((without_ids(line), line.count(b" 0 "), line.count(b"=0"), line[:2] == b"0 ", line[-2:] == b" 0"))
