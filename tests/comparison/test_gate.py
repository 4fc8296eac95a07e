"""`--fail-on new` excuses known findings, and nothing else."""

import pytest

from logs import captured
from reports import case, failure, junit
from runs_to_compare import lcov, pytest_log, report, sarif
from support import shell, write

GATE = "| bee-compare old.jsonl --fail-on new | bee-truncate"


@pytest.fixture(autouse=True)
def runs(bee):
    report("known.xml", test_a="assert test_a", test_b="assert test_b", test_c="ok")
    report("green.xml", test_a="ok", test_b="ok", test_c="ok")
    write("known.log", pytest_log(1, "test_a", "test_b"))
    sarif("known.sarif", ("E1", "long", "a.py", 1))
    lcov("half.info", "+-")
    write("old.jsonl", bee("sarif", "--chain", "known.sarif", stdin=bee("trx", "known.xml").raw).raw)


@pytest.mark.parametrize(
    "upstream",
    [
        "cat known.xml",
        "cat known.log",
        "bee-trx known.xml | bee-sarif --chain known.sarif | bee-lcov --chain half.info",
        "bee-exec -- 'cat known.log; exit 1' | bee-log | bee-truncate",
        "bee-exec --budget 900 -- 'seq 9000; cat known.log; exit 2'",
        "bee-exec -- 'cat known.log; exit 1' | bee-trx --chain known.xml",
    ],
)
def test_known_findings_pass_to_the_end_of_the_pipe(upstream):
    assert shell(f"{upstream} {GATE}").assert_valid().exit_code == 0


def test_the_default_is_any(bee):
    assert bee("compare", "known.xml", "known.xml").exit_code == 1
    assert bee("compare", "known.xml", "green.xml").exit_code == 0


@pytest.mark.parametrize(
    ("upstream", "code"),
    [
        ("bee-trx known.xml --limit 1", "cut-upstream"),
        ("bee-trx known.xml | head -n 1", "no-summary"),
        ("bee-trx known.xml | grep -v test_b", "missing-records"),
        ("bee-sarif known.sarif | tail -n 1", "missing-records"),
        ("bee-log known.log | tail -n 1", "missing-records"),
        ("head -c 200 known.xml", "cut-off"),
        ("head -n 3 known.log", "unfinished-run"),
        ("true", "empty-input"),
        ("bee-trx known.xml absent.xml", "upstream"),
        ("bee-exec --budget 900 --no-save -- 'seq 9000; cat known.log'", "cut-upstream"),
        ("echo some words", "not-comparable"),
        ("echo '<html><p>Not Found</p></html>'", "unsupported"),
        ("cat half.info", "not-comparable"),
    ],
)
def test_what_is_incomplete_is_5(bee, upstream, code):
    result = bee("compare", "old.jsonl", "--fail-on", "new", stdin=shell(upstream).raw).assert_valid()
    assert (result.exit_code, code in result.issue_codes, result.of("fixed")) == (5, True, [])


@pytest.mark.parametrize(
    "upstream",
    [
        "bee-exec -- false | bee-trx --chain green.xml",
        "bee-exec -- false | bee-trx --chain green.xml | bee-sarif --chain known.sarif",
        "bee-exec -- false | bee-exec --chain -- false | bee-trx --chain known.xml",
        "bee-exec -- 'cat known.log; kill -SEGV $$' | bee-log",
        "bee-exec -- 'cat more.log; exit 1' | bee-trx --chain known.xml",
        "bee-exec -- 'echo a.c:1:1: error: oops; exit 1' | bee-trx --chain known.xml",
        "bee-trx known.xml | bee-lcov --chain half.info --fail-under 90",
        "bee-trx none.xml",
        "grep -v test_b known.log",
        "sed '3a !!!! stopping after 2 failures !!!!' known.log",
        "{ cat known.log; bee trx known.xml; }",
    ],
)
def test_a_failure_that_no_known_finding_explains_is_1(upstream):
    write("more.log", pytest_log(1, "test_a", "test_b", "test_d"))
    write("none.xml", junit())
    assert shell(f"{upstream} {GATE}").assert_valid().exit_code == 1


@pytest.mark.parametrize(
    "crash",
    [
        'Traceback (most recent call last):\n  File "run.py", line 1, in <module>\n    go()\nKeyError: 1\n',
        "make: *** [Makefile:3: test] Error 1\n",
        junit(case("tests.test_cart", failure("collection failure", "E   ImportError: no", "error"), classname="")),
    ],
)
def test_a_crash_is_not_excused_by_being_known(bee, crash):
    result = bee("compare", write("old", crash), write("new", crash), "--fail-on", "new")
    assert (result.exit_code, result.summary["counts"]["known"], result.summary["unexplained"]) == (1, 1, True)


def test_a_damaged_old_run_is_5_and_named(bee):
    write("cut.jsonl", bee("trx", "known.xml", "--limit", 1).raw)
    result = bee("compare", "cut.jsonl", "green.xml", "--fail-on", "new")
    assert (result.exit_code, result.summary["issues"][0]["path"]) == (5, "cut.jsonl")


@pytest.mark.parametrize(
    ("name", "has_stopped"),
    [
        ("pytest/fails-x", True),
        ("cargo-test/fails-lib", True),
        ("cargo-test/fails-no-fail-fast", False),
        ("nextest/fails-fast", True),
        ("nextest/fails-default", False),
        ("jest/fails-bail", True),
        ("jest/fails-skipped-file", False),
        ("vitest/fails-bail", True),
        ("ctest/fails-stop-on-failure", True),
    ],
)
def test_a_known_failure_does_not_pass_if_the_runner_gave_up_at_it(bee, name, has_stopped):
    write("run.log", captured(name))
    result = bee("compare", "run.log", "run.log", "--fail-on", "new")
    assert (result.exit_code, "stopped early" in str(result.summary)) == (has_stopped, has_stopped)
