from logs import captured, leaders, read, totals
from support import run


def test_failures_have_their_place_name_and_values():
    result = read("mocha/fails-spec")
    found = {it["name"]: it for it in leaders(result)}
    assert totals(result) == (1, 5) and len(found) == 5
    assert (found["cart > owner > has a name"]["path"], found["cart > owner > has a name"]["line"]) == (
        "src/cart.js",
        5,
    )
    assert found["cart > adds up"]["message"].endswith("7 !== 12")
    assert found["cart > adds up"]["rerun"] == "cart adds up"


def test_of_two_diffs_with_opposite_signs_one_is_kept():
    message = next(it["message"] for it in leaders(read("mocha/fails-spec")) if it["name"].endswith("strictly"))
    assert "+ actual - expected" in message and "+ expected - actual" not in message


def test_hooks_timeouts_and_uncaught_errors():
    found = {it["name"]: it for it in leaders(read("mocha/fails-hooks-dot"))}
    hook = found['db > "before all" hook for "reads"']
    assert (hook["line"], hook["message"]) == (5, "Error: no database\ncaused by RangeError: port 70000")
    assert "rerun" not in hook
    assert found["net > waits"]["message"].startswith("Error: Timeout of 20ms exceeded")
    assert found["net > calls back"]["path"] == "src/cart.js"
    assert "stands alone" in found


def test_totals_without_their_list_still_fail():
    result = run("log", stdin=captured("mocha/fails-spec").partition(b"\n  1) cart")[0])
    assert (result.exit_code, totals(result)) == (1, (1, 5))


def test_another_tools_ticks_start_no_run():
    assert run("log", stdin=b"Checking\n  pages\n    \xe2\x9c\x94 index.html\n").exit_code == 0


def test_a_heading_that_was_drawn_over_hides_no_later_failure():
    result = run("log", stdin=captured("mocha/fails-spec").replace(b"\n  2) cart", b"\n  2) cart\rx"))
    assert sorted(it["line"] for it in leaders(result)) == [5, 6, 10, 11, 12]
