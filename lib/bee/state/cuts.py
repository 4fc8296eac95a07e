"""The private cache of uncut streams."""

import os
import re
import time
from contextlib import suppress
from typing import BinaryIO

import msgspec
from msgspec import Struct

from bee.state.folders import atomic_write, cache_folder, create_beside, find_in_cache, refuse_newer
from bee.stream.hashing import OverlappedHash, sha256
from bee.stream.problems import BeeError, UsageError

FORMAT_VERSION = 2
ID_LENGTH = 12
_LIFETIME_SECONDS = 24 * 3600
_DEFAULT_CAP_BYTES = 1 << 30
_FOLDER = "cuts"


class SavedCut(Struct, rename="camel"):
    """What one cut printed of a saved stream."""

    version: int = FORMAT_VERSION
    stream: str = ""
    exit_code: int = 0
    encoding: str | None = None
    # The parts of the stream that are a program's raw output, whatever they look like: start, end and first line.
    raw_parts: list[tuple[int, int, int]] = []
    # Positions of the records that were printed whole, and (position, line, endLine) of such text.
    whole: list[int] = []
    whole_lines: list[tuple[int, int, int]] = []
    # Marks of the shortened records as printed, by which a later cut knows them.
    shortened: list[str] = []
    earlier: list[str] = []


def mark_of(line: bytes) -> str:
    return sha256(line).hexdigest()[:ID_LENGTH]


def _cap_bytes() -> int:
    value = os.environ.get("BEE_CACHE_MAX_BYTES", "")
    return int(value) if value.isdecimal() else _DEFAULT_CAP_BYTES


class StreamSaver:
    """Holds a stream until it is known whether it was cut. It never fails: it gives up."""

    def __init__(self) -> None:
        self.size = 0
        self.usable = True
        self._cap = _cap_bytes()
        self._hash = OverlappedHash(keep=self._append)
        self._file: BinaryIO | None = None
        self._temporary = ""

    def write(self, data: bytes) -> None:
        self.size += len(data)
        if self.size > self._cap or not self.usable:
            self.discard()
        else:
            self._hash.update(data)

    def discard(self) -> None:
        self.usable = False
        self._hash.next_batch()
        if self._file:
            with suppress(OSError):
                self._file.close()
            with suppress(OSError):
                os.unlink(self._temporary)
            self._file = None

    def save(self, cut: SavedCut) -> str | None:
        """Keep the stream and return the id of this cut of it, or None if it cannot be kept."""
        if not self.usable:
            return None
        try:
            cut.stream = self._hash.hexdigest()
            if not self.usable:
                return None
            self._opened().close()
            folder = os.path.dirname(self._temporary)
            description = msgspec.json.encode(cut)
            recall, room = mark_of(description), self._cap - self.size - len(description)
            if room < 0:
                return None
            _make_room(folder, room, (f"{cut.stream}.stream", f"{recall}.json"))
            os.replace(self._temporary, os.path.join(folder, f"{cut.stream}.stream"))
            with atomic_write(os.path.join(folder, f"{recall}.json"), durable=False) as file:
                file.write(description)
        except OSError:
            return None
        finally:
            self.discard()
        return recall

    def _append(self, data: bytes) -> None:
        try:
            self._opened().write(data)
        except OSError:
            self.usable = False

    def _opened(self) -> BinaryIO:
        if self._file is None:
            self._file, self._temporary = create_beside(os.path.join(cache_folder(_FOLDER), "stream"))
        return self._file


def _make_room(folder: str, room: int, replaced: tuple[str, str]) -> None:
    """Remove what has expired, and then the oldest streams and descriptions."""
    files = []
    for entry in os.scandir(folder):
        with suppress(OSError):
            files.append((entry.stat().st_mtime, entry.stat().st_size, entry))
    for modified, size, entry in sorted(files, key=lambda file: file[0], reverse=True):
        # A temporary file is still being written.
        is_saved = entry.name.endswith((".stream", ".json")) and entry.name not in replaced
        room -= size * is_saved
        if _has_expired(modified) or (is_saved and room < 0):
            with suppress(OSError):
                os.unlink(entry.path)


def _has_expired(modified: float) -> bool:
    return time.time() - modified > _LIFETIME_SECONDS


def load_cut(recall: str) -> tuple[SavedCut, str]:
    """A saved cut, and the file that holds its stream."""
    if not re.fullmatch(r"[0-9A-Za-z]+", recall):
        raise UsageError("an id is the `recall` of a summary's `output`, such as 3f9c01ab77d2")
    import hashlib

    damaged = BeeError("damaged", f"what was saved as {recall} is damaged; run the command again")
    try:
        folder = find_in_cache(_FOLDER, f"{recall}.json")
        with open(os.path.join(folder, f"{recall}.json"), "rb") as file:
            description, modified = file.read(), os.fstat(file.fileno()).st_mtime
        if _has_expired(modified):
            raise FileNotFoundError
        fields = msgspec.json.decode(description)
        refuse_newer(fields["version"], FORMAT_VERSION, None)
        cut = msgspec.json.decode(description, type=SavedCut)
        stream = os.path.join(folder, f"{cut.stream}.stream")
        # Version 1 knew one raw part, which went on to the end.
        if raw_text := fields.get("rawText"):
            cut.raw_parts = [(raw_text[0], os.path.getsize(stream), raw_text[1])]
        if mark_of(description) != recall:
            raise damaged
        with open(stream, "rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != cut.stream:
                raise damaged
    except OSError:
        message = f"{recall} has expired or was never saved here (cuts stay 24 hours); run the command again"
        raise BeeError("expired", message) from None
    except (ValueError, KeyError, TypeError):
        raise damaged from None
    return cut, stream
