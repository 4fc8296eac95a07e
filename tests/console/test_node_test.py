import pytest

from logs import captured, causes, leaders, read, totals
from support import run


@pytest.mark.parametrize("name", ["node_test/fails-spec-20", "node_test/fails-dot", "tap/fails-node"])
def test_neither_parents_nor_todos_nor_repetitions_are_failures(name):
    tests = [it for it in read(name).records if it["type"] == "test"]
    assert sorted((it["name"], it["path"], it["line"]) for it in tests) == [
        ("adds up", "/srv/shop/test/cart.test.js", 6),
        ("has a name", "/srv/shop/src/cart.js", 5),
        ("is in #euros", "/srv/shop/test/cart.test.js", 14),
    ]


@pytest.mark.parametrize("name", ["node_test/fails-hooks-24", "tap/fails-node-hooks"])
def test_a_parents_own_error_is_a_failure_and_cancelled_tests_count(name):
    result = read(name)
    found = {it["name"]: (it.get("line"), it["message"]) for it in leaders(result)}
    assert found["parent"] == (11, "RangeError: after the child")
    assert found["waits"] == (8, "test timed out after 20ms")
    assert found["db"][0] == 5 and totals(result) == (1, 3)


@pytest.mark.parametrize("name", ["node_test/fails-to-load-24", "tap/fails-node-load"])
def test_a_file_that_crashes_is_told_by_its_trace(name):
    assert causes(read(name))[0] == ("/srv/shop/test/load.test.js:1", "Error: Cannot find module '../src/stock'")


def test_an_error_after_its_test_has_ended():
    place, message = causes(read("node_test/fails-late"))[0]
    assert place == "test/late.test.js:4"
    assert message.endswith("""(reading 'name'), after "starts a job" had ended""")


def test_two_runs_add_up():
    log = (
        captured("node_test/fails-hooks-24") + captured("node_test/passes-noisy") + captured("node_test/fails-spec-20")
    )
    result = run("log", stdin=log)
    assert totals(result) == (3, 7) and sum(it["type"] == "test" for it in result.records) == 7
