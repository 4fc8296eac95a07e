"""A log's lines as the tool wrote them, and the cursor with which a reader takes them."""

import re
from collections.abc import Callable
from functools import cache

from msgspec import Struct

from bee.stream.forms import without_colour
from bee.text.alarms import without_spelled_colour
from bee.text.terminal import without_escapes

# A reader sees no more of one line than this.
LONGEST_LINE = 16_000
_KEPT_OF_BLOCK = 120

_CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d+)?"
_DATED = rf"\d{{4}}-\d\d-\d\dT{_CLOCK}(?:Z|[+-]\d\d:?\d\d)"
# GitHub Actions (with `gh run view --log`), GitLab, Azure, Docker, Kubernetes and Jenkins.
_STAMP = (
    rf"(?:[^\t\n]{{1,120}}+\t[^\t\n]{{1,120}}+\t)?\ufeff?{_DATED}(?: \d\d[OE][ +]| std(?:out|err) [FP] | |$)"
    rf"|\[(?:{_DATED}|{_CLOCK})\](?: |$)|\d\d:\d\d:\d\d(?: |$)"
)
# Which of several programs wrote the line: BuildKit, Compose, concurrently and Ant, Turborepo, pnpm.
LANE = (
    r"(#\d+) \d+\.\d+(?: |$)"
    r"|([A-Za-z][\w.-]*[-_.]\d+) *+\|(?: |$)|([a-z][\w.-]+)  ++\|(?: |$)"
    r"|\[(?!(?:info|warn|warning|error|debug|trace|success|gw\d+)\])([a-z\d@][\w@:./-]*+)(?<!\d\d\d\d)\](?: |$)"
    r"|((?:@[\w.-]+/)?[a-z][\w-]*+:[a-z][a-z\d:_-]*+)(?<=:)(?: |$)"
    r"|((?:\.\.\.)?[\w.-]*+/[\w./-]++ (?:test|build|lint|check|typecheck)[\w:-]*+)(?<=:)(?: |$)"
)
_PREFIX = rf"(?:{_STAMP})?+(?:(?:{LANE})(?:{_DATED} )?)?"


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(_PREFIX), re.compile(rf"(?m)\n{_PREFIX}")


def _decoded(raw: bytes) -> str:
    return without_spelled_colour(without_escapes(raw.decode(errors="replace")))


def clean(raw: bytes) -> tuple[str, str, str]:
    """The line's lane (empty for none), its text, and its text with the lane's prefix."""
    text = _decoded(raw[:LONGEST_LINE]).rstrip()
    prefix = _patterns()[0].match(text)
    assert prefix
    # A line that is drawn again keeps its prefix, or brings one.
    own = text[prefix.end() :].rpartition("\r")[2]
    if prefix.lastindex is None:
        return clean(own.encode()) if "\r" in text else ("", own, own)
    start = prefix.start(prefix.lastindex)
    return prefix[prefix.lastindex], own, text[start - (text[start - 1 : start] == "[") : prefix.end()] + own


def clean_all(raw: list[bytes]) -> list[str]:
    """The text of each line, as `clean` gives it."""
    text = _decoded(b"\n".join([line[:LONGEST_LINE] for line in raw]))
    texts = list(map(str.rstrip, _patterns()[1].sub("\n", f"\n{text}").split("\n")[1:]))
    if "\r" not in text:
        return texts
    return [clean(line)[1] if "\r" in text else text for line, text in zip(raw, texts, strict=False)]


class Block(Struct, array_like=True):
    """Lines that tell one thing. Of many, only the first and the last are kept."""

    first: int
    last: int
    lines: list[tuple[int, str]]

    def __add__(self, later: "Block") -> "Block":
        lines = self.lines + later.lines
        return Block(min(self.first, later.first), max(self.last, later.last), _ends_of(lines))


def _ends_of(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return lines if len(lines) <= _KEPT_OF_BLOCK else lines[: _KEPT_OF_BLOCK // 2] + lines[-_KEPT_OF_BLOCK // 2 :]


Test = str | Callable[[str], object]


class Lines:
    """Stands on the line that a rule matched, which is taken. No other reader sees a line that is taken.

    The lines come without colour, trailing space, time stamp or prefix, and those of other programs that run in
    parallel are passed over. At least 256 kB can be seen ahead, and 60 lines behind.
    """

    def __init__(self, window: list[bytes], first_number: int, index: int, lane: str, text: str, claimed: set[int]):
        self.text, self.lane, self.number = text, lane, first_number + index
        self.taken = [self.number]
        self._window, self._first, self._claimed = window, first_number, claimed
        self._ahead: list[tuple[int, str]] = []
        self._next = index + 1
        self._reported = 0

    def _text_of(self, index: int) -> str | None:
        lane, text, prefixed = clean(self._window[index])
        if lane == self.lane:
            return text
        # A logger puts its prefix on the first line only, and a failure may quote lines that have one.
        return prefixed if not self.lane or (not lane and text[:1].isspace()) else None

    def peek(self, offset: int = 0) -> str | None:
        """The next line, or the one `offset` after it, without taking it. None at the end."""
        while len(self._ahead) <= offset:
            if self._next >= len(self._window):
                return None
            if (text := self._text_of(self._next)) is not None:
                self._ahead.append((self._first + self._next, text))
            self._next += 1
        return self._ahead[offset][1]

    def ends_within(self, count: int) -> bool:
        """Whether the log ends after at most `count` more lines, so that what should follow may be cut off."""
        return self.peek(count) is None

    def take(self, count: int = 1) -> list[str]:
        """The next lines, as far as there are any."""
        self.peek(max(count - 1, 0))
        lines, self._ahead[:count] = self._ahead[:count], []
        self.taken += [number for number, _ in lines]
        return [text for _, text in lines]

    def take_while(self, test: Test, *, blanks: bool = False) -> list[str]:
        """Lines that match the pattern from their start. With `blanks`, also empty lines between such."""
        matches = re.compile(test).match if isinstance(test, str) else test
        count = seen = 0
        while (text := self.peek(seen)) is not None and (matches(text) if text or not blanks else True):
            seen += 1
            count = seen if text or not blanks else count
        return self.take(count) if count else []

    def take_until(self, test: Test) -> list[str]:
        """Up to the next line that matches, which stays."""
        matches = re.compile(test).match if isinstance(test, str) else test
        return self.take_while(lambda text: not matches(text))

    def _behind(self, count: int) -> list[tuple[int, str]]:
        lines: list[tuple[int, str]] = []
        index = min(self.taken) - self._first
        while index > 0 and len(lines) < count and self._first + (index := index - 1) not in self._claimed:
            if (text := self._text_of(index)) is not None:
                lines.append((self._first + index, text))
        return lines[::-1]

    def before(self, count: int) -> list[str]:
        """Up to `count` lines above those taken, in order. They end at one that a reader has taken."""
        return [text for _, text in self._behind(count)]

    def take_before(self, count: int) -> list[str]:
        lines = self._behind(count)
        self.taken[self._reported : self._reported] = [number for number, _ in lines]
        return [text for _, text in lines]

    def above(self, count: int) -> Block:
        """The lines of `before`, left for others."""
        return self._block([number for number, _ in self._behind(count)])

    def block(self) -> Block:
        """The lines taken since the last block. A report makes one itself, unless it is given one."""
        numbers, self._reported = self.taken[self._reported :], len(self.taken)
        return self._block(numbers)

    def _block(self, numbers: list[int]) -> Block:
        kept = _ends_of([(number, "") for number in numbers])
        shown = [(number, self._window[number - self._first][:LONGEST_LINE]) for number, _ in kept]
        lines = [(number, without_colour(raw.decode(errors="replace")).rstrip("\r")) for number, raw in shown]
        return Block(min(numbers, default=self.number), max(numbers, default=self.number), lines)
