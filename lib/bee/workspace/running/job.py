"""A command in a session of its own, which ends when it should.

A session's supervisor runs on this, so it needs only the standard library.
"""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal

from bee.workspace.running import family

Ending = Literal["timeout", "terminated", "leftovers"]

TICK_SECONDS = 0.02
# Between SIGTERM and SIGKILL.
_GRACE_SECONDS = 2.0
# How long output may still come once the command itself has exited.
_LINGER_SECONDS = 0.3
_READ_BYTES = 1 << 18
# Reads the command's id, and kills what it started if the pipe then closes without a second line: that is, if Bee dies.
_WATCHDOG = 'read id output && { read released || "$@" "$id" "$output" || kill -s KILL -- "-$id"; }'


class Job:
    """Call `read` until it gives None. Standard error is merged into the output."""

    def __init__(
        self,
        words: Sequence[str],
        folder: str,
        timeout: float,
        *,
        with_input: bool = False,
        variables: Mapping[str, str] = {},
    ) -> None:
        self.ending: Ending | None = None
        # The ids of the processes that could not be ended.
        self.survivors: list[int] = []
        pipe, null, mark = subprocess.PIPE, subprocess.DEVNULL, os.urandom(8).hex()
        marks = f"{os.environ.get(family.MARK_VARIABLE, '')} {mark}".lstrip()
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "sh", sys.executable, "-I", "-S", family.__file__, mark], 0,
            stdin=pipe, stdout=null, stderr=null, cwd="/", start_new_session=True,
        )  # fmt: skip
        try:
            self._process = subprocess.Popen(
                words, 0, stdin=pipe if with_input else null, stdout=pipe, stderr=subprocess.STDOUT, cwd=folder,
                env={**os.environ, **variables, "PWD": folder, family.MARK_VARIABLE: marks}, start_new_session=True,
            )  # fmt: skip
        except BaseException:
            self._watchdog.communicate()
            raise
        assert self._watchdog.stdin and self._process.stdout
        output = os.fstat(self._process.stdout.fileno()).st_ino
        self._watchdog.stdin.write(b"%d %d\n" % (self._process.pid, output))
        self._family = family.Family(self._process.pid, mark, output)
        self.stdin, self._stdout = self._process.stdin, self._process.stdout
        self._started = time.monotonic()
        self._deadline = self._started + timeout if timeout else float("inf")
        self._kill_at = self._give_up_at = float("inf")
        self._exited_at: float | None = None
        self._at_end_of_output = False
        self._poll = select.poll()
        self._poll.register(self._stdout, select.POLLIN)

    @property
    def exit_code(self) -> int | None:
        """As a shell gives it. What a command says when its time is up is no verdict."""
        code = self._process.returncode
        return None if code is None or self.ending == "timeout" else code if code >= 0 else 128 - code

    @property
    def duration_ms(self) -> int:
        return round(((self._exited_at or time.monotonic()) - self._started) * 1000)

    def read(self, wait: float = TICK_SECONDS, *, paused: bool = False) -> bytes | None:
        """The output that comes within `wait`; None once all is over. While `paused`, the command is kept waiting."""
        self._keep_time()
        if self._at_end_of_output or time.monotonic() > self._give_up_at:
            try:
                self._process.wait(wait)
            except subprocess.TimeoutExpired:
                return b""
            self._exited_at = self._exited_at or time.monotonic()
            return None
        if paused and self.ending is None and self._exited_at is None:
            time.sleep(wait)
        elif self._poll.poll(wait * 1000):
            data = os.read(self._stdout.fileno(), _READ_BYTES)
            self._at_end_of_output = not data
            return data
        return b""

    def _keep_time(self) -> None:
        now = time.monotonic()
        if self._exited_at is None and self._process.poll() is not None:
            self._exited_at = now
        if self._exited_at is None and now > self._deadline:
            self.end("timeout")
        elif self._exited_at is not None and now > self._exited_at + _LINGER_SECONDS and self._output_is_held():
            self.end("leftovers")
        if now > self._kill_at:
            self._family.send(signal.SIGKILL, daemons=self._is_broken_off)
            # A process that cannot be killed may hold the pipe for ever.
            self._kill_at, self._give_up_at = float("inf"), now + _LINGER_SECONDS

    @property
    def _is_broken_off(self) -> bool:
        """A command that ends by itself may have meant to leave a daemon."""
        return self.ending in ("timeout", "terminated")

    def _output_is_held(self) -> bool:
        return not any(events & select.POLLHUP for _, events in self._poll.poll(0))

    def end(self, why: Ending) -> None:
        """Ask the command, and all that it started, to end; `read` sees to it that it does."""
        if self.ending is None:
            self.ending = why
            self._kill_at = time.monotonic() + (_LINGER_SECONDS if why == "leftovers" else _GRACE_SECONDS)
            self._family.send(signal.SIGTERM, signal.SIGCONT, daemons=self._is_broken_off)

    def send(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, number)

    def close(self, *, spare_detached: bool = False) -> None:
        """End what is left. With `spare_detached`, not what a command that ended by itself sent to the background."""
        if self._stdout.closed:
            return
        if self._process.poll() is None:
            self.end("terminated")
            while self.read() is not None:
                continue
        if self.ending or not (spare_detached and self._at_end_of_output):
            self.survivors = self._family.kill(daemons=self._is_broken_off)
        self._watchdog.communicate(b"\n")
        self._stdout.close()
        if self.stdin:
            self.stdin.close()
