import pytest

from logs import causes, leaders, read
from support import run

SOURCE = "/srv/till/san/bugs.c"


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("overflow", 7, "AddressSanitizer: heap-buffer-overflow: WRITE of size 16"),
        ("use-after-free", 17, "AddressSanitizer: heap-use-after-free: READ of size 1"),
        ("race", 15, "ThreadSanitizer: data race: Read of size 4 by main thread"),
        ("undefined", 13, "runtime error: signed integer overflow: 2 + 2147483647 cannot be represented in type 'int'"),
    ],
)
def test_a_report_is_at_the_projects_innermost_frame(name, line, message):
    result = read(f"native_crashes/fails-{name}")
    assert causes(result) == [(f"{SOURCE}:{line}", message)]
    assert "text" not in {it["type"] for it in result.records}


def test_the_other_stacks_are_a_line_each():
    [crash] = leaders(read("native_crashes/fails-use-after-free"))
    assert f"\nfreed by thread T0 at {SOURCE}:16 in main\n" in crash["message"]


def test_each_leak_is_a_cause():
    assert [place for place, _ in causes(read("native_crashes/fails-leaks"))] == [f"{SOURCE}:11", f"{SOURCE}:9"]


@pytest.mark.parametrize(
    "log",
    [
        "till: cart.c:9: total: Assertion `n > 0' failed.",
        "till: cart.c:9: int Cart::total(std::size_t) const: Assertion `n > 0' failed.",
        "Assertion failed: n > 0 (cart.c: total: 9)",
        "Assertion failed: (n > 0), function total, file cart.c, line 9.",
        "Assertion failed: n > 0, file cart.c, line 9",
    ],
)
def test_each_c_librarys_assertion(log):
    [(place, message)] = causes(run("log", stdin=f"{log}\nAborted (core dumped)\n".encode()))
    assert (place, "n > 0" in message) == ("cart.c:9", True)


def test_an_uncaught_exception_has_its_text():
    log = b"terminate called after throwing an instance of 'std::out_of_range'\n  what():  map::at\nAborted\n"
    [(_, message)] = causes(run("log", stdin=log))
    assert message.endswith("'std::out_of_range': map::at")
