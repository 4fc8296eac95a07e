"""Turning a walk into records, the most useful first.

Main records have a rank: their depth, plus a step for each line before them in the same series. So the top of a
document leads, and no wide object or long list of odd items shuts out the rest. Long strings follow all of those, and
then come the ordinary members of collections, as minor records, level by level.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec.structs import replace

from bee.documents.odd import oddities
from bee.documents.outline import Collection, Outline, shape_records
from bee.documents.pointers import child, parent
from bee.documents.records import JsonKeys, JsonShape, JsonString, JsonValue
from bee.documents.shapes import MANY, Shape
from bee.documents.walk import LINE_CHARS, MemberRun, Walk, as_json, is_marker
from bee.files.spool import Spool
from bee.stream.records import Record
from bee.stream.units import clip

_Main = JsonValue | JsonKeys | JsonShape

_KEY_STEP, _MAP_STEP, _ODD_STEP, _VALUE_STEP = 0.1, 0.4, 0.6, 0.25
# How far values stand behind the keys of their level.
_VALUE_DELAY = 0.5
# Main records beyond so many follow unsorted.
_SORTED = 4000
_MOST_ODDITIES = 2000
_MINOR_LEVELS = 12
_REASONS = 3
# A small budget may not hold a longer first line, so its keys go ahead.
_SHORT_TOP = 240


def records_of(walk: Walk) -> Iterator[Record]:
    return _Order(walk).records()


class _ReasonToShow:
    """Why an item or a line is shown ahead of its siblings."""

    def __init__(self) -> None:
        self.rank = float("inf")
        self.reasons: list[str] = []

    def add(self, rank: float, *reasons: str) -> None:
        self.rank = min(self.rank, rank)
        self.reasons = list(dict.fromkeys((*self.reasons, *reasons)))[:_REASONS]


class _Order:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._outline = Outline(walk.shapes.root, walk.pointer)
        self._best: list[tuple[float, int, _Main]] = []
        self._offered = 0
        self._later: Spool[_Main] = Spool(_Main)  # type: ignore[arg-type]
        self._minor: defaultdict[int, Spool[JsonValue]] = defaultdict(lambda: Spool(JsonValue))
        # By pointer: members that are odd or hold something odd, containers whose first line is wanted, and the
        # first member of each collection.
        self._odd: defaultdict[str, _ReasonToShow] = defaultdict(_ReasonToShow)
        self._first_lines: defaultdict[str, _ReasonToShow] = defaultdict(_ReasonToShow)
        self._examples: dict[str, float] = {}
        # By container, while its lines come: the keys that are in no record yet, and how many records it has had.
        self._waiting_keys: dict[int, list[str]] = {}
        self._series: Counter[tuple[int, type]] = Counter()

    def records(self) -> Iterator[Record]:
        walk = self._walk
        if walk.text is not None:
            keys = list(walk.shapes.root.keys)
            if keys and len(walk.text) > _SHORT_TOP and (walk.lines.count or walk.strings.count):
                self._offer(-1, JsonKeys(walk.pointer, keys, walk.members))
            self._offer(-1, JsonValue(walk.pointer, walk.text))
        for collection in self._outline.collections:
            self._plan(collection)
        for line in walk.lines.drain():
            self._place(line)
        yield from (record for _, _, record in sorted(self._best, reverse=True))
        yield from self._later.drain()
        starts, rests = Spool(JsonString), Spool(JsonString)
        yield from self._main_strings(starts, rests)
        for level in sorted(self._minor):
            yield from self._minor[level].drain()
        yield from starts.drain()
        yield from rests.drain()

    def _main_strings(self, starts: Spool[JsonString], rests: Spool[JsonString]) -> Iterator[JsonString]:
        """The others wait. No budget shortens a minor record, so their starts go apart."""
        for shape, string in self._walk.strings.drain():
            pointer, text = string.pointer, string.text
            if string.start:
                rests.append(replace(string, minor=True))
            elif shape in self._outline.single or pointer in self._odd or parent(pointer) in self._first_lines:
                yield string
            else:
                start = text if len(text) <= 2 * LINE_CHARS else clip(text, LINE_CHARS) or text
                starts.append(replace(string, text=start, minor=True))
                if rest := text[len(start) :]:
                    rests.append(replace(string, text=rest, start=len(start), minor=True))

    def _offer(self, rank: float, record: _Main) -> None:
        self._offered += 1
        entry = (-rank, -self._offered, record)
        if len(self._best) < _SORTED:
            heapq.heappush(self._best, entry)
        else:
            self._later.append(heapq.heappushpop(self._best, entry)[2])

    def _plan(self, collection: Collection) -> None:
        """Offer its shape, and note which of its members are wanted: the odd ones, and then the first."""
        shape, base = collection.shape, collection.depth - 1
        earlier: Counter[int] = Counter()
        for depth, record in shape_records(shape, collection.pattern, base):
            # A bare type adds nothing to the marker and the first members.
            if record.text != "string":
                self._offer(depth + _KEY_STEP * (1 + earlier[depth]), record)
                earlier[depth] += 1
        ranks: dict[str, float] = {}
        for oddity in oddities(shape)[: max(_MOST_ODDITIES - len(self._first_lines), MANY)]:
            rank = ranks.setdefault(oddity.item, base + _ODD_STEP * (len(ranks) + 1))
            self._first_lines[oddity.item].add(rank)
            self._first_lines[oddity.pointer].add(rank, oddity.reason)
            pointer = oddity.pointer
            while len(pointer) > len(self._walk.pointer):
                self._odd[pointer].add(rank, oddity.reason)
                pointer = parent(pointer)
        first = next(iter(shape.tallies.values())).places[0]
        self._examples[first] = base + _VALUE_DELAY + _ODD_STEP * len(ranks)

    def _place(self, line: MemberRun) -> None:
        single = self._outline.single.get(line.shape)
        lists_keys = single is not None and line.keys is not None and _has_long_values(single, line.depth)
        if lists_keys:
            self._list_keys(line)
        if line.keys is None or (single and single.entries):
            self._place_members(line, single, lists_keys)
        else:
            self._place_fields(line, single, lists_keys)

    def _place_fields(self, line: MemberRun, single: Shape | None, lists_keys: bool) -> None:
        """A line of an object that is no map stays together."""
        record, pick = self._value(line, range(len(line.texts))), _ReasonToShow()
        if line.pointer in self._odd or line.pointer in self._examples:
            for _, odd in self._odd_members(line):
                pick.add(odd.rank, *odd.reasons)
            if not line.start and (first := self._first_lines.get(line.pointer)):
                pick.add(first.rank, *first.reasons)
            if not line.start and line.pointer in self._examples:
                pick.add(self._examples[line.pointer])
            record.odd = ", ".join(pick.reasons) or None
        if single:
            pick.add(self._next_rank(line, JsonValue, holds_keys=not lists_keys))
        if pick.rank < float("inf"):
            self._offer(pick.rank, record)
        else:
            self._keep_as_minor(2 * line.depth + bool(line.start), record)

    def _place_members(self, line: MemberRun, single: Shape | None, lists_keys: bool) -> None:
        """The odd members of an array or a map leave their line."""
        odd = dict(self._odd_members(line)) if line.pointer in self._odd or not line.depth else {}
        for index, pick in odd.items():
            pointer = child(line.pointer, line.keys[index] if line.keys else line.start + index)
            self._offer(pick.rank, JsonValue(pointer, line.texts[index], odd=", ".join(pick.reasons)))
        whole = None if line.start else self._first_lines.get(line.pointer)
        has_few = single is not None and line.keys is None and (not single.items or single.items.count() < MANY)
        for indexes in self._remaining(line, odd, lists_keys):
            record = self._value(line, indexes)
            if whole and whole.reasons:
                record.odd = ", ".join(whole.reasons)
                self._offer(whole.rank, record)
            elif has_few or (line.keys and not lists_keys):
                self._offer(self._next_rank(line, JsonValue, holds_keys=True), record)
            elif single and not line.start:
                first = child(line.pointer, line.keys[0] if line.keys else 0)
                self._offer(self._examples.get(first, line.depth + _VALUE_DELAY), record)
            elif not line.start and line.pointer in self._examples:
                self._offer(self._examples[line.pointer], record)
            else:
                self._keep_as_minor(2 * line.depth + (2 if single else bool(line.start)), record)
            whole = None

    def _odd_members(self, line: MemberRun) -> Iterator[tuple[int, _ReasonToShow]]:
        if not self._odd:
            return
        names: Iterable[str | int] = line.keys or range(line.start, line.start + len(line.texts))
        for index, name in enumerate(names):
            if (pick := self._odd.get(child(line.pointer, name))) and not is_marker(line.texts[index]):
                yield index, pick

    def _remaining(self, line: MemberRun, odd: dict[int, _ReasonToShow], lists_keys: bool) -> list[range | list[int]]:
        """The indexes of the other members, in runs for an array. A key that is listed needs no marker as well."""
        indexes = range(len(line.texts))
        if not (odd or lists_keys):
            return [indexes]
        if line.keys is None:
            return [list(run) for is_odd, run in groupby(indexes, odd.__contains__) if not is_odd]
        kept = [at for at in indexes if at not in odd and not (lists_keys and is_marker(line.texts[at]))]
        return [kept] if kept else []

    def _value(self, line: MemberRun, indexes: range | list[int]) -> JsonValue:
        keys, texts, length = line.keys, line.texts, self._length(line)
        if isinstance(indexes, list):
            keys, texts = keys and [keys[at] for at in indexes], [texts[at] for at in indexes]
        if len(texts) == length:
            return JsonValue(line.pointer, as_json(keys, texts))
        start = None if keys is not None else line.start + (indexes[0] if indexes else 0)
        if start is not None and len(texts) == 1:
            return JsonValue(child(line.pointer, start), texts[0])
        return JsonValue(line.pointer, as_json(keys, texts), start, len(texts), length)

    def _length(self, line: MemberRun) -> int | None:
        length = self._walk.lengths[line.container]
        return None if length < 0 else length

    def _list_keys(self, line: MemberRun) -> None:
        keys, length = self._waiting_keys.pop(line.container, []) + (line.keys or []), self._length(line)
        # The last line of a damaged object cannot be told, so its keys do not wait.
        if length and line.start + len(line.texts) < length and sum(map(len, keys)) + len(keys) < LINE_CHARS * 0.7:
            self._waiting_keys[line.container] = keys
        elif keys:
            self._offer(self._next_rank(line, JsonKeys, holds_keys=True), JsonKeys(line.pointer, keys, length))

    def _next_rank(self, line: MemberRun, kind: type, holds_keys: bool) -> float:
        earlier = self._series[line.container, kind]
        self._series[line.container, kind] += 1
        if not holds_keys:
            return line.depth + _VALUE_DELAY + _VALUE_STEP * earlier
        return line.depth + (_MAP_STEP if self._outline.single[line.shape].entries else _KEY_STEP) * earlier

    def _keep_as_minor(self, level: int, record: JsonValue) -> None:
        record.minor = True
        self._minor[min(level, _MINOR_LEVELS)].append(record)


def _has_long_values(shape: Shape, depth: int) -> bool:
    """Whether a list of the keys alone is worth its room."""
    has_markers = shape.entries is not None and shape.entries.is_split
    least = 2 * LINE_CHARS if depth else _SHORT_TOP
    return shape.value_chars > least and (has_markers or shape.value_chars > 2 * shape.key_chars)
