"""What travels through a stream: JSON lines, checked in both directions, and plain text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from bee.stream.catalog import record_class, summary_class
from bee.stream.records import Fields, Record, Text
from bee.stream.summary import Summary

_encoder = msgspec.json.Encoder()
_LINES_PER_BLOCK = 200


class Entry(Struct, gc=False):
    """One JSON line, without its line end. `value` is None if the line is not Bee's."""

    line: bytes
    kind: str
    value: Record | Summary | None = None
    minor: bool = False
    # Its line in the stream that it was read from.
    number: int = 0

    def fields(self) -> Any:
        """The line as plain values, with the fields that this version of Bee does not know."""
        return decode(self.line)

    def named_fields(self) -> Any:
        return self.value.by_name(self.fields()) if isinstance(self.value, Record) else self.fields()


class TextChunk(Struct, gc=False):
    """Whole lines of plain text, as UTF-8 that may be damaged; only a text's last line lacks its end."""

    data: bytes
    first_line: int
    counted_lines: int | None = None

    def line_count(self) -> int:
        if self.counted_lines is None:
            # This takes a third as long as `count`.
            ends = len(self.data) - len(self.data.replace(b"\n", b""))
            self.counted_lines = ends + (not self.data.endswith(b"\n"))
        return self.counted_lines

    def lines(self) -> list[str]:
        return self.data.decode(errors="replace").replace("\r\n", "\n").removesuffix("\n").split("\n")

    def records(self) -> Iterator[Text]:
        lines = self.lines()
        for offset in range(0, len(lines), _LINES_PER_BLOCK):
            block, first = lines[offset : offset + _LINES_PER_BLOCK], self.first_line + offset
            yield Text(first, first + len(block) - 1, "\n".join(block))


class Batch(Struct, gc=False):
    """Records of one class, all minor or none, as JSON lines with their ends.

    For a subject that makes very many. Those that a budget has no room for are saved and counted, but never decoded.
    Text and source, which a budget treats in ways of their own, do not travel so.
    """

    data: bytes
    count: int
    record_class: type[Record]
    minor: bool

    @property
    def kind(self) -> str:
        return str(self.record_class.__struct_config__.tag)

    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")[:-1]

    def entries(self, lines: Iterable[bytes]) -> list[Entry]:
        """For some or all of its lines."""
        decode, kind = _decoder(self.record_class).decode, self.kind
        return [Entry(line, kind, decode(line), self.minor) for line in lines]


Item = Record | Summary | Entry | TextChunk | Batch


class _Envelope(Struct):
    type: Any = None
    minor: Any = False
    command: Any = None


@cache
def _decoder(kind: type) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(kind)


def _without_surrogates(value: Any) -> Any:
    if isinstance(value, str):
        return value.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    if isinstance(value, dict):
        return {_without_surrogates(key): _without_surrogates(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_surrogates(item) for item in value]
    return value


def _defused(line: bytes) -> bytes:
    """JSON lets C1 controls and workflow commands stand unescaped, and some terminals and runners obey them."""
    if b"##" in line:
        line = line.replace(b"##[", b"#\\u0023[").replace(b"##vso[", b"#\\u0023vso[")
    if b"\xc2" not in line:
        return line
    return re.sub(rb"\xc2([\x80-\x9f])", lambda found: b"\\u%04x" % found[1][0], line)


def encode(value: object) -> bytes:
    try:
        return _defused(_encoder.encode(value))
    except UnicodeEncodeError:
        return encode(_without_surrogates(msgspec.to_builtins(value)))


def decode(line: bytes) -> Any:
    """Parse JSON or raise ValueError. Lone surrogates, which JavaScript writes, become U+FFFD."""
    try:
        return msgspec.json.decode(line)
    except msgspec.DecodeError:
        if b"\\ud" not in line.lower():
            raise
        import json

        return _without_surrogates(json.loads(line))


def entry_of(value: Record | Summary) -> Entry:
    """Encode a record, and check it by reading it back."""
    line = encode(value)
    checked = _decoder(type(value)).decode(line)
    return Entry(line, str(value.__struct_config__.tag), checked, getattr(value, "minor", False))


def batch_of(records: Sequence[Struct], record_class: type[Record], minor: bool = False) -> Batch:
    """Encode records, or lighter values that give the same lines. Each is checked when it becomes an entry."""
    try:
        data = _defused(_encoder.encode_lines(records))
    except UnicodeEncodeError:
        data = b"".join(encode(record) + b"\n" for record in records)
    return Batch(data, len(records), record_class, minor)


def revised(entry: Entry, fields: Fields) -> Entry:
    """A Bee entry with other values, checked like a new one."""
    line = encode(fields)
    kind: type = type(entry.value)
    return Entry(line, entry.kind, _decoder(kind).decode(line), entry.minor)


class DamagedSummary(Exception):
    """A line says that it is a Bee summary, but its verdict cannot be read."""


def parse_entry(line: bytes) -> Entry | None:
    """Read a line as a Bee record, a summary or some other JSON object or array; None if it is none."""
    try:
        envelope = _decoder(_Envelope).decode(line)
        readable = line
    except (ValueError, RecursionError):
        try:
            plain = decode(line)
        except (ValueError, RecursionError):
            return None
        if not isinstance(plain, dict):
            return Entry(_defused(line), "other") if isinstance(plain, list) else None
        readable = encode(plain)
        envelope = _decoder(_Envelope).decode(readable)
    line = _defused(line)
    if envelope.type == "summary" and str(envelope.command).partition("-")[0] == "bee":
        return Entry(line, "summary", _parse_summary(readable, envelope.command))
    # Other programs use `type` too: a record is Bee's only if it also has the right shape.
    if isinstance(envelope.type, str) and (known := record_class(envelope.type)):
        try:
            return Entry(line, envelope.type, _decoder(known).decode(readable), envelope.minor is True)
        except ValueError:
            pass
    return Entry(line, "other", None, envelope.minor is True)


def _parse_summary(line: bytes, command: str) -> Summary:
    fields = decode(line)
    if "status" not in fields or "exitCode" not in fields:
        raise DamagedSummary("it lacks status or exitCode")
    try:
        common = msgspec.convert(fields, Summary)
    except msgspec.ValidationError as error:
        raise DamagedSummary(str(error)) from None
    try:
        return msgspec.convert(fields, summary_class(command))
    except msgspec.ValidationError:
        return common
