"""Finding the lines that a reader has a rule for, and calling it.

Most lines of a long log concern no reader, and differ from one another only in their digits. So the rules are tried
once on each shape of line, and a page that has no matching shape is never decoded.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, compress
from typing import Any

from bee.console.account import Account
from bee.console.lines import Lines, clean, clean_all
from bee.console.patterns import Matcher, PatternReader
from bee.console.reader import NOT_MINE, Handler, Reader
from bee.console.registry import own_readers
from bee.console.service_lines import START, own_text
from bee.stream.entries import TextChunk
from bee.stream.problems import BeeError
from bee.text.alarms import with_telling_numbers

_PAGE_BYTES = 1 << 18
_LINES_BEHIND = 60
_REMEMBERED_BYTES = 1 << 21
_LANES = 200
# Lines that never reached the scanner are taken as empty, unless they are more than this.
_LARGEST_GAP = 1000
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_HEX_ZEROS = bytes.maketrans(b"123456789abcdef", b"0" * 15)
# What makes a line's shape. A log moves on to the next, which hides more, if its ids make most lines distinct.
_MASKS: tuple[Callable[[bytes], bytes], ...] = (
    lambda data: data.translate(_ZEROS),
    lambda data: data.translate(_HEX_ZEROS),
    lambda data: re.sub(rb"\b[A-Za-z]*+0\w*+", b"0", data.translate(_ZEROS)),
)
_MANY_SHAPES = 500

_OwnRule = tuple[type[Reader], str, Handler | None]


@cache
def _own_rules() -> tuple[list[_OwnRule], Callable[[str], re.Match[str] | None]]:
    """Routine lines come last, without a handler. The joined pattern's last group names the first rule that matches."""
    rules: list[_OwnRule] = [(kind, it.pattern, it.handler) for kind in own_readers() for it in kind.rules()]
    rules += [(kind, pattern, None) for kind in own_readers() for pattern in kind.routine]
    unnamed = (re.sub(r"\(\?P<\w+>", "(?:", pattern) for _, pattern, _ in rules)
    return rules, re.compile("|".join(f"(?:{pattern})(?P<r{index}>)" for index, pattern in enumerate(unnamed))).match


class _Page:
    def __init__(self, first: int, data: bytes) -> None:
        self.first, self.data = first, data

    @cached_property
    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")[:-1]


class Scanner:
    """Takes text as it comes. All lines before `settled` have been read, and `claimed` has those that were taken."""

    def __init__(self, account: Account, users: Sequence[type[PatternReader]] = ()) -> None:
        self.settled, self.pages, self.shapes_tried = 1, 0, 0
        self._mask = 0
        self.claimed: set[int] = set()
        # Those of the lines that were settled since the caller last emptied this.
        self.shapes_read: set[bytes] = set()
        # Whether any line so far starts as those of a service do. Other logs need not be searched for events.
        self.has_service_lines = False
        self._account, self._users = account, list(users)
        self._rules, self._first_rule = _own_rules()
        self._readers: dict[tuple[str, type[Reader]], Reader] = {}
        self._lanes = {""}
        self._pending: list[bytes] = []
        self._pending_bytes = 0
        self._pending_first = self._next_line = 1
        self._previous: _Page | None = None
        self._current: _Page | None = None
        self._forget_shapes()

    def _forget_shapes(self) -> None:
        self._known: set[bytes] = set()
        self._known_bytes = 0
        self._wanted: dict[bytes, int] = {}
        self._routine: set[bytes] = set()

    def feed(self, chunk: TextChunk) -> int:
        """Gives the number of the line after it."""
        data, gap = chunk.data if chunk.data.endswith(b"\n") else chunk.data + b"\n", chunk.first_line - self._next_line
        if gap == -1:
            # A further piece of a very long line.
            data = data.partition(b"\n")[2]
        elif 0 <= gap <= _LARGEST_GAP:
            data = b"\n" * gap + data
        else:
            self.flush()
            self._pending_first = self._next_line = chunk.first_line
        self._pending.append(data)
        self._pending_bytes += len(chunk.data)
        self._next_line = chunk.first_line + chunk.line_count()
        if self._pending_bytes >= _PAGE_BYTES - (_PAGE_BYTES >> 4):
            self._turn_page()
        return self._next_line

    def finish(self) -> None:
        self.flush()
        for (lane, _), reader in self._readers.items():
            self._guarded(reader, lane, self._next_line - 1, reader.finish)
        self._account.finish(self._next_line - 1)

    def flush(self) -> None:
        self._turn_page()
        self._turn_page()
        self._previous = self._current = None

    def _turn_page(self) -> None:
        following = _Page(self._pending_first, b"".join(self._pending))
        self._pending, self._pending_bytes, self._pending_first = [], 0, self._next_line
        if self._current and self._current.data:
            self._read(self._current, following)
        self.settled, self.pages = following.first, self.pages + 1
        self._previous, self._current = self._current, following

    def _read(self, page: _Page, following: _Page) -> None:
        shapes = _MASKS[self._mask](with_telling_numbers(page.data)).split(b"\n")[:-1]
        distinct = set(shapes)
        if self._known_bytes > _REMEMBERED_BYTES:
            self._forget_shapes()
        if not distinct <= self._known:
            new = distinct - self._known
            if self._mask + 1 < len(_MASKS) and self.pages > 2 and len(new) > max(len(shapes) // 4, _MANY_SHAPES):
                self._mask += 1
                self._forget_shapes()
                return self._read(page, following)
            self._classify({shape: line for shape, line in zip(shapes, page.lines, strict=True) if shape in new})
        self.shapes_read |= distinct
        if routine := distinct & self._routine:
            are_routine = list(map(routine.__contains__, shapes))
            self._account.count_routine(sum(are_routine), page.first + len(shapes) - 1 - are_routine[::-1].index(True))
        if not self._users and self._wanted.keys().isdisjoint(distinct):
            return None
        behind = self._previous.data.rsplit(b"\n", _LINES_BEHIND + 1)[-_LINES_BEHIND - 1 : -1] if self._previous else []
        window, first = behind + page.lines + following.lines, page.first - len(behind)
        indexes = range(len(shapes))
        for at in indexes if self._users else compress(indexes, map(self._wanted.__contains__, shapes)):
            if page.first + at not in self.claimed:
                self._offer(window, first, len(behind) + at, self._wanted.get(shapes[at], len(self._rules)))
        return None

    def _classify(self, examples: dict[bytes, bytes]) -> None:
        self._known.update(examples)
        self._known_bytes += sum(map(len, examples)) + 50 * len(examples)
        self.shapes_tried += len(examples)
        new = [line.translate(_ZEROS) for line in examples.values()]
        texts = clean_all(new)
        if not self.has_service_lines:
            # A time stamp goes as a prefix, so a line that has one is also tried with it.
            starts = map(
                _matcher(START),
                chain(
                    texts,
                    map(own_text, (shape[:300].decode(errors="replace") for shape in new if b":00" in shape[:300])),
                ),
            )
            self.has_service_lines = any(starts)
        for shape, found in zip(examples, map(self._first_rule, texts), strict=False):
            if found:
                index = int(str(found.lastgroup)[1:])
                if self._rules[index][2]:
                    self._wanted[shape] = index
                else:
                    self._routine.add(shape)

    def _candidates(self, first_rule: int) -> Iterator[tuple[type[Reader], Matcher, Handler]]:
        """A user's reader comes after those of known tools, whose failures it then cannot hide, and before the rest."""
        users = self._users
        for index in range(first_rule, len(self._rules) + 1):
            kind, pattern, handler = self._rules[index] if index < len(self._rules) else (Reader, "", None)
            if kind.is_fallback or not handler:
                for user in users:
                    yield from ((user, user.matchers[it.pattern], it.handler) for it in user.rules())
                users = []
            if not handler:
                return
            yield kind, _matcher(pattern), handler

    def _offer(self, window: list[bytes], first: int, index: int, first_rule: int) -> None:
        lane, text, _ = clean(window[index])
        for kind, match, handler in self._candidates(first_rule):
            try:
                found = match(text)
            except BeeError as error:
                self._drop(kind, error)
                return self._offer(window, first, index, first_rule)
            if found and self._call(kind, handler, found, Lines(window, first, index, lane, text, self.claimed)):
                return None
        return None

    def _call(self, kind: type[Reader], handler: Handler, found: Any, lines: Lines) -> bool:
        if len(self._lanes) < _LANES:
            self._lanes.add(lines.lane)
        lane = lines.lane if lines.lane in self._lanes else ""
        reader = self._readers.get((lane, kind)) or self._readers.setdefault((lane, kind), kind())
        reader.lines = lines
        if not self._guarded(reader, lane, lines.number, lambda: handler(reader, found, lines)):
            return False
        self.claimed.update(lines.taken)
        self._account.count_claimed(len(lines.taken), max(lines.taken))
        return True

    def _guarded(self, reader: Reader, lane: str, number: int, read: Callable[[], bool | None]) -> bool:
        """False if the lines stay text: the reader declined them, or went wrong."""
        reader.reports = []
        try:
            if read() is NOT_MINE:
                return False
            for report in reader.reports:
                self._account.take(report, lane, reader)
        except BeeError as error:
            self._drop(type(reader), error)
            return False
        except Exception as error:
            message = (
                f"the reader of {reader.name or 'lines'} went wrong at line {number} ({error!r}); read the text there"
            )
            self._account.fault(BeeError("reader-failed", message))
            return False
        return True

    def _drop(self, kind: type[Reader], error: BeeError) -> None:
        self._users = [user for user in self._users if user is not kind]
        self._account.fault(error)


@cache
def _matcher(pattern: str) -> Matcher:
    return re.compile(pattern).match
