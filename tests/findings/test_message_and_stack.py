"""The message, the place and the stack that a failure gets."""

import pytest

from reports import case, failure, junit, pytest_failure
from support import run, write

LIBRARY = "/usr/lib/python3.11/json"


def told(inner, flags=(), name="test_total", **attributes):
    return run("trx", *flags, stdin=junit(case(name, inner, **attributes))).assert_valid().records[0]


def traceback(*places):
    frames = "".join(f'  File "{path}", line {line}, in go\n    step_{line}()\n' for path, line in places)
    return f"Traceback (most recent call last):\n{frames}KeyError: 'tea'"


def test_line_ends_that_an_attribute_lost_come_back_from_the_trace():
    trace = "Error: totals differ\n  left: 3\n right: 4\n    at sum (src/cart.js:3:1)"
    assert told(failure("totals differ left: 3 right: 4", trace))["message"] == "totals differ\n  left: 3\n right: 4"


def test_an_indented_message_with_windows_line_ends_is_tidied():
    assert told(failure("  differ:\r\n    left\r\n  right"))["message"] == "differ:\n  left\nright"


@pytest.mark.parametrize(
    ("said", "message"),
    [
        ("CartTest::test_total\nthe total is wrong", "the total is wrong"),
        ("see CartTest::test_total\nthe total is wrong", "see CartTest::test_total\nthe total is wrong"),
        ("Cart::add\nthe total is wrong", "Cart::add\nthe total is wrong"),
        ("cart.cc:7: Failure\nthe total is wrong", "the total is wrong"),
        ("no total\nleft: 3\nTypeError: no total", "TypeError: no total\nleft: 3"),
    ],
)
def test_a_message_does_not_repeat_the_test_its_place_or_itself(said, message):
    assert told(failure(said))["message"] == message


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("warming up\nerror: no tea\n  in the pot\n\ncooling down", "error: no tea\n  in the pot"),
        ("one\ntwo\n\nthree\nfour", "two\nthree\nfour"),
    ],
)
def test_a_failure_that_says_nothing_is_told_by_its_output(output, message):
    assert told(f"{failure('Failed')}<system-out>{output}</system-out>")["message"] == message


def test_a_failure_that_says_nothing_is_told_by_its_trace_without_the_scaffolding():
    trace = "=== RUN   TestTotal\nno tea\nin the pot\n--- FAIL: TestTotal (0.00s)"
    assert told(failure("Failed", trace))["message"] == "no tea\nin the pot"


def test_a_rust_panic_in_the_output_gives_the_place():
    output = "thread 'x' panicked at src/early.rs:1:1:\ncaught\nthread 'total' panicked at src/cart.rs:9:5:\nno tea"
    record = told(f"{failure('Failed')}<system-err>running 1 test\n{output}</system-err>")
    assert (record["path"], record["line"], record["message"]) == ("src/cart.rs", 9, "no tea")


@pytest.mark.parametrize(("suite", "line"), [("pytest", 7), ("other", 6)])
def test_without_a_trace_the_place_is_the_tests_own(bee, suite, line):
    report = junit(case("a", failure("no"), file="tests/test_cart.py", line=6), attributes=f'name="{suite}"')
    record = bee("trx", stdin=report).records[0]
    assert (record["path"], record["line"]) == ("tests/test_cart.py", line)


@pytest.mark.parametrize(
    "trace",
    [
        traceback(("tests/test_cart.py", 3), ("shop/cart.py", 9)),
        "tests/test_cart.py:3: in go\n    step_3()\nshop/cart.py:9: in go\n    step_9()\nE   KeyError: 'tea'",
        ">   step_3()\n\ntests/test_cart.py:3: \n_ _ _ _\n\n"
        ">   step_9()\nE   KeyError: 'tea'\n\nshop/cart.py:9: KeyError",
    ],
    ids=["python", "pytest, short", "pytest, long"],
)
def test_the_stack_has_the_statement_of_the_innermost_frame_only(trace):
    stack = told(failure("KeyError: 'tea'", trace))["stack"].split("\n")
    assert ("shop/cart.py" in stack[0], stack[1], "tests/test_cart.py" in stack[2]) == (True, "  step_9()", True)
    assert len(stack) == 3


def test_the_stack_ends_with_the_last_two_calls_into_a_library_that_threw():
    record = told(
        failure("KeyError: 'tea'", traceback(("shop/cart.py", 9), *((f"{LIBRARY}/{n}.py", n) for n in (1, 2, 3))))
    )
    frames = [line.split('"')[1] for line in record["stack"].split("\n") if '"' in line]
    assert (frames, record["shortened"]) == (["shop/cart.py", f"{LIBRARY}/3.py", f"{LIBRARY}/2.py"], ["stack"])


def test_a_stack_that_loses_nothing_is_not_marked_or_said_twice(folder):
    frames = "".join(f"\n    at step{n} ({folder}/src/cart.js:{n}:1)" for n in range(1, 5))
    record = told(failure("TypeError: no total", f"TypeError: no total{frames}"))
    assert (record["stack"].count("(src/cart.js:"), record.get("shortened")) == (4, None)
    assert {"stack", "shortened"}.isdisjoint(told(failure("no total", "no total")))
    assert told(failure("no total", "the till was closed"))["stack"] == "the till was closed"


def test_a_long_go_log_is_told_from_its_place_on():
    chatter = "".join(f"    setup_test.go:{n}: table {'x' * 40} is ready\n" for n in range(1, 60))
    record = told(failure("Failed", f"{chatter}    cart_test.go:7: got 3, want 4"), name="TestTotal")
    assert record["message"] == "cart_test.go:7: got 3, want 4"


def test_a_skip_keeps_its_reason_and_a_duration_its_fraction():
    record = told('<skipped message="no network">tests/test_cart.py:3: offline</skipped>', time="0.0025")
    assert (record["message"], record["durationMs"], "stack" in record) == ("no network", 2.5, False)


@pytest.mark.parametrize(("flags", "has_stack"), [((), False), (("--full",), True)])
def test_a_known_failure_gives_its_details_up_to_a_new_one_of_its_cause(bee, flags, has_stack):
    known, new = (pytest_failure(name, "KeyError", "'a'", "shop/cart.py", 1) for name in ("known", "new"))
    first, second = bee("trx", "--baseline", write("old.xml", junit(known)), *flags, stdin=junit(known, new)).of("test")
    assert (first["name"], "rerun" in first, "stack" in first) == ("new", True, True)
    assert ("rerun" in second, "stack" in second, second.get("shortened")) == (False, has_stack, None)


@pytest.mark.parametrize(
    ("inner", "message"),
    [
        (failure("assert 1 == 2", "E   assert 1 == 2\n\ncart.py:7: AssertionError"), "assert 1 == 2"),
        (failure("too slow", "E   too slow\n\ncart.py:7: TimeoutError"), "TimeoutError: too slow"),
        (failure("no total", "[Error] {\n  cause: TypeError [x]\n}", type="testCodeFailure"), "TypeError: no total"),
        (failure("", type="java.lang.NullPointerException"), "NullPointerException"),
    ],
    ids=["a bare assert", "pytest", "node", "no message"],
)
def test_the_message_starts_with_the_kind_of_error(inner, message):
    assert told(inner)["message"] == message


@pytest.mark.parametrize(
    ("said", "added"), [("no order", "java.io.IOException: disk: full"), ("no order, as disk: full", None)]
)
def test_the_root_cause_is_added_unless_the_message_has_it(said, added):
    trace = (
        f"shop.OrderException: {said}\n\tat shop.Order.save(Order.java:3)\n"
        "Caused by: java.io.IOException: disk: full\n\tat shop.Disk.write(Disk.java:9)"
    )
    lines = told(failure(said, trace))["message"].split("\n")
    assert [line.endswith(added) for line in lines[1:]] == ([True] if added else [])


def test_a_trace_without_the_projects_code_keeps_the_librarys_frames():
    stack = told(failure("KeyError: 'tea'", traceback(*((f"{LIBRARY}/{n}.py", n) for n in (1, 2, 3)))))["stack"]
    assert stack.count(LIBRARY) == 3
