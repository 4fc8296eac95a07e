"""Workers, each test in a process of its own: a test runner has threads, beside which none is started."""

import subprocess
import sys

import pytest

from support import spawn

PRELUDE = """
import os, signal, sys, threading, time
from bee.stream import parallel
from bee.stream.parallel import beside, in_parallel
from bee.stream.problems import BeeError, UsageError
parallel._cores = lambda: 3
me = os.getpid()

def processes(**settings):
    return set(in_parallel(lambda _: [time.sleep(0.01) or os.getpid()], range(12), **settings))

def has_children():
    try:
        return bool(os.waitpid(-1, os.WNOHANG))
    except ChildProcessError:
        return False
"""


def command_for(program):
    return [sys.executable, "-W", "error", "-c", PRELUDE + program]


def printed(program):
    done = spawn(*command_for(program))
    assert (done.exit_code, done.stderr) == (0, "")
    return done.raw.decode().strip()


def test_answers_keep_their_order_whatever_their_number_size_and_time():
    program = """
def work(job):
    number, data = job
    time.sleep(0.05 * (number % 50 == 0))
    yield from [(number, data)] * (number % 3)
jobs = [(number, b"x" * (300_000 if number % 7 == 0 else number)) for number in range(200)]
print(list(in_parallel(work, jobs)) == [it for it in jobs for _ in range(it[0] % 3)], list(in_parallel(work, [])))
"""
    assert printed(program) == "True []"


@pytest.mark.parametrize(
    ("setting", "call", "expected"),
    [
        ("", "", "3 False"),
        ("", "most_workers=2", "2 False"),
        ("", "most_workers=1", "1 True"),
        ("", "alone_for=600", "1 True"),
        ("parallel._cores = lambda: 1", "", "1 True"),
        ("del os.fork", "", "1 True"),
        ("os.fork = lambda: os.close(-1)", "", "1 True"),
        ("threading.Thread(target=threading.Event().wait, daemon=True).start()", "", "1 True"),
        ("signal.signal(signal.SIGCHLD, signal.SIG_IGN)", "", "3 False"),
    ],
)
def test_who_does_the_work(setting, call, expected):
    program = f"""
{setting}
before = os.listdir("/dev/fd")
found = processes({call})
assert os.listdir("/dev/fd") == before and not has_children()
print(len(found), me in found)
"""
    assert printed(program) == expected


def test_the_progress_line_stops_for_a_fork_and_goes_on():
    program = """
from bee.cli.progress import Progress
progress, at_forks = Progress("bee-outline"), set()
os.register_at_fork(before=lambda: at_forks.add(threading.active_count()))
print(len(processes()), at_forks, threading.active_count())
progress.stop()
print(threading.active_count(), parallel.thread_pauses)
"""
    assert printed(program) == "3 {1} 2\n1 []"


def test_a_slow_job_holds_back_later_jobs_and_their_answers():
    program = """
import itertools, tracemalloc
def work(job):
    time.sleep(0.5 * (job == 0))
    yield from itertools.repeat(bytes(size), count)
for size, count in (1, 1), (100_000, 10**9):
    jobs = itertools.count()
    tracemalloc.start()
    next(in_parallel(work, jobs))
    print(next(jobs) < 100, tracemalloc.get_traced_memory()[1] < 12e6, has_children())
"""
    assert printed(program).split() == ["True", "True", "False"] * 2


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("raise UsageError('no such flag')", "UsageError 4 invalid-usage [0, 1, 2, 3, 4, 5]"),
        ("raise KeyError(7)", "KeyError [0, 1, 2, 3, 4, 5]"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "BeeError 5 worker-died"),
        ("os._exit(0)", "BeeError 5 worker-died"),
    ],
)
def test_a_job_that_fails_is_never_a_shorter_answer(fault, expected):
    program = f"""
def work(job):
    yield job
    if job == 5:
        {fault}
answers = []
try:
    answers.extend(in_parallel(work, range(400)))
except BeeError as error:
    print(type(error).__name__, error.exit_code, error.issue.code, answers)
except KeyError:
    print("KeyError", answers)
"""
    assert printed(program).startswith(expected)


def test_busy_workers_end_with_a_parent_that_is_killed():
    program = """
def work(job):
    os.write(1, b"busy\\n")
    while True:
        pass
list(in_parallel(work, range(3)))
"""
    with subprocess.Popen(command_for(program), stdout=subprocess.PIPE, bufsize=0) as parent:
        assert [parent.stdout.readline() for _ in range(3)] == [b"busy\n"] * 3
        parent.kill()
        # Its output ends only once no worker holds it open.
        assert parent.communicate(timeout=30)[0] == b""


def test_a_job_beside_the_caller_answers_fails_or_is_ended():
    program = """
with beside(os.getpid) as answer:
    print(answer() != me)
with beside(lambda: os._exit(9)) as answer:
    try:
        answer()
    except BeeError as error:
        print(error.issue.code)
with beside(lambda: time.sleep(600)):
    pass
parallel._cores = lambda: 1
with beside(os.getpid) as answer:
    print(answer, has_children())
"""
    assert printed(program) == "True\nworker-died\nNone False"
