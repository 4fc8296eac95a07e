"""Passes a running command's output on to Codex, and holds back what may yet be condensed.

A command that ends at once is answered as a whole. One that keeps running shows its first lines at once, and then what
it has printed whenever it falls quiet, and before Codex's usual wait is over.
"""

import io
import os
import select
import time

from bee.hook.light import is_small, load_the_rest

_FIRST_SECONDS, _QUIET_SECONDS, _MOST_SECONDS = 0.5, 3.0, 8.0
_FIRST_BYTES = 800
_MOST_HELD_BYTES = 1 << 28
# Codex passes this much whole.
_WHOLE_BYTES = 40_000
_CONDENSING_SECONDS = 60


class Relay:
    def __init__(self, command: str, marker: bytes) -> None:
        self._command, self._marker = command, marker
        self._output = bytearray()
        # How much of the output Codex has had, and how much it was sent for that.
        self._shown = self._sent = 0
        self._ends_a_line = True
        self._held_since = self._last_read = 0.0

    def run(self, start: bytes) -> None:
        try:
            self._take(start)
            exit_code, later = self._follow()
            self._finish(exit_code)
        finally:
            self._show(len(self._output))
        self._write(later)

    def _follow(self) -> tuple[int | None, bytes]:
        """Up to the command's end: its exit code, and what came after it."""
        while True:
            wait = self._due() - time.monotonic() if self._shown < len(self._output) else None
            # What has arrived goes first, for it may be the rest of the marker.
            if select.select([0], [], [], None if wait is None else max(wait, 0))[0]:
                if not (data := os.read(0, 1 << 20)):
                    return None, b""
                self._take(data)
                # It is one short write, so only the shell's first read can have split it.
                if (end := self._output.find(self._marker, -len(data) - len(self._marker) - 3)) >= 0:
                    code, _, later = self._output[end + len(self._marker) :].partition(b"\0")
                    del self._output[end:]
                    return int(code), bytes(later)
            if wait is not None and wait <= 0:
                self._show_meanwhile()

    def _take(self, data: bytes) -> None:
        self._last_read = time.monotonic()
        if self._shown == len(self._output):
            self._held_since = self._last_read
        self._output += data

    def _due(self) -> float:
        if len(self._output) > _MOST_HELD_BYTES:
            return 0
        if self._first_lines() > self._shown:
            return self._held_since + _FIRST_SECONDS
        return min(self._last_read + _QUIET_SECONDS, self._held_since + _MOST_SECONDS)

    def _first_lines(self) -> int:
        if self._sent >= _FIRST_BYTES:
            return 0
        return (
            len(self._output) if len(self._output) <= _FIRST_BYTES else self._output.rfind(b"\n", 0, _FIRST_BYTES) + 1
        )

    def _show_meanwhile(self) -> None:
        if (end := self._first_lines()) > self._shown:
            self._show(end)
            return
        self._replace_rest(self._answer(self._shown, None))
        self._show(len(self._output))
        if len(self._output) > _MOST_HELD_BYTES:
            self._output.clear()
            self._shown, self._sent = 0, _WHOLE_BYTES

    def _finish(self, exit_code: int | None) -> None:
        """The answer is about all the output, since a failure's lines may lie on both sides of what was shown."""
        rest = len(self._output) - self._shown
        if self._sent != self._shown or self._sent + rest > _WHOLE_BYTES:
            self._replace_rest(self._answer(0, exit_code))
        elif (answer := self._answer(0, exit_code)) and len(answer) < rest:
            self._replace_rest(answer)

    def _answer(self, start: int, exit_code: int | None) -> bytes:
        """Empty if the output is to pass. Made in another process, so that no fault there loses what is held."""
        if is_small(len(self._output) - start):
            return b""
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                import signal

                signal.alarm(_CONDENSING_SECONDS)
                load_the_rest()
                from bee.hook.rules import condensed

                text = condensed("codex", self._command, io.BytesIO(memoryview(self._output)[start:]), exit_code)
                with open(writer, "wb") as pipe:
                    pipe.write((text or "").encode())
                os._exit(0)
            finally:
                os._exit(1)
        os.close(writer)
        with open(reader, "rb") as answer:
            data = answer.read()
        return b"" if os.waitpid(child, 0)[1] else data

    def _replace_rest(self, answer: bytes) -> None:
        if answer:
            self._shown = len(self._output)
            self._write(answer if self._ends_a_line else b"\n" + answer)

    def _show(self, end: int) -> None:
        start, self._shown = self._shown, end
        self._write(bytes(self._output[start:end]))

    def _write(self, data: bytes) -> None:
        if data:
            self._sent, self._ends_a_line = self._sent + len(data), data.endswith(b"\n")
            with open(1, "wb", closefd=False) as output:
                output.write(data)
