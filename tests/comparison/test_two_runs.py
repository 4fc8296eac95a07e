import pytest
from hypothesis import given
from hypothesis import strategies as st

from reports import case, failure, junit, pytest_failure, trx, trx_result
from runs_to_compare import counts, lcov, pytest_log, report, sarif
from support import run, write


def test_new_lead_fixed_are_named_and_known_are_minor(bee):
    old = report("old.xml", stays="no", mended="no", removed="no", ignored="no", other="got 3", breaks="ok")
    new = report("new.xml", stays="no", mended="ok", ignored="skip", other="got 4", breaks="broken")
    result = bee("compare", old, new)
    assert (result.exit_code, counts(result)) == (1, {"new": 1, "fixed": 1, "known": 2, "gone": 2, "changed": 1})
    assert [(it["type"], it["name"], it.get("reason")) for it in result.records if not it.get("minor")] == [
        ("test", "breaks", None),
        ("fixed", "mended", None),
        ("gone", "removed", "absent"),
        ("gone", "ignored", "skipped"),
    ]
    assert [(it["name"], it.get("previousMessage")) for it in result.of("test") if it.get("known")] == [
        ("other", "got 3"),
        ("stays", None),
    ]


def test_an_address_or_a_time_is_no_change(bee):
    old = report("old.xml", a="<Cart at 0x7f00aa10> took 12 ms in /tmp/run-1/x, line 4")
    new = report("new.xml", a="<Cart at 0x7f31bb20> took 15 ms in /tmp/run-2/x, line 9")
    assert counts(bee("compare", old, new)) == {"known": 1}


@pytest.mark.parametrize("piped", [False, True])
def test_a_new_failure_leads_though_its_cause_is_known(bee, piped):
    cases = [pytest_failure(f"test_{n}", "KeyError", "'a'", "shop/prices.py", 12) for n in range(4)]
    old, new = write("old.xml", junit(*cases[:2])), write("new.xml", junit(*cases))
    result = bee("compare", old, stdin=bee("trx", new).raw) if piped else bee("compare", old, new)
    first = result.records[0]
    assert (first["name"], first["causeSize"], first["new"], "minor" in first) == ("test_2", 2, True, False)
    text = bee("compare", old, new, "--as", "text").stdout
    assert text.count("test_0") + text.count("test_1") == 1


def test_few_known_causes_are_told_again_and_all_have_a_record(bee):
    lint = sarif("l.sarif", *((f"E{n}", "odd", "a.py", n) for n in range(1, 40)))
    assert bee("compare", lint, lint, "--as", "text").stdout.count("known warning") == 5
    assert len(bee("compare", lint, lint).of("diagnostic")) == 39


def test_silence_fixes_a_diagnostic_only_if_it_is_accepted(bee):
    old = write("old.log", "a.c:1:1: error: oops\n")
    assert (bee("compare", old).exit_code, counts(bee("compare", old, "--partial"))) == (5, {"fixed": 1})


def test_a_pass_on_a_retry_is_passed_on(bee):
    new = junit(case("a", failure("no", element="flakyFailure")))
    assert bee("compare", report("old.xml", a="ok"), stdin=new).of("test")[0]["flaky"]


def test_a_second_failure_of_one_name_is_new(bee):
    failing = case("a", failure("no"))
    old, new = write("old.xml", junit(failing, case("a"))), write("new.xml", junit(failing, failing))
    assert counts(bee("compare", old, new)) == {"new": 1, "known": 1}


def test_a_namesake_in_another_file_is_new(bee):
    old, new = (
        write(f"{name}.xml", junit(case("works", failure("no", f"    at run ({name}.test.js:3:1)"), classname="works")))
        for name in ("cart", "till")
    )
    assert counts(bee("compare", old, new))["new"] == 1


@pytest.mark.parametrize("flags", [(), ("--same-code",)])
@pytest.mark.parametrize("name", ["plain", "a<b & 'c' \"d\"", "two\nlines", "é🐝"])
def test_a_pass_among_thousands_is_found(bee, name, flags):
    others = [case(f"test_{n}", time="0.1") for n in range(3000)]
    old = write("old.xml", junit(case(name, failure("no")), case(name, failure("no"), classname="other")))
    new = write("new.xml", junit(*others[:1500], case(name), *others[1500:]))
    result = bee("compare", old, new, *flags)
    assert (counts(result)["fixed"], counts(result)["gone"], result.summary["tests"]["passed"]) == (1, 1, 3001)


def test_a_long_trx_keeps_the_classes_that_follow_its_results(bee):
    definition = '<UnitTest id="t-1"><TestMethod className="Shop.Tests" name="M"/></UnitTest>'
    results = [trx_result(f"M({n})", "Failed", "no") for n in range(600)]
    old = write("old.trx", trx(*results, outcome="Failed", rest=definition))
    new = write("new.trx", trx(*results[:9], outcome="Failed", rest=definition))
    assert counts(bee("compare", old, new)) == {"known": 9, "gone": 591}


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (pytest_log(3), "fixed"),
        (pytest_log(5), "fixed"),
        (pytest_log(2), "gone"),
        (pytest_log(3, skipped=1), "gone"),
        (pytest_log(2, "test_b"), "gone"),
    ],
)
def test_a_log_shows_a_pass_only_by_its_totals(bee, now, expected):
    result = bee("compare", write("old.log", pytest_log(2, "test_a")), stdin=now).assert_valid()
    (told,) = result.of("fixed") + result.of("gone")
    assert (told["type"], told["name"], told.get("inferred", False)) == (expected, "test_a", expected == "fixed")


def test_a_crowd_that_is_fixed_is_not_hidden_by_one_that_breaks(bee):
    old = write("old.log", pytest_log(2, *(f"test_a[{n}]" for n in range(10))))
    assert counts(bee("compare", old, stdin=pytest_log(11, "test_b"))) == {"new": 1, "fixed": 10}


def test_a_log_and_a_report_name_a_test_alike(bee):
    assert counts(bee("compare", report("old.xml", test_a="assert test_a"), stdin=pytest_log(0, "test_a"))) == {
        "known": 1
    }


@given(st.lists(st.integers(1, 60), min_size=2, max_size=8, unique=True), st.integers(0, 30), st.data())
def test_diagnostics_that_move_stay_known(lines, shift, data):
    added = data.draw(st.integers(200, 300))
    old = sarif("old.sarif", *(("E1", "too long", "a.py", line) for line in lines))
    new = sarif("new.sarif", *(("E1", "too long", "a.py", line + shift) for line in [added, *lines]))
    result = run("compare", old, new)
    assert (counts(result), result.records[0]["line"]) == ({"new": 1, "known": len(lines)}, added + shift)


def test_other_rules_tell_how_far_a_lone_diagnostic_moved(bee):
    old = sarif("old.sarif", ("E1", "long", "a.py", 10), ("E2", "odd", "a.py", 11))
    new = sarif("new.sarif", ("E1", "long", "a.py", 9), ("E1", "long", "a.py", 30), ("E2", "odd", "a.py", 31))
    assert bee("compare", old, new).records[0]["line"] == 9


def test_another_name_or_file_is_another_diagnostic(bee):
    old = sarif("old.sarif", ("F1", "no `a`", "/ci/base/src/a.py", 1), ("F1", "no `b`", "/ci/base/src/a.py", 2))
    new = sarif(
        "new.sarif", ("F1", "no `a`", "src/a.py", 5), ("F1", "no `c`", "src/a.py", 2), ("F1", "no `a`", "b.py", 1)
    )
    assert counts(bee("compare", old, new)) == {"new": 2, "fixed": 1, "known": 1}


@pytest.mark.parametrize(
    ("before", "after", "lost"),
    [
        ("+++-++", "+--+++", [[2, 3]]),
        ("++ -- ++", "   ++ -- ++", None),
        ("++ -- ++", "   ++ -- +-", [[11, 11]]),
        ("++ -- ++", "+++ + ++ -- ++", None),
        ("+ ++ -- ++", "+ -- + ++ -- ++", [[3, 4]]),
        ("+--+", "++++", None),
    ],
)
def test_coverage_gives_the_lines_that_lost_it(bee, before, after, lost):
    result = bee("compare", lcov("old.info", before), lcov("new.info", after), "--fail-on", "new").assert_valid()
    assert ([it["lost"] for it in result.of("coverage-loss")], result.exit_code) == (([lost], 1) if lost else ([], 0))


def test_coverage_from_streams_without_detail(bee):
    old = write("old.jsonl", bee("lcov", lcov("old.info", "++--++++")).raw)
    assert counts(bee("compare", old, stdin=bee("lcov", lcov("new.info", " ++--++++")).raw)) == {}
    assert bee("compare", old, stdin=bee("lcov", lcov("new.info", " ++--+++-")).raw).records[0]["lost"] == [[9, 9]]


def test_a_folder_holds_all_three_kinds(bee):
    for name, said, marks in (("old", "ok", "++"), ("new", "no", "+-")):
        (
            report(f"{name}/r.xml", a=said),
            lcov(f"{name}/lcov.info", marks),
            sarif(f"{name}/l.sarif", ("E", said, "a.py", 1)),
        )
    checks = bee("compare", "old", "new").assert_valid().summary["checks"]
    assert [(it["name"], it["new"], it["fixed"]) for it in checks] == [
        ("tests", 1, 0),
        ("lint", 1, 1),
        ("coverage", 1, 0),
    ]


def test_saved_runs_and_saved_comparisons_are_runs(bee):
    ids = []
    for source in ("import os\n", "\nimport os\nimport re\n"):
        write("a.py", source)
        ids.append(bee("analyze", "--engine", "ruff", "--save-run", "a.py").summary["runId"])
    first = bee("compare", *ids)
    assert "`re`" in first.stdout and counts(first)["known"] >= 1
    again = bee("compare", write("saved.jsonl", first.raw), ids[1], "--fail-on", "new")
    assert (again.exit_code, counts(again)) == (0, {"known": counts(first)["new"] + counts(first)["known"]})


@pytest.mark.parametrize("words", [[], ["-", "-"], ["--last", "a", "x", "y"], ["--last", " "]])
def test_wrong_calls(bee, words):
    assert bee("compare", *words).exit_code == 4
