"""Taking a log in pages, and calling the readers' rules on the lines that they match."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from bee.console.account import Account
from bee.console.lines import Lines, clean
from bee.console.patterns import Matcher, PatternReader
from bee.console.reader import NOT_MINE, Handler, Reader
from bee.console.rules import OwnRule
from bee.console.sieve import Sieve
from bee.stream.entries import TextChunk
from bee.stream.problems import BeeError
from bee.text.page import Page

_PAGE_BYTES = 1 << 18
_LINES_BEHIND = 60
_LANES = 200
# Lines that never reached the scanner are taken as empty, unless they are more than this.
_LARGEST_GAP = 1000


class Scanner:
    """Takes text as it comes. All lines before `settled` have been read, and `claimed` has those that were taken."""

    def __init__(self, account: Account, users: Sequence[type[PatternReader]] = ()) -> None:
        self.settled, self.pages = 1, 0
        self.claimed: set[int] = set()
        # The pages that were settled since the caller last emptied this.
        self.pages_read: list[Page] = []
        self.sieve = Sieve(account.count_routine)
        self._account, self._users = account, list(users)
        self._readers: dict[tuple[str, type[Reader]], Reader] = {}
        self._lanes = {""}
        self._pending: list[bytes] = []
        self._pending_bytes = 0
        self._pending_first = self._next_line = 1
        self._previous: Page | None = None
        self._current: Page | None = None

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
        following = Page(self._pending_first, b"".join(self._pending))
        self._pending, self._pending_bytes, self._pending_first = [], 0, self._next_line
        if self._current and self._current.data:
            self._read(self._current, following)
        self.settled, self.pages = following.first, self.pages + 1
        self._previous, self._current = self._current, following

    def _read(self, page: Page, following: Page) -> None:
        self.pages_read.append(page)
        is_long = bool(following.data or (self._previous and self._previous.data))
        wanted = self.sieve.sift(page, is_long, self.claimed)
        if self._users:
            rules_at = dict(wanted)
            wanted = ((at, rules_at.get(at, [])) for at in range(len(page.lines)))
        window: list[bytes] = []
        behind: list[bytes] = []
        for at, rules in wanted:
            if not window:
                behind = self._previous.lines[-_LINES_BEHIND:] if self._previous else []
                window = behind + page.lines + following.lines
            if page.first + at not in self.claimed:
                self._offer(window, page.first - len(behind), len(behind) + at, rules)

    def _candidates(self, rules: list[OwnRule]) -> Iterator[tuple[type[Reader], Matcher, Handler]]:
        """A user's reader comes after those of known tools, whose failures it then cannot hide, and before the rest."""
        users = self._users
        for rule in (*rules, None):
            if rule is None or rule.reader.is_fallback:
                for user in users:
                    yield from ((user, user.matchers[it.pattern], it.handler) for it in user.rules())
                users = []
            if rule:
                yield rule.reader, rule.pattern.match, rule.handler

    def _offer(self, window: list[bytes], first: int, index: int, rules: list[OwnRule]) -> None:
        lane, text, _ = clean(window[index])
        for kind, match, handler in self._candidates(rules):
            try:
                found = match(text)
            except BeeError as error:
                self._drop(kind, error)
                return self._offer(window, first, index, rules)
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
