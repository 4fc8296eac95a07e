import pytest

from logs import causes, leaders, read, totals
from support import run


def test_tape_has_its_tests_name_and_both_values():
    result = read("tap/fails-tape")
    assert [(it["name"], it["line"]) for it in leaders(result)] == [("cart", 5), ("receipt > is in euros", 9)]
    assert leaders(result)[0]["message"] == "expected: 12\nactual: 7"
    assert totals(result) == (2, 2)


def test_a_subtest_is_the_failure_and_not_its_parent():
    (failure,) = leaders(read("tap/fails-perl-subtest"))
    assert (failure["name"], failure["path"], failure["line"]) == ("adds up", "t/sub.t", 2)
    assert failure["message"] == "got: '7'\nexpected: '12'"


def test_subtests_may_follow_their_parent():
    result = read("tap/fails-buffered")
    assert sum(it["type"] == "test" for it in result.records) == 4 and totals(result) == (None, None)


def test_prove_counts_each_test_once():
    result = read("tap/fails-prove-verbose")
    assert sorted(place for place, _ in causes(result)) == ["t/cart.t:3", "t/cart.t:4", "t/cart.t:6"]
    assert totals(result) == (5, 3)


def test_a_script_that_dies_or_bails_out_says_why():
    assert causes(read("tap/fails-prove-dies")) == [("t/dies.t:3", 'Can\'t call method "owner" on an undefined value')]
    assert causes(read("tap/fails-bail-out")) == [("None:None", "Bail out! no database")]


@pytest.mark.parametrize(
    ("log", "exit_code", "counts"),
    [
        ("1..2\nok\nok\n", 0, (2, 0)),
        ("1..2\nok 1\n", 5, (None, None)),
        ("ok 1\n1..2\n", 1, (None, None)),
        ("1..0 # SKIP no database\n", 0, (0, 0)),
        ("ok 1\n1..1\nok 1\nnot ok 2\n1..2\n", 1, (2, 1)),
        ("ok 1 step done\n1..2\nok 1\n", 5, (None, None)),
        ("1..1\nnot ok 1 - finds \\# TODO in a comment\n", 1, (0, 1)),
        ("not ok 7 - the start is cut off\n", 1, (None, None)),
        ("ok\nnot ok\nok 200 index.html\n2..4\n", 0, (None, None)),
    ],
)
def test_the_plan_decides_when_a_run_is_over(log, exit_code, counts):
    result = run("log", stdin=log)
    assert (result.exit_code, totals(result)) == (exit_code, counts)
