import pytest

from logs import captured, causes, leaders, read, totals
from support import run

# PHPUnit 10 and later cannot be installed without Packagist, so this follows their source.
VERSION_11 = """\
PHPUnit 11.5.3 by Sebastian Bergmann and contributors.

Runtime:       PHP 8.3.14

.W                                                                  2 / 2 (100%)

Time: 00:00.010, Memory: 8.00 MB

{}

OK, but there were issues!
Tests: 2, Assertions: 2, Warnings: 1.
"""


def test_errors_and_failures_with_their_places():
    result = read("phpunit/fails-default")
    assert sorted(causes(result)) == [
        ("/srv/shop/src/Cart.php:6", "DivisionByZeroError: Division by zero"),
        ("/srv/shop/src/Cart.php:6", "RuntimeException: bad price list"),
        ("/srv/shop/tests/CartTest.php:6", "Failed asserting that 5 is identical to 6."),
        ("/srv/shop/tests/CartTest.php:9", "Failed asserting that two strings are identical."),
    ]
    assert totals(result) == (2, 5)
    assert [(it["level"], it["line"]) for it in result.records if it["type"] == "diagnostic"] == [("warning", 11)]


def test_a_data_set_is_named_without_its_arguments():
    named = {it.get("name"): it.get("rerun") for it in leaders(read("phpunit/fails-default"))}
    assert named['testMultiplies with data set "three"'] == "CartTest::testMultiplies"


@pytest.mark.parametrize("name", ["fails-testdox", "fails-testdox-colour"])
def test_testdox(name):
    result = read(f"phpunit/{name}")
    [labels] = [it for it in leaders(result) if it["name"] == "Labels"]
    assert (labels["line"], labels.get("rerun")) == (9, None)
    assert labels["message"].endswith("-'TEA'\n+'tea'")
    assert (len(leaders(result)), totals(result)) == (4, (2, 5))


def test_an_error_before_the_class():
    assert causes(read("phpunit/fails-set-up")) == [
        ("/srv/shop/src/Cart.php:6", "DivisionByZeroError: Division by zero")
    ]


def test_a_fatal_error_among_the_dots():
    [(place, message)] = causes(read("phpunit/unfinished-fatal"))
    assert (place, message[:19]) == ("/srv/shop/other/FatalTest.php:5", "Allowed memory size")


def test_the_version_alone_starts_no_run():
    assert run("log", stdin=b"PHPUnit 9.6.7 by Sebastian Bergmann and contributors.\n\n$ make\n").exit_code == 0


def test_only_the_end_of_the_output():
    log = captured("phpunit/fails-default")
    result = run("log", stdin=log[log.index(b"2) Shop\\CartTest::testMultiplies") :])
    assert [it["name"] for it in leaders(result) if it["type"] == "test"] == [
        "testMultiplies with data set #0",
        "testLabels",
    ]


def test_since_version_10_its_own_warnings_fail_and_those_of_php_do_not():
    of_php = (
        "1 test triggered 1 PHP warning:\n\n1) /srv/shop/src/Cart.php:4\nUndefined variable $tax\n\nTriggered by:\n"
    )
    result = run("log", stdin=VERSION_11.format(of_php).encode())
    assert (result.exit_code, causes(result)) == (0, [("/srv/shop/src/Cart.php:4", "Undefined variable $tax")])
    own = 'There was 1 PHPUnit test runner warning:\n\n1) No tests found in class "Shop\\EmptyTest".'
    result = run("log", stdin=VERSION_11.format(own).encode())
    assert (result.exit_code, causes(result)[0][1]) == (1, 'No tests found in class "Shop\\EmptyTest".')
