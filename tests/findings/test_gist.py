import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.findings.gist import condensed, gist, without_middle
from support import units

ALIKE = "the same long start " * 12


@pytest.mark.parametrize(
    ("message", "line"),
    [
        ("AssertionError: assert 'a' == 'b'\n\n  - b\n  ? ^\n  + a", "assert 'a' == 'b'"),
        (
            "Error: expect(received).toBe(expected) // Object.is equality\n\nExpected: 3\nReceived: 4",
            "Expected: 3 Received: 4",
        ),
        (
            "Expected values to be strictly equal:\n+ actual - expected\n\n+ 'up'\n- 'down'",
            "actual: 'up' expected: 'down'",
        ),
        (
            "Failed asserting that two strings are identical.\n--- Expected\n+++ Actual\n@@ @@\n-'x'\n+'y'",
            "expected: 'x' actual: 'y'",
        ),
        ("assertion `left == right` failed\n  left: Ok(3)\n right: Ok(2)", "left: Ok(3) right: Ok(2)"),
        ("Expected equality of these values:\n  Tax(5)\n    Which is: 2\n  1", "Tax(5) is 2 versus 1"),
        ("Assert.Equal() Failure: Values differ\nExpected: 1\nActual:   2", "Expected: 1 Actual: 2"),
        ('failed on setup with "OSError: full"', "OSError: full"),
        (
            "java.lang.IllegalStateException: shut\nsecond line\ncaused by java.io.IOException: gone",
            "IllegalStateException: shut second line caused by IOException: gone",
        ),
        ("+ expected - actual\n\n [\n-  1\n   2\n+  1\n ]", "actual: [ 1 2 ] expected: [ 2 1 ]"),
    ],
)
def test_the_values_stay_and_the_boilerplate_goes(message, line):
    assert gist(message, 140) == line


@pytest.mark.parametrize(
    "form", ["assert '{}' == '{}'", 'Expected: "{}"\nReceived: "{}"', "expected:<{}> but was:<{}>"]
)
def test_long_values_are_shown_from_where_they_differ(form):
    line = gist(form.format(f"{ALIKE}apple {ALIKE}", f"{ALIKE}pear {ALIKE}"), 140)
    assert "apple" in line and "pear" in line


def test_a_go_test_is_told_by_the_line_at_its_place():
    message = "cart_test.go:8: starting\ncart_test.go:12: got 1, want 2\ncart_test.go:12: got 3, want 4"
    assert gist(message, 140, "cart_test.go:12:") == "got 1, want 2"


def test_values_far_into_a_long_message_are_kept():
    message = "Error: expect(received).toEqual(expected)\n\n- Expected  - 1\n+ Received  + 1\n\n" + "  same,\n" * 300
    assert condensed(f"{message}- 7,\n+ 8,", 1000) == "expected: 7, received: 8,"


pieces = st.sampled_from(["\n", " == ", "Expected: ", "+ ", "- ", "'", "🐝", "e\u0301", "word " * 30, "a::b<", ">", ""])


@given(st.lists(pieces, max_size=25).map("".join), st.integers(100, 300))
def test_no_cap_is_exceeded(text, cap):
    assert max(map(units, (gist(text, cap), condensed(text, cap), without_middle(text, cap)))) <= cap
    assert "\n" not in gist(text, cap)
