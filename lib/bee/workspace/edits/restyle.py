"""Giving new lines the style of the file, where the old ones were matched only loosely."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from bee.workspace.edits.loose_matching import folded

_USUAL_STEP = 4
_COMPARED_CHARACTERS = 2000


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _step(indents: Iterable[str]) -> int | None:
    """How many characters make one level."""
    distinct = set(indents)
    if any("\t" in indent for indent in distinct):
        return 1
    widths = sorted({len(indent) for indent in distinct})
    return min((wide - narrow for narrow, wide in pairwise(widths) if wide - narrow > 1), default=None)


class Indents:
    """Those that a file has, found once and only if they are asked for."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    @cached_property
    def _all(self) -> set[str]:
        return {_indent(line) for line in self._lines if line.strip()}

    @cached_property
    def characters(self) -> str:
        return "".join(set().union(*self._all))

    @cached_property
    def step(self) -> int | None:
        return _step(self._all)


class Style:
    """Learns from the `given` lines and those `found` for them how the file differs. No line has an end."""

    def __init__(self, given: Sequence[str], found: Sequence[str], new: Sequence[str], file: Indents) -> None:
        self._given, self._found = given, found
        filled = [at for at, line in enumerate(given) if line.strip()]
        self._indents = {at: (_indent(given[at]), _indent(found[at])) for at in filled}
        self._filled = filled
        self._with_indent: dict[str, list[int]] = {}
        for at in filled:
            self._with_indent.setdefault(self._indents[at][0], []).append(at)
        self._shifted = any(theirs != ours for theirs, ours in self._indents.values())
        self._their_step, self._our_level = 1, " "
        if self._shifted:
            self._learn_levels(new, file)
        self._straightened = {
            ord(theirs): ours
            for at in filled
            for theirs, ours in zip(given[at].strip(), found[at].strip(), strict=False)
            if theirs != ours and ours.isascii() and folded(theirs) == ours
        }

    def _learn_levels(self, new: Sequence[str], file: Indents) -> None:
        given, found = zip(*self._indents.values(), strict=True)
        theirs = [*given, *(_indent(line) for line in new if line.strip())]
        uses_tabs = "\t" in ("".join(found) or file.characters or "".join(theirs))
        if uses_tabs != ("\t" in "".join(theirs)):
            self._their_step = _step(theirs) or _USUAL_STEP
            self._our_level = "\t" if uses_tabs else " " * (_step(found) or file.step or _USUAL_STEP)
        elif uses_tabs:
            self._our_level = "\t"
        elif (their_step := _step(given)) and (our_step := _step(found)):
            self._their_step, self._our_level = their_step, " " * our_step

    def applied_to(self, line: str, beside: int, replaces: bool) -> str:
        """A new line that replaces the given line of this index, or stands beside it."""
        if not line.strip():
            return line
        text = line.lstrip(" \t")
        if replaces:
            text = self._with_found_characters(text, self._given[beside].strip(), self._found[beside].strip())
        else:
            text = text.translate(self._straightened)
        return self._indented(_indent(line), beside) + text

    def _indented(self, indent: str, beside: int) -> str:
        if not self._shifted:
            return indent
        alike = self._with_indent.get(indent, self._filled)
        after = bisect_left(alike, beside)
        nearest = min(alike[max(after - 1, 0) : after + 1], key=lambda at: abs(at - beside))
        theirs, ours = self._indents[nearest]
        if len(indent) < len(theirs):
            levels = -(-(len(theirs) - len(indent)) // self._their_step)
            return ours[: max(len(ours) - levels * len(self._our_level), 0)]
        levels, rest = divmod(len(indent) - len(theirs), self._their_step)
        return ours + self._our_level * levels + " " * rest

    def _with_found_characters(self, new: str, given: str, found: str) -> str:
        """What the new text keeps of the given one is spelled as in the file."""
        if given == found or len(given) != len(found) or len(given) + len(new) > _COMPARED_CHARACTERS:
            return new.translate(self._straightened)
        return "".join(
            found[start:end] if kind == "equal" else new[new_start:new_end].translate(self._straightened)
            for kind, start, end, new_start, new_end in SequenceMatcher(None, given, new, False).get_opcodes()
        )
