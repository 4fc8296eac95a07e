import pytest

from logs import causes, leaders, read, totals


@pytest.mark.parametrize("name", ["tap", "tap13", "pretty"])
def test_each_format_gives_the_same_failures(name):
    result = read(f"bats/fails-{name}")
    found = {it["name"]: (it["path"], it["line"], it["message"]) for it in leaders(result)}
    assert found["adds up"] == ("test/cart.bats", 6, '`[ "$output" = 12 ]\' failed:\ngot 7')
    assert found["has an owner"][:2] == ("lib/cart.sh", 3)
    assert leaders(result)[0]["rerun"] == "^adds up$"
    assert totals(result) == (1, 3) and len(found) == 3 and "bats" in result.summary["tools"]


def test_a_failed_setup_ends_the_run():
    result = read("bats/fails-setup")
    assert ("test/setup.bats:2", "`false' failed") in causes(result) and not result.issue_codes


def test_an_assertion_is_placed_in_the_test_and_not_in_its_library():
    found = {it["name"]: it for it in leaders(read("bats/fails-assert"))}
    assert (found["greets"]["path"], found["greets"]["line"]) == ("test/greet.bats", 5)
    assert found["greets"]["message"].endswith("expected : goodbye\nactual   : hello")
    assert "due to timeout" in found["hangs"]["message"]
