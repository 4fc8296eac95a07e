"""Cutting JSON text between its tokens, for a parser that tells neither places nor how a number was written."""

import re
from collections.abc import Iterator
from itertools import islice

from bee.files.spool import Spool
from bee.stream.entries import decode
from bee.stream.inputs import Input
from bee.stream.problems import BeeError

_CHUNK_BYTES = 1 << 18
_SPOOLED_CHARS = 4096
_QUOTED_CHARS = 20
_WORD_BYTES = b"0123456789+-.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_NUMBER = rb"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?"
_TOKEN = rb'"[^"]*"|[][{}]|true|false|null|(' + _NUMBER + rb")"
_ALL_ONES = bytes.maketrans(b"023456789E", b"111111111e")
# JavaScript writes lone surrogates, which the parser refuses.
_SURROGATES = rb"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})"
# Python converts no longer run of digits, whatever its settings, and no larger exponent.
_MOST_DIGITS, _MOST_EXPONENT_DIGITS = 640, 8


class LongString:
    """A string that waits on disk. Its text can be had once."""

    def __init__(self) -> None:
        self.length = 0
        self._spool = Spool(str)

    def add(self, text: str) -> None:
        self.length += len(text)
        for start in range(0, len(text), _SPOOLED_CHARS):
            self._spool.append(text[start : start + _SPOOLED_CHARS])

    def texts(self) -> Iterator[str]:
        return self._spool.drain()


class Objects(bytes):
    """A piece that lies between two seams, so it is probably some of an array's objects, each with its comma."""


def _masked(data: bytes) -> bytes:
    """The same length, with a quote only where a string starts or ends and a backslash only where an escape starts."""
    return data.replace(b"\\\\", b"__").replace(b'\\"', b"__") if b"\\" in data else data


def without_lone_surrogates(data: bytes) -> bytes:
    if b"\\ud" not in data and b"\\uD" not in data:
        return data
    return re.sub(_SURROGATES, lambda found: rb"\ufffd" if found[1] else found[0], data)


def lift_numbers(data: bytes) -> tuple[bytes, list[bytes]]:
    """All numbers as written, or none if Python prints each that way. Those that it cannot convert become 0."""
    masked = _masked(data)
    bare = b" ".join(masked.split(b'"')[::2])
    ones = bare.translate(_ALL_ONES)
    too_long = b"1" * _MOST_DIGITS in ones
    if not (too_long or b"1e" in ones or b"0.000000" in bare or re.search(rb"-0(?!\.)", bare)):
        return data, []
    if too_long or re.search(rb"e[-+]?1{%d}" % _MOST_EXPONENT_DIGITS, ones):
        patched = bytearray(data)
        for found in re.finditer(_TOKEN, masked):
            if found[1] and len(found[1]) > _MOST_EXPONENT_DIGITS:
                patched[found.start() : found.end()] = b"0".ljust(len(found[1]))
        data = bytes(patched)
    return data, re.findall(_NUMBER, bare)


class Pieces:
    """An input as UTF-8 pieces of whole tokens, and its long strings apart. Faults are placed in the current piece."""

    def __init__(self, source: Input) -> None:
        self._source = source
        self._chunks = (text.encode() for text in source.text_chunks(_CHUNK_BYTES))
        self._line, self._column = 1, 1
        # A word or a number with which the input ends. It may lack its end.
        self.rest = b""
        # What stands between two objects of the array that is being read, if they are worth a piece of their own.
        self.seam: re.Pattern[bytes] | None = None

    def __iter__(self) -> Iterator[bytes | LongString]:
        while chunk := self._next_chunk():
            data = self.rest + chunk
            if len(self.rest) > _CHUNK_BYTES:
                if not data.startswith(b'"'):
                    raise self.damaged("a number or a word is too long", data, 0)
                string, data = self._long_string(data)
                yield string
            masked = _masked(data)
            end = masked.rfind(b'"') if masked.count(b'"') % 2 else len(masked.rstrip(_WORD_BYTES))
            piece, self.rest = data[:end], data[end:]
            for part in self._at_seams(piece):
                yield part
                self._pass(part)
        if self.rest.startswith(b'"'):
            raise self.cut_off()

    def _at_seams(self, piece: bytes) -> list[bytes]:
        seams = [found.end() for found in self.seam.finditer(piece)] if self.seam else []
        if len(seams) < 2:
            return [piece]
        return [piece[: seams[0]], Objects(piece[seams[0] : seams[-1]]), piece[seams[-1] :]]

    def damaged(self, reason: str, piece: bytes, good_tokens: int) -> BeeError:
        end = 0
        for found in islice(re.finditer(_TOKEN, _masked(piece)), good_tokens):
            end = found.end()
        after = piece[end:].lstrip()
        after = after[1:].lstrip() if after.startswith((b",", b":")) else after
        self._pass(piece[: len(piece) - len(after)])
        near = "".join(after[: 4 * _QUOTED_CHARS].decode(errors="ignore")[:_QUOTED_CHARS].splitlines()[:1])
        message = f"damaged JSON at column {self._column}, `{near}` ({reason}); write it again"
        return self._source.fault("damaged", message, self._line)

    def cut_off(self) -> BeeError:
        message = f"the JSON is cut off at column {self._column}; its writer may have died or still be running"
        return self._source.fault("cut-off", message, self._line)

    def _next_chunk(self) -> bytes:
        return next(filter(None, self._chunks), b"")

    def _pass(self, piece: bytes) -> None:
        if (last := piece.rfind(b"\n")) >= 0:
            self._line, self._column = self._line + piece.count(b"\n"), 1
        self._column += len(piece[last + 1 :].decode())

    def _long_string(self, data: bytes) -> tuple[LongString, bytes]:
        """The string that `data` starts with, and what was read beyond its end."""
        string, data = LongString(), data[1:]
        self._column += 1
        while True:
            masked = _masked(data)
            close = masked.find(b'"')
            end = close if close >= 0 else _end_of_whole_escapes(masked)
            try:
                string.add(decode(b'"%b"' % data[:end]))
            except ValueError:
                bad = re.search(rb"[\0-\x1f]|\\(?![/bfnrt]|u[0-9a-fA-F]{4})", masked)
                start = bad.start() if bad else 0
                self._pass(data[:start])
                raise self.damaged("invalid character inside string", data[start:], 0) from None
            self._pass(data[: end + (close >= 0)])
            if close >= 0:
                return string, data[close + 1 :]
            if not (chunk := self._next_chunk()):
                raise self.cut_off()
            data = data[end:] + chunk


def _end_of_whole_escapes(masked: bytes) -> int:
    """Where a string can be cut without splitting an escape or a surrogate pair."""
    last = masked.rfind(b"\\", -6)
    if last < 0:
        return len(masked)
    return last - 6 if re.fullmatch(rb"(?i)\\ud[89ab]..", masked[max(last - 6, 0) : last]) else last
