"""The process that keeps one session's command between calls. Only the standard library is used here."""

import os
import signal
import time
from contextlib import suppress

from bee.workspace.running import mailbox as names
from bee.workspace.running.job import TICK_SECONDS, Job
from bee.workspace.running.mailbox import Mailbox, whole_characters

# With this much unread, the command waits as it would at a full pipe.
_MOST_UNREAD_BYTES = 512 << 20


def main(folder: str) -> None:
    """Writes why the command cannot start, or nothing, and closes its standard output."""
    # The caller waits for the parent, so that it is left with no child to reap.
    if os.fork():
        os._exit(0)
    caught: list[int] = []
    # Also where one is ignored, as SIGINT is in a background job: the command would inherit that.
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, lambda number, _: caught.append(number))
    mailbox = Mailbox(folder)
    request = mailbox.load(names.REQUEST)
    try:
        job = Job(request["words"], request["folder"], request["timeout"], with_input=True)
    except OSError as error:
        os.write(1, str(error.strerror or error).encode())
        return
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        _Supervisor(mailbox, job, request["idleSeconds"], request["owner"], caught).run()
    finally:
        job.close()
        # After a signal, the output waits for its caller without a supervisor.
        if not caught:
            mailbox.remove()
    os._exit(0)


class _Supervisor:
    def __init__(self, mailbox: Mailbox, job: Job, idle_seconds: float, owner: int | None, caught: list[int]) -> None:
        self._caught = caught
        self._mailbox, self._job, self._idle_seconds, self._owner = mailbox, job, idle_seconds, owner
        self._input = memoryview(b"")
        assert job.stdin
        self._stdin = job.stdin
        os.set_blocking(self._stdin.fileno(), False)

    def run(self) -> None:
        result: dict[str, object] = {}
        try:
            self._relay()
        except FileNotFoundError:
            return
        except OSError as error:
            result["fault"] = error.strerror
        self._job.close()
        result |= {"exitCode": self._job.exit_code, "ending": self._job.ending, "durationMs": self._job.duration_ms}
        result |= {"survivors": self._job.survivors, "interrupted": bool(self._caught)}
        with suppress(OSError):
            self._mailbox.save(names.RESULT, result)
            while self._is_wanted() and not self._caught:
                time.sleep(TICK_SECONDS)

    def _relay(self) -> None:
        partial, paused, next_look = b"", False, 0.0
        while (data := self._job.read(0.001 if self._input else TICK_SECONDS, paused=paused)) is not None:
            data = partial + data
            end = whole_characters(data, len(data))
            partial = data[end:]
            if end:
                self._mailbox.append(names.OUTPUT, data[:end])
            if time.monotonic() >= next_look:
                next_look = time.monotonic() + TICK_SECONDS / 2
                paused = self._mailbox.size(names.OUTPUT) > _MOST_UNREAD_BYTES
                self._obey()
                if not self._is_wanted():
                    raise FileNotFoundError
            self._feed()
        if partial:
            self._mailbox.append(names.OUTPUT, partial)

    def _obey(self) -> None:
        with names.locked(self._mailbox.folder):
            present = os.listdir(self._mailbox.folder)
        if names.INPUT in present:
            self._input = memoryview(bytes(self._input) + self._mailbox.take(names.INPUT))
            self._feed()
        if names.CLOSE in present and not self._input:
            self._stdin.close()
        if names.INTERRUPT in present:
            self._mailbox.take(names.INTERRUPT)
            self._job.send(signal.SIGINT)
        if names.TERMINATE in present or self._caught:
            self._job.end("terminated")

    def _feed(self) -> None:
        if self._input:
            try:
                self._input = self._input[os.write(self._stdin.fileno(), self._input) :]
            except BlockingIOError:
                return
            except (BrokenPipeError, ValueError):
                self._input = memoryview(b"")
                self._mailbox.append(names.CLOSE)

    def _is_wanted(self) -> bool:
        try:
            if self._owner:
                os.kill(self._owner, 0)
        except ProcessLookupError:
            return False
        return self._mailbox.idle_seconds() < self._idle_seconds
