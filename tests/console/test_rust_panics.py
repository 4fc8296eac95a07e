"""A Rust program's panics."""

from logs import causes, leaders, read
from support import run


def test_each_threads_panic_is_a_cause():
    found = causes(read("rust-panics/fails-threads"))
    assert len(found) == 3
    assert ("src/lib.rs:8", "index out of bounds: the len is 1 but the index is 1") in found


def test_a_backtrace_leads_out_of_the_library():
    assert ("src/bin/serve.rs:3", "overflow when subtracting durations") in causes(read("rust-panics/fails-backtraces"))


def test_the_wording_before_1_73():
    log = b"thread 'main' panicked at 'assertion failed: `(left == right)`\n  left: `6`,\n right: `5`', src/a.rs:4:5\n"
    [panic] = leaders(run("log", stdin=log + b"stopping\n"))
    assert (panic["path"], panic["line"]) == ("src/a.rs", 4)
    assert panic["message"] == "assertion failed: `(left == right)`\n  left: `6`,\n right: `5`"


def test_an_error_that_main_returned_has_its_root():
    log = b"Error: cannot load the cart\n\nCaused by:\n    0: cannot read cart.json\n    1: No such file\n"
    assert causes(run("log", stdin=log)) == [("None:None", "Error: cannot load the cart: No such file")]
