"""One input, read once: hashed, bounded, decoded and watched for change."""

import io
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Protocol

import webencodings

from bee.stream.hashing import OverlappedHash
from bee.stream.problems import BeeError, unreadable

CHUNK_BYTES = 1 << 20
MAX_INPUT_BYTES = 4 << 30
MAX_LINE_BYTES = 64 << 20
MAX_DEPTH = 256


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def _widen_pipe(file: Any) -> None:
    """On Linux, so that its writer can work ahead and a read seldom waits."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(file.fileno(), fcntl.F_SETPIPE_SZ, CHUNK_BYTES)


class _Metered:
    """Hashes and counts the raw bytes that pass."""

    def __init__(self, file: Readable, observers: list[Callable[[bytes], None]]) -> None:
        self._file = file
        self._observers = observers
        self.hash = OverlappedHash()
        self.size = 0

    def read(self, size: int, /) -> bytes:
        data = self._file.read(size)
        self.hash.update(data)
        if self.size < CHUNK_BYTES <= self.size + len(data):
            _widen_pipe(self._file)
        self.size += len(data)
        for observe in self._observers:
            observe(data)
        return data


class _Prefixed:
    def __init__(self, head: bytes, rest: Readable) -> None:
        self._head, self._rest = head, rest

    def read(self, size: int, /) -> bytes:
        if not self._head:
            return self._rest.read(size)
        data, self._head = self._head[:size], self._head[size:]
        return data


class Input:
    """A file or a pipe. Open one with `Context.open`, and use one of the ways to read it."""

    def __init__(
        self,
        file: Readable,
        path: str,
        encoding: str | None = None,
        max_bytes: int = MAX_INPUT_BYTES,
        location: str | None = None,
    ) -> None:
        # `path` is for messages and records ("-" is standard input), `location` for the file system.
        self.path = path
        self.location = location
        self.encoding = encoding
        self.observers: list[Callable[[bytes], None]] = []
        self.exhausted = False
        self.max_bytes = max_bytes
        self._raw = _Metered(file, self.observers)
        self._reader: Readable = self._raw
        self._delivered = 0
        self._known_sha256: str | None = None
        self._stamp = self._current_stamp()

    @property
    def size(self) -> int:
        """Raw bytes read so far."""
        return self._raw.size

    @property
    def expected_size(self) -> int:
        """A file's size when it was opened; 0 for a pipe."""
        return self._stamp[1] if self._stamp else 0

    @property
    def sha256(self) -> str:
        """The hash of the raw bytes read so far."""
        return self._known_sha256 or self._raw.hash.hexdigest()

    def fault(self, code: str, message: str, line: int | None = None) -> BeeError:
        return BeeError(code, message, self.path, line)

    def peek(self, size: int = 1 << 16) -> bytes:
        """The first bytes, which stay unread."""
        head = b""
        while len(head) < size and (more := self._pull(size - len(head))):
            head += more
        self._reader = _Prefixed(head, self._reader)
        return head

    def peek_text(self, size: int = 1 << 16) -> str:
        """The start as text, for recognising a format; undecodable bytes are replaced."""
        return str(webencodings.decode(self.peek(size), self.encoding or "utf-8")[0])

    def decompress(self, wrap: Callable[[Readable], Readable]) -> None:
        """Read through `wrap` from now on. The hash stays that of the raw bytes; the limit does not."""
        self._reader = wrap(self._reader)

    def read(self, size: int = CHUNK_BYTES, /) -> bytes:
        data = self._pull(size)
        self._delivered += len(data)
        if self._delivered > self.max_bytes:
            raise self.fault("too-large", f"larger than {self.max_bytes} bytes; raise --max-bytes to read it")
        if size and not data and not self.exhausted:
            self.exhausted = True
            if self.has_changed():
                raise self.fault("changed", "it changed while it was read; wait for its writer and run again")
        return data

    def has_changed(self) -> bool:
        return self._current_stamp() != self._stamp

    def checked_sha256(self, size: int) -> str:
        """Decode and hash it all, on one core. This raises what reading its text would."""
        self._raw.hash.has_spare_core = False
        for _ in self.text_chunks(size):
            pass
        return self.sha256

    def mark_read(self, sha256: str) -> None:
        """For a file that was read to its end by other means, and has not changed."""
        self._known_sha256, self._raw.size, self.exhausted = sha256, self.expected_size, True

    def chunks(self, size: int = CHUNK_BYTES) -> Iterator[bytes]:
        while data := self.read(size):
            yield data

    def text_chunks(
        self, size: int = CHUNK_BYTES, on_undecodable: Callable[[BeeError], None] | None = None
    ) -> Iterator[str]:
        """The text, without a BOM.

        Undecodable bytes raise after the text before them or, with `on_undecodable`, are reported
        once and replaced.
        """
        decoder = webencodings.IncrementalDecoder(self.encoding or "utf-8", "strict")
        while True:
            data = self.read(size)
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeDecodeError as error:
                position = self._delivered - len(error.object) + error.start
                fault = self.fault(
                    "undecodable", f"byte {position} is not {decoder.encoding.name}; name its --encoding"
                )
                lenient = decoder.encoding.codec_info.incrementaldecoder("replace")
                if on_undecodable is None:
                    yield lenient.decode(error.object[: error.start])
                    raise fault from None
                on_undecodable(fault)
                decoder, text = lenient, lenient.decode(error.object, final=not data)
            if text:
                yield text
            if not data:
                return

    def text(self) -> str:
        return "".join(self.text_chunks())

    def line_blocks(
        self, size: int = CHUNK_BYTES, on_undecodable: Callable[[BeeError], None] | None = None
    ) -> Iterator[bytes]:
        """The text as UTF-8, in blocks of whole lines. Only the last may lack its line end."""
        # It hands its bytes over without a copy, so a line of megabytes is held once.
        pending = io.BytesIO()
        for text in self.text_chunks(size, on_undecodable):
            data = text.encode()
            end = data.rfind(b"\n") + 1
            if pending.tell() + (data.find(b"\n") if end else len(data)) > MAX_LINE_BYTES:
                raise self.fault("line-too-long", "a line is longer than 64 MiB; split it")
            if end:
                pending.write(memoryview(data)[:end])
                yield pending.getvalue()
                pending = io.BytesIO()
            pending.write(data[end:])
        if pending.tell():
            yield pending.getvalue()

    def lines(self) -> Iterator[bytes]:
        """Each line as UTF-8, without its LF or CRLF."""
        for block in self.line_blocks():
            yield from block.replace(b"\r\n", b"\n").removesuffix(b"\n").split(b"\n")

    def _pull(self, size: int) -> bytes:
        try:
            return self._reader.read(size)
        except OSError as error:
            raise unreadable(error, self.path) from None

    def _current_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = os.stat(self.location) if self.location else None
        except OSError:
            return None
        if status is None or not stat.S_ISREG(status.st_mode):
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns
