"""Work on several cores: the one place that starts workers.

A worker is a fork, so it starts in a millisecond and knows all that its parent knew then. Jobs and answers cross as
pickles, and nothing else that a worker does reaches the parent. Where a fork would be unsafe or of no use (beside
another thread, on one core, on Windows), the caller does the same work itself.
"""

import gc
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from bee.stream.problems import BeeError

Job = TypeVar("Job")
Answer = TypeVar("Answer")

# For each worker: the jobs that it has at once, so that it never waits for the next one, and how far it may get ahead
# of a slow job, in jobs and in bytes of answers.
_JOBS_IN_HAND = 3
_JOBS_AHEAD = 32
_BYTES_AHEAD = 4 << 20
_PIPE_BYTES = 1 << 16
# A message is its length and a pickle. An empty one ends the answers to a job.
_LENGTH_BYTES = 8

# One for each thread that can be stopped for the moment of a fork.
thread_pauses: list[Callable[[], AbstractContextManager[None]]] = []


def in_parallel(
    work: Callable[[Job], Iterable[Answer]],
    jobs: Iterable[Job],
    *,
    most_workers: int = sys.maxsize,
    alone_for: float = 0.0,
) -> Generator[Answer, None, None]:
    """All that `work` gives for each job, in order, and what it raises. A worker that dies raises BeeError.

    Jobs are taken as they are needed. Where their size is not known, `alone_for` says after how many seconds of
    processor time the rest are worth starting workers for.
    """
    most_workers = min(most_workers, _cores())
    workers: list[_Worker] = []
    # Who has each of the jobs whose answers are still to be given.
    order: deque[_Worker] = deque()
    with ExitStack() as running:
        for job in jobs:
            is_wanted = len(workers) < most_workers > 1 and all(worker.unfinished for worker in workers)
            if is_wanted and alone_for <= 0 and (started := _start(work, running)):
                workers.append(started)
            if not workers:
                start = time.process_time()
                yield from work(job)
                alone_for -= time.process_time() - start
                continue
            while len(order) >= _JOBS_AHEAD * len(workers) or all(it.unfinished >= _JOBS_IN_HAND for it in workers):
                yield from _next_answers(order, workers)
            order.append(min(workers, key=lambda worker: worker.unfinished))
            order[-1].give(job)
        while order:
            yield from _next_answers(order, workers)


@contextmanager
def beside(job: Callable[[], Answer]) -> Iterator[Callable[[], Answer] | None]:
    """Start one job on another core, and give a function that waits for its answer; None if no core is to be had."""
    with ExitStack() as running:
        worker = _start(lambda _: [job()], running) if _cores() > 1 else None
        if worker is None:
            yield None
            return

        def answer() -> Any:
            while not worker.messages:
                worker.receive()
            return _unpickled(worker.messages[0])

        worker.give(None)
        yield answer


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    """As its parent sees it."""

    def __init__(self, jobs: int, answers: int) -> None:
        self.answers = answers
        self.unfinished = 0
        self.messages: deque[bytes] = deque()
        self.unread_bytes = 0
        self._jobs = jobs
        self._received = bytearray()

    def give(self, job: object) -> None:
        import pickle

        self.unfinished += 1
        # If it has died, that shows when its answer is due.
        with suppress(BrokenPipeError), open(self._jobs, "wb", closefd=False) as pipe:
            pipe.write(pickle.dumps(job))

    def receive(self) -> None:
        if not (data := os.read(self.answers, _PIPE_BYTES)):
            raise BeeError("worker-died", "a worker process was killed or crashed; check the free memory and run again")
        received = self._received
        received += data
        while len(received) >= (end := _LENGTH_BYTES + int.from_bytes(received[:_LENGTH_BYTES])):
            self.messages.append(message := bytes(memoryview(received)[_LENGTH_BYTES:end]))
            self.unread_bytes += len(message)
            self.unfinished -= not message
            del received[:end]


def _next_answers(order: deque[_Worker], workers: list[_Worker]) -> Iterator[Any]:
    """Wait until a worker has said something, and give the answers that are then due."""
    import select

    waiting = select.poll()
    heard = {it.answers: it for it in workers if it.unfinished and it.unread_bytes < _BYTES_AHEAD}
    for descriptor in heard:
        waiting.register(descriptor, select.POLLIN)
    for descriptor, _ in waiting.poll():
        heard[descriptor].receive()
    while order and order[0].messages:
        if message := order[0].messages.popleft():
            order[0].unread_bytes -= len(message)
            yield _unpickled(message)
        else:
            order.popleft()


def _unpickled(message: bytes) -> Any:
    import pickle

    if isinstance(answer := pickle.loads(message), Exception):
        raise answer
    return answer


def _start(work: Callable[[Any], Iterable[object]], running: ExitStack) -> _Worker | None:
    """A worker that lasts as long as `running`, unless none can be started now."""
    # Imported before the fork, so that it happens once.
    import pickle  # noqa: F401
    import threading

    # A fork could inherit a lock that another thread holds.
    if not hasattr(os, "fork") or threading.active_count() > 1 + len(thread_pauses):
        return None
    with suppress(OSError), ExitStack() as ours, ExitStack() as during_fork:
        their_jobs, jobs = os.pipe()
        ours.callback(os.close, jobs)
        during_fork.callback(os.close, their_jobs)
        answers, their_answers = os.pipe()
        ours.callback(os.close, answers)
        during_fork.callback(os.close, their_answers)
        for pause in thread_pauses.copy():
            during_fork.enter_context(pause())
        if not (process := os.fork()):
            try:
                ours.close()
                _serve(work, their_jobs, their_answers)
            finally:
                os._exit(1)
        running.enter_context(ours.pop_all())
        running.callback(_end, process)
        return _Worker(jobs, answers)
    return None


def _end(process: int) -> None:
    # A program that ignores SIGCHLD has no children to wait for.
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)


def _serve(work: Callable[[Any], Iterable[object]], jobs: int, answers: int) -> None:
    """The life of a worker."""
    import pickle
    import threading
    from queue import SimpleQueue

    given: SimpleQueue[object] = SimpleQueue()

    def take_jobs() -> None:
        # The pipe closes however the parent ends, and that ends the worker, also in the middle of a job.
        try:
            with open(jobs, "rb") as pipe:
                while True:
                    given.put(pickle.load(pipe))
        finally:
            os._exit(0)

    # Ctrl-C and the parent's garbage are for the parent to deal with.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    gc.set_threshold(200_000, 50, 50)
    threading.Thread(target=take_jobs).start()
    with open(answers, "wb", _PIPE_BYTES) as pipe:
        while True:
            for answer in _with_its_error(work, given.get()):
                message = pickle.dumps(answer)
                pipe.writelines([len(message).to_bytes(_LENGTH_BYTES), message])
                pipe.flush()
            pipe.write(bytes(_LENGTH_BYTES))
            pipe.flush()


def _with_its_error(work: Callable[[Any], Iterable[object]], job: object) -> Iterator[object]:
    try:
        yield from work(job)
    except Exception as error:
        import traceback

        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        yield error
