"""One remembered line."""

import re

from msgspec import Struct

from bee.stream.units import clip
from bee.text.alarms import alarm_in, without_spelled_colour
from bee.text.steps import STAMP


class Line(Struct):
    """A line, or a run of equal ones. `position` is its place among the stream's JSON lines."""

    position: int
    number: int
    text: str
    repeats: int = 1
    # Whether this cut, or an earlier one, took something from it.
    altered: bool = False
    marked: bool = False
    # Whether a reader has made a finding of it, and whether it stands within a test run.
    taken: bool = False
    in_run: bool = False
    # Where it starts, if it is a piece of a very long line.
    column: int | None = None

    @property
    def key(self) -> tuple[int, int]:
        return self.position, self.number

    @property
    def last(self) -> int:
        return self.number + self.repeats - 1

    def bare(self) -> str:
        """Without a CI runner's time stamp, and without the padding of a table."""
        stamp = re.match(STAMP, self.text) if "Z" in self.text[:300] else None
        text = self.text[stamp.end() :] if stamp else self.text
        return re.sub(r"        (?<=\S {8}) *+(?=[^\s^~])", "  ", text) if "        " in text else text

    def words(self) -> str:
        """What it is judged by: bare, and without colour codes that are spelled out."""
        return without_spelled_colour(self.bare())

    def clipped(self, cap: int | None) -> str:
        """Whole, or bare and within `cap` units, with `…` where something is missing."""
        return self.text if cap is None else shortened_line(self.bare(), cap)


def shortened_line(text: str, cap: int) -> str:
    if len(clip(text, cap)) == len(text):
        return text
    # In a long line, what matters may stand far from the start.
    alarm = alarm_in(text)
    at = alarm[1] if alarm else 0
    if at < cap * 3 // 4:
        return clip(text, cap - 1) + "…"
    rest = text[len(clip(text, at - cap // 8)) :]
    shown = clip(rest, cap * 5 // 8)
    return f"{clip(text, cap // 4)} … {shown}{'…' * (len(shown) < len(rest))}"
