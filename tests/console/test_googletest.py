import pytest

from logs import captured, causes, leaders, read, totals
from support import run


@pytest.mark.parametrize("name", ["fails-basic", "fails-brief"])
def test_failures_and_totals(name):
    result = read(f"googletest/{name}")
    tests = {it["rerun"]: it for it in leaders(result)}
    assert tests.keys() == {"Cart.Throws", "Cart.Totals", "Boxes/Sizes.Fit/1"}
    assert (tests["Cart.Totals"]["path"], tests["Cart.Totals"]["line"]) == ("cart_test.cc", 13)
    assert "Which is: 6" in tests["Cart.Totals"]["message"]
    assert "map::at" in tests["Cart.Throws"]["message"]
    assert tests["Boxes/Sizes.Fit/1"]["name"].endswith("where GetParam() = 7")
    assert (totals(result), result.summary["counts"]["skipped"]) == ((2, 3), 1)


def test_mocks_matchers_and_death_tests():
    assert sorted(causes(read("googletest/fails-mock"))) == [
        ("cart_test.cc:22", "Unexpected mock function call - returning directly."),
        ("cart_test.cc:23", "Value of: (std::vector<int>{1, 2})"),
        ("cart_test.cc:24", "Death test: Total(1)"),
    ]


def test_a_suites_set_up_fails_the_run_though_no_test_fails():
    result = read("googletest/fails-suite")
    assert (causes(result), totals(result)) == ([("cart_test.cc:25", "no database")], (0, 0))


@pytest.mark.parametrize(
    ("name", "test", "cause"),
    [
        ("fails-segv", "Crash.Null", ("None:None", "the program died in this test: Segmentation fault")),
        ("fails-assert", "Crash.Asserts", ("cart_test.cc:29", "Assertion `Total(1) == 1' failed")),
        ("unfinished-killed", "Crash.Hangs", ("None:None", "the program ended in this test")),
    ],
)
def test_the_test_in_which_the_program_died_is_named(name, test, cause):
    result = read(f"googletest/{name}")
    assert (causes(result), leaders(result)[0]["name"], totals(result)) == ([cause], test, (None, None))


def test_a_program_that_died_silently_is_not_hidden_by_the_next():
    log = captured("googletest/unfinished-killed") + captured("googletest/passes-noisy")
    assert run("log", stdin=log).exit_code == 5


@pytest.mark.parametrize("report", ["fails-leaks", "fails-race"])
def test_a_sanitizer_fails_a_run_whose_tests_pass(report):
    log, report = captured("googletest/passes-noisy"), captured(f"native_crashes/{report}")
    log = log + report if b"Leak" in report else log.replace(b"fatal: not really\n", report)
    result = run("log", stdin=log)
    assert result.exit_code == 1
    assert leaders(result)[0]["path"].endswith("bugs.c")


def test_a_list_of_tests_is_no_run():
    assert run("log", stdin=b"Running main() from gtest_main.cc\nCart.\n  Empty\n").exit_code == 0


@pytest.mark.parametrize("name", ["fails-basic", "fails-brief"])
def test_a_check_that_fails_in_a_long_loop_is_one_failed_test(name):
    again = b"cart_test.cc:14: Failure\nValue of: Total(n) < 2\n" * 20_000
    result = run("log", stdin=captured(f"googletest/{name}").replace(b"one item\n", again))
    assert (sorted(causes(result)), totals(result)) == (sorted(causes(read(f"googletest/{name}"))), (2, 3))


def test_a_death_tests_child_starts_no_run():
    log = captured("googletest/passes-noisy").replace(b"fatal: not really", b"Running main() from gtest_main.cc")
    assert run("log", stdin=log).exit_code == 0


def test_a_failed_check_before_a_crash_is_kept():
    log = captured("googletest/fails-segv").replace(b"Segm", b"cart_test.cc:28: Failure\nExpected: a cart\nSegm")
    assert causes(run("log", stdin=log)) == [("cart_test.cc:28", "Expected: a cart")]


def test_newer_versions_put_a_blank_line_after_each_failure():
    result = read("googletest/fails-blank-lines")
    assert {it.get("line") for it in leaders(result)} == {None, 13, 24, 25}
    assert totals(result) == (1, 3)
