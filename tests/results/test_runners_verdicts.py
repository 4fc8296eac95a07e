"""Bee's verdict is the runner's own, or incomplete."""

import pytest

from reports import case, failure, junit
from support import spawn, write

NODE_TESTS = {
    "a parent that fails last": ("test('p', async t => { await t.test('c', () => {}); throw new Error('late') })", 5),
    "a parent that times out": (
        "test('p', {timeout: 400}, async t => { await t.test('c', () => {});"
        " await new Promise(r => setTimeout(r, 900)) })",
        5,
    ),
    "a todo that fails": ("test('ok', () => {}); test('t', {todo: true}, () => { throw new Error('later') })", 0),
    "a todo beside a failure": ("test('t', {todo: true}, () => { throw 1 }); test('f', () => { throw 2 })", 1),
}


@pytest.mark.parametrize("name", NODE_TESTS)
def test_node(bee, name):
    script, expected = NODE_TESTS[name]
    node = spawn(
        "node",
        "--test",
        "--test-reporter=junit",
        write("a.test.js", f"const {{test}} = require('node:test'); {script}"),
    )
    verdict = bee("trx", stdin=node.raw).assert_valid().exit_code
    # A newer Node may write the parent's failure itself.
    assert verdict == expected or (expected, verdict) == (5, 1)
    assert bool(verdict) == bool(node.exit_code)


@pytest.mark.parametrize(
    ("reason", "outcome"),
    [
        ("Unable to find executable", "failed"),
        ("Required Files Missing", "failed"),
        ("Fixture dependency failed", "failed"),
        ("Failed to change working directory", "failed"),
        ("SKIP_RETURN_CODE=77", "skipped"),
        ("SKIP_REGULAR_EXPRESSION_MATCHED", "skipped"),
    ],
)
def test_a_ctest_that_could_not_start_has_failed(bee, reason, outcome):
    unstarted = case("b", f'<skipped message="{reason}"/>', classname="b", status="notrun")
    result = bee("trx", stdin=junit(case("a", classname="a", status="run"), unstarted, attributes=""))
    assert [(it["outcome"], it["message"]) for it in result.records] == [(outcome, reason)]
    assert result.exit_code == (outcome == "failed")


def test_only_a_failure_that_its_runner_tolerates_is_a_skip(bee):
    def verdict(*children):
        return bee("trx", stdin=junit(case("a"), case("b", "".join(children)), attributes="")).summary["testVerdict"]

    tolerated = '<skipped message="TEST_CASE tagged with !mayfail"/>'
    assert verdict(tolerated, failure("x")) == verdict(failure("x"), '<skipped type="todo"/>') == "passed"
    assert verdict('<skipped message="later"/>', failure("x")) == "failed"


@pytest.mark.parametrize("attributes", [{"status": "undefined"}, {"status": "run", "result": "interrupted"}])
@pytest.mark.parametrize("inner", ["", "<skipped/>"])
def test_an_unknown_status_is_never_a_pass(bee, attributes, inner):
    result = bee("trx", stdin=junit(case("a"), case("b", inner, **attributes))).assert_valid()
    assert (result.exit_code, result.issue_codes) == (5, ["unknown-outcome"])
    assert result.records[0]["reportedOutcome"] == [*attributes.values()][-1]
