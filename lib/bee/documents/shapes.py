"""Tallies of what occurs at each place of a document, in bounded memory.

All items of an array share one shape. So do the members of a map: an object whose keys are names or ids.
"""

from collections import Counter
from math import inf

from bee.documents.pointers import child

# Fewer values than this are shown one by one, as if each had a place of its own.
MANY = 4
# Places near the top still get a shape when deep ones have used up theirs.
_MOST_SHAPES, _MOST_WITH_SHALLOW, _SHALLOW = 8000, 12_000, 3
_MOST_VALUES = 16
_MOST_KEYS = 512
_LEAST_MAP_KEYS, _MAP_CHECK_EVERY = 8, 32
# A tally notes where its first few values stood, and further ones while the document has memory to spare.
_SURE_PLACES, _MOST_PLACES = 3, 100
_SPARE_BYTES, _BYTES_PER_PLACE = 10_000_000, 70
_KINDS = {"true": "boolean", "false": "boolean", "long": "string"}
# Labels that are tallied however many values a shape has.
_ALWAYS = frozenset(("object", "array", "string", "number", "long", "true", "false", "null", "[]", "{}"))


def kind_of(label: str) -> str:
    """A tally's label is a value's text, or the kind of those not counted apart. Empty containers are kinds too."""
    if label in _ALWAYS:
        return _KINDS.get(label, label)
    return "string" if label.startswith('"') else "number"


class Tally:
    __slots__ = ("count", "places")

    def __init__(self) -> None:
        self.count = 0
        self.places: list[str] = []

    def absorb(self, other: "Tally") -> None:
        self.count += other.count
        self.places += other.places[: _MOST_PLACES - len(self.places)]


class Numbers:
    """The range and the spread of a shape's numbers. The sums are of distances from the first, to keep precision."""

    __slots__ = ("count", "first", "high", "highest", "low", "lowest", "squares", "total")

    def __init__(self, first: float) -> None:
        self.first, self.count, self.total, self.squares = first, 0, 0.0, 0.0
        self.low, self.high = inf, -inf
        # The text, and the pointer of its container with its name there.
        self.lowest: tuple[str, str, str | int] = ("", "", "")
        self.highest: tuple[str, str, str | int] = self.lowest

    def absorb(self, other: "Numbers") -> None:
        shift = other.first - self.first
        self.squares += other.squares + shift * (2 * other.total + other.count * shift)
        self.total += other.total + other.count * shift
        self.count += other.count
        if other.low < self.low:
            self.low, self.lowest = other.low, other.lowest
        if other.high > self.high:
            self.high, self.highest = other.high, other.highest


class Shape:
    def __init__(self, number: int, depth: int = 0) -> None:
        self.number, self.depth = number, depth
        self.tallies: dict[str, Tally] = {}
        self.numbers: Numbers | None = None
        self.keys: dict[str, Shape] = {}
        self.items: Shape | None = None
        # The one shape of a map's members, which then has no `keys`.
        self.entries: Shape | None = None
        # The keys that most objects here have had so far, and for a key, the objects that lacked it.
        self.expected: set[str] = set()
        self.lacking: list[str] = []
        # Whether a container here or below was too large for one line, and the size of keys and values on lines.
        self.is_split = False
        self.key_chars = self.value_chars = 0
        # Whether it has members that there was no room to tally.
        self.is_partial = False

    def count(self, label: str | None = None) -> int:
        if label is None:
            return sum(tally.count for tally in self.tallies.values())
        return self.tallies[label].count if label in self.tallies else 0

    def kinds(self) -> dict[str, dict[str, Tally]]:
        kinds: dict[str, dict[str, Tally]] = {}
        for label, tally in self.tallies.items():
            kinds.setdefault(kind_of(label), {})[label] = tally
        return kinds

    def tally(self, label: str) -> Tally:
        if label not in self.tallies:
            if len(self.tallies) >= _MOST_VALUES and label not in _ALWAYS:
                return self.tally(kind_of(label))
            self.tallies[label] = Tally()
        return self.tallies[label]


class Shapes:
    """Makes and fills the shapes of one document."""

    def __init__(self) -> None:
        self.root = Shape(0)
        self._made = 1
        self._spare_bytes = _SPARE_BYTES
        # Takes what there is no room for. No other shape leads to it.
        self._overflow = Shape(-1, _SHALLOW)

    def note(self, shape: Shape, label: str, kind: str, container: str, name: str | int | None) -> None:
        """Count a value, which is the member `name` of the container at a pointer, or without a name is there."""
        tallies = shape.tallies
        tally = tallies.get(label)
        if tally is None:
            is_full = len(tallies) >= _MOST_VALUES and label not in _ALWAYS
            tally = (is_full and tallies.get(kind)) or shape.tally(label)
        tally.count += 1
        if tally.count <= _MOST_PLACES and (tally.count <= _SURE_PLACES or self._take_spare(container)):
            tally.places.append(container if name is None else child(container, name))

    def note_number(self, shape: Shape, text: str, container: str, name: str | int) -> None:
        value, numbers = float(text), shape.numbers
        if numbers is None:
            numbers = shape.numbers = Numbers(value)
        distance = value - numbers.first
        numbers.count += 1
        numbers.total += distance
        numbers.squares += distance * distance
        if value >= numbers.high and (value > numbers.high or _is_less(numbers.highest[0], text)):
            numbers.high, numbers.highest = value, (text, container, name)
        if value <= numbers.low and (value < numbers.low or _is_less(text, numbers.lowest[0])):
            numbers.low, numbers.lowest = value, (text, container, name)

    def note_lacking(self, shape: Shape, keys: set[str], pointer: str) -> None:
        for key in sorted(shape.expected - keys):
            lacking = shape.keys[key].lacking
            if len(lacking) < _SURE_PLACES or (len(lacking) < _MOST_PLACES and self._take_spare(pointer)):
                lacking.append(pointer)
            else:
                shape.expected.remove(key)

    def items_of(self, shape: Shape) -> Shape:
        if shape.items is None and self._has_room(shape):
            shape.items = self._new(shape)
        return shape.items or self._overflow

    def add_key(self, shape: Shape, key: str) -> Shape:
        """The shape for a key that `shape` does not know. It may turn out to be a map."""
        known = len(shape.keys)
        is_due = known and known % _MAP_CHECK_EVERY == 0 and not shape.is_partial
        if known >= _MOST_KEYS or (is_due and _is_map(shape)):
            return self._make_map(shape)
        if not self._has_room(shape):
            return self._overflow
        member = shape.keys[key] = self._new(shape)
        earlier = shape.tallies.get("object", Tally())
        if earlier.count < _MOST_PLACES:
            member.lacking = earlier.places[:_SURE_PLACES]
            shape.expected.add(key)
        return member

    def settle(self, shape: Shape) -> None:
        """Find the remaining maps, once everything has been read."""
        if len(shape.keys) >= _LEAST_MAP_KEYS and (_is_map(shape) or _is_table(shape)):
            self._make_map(shape)
        for member in (*shape.keys.values(), shape.items, shape.entries):
            if member:
                self.settle(member)
                shape.is_split |= member.is_split

    def _take_spare(self, pointer: str) -> bool:
        self._spare_bytes -= _BYTES_PER_PLACE + len(pointer)
        return self._spare_bytes >= 0

    def _has_room(self, shape: Shape) -> bool:
        shape.is_partial |= self._made >= (_MOST_WITH_SHALLOW if shape.depth < _SHALLOW else _MOST_SHAPES)
        return not shape.is_partial

    def _new(self, outer: Shape) -> Shape:
        self._made += 1
        return Shape(self._made, outer.depth + 1)

    def _make_map(self, shape: Shape) -> Shape:
        entries = shape.entries = shape.entries or self._new(shape)
        for member in shape.keys.values():
            member.lacking = []
            self._merge(entries, member)
        shape.keys.clear()
        shape.expected.clear()
        return entries

    def _merge(self, shape: Shape, other: Shape) -> None:
        self._merge_keys(shape, other)
        for label, tally in other.tallies.items():
            shape.tally(label).absorb(tally)
        if shape.numbers and other.numbers:
            shape.numbers.absorb(other.numbers)
        if shape.items and other.items:
            self._merge(shape.items, other.items)
        shape.numbers, shape.items = shape.numbers or other.numbers, shape.items or other.items
        shape.lacking += other.lacking[: _MOST_PLACES - len(shape.lacking)]
        shape.is_split |= other.is_split
        shape.is_partial |= other.is_partial
        if other.entries:
            self._merge(self._make_map(shape), other.entries)
        elif shape.entries or len(shape.keys) > _MOST_KEYS:
            self._make_map(shape)

    def _merge_keys(self, shape: Shape, other: Shape) -> None:
        for one, another in ((shape, other), (other, shape)):
            objects = another.tallies.get("object", Tally()).places
            for key in one.keys.keys() - another.keys.keys():
                one.keys[key].lacking += objects[: max(_SURE_PLACES - len(one.keys[key].lacking), 0)]
        for key, member in other.keys.items():
            if shape.keys.setdefault(key, member) is not member:
                self._merge(shape.keys[key], member)
        shape.expected.update(other.keys)


def _is_less(one: str, other: str) -> bool:
    """For numbers that are the same as floats, such as ids of 19 digits."""
    if one == other or not (one and other):
        return one != other
    is_negative = one.startswith("-")
    return ((len(one), one) < (len(other), other)) != is_negative


def _is_map(shape: Shape) -> bool:
    """Whether one object's members are objects alike, or several objects share few of their keys."""
    members, objects = shape.keys.values(), shape.count("object")
    counts = [member.count() for member in members]
    if objects >= MANY and sum(counts) > objects * len(members) / 2:
        return False
    inner = Counter(key for member in members for key in member.keys or ([None] if member.entries else []))
    if max(inner.values(), default=0) >= 0.85 * len(members):
        return True
    return objects >= MANY and max(counts) < 0.9 * objects and sum(counts) < objects * len(members) / 4


def _is_table(shape: Shape) -> bool:
    """Whether it is a lone, wide object whose members are nearly all of one kind other than objects."""
    members = shape.keys.values()
    kinds = Counter(kind for member in members for kind in member.kinds() if kind != "object")
    is_wide = shape.count("object") < MANY and len(members) >= _MAP_CHECK_EVERY
    return is_wide and max(kinds.values(), default=0) >= 0.95 * len(members)
