import pytest

from logs import captured, causes, leaders, read
from support import run

NO_USER = "TypeError: Cannot read properties of undefined (reading 'name')"


@pytest.mark.parametrize(
    ("name", "place", "message"),
    [
        ("uncaught", "/srv/shop/src/cart.js:5", NO_USER),
        ("uncaught-14", "/srv/shop/src/cart.js:5", "TypeError: Cannot read property 'name' of undefined"),
        ("syntax", "/srv/shop/syntax.js:2", "SyntaxError: Unexpected token '*'"),
        ("string", "/srv/shop/string.js:1", "no config"),
        ("missing", "/srv/shop/missing.js:None", "Error: Cannot find module './src/stock'"),
        (
            "missing-esm",
            "/srv/shop/missing.mjs:None",
            "Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/srv/shop/src/",
        ),
        ("event", "None:None", "Error: ENOENT: no such file or directory, open 'prices.csv'"),
        ("memory", "None:None", "Reached heap limit"),
    ],
)
def test_a_crash_is_one_exception(name, place, message):
    ((found_place, found_message),) = causes(read(f"node_traces/fails-{name}"))
    assert found_place == place and found_message.startswith(message)


def test_a_cause_belongs_to_its_error():
    (error,) = leaders(read("node_traces/fails-cause"))
    assert error["message"] == f"Error: checkout failed\ncaused by {NO_USER}"
    assert "src/cart.js:5" in error["stack"]


def test_logged_errors_lose_their_prefix_and_group():
    result = read("node_traces/fails-logged")
    assert causes(result)[0] == ("/srv/shop/src/cart.js:5", NO_USER) and leaders(result)[0]["causeSize"] == 2
    assert sorted(place for place, _ in causes(result)[1:]) == [f"/srv/shop/logged.js:{line}" for line in (4, 5, 6)]


@pytest.mark.parametrize(("level", "exit_code"), [(b"30", 0), (b'"warn"', 0), (b"50", 1), (b'"error"', 1)])
def test_a_json_lines_level_decides(level, exit_code):
    line = next(it for it in captured("node_traces/fails-logged").split(b"\n") if it.startswith(b'{"level"'))
    assert run("log", stdin=line.replace(b"50", level, 1)).exit_code == exit_code


def test_tests_that_pass_afterwards_excuse_neither_a_crash_nor_another_commands_error():
    passing = captured("mocha/passes-noisy")
    assert run("log", stdin=captured("node_traces/fails-uncaught-14") + passing).exit_code == 1
    assert run("log", stdin=captured("node_traces/fails-logged") + b"\n> mocha\n" + passing).exit_code == 1
