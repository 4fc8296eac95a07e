import pytest

from logs import captured, causes, leaders, read, totals
from support import run


@pytest.mark.parametrize(("mode", "root"), [("default", "/srv/shop/"), ("verbose", "/srv/shop/"), ("version-2", "")])
def test_failures_and_totals(mode, root):
    result = read(f"unittest/fails-{mode}")
    assert causes(result) == [
        (f"{root}shop/cart.py:17", "KeyError: 'CHF'"),
        (f"{root}unit/test_cart.py:12", "AssertionError: Lists differ: [6] != [5]"),
    ]
    assert [it["rerun"] for it in leaders(result)] == [f"unit.test_cart.Cart.test_{it}" for it in ("rate", "total")]
    assert (totals(result), result.summary["counts"]["skipped"]) == ((1, 2), 2)


def test_fixtures_imports_subtests_and_doctests():
    result = read("unittest/fails-odd")
    assert {it["name"]: (it.get("line"), it["message"][:35], it.get("rerun")) for it in leaders(result)} == {
        "setUpClass": (21, "ConnectionError: no database", "unit.test_odd.Saved"),
        "test_import": (1, "ImportError: cannot import name 'di", None),
        "test_sums (n=1)": (20, "AssertionError: 2 != 1", "unit.test_odd.Sums.test_sums"),
        "test_fixed": (None, "unexpected success", "unit.test_odd.Sums.test_fixed"),
        "rate": (17, "KeyError: 'CHF'", None),
        "total": (6, "Expected: 5\nGot: 6", None),
    }
    assert totals(result) == (0, 7)


def test_failed_subtests_and_fixtures_take_nothing_from_the_passed():
    log = captured("unittest/fails-odd").replace(b"Ran 5 tests", b"Ran 9 tests")
    assert totals(run("log", stdin=log)) == (4, 7)


def test_djangos_runner():
    result = read("unittest/fails-django")
    assert (causes(result), totals(result)) == ([("/srv/shop/dj/app/tests.py:8", "AssertionError: 3 != 2")], (1, 1))


def test_a_passing_run_does_not_excuse_an_earlier_command():
    for earlier in (captured("python_traces/fails-chained"), captured("python_traces/fails-error")):
        assert run("log", stdin=earlier + captured("unittest/passes-noisy")).exit_code == 1


def test_djangos_system_check_ends_the_run():
    assert [message[:30] for _, message in causes(read("unittest/fails-django-check"))] == [
        "app.Order.total: (fields.E130)",
        "app.Order.total: (fields.E132)",
    ]
