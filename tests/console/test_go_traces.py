"""Go's panics outside tests."""

import pytest

from logs import causes, read

NIL = "runtime error: invalid memory address or nil pointer dereference"


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("all", 13, f"panic: {NIL}"),
        ("library", 22, "panic: strings: negative Repeat count"),
        ("overflow", 7, "fatal error: stack overflow"),
        ("logged", 28, f"ERROR order 7: {NIL}"),
        ("slog", 34, f"handler panicked: {NIL}"),
        ("http", 41, NIL),
    ],
)
def test_the_place_is_the_projects_line_that_panicked(name, line, message):
    [(place, said)] = causes(read(f"go-traces/fails-{name}"))
    assert place == f"/srv/shop/cmd/serve/main.go:{line}"
    assert said.endswith(message)


def test_a_panic_needs_no_stack():
    assert causes(read("go-traces/fails-no-stack")) == [("None:None", f"panic: {NIL}")]
