"""Walking one huge JSON document, and building only the parts that are wanted."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

import ijson
import msgspec

from bee.files.json_pieces import LongString, Objects, Pieces, lift_numbers, without_lone_surrogates
from bee.stream.inputs import MAX_DEPTH, MAX_LINE_BYTES, Input
from bee.stream.problems import BeeError

Event = tuple[str, Any]

_STARTS, _ENDS = {"start_map", "start_array"}, {"end_map", "end_array"}
_TRAILING = "more follows the end of the document"
_PARSER_ERRORS = (ijson.JSONError, ValueError, ArithmeticError, SystemError)


def _reason(error: Exception) -> str:
    if not isinstance(error, ijson.JSONError):
        return "a number is too long"
    told = error.args[0]
    first_line = (told.decode(errors="replace") if isinstance(told, bytes) else str(told)).partition("\n")[0]
    reason = first_line.removeprefix("lexical error: ").removeprefix("parse error: ").rstrip(".")[:80]
    return _TRAILING if reason == "trailing garbage" else reason


class JsonStream:
    """Each method takes the first event of a value and consumes the rest of it.

    With `verbatim`, the `str` of a number is as it was written, and a very long string is a `LongString`.
    With `several`, documents that follow each other are the items of one array.
    """

    def __init__(self, source: Input, *, verbatim: bool = False, several: bool = False) -> None:
        self._source, self._verbatim, self._several = source, verbatim, several
        self._events: Iterator[Event] = chain.from_iterable(self._batches())
        self._depth = 0
        self._pieces = Pieces(source)
        # Set while `elements_in_bulk` stands between two elements.
        self._decode_bulk: Callable[[bytes], Any] | None = None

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

    def elements_in_bulk(self, first: Event, kind: Any, first_keys: Sequence[str]) -> Iterator[Event]:
        """Like `elements`, but many may come as one event, `("decoded", list[kind])`, in a tenth of the time.

        That takes sound objects that start with one of `first_keys`. All others come one by one.
        """
        decode = msgspec.json.Decoder(list[kind], strict=False, float_hook=Decimal).decode
        self._pieces.seam = re.compile(rb'\},(?=\s*\{\s*"(?:%b)")' % "|".join(first_keys).encode())
        self._decode_bulk = decode if first[0] == "start_array" else None
        for event in self.elements(first):
            self._decode_bulk = None
            yield event
            self._decode_bulk = decode
        self._pieces.seam = self._decode_bulk = None

    def skip(self, first: Event) -> None:
        if first[0] in _STARTS:
            self._skip_to_end(self._depth)

    def _skip_to_end(self, outer_depth: int) -> None:
        depth = outer_depth + 1
        for event, _ in self._events:
            if event in _STARTS:
                depth += 1
                if depth > MAX_DEPTH:
                    raise self.too_deep()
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
            raise self.too_deep()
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
            raise self.too_deep()
        built: list[Any] = []
        for event, value in self._events:
            if event == "end_array":
                break
            if event == "start_map":
                built.append(self._object(wanted, depth + 1))
            else:
                built.append(self._array(wanted, depth + 1) if event == "start_array" else value)
        return built

    def too_deep(self) -> BeeError:
        return self._source.fault("too-deep", f"JSON is nested over {MAX_DEPTH} levels deep")

    def _batches(self) -> Iterator[list[Event]]:
        events, pieces = ijson.sendable_list(), self._pieces
        parser = ijson.basic_parse_coro(events, multiple_values=self._several)
        if self._several:
            yield [("start_array", None)]
        for piece in pieces:
            # The parser need not see these: it stands after a comma before them, and after them.
            if isinstance(piece, Objects) and (decoded := self._decoded(piece)):
                yield [("decoded", decoded)]
                continue
            data = b'""' if isinstance(piece, LongString) else piece
            fault = self._parse(parser, data, events, pieces)
            if isinstance(piece, LongString) and events:
                events[-1] = self._with_string(events[-1][0], piece)
            yield events
            if fault:
                raise fault
            events.clear()
        if fault := self._parse(parser, pieces.rest, events, pieces, is_last=True):
            raise fault
        yield events
        if self._several:
            yield [("end_array", None)]

    def _decoded(self, objects: Objects) -> Any:
        try:
            return self._decode_bulk and self._decode_bulk(b"[%b]" % objects[:-1])
        except (ValueError, ArithmeticError, RecursionError):
            return None

    def _parse(
        self, parser: Any, data: bytes, events: list[Event], pieces: Pieces, is_last: bool = False
    ) -> BeeError | None:
        """Fill `events` with those of one piece, up to its fault."""
        readable, numbers = lift_numbers(data) if self._verbatim else (data, [])
        fault, is_sent = None, False
        try:
            # The space ends a number within its piece. The parser takes an empty piece for the end.
            if data:
                parser.send(without_lone_surrogates(readable) + (b"" if is_last else b" "))
            is_sent = True
            if is_last:
                parser.close()
        except _PARSER_ERRORS as error:
            reason = _reason(error)
            is_cut = is_sent and reason != _TRAILING
            fault = pieces.cut_off() if is_cut else pieces.damaged(reason, data, len(events))
        if numbers:
            written = map(bytes.decode, numbers)
            events[:] = [("number", next(written)) if event[0] == "number" else event for event in events]
        return fault

    def _with_string(self, event: str, string: LongString) -> Event:
        if self._verbatim and event == "string":
            return event, string
        if string.length > MAX_LINE_BYTES:
            raise self._source.fault("token-too-long", "a JSON token is over 64 MiB")
        return event, "".join(string.texts())
