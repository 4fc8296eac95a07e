"""Signals that would end the process, and the work that they must not cut in two.

A command `listen`s, so that each of them is an interruption like Ctrl-C and the summary is still printed. Work that has
to stop in its own way runs `held`: there a signal is only noted, and the work asks whether one was `caught`.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from bee.stream.problems import INCOMPLETE, BeeError

if TYPE_CHECKING:
    import signal
else:
    # The same functions without enums, which for fifty signals cost every run two milliseconds.
    import _signal as signal

_NAMES = ("INT", "TERM", "HUP", "QUIT", "ABRT", "USR1", "USR2", "ALRM", "VTALRM", "PROF", "XCPU", "PWR", "STKFLT")
_ENDING = [getattr(signal, f"SIG{name}") for name in _NAMES if hasattr(signal, f"SIG{name}")]
if sys.platform == "linux":
    _ENDING += [signal.SIGIO, signal.SIGSYS, signal.SIGTRAP, *range(signal.SIGRTMIN, signal.SIGRTMAX + 1)]
# After a signal, a command that cannot end, as when nobody reads its output, is ended.
_LAST_SECONDS = 20


class _Listener:
    def __init__(self, interrupts: bool, lasting: bool) -> None:
        self.interrupts, self.lasting = interrupts, lasting
        self.caught: int | None = None
        self.holds: list[object] = []
        self._has_interrupted = False
        self._deadline = float("inf")
        self._process = os.getpid()
        self._replaced: dict[int, Any] = {}
        for number in _ENDING:
            # One that is ignored, as under nohup, or that the program handles itself, stays so.
            if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                self._replaced[number] = signal.signal(number, self._handle)

    def _handle(self, number: int, _frame: object) -> None:
        if os.getpid() != self._process:
            self._give_way(number)
            return
        if self.caught is None and self.lasting and hasattr(signal, "setitimer"):
            self._deadline = time.monotonic() + _LAST_SECONDS
            signal.signal(signal.SIGALRM, self._handle)
            signal.setitimer(signal.ITIMER_REAL, _LAST_SECONDS, 1)
        self.caught = self.caught or number
        if time.monotonic() >= self._deadline:
            os._exit(INCOMPLETE)
        if self.holds:
            return
        if not self.interrupts:
            self._give_way(number)
        elif number == signal.SIGINT or not self._has_interrupted:
            # Only once, since timeout(1) sends its signal twice.
            self._has_interrupted = True
            raise KeyboardInterrupt

    def _give_way(self, number: int) -> None:
        signal.signal(number, signal.SIG_DFL if self.lasting else self._replaced[number])
        signal.raise_signal(number)

    def stop(self) -> None:
        for number, handler in self._replaced.items():
            signal.signal(number, handler)

    def pass_on(self) -> None:
        """Let a signal that was held back take effect."""
        if self.caught is not None and not self.holds:
            os.kill(self._process, self.caught)


_listener: _Listener | None = None


def listen(*, interrupts: bool = True) -> None:
    """For the rest of the process. Unless it `interrupts`, a signal ends the process as ever, once nothing is held."""
    global _listener
    _listener = _Listener(interrupts, lasting=True)


def caught() -> bool:
    return _listener is not None and _listener.caught is not None


def interruption(outcome: str = "") -> BeeError:
    return BeeError("interrupted", "interrupted before the end" + (outcome and f"; {outcome}"))


@contextmanager
def held(*, until_printed: bool = False) -> Iterator[None]:
    """Signals wait for the end of this or, `until_printed`, for a command to have told what happened in it.

    Within another program, which does not `listen`, they can only be held in the main thread.
    """
    import threading

    global _listener
    is_main = threading.current_thread() is threading.main_thread()
    if _listener is None and is_main:
        _listener = _Listener(interrupts=False, lasting=False)
    listener = _listener
    if listener is None or not (is_main or listener.lasting):
        yield
        return
    listener.holds.append(None)
    try:
        yield
    finally:
        if not (until_printed and is_main and listener.interrupts):
            listener.holds.pop()
            if not (listener.lasting or listener.holds):
                listener.stop()
                _listener = None
            listener.pass_on()


@contextmanager
def released() -> Iterator[None]:
    """For a wait within `held` work that a signal may break off."""
    holds = _listener.holds if _listener else []
    count = len(holds)
    holds.clear()
    try:
        if caught():
            raise KeyboardInterrupt
        yield
    finally:
        holds += [None] * count


def is_listening() -> bool:
    return _listener is not None and _listener.lasting
