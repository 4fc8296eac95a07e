"""A line on the terminal for work that takes a while."""

import sys
import threading
import time

_QUIET_SECONDS = 2.0
_THREAD_NAME = "bee-progress"


def other_threads_work() -> bool:
    """Whether a thread besides this one does more than show progress."""
    return sum(thread.name != _THREAD_NAME for thread in threading.enumerate()) > 1


class Progress:
    """Shows elapsed time and bytes read on standard error, from the third second until `stop`."""

    def __init__(self, command: str) -> None:
        self._command = command
        self._bytes = 0
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._show, name=_THREAD_NAME, daemon=True)
        self._thread.start()

    def observe(self, data: bytes) -> None:
        self._bytes += len(data)

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _show(self) -> None:
        started = time.monotonic()
        if self._stopped.wait(_QUIET_SECONDS):
            return
        while not self._stopped.is_set():
            read = f", {self._bytes / 1e6:.0f} MB read" if self._bytes else ""
            sys.stderr.write(f"\r{self._command}: {time.monotonic() - started:.0f} s{read}\x1b[K")
            sys.stderr.flush()
            self._stopped.wait(0.5)
        sys.stderr.write("\r\x1b[K")
        sys.stderr.flush()
