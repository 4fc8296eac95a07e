"""The lines that lost their coverage. A report does not say how a file's lines have moved, so their pattern must."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from bee.comparison.records import CoverageLoss
from bee.coverage.measures import ranges_of
from bee.coverage.records import CoverageRecord, Measure

# Aligning more lines than this would take seconds.
_ALIGNED = 1000
# Lines have only moved if no more than this share of the gaps between them has changed.
_MOVED_SHARE = 0.2


class FileLines(Struct, gc=False, array_like=True):
    """`measured` is empty if the report's other lines are not known."""

    lines: Measure
    missed: list[int]
    measured: list[int]

    @classmethod
    def of(cls, record: CoverageRecord) -> "FileLines":
        # A range is as long as its writer says, so the total bounds it.
        most = record.lines.total or 0
        missed = [line for first, last in record.uncovered for line in range(first, min(last + 1, first + most))]
        return cls(record.lines, missed, [it.line for it in record.line_data or ()])


def loss_in(path: str, old: FileLines, new: FileLines) -> CoverageLoss | None:
    lost, exact = _lost(old, new) if new.missed and old.lines.state != "unknown" else ([], True)
    if not lost:
        return None
    ranges = ranges_of(lost)
    return CoverageLoss(path=path, line=lost[0], lost=ranges, lines=new.lines, previous_lines=old.lines, exact=exact)


def _lost(old: FileLines, new: FileLines) -> tuple[list[int], bool]:
    old_missed, has_all = set(old.missed), bool(old.measured and new.measured)
    if old.measured == new.measured if has_all else old_missed <= set(new.missed):
        return [line for line in new.missed if line not in old_missed], True
    before, after = (_pattern(it.measured if has_all else it.missed, it.missed) for it in (old, new))
    if has_all and len(before) == len(after):
        moves = sum(one[0] != other[0] for one, other in zip(before, after, strict=True))
        if moves <= max(1, _MOVED_SHARE * len(after)):
            pairs = zip(new.measured, before, after, strict=True)
            return [line for line, (_, was_missed), (_, is_missed) in pairs if is_missed and not was_missed], True
    if len(new.missed) <= len(old.missed):
        return [], False
    lines = new.measured if has_all else new.missed
    return [lines[at] for at in _unmatched(before, after) if after[at][1]], not old.missed


def _pattern(lines: list[int], missed: list[int]) -> list[tuple[int, bool]]:
    """For each line, how far it is from the one before, and whether it was missed."""
    is_missed = set(missed).__contains__
    return [(line - last, is_missed(line)) for last, line in pairwise([*lines[:1], *lines])]


def _unmatched(before: Sequence[tuple[int, bool]], after: Sequence[tuple[int, bool]]) -> list[int]:
    """The indexes of `after` that have no partner."""
    from difflib import SequenceMatcher

    start, end, most = 0, 0, min(len(before), len(after))
    while start < most and before[start] == after[start]:
        start += 1
    while start + end < most and before[-1 - end] == after[-1 - end]:
        end += 1
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    if max(len(before), len(after)) > _ALIGNED:
        return list(range(start, start + len(after)))
    unmatched: list[int] = []
    for tag, _, old_last, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        # The line after an edit has another gap, and is still the same line.
        keeps_last = tag == "replace" and before[old_last - 1][1] and after[last - 1][1]
        if tag != "equal":
            unmatched += range(start + first, start + last - keeps_last)
    return unmatched
