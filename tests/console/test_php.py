import pytest

from logs import causes, read
from support import run


@pytest.mark.parametrize("name", ["fails-uncaught", "fails-error-log"])
def test_an_uncaught_chain_is_told_once_from_its_first_exception(name):
    result = read(f"php/{name}")
    assert causes(result)[0] == ("/srv/shop/src/Cart.php:6", "DivisionByZeroError: Division by zero")
    assert (result.summary["counts"]["exceptions"], result.summary["counts"]["warnings"]) == (1, 2)


def test_an_uncaught_exception_whose_trace_is_lost():
    result = run("log", stdin=b"PHP Fatal error:  Uncaught TypeError: no price in /srv/shop/src/Cart.php:4\n")
    assert (result.exit_code, causes(result)) == (1, [("/srv/shop/src/Cart.php:4", "TypeError: no price")])


def test_a_syntax_error():
    assert causes(read("php/fails-lint")) == [("other/BrokenTest.php:4", 'syntax error, unexpected token "}"')]
    assert [place for place, _ in causes(read("php/fails-load"))] == ["/srv/shop/other/BrokenTest.php:4"]


@pytest.mark.parametrize(("level", "exit_code"), [("ERROR", 1), ("WARNING", 0)])
def test_a_logged_exception_is_placed_in_the_project(level, exit_code):
    log = (
        f"[2026-03-04 10:11:12] shop.{level}: PDOException: no table in /srv/shop/vendor/db/Query.php:9\n"
        "Stack trace:\n#0 /srv/shop/src/Stock.php(12): Db\\Query->run()\n#1 {main}\n"
    )
    result = run("log", stdin=log.encode())
    assert (result.exit_code, causes(result)) == (exit_code, [("/srv/shop/src/Stock.php:12", "PDOException: no table")])
