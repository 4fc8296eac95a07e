"""Ruby's backtraces."""

import pytest

from logs import causes, leaders, read
from support import run


@pytest.mark.parametrize("name", ["cause", "rake"])
def test_a_chain_is_one_finding_with_its_root(name):
    [record] = leaders(read(f"ruby-traces/fails-{name}"))
    assert (record["path"], record["line"]) == ("/srv/shop/lib/cart.rb", 9)
    assert (
        record["message"] == 'IOError: cannot load the cart\ncaused by ArgumentError: invalid value for Integer(): "x"'
    )


def test_the_place_is_the_projects():
    assert [place for place, _ in causes(read("ruby-traces/fails-hint"))] == ["/srv/shop/lib/cart.rb:4"]
    assert causes(read("ruby-traces/fails-require")) == [
        ("spec/req_spec.rb:1", "LoadError: cannot load such file -- basket")
    ]


def test_logged_exceptions_and_a_threads():
    assert set(causes(read("ruby-traces/fails-logged"))) == {
        ("c.rb:5", "JSON::ParserError: 859: unexpected token at '{'"),
        ("c.rb:11", "RuntimeError: worker died"),
    }


def test_one_logged_as_a_warning_does_not_fail():
    log = b"W, [2026-03-04T10:11:12.1 #7]  WARN -- : timed out (IOError)\nlib/a.rb:4:in `read'\na.rb:2:in `<main>'\n"
    result = run("log", stdin=log)
    assert (result.exit_code, result.summary["counts"]["exceptions"]) == (0, 1)


def test_the_quotes_of_ruby_3_4():
    log = b"lib/a.rb:4:in 'Integer#/': divided by 0 (ZeroDivisionError)\n\tfrom a.rb:2:in '<main>'\n"
    assert causes(run("log", stdin=log)) == [("lib/a.rb:4", "ZeroDivisionError: divided by 0")]
