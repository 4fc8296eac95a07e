import pytest

from logs import captured, leaders, read, totals
from support import run


def by_name(result):
    return {it["name"]: it for it in leaders(result)}


def test_without_output_each_test_stays_apart():
    result = read("ctest/fails-plain")
    tests = by_name(result)
    assert (len(tests), totals(result), result.summary["counts"]["skipped"]) == (9, (3, 9), 2)
    outcomes = [tests[name]["reportedOutcome"] for name in ("Crash.Null", "Crash.Asserts", "Crash.Hangs", "missing")]
    assert outcomes == ["SEGFAULT", "Subprocess aborted", "Timeout", "Not Run"]
    assert tests["missing"]["message"] == "Could not find executable no_such_program"
    assert tests["banner"]["message"] == "Required regular expression not found. Regex=[welcome]"


@pytest.mark.parametrize(("name", "figures"), [("fails-output", (3, 7)), ("fails-verbose", (1, 2))])
def test_googletest_inside_is_read_and_counted_once(name, figures):
    result = read(f"ctest/{name}")
    tests = by_name(result)
    assert (totals(result), len(tests), result.summary["tools"]) == (figures, figures[1], ["ctest"])
    assert (tests["Cart.Totals"]["line"], tests["Cart.Totals"]["rerun"]) == (13, r"^Cart\.Totals$")
    assert "Which is: 6" in tests["Cart.Totals"]["message"]
    assert (tests["prints receipt"]["path"], tests["prints receipt"]["line"]) == ("receipt.c", 12)


def test_a_failed_assertion_has_its_place():
    test = by_name(read("ctest/fails-output"))["Crash.Asserts"]
    assert (test["line"], test["message"]) == (29, "Assertion `Total(1) == 1' failed")


def test_a_test_that_is_a_whole_suite_gives_each_failure():
    result = read("ctest/fails-parallel")
    inner = {it["name"]: it["rerun"] for it in leaders(result) if it.get("class") == "all_cart"}
    assert (inner, totals(result)) == ({"Cart.Totals": "^all_cart$", "Cart.Throws": "^all_cart$"}, (1, 3))


@pytest.mark.parametrize("name", ["fails-retried", "fails-terminal"])
def test_only_the_last_attempt_counts(name):
    assert [it["name"] for it in read(f"ctest/{name}").records if it["type"] == "test"] == ["prints receipt"]


@pytest.mark.parametrize(("name", "passed"), [("passes-verbose", 2), ("passes-retried", 1), ("passes-version-4", 1)])
def test_passing_runs(name, passed):
    result = read(f"ctest/{name}")
    assert (totals(result), leaders(result)) == ((passed, 0), [])


def test_an_output_longer_than_a_reader_sees_is_counted_once():
    log = captured("ctest/fails-output").replace(b"adding up\n", b"adding up the whole cart again\n" * 30_000)
    result = run("log", stdin=log)
    assert totals(result) == (3, 7)
    assert 13 in [it.get("line") for it in leaders(result)]
