"""go build, go vet and the go command's own errors."""

import pytest

from logs import causes, read
from support import run


def test_a_call_has_its_arguments_in_the_first_line():
    assert sorted(causes(read("go-build/fails-types"))) == [
        ("broken/b.go:5", "declared and not used: n"),
        ("broken/b.go:6", "not enough arguments in call to add: have (number), want (int, int)"),
        ("broken/b.go:7", "undefined: missing"),
    ]


def test_vet_gives_its_findings_and_type_errors():
    assert sorted(place for place, _ in causes(read("go-build/fails-vet"))) == ["broken/b.go:6", *["main/v.go:5"] * 2]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("cycle", "import cycle not allowed: example.com/shop/a imports example.com/shop/b"),
        ("no-module", "no required module provides package example.com/tax"),
        ("tidy", "example.com/shop/c imports example.com/tax: module lookup disabled"),
        ("go-mod", "errors parsing go.mod: go.mod:4: unknown directive: bad"),
        ("no-files", "no Go files in /srv/shop"),
        ("two-packages", "found packages d (d.go) and e (e.go)"),
        ("cgo", 'cgo: C compiler "gcc" not found'),
    ],
)
def test_the_commands_own_errors_stand_in_one_line(name, start):
    assert any(message.startswith(start) for _, message in causes(read(f"go-build/fails-{name}")))


def test_notices_are_no_errors():
    log = (
        b"go: downloading example.com/tax v1.0.0\ngo: added example.com/tax v1.0.0\ngo: creating new go.mod: module a\n"
    )
    assert run("log", stdin=log + b"go: warning: ignoring go.mod in $GOPATH\ngo: 1.22 or later\n").exit_code == 0
