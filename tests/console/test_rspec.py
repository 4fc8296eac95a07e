"""RSpec."""

from logs import captured, causes, leaders, read, totals
from support import run


def test_failures_are_told_and_pending_examples_are_not():
    result = read("rspec/fails-progress")
    assert set(causes(result)) == {
        ("spec/cart_spec.rb:6", "expected: 5"),
        ("lib/cart.rb:4", 'NoMethodError: undefined method `upcse\' for "tea":String'),
        ("lib/cart.rb:9", "IOError: cannot load the cart"),
        ("spec/cart_spec.rb:11", 'expected: {:name=>"tea", :price=>5}'),
        ("spec/cart_spec.rb:16", "expected: 2"),
        ("spec/cart_spec.rb:17", 'expected "tea" to include "x"'),
        ("spec/cart_spec.rb:20", "Expected pending 'later' to fail. No error was raised."),
        ("spec/cart_spec.rb:22", '(Double "bank").pay(3)'),
        ("spec/cart_spec.rb:3", "expected `[1].empty?` to be truthy, got false"),
    }
    assert totals(result) == (1, 8)


def test_an_example_has_its_selector_and_its_root_cause():
    loads = next(record for record in leaders(read("rspec/fails-progress")) if record["name"] == "Cart loads")
    assert loads["rerun"] == "./spec/cart_spec.rb:8"
    assert loads["message"].endswith('caused by ArgumentError: invalid value for Integer(): "x"')


def test_errors_outside_of_examples():
    assert set(causes(read("rspec/fails-load"))) == {
        ("spec/load_spec.rb:2", "NameError: uninitialized constant Basket"),
        ("/srv/shop/spec/syntax_spec.rb:3", "SyntaxError: syntax error, unexpected *"),
        ("spec/req_spec.rb:1", "LoadError: cannot load such file -- basket"),
    }
    assert sorted(place for place, _ in causes(read("rspec/fails-hooks"))) == [
        "spec/hook_spec.rb:1",
        "spec/hook_spec.rb:2",
    ]


def test_a_log_that_stops_in_the_marks_or_the_failures_is_incomplete():
    log = captured("rspec/fails-progress")
    assert run("log", stdin=b"......*...").exit_code == 5
    result = run("log", stdin=log[: log.index(b"  3) Cart loads")])
    assert (result.exit_code, len(leaders(result))) == (5, 2)


def test_jasmines_seed_starts_no_run():
    assert run("log", stdin=b"Finished in 0.5 seconds\n\nRandomized with seed 68531\nDone in 10.95s.\n").exit_code == 0


def test_totals_alone_and_the_json_format_keep_the_verdict():
    for log in (
        b"Done.\n3 examples, 1 failure\n",
        b'{"version":"3.12.0","examples":[],"summary_line":"3 examples, 1 failure"}',
    ):
        result = run("log", stdin=log)
        assert (result.exit_code, totals(result)) == (1, (2, 1))
