"""rustc, Clippy and Cargo."""

import pytest

from logs import causes, leaders, read


@pytest.mark.parametrize("name", ["types", "short", "json"])
def test_the_label_is_in_the_first_line(name):
    assert ("src/lib.rs:3", "mismatched types: expected `u32`, found `&str`") in causes(read(f"rustc/fails-{name}"))


def test_notes_and_closing_lines_are_no_findings():
    result = read("rustc/fails-types")
    assert (len(leaders(result)), result.summary["counts"]["errors"]) == (6, 7)
    assert result.summary["counts"]["warnings"] == 0


def test_lints_have_their_names_and_levels():
    assert [record["rule"] for record in leaders(read("rustc/fails-clippy"))] == ["clippy::erasing_op"]
    denied = {record["rule"] for record in leaders(read("rustc/fails-denied"))}
    assert denied == {"unused_variables", "clippy::needless_return", "clippy::ptr_arg", "clippy::erasing_op"}


@pytest.mark.parametrize(
    ("name", "place", "end"),
    [
        ("link", "src/main.rs:2", "undefined symbol: tax"),
        ("build-script", "build.rs:1", ": no tax library"),
        ("dependency", "None:None", "/srv/tax/Cargo.toml`: No such file or directory (os error 2)"),
        ("manifest", "Cargo.toml:7", "expected literal string"),
        ("format", "/srv/shop/src/lib.rs:1", "run cargo fmt"),
    ],
)
def test_other_errors_give_their_root(name, place, end):
    [(found, message)] = causes(read(f"rustc/fails-{name}"))
    assert found == place
    assert message.endswith(end)
