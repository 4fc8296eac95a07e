import pytest

from logs import captured, causes, leaders, read, totals
from support import run

NO_USER = "TypeError: Cannot read properties of undefined (reading 'name')"


def test_failures_have_their_place_name_and_values():
    result = read("jest/fails-verbose")
    found = {it["name"]: it for it in leaders(result)}
    assert totals(result) == (1, 4) and result.summary["counts"]["skipped"] == 2
    assert causes(result)[0] == ("src/cart.js:5", NO_USER) and leaders(result)[0]["causeSize"] == 2
    assert found["cart > adds up"]["message"].endswith("Expected: 12\nReceived: 7")
    assert (found["cart > adds up"]["line"], found["cart > adds up"]["rerun"]) == (4, "cart adds up")


def test_hooks_timeouts_and_causes():
    found = {it["name"]: (it["line"], it["message"]) for it in leaders(read("jest/fails-hooks"))}
    assert found["db > reads"] == (3, "no database\ncaused by RangeError: port 70000")
    assert found["net > throws a string"] == (10, 'thrown: "oops"')
    assert found["net > waits"][0] == 9
    assert found["jest"] == (8, "still open")


def test_a_file_that_cannot_be_loaded_is_placed_at_its_fault():
    assert sorted(causes(read("jest/fails-to-load"))) == [
        ("/srv/shop/src/broken.js:2", "SyntaxError: /srv/shop/src/broken.js: Unexpected token (2:12)"),
        ("test/empty.test.js:None", "Your test suite must contain at least one test."),
        ("test/load.test.js:2", "Cannot find module '../src/stock' from 'test/load.test.js'"),
    ]


def test_each_type_error_of_ts_jest_is_a_diagnostic():
    found = [(it["path"], it["line"], it["rule"]) for it in leaders(read("jest/fails-types"))]
    assert found == [("cart.test.ts", 1, "TS2322"), ("cart.test.ts", 2, "TS2552")]


def test_a_snapshot_keeps_its_difference():
    snapshot = next(it for it in leaders(read("jest/fails-snapshot")) if it["name"] == "matches")
    assert '-   "currency": "EUR",\n+   "currency": "USD",' in snapshot["message"]


@pytest.mark.parametrize("start", [b"", b"Summary of all failing tests"])
def test_the_closing_summary_adds_only_what_the_log_lacks(start):
    log = captured("jest/fails-with-summary")
    result = run("log", stdin=log[log.index(start) :])
    assert [it["path"] for it in result.records if it["type"] == "test"] == ["many/m3.test.js"]
    assert totals(result) == (20, 1)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("coverage", 'Coverage for lines (50%) does not meet "global" threshold (90%)'),
        ("exit", 'process.exit called with "3"'),
        ("no-tests", "No tests found, exiting with code 1"),
        ("config", 'Validation Error: Option "testMatch" must be of type:'),
    ],
)
def test_a_run_can_fail_without_a_failed_test(name, message):
    assert [said for _, said in causes(read(f"jest/fails-{name}"))] == [message]


def test_a_title_may_have_line_breaks_and_a_late_log_fails_the_run():
    late, test = leaders(read("jest/fails-late-log"))
    assert (late["line"], test["name"]) == (2, "splits a\nb")


@pytest.mark.parametrize(
    ("name", "start"), [("jest/fails-verbose", b"Tests:"), ("vitest/fails-default", b"      Tests ")]
)
def test_the_last_lines_alone_give_the_verdict(name, start):
    result = run("log", stdin=captured(name)[captured(name).index(start) :])
    assert (result.exit_code, totals(result)) == (1, (1, 4))
