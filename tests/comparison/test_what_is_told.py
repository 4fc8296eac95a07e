"""What a comparison calls fixed, gone and lost, and what it says beside its verdict."""

import pytest

from reports import case, failure, junit, pytest_failure
from runs_to_compare import counts, lcov, pytest_log, report, sarif
from support import run, write

ERROR = "cart.c:1:1: error: no such type\n"
CRASH = 'Traceback (most recent call last):\n  File "run.py", line 1, in <module>\n    go()\nKeyError: 1\n'
STOPPED = "!!!! stopping after 1 failures !!!!\n=== 1 failed"


def fates(result):
    told = result.assert_valid().of("fixed") + result.of("gone")
    return [(it.get("name") or it.get("path"), it.get("reason", "fixed")) for it in told]


def chained(*steps):
    """The stream of `bee-A a | bee-B --chain b ...`, from pairs of a name and a file."""
    stream = run(*steps[0]).raw
    for name, path in steps[1:]:
        stream = run(name, "--chain", path, stdin=stream).raw
    return stream


def last(new):
    return run("compare", "--last", "tests", "--fail-on", "new", stdin=new)


def test_a_known_failure_fails_unless_it_is_excused(bee):
    known = report("known.xml", a="no")
    assert [bee("compare", known, known, "--fail-on", which).exit_code for which in ("any", "new")] == [1, 0]


def test_an_upstream_summary_is_left_out_only_if_it_is_excused(bee):
    old, lines = report("old.xml", a="no"), lcov("lcov.info", "+")

    def summaries(**outcomes):
        new = chained(("lcov", lines), ("trx", report("new.xml", **outcomes)))
        return [it["command"] for it in bee("compare", old, "--fail-on", "new", stdin=new).of("summary")]

    assert summaries(a="no") == ["bee-lcov", "bee-compare"]
    assert summaries(a="no", b="no") == ["bee-lcov", "bee-trx", "bee-compare"]


def test_a_diagnostic_is_not_fixed_by_a_run_without_lint(bee):
    tests = report("tests.xml", a="ok")
    old = write("old.jsonl", chained(("trx", tests), ("sarif", sarif("old.sarif", ("E1", "odd", "a.py", 1)))))
    result = bee("compare", old, tests)
    assert (fates(result), result.warning_codes, result.exit_code) == ([("E1", "not-checked")], ["not-compared"], 0)
    assert result.of("gone")[0]["path"] == "a.py"


def test_a_diagnostic_is_not_fixed_by_a_run_that_crashed(bee):
    assert fates(bee("compare", write("old.log", ERROR), stdin=CRASH)) == [("cart.c", "not-checked")]


def test_a_lint_report_speaks_for_a_logs_diagnostics_and_not_for_its_crash(bee):
    result = bee("compare", write("old.log", ERROR + CRASH), sarif("clean.sarif"))
    assert fates(result) == [("cart.c", "fixed"), ("run.py", "not-checked")]


def test_a_log_speaks_for_a_lint_report_only_if_its_tool_is_known(bee):
    old = sarif("old.sarif", ("E1", "odd", "a.py", 1))
    assert fates(bee("compare", old, stdin="b.c:1:1: warning: unused\n")) == [("E1", "fixed")]
    unknown = bee("compare", old, stdin="some words\n")
    assert (fates(unknown), unknown.issue_codes) == ([("E1", "not-checked")], ["not-comparable"])


def test_a_run_error_is_fixed_by_a_report_without_it(bee):
    broken = '<assemblies><assembly><errors><error name="set-up" type="fatal"/></errors></assembly></assemblies>'
    result = bee("compare", write("old.xml", broken), report("new.xml", a="ok"))
    assert [it["kind"] for it in result.of("fixed")] == ["run-error"]


def test_a_fixed_test_has_its_class_and_the_first_of_a_cause_leads(bee):
    cases = [pytest_failure(name, "KeyError", "'a'", f"shop/{name[0]}.py", 1) for name in ("a1", "a2", "b1")]
    result = bee("compare", write("old.xml", junit(*cases)), report("new.xml", a1="ok", a2="ok", b1="ok"))
    assert [(it["class"], it["name"], it.get("causeSize"), "message" in it) for it in result.of("fixed")] == [
        ("tests.test_cart", "a1", 2, True),
        ("tests.test_cart", "b1", 1, True),
        ("tests.test_cart", "a2", None, False),
    ]


def test_new_failures_come_before_known_repeats_and_only_they_keep_a_stack(bee):
    known = [pytest_failure(f"known{n}", "KeyError", "'a'", "shop/a.py", 1) for n in (1, 2, 3)]
    new = [pytest_failure(f"new{n}", "OSError", "full", "shop/b.py", 1) for n in (1, 2)]
    result = bee("compare", write("old.xml", junit(*known)), stdin=junit(*known, *new))
    told = [(it["name"], "stack" in it) for it in result.of("test")]
    assert told == [("new1", True), ("known1", False), ("new2", False), ("known2", False), ("known3", False)]
    assert result.of("test")[1]["shortened"] == ["stack"]
    assert [(it["new"], it["known"]) for it in result.summary["checks"]] == [(2, 3)]


def test_totals_that_are_too_few_or_unknown_show_no_pass(bee):
    one = write("one.log", pytest_log(2, "test_a"))
    assert fates(bee("compare", write("large.log", pytest_log(6)), one, write("new.log", pytest_log(3)))) == [
        ("test_a", "not-named")
    ]
    assert fates(bee("compare", write("large.log", pytest_log(5)), one, "new.log")) == [("test_a", "fixed")]
    few = write("few.log", pytest_log(2, *(f"test_a[{n}]" for n in range(10))))
    assert counts(bee("compare", few, stdin=pytest_log(10, "test_b", "test_c"))) == {"new": 2, "gone": 10}


@pytest.mark.parametrize(("passed", "warnings"), [(2, ["fewer-tests"]), (3, []), (4, [])])
def test_a_run_of_fewer_tests_is_warned_of(bee, passed, warnings):
    result = bee("compare", write("old.log", pytest_log(3)), stdin=pytest_log(passed))
    assert (result.exit_code, result.warning_codes) == (0, warnings)


def test_a_run_that_stopped_early_says_why_it_is_not_excused(bee):
    log = write("old.log", pytest_log(1, "test_a").replace("=== 1 failed", STOPPED))
    result = bee("compare", log, log, "--fail-on", "new")
    assert (result.exit_code, result.warning_codes) == (1, ["unexplained-failure"])
    assert result.summary["warnings"][0]["message"].endswith("other tests may fail too")
    assert not bee("compare", log, log).summary["unexplained"]


def test_other_text_is_shown_and_recallable_only_where_it_may_explain(bee):
    said = "error - the licence server is away\n"
    old = write("old.log", pytest_log(1, "test_a"))
    explained = bee("compare", old, stdin=pytest_log(1, "test_a") + said)
    assert (explained.of("text"), explained.summary.get("logRecall")) == ([], None)
    unnamed = pytest_log(1, "test_a").replace("1 failed", "2 failed") + said
    stopped = pytest_log(1, "test_a").replace("=== 1 failed", STOPPED) + said
    unfinished = f"=== test session starts ===\ncollected 2 items\n{said}"
    for log in (unnamed, stopped, unfinished):
        assert "licence server" in bee("compare", old, stdin=log).stdout
    for log in (unnamed, unfinished, pytest_log(1, "test_b")):
        assert bee("recall", bee("compare", old, stdin=log).summary["logRecall"]).stdout == log


def test_a_failure_stays_known_while_it_is_skipped_and_not_once_it_is_replaced():
    failing = junit(case("a", failure("no")), case("b"))
    for between, told in ((case("a", "<skipped/>"), "known"), (case("c"), "new")):
        last(failing)
        last(junit(between, case("b")))
        assert counts(last(failing)) == {told: 1}


def test_a_failure_that_is_run_alone_is_still_judged_among_all_tests():
    last(pytest_log(8, "test_a"))
    last(pytest_log(0, "test_a"))
    assert fates(last(pytest_log(8))) == [("test_a", "not-named")]


def test_a_failure_that_many_runs_left_out_is_forgotten(monkeypatch):
    monkeypatch.setattr("bee.comparison.difference._REMEMBERED_RUNS", 2)
    failing = junit(case("a", failure("no")), case("b"))
    for runs_without, told in ((2, "known"), (3, "new")):
        last(failing)
        for _ in range(runs_without):
            last(junit(case("b")))
        assert counts(last(failing)) == {told: 1}


def test_coverage_is_remembered_over_a_run_without_it():
    tests = report("tests.xml", a="ok")
    last(chained(("trx", tests), ("lcov", lcov("lcov.info", "++"))))
    last(junit(case("a")))
    result = last(chained(("trx", tests), ("lcov", lcov("lcov.info", "+-"))))
    assert (result.exit_code, counts(result)) == (1, {"new": 1})


def test_only_the_test_that_turned_is_marked_flaky(bee):
    result = bee("compare", report("old.xml", a="ok", b="no"), report("new.xml", a="no", b="no"), "--same-code")
    assert [(it["name"], it.get("flaky")) for it in result.of("test")] == [("a", True), ("b", None)]


def test_coverage_of_other_files_is_not_comparable(bee):
    result = bee("compare", lcov("old.info", "++", "cart.py"), lcov("new.info", "--", "till.py"))
    assert (result.exit_code, result.issue_codes) == (5, ["not-comparable"])


def test_a_covered_file_that_is_no_longer_measured_is_gone(bee):
    for name, marks in (("stays", "+"), ("covered", "+"), ("never_run", "-")):
        lcov(f"old/{name}.info", marks, f"{name}.py")
    result = bee("compare", "old", lcov("new.info", "+", "stays.py"))
    assert (fates(result), counts(result)) == ([("covered.py", "absent")], {"gone": 1})


@pytest.mark.parametrize(
    ("before", "after", "lost", "exact"),
    [
        pytest.param("+-++", "++-+", [[3, 3]], True, id="one line for another"),
        pytest.param("+-++", "+- +-", [[5, 5]], True, id="below an empty line"),
        pytest.param("+-+++++++++++++", "++ + + +++++++++-+", [[17, 17]], True, id="below three empty lines"),
        pytest.param("+-++", "+ + + -", None, None, id="rewritten with as many missed"),
        pytest.param("++++", "++-++", [[3, 3]], True, id="added to a covered file"),
        pytest.param("++-+ +-++", "++-+ -- +-++", [[6, 7]], False, id="added between others"),
        pytest.param("+-+ ++  ++   +-+", "+-+ +-+  ++   +--+", [[6, 6], [16, 16]], False, id="added in two places"),
        pytest.param("+++ -+", "++-+  -+", [[3, 3]], False, id="added above a missed line that moved"),
    ],
)
def test_lost_lines_are_found_after_an_edit(bee, before, after, lost, exact):
    result = bee("compare", lcov("old.info", before), lcov("new.info", after))
    assert [(it["lost"], it.get("exact", True)) for it in result.of("coverage-loss")] == (
        [(lost, exact)] if lost else []
    )
    assert counts(result) == ({"new": 1} if lost else {})


def test_a_long_file_that_is_rewritten_with_less_coverage_has_lost_it(bee):
    result = bee("compare", lcov("old.info", "+-" + "++" * 600), lcov("new.info", "+ -" * 600))
    assert (result.exit_code, result.records[0]["exact"]) == (1, False)


def test_a_pass_of_a_namesake_proves_a_fix_only_if_all_passes_are_named(bee):
    old = write("old.xml", junit(case("a", failure("no")), case("a", failure("no"))))
    new = junit(case("a", failure("no")), case("b"), case("a", failure("no", element="flakyFailure")))
    told = [bee("compare", old, stdin=bee("trx", *flags, stdin=new).raw) for flags in ((), ("--include-passed",))]
    assert [[it.get("inferred", False) for it in result.of("fixed")] for result in told] == [[True], [False]]


def test_the_comparison_of_a_text_with_a_failed_bee_command_fails(bee):
    known = pytest_log(1, "test_a")
    result = bee("compare", write("old.log", known), "--fail-on", "new", stdin=f"{known}bee-lcov: 3% (exit 1)\n")
    assert (result.exit_code, result.summary["unexplained"]) == (1, True)
