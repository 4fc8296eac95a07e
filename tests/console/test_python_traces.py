import pytest

from logs import captured, causes, leaders, read
from support import run

NO_RATE = ("/srv/shop/shop/cart.py:17", "KeyError: 'CHF'")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("thread", [NO_RATE]),
        ("error", [NO_RATE]),
        ("after-warning", [NO_RATE]),
        ("rich", [NO_RATE]),
        ("group", [NO_RATE, ("/srv/shop/shop/cart.py:21", "ConnectionError: no database")]),
        ("syntax", [("/srv/shop/broken.py:1", "SyntaxError: invalid syntax")]),
        ("crash", [("/srv/shop/scripts/service.py:42", "Fatal Python error: Segmentation fault")]),
        ("no-module", [("None:None", "No module named shops")]),
    ],
)
def test_place_and_message(name, expected):
    assert causes(read(f"python_traces/fails-{name}")) == expected


def test_a_chain_is_one_exception_that_names_its_root():
    (record,) = leaders(read("python_traces/fails-chained"))
    assert (record["line"], record["message"]) == (17, "ValueError: no price\ncaused by KeyError: 'CHF'")


@pytest.mark.parametrize("prefix", [b"      ", b"Mar 04 10:11:12 till shop[311]: "])
@pytest.mark.parametrize("name", ["chained", "group", "thread"])
def test_a_prefix_on_every_line(name, prefix):
    log = b"".join(prefix + line for line in captured(f"python_traces/fails-{name}").splitlines(keepends=True))
    assert causes(run("log", stdin=log)) == causes(read(f"python_traces/fails-{name}"))


def test_a_trace_without_its_start_or_its_end_still_fails():
    lines = captured("python_traces/fails-thread").splitlines(keepends=True)
    assert causes(run("log", stdin=b"".join(lines[-5:]))) == [NO_RATE]
    assert causes(run("log", stdin=b"".join(lines[:-1]))) == [(NO_RATE[0], "a traceback is cut off")]


@pytest.mark.parametrize(
    ("said", "exit_code"), [(b"INFO order 7", 1), (b"DEBUG lookup failed", 0), (b"ERROR WARNING", 1)]
)
def test_the_level_above_a_caught_trace(said, exit_code):
    trace = captured("python_traces/fails-thread").partition(b"\n")[2]
    assert run("log", stdin=said + b"\n" + trace).exit_code == exit_code


def test_a_crash_under_pytest_has_its_place():
    crash = ("/srv/shop/more/test_crash.py:9", "Fatal Python error: Segmentation fault")
    assert causes(read("pytest/unfinished-crash")) == [crash]
