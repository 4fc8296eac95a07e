"""One job on a second core."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def can_fork() -> bool:
    from bee.cli.progress import other_threads_work

    # A forked child could inherit a lock that another thread holds.
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1 and not other_threads_work()


@contextmanager
def forked(job: Callable[[], str]) -> Iterator[Callable[[], str]]:
    """Start `job`, and give a function that waits for its short answer: empty if it failed."""
    import signal

    reading, writing = os.pipe()
    with open(reading, encoding="utf-8") as answers, open(writing, "wb", 0) as channel:
        if not (child := os.fork()):
            try:
                channel.write(job().encode())
            finally:
                os._exit(0)
        channel.close()
        try:
            yield answers.read
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
