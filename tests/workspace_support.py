"""Ways to call the workspace tools, and to see what they left."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

from bee import ToolCall, ToolManager
from support import Result, run, spawn

_PATIENCE_SECONDS = 30
_PEAK_MEMORY = """
import os, sys
_, _, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=sys.stderr)
"""


def content(path):
    return Path(path).read_bytes()


def tree(top="."):
    """Everything below a folder: a file's bytes, or None for a folder."""
    return {path.as_posix(): None if path.is_dir() else path.read_bytes() for path in Path(top).rglob("*")}


def edit(path, old, new, *flags):
    return run("edit", path, "--old", old, "--new", new, *flags).assert_valid()


def envelope(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def patch(*lines, flags=()):
    return run("patch", *flags, stdin=envelope(*lines)).assert_valid()


def update(path, *lines):
    return patch(f"*** Update File: {path}", *lines)


def text_of(result):
    return "\n".join(record["text"] for record in result.of("text"))


def places(result):
    return [(record["path"], record["line"]) for record in result.records]


def paths(result):
    return [record["path"] for record in result.records]


def call_many(calls, **settings):
    """The results of (name, arguments) pairs, from a manager with the built-in tools."""

    async def main():
        async with ToolManager(**settings) as tools:
            tools.register_builtin_tools()
            return await tools.execute_many([ToolCall(str(at), *call) for at, call in enumerate(calls)])

    return asyncio.run(main())


def call(name, **arguments):
    return call_many([(name, arguments)])[0]


def start(command, *flags):
    """The id of a new session."""
    result = run("exec", "--yield-time-ms", 0, *flags, "--", command).assert_valid()
    assert result.summary["running"], result.stdout
    return result.summary["sessionId"]


def start_short_lived(command):
    """For a test that does not end its session."""
    with mock.patch.dict(os.environ, BEE_SESSION_IDLE_SECONDS="15"):
        return start(command)


def finish(session, *flags):
    return run("stdin", session, "--yield-time-ms", _PATIENCE_SECONDS * 1000, *flags).assert_valid()


def eventually(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def pid_in(path):
    assert eventually(lambda: os.path.exists(path) and content(path).endswith(b"\n"))
    return int(content(path))


def signalled(words, number, wait, stdin=subprocess.DEVNULL):
    """The result of a process that gets the signal once `wait` has returned."""
    pipe = subprocess.PIPE
    with subprocess.Popen(words, stdin=stdin, stdout=pipe, stderr=pipe, preexec_fn=hear_signals) as process:
        wait()
        process.send_signal(number)
        stdout, stderr = process.communicate()
    return Result(process.returncode, stdout, stderr.decode())


def hear_signals():
    """The tests may have been started in a way that ignores these."""
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def is_gone(pid):
    """A process that nobody has reaped yet is gone too."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state[:1] in ("", "Z")


def session_files():
    return list(Path(os.environ["BEE_CACHE_DIR"], "sessions").glob("*"))


def with_peak_megabytes(*words):
    """A small process does the measuring, since a child's peak starts at its parent's."""
    result = spawn(sys.executable, "-S", "-c", _PEAK_MEMORY, *words)
    return result, int(result.stderr.split()[-1]) / 1e6
