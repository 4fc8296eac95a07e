"""minitest and test-unit."""

import pytest

from logs import causes, leaders, read, totals

LABEL = ("/srv/shop/lib/cart.rb:4", 'NoMethodError: undefined method `upcse\' for "tea":String')


@pytest.mark.parametrize("name", ["default", "rake"])
def test_errors_count_as_failed_and_skips_do_not(name):
    result = read(f"minitest/fails-{name}")
    assert (len(leaders(result)), totals(result)) == (5, (1, 5))
    total = next(record for record in leaders(result) if record["name"] == "test_total")
    assert (total["line"], total["message"], total["rerun"]) == (4, "Expected: 5\n  Actual: 6", "CartTest#test_total")


@pytest.mark.parametrize("name", ["rails", "spec-reporter", "default-reporter", "progress-reporter"])
def test_other_reporters_give_the_same(name):
    result = read(f"minitest/fails-{name}")
    assert (causes(result), totals(result)) == ([LABEL, ("test/cart_test.rb:4", "Expected: 5")], (1, 2))


def test_rails_gives_its_own_selector():
    assert [it["rerun"] for it in leaders(read("minitest/fails-rails"))] == [
        "test/cart_test.rb:5",
        "test/cart_test.rb:4",
    ]


def test_test_unit():
    result = read("minitest/fails-test-unit")
    assert (causes(result), totals(result)) == ([LABEL, ("test/unit_test.rb:4", "<5> expected but was")], (1, 2))
