"""Finding the lines of plain text that look like errors."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

# No line is an alarm without one of these in lower case. Searching for them is far quicker than any pattern.
_HINTS = (
    "err", "fail", "fatal", "panic", "except", "traceback", "assert", "not ", "undefined", "denied", "fault", "***",
    "abort", "killed", "timed out", "warn", "\ne   ", "critical", "no such", "refused", "unable", "invalid", "expected",
    "missing", "conflict", "illegal", "✖", "✗", "✘", "✕", "❌",
)  # fmt: skip
_HINT_BYTES = [hint.encode() for hint in _HINTS]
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
# Hints that are common in any text, each with the longer words without which no pattern matches for it.
_COMMON_HINTS = {
    "err": ("error", "err!"),
    "except": ("exception",),
    "assert": (),
    "not ": ("cannot", "could not", "not found", "not allowed", "not available", "not ok"),
    "fault": ("segmentation fault",),
}
_WORDS = [word for hint in _HINTS for word in _COMMON_HINTS.get(hint, [hint])]
_SPELLED_COLOUR = r"\^\[\[[0-9;]*[mK]"
_HEX = b"0123456789abcdef"
_INSPECTED_BYTES = 1 << 16

CERTAIN, LIKELY, WARNING = range(3)


_compiled = cache(re.compile)


@lru_cache(maxsize=128)
def alarm_in(line: str) -> tuple[int, int] | None:
    """How grave the line is, and where in it that is said. What starts as a warning is no more than one."""
    line = line[:_INSPECTED_BYTES]
    has = f"\n{line.lower()}".__contains__
    if not any(map(has, _WORDS)) or not any(map(has, _HINTS)):
        return None
    if has("0") or has("no ") or has("^[["):
        line = _compiled(f"{_GOOD_NEWS}|{_SPELLED_COLOUR}").sub(lambda found: " " * len(found[0]), line)
    warned = _compiled(_WARNING).search(line) if has("warn") else None
    for gravity, pattern in ((CERTAIN, _CERTAIN), (LIKELY, _LIKELY)):
        if (found := _compiled(pattern).search(line)) and not (warned and warned.start() < found.start()):
            return gravity, found.start()
    return (WARNING, warned.start()) if warned else None


def without_spelled_colour(text: str) -> str:
    """`gh run view --log` spells colour codes out."""
    return re.sub(_SPELLED_COLOUR, "", text) if "^[[" in text else text


def suspect_lines(data: bytes) -> Iterator[tuple[int, int]]:
    """The spans, in order, of the lines that are worth showing to `alarm_in`."""
    return lines_with(_HINT_BYTES, data.lower())


def lines_with(words: Iterable[bytes], data: bytes) -> Iterator[tuple[int, int]]:
    """The spans, in order, of the lines that have one of these."""
    padded, starts = b"\n" + data, set()
    for word in words:
        at = padded.find(word)
        while at >= 0:
            starts.add(padded.rfind(b"\n", 0, at + 1))
            end = padded.find(b"\n", at + 1)
            at = padded.find(word, end) if end >= 0 else -1
    for start in sorted(starts):
        end = data.find(b"\n", start)
        yield start, end if end >= 0 else len(data)


def without_ids(data: bytes) -> bytes:
    """Equal for lines that differ only in numbers and hexadecimal ids. Words lose letters too, and stay apart."""
    return data.translate(None, _HEX)


def zeros_in(line: bytes) -> tuple[int, ...]:
    """How often it has the number 0, in each of the places where that may be good news."""
    return line.count(b" 0 "), line.count(b"=0"), line[:2] == b"0 ", line[-2:] == b" 0"


def shape_of(line: bytes) -> int:
    """The same for one line, but not for "0 errors" and "3 errors"."""
    return hash((without_ids(line), zeros_in(line)))
