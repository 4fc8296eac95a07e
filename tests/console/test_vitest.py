import pytest

from logs import captured, causes, leaders, read, totals
from support import run


@pytest.mark.parametrize("name", ["default", "version-0"])
def test_each_failure_is_reported_once(name):
    result = read(f"vitest/fails-{name}")
    tests = {it["name"]: it for it in result.records if it["type"] == "test"}
    assert len(tests) == totals(result)[1] == sum(it["type"] == "test" for it in result.records) == 4
    adds = tests["cart > adds up"]
    assert (adds["path"], adds["line"], adds["rerun"]) == ("test/cart.test.js", 5, "cart adds up")
    assert adds["message"].startswith("AssertionError: expected 7 to be 12")


def test_tests_that_share_an_error_each_get_it():
    tests = [it for it in read("vitest/fails-shared-error").records if it["type"] == "test"]
    assert [(it["name"], it["line"]) for it in tests] == [("counts 1", 2), ("counts 2", 2)]


def test_files_that_cannot_be_loaded():
    places = sorted(place for place, _ in causes(read("vitest/fails-to-load")))
    assert places == ["/src/broken.js:2", "test/empty.test.js:None", "test/load.test.js:3"]


def test_an_unhandled_rejection_fails_a_run_whose_tests_passed():
    result = read("vitest/fails-unhandled")
    assert totals(result) == (1, 0)
    assert causes(result) == [("src/cart.js:5", "TypeError: Cannot read properties of undefined (reading 'name')")]


def test_a_killed_run_has_the_failures_that_went_by():
    result = run("log", stdin=captured("vitest/fails-default").partition("⎯".encode())[0])
    assert result.exit_code == 5
    assert ("cart > adds up", "expected 7 to be 12 // Object.is equality") in [
        (it["name"], it["message"]) for it in leaders(result)
    ]
