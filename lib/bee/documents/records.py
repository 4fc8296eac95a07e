"""What bee-json writes."""

from json.encoder import encode_basestring
from typing import Literal

import msgspec
from msgspec import Struct

from bee.documents.pointers import shown, shown_key
from bee.stream.records import Count, Record
from bee.stream.summary import Summary
from bee.stream.units import counted

Kind = Literal["object", "array", "string", "number", "boolean", "null"]
MEMBER_NOUNS = {"object": "key", "array": "item", "string": "char"}


def _line(pointer: str, note: str, text: str) -> str:
    label = f"{shown(pointer)} ({note})".lstrip() if note else shown(pointer)
    return f"{label}: {text}" if label else text


def _total(length: int | None) -> str:
    return "?" if length is None else str(length)


class JsonValue(Record, tag="value"):
    """The JSON at a pointer, in which a marker such as `<40 items at /a/b>` stands for each large member.

    With `count`, it has only so many of the `length` members; those of an array begin at index `start`. `length` is
    absent where damage hides it. `odd` tells how an item is unlike its siblings.
    """

    pointer: str
    text: str
    start: Count | None = None
    count: Count | None = None
    length: Count | None = None
    odd: str | None = None

    plural = "values"
    preformatted = True

    def describe(self) -> str:
        notes = []
        if self.count and self.start is not None:
            notes.append(f"{self.start}-{self.start + self.count - 1} of {_total(self.length)}")
        elif self.count is not None:
            notes.append(f"{self.count} of {_total(self.length)} {'keys' if self.start is None else 'items'}")
        if self.odd:
            notes.append(self.odd)
        return _line(self.pointer, "; ".join(notes), self.text)


class JsonKeys(Record, tag="keys"):
    """Keys of a large object, ahead of their values. It has `length` in all, which is absent where damage hides it."""

    pointer: str
    keys: list[str]
    length: Count | None = None

    plural = "keyLists"
    preformatted = True

    def describe(self) -> str:
        share = "" if len(self.keys) == self.length else f"{len(self.keys)} of "
        return _line(self.pointer, f"{share}{_total(self.length)} keys", " ".join(map(shown_key, self.keys)))


class JsonShape(Record, tag="shape"):
    """The keys, types and ranges of the `count` values at a pattern: a pointer in which `*` is any index or key."""

    pattern: str
    count: Count
    text: str

    plural = "shapes"
    preformatted = True

    def describe(self) -> str:
        return _line(self.pattern, f"shape of {self.count}", self.text)


class JsonString(Record, tag="string"):
    """A long string of `length` characters, or its part from index `start` on."""

    pointer: str
    text: str
    length: Count
    start: Count = 0

    plural = "strings"
    shortenable = ("text",)
    preformatted = True

    def describe(self) -> str:
        part = f"chars {self.start}-{self.start + len(self.text) - 1} of {self.length}"
        return _line(self.pointer, part if len(self.text) < self.length else "", encode_basestring(self.text))

    def shortening_note(self) -> str:
        return ""


class JsonCounts(Struct):
    """`members` is how many keys, items or characters of the value were read: its length, unless it is damaged."""

    bytes: Count = 0
    members: Count | None = None


class JsonSummary(Summary):
    """`kind` is that of the value at the pointer `at`. With `several`, the input's documents count as one array."""

    command: str = "bee-json"
    counts: JsonCounts = msgspec.field(default_factory=JsonCounts)
    at: str = ""
    kind: Kind | None = None
    several: bool = False

    records = (JsonValue, JsonKeys, JsonShape, JsonString)

    def describe(self) -> str:
        if self.kind is None:
            return "no value read"
        answer: str = self.kind
        if (members := self.counts.members) is not None:
            least = "" if self.status == "complete" else "at least "
            if self.several and not self.at:
                answer = least + counted(members, "document")
            else:
                answer += f" of {least}{counted(members, MEMBER_NOUNS[self.kind])}"
        answer += f" at {shown(self.at)}" if self.at else f", {counted(self.counts.bytes, 'byte')}"
        is_cut = self.output and (self.output.omitted_items or self.output.shortened_items)
        return f"{answer}; --at POINTER gives a part" if is_cut else answer
