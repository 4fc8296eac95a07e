"""Finding the members of a collection that are unlike their siblings."""

from collections.abc import Iterator
from math import sqrt

from msgspec import Struct

from bee.documents.pointers import child, shown_key
from bee.documents.shapes import MANY, Shape, Tally
from bee.stream.units import clip

# Something is rare if the usual thing occurs this many times as often.
_RARER = 4
# Of what is more frequent than this share, one example is enough.
_EVERY_ONE = 0.05
_FEW_VALUES = 2
_DEVIATIONS = 5
_NAME_CHARS = 40


class Oddity(Struct):
    """`pointer` is where it shows, and `item` the nearest member of a collection around that."""

    pointer: str
    item: str
    reason: str


class _Trait(Struct):
    share: float
    reason: str
    places: list[str]
    # How far the places lie below their items, and below the collection's own.
    levels: int
    depth: int


def oddities(shape: Shape) -> list[Oddity]:
    """One example of each trait before a second of any, and the rarest and least nested first."""
    ranked = [
        ((turn, trait.share * (1 + trait.depth)), Oddity(place, place.rsplit("/", trait.levels)[0], trait.reason))
        for trait in _traits(shape, "", 0, 0)
        for turn, place in enumerate(trait.places if trait.share <= _EVERY_ONE else trait.places[:1])
    ]
    return [oddity for _, oddity in sorted(ranked, key=lambda pair: pair[0])]


def _traits(shape: Shape, name: str, levels: int, depth: int) -> Iterator[_Trait]:
    if (count := shape.count()) >= MANY:
        for share, reason, places in (*_rare_values(shape, count), *_outliers(shape)):
            yield _Trait(share, f"{reason} {name or 'value'}", places, levels, depth)
    objects = shape.count("object")
    for key, member in shape.keys.items():
        having, key = member.count(), shown_key(clip(key, _NAME_CHARS))
        if having * _RARER <= objects - having:
            yield _Trait(having / objects, f"has {key}", _places(member.tallies), levels + 1, depth + 1)
        elif 0 < (objects - having) * _RARER <= having:
            yield _Trait(1 - having / objects, f"lacks {key}", member.lacking, levels, depth + 1)
        yield from _traits(member, key, levels + 1, depth + 1)
    for members in filter(None, (shape.items, shape.entries)):
        # A bare value in a list says little without the item that has the list.
        yield from _traits(members, name, 0 if members.keys else levels + 1, depth + 1)


def _places(tallies: dict[str, Tally]) -> list[str]:
    """The first of each value before the second of any."""
    turns = [(turn, place) for tally in tallies.values() for turn, place in enumerate(tally.places)]
    return [place for _, place in sorted(turns, key=lambda pair: pair[0])]


def _rare_values(shape: Shape, count: int) -> Iterator[tuple[float, str, list[str]]]:
    kinds = shape.kinds()
    sizes = {kind: sum(tally.count for tally in tallies.values()) for kind, tallies in kinds.items()}
    for kind, tallies in kinds.items():
        if sizes[kind] * _RARER <= max(sizes.values()):
            yield sizes[kind] / count, "odd", _places(tallies)
            continue
        if rare := _rare_among(kind, tallies):
            yield from ((tally.count / count, "odd", tally.places) for tally in rare)
        elif "long" in tallies and tallies["long"].count <= _EVERY_ONE * count:
            yield _EVERY_ONE, "long", tallies["long"].places[:1]


def _rare_among(kind: str, tallies: dict[str, Tally]) -> list[Tally]:
    """The rare values of one kind. Where many are rare, as names are, none stands out."""
    others = [tally for label, tally in tallies.items() if label in (kind, "long")]
    named = sorted((tally for tally in tallies.values() if tally not in others), key=lambda tally: tally.count)
    usual = named[-1].count if named else 0
    if any(tally.count * _RARER > usual for tally in others):
        return []
    rare = others + [tally for tally in named if tally.count * _RARER <= usual]
    most = _EVERY_ONE * sum(tally.count for tally in tallies.values())
    if len(rare) <= _FEW_VALUES and kind not in tallies:
        return rare
    return [
        it for it in rare if sum(tally.count for tally in rare if tally.count <= it.count or tally in others) <= most
    ]


def _outliers(shape: Shape) -> Iterator[tuple[float, str, list[str]]]:
    numbers = shape.numbers
    if numbers is None or "number" not in shape.tallies:
        return
    mean = numbers.total / numbers.count
    spread = sqrt(max(numbers.squares / numbers.count - mean * mean, 0))
    for reason, value, (_, container, name) in (
        ("highest", numbers.high, numbers.highest),
        ("lowest", numbers.low, numbers.lowest),
    ):
        if (distance := abs(value - numbers.first - mean)) > _DEVIATIONS * spread:
            # By Chebyshev's inequality, no greater share of any numbers lies so far out.
            yield (spread / distance) ** 2, reason, [child(container, name)]
