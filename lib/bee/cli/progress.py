"""A line on the terminal for work that takes a while."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from bee.stream.parallel import thread_pauses

_QUIET_SECONDS = 2.0


class Progress:
    """Shows elapsed time and bytes read on standard error, from the third second until `stop`."""

    def __init__(self, command: str) -> None:
        self._command = command
        self._bytes = 0
        self._started = time.monotonic()
        self._stopped = threading.Event()
        self._start()

    def observe(self, data: bytes) -> None:
        self._bytes += len(data)

    def stop(self) -> None:
        if not self._stopped.is_set():
            self._stopped.set()
            self._thread.join()
            thread_pauses.remove(self._paused)

    def _start(self) -> None:
        self._stopped.clear()
        self._thread = threading.Thread(target=self._show, daemon=True)
        self._thread.start()
        thread_pauses.append(self._paused)

    @contextmanager
    def _paused(self) -> Iterator[None]:
        self.stop()
        try:
            yield
        finally:
            self._start()

    def _show(self) -> None:
        if self._stopped.wait(self._started + _QUIET_SECONDS - time.monotonic()):
            return
        while not self._stopped.is_set():
            read = f", {self._bytes / 1e6:.0f} MB read" if self._bytes else ""
            sys.stderr.write(f"\r{self._command}: {time.monotonic() - self._started:.0f} s{read}\x1b[K")
            sys.stderr.flush()
            self._stopped.wait(0.5)
        sys.stderr.write("\r\x1b[K")
        sys.stderr.flush()
