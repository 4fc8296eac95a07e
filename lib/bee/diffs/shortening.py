"""What a budget keeps of a hunk: context goes first, and then changed lines of both sides."""

from collections.abc import Iterable
from itertools import chain

from bee.diffs.declarations import is_declaration
from bee.diffs.reading import mark_of
from bee.stream.units import clip, units

_GAP = "..."
# A budget first takes every record at its shortest, and a hunk that is as short as a message says nothing.
_ROOM_WITH_CONTEXT = 2
_ROOM_FOR_CHANGES = 3
_SEARCHED_LINES = 2000


def shorter(text: str, parents: int, cap: int) -> str:
    if units(text) <= _ROOM_WITH_CONTEXT * cap:
        return text
    lines = text.split("\n")
    marks = [mark_of(line, parents) for line in lines]
    changed = [at for at, mark in enumerate(marks) if mark != " "]
    room = _ROOM_FOR_CHANGES * cap
    if (size := _size(lines, changed)) <= room:
        near = {at + step for at in changed for step in (-1, 0, 1)} & set(range(len(lines)))
        kept = near if _size(lines, near) <= _ROOM_WITH_CONTEXT * cap else changed
        return _joined(lines, {at: lines[at] for at in kept})
    removed, added = ([at for at in changed if marks[at] == mark] for mark in "-+")
    old_size = _size(lines, removed)
    # What the file says now matters more, but a replacement is understood only with what it replaces.
    old_room = min(old_size, max(room // 3, room - (size - old_size)))
    return _joined(lines, _within(lines, removed, parents, old_room) | _within(lines, added, parents, room - old_room))


def _size(lines: list[str], chosen: Iterable[int]) -> int:
    return sum(units(lines[at]) + 1 for at in chosen)


def _within(lines: list[str], side: list[int], parents: int, room: int) -> dict[int, str]:
    """If not all fit, the declarations among them say more than the first few."""
    declarations: Iterable[int] = ()
    if _size(lines, side[:_SEARCHED_LINES]) > room:
        declarations = (at for at in side[:_SEARCHED_LINES] if is_declaration(lines[at][parents:]))
    kept: dict[int, str] = {}
    for at in chain(declarations, side):
        if at in kept:
            continue
        cost = units(lines[at]) + 1 + (len(_GAP) + 1) * (bool(kept) and at - 1 not in kept)
        if cost > room:
            return kept or {at: clip(lines[at], max(room - len(_GAP), parents)) + _GAP}
        kept[at] = lines[at]
        room -= cost
    return kept


def _joined(lines: list[str], kept: dict[int, str]) -> str:
    parts: list[str] = []
    for at in sorted(kept):
        if parts and at - 1 not in kept and _GAP not in (parts[-1], kept[at]):
            is_tiny = at - 2 in kept and len(lines[at - 1]) <= len(_GAP)
            parts.append(lines[at - 1] if is_tiny else _GAP)
        parts.append(kept[at])
    return "\n".join(parts)
