"""Reading a JSON document, or the part of it that a pointer names."""

import io
from collections.abc import Iterator
from functools import reduce

from bee.documents.order import records_of
from bee.documents.pointers import child, names_in, shown, shown_key
from bee.documents.records import JsonCounts, JsonSummary, Kind
from bee.documents.walk import Walk
from bee.files.json_stream import Event, JsonStream
from bee.state.uncut import open_printed
from bee.stream.context import Context
from bee.stream.entries import Entry, Item
from bee.stream.inputs import Input
from bee.stream.problems import BeeError
from bee.stream.units import clip, counted

# Pointers depend on whether a second document follows, so that must be known from the start.
_LOOKAHEAD_BYTES = 1 << 20
_NAMED_KEYS, _POINTER_CHARS = 12, 200
_KINDS: dict[str, Kind] = {
    "start_map": "object",
    "start_array": "array",
    "string": "string",
    "number": "number",
    "boolean": "boolean",
    "null": "null",
}


def summarize_json(context: Context, path: str = "-", *, at: str = "") -> Iterator[Item]:
    """Keys and shapes, odd items, long strings, then the other items as minor records, and a JsonSummary."""
    reader = _DocumentReader(context, names_in(at))
    upstream: list[Entry] = []
    with context.tolerating_faults(), open_printed(context, path, upstream) as source:
        try:
            reader.read(source)
        finally:
            reader.summary.counts.bytes = source.size
    yield from upstream
    if reader.walk:
        reader.summary.counts.members = reader.walk.members
        yield from records_of(reader.walk)
    yield from context.finish(reader.summary)


def _has_several(source: Input) -> bool:
    """Whether the first document is an object or an array, and another starts soon enough."""
    head = Input(io.BytesIO(source.peek(_LOOKAHEAD_BYTES)), source.path, source.encoding)
    stream = JsonStream(head, verbatim=True, several=True)
    documents = stream.elements(next(stream.document()))
    try:
        first = next(documents, ("", None))
        stream.skip(first)
        return first[0] in ("start_map", "start_array") and next(documents, None) is not None
    except BeeError:
        return False


class _DocumentReader:
    def __init__(self, context: Context, names: list[str]) -> None:
        self.summary = JsonSummary(counts=JsonCounts(), at=reduce(child, names, ""))
        self.walk: Walk | None = None
        self._context, self._names = context, names
        self._path = ""
        # What stood where the pointer could be followed no further.
        self._nearest = ""

    def read(self, source: Input) -> None:
        self._path = source.path
        if "\0" in source.peek_text()[:4]:
            raise source.fault("undecodable", "it is binary, or UTF-16 without a BOM; name its --encoding")
        if not source.peek_text().strip() and not source.peek(_LOOKAHEAD_BYTES)[1 << 16 :]:
            raise source.fault("empty-input", "the input is empty; its writer may have died")
        self.summary.several = _has_several(source)
        stream = JsonStream(source, verbatim=True, several=self.summary.several)
        for first in stream.document():
            self._follow(stream, first, "", 0)
        if self.walk is None:
            raise source.fault("not-found", f"nothing at {_brief(self.summary.at)}; {self._nearest}")

    def _follow(self, stream: JsonStream, first: Event, pointer: str, level: int) -> None:
        """Walk the value at the pointer and skip the rest, which may still be damaged."""
        if level == len(self._names):
            self._walk(stream, first)
            return
        wanted, kind = self._names[level], _KINDS[first[0]]
        members = stream.members(first) if kind == "object" else enumerate(stream.elements(first))
        count, is_found = 0, False
        keys: list[str] = []
        for name, value in members:
            count += 1
            if isinstance(name, str) and count <= _NAMED_KEYS:
                keys.append(shown_key(clip(name, _POINTER_CHARS)))
            if str(name) != wanted:
                stream.skip(value)
                continue
            if is_found:
                self._duplicate(child(pointer, name))
                self.walk = self.summary.kind = None
            is_found = True
            self._follow(stream, value, child(pointer, name), level + 1)
        if not is_found:
            has = {"object": f"has {counted(count, 'key')}", "array": f"has {counted(count, 'item')}"}
            listed = f": {' '.join(keys)}{' …' * (count > len(keys))}" if keys else ""
            self._nearest = f"{_brief(pointer) or 'the document'} {has.get(kind, f'is a JSON {kind}')}{listed}"

    def _walk(self, stream: JsonStream, first: Event) -> None:
        self.summary.kind = _KINDS[first[0]]
        walk = self.walk = Walk(stream, first, self.summary.at, self._duplicate)
        if walk.fault:
            issue = walk.fault.issue
            place = f"in {_brief(walk.fault_pointer)}, " if walk.fault_pointer else ""
            raise BeeError(issue.code, place + issue.message, issue.path, issue.line)

    def _duplicate(self, pointer: str) -> None:
        message = f"{_brief(pointer)} occurs more than once; most programs keep the last"
        self._context.warn("duplicate-key", message, self._path)


def _brief(pointer: str) -> str:
    start = clip(pointer, _POINTER_CHARS)
    return shown(start) + "…" * (start != pointer)
