"""A stretch of a file and what is to stand in its place, whatever form of edit it came from."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal

from msgspec import Struct

from bee.workspace.changes.textfile import end_of, without_end
from bee.workspace.edits.restyle import Indents, Style

Sign = Literal[" ", "-", "+"]
# difflib's time grows at least with the product of the two lengths.
_MOST_COMPARED_PAIRS = 40_000


class Replacement(Struct):
    """`body` holds lines that stay, go and come, without their ends."""

    body: list[tuple[Sign, str]] = []
    # Lines to pass on the way, and whether it must reach the end or the start of the file.
    anchors: list[str] = []
    at_end: bool = False
    at_start: bool = False
    # Only a unified diff says these: the index where it should start, each line's end ("" for none), and
    # whether the file is to end with a newline.
    start: int | None = None
    ends: list[str] = []
    final_newline: bool | None = None
    # Whether the diff is known to have been made from these very bytes.
    is_verbatim: bool = False

    @classmethod
    def between(cls, old: Sequence[str], new: Sequence[str]) -> "Replacement":
        body: list[tuple[Sign, str]] = []
        old_at = new_at = 0
        for old_start, new_start, length in _shared_runs(old, new):
            body += [("-", line) for line in old[old_at:old_start]]
            body += [("+", line) for line in new[new_at:new_start]]
            old_at, new_at = old_start + length, new_start + length
            body += [(" ", line) for line in old[old_start:old_at]]
        return cls(body)

    def lines(self, signs: str) -> list[str]:
        return [text for sign, text in self.body if sign in signs]

    def rewrite(self, found: Sequence[str], usual_end: str, loosely_in: Indents | None = None) -> list[str]:
        """The lines, with their ends, that take the place of those `found`. What stays keeps its bytes."""
        ends = [end_of(line) or usual_end for line in found]
        style = None
        if loosely_in is not None:
            style = Style(self.lines(" -"), [*map(without_end, found)], self.lines("+"), loosely_in)
        own_ends = self._speaks_of_ends(ends, usual_end)
        result: list[str] = []
        removed: deque[int] = deque()
        at = 0
        for index, (sign, text) in enumerate(self.body):
            is_unended = bool(self.ends) and not self.ends[index]
            if sign == "+":
                replaces = bool(removed)
                beside = removed.popleft() if removed else max(at - 1, 0)
                end = self.ends[index] if own_ends or is_unended else ends[beside] if ends else usual_end
                result.append((style.applied_to(text, beside, replaces) if style else text) + end)
                continue
            if sign == " ":
                result.append(found[at] if is_unended and self.at_end else without_end(found[at]) + ends[at])
                removed.clear()
            else:
                removed.append(at)
            at += 1
        return result

    def _speaks_of_ends(self, found_ends: list[str], usual_end: str) -> bool:
        """A diff that has the line ends of the old lines right is believed about the new."""
        old_ends = [end for (sign, _), end in zip(self.body, self.ends, strict=False) if sign != "+"]
        known = [ours == found for ours, found in zip(old_ends, found_ends, strict=False) if ours]
        return self.is_verbatim or (bool(self.ends) and (all(known) if known else usual_end in ("\n", *self.ends)))


def _shared_runs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Where each starts in the old and in the new lines, and its length. The last is empty, and at their ends."""
    if len(old) * len(new) <= _MOST_COMPARED_PAIRS:
        yield from SequenceMatcher(None, old, new).get_matching_blocks()
        return
    # Equal lines are followed, and after a difference the next line that stands once in each joins them again.
    counts = Counter(old) + Counter(new)
    places = {line: at for at, line in enumerate(new) if counts[line] == 2}
    new_at = 0
    for old_at, line in enumerate(old):
        at = new_at if new_at < len(new) and new[new_at] == line else places.get(line, -1)
        if at >= new_at:
            yield old_at, at, 1
            new_at = at + 1
    yield len(old), len(new), 0
