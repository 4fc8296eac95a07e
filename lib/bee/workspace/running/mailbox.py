"""The folder through which a session's supervisor and its callers talk. Only the standard library is used here."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

FORMAT_VERSION = 1

# What was asked for. Its time of change is that of the last call, and the supervisor locks it while it lives.
REQUEST = "request.json"
RESULT = "result.json"
OUTPUT, INPUT = "output", "input"
# Output that a caller has taken and may not have passed on, and the lock by which callers take turns.
TAKEN, READER = "taken", "reader"
CLOSE, INTERRUPT, TERMINATE = "close", "interrupt", "terminate"


@contextmanager
def locked(path: str, flags: int = os.O_RDONLY) -> Iterator[None]:
    descriptor = os.open(path, flags, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def is_locked(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    fcntl.flock(descriptor, fcntl.LOCK_UN)
    return False


class Mailbox:
    """Once the folder is gone, its methods raise FileNotFoundError."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def append(self, name: str, data: bytes = b"") -> None:
        with locked(self.folder), open(self.path(name), "ab", opener=_private) as file:
            file.write(data)

    def take(self, name: str) -> bytes:
        with locked(self.folder), open(self.path(name), "rb") as file:
            os.unlink(file.name)
            return file.read()

    def size(self, name: str) -> int:
        try:
            return os.path.getsize(self.path(name))
        except FileNotFoundError:
            return 0

    def save(self, name: str, fields: dict[str, Any]) -> None:
        import json

        self.append(f"{name}.new", json.dumps({"version": FORMAT_VERSION} | fields).encode())
        os.replace(self.path(f"{name}.new"), self.path(name))

    def load(self, name: str) -> dict[str, Any]:
        import json

        with open(self.path(name), "rb") as file:
            fields: dict[str, Any] = json.load(file)
        return fields

    def idle_seconds(self) -> float:
        return time.time() - os.path.getmtime(self.path(REQUEST))

    def remove(self) -> None:
        # Renamed first, so that nobody can add to it meanwhile.
        gone = os.path.join(os.path.dirname(self.folder), f"gone-{os.urandom(8).hex()}")
        with suppress(FileNotFoundError):
            with locked(self.folder):
                os.rename(self.folder, gone)
            for name in os.listdir(gone):
                os.unlink(os.path.join(gone, name))
            os.rmdir(gone)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def whole_characters(data: bytes, end: int) -> int:
    """`end`, or a little before it if it lies within a UTF-8 sequence."""
    for back in range(1, min(end, 3) + 1):
        byte = data[end - back]
        if byte >= 0xC0:
            return end - back if back < 2 + (byte >= 0xE0) + (byte >= 0xF0) else end
        if byte < 0x80:
            break
    return end
