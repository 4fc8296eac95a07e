"""One pass over a value, which leaves its text on disk as short lines and fills its shapes."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from json.encoder import encode_basestring
from typing import Any

from msgspec import Struct

from bee.documents.pointers import child, shown
from bee.documents.records import JsonString
from bee.documents.shapes import Shape, Shapes
from bee.files.json_pieces import LongString
from bee.files.json_stream import Event, JsonStream
from bee.files.spool import Spool
from bee.stream.inputs import MAX_DEPTH
from bee.stream.problems import BeeError
from bee.stream.units import clip, counted

# A container of more characters gets lines of its own, each about this long.
LINE_CHARS, SHORT_END = 400, 100
_LONG_STRING, _STRING_START = 120, 48
# Three fit into the default budget, so that a recall can page through them.
_STRING_PART = 5000
_REMEMBERED_KEYS = 100_000


class MemberRun(Struct, array_like=True, gc=False):
    """Members of a container that follow each other. An array's have no `keys`."""

    container: int
    pointer: str
    depth: int
    shape: int
    start: int
    keys: list[str] | None
    texts: list[str]


def is_marker(text: str) -> bool:
    """Whether a member's text only stands for a container that has lines of its own."""
    return text.startswith("<")


def as_json(keys: Iterable[str] | None, texts: Iterable[str]) -> str:
    if keys is None:
        return f"[{','.join(texts)}]"
    return f"{{{','.join(map(':'.join, zip(map(encode_basestring, keys), texts, strict=True)))}}}"


class _OpenContainer(Struct, gc=False):
    """A container that is being read, with the members that are on no line yet."""

    pointer: str
    depth: int
    shape: Shape
    keys: list[str] | None
    texts: list[str]
    # The array of which it is an item.
    within: "_OpenContainer | None" = None
    start: int = 0
    # Its index in `lengths`, once it has a line.
    number: int | None = None
    # Whether one of its lines tells its length.
    is_told: bool = False


class Walk:
    """Reads the value that starts with `first`, to its end or to a fault."""

    def __init__(self, stream: JsonStream, first: Event, pointer: str, on_duplicate: Callable[[str], None]) -> None:
        self.pointer = pointer
        self.shapes = Shapes()
        self.lines = Spool(MemberRun)
        # The parts of long strings, each with the number of its shape.
        self.strings: Spool[tuple[int, JsonString]] = Spool(tuple[int, JsonString])
        # By container; -1 where a fault hides it.
        self.lengths = array("q")
        self.members: int | None = None
        self.fault: BeeError | None = None
        self.fault_pointer = pointer
        self._stream, self._events, self._on_duplicate = stream, stream.document(), on_duplicate
        self._depth_left = MAX_DEPTH - pointer.count("/")
        # The whole text, unless the value has lines or parts of its own.
        self.text = self._root(*first)
        self.shapes.settle(self.shapes.root)

    def _root(self, event: str, value: Any) -> str | None:
        root = self.shapes.root
        if event in ("start_map", "start_array"):
            text = self._container(event, root, self.pointer, 0)
            return None if is_marker(text) else text
        if event == "string":
            self.members = value.length if isinstance(value, LongString) else len(value)
            if self.members > _LONG_STRING:
                self._long_string(value, root, self.pointer)
                return None
        return self._scalar(event, value, root, self.pointer, "")

    def _scalar(self, event: str, value: Any, shape: Shape, container: str, name: str | int) -> str:
        if event == "string":
            if type(value) is LongString or len(value) > _LONG_STRING + len(container):
                self.shapes.note(shape, "long", event, container, name)
                return self._long_string(value, shape, child(container, name))
            text = encode_basestring(value)
        elif event == "number":
            text = str(value)
            self.shapes.note_number(shape, text, container, name)
        else:
            text = "null" if value is None else "true" if value else "false"
        self.shapes.note(shape, text, event, container, name)
        return text

    def _long_string(self, value: str | LongString, shape: Shape, pointer: str) -> str:
        length, texts = (value.length, value.texts()) if isinstance(value, LongString) else (len(value), [value])
        start, beginning = 0, ""
        for text in _in_parts(texts):
            self.strings.append((shape.number, JsonString(pointer, text, length, start)))
            start, beginning = start + len(text), beginning or text
        return f"{encode_basestring(clip(beginning, _STRING_START))}<{length} chars at {shown(pointer)}>"

    def _container(
        self, event: str, shape: Shape, pointer: str, depth: int, within: _OpenContainer | None = None
    ) -> str:
        """Its text, or its marker. An item whose own lines say all that a marker would gives neither."""
        if depth >= self._depth_left:
            raise self._stream.too_deep()
        is_object = event == "start_map"
        open_ = _OpenContainer(pointer, depth, shape, [] if is_object else None, [], within)
        try:
            self._read_object(open_) if is_object else self._read_array(open_)
        except BeeError as error:
            self.fault, self.fault_pointer = error, pointer
        length = open_.start + len(open_.texts)
        if not depth:
            self.members = length
        kind = "object" if is_object else "array"
        if open_.number is None and not self.fault:
            text = as_json(open_.keys, open_.texts)
            if len(text) <= LINE_CHARS:
                self.shapes.note(shape, kind if length else text, kind, pointer, None)
                return text
        self.shapes.note(shape, kind, kind, pointer, None)
        self.lengths[self._write(open_, is_last=True)] = -1 if self.fault else length
        if within and open_.is_told:
            return ""
        members = counted(length, "key" if is_object else "item")
        return f"<{'at least ' if self.fault else ''}{members} at {shown(pointer)}>"

    def _read_object(self, open_: _OpenContainer) -> None:
        shape, pointer, keys, texts = open_.shape, open_.pointer, open_.keys, open_.texts
        assert keys is not None
        events, known, scalar = self._events, shape.keys, self._scalar
        seen: set[str] = set()
        size = 0
        for _, key in events:
            if key is None:
                break
            event, value = next(events)
            member = known.get(key) or shape.entries or self.shapes.add_key(shape, key)
            if key in seen:
                self._on_duplicate(child(pointer, key))
            elif len(seen) < _REMEMBERED_KEYS:
                seen.add(key)
            if value is None and event != "null":
                text = self._container(event, member, child(pointer, key), open_.depth + 1)
            else:
                text = scalar(event, value, member, pointer, key)
            size += len(key) + len(text) + 4
            if size > LINE_CHARS and texts:
                self._write(open_)
                size = len(key) + len(text) + 4
            keys.append(key)
            texts.append(text)
            if self.fault:
                return
        if seen and not shape.expected <= seen:
            self.shapes.note_lacking(shape, seen, pointer)

    def _read_array(self, open_: _OpenContainer) -> None:
        pointer, texts, scalar = open_.pointer, open_.texts, self._scalar
        items, size = None, 0
        for index, (event, value) in enumerate(self._events):
            if event == "end_array":
                return
            items = items or self.shapes.items_of(open_.shape)
            if value is None and event != "null":
                text = self._container(event, items, f"{pointer}/{index}", open_.depth + 1, open_)
            else:
                text = scalar(event, value, items, pointer, index)
            if not text:
                open_.start, size = index + 1, 0
            else:
                size += len(text) + 1
                if size > LINE_CHARS and texts:
                    self._write(open_)
                    size = len(text) + 1
                texts.append(text)
            if self.fault:
                return

    def _write(self, open_: _OpenContainer, is_last: bool = False) -> int:
        """Put the waiting members on a line, and return the container's number."""
        shape, keys, texts = open_.shape, open_.keys, open_.texts
        if open_.number is None:
            if open_.within:
                self._write(open_.within)
            open_.number, shape.is_split = len(self.lengths), True
            self.lengths.append(-1)
        if texts or (is_last and not open_.start):
            own_keys = None if keys is None else keys[:]
            line = MemberRun(open_.number, open_.pointer, open_.depth, shape.number, open_.start, own_keys, texts[:])
            if not (is_last and self.lines.latest and _append_short(self.lines.latest[-1], line)):
                self.lines.append(line)
            if keys:
                shape.key_chars += sum(map(len, keys)) + len(keys)
                shape.value_chars += sum(map(len, texts))
                keys.clear()
            open_.is_told |= keys is not None or len(texts) > 1
            open_.start += len(texts)
            texts.clear()
        return open_.number


def _append_short(line: MemberRun, rest: MemberRun) -> bool:
    """Add the end of a container to its previous line, if it is too short to be worth a label."""
    follows = (line.container, line.start + len(line.texts)) == (rest.container, rest.start)
    if not follows or sum(map(len, rest.texts + (rest.keys or []))) + len(rest.texts) > SHORT_END:
        return False
    line.texts += rest.texts
    line.keys = line.keys and line.keys + (rest.keys or [])
    return True


def _in_parts(texts: Iterable[str]) -> Iterator[str]:
    rest = ""
    for text in texts:
        rest += text
        whole = len(rest) - len(rest) % _STRING_PART
        yield from (rest[start : start + _STRING_PART] for start in range(0, whole, _STRING_PART))
        rest = rest[whole:]
    if rest:
        yield rest
