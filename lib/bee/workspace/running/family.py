"""The processes that a command has started, also those that left its process group.

Run as a script, it kills those of the command whose id and mark it is given. So it imports only the standard library.
"""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

# Lists the marks of the commands that a process descends from. A daemon keeps it when it has cut every other tie.
MARK_VARIABLE = "BEE_EXEC_MARKS"
_DYING_SECONDS = 1.0


class _Process(NamedTuple):
    pid: int
    parent: int
    group: int
    session: int
    # In clock ticks; 0 if unknown. With `pid` it names a process for good.
    started: int


class Family:
    """`leader` leads a session of its own, and `output` is the inode of the pipe that it writes to."""

    def __init__(self, leader: int, mark: str, output: int = 0) -> None:
        self._leader, self._mark, self._output = leader, mark.encode(), f"pipe:[{output}]"
        self._since = next((it.started for it in _from_proc(str(leader))), 0)
        # Remembered, since a process is no longer seen to descend from one that has ended.
        self._known: set[tuple[int, int]] = set()

    def send(self, *numbers: int, daemons: bool) -> list[int]:
        """Signal each once, and give their ids. `daemons` are those with a session and an output of their own."""
        members = self._members(daemons)
        for number in numbers:
            for pid in (-self._leader, *(it.pid for it in members if it.group != self._leader)):
                with suppress(ProcessLookupError, PermissionError):
                    os.kill(pid, number)
        return [it.pid for it in members]

    def kill(self, *, daemons: bool) -> list[int]:
        """Until none is left, for they may be forking. Gives those that cannot be killed."""
        deadline = time.monotonic() + _DYING_SECONDS
        while self.send(signal.SIGKILL, daemons=daemons):
            if time.monotonic() > deadline:
                return self.send(daemons=daemons)
            time.sleep(0.005)
        return []

    def _members(self, daemons: bool) -> list[_Process]:
        children: dict[int, list[_Process]] = {}
        members = []
        for it in _processes():
            if it.started < self._since or it.pid == os.getpid():
                continue
            is_known = it.session == self._leader or (it.pid, it.started) in self._known
            if is_known or self._writes_output(it.pid) or (daemons and self._is_marked(it.pid)):
                members.append(it)
            else:
                children.setdefault(it.parent, []).append(it)
        for member in members:
            members += children.pop(member.pid, [])
        self._known = {(it.pid, it.started) for it in members}
        return members

    def _writes_output(self, pid: int) -> bool:
        with suppress(OSError):
            return any(os.readlink(f"/proc/{pid}/fd/{descriptor}") == self._output for descriptor in (1, 2))
        return False

    def _is_marked(self, pid: int) -> bool:
        with suppress(OSError), open(f"/proc/{pid}/environ", "rb") as file:
            return self._mark in file.read()
        return False


def _processes() -> Iterator[_Process]:
    """Those that have not ended."""
    if not os.path.exists("/proc/self/stat"):
        return _from_ps()
    return (it for name in os.listdir("/proc") if name.isdecimal() for it in _from_proc(name))


def _from_proc(name: str) -> Iterator[_Process]:
    with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:
        # The program's name comes before these, in brackets, and may hold anything.
        fields = file.read().rpartition(b")")[2].split()
        if fields[0] not in b"ZX" or int(fields[17]) > 1:
            yield _Process(int(name), int(fields[1]), int(fields[2]), int(fields[3]), int(fields[19]))


def _from_ps() -> Iterator[_Process]:
    import subprocess

    with suppress(OSError):
        words = ["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "stat="]
        for line in subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True).stdout.splitlines():
            pid, parent, group, state = line.split()
            with suppress(OSError):
                if not state.startswith(b"Z"):
                    yield _Process(int(pid), int(parent), int(group), os.getsid(int(pid)), 0)


if __name__ == "__main__":
    Family(int(sys.argv[2]), sys.argv[1], int(sys.argv[3])).kill(daemons=True)
