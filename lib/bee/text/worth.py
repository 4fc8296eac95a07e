"""Ranking the remembered lines of a text by what each adds."""

import heapq
import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, starmap, takewhile

from msgspec.structs import replace

from bee.text.alarms import CERTAIN, LIKELY, WARNING, alarm_in, shape_of
from bee.text.excerpt import LINES_AFTER, LINES_BEFORE, Excerpt
from bee.text.line import Line

# What a line is worth for what it says.
_BY_GRAVITY = {CERTAIN: 4.0, LIKELY: 2.0, WARNING: 0.7}
_ODD, _TOLD, _HAS_PLACE = 2.0, 2.0, 1.0
# The part of that which is left to a passing test's line, to one that was said before, and to one within a test run.
_IF_PASSING, _IF_SAID, _IF_IN_RUN = 0.15, 0.15, 0.5
# The n-th line of a shape is worth n to this power.
_REPEATED = -0.6
# The part that a line gives to the next and to the one before, and how that fades with each line and at an empty one.
_TO_NEXT, _TO_PREVIOUS, _FADE, _FADE_AT_BLANK = 0.85, 0.4, 0.88, 0.6
_OF_THE_LESSER = 0.3
# What the last line of a failing step is worth, and over how many lines that fades; the same for a text's two ends.
_STEP_END, _STEP_END_LINES, _TEXT_END, _TEXT_START = 2.5, 10, 1.5, 1.0
# The part that is left outside the failing steps, in a later one, and far from a step's end.
_IF_OUTSIDE, _IF_LATER, _IF_FAR, _FAR_LINES = 0.15, 0.5, 0.6, 150
_SHORT_LINE, _LONG_LINE, _GAP_UNITS = 35, 400, 100
_LEAST_WORTH = 0.25
_PLACE = r"[\w-]\.\w{1,8}(?::|\(|\", line |: line | line )\d"
_PASSING = (
    r"\s*(?:\[info\] *)?(?:ok\b|PASS|=== RUN)|.*(?:[✓✔√]|\b(?:PASS|PASSED|OK|SKIP|SKIPPED)\b|\.\.\. ?ok$|\.\.\S*Passed)"
)
# What is left to say beside findings that explain a text: this much of its errors, and of its end.
_BRIEF_ALARMS, _BRIEF_END = 600, 160
_BEFORE_THE_REST, _LEADING = 20, 5
# The room of a text's ends for each unit of its notable lines: after a success, and if no sure error leads those.
_ENDS_AFTER_SUCCESS, _ENDS_IN_DOUBT = 3.0, 1.0


def ranked(
    excerpt: Excerpt,
    first: Sequence[Line] = (),
    last: Sequence[Line] = (),
    *,
    told: Sequence[Line] = (),
    brief: bool = False,
    is_said: Callable[[Line], bool] = lambda _: False,
    succeeded: bool | None = None,
) -> list[Line]:
    """The remembered lines, each once, most wanted first, between `first` and `last`.

    `told` are lines of which a reader knows that they tell a failure. A line that `is_said` by a record is
    left out. `brief` leaves only a few errors and the very end. Where the command `succeeded`, words of error are
    more likely the text's subject than its news.
    """
    tail = excerpt.tail()
    standing = _without_overlaps([*excerpt.head, *tail, *excerpt.stretches(), *told, *first, *last])
    lines = _once(standing.values())
    if brief:
        lines = [line for line in lines if not (line.in_run or is_said(line))]
        end = takewhile(lambda line: not (is_said(line) or line.in_run), tail)
        grave = _by_worth(lines, _spread(lines, _own_worth(excerpt, lines, (), grave_only=True)), least=1.0)
        wanted = [*first, *_within(grave, _BRIEF_ALARMS), *_within(end, _BRIEF_END), *last]
    else:
        worth = _spread(lines, _own_worth(excerpt, lines, {line.key for line in told}))
        worthy = [it for it in _by_worth(lines, _by_place(excerpt, lines, worth), _LEAST_WORTH) if not is_said(it)]
        # A job starts and ends with its runner's chores.
        ends = [] if excerpt.steps.failed() else [it for it in _ends(excerpt.head, tail, succeeded) if not is_said(it)]
        if succeeded or (succeeded is None and not any(map(_is_sure_error, worthy[:_LEADING]))):
            worthy = _in_turns((ends, _ENDS_AFTER_SUCCESS if succeeded else _ENDS_IN_DOUBT), (worthy, 1))
        wanted = [*first, *worthy[:_BEFORE_THE_REST], *last, *worthy[_BEFORE_THE_REST:], *ends]
    return _once(standing[line.key] for line in wanted)


def _once(lines: Iterable[Line]) -> list[Line]:
    return list({id(line): line for line in lines}.values())


def _own_worth(
    excerpt: Excerpt, lines: list[Line], told: Collection[tuple[int, int]], grave_only: bool = False
) -> list[float]:
    """Errors before warnings, and rare before repeated."""
    by_gravity = {CERTAIN: _BY_GRAVITY[CERTAIN]} if grave_only else _BY_GRAVITY
    failed = excerpt.steps.failed()
    seen: Counter[object] = Counter()
    worth = []
    for line in lines:
        text = line.words()
        alarm = alarm_in(text)
        own = by_gravity.get(alarm[0], 0.0) if alarm else 0.0
        own += _ODD * (line.key in excerpt.odd) * (not grave_only) + _TOLD * (line.key in told)
        if not grave_only and (alarm or failed) and re.search(_PLACE, text[:400]):
            own += _HAS_PLACE
        if own:
            in_step = any(line.number in step for step in failed)
            shape, words = (in_step, shape_of(text.encode())), (in_step, text.strip())
            seen[shape] += 1
            own *= _IF_SAID if seen[words] else seen[shape] ** _REPEATED
            seen[words] += 1
            own *= _IF_PASSING if line.key not in told and re.match(_PASSING, text[:400]) else 1
            # Tests print errors on purpose.
            own *= _IF_IN_RUN if line.in_run and not line.taken else 1
        worth.append(own)
    return worth


def _follows(earlier: Line, later: Line) -> bool:
    return (earlier.position, earlier.last + 1) == later.key


def _spread(lines: list[Line], own: list[float]) -> list[float]:
    """An error is told by a block: the lines after it, and a few before."""
    around = [0.0] * len(lines)
    for index, worth in enumerate(own):
        for step, reach, share in ((1, LINES_AFTER, _TO_NEXT), (-1, LINES_BEFORE, _TO_PREVIOUS)) if worth else ():
            at, part = index, worth * share
            while abs(at - index) < reach and 0 <= at + step < len(lines):
                if not _follows(lines[min(at, at + step)], lines[max(at, at + step)]):
                    break
                at += step
                around[at] = max(around[at], part)
                part *= _FADE * (1 if lines[at].text.strip() else _FADE_AT_BLANK)
    seen: Counter[object] = Counter()
    for index, line in enumerate(lines):
        if around[index] and not own[index]:
            text = line.words()
            seen[shape := shape_of(text.encode())] += 1
            around[index] *= seen[shape] ** _REPEATED * (_IF_PASSING if re.match(_PASSING, text[:400]) else 1)
    return [max(pair) + _OF_THE_LESSER * min(pair) for pair in zip(own, around, strict=True)]


def _by_place(excerpt: Excerpt, lines: list[Line], worth: list[float]) -> list[float]:
    """A failing step counts for more than the others, and most at its end. Without one, the text's own ends count."""
    failed = excerpt.steps.failed()
    if not failed:
        last = len(lines) - 1
        return [it + _TEXT_END * 0.6 ** (last - at) + _TEXT_START * 0.5**at for at, it in enumerate(worth)]
    placed = [it * _IF_OUTSIDE for it in worth]
    numbers = [line.number for line in lines]
    for order, step in enumerate(failed[:20]):
        weight, distance = _IF_LATER if order else 1.0, 0.0
        for at in reversed(range(bisect_left(numbers, step.start), bisect_left(numbers, step.stop))):
            far = step.stop - 1 - lines[at].number
            text = lines[at].words()
            end = (
                _STEP_END
                * math.exp(-distance / _STEP_END_LINES)
                * (_IF_PASSING if re.match(_PASSING, text[:400]) else 1)
            )
            placed[at] = weight * (worth[at] * (_IF_FAR + (1 - _IF_FAR) * math.exp(-far / _FAR_LINES)) + end)
            distance = max(distance + bool(text.strip()), far / 2)
    return placed


def _by_worth(lines: list[Line], worth: list[float], least: float) -> list[Line]:
    """A long line must be worth more. A short one between two others is cheaper than the gap."""
    lengths = [len(line.words()) for line in lines]
    density = [
        it / (min(max(length, _SHORT_LINE), _LONG_LINE) / _SHORT_LINE) ** 0.5
        for it, length in zip(worth, lengths, strict=True)
    ]
    chosen: dict[int, None] = {}
    said = {""}
    for index in sorted(range(len(lines)), key=lambda index: -density[index]):
        if density[index] < least:
            break
        if (text := lines[index].words().strip()) in said:
            continue
        said.add(text)
        chosen[index] = None
        for step in (1, -1):
            between: list[int] = []
            cost = 0
            for at in range(index + step, index + 5 * step, step):
                if not (0 <= at < len(lines) and _follows(lines[min(at, at - step)], lines[max(at, at - step)])):
                    break
                if at in chosen:
                    chosen |= dict.fromkeys(between if cost <= _GAP_UNITS else ())
                    break
                between.append(at)
                cost += lengths[at] + 1
    return [lines[index] for index in chosen]


def _is_sure_error(line: Line) -> bool:
    return line.taken or (alarm_in(line.words()) or [None])[0] == CERTAIN


def _ends(head: list[Line], tail: list[Line], succeeded: bool | None) -> list[Line]:
    """A failure is told at the end; a file, a history or a help text starts with what matters."""
    return _in_turns((head, 3), (tail, 1)) if succeeded else _in_turns((tail, 3), (head, 2))


def _in_turns(*shares: tuple[list[Line], float]) -> list[Line]:
    """So that, wherever the result is cut, each list has had room by its weight."""

    def turns(lines: list[Line], weight: float) -> Iterator[tuple[float, Line]]:
        used = accumulate((min(len(line.text), 400) + 2 for line in lines), initial=0)
        return ((units / weight, line) for units, line in zip(used, lines, strict=False))

    return [line for _, line in heapq.merge(*starmap(turns, shares), key=lambda turn: turn[0])]


def _within(lines: Iterable[Line], room: int) -> list[Line]:
    """The first of them, without empty ones at the edge."""
    lines = list(lines)
    used = accumulate(min(len(line.text), room // 2 + 1) for line in lines)
    kept = [line for line, total in zip(lines, used, strict=True) if total <= room]
    while kept and not kept[-1].text.strip():
        kept.pop()
    return kept


def _without_overlaps(lines: Iterable[Line]) -> dict[tuple[int, int], Line]:
    """For each line's key, in the text's order, the one line or run that stands for it."""
    standing: dict[tuple[int, int], Line] = {}
    current = None
    for line in sorted(lines, key=lambda line: (line.key, -line.repeats)):
        if current and current.position == line.position and line.number <= current.last:
            current.repeats = max(current.last, line.last) - current.number + 1
        else:
            current = replace(line)
        standing[line.key] = current
    return standing
