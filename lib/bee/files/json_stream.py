"""Walking one huge JSON document, and building only the parts that are wanted."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import Any

import ijson

from bee.stream.inputs import MAX_DEPTH, MAX_LINE_BYTES, Input
from bee.stream.problems import BeeError

Event = tuple[str, Any]

_CHUNK_BYTES = 1 << 18
_STARTS, _ENDS = {"start_map", "start_array"}, {"end_map", "end_array"}
# JavaScript writes lone surrogates, which the parser refuses.
_SURROGATES = rb"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})"


def _without_lone_surrogates(data: bytes) -> bytes:
    if b"\\ud" not in data and b"\\uD" not in data:
        return data
    return re.sub(_SURROGATES, lambda found: rb"\ufffd" if found[1] else found[0], data)


class JsonStream:
    """Each method takes the first event of a value and consumes the rest of it."""

    def __init__(self, source: Input) -> None:
        self._source = source
        self._events: Iterator[Event] = chain.from_iterable(self._batches())
        self._depth = 0

    def document(self) -> Iterator[Event]:
        """The first event of the one value that the input holds."""
        return self._events

    def members(self, first: Event) -> Iterator[tuple[str, Event]]:
        """An object's keys with their values' first events. Any other value has none."""
        if first[0] != "start_map":
            self.skip(first)
            return
        self._depth += 1
        for event, key in self._events:
            if event == "end_map":
                break
            yield key, next(self._events)
        self._depth -= 1

    def elements(self, first: Event) -> Iterator[Event]:
        if first[0] != "start_array":
            self.skip(first)
            return
        self._depth += 1
        for event in self._events:
            if event[0] == "end_array":
                break
            yield event
        self._depth -= 1

    def skip(self, first: Event) -> None:
        if first[0] in _STARTS:
            self._skip_to_end(self._depth)

    def _skip_to_end(self, outer_depth: int) -> None:
        depth = outer_depth + 1
        for event, _ in self._events:
            if event in _STARTS:
                depth += 1
                if depth > MAX_DEPTH:
                    raise self._too_deep()
            elif event in _ENDS:
                depth -= 1
                if depth == outer_depth:
                    return

    def build(self, first: Event, wanted: frozenset[str] | None = None) -> Any:
        """The value. With `wanted`, its objects lack all other keys."""
        event, value = first
        if event == "start_map":
            return self._object(wanted, self._depth + 1)
        return self._array(wanted, self._depth + 1) if event == "start_array" else value

    def _object(self, wanted: frozenset[str] | None, depth: int) -> dict[str, Any]:
        if depth > MAX_DEPTH:
            raise self._too_deep()
        built: dict[str, Any] = {}
        events = self._events
        for _, key in events:
            if key is None:
                break
            event, value = next(events)
            if wanted is not None and key not in wanted:
                if event in _STARTS:
                    self._skip_to_end(depth)
            elif event == "start_map":
                built[key] = self._object(wanted, depth + 1)
            elif event == "start_array":
                built[key] = self._array(wanted, depth + 1)
            else:
                built[key] = float(value) if type(value) is Decimal else value
        return built

    def _array(self, wanted: frozenset[str] | None, depth: int) -> list[Any]:
        if depth > MAX_DEPTH:
            raise self._too_deep()
        built: list[Any] = []
        for event, value in self._events:
            if event == "end_array":
                break
            if event == "start_map":
                built.append(self._object(wanted, depth + 1))
            else:
                built.append(self._array(wanted, depth + 1) if event == "start_array" else value)
        return built

    def _too_deep(self) -> BeeError:
        return self._source.fault("too-deep", f"JSON is nested over {MAX_DEPTH} levels deep")

    def _too_long(self) -> BeeError:
        return self._source.fault("token-too-long", "a JSON token is over 64 MiB")

    def _batches(self) -> Iterator[list[Event]]:
        events = ijson.sendable_list()
        parser, silent_bytes = ijson.basic_parse_coro(events), 0
        for data in self._chunks():
            try:
                parser.send(_without_lone_surrogates(data))
            except (ijson.JSONError, ValueError, ArithmeticError, SystemError) as error:
                yield events
                reason = str(error).partition("\n")[0] if isinstance(error, ijson.JSONError) else "a number is too long"
                raise self._source.fault("damaged", f"damaged JSON ({reason[:80]}); write it again") from None
            silent_bytes = 0 if events else silent_bytes + len(data)
            if silent_bytes > MAX_LINE_BYTES:
                raise self._too_long()
            yield events
            events.clear()
        try:
            parser.close()
        except (ijson.JSONError, ValueError, ArithmeticError, SystemError):
            message = "the JSON is cut off; its writer may have died or still be running"
            raise self._source.fault("cut-off", message) from None
        yield events

    def _chunks(self) -> Iterator[bytes]:
        """Each ends after a quote, so that no escape is split and a long string is scanned once."""
        held: list[bytes] = []
        size = 0
        for text in self._source.text_chunks(_CHUNK_BYTES):
            data = text.encode()
            if end := data.rfind(b'"') + 1:
                yield b"".join([*held, data[:end]])
                held, size = [], 0
            held.append(data[end:])
            size += len(data) - end
            if size > MAX_LINE_BYTES:
                raise self._too_long()
        if size:
            yield b"".join(held)
