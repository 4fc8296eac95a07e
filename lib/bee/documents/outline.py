"""What the members of a large array or map have in common, in a notation close to TypeScript's."""

from collections.abc import Iterator

from msgspec import Struct

from bee.documents.pointers import child, shown_key
from bee.documents.records import JsonShape
from bee.documents.shapes import MANY, Shape, Tally
from bee.documents.walk import LINE_CHARS, SHORT_END

# A nested shape that is longer or deeper gets a record of its own.
_NESTED_CHARS, _NESTED_LEVELS = 120, 3
_LISTED_VALUES, _LISTED_CHARS = 5, 48


class Collection(Struct):
    """The members of an array or a map that has many."""

    shape: Shape
    pattern: str
    depth: int


class Outline:
    """Tells the places that a document has once, or nearly so, from the collections that hang on them."""

    def __init__(self, root: Shape, pointer: str) -> None:
        self.single: dict[int, Shape] = {}
        # Only those that are too large to be shown whole on their parent's line.
        self.collections: list[Collection] = []
        self._visit(root, pointer, 0)

    def _visit(self, shape: Shape, pattern: str, depth: int) -> None:
        self.single[shape.number] = shape
        for key, member in shape.keys.items():
            self._visit(member, child(pattern, key), depth + 1)
        for members in filter(None, (shape.items, shape.entries)):
            if members.count() < MANY:
                self._visit(members, child(pattern, 0 if members.count() == 1 else "*"), depth + 1)
            elif shape.is_split:
                self.collections.append(Collection(members, child(pattern, "*"), depth + 1))


def shape_records(shape: Shape, pattern: str, depth: int) -> Iterator[tuple[int, JsonShape]]:
    """With their depths. Nested shapes that are too long for their parent's line follow."""
    count = shape.count()
    later: list[tuple[Shape, str]] = []

    def nested(member: Shape, name: str, expected: int) -> str:
        text = _alternatives(member, expected, _NESTED_LEVELS)
        if text is not None and len(text) <= _NESTED_CHARS:
            return text
        place = child(pattern, name)
        if member.keys:
            later.append((member, place))
        else:
            later.extend((inner, child(place, "*")) for inner in (member.items, member.entries) if inner)
        return _joined(member, expected, "{…}", "[…]")

    fields = [_field(shape, key, nested(it, key, shape.count("object"))) for key, it in shape.keys.items()]
    fields += [f"*:{nested(shape.entries, '*', shape.entries.count())}"] if shape.entries else []
    items = nested(shape.items, "*", shape.items.count()) if shape.items else "…"
    lines = _wrapped(fields + ["…"] * shape.is_partial)
    for index, line in enumerate(lines):
        text = f"{{{'…, ' * (index > 0)}{line}{', …' * (index + 1 < len(lines))}}}"
        yield depth, JsonShape(pattern, count, text if index else _joined(shape, count, text, f"[{items}]"))
    for member, place in later:
        yield from shape_records(member, place, depth + 1)


def _field(shape: Shape, key: str, text: str) -> str:
    return f"{shown_key(key)}{'?' * (shape.keys[key].count() < shape.count('object'))}:{text}"


def _wrapped(fields: list[str]) -> list[str]:
    lines = fields[:1] or [""]
    for field in fields[1:]:
        if len(lines[-1]) + len(field) > LINE_CHARS:
            lines.append(field)
        else:
            lines[-1] += f", {field}"
    if len(lines[-1]) <= SHORT_END:
        lines[-2:] = [", ".join(lines[-2:])]
    return lines


def _alternatives(shape: Shape, expected: int, levels: int) -> str | None:
    """The whole shape, or None if it is deeper than `levels`."""
    members = [(key, member, shape.count("object")) for key, member in shape.keys.items()]
    members += [("*", member, member.count()) for member in (shape.entries, shape.items) if member]
    if members and (not levels or shape.is_partial):
        return None
    texts = []
    for key, member, count in members:
        if (text := _alternatives(member, count, levels - 1)) is None:
            return None
        texts.append(text if member is shape.items else f"*:{text}" if shape.entries else _field(shape, key, text))
    items = texts.pop() if shape.items else "…"
    return _joined(shape, expected, f"{{{', '.join(texts) or '…'}}}", f"[{items}]")


def _joined(shape: Shape, expected: int, object_text: str, array_text: str) -> str:
    """The kinds or values, the most frequent first, each with its count unless that is the expected one."""
    counts: list[tuple[str, int]] = []
    for kind, tallies in shape.kinds().items():
        if _are_few(kind, tallies):
            counts += [(label, tally.count) for label, tally in tallies.items()]
        else:
            text = {"object": object_text, "array": array_text, "number": _range(shape)}.get(kind, kind)
            counts.append((text, sum(tally.count for tally in tallies.values())))
    counts.sort(key=lambda pair: -pair[1])
    return "|".join(text if count == expected else f"{text}×{count}" for text, count in counts)


def _are_few(kind: str, tallies: dict[str, Tally]) -> bool:
    """Whether the values repeat, and are few and short enough to be named."""
    if kind in tallies or "long" in tallies or len(tallies) > _LISTED_VALUES or sum(map(len, tallies)) > _LISTED_CHARS:
        return False
    return kind == "boolean" or sum(tally.count for tally in tallies.values()) >= 2 * len(tallies)


def _range(shape: Shape) -> str:
    ends = dict.fromkeys((shape.numbers.lowest[0], shape.numbers.highest[0])) if shape.numbers else {}
    return "..".join(ends) if 0 < sum(map(len, ends)) <= _LISTED_CHARS else "number"
